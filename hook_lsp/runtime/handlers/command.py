"""Runs a `command` handler: its argument list, folder and environment."""

import fnmatch
import json
import os
import re
from pathlib import Path

from hook_lsp.base.text import fill_placeholders, printable, shorten
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.config.sources import config_root
from hook_lsp.model.host import Variable
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.handlers.process import NotStarted, run_process
from hook_lsp.runtime.payload import encode

DEPTH_VARIABLE = "HOOK_LSP_DEPTH"
MAX_DEPTH = 3
DISPATCHED = "HOOK_LSP_DISPATCHED"
"""Set for a hook that hook-lsp runs: the conversation, whose prompts and notifications it shows itself."""


def marker(session_id: object) -> str:
    """A conversation's id as a value that any environment can hold."""
    return ascii(session_id)[:200]


async def run_command(hook: Hook, payload: Json, conversation: Conversation, layers: Layers) -> Outcome:
    depth = int(re.sub(r"\D", "", conversation.env.get(DEPTH_VARIABLE, ""))[:9] or 0)
    if depth >= MAX_DEPTH:
        raise NotStarted(f"hooks that start agents are already nested {depth} deep")
    variables = hook.host.variables_for(hook.event.name, hook.source.scope)
    try:
        own = {each.name: _value(each, hook, payload, conversation) for each in variables}
    except OSError as error:
        raise NotStarted(str(error)) from None
    paths = {each.name: own[each.name] for each in variables if each.is_path}
    if hook.host.refuses_foreign_placeholders:
        for each in hook.host.variables:
            if each.is_path and each.name not in own and f"${{{each.name}}}" in hook.label:
                return Outcome(failure=f"could not start: only a plugin's hooks have ${{{each.name}}}")
    env = {**environment(conversation, layers), **own, DEPTH_VARIABLE: str(depth + 1)}
    env[DISPATCHED] = marker(payload["session_id"])
    folder = _start_folder(hook, payload, conversation)
    return await run_process(_argv(hook, paths), folder, {**env, "PWD": str(folder)}, encode(payload) + b"\n")


def environment(conversation: Conversation, layers: Layers) -> dict[str, str]:
    """What every hook inherits."""
    env = dict(conversation.env)
    if layers.host.has_setting("env"):
        for _, values in layers.values("env"):
            env |= {
                name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()
            }
    for name in {name for pattern in layers.host.removed_variables for name in fnmatch.filter(env, pattern)}:
        del env[name]
    return env


def _start_folder(hook: Hook, payload: Json, conversation: Conversation) -> Path:
    """A guard must still run after the agent's folder, or the whole workspace, has been deleted."""
    cwd = [Path(str(payload["cwd"]))] if hook.host.runs_in_cwd else []
    folders = (*cwd, conversation.project, Path.home())
    return next((each for each in folders if os.path.isdir(each) and os.access(each, os.X_OK)), Path("/"))


def _argv(hook: Hook, paths: dict[str, str]) -> list[str]:
    command = hook.options["command"]
    if "args" in hook.options:
        return [fill_placeholders(word, paths) for word in (command, *hook.options["args"])]
    if hook.options.get("shell") == "powershell":
        command = fill_placeholders(command, {name: f"${{env:{name}}}" for name in paths})
        return ["pwsh", "-NoProfile", "-NonInteractive", "-Command", command]
    return [hook.host.shell, "-c", command]


def _value(variable: Variable, hook: Hook, payload: Json, conversation: Conversation) -> str:
    if variable.holds == "data":
        folder = config_root(hook.host) / "plugins" / "data" / f"{hook.source.root.name}-inline"
        folder.mkdir(parents=True, exist_ok=True)
        return str(folder)
    if variable.holds == "env-file":
        return str(conversation.env_file)
    effort = payload.get("effort")
    values = {
        "project": conversation.project,
        "root": hook.source.root,
        "session": conversation.id,
        "turn": conversation.turn,
        "effort": printable(shorten(str(effort.get("level", "")))) if isinstance(effort, dict) else "medium",
        "one": 1,
    }
    return str(values[variable.holds])
