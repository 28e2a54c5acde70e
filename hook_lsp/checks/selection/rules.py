"""What is wrong with the text of an `if`, whatever its context."""

import re

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.selection import rule_patterns as patterns
from hook_lsp.checks.selection.names import PROGRAMS, dead_name
from hook_lsp.checks.selection.rule_patterns import Miss
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.finding import Severity
from hook_lsp.model.tool import ToolKind


@frozen
class BadRule:
    code: str
    why: str
    meant: tuple[str, ...] = ()
    """The rules to write instead, each on a handler of its own."""
    severity: Severity = "error"


def check_rule(context: Context, event: Event, text: str) -> BadRule | None:
    rule = read_rule(text)
    if pieces := patterns.several_rules(text):
        either = not re.search(r"\)\s*(?:&&|and|AND)", text)
        why = 'An "if" takes one rule, and has no operators. Give each rule a handler of its own.'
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
    found = patterns.wrapped(content, field)
    if found is None and kind in ("command", "path"):
        found = _check_command(content) if kind == "command" else _check_path(context, content)
    if found is None:
        return None
    return BadRule("dead-if", found.why, tuple(str(Rule(name, each)) for each in found.meant), "warning")


def _check_command(pattern: str) -> Miss | None:
    if re.search(r"""['"]""", pattern):  # inside quotes, any character may be meant
        return None
    if regex := patterns.command_regex(pattern):
        return regex
    if operator := re.search(r"\||&&|;", pattern):
        why = f"Each command of a line is matched on its own, so none contains {quoted(operator[0])}."
        return Miss(why, pattern.split("|") if re.fullmatch(r"[^|&;]+\*(?:\|\w[^|&;]*)+", pattern) else ())
    if re.match(r"\S*:\*\s", pattern):
        return Miss(patterns.PREFIX_AT_END, [pattern.replace(":*", " *", 1)])
    return patterns.bare_program(pattern) or patterns.braces(pattern)


def _check_path(context: Context, pattern: str) -> Miss | None:
    if pattern.startswith("!"):
        return Miss('An "if" cannot leave files out. Test the path in the hook.')
    return patterns.check_path(pattern) or patterns.one_slash(context, pattern, context.file.source.project)
