"""Runs a `command` handler: its argument list, folder and environment."""

import fnmatch
import io
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.text import fill_placeholders, printable, shorten, well_formed
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.config.roots import config_root, home_folder
from hook_lsp.model.event import Role
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Command
from hook_lsp.model.host import Host
from hook_lsp.model.installed import PluginSetup
from hook_lsp.model.payload import Payload
from hook_lsp.model.plugin import Plugin
from hook_lsp.model.variable import Variable
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.handlers.process import NotStarted, Printed, run_process

DEPTH_VARIABLE = "HOOK_LSP_DEPTH"
MAX_DEPTH = 3
DISPATCHED = "HOOK_LSP_DISPATCHED"
"""Set for a hook that hook-lsp runs: the conversation, whose prompts and notifications it shows itself."""


def marker(session_id: object) -> str:
    """A conversation's id as a value that any environment can hold."""
    return ascii(session_id)[:200]


async def run_command(
    hook: Hook,
    command: Command,
    payload: Payload,
    conversation: Conversation,
    layers: Layers,
    printed: Printed,
) -> Outcome:
    depth = int(re.sub(r"\D", "", conversation.env.get(DEPTH_VARIABLE, ""))[:9] or 0)
    if depth >= MAX_DEPTH:
        raise NotStarted(f"hooks that start agents are already nested {depth} deep")
    variables = hook.host.variables_for(hook.event.name, hook.source.scope)
    setup = _plugin_setup(hook, command, layers)
    try:
        own = {each.name: _value(each, hook, payload, conversation, setup.data) for each in variables}
    except OSError as error:
        raise NotStarted(str(error)) from None
    if refusal := hook.host.start_error(hook.label, own) or setup.refusal:
        return Outcome(failure=f"could not start: {refusal}")
    inherited, folder = environment(conversation, layers), _start_folder(hook, payload, conversation)
    if command.folder and not os.path.isdir(folder := folder / command.folder):
        return Outcome(failure=f"could not start: its folder {command.folder} does not exist")
    env = {
        **inherited,
        **_passable(setup.env),
        **{each.name: own[each.name] for each in variables if each.exported and own[each.name]},
        **{name: hook.host.setting_text(value, inherited) for name, value in _passable(command.env).items()},
        DEPTH_VARIABLE: str(depth + 1),
        DISPATCHED: marker(payload.get(Role.SESSION)),
        "PWD": str(folder),
    }
    paths = {each.name: own[each.name] for each in variables if each.is_path and hook.host.fills_arguments}
    if command.in_posix_shell:
        line = hook.host.command_line(well_formed(command.line), inherited, own)
        line = hook.host.wrapped_line(_as_if_executable(hook.host, line, folder), inherited)
        argv = [hook.host.shell, "-c", line]
    else:
        argv = _argv(command, paths, setup.placeholders)
    stdin = payload.encoded + b"\n"
    return await run_process(argv, folder, env, stdin, printed, waits_for_output=hook.host.waits_for_output)


def _as_if_executable(host: Host, line: str, folder: Path) -> str:
    """Names the script's interpreter where the host would change its mode, as a run must change no file."""
    script = host.made_executable(line)
    if script is None or not os.path.isfile(folder / script) or os.access(folder / script, os.X_OK):
        return line
    try:
        first = read_text(folder / script).partition("\n")[0]
    except InputError:
        return line
    words = first[2:].strip(" \t").split(" ", 1) if first.startswith("#!") else [host.shell]
    return f"{shlex.join(words)} {line.lstrip()}"


def _plugin_setup(hook: Hook, command: Command, layers: Layers) -> PluginSetup:
    source = hook.source
    if source.scope is not Scope.PLUGIN:
        return PluginSetup()
    plugin = source.plugin or Plugin(source.root)
    return hook.host.plugin_setup(config_root(hook.host), plugin, layers.settings, command)


def environment(conversation: Conversation, layers: Layers) -> dict[str, str]:
    """What every hook inherits."""
    env = {**_from_env_file(conversation, layers), **conversation.env}
    for file in layers.settings:
        env |= _passable(layers.host.variables_in(file))
    for name in {name for pattern in layers.host.removed_variables for name in fnmatch.filter(env, pattern)}:
        del env[name]
    return env


def _from_env_file(conversation: Conversation, layers: Layers) -> dict[str, str]:
    """The project's file counts only through the trust in the project's hooks, which covers it."""
    host = conversation.host
    if not host.env_files:
        return {}
    is_trusted = conversation.trusted or any(
        each.source.scope.in_project and each.hooks for each in layers.files
    )
    folders = [*([conversation.project] if is_trusted else []), home_folder(host)]
    paths = (folder / name for folder in folders for name in host.env_files)
    if (path := next(filter(os.path.exists, paths), None)) is None:
        return {}
    from dotenv import dotenv_values

    try:
        values = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
    except InputError:  # such as a virtual environment of that name, which the host ignores too
        return {}
    return _passable({name: value for name, value in values.items() if value is not None})


def _passable(values: Mapping[str, str]) -> dict[str, str]:
    """A variable that no process can be given must not keep a guard from starting."""
    fit = (
        (name, value)
        for name, value in values.items()
        if name and "=" not in name and "\0" not in name + value
    )
    return {well_formed(name): well_formed(value) for name, value in fit}


def _start_folder(hook: Hook, payload: Payload, conversation: Conversation) -> Path:
    """Picks a folder that exists: a guard must still run after the agent's folder or workspace
    has been deleted.
    """
    cwd = [Path(str(payload.get(Role.CWD)))] if hook.host.runs_in_cwd else []
    if conversation.anchors_paths and _names_project_file(hook, conversation.project):
        cwd = []
    if hook.source.runs_in_root:
        cwd = [hook.source.root]
    found = next(filter(_can_enter, (*cwd, conversation.project)), None)
    return found or next(filter(_can_enter, [Path.home()]), Path("/"))


def _can_enter(folder: Path) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.X_OK)


def _names_project_file(hook: Hook, project: Path) -> bool:
    words = re.findall(r"[\w./@+-]+", hook.label)
    return any(not os.path.isabs(each) and os.path.isfile(project / each) for each in words)


def _argv(command: Command, paths: dict[str, str], options: Mapping[str, str]) -> list[str]:
    """Builds the argument list of a command that no POSIX shell reads."""
    if command.args is not None:
        values = {name: well_formed(value) for name, value in options.items()} | paths
        return [fill_placeholders(well_formed(word), values) for word in (command.line, *command.args)]
    line = fill_placeholders(well_formed(command.line), {name: f"${{env:{name}}}" for name in paths})
    return ["pwsh", "-NoProfile", "-NonInteractive", "-Command", line]


def _value(
    variable: Variable, hook: Hook, payload: Payload, conversation: Conversation, data: Path | None
) -> str:
    if variable.folder:
        names = {"root": hook.source.root.name, "project": conversation.project.name}
        folder = config_root(hook.host) / variable.folder.format_map(names)
        if variable.holds == "data":
            folder = data or folder
            folder.mkdir(parents=True, exist_ok=True)
        return str(folder)
    match variable.holds:
        case "env-file":
            return str(conversation.env_file)
        case "root":
            return str(hook.source.root)
        case "beside":
            return str(hook.source.hook_folder or "")
        case "effort":
            effort = payload.get(Role.EFFORT)
            return printable(shorten(str(effort.get("level", "")))) if isinstance(effort, dict) else "medium"
        case "project":
            return str(conversation.project)
    return str({"session": conversation.id, "turn": conversation.turn, "one": 1}[variable.holds])
