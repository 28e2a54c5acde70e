"""What is wrong with the text of an `if`, whatever stands around it."""

import os
import re
from dataclasses import dataclass

from hook_lsp.base.text import quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.selection.names import ENDINGS, PROGRAMS, dead_name
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.finding import Severity
from hook_lsp.model.tool import ToolKind

_BETWEEN_RULES = re.compile(r"(?<=\))\s*(?:\|\|?|[,;]|&&|\b(?:or|OR|and|AND)\b|\s)\s*(?=[A-Z]\w*(?:\(|$))")
_REGEX = re.compile(r"^\^|\\[sbwd.]|\$$|\.[*+]\\|\.\+|\(\w+\|\w+")
_ROOT_FOLDERS = ("home", "Users", "etc", "tmp", "var", "usr", "opt", "root", "mnt")


@dataclass(frozen=True)
class BadRule:
    code: str
    why: str
    meant: tuple[str, ...] = ()
    """The rules to write instead, each on a handler of its own."""
    severity: Severity = "error"


def check_rule(context: Context, event: Event, text: str) -> BadRule | None:
    rule = read_rule(text)
    pieces = _BETWEEN_RULES.split(text) if "(" in text else re.split(r"\s*(?:\|\|?|,)\s*", text)
    if len(pieces) > 1 and all(re.fullmatch(r"\w+(?:\(.*\))?", each) for each in pieces):
        either = not re.search(r"\)\s*(?:&&|and|AND)", text)
        why = 'An "if" holds one rule, and has no operators. Give each rule a handler of its own.'
        return BadRule("invalid-if", why, tuple(pieces) if either else ())
    if re.fullmatch(rf"{re.escape(context.host.mcp.prefix)}[^()]*\*", text):
        return BadRule(
            "dead-if", 'An "if" takes no wildcard in a tool\'s name. Select the server with the matcher.'
        )
    if not re.fullmatch(r"[\w-]+", rule.tool):
        return _bad_grammar(context, text)
    if dead := dead_name(context, event, rule.tool):
        if rule.tool in PROGRAMS:
            return _bad_grammar(context, text)
        meant = (dead.meant + text[len(rule.tool) :],) if dead.meant and "*" not in dead.meant else ()
        return BadRule(
            "dead-if", str(dead) if meant else dead.why, meant, "warning" if dead.harmless else "error"
        )
    return _check_content(context, rule.tool, rule.content.strip()) if rule.content else None


def _bad_grammar(context: Context, text: str) -> BadRule:
    tool = context.host.tool_of(ToolKind.SHELL)
    shell = tool.name if tool else "TOOL"
    why = f"It must be one rule: a tool's name, or a name and a pattern, as in {shell}(git *)."
    tight = re.sub(r"^(\w+)\s+\(", r"\1(", text.strip())
    if tight != text and re.fullmatch(r"\w+(?:\(.*\))?", tight):
        return BadRule("invalid-if", "A space outside the parentheses counts as part of the name.", (tight,))
    if re.fullmatch(r"\w+\([^()]*", text):
        return BadRule("invalid-if", "Its parenthesis is not closed.", (text + ")",))
    if re.fullmatch(r"[a-z][\w-]*(?:[ :][\w *./-]+)?", text):
        return BadRule("invalid-if", why, (f"{shell}({text if '*' in text else text + ' *'})",))
    return BadRule("invalid-if", why)


def _check_content(context: Context, name: str, content: str) -> BadRule | None:
    tool = context.host.tool(name)
    if not (tool and tool.subject):
        why = (
            f'For {name}, an "if" cannot look at the input, though a permission rule may. '
            "Test it in the hook."
        )
        return BadRule("dead-if", why, (name,)) if tool or context.host.mcp.split(name) else None
    kind, field = tool.subject
    found = _wrapped(content, field)
    if found is None and kind in ("command", "path"):
        found = _check_command(content) if kind == "command" else _check_path(context, content)
    if found is None:
        return None
    why, meant = found
    return BadRule("dead-if", why, tuple(str(Rule(name, each)) for each in meant), "warning")


