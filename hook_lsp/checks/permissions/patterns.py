"""What is wrong between the parentheses of a permission rule."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions.entries import Fault
from hook_lsp.checks.selection import rule_patterns as shared
from hook_lsp.checks.selection.names import PROGRAMS
from hook_lsp.checks.selection.rule_patterns import Miss
from hook_lsp.matching.permissions import (
    DOMAIN,
    form_of,
    has_literal_star,
    main_argument,
    read_parameter,
    rule_root,
)
from hook_lsp.matching.rules import Rule
from hook_lsp.model.permissions import Answer
from hook_lsp.model.tool import Tool, ToolKind

_SHORT_AND_PLAIN = Regex(r"[a-z][\w .:*,|{}-]{1,80}")
"""Allow rules that the host saves are whole commands, in which anything may stand. These were typed."""
_COMMAND = r"(?:[\w./-]+|(?:git|gh|rm|npm|docker|kubectl) [\w-]+)"
_SHELLS = Regex(r"\*?(?:sudo |(?:ba|z|da)?sh\b|python|node\b)")


def check_pattern(context: Context, answer: Answer, rule: Rule) -> Fault | None:
    tool, content = context.host.tool(rule.tool), rule.content or ""
    if tool is None:
        return None
    form, restricts = form_of(tool), answer != "allow"
    if rejected := _rejected(tool, content):
        return _fault("invalid-rule", rule, rejected)
    if restricts and read_parameter(tool, content):
        return None
    if form == "command":
        if restricts and content != "yarn" and (bare := shared.bare_program(content)):  # which installs
            return _fault("narrow-rule", rule, bare)
        miss = _restricted_command(tool, content) if restricts else _allowed_command(content)
    elif form == "path":
        miss = _path(context, tool, content)
    elif form == "domain":
        miss = _domain(content)
    else:
        miss = _names(tool, content) if form == "name" and restricts else None
    return _fault("dead-pattern", rule, miss) if miss else None


def _fault(code: str, rule: Rule, miss: Miss) -> Fault:
    meant = [str(Rule(rule.tool, each)) for each in miss.meant]
    return Fault(code, miss.why, meant, is_certain=code == "invalid-rule")


def _rejected(tool: Tool, content: str) -> Miss | None:
    """The forms that the host turns down while it loads the file."""
    form = form_of(tool)
    if form == "command" and content == ":*":
        return Miss("A command must come before :*.")
    if form == "path" and content.endswith(":*"):
        return Miss("Only a command ends in :*. A path is matched as in .gitignore.", [content[:-2] + "*"])
    if form == "domain" and (not content.startswith(DOMAIN) or "://" in content):
        found = re.fullmatch(
            r"(?:(?:domain|url|host)[:=] ?)?(?:\w+://)?([\w*-]*\.[\w.*-]+|localhost)(?:[:/].*)?", content
        )
        why = f"A {tool.name} rule takes {DOMAIN} and a host's name, and no other part of an address."
        return Miss(why, [DOMAIN + found[1]] if found else [])
    if tool.kind is ToolKind.WEB_SEARCH and re.search(r"[*?]", content):
        return Miss(f"A {tool.name} rule takes no wildcard.")
    return None


def _allowed_command(pattern: str) -> Miss | None:
    if "*" not in pattern or not _SHORT_AND_PLAIN.fullmatch(pattern):
        return None
    if re.fullmatch(r"[\w -]+\*:\*", pattern):
        return _literal_star(pattern)
    if re.fullmatch(r"[\w -]+\{[\w, -]+\}[ :]?\*", pattern):
        return shared.braces(pattern)
    is_colon_suspect = re.match(r"[\w -]+:\*.", pattern) or pattern.partition(":")[0] in PROGRAMS
    return _alternatives(pattern) or (_colons(pattern) if is_colon_suspect else None)


def _restricted_command(tool: Tool, pattern: str) -> Miss | None:
    if found := shared.wrapped(pattern, main_argument(tool) or ""):
        return found
    if re.search(r"""['"]|\b[A-Za-z]:\\""", pattern):  # in quotes or a Windows path, anything may be meant
        return None
    found = _alternatives(pattern) or _colons(pattern) or _literal_star(pattern)
    if found or tool.kind is not ToolKind.SHELL:
        return found
    return shared.command_regex(pattern) or _operators(pattern) or shared.braces(pattern)


def _alternatives(pattern: str) -> Miss | None:
    why = "A pattern has no alternatives. Give each a rule of its own."
    if group := re.fullmatch(r"([^()|]*)\(([\w -]+(?:\|[\w -]+)+)\)([^()|]*)", pattern):
        return Miss(why, [group[1] + each + group[3] for each in group[2].split("|")])
    pieces = re.split(r", ?|(?<! )\|(?! )", pattern)
    if len(pieces) == 1 or not all(re.fullmatch(r"[a-z][^|{}]*", each) for each in pieces):
        return None
    programs = [re.split("[ :*]", each)[0] for each in pieces]
    is_list = all(each.endswith("*") for each in pieces) or all(each in PROGRAMS for each in programs)
    return Miss(why, pieces) if is_list and not ("|" in pattern and _SHELLS.match(pieces[-1])) else None


def _colons(pattern: str) -> Miss | None:
    """A colon is an ordinary character, except in a closing `:*`."""
    if found := re.fullmatch(rf"({_COMMAND}): \*", pattern):
        return Miss("With a space after it, the colon must be in the command.", [f"{found[1]} *"])
    if re.match(rf"{_COMMAND}:\*.", pattern):
        meant = re.sub(r":\*+", " *", pattern.removesuffix(":*")).strip() + (" *" * pattern.endswith(":*"))
        return Miss(shared.PREFIX_AT_END, [meant])
    if re.match(r"[a-z][\w.-]+:(?!\*$|//)\S", pattern):
        return Miss("The words of a command are separated by spaces.", [re.sub(r":(?!\*$)", " ", pattern)])
    if pattern.endswith(" :*"):
        return Miss("The space before :* must then be in the command twice.", [pattern[:-2] + "*"])
    return None


def _literal_star(pattern: str) -> Miss | None:
    if not has_literal_star(pattern) or re.fullmatch(
        r"(?:sudo )?(?:rm|chmod|chown) [^*]*[ /.]\*:\*", pattern
    ):
        return None
    meant = pattern[:-2] if pattern.endswith("*:*") else pattern[:-2] + "*"
    return Miss("Before a closing :*, a star is no wildcard, and matches only a star.", [meant])


def _operators(pattern: str) -> Miss | None:
    """A pattern with a wildcard is held against a tidied command. Any other is held against its text."""
    if "*" not in pattern or pattern.endswith(":*"):
        return None
    if re.match(r"[^>]+>", pattern):
        return Miss("A wildcard is matched without the redirections. Guard the file with a rule on its path.")
    if re.search(r"(?<!\|)\|[\w/]", pattern):
        return Miss("A pipe is matched with a space on each side.", [re.sub(r" ?\| ?", " | ", pattern)])
    return None


def _path(context: Context, tool: Tool, pattern: str) -> Miss | None:
    if re.match(r"/*[A-Za-z]:[\\/]", pattern):  # what the host makes of a drive was not recorded
        return None
    if pattern.startswith(" "):
        return Miss("The space counts as part of the path.", [pattern.strip()])
    if pattern in ("~/", "/", "//"):
        return Miss("It only says where a path starts. For all that lies there, add **.", [f"{pattern}**"])
    if re.match(r"(?:\.?/)?\.\./", pattern):
        return Miss("A pattern cannot lead out of its folder. Start it with ~/ or //.")
    return (
        shared.wrapped(pattern, main_argument(tool) or "")
        or shared.check_path(pattern)
        or shared.one_slash(context, pattern, rule_root(context.file.source))
    )


def _domain(pattern: str) -> Miss | None:
    name = pattern.removeprefix(DOMAIN)
    if re.search(r"[,|]", name):
        names = [each.strip().removeprefix(DOMAIN) for each in re.split(r"[,|]", name)]
        return Miss("A rule names one domain.", [DOMAIN + each for each in names if each])
    if found := re.fullmatch(r" *([\w.*-]+)(?:[:/].*)?", name):
        why = "It is compared with the host's name alone: no space, port or path."
        return Miss(why, [DOMAIN + found[1]]) if found[1] != name else None
    return None


def _names(tool: Tool, pattern: str) -> Miss | None:
    if re.fullmatch(r"[\w:-]+(?: ?[,|] ?[\w:-]+)+", pattern):
        return Miss("A rule takes one name.", re.split(r" ?[,|] ?", pattern))
    if tool.kind is ToolKind.SUBAGENT and re.fullmatch(r"[\w-]+\*", pattern):
        return Miss("A subagent's name takes no wildcard.")
    return None
