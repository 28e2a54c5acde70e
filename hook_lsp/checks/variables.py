"""Environment variables that a hook counts on, and that its host does not give it."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tree_sitter import Node

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import closest, did_you_mean, listed
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import DEFAULT_HOST, HOSTS
from hook_lsp.hosts.foreign import USER_VARIABLES
from hook_lsp.model.event import Role
from hook_lsp.model.files import Setting
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.model.variable import REPOSITORY
from hook_lsp.shell.parsing import Script, ancestors, source

_PREFIX = rf"(?:{'|'.join(name.upper() for name in HOSTS)})_(?:CODE_)?"
# What people expect to find in a variable, and the input field that really holds it.
_FROM_INPUT: dict[str, Role | Argument | None] = {
    r"TOOL(?:_NAME)?": Role.TOOL,
    r"(?:TOOL_|EDITED_|CHANGED_)?(?:INPUT_|PARAM_)?FILE(?:S|_?PATHS?)?": Argument.PATH,
    r"(?:TOOL_|BASH_)?(?:INPUT_|PARAM_|ARG_)?COMMAND": Argument.COMMAND,
    r"TOOL_(?:INPUT|ARGS?|ARGUMENTS|PARAMS?|PARAMETERS)(?:_\w+)?": Role.ARGUMENTS,
    r"TOOL_(?:OUTPUT|RESULT|RESPONSE|EXIT_CODE)(?:_\w+)?": Role.RESULT,
    r"HOOK_(?:INPUT|DATA|PAYLOAD|JSON)": None,
    r"TOOL_USE_ID": Role.CALL_ID,
    r"(?:USER_)?(?:PROMPT|MESSAGE|INPUT)": Role.PROMPT,
    r"NOTIFICATION(?:_MESSAGE)?": Role.MESSAGE,
    r"SESSION_ID": Role.SESSION,
    r"TRANSCRIPT(?:_PATH)?": Role.TRANSCRIPT,
    r"(?:HOOK_)?EVENT(?:_NAME|_TYPE)?|HOOK_(?:TYPE|NAME)": Role.EVENT,
    r"(?:SUB)?AGENT_(?:NAME|TYPE)": Role.AGENT_TYPE,
}
# Without a host's prefix, only these are too specific to be the user's own.
_BARE = Regex(r"TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE|USE_ID|ARGS)(?:_\w+)?|HOOK_EVENT_NAME")
_TOOL_INPUTS = (Argument.PATH, Role.TOOL, Role.ARGUMENTS, Role.RESULT)
_SPACED = "/a b"
_PROJECT = Regex(r"(?:PROJECT|WORKSPACE|WORKING|REPO)(?:_(?:DIR|DIRECTORY|ROOT|PATH|FOLDER))?|CWD")
_PLUGIN = Regex(r"PLUGINS?(?:_(?:DIR|DIRECTORY|PATH|FOLDER|HOME))?")


@frozen
class Unset:
    message: str
    meant: str | None = None
    """The variable to write instead."""
    field: str | None = None
    """The input field that holds what was wanted."""
    text: str | None = None
    """What to write in the shell instead, where no variable has the value."""


def never_set(context: Context, hook: Hook, name: str) -> Unset | None:
    """Why the hook will find the variable empty. None for one that is, or may be, the user's own."""
    host = hook.host
    given = host.variables_for(hook.event.name, hook.source.scope)
    if any(each.name == name for each in given) or name in USER_VARIABLES:
        return None
    if hook.command and name in hook.command.env:
        return None
    if any(fnmatchcase(name, pattern) for pattern in host.removed_variables):
        return Unset(f"{host.title} removes ${name} from a hook's environment, so it is empty here.")
    unset = _explain(hook, name)
    in_settings = unset and any(name in env for env in context.layers.values(Setting.ENV))
    return None if in_settings else unset


