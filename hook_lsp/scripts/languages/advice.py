"""How advice and fixes are spelt in each language.

A function that rewrites source gives None unless the result is certain to be right.
"""

import re
from collections.abc import Callable, Mapping

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.scripts.facts import FieldPath, LanguageName
from hook_lsp.scripts.languages.literals import first_literal, write_literal

_REASON = "Blocked by a hook."
_IMPORTS_SYS = Regex(r"^import (?:\w+, *)*sys\b(?! as)", re.MULTILINE)


@frozen
class Advice:
    use_stderr: str
    """A sentence that says how to print on stderr."""
    serialise: str
    """A sentence that says how to build JSON."""
    lost_quotes: str
    """Why an object was printed without double quotes around its keys."""
    caught_exit: str
    """Why an exit does not end the program. `{code}` stands for the code that blocks."""
    field: Callable[[FieldPath], str]
    """The way to read a field of the event."""
    with_field: Callable[[str, FieldPath, FieldPath], str | None]
    """The source of a read, with one path in place of another."""
    on_stderr: Callable[[str, str], str | None]
    """The source of a print, sent to stderr. It is also given the program's code."""
    with_reason: Callable[[str, str], str | None]
    """The source of an exit, after a print of a reason. It is also given the text before the exit."""
    with_output: Callable[[str, Callable[[Json], Json]], str | None]
    """The source of a print, with a change to the JSON object that is written out in it."""


def with_code(source: str, code: int) -> str | None:
    """The source of an exit, with another code. Every language writes the code last."""
    return _replaced(r"(?<=[ (=])-?\d+(?=\)?;?$)", str(code), source)


def with_word(source: str, old: str, new: str) -> str | None:
    """The source of a comparison, with another word."""
    return _replaced(rf"(?<![\w$.-]){re.escape(old)}(?![\w-])", new, source)


def _replaced(pattern: str, new: str, source: str) -> str | None:
    changed, count = re.subn(pattern, lambda _: new, source)
    return changed if count else None


def _dotted(path: FieldPath) -> str:
    return "".join(f".{key}" for key in path)


def _subscripts(path: FieldPath) -> str:
    return "".join(f"[{quoted(key)}]" for key in path)


def _jq_field(source: str, old: FieldPath, new: FieldPath) -> str | None:
    return _replaced(rf"(?<![\w\])]){re.escape(_dotted(old))}\b", _dotted(new), source)


def _python_field(source: str, old: FieldPath, new: FieldPath) -> str | None:
    *steps, last = new[len(old) - 1 :]
    uses = list(re.finditer(rf"""(\[|\.get\()(["']){re.escape(old[-1])}\2""", source))
    if len(uses) != 1:
        return None
    opening, quote = uses[0].groups()
    closing = "]" if opening == "[" else ", {})"
    path = "".join(f"{opening}{quote}{key}{quote}{closing}" for key in steps)
    return source.replace(uses[0][0], f"{path}{opening}{quote}{last}{quote}")


def _javascript_field(source: str, old: FieldPath, new: FieldPath) -> str | None:
    member = rf"(?<=[\w)\]?!])\.{re.escape(old[-1])}\b(?!\()"
    keys = new[len(old) - 1 :]
    return _replaced(member, "." + "?.".join(keys), source) if len(re.findall(member, source)) == 1 else None


def _python_stderr(source: str, code: str) -> str | None:
    if source.startswith("sys.stdout.write("):
        return source.replace("stdout", "stderr", 1)
    found = re.fullmatch(r"print\((.*[^\s,])[\s,]*\)", source, re.DOTALL)
    if not found or re.search(r"\bfile *=|\*\*\w|#[^\"']*$", source) or not _IMPORTS_SYS.search(code):
        return None
    return f"{source[: found.end(1)]}, file=sys.stderr{source[found.end(1) :]}"


def _javascript_stderr(source: str, _code: str) -> str | None:
    return _replaced(r"(?<=^console\.)(?:log|info)\b", "error", source) or _replaced(
        r"(?<=^process\.)stdout(?=\.write\b)", "stderr", source
    )


def _python_reason(source: str, before: str) -> str | None:
    indent = before.rpartition("\n")[2]
    if not before or indent.strip() or not _IMPORTS_SYS.search(before):
        return None
    return f'print("{_REASON}", file=sys.stderr)\n{indent}{source}'


def _javascript_reason(source: str, before: str) -> str | None:
    if not before.rstrip().endswith(("{", ";")):  # it may be the whole body of an `if`
        return None
    indent = before.rpartition("\n")[2]
    return f'console.error("{_REASON}");' + (" " if indent.strip() else f"\n{indent}") + source


def _shell_output(source: str, change: Callable[[Json], Json]) -> str | None:
    """For JSON or a jq filter in single quotes, and JSON in a here-document."""
    found = re.search(r"(?<=')\s*\{[^']*\}\s*(?=')|(?<=\n)\s*\{.*\}(?=\s*\n)", source, re.DOTALL)
    changed = found and _with_literal(found[0], change, quotes_keys=True, quote='"')
    # printf fills its directives in their order, which the change may alter.
    if not (found and changed) or source.count("%") > 1:
        return None
    return source[: found.start()] + changed + source[found.end() :]


def _with_literal(
    source: str, change: Callable[[Json], Json], *, quotes_keys: bool, quote: str = ""
) -> str | None:
    if not (literal := first_literal(source)) or (members := change(literal.members)) == literal.members:
        return None
    quote = quote or next(iter(re.findall("[\"']", source[literal.start :])), '"')
    text = write_literal(members, quotes_keys=quotes_keys, quote=quote)
    return source[: literal.start] + text + source[literal.end :]


_SHELL = Advice(
    use_stderr="Add >&2.",
    serialise="Have jq -n --arg build it.",
    lost_quotes="The shell removes its double quotes: put all of it in single quotes.",
    caught_exit='it ends only its own ( ) or pipe. Use {{ }} for ( ), or write "|| exit {code}" after it.',
    field=_dotted,
    with_field=_jq_field,
    on_stderr=lambda source, _: None if "<<" in source else f"{source} >&2",
    with_reason=lambda source, _: f"{{ echo '{_REASON}' >&2; {source}; }}",
    with_output=_shell_output,
)
_PYTHON = Advice(
    use_stderr="Add file=sys.stderr.",
    serialise="Have json.dumps build it.",
    lost_quotes="It is Python's own notation: print json.dumps(…) instead.",
    caught_exit='a bare "except:" catches sys.exit, and an exit in "finally:" replaces it. '
    'Write "except Exception:", and exit after the "try".',
    field=_subscripts,
    with_field=_python_field,
    on_stderr=_python_stderr,
    with_reason=_python_reason,
    with_output=lambda source, change: _with_literal(source, change, quotes_keys=True),
)
_JAVASCRIPT = Advice(
    use_stderr="Use console.error.",
    serialise="Have JSON.stringify build it.",
    lost_quotes="It is JavaScript's own notation: print JSON.stringify(…) instead.",
    caught_exit="the program goes on and ends with another code. Call process.exit({code}) here.",
    field=_dotted,
    with_field=_javascript_field,
    on_stderr=_javascript_stderr,
    with_reason=_javascript_reason,
    with_output=lambda source, change: _with_literal(source, change, quotes_keys=False),
)

ADVICE: Mapping[LanguageName, Advice] = {
    "shell": _SHELL,
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
}
