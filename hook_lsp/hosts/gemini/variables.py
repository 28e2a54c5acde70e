"""Gemini CLI fills variables into a command twice before bash reads it, whatever the quoting."""

import os
import re
import shlex
from collections.abc import Mapping

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import fill_placeholders
from hook_lsp.model.files import Scope
from hook_lsp.model.variable import Variable

_EXTENSION = (Scope.PLUGIN,)
_AT_LOAD = Regex(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})", re.ASCII)

VARIABLES = (
    Variable("GEMINI_PROJECT_DIR", "The folder in which the agent was started.", "project"),
    Variable("CLAUDE_PROJECT_DIR", "The same as `GEMINI_PROJECT_DIR`.", "project"),
    Variable("GEMINI_CWD", "The same as `GEMINI_PROJECT_DIR`.", "project"),
    Variable("GEMINI_SESSION_ID", "Identifies the conversation.", "session"),
    Variable("GEMINI_PLANS_DIR", "Where the agent keeps its plans.", "folder", folder="tmp/{project}/plans"),
    Variable("extensionPath", "The extension's own folder.", "root", scopes=_EXTENSION, exported=False),
    Variable("workspacePath", "The folder of the project.", "project", scopes=_EXTENSION, exported=False),
)


def fill_variables(line: str, env: Mapping[str, str], own: Mapping[str, str]) -> str:
    placeholders = {each.name: own[each.name] for each in VARIABLES if not each.exported and each.name in own}
    if placeholders:
        line = (
            fill_placeholders(line, placeholders).replace("${/}", os.sep).replace("${pathSeparator}", os.sep)
        )
    line = fill_at_load(line, env)
    for name in (each.name for each in VARIABLES if each.exported and each.name in own):
        line = line.replace(f"${name}", shlex.quote(own[name]))
    return line


def fill_at_load(text: str, env: Mapping[str, str]) -> str:
    return _AT_LOAD.sub(lambda found: _from_environment(found, env), text)


def _from_environment(found: re.Match[str], env: Mapping[str, str]) -> str:
    value, default = env.get(found[1] or found[2]), found[3]
    if default is not None:
        return value or default
    return found[0] if value is None else value