def input_field(hook: Hook, role: Role | Argument) -> str | None:
    """The dotted path of a value in the host's payloads, by the hook's own event where that has it."""
    if isinstance(role, Argument):
        tool = hook.host.tool_of(ToolKind.SHELL if role is Argument.COMMAND else ToolKind.WRITE)
        key = tool.key(role) if tool else None
        return f"{input_field(hook, Role.ARGUMENTS)}.{key}" if key else None
    events = (hook.event, *hook.host.events.values())
    return next((".".join(each.roles[role].path) for each in events if role in each.roles), None)


def is_quoted_by_host(host: Host, name: str, written: str) -> bool:
    """Whether the host replaces this use of a variable with one word, even for a path with a space."""
    line = host.command_line(written, {}, {name: _SPACED})
    return line != written and shlex.split(line) == [_SPACED]


def reference(host: Host, name: str) -> str:
    """The way to write a variable that works inside double quotes."""
    is_placeholder = any(each.name == name and not each.exported for each in host.variables)
    return f"${{{name}}}" if is_placeholder or is_quoted_by_host(host, name, f"${name}") else f"${name}"


def first_arguments(script: Script) -> Iterator[Node]:
    """Each `$1` that stands for the program's own argument, unless it is ready to have none."""
    if re.search(r"\$#|\bset +(?:--|[^-+ ])|\$\{1:?[-=+]", script.text):
        return
    for node in script.find("simple_expansion", "expansion"):
        is_first = source(node).strip() in ("$1", "${1}")
        if is_first and all(each.type != "function_definition" for each in ancestors(node)):
            yield node


def _explain(hook: Hook, name: str) -> Unset | None:
    host = hook.host
    given = host.variables_for(hook.event.name, hook.source.scope)
    project = next((each.name for each in given if each.holds == "project"), None)
    if own := next((each for each in host.variables if each.name == name), None):
        where = listed(own.events, "and") if own.events else f"the hooks of a {listed(own.scopes)}"
        return Unset(f"{host.title} sets ${name} only for {where}, so it is empty here.")
    opening = f"{host.title} never sets ${name}"
    for other in (DEFAULT_HOST, *HOSTS.values()):
        if theirs := next((each for each in other.variables if each.name == name), None):
            if any(each.is_borrowed and each.base_of(hook.source.path) for each in other.locations):
                return None  # that host runs this file too
            meant = next((each.name for each in given if each.holds == theirs.holds), None)
            if theirs.holds == "project" and meant is None:
                advice = f"It has none for the project. In a shell, write {REPOSITORY}."
                return Unset(f"{opening}, which is a variable of {other.title}. {advice}", text=REPOSITORY)
            return Unset(f"{opening}, which is a variable of {other.title}.{did_you_mean(meant)}", meant)
    if name in ("workspaceFolder", "workspaceRoot"):
        return Unset(f"{opening}, which belongs to an editor's settings.{did_you_mean(project)}", project)
    if name == "1":
        return Unset(
            f"{host.title} gives a hook no arguments, so $1 is empty. The event comes as JSON on stdin."
        )
    if name == "ARGUMENTS":
        return Unset(f"{opening} for a command. The event comes as JSON on stdin.")
    rest = re.sub(f"^{_PREFIX}", "", name)
    keys = [(input_field(hook, role) or "").rpartition(".")[2] for role in _TOOL_INPUTS]
    is_input = name in keys or (name == "FILE_PATH" and hook.event.on_tool)
    if rest == name and not (_BARE.fullmatch(name) or is_input):
        return None
    if rest == "MODEL":
        return Unset(f"{opening}, so it is empty.")
    for pattern, role in _FROM_INPUT.items():
        if re.fullmatch(pattern, rest, re.IGNORECASE):
            field = input_field(hook, role) if role else ""
            advice = (
                "" if field is None else f" The event comes as JSON on stdin: read it with jq -r .{field}"
            )
            return Unset(f"{opening}.{advice}", field=field)
    meant = project if _PROJECT.fullmatch(rest) else closest(name, [each.name for each in given], 0.92)
    if _PLUGIN.fullmatch(rest):
        meant = next((each.name for each in given if each.holds == "root"), None)
    return Unset(f"{opening}, so it is empty.{did_you_mean(meant)}", meant) if meant else None