def _wrapped(pattern: str, field: str) -> tuple[str, list[str]] | None:
    """A sound pattern with something around it, which the host takes for a part of it."""
    if found := re.fullmatch(rf"{field} ?[:=] ?(.+)", pattern):
        return f"The pattern is compared with the {field} itself, and takes no field's name.", [found[1]]
    if found := re.fullmatch(r"""(["'])([^"']*\*[^"']*)\1""", pattern):
        return "The quotes count as part of the pattern.", [found[2]]
    if re.fullmatch(r"[^()]*\*\)", pattern):
        return "It has one closing parenthesis too many.", [pattern[:-1]]
    return None


def _braces(pattern: str) -> tuple[str, list[str]] | None:
    found = re.fullmatch(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)", pattern)
    if found is None:
        return None
    return "A pattern has no braces.", [found[1] + each.strip() + found[3] for each in found[2].split(",")]


def _check_command(pattern: str) -> tuple[str, list[str]] | None:
    if re.search(r"""['"]""", pattern):  # inside quotes, any character may be meant
        return None
    words = pattern.split() or [""]
    if (
        _REGEX.search(pattern)
        or re.search(r"\w\.\*", words[0])
        or re.match(r"\.\*\w|(?:git|npm|gh)\b(?! (?:add|checkout|restore) ).* \.\*", pattern)
    ):
        plain = pattern.replace(".*", "*").strip("^$")
        why = "The pattern is not a regular expression: * is its only wildcard."
        return why, [] if re.search(r"[\\|(+]", plain) else [plain]
    if operator := re.search(r"\||&&|;", pattern):
        why = f"Each command of a line is matched on its own, so none holds {quoted(operator[0])}."
        alternatives = pattern.split("|") if re.fullmatch(r"[^|&;]+\*(?:\|\w[^|&;]*)+", pattern) else []
        return why, alternatives
    if words[0].endswith(":*") and words[1:]:
        return ":* stands for the arguments only at the very end.", [pattern.replace(":*", " *", 1)]
    if pattern in PROGRAMS:
        return f"Without a wildcard, it matches {pattern} only when that has no arguments.", [f"{pattern} *"]
    return _braces(pattern)


def _check_path(context: Context, pattern: str) -> tuple[str, list[str]] | None:
    if re.search(r"\\\.|^\^|\w\$$", pattern):
        plain = pattern.replace(".*", "*").replace("\\.", ".").strip("^$")
        why = "A path is matched as in .gitignore, not as a regular expression."
        return why, [] if re.search(r"[\\|(+]", plain) else [plain]
    if braces := _braces(pattern):
        return braces
    if pattern.startswith("!"):
        return 'An "if" cannot leave files out. Test the path in the hook.', []
    if re.fullmatch(rf"\.(?:{ENDINGS})", pattern):
        return f"Without a wildcard, it matches only a file whose whole name is {pattern}.", [f"*{pattern}"]
    if re.search(r"\w\\[\w*]", pattern):
        return "Folders are separated by slashes, on Windows too.", [pattern.replace("\\", "/")]
    if re.search(r"\||,\s*\*", pattern):
        return "A path pattern has no alternatives.", [] if "(" in pattern else re.split(
            r"\s*[|,]\s*", pattern
        )
    if variable := re.match(r"\$\{?(\w+)\}?(?=/)", pattern):
        anchor = "~" if variable[1] == "HOME" else ""
        return "Variables are not filled in here.", [anchor + pattern[variable.end() :]]
    project, top = context.file.source.project, pattern.split("/")[1] if pattern.startswith("/") else ""
    outside = top in _ROOT_FOLDERS or (project and pattern.startswith(os.path.join(project, "")))
    if outside and not (project and context.exists(project / top)):
        return "One slash starts at the project. An absolute path needs two.", ["/" + pattern]
    return None
