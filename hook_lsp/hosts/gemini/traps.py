"""Commands that Gemini CLI changes before bash reads them, in ways that their author does not expect."""

import re
import shlex
from collections.abc import Iterator, Mapping

from hook_lsp.hosts.gemini.variables import VARIABLES
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.syntax.tree import Edit, Span

_WITH_DEFAULT = re.compile(r"\$\{(\w+):-([^}]*)\}", re.ASCII)
_TOKEN = re.compile(r"""\\[^'$]|\$\(|\$\w+|["'()]""", re.ASCII)
_BEFORE_CODE = re.compile(r"(?:\s-[a-z]*[ce]|\beval)\s+$")
_EXPORTED_PATHS = {each.name for each in VARIABLES if each.exported and each.is_path}
_PLACEHOLDERS = {each.name for each in VARIABLES if not each.exported}
# The default for the project's folder is as good as its value, because a hook starts there.
_SET_AFTER_LOAD = {each.name for each in VARIABLES if each.exported and each.holds != "project"}


def command_traps(line: str, own: Mapping[str, str]) -> Iterator[Finding]:
    yield from _early_defaults(line)
    yield from _quoted_paths(line, own)
    yield from _unfilled_placeholders(line, own)


def _early_defaults(line: str) -> Iterator[Finding]:
    for found in _WITH_DEFAULT.finditer(line):
        name, span = found[1], Span(*found.span())
        # An assignment counts once it has ended, so X=${X:-d} is sound.
        sets = rf"(?<![\w-]){name}=.*[;&\n]|\b(?:read|for)\b[-\w ]*\b{name}\b"
        if name in _SET_AFTER_LOAD or re.search(sets, line[: span.start]):
            message = (
                f"Gemini CLI fills this in when it loads the file, before {name} is set, "
                "so the hook never sees that value."
            )
            meant = f"${{{name}:={found[2]}}}"
            fix = Fix(f"Write {meant}", (Edit(span, meant),))
            yield Finding(span, "early-expansion", "warning", message, None, (fix,))


def _quoted_paths(line: str, own: Mapping[str, str]) -> Iterator[Finding]:
    for found, opening in _quoted_variables(line):
        name, span, is_double = found[0][1:], Span(*found.span()), line[opening] == '"'
        is_read_again = is_double and _BEFORE_CODE.search(line[:opening])
        if name not in _EXPORTED_PATHS or is_read_again:
            continue
        fixes = (_add_braces(span, name),) if is_double else ()
        cause = f"Gemini CLI puts quotes of its own around {found[0]}, so inside quotes"
        if name not in own or shlex.quote(own[name]) == own[name]:
            message = f"{cause} it breaks in a folder whose path has a space."
            yield Finding(span, "quoted-variable", "information", message, None, fixes)
        elif opening + 1 == span.start:
            yield Finding(span, "quoted-variable", "error", f"{cause} this path is not found.", "hook", fixes)
        else:
            yield Finding(span, "quoted-variable", "warning", f"{cause} the path is garbled.", None, fixes)


def _quoted_variables(line: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each `$NAME` inside quotes, with the offset of the opening quote."""
    opened: list[int] = []
    for token in _TOKEN.finditer(line):
        text, inside = token[0], line[opened[-1]] if opened else ""
        if text[0] == "$" and text != "$(":
            if inside in ("'", '"'):
                yield token, opened[-1]
        elif text == (")" if inside == "(" else inside):
            opened.pop()
        elif inside != "'" and (text == "$(" or (inside != '"' and text in ("'", '"', "("))):
            opened.append(token.end() - 1)


def _unfilled_placeholders(line: str, own: Mapping[str, str]) -> Iterator[Finding]:
    filled = _PLACEHOLDERS.intersection(own)
    for found in re.finditer(r"\$(\w+)|\$\{(?:/|pathSeparator)\}", line):
        name, span = found[1], Span(*found.span())
        if name in filled and f"{name}=" not in line:
            message = f"Gemini CLI fills in {name} only when it has braces, so this is empty."
            yield Finding(span, "unset-variable", "error", message, "hook", (_add_braces(span, name),))
        elif not name and not filled:
            message = f"Gemini CLI fills in {found[0]} only in an extension's hooks."
            fix = Fix("Write /", (Edit(span, "/"),))
            yield Finding(span, "unset-variable", "error", message, "hook", (fix,))


def _add_braces(span: Span, name: str) -> Fix:
    return Fix(f"Write ${{{name}}}", (Edit(span, f"${{{name}}}"),), safe=True)
