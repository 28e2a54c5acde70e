"""A plugin's data folder, and the options that the user has saved for it."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from hook_lsp.base.json_values import members
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.installed.records import INLINE, own_name, personal, plugins_folder, read_manifest
from hook_lsp.hosts.claude.manifests import MANIFESTS
from hook_lsp.model.files import Settings
from hook_lsp.model.handler import Command
from hook_lsp.model.installed import PluginSetup
from hook_lsp.model.plugin import Plugin


def plugin_setup(root: Path, plugin: Plugin, files: Sequence[Settings], command: Command) -> PluginSetup:
    """Hooks get only saved values: the `default` in a manifest is no more than what the dialog offers."""
    name, marketplace = plugin.name, plugin.marketplace
    if not marketplace:
        name, marketplace = own_name(plugin.root, read_manifest(plugin.root)), INLINE
    key = f"{name}@{marketplace}"
    options = {
        option: _text(value)
        for each in ([name, key] if marketplace == INLINE else [key])
        for file in personal(files)
        for option, value in _saved(file, each).items()
    }
    return PluginSetup(
        plugins_folder(root, files) / "data" / re.sub(r"[^\w-]", "-", key, flags=re.ASCII),
        {_variable(option): value for option, value in options.items()},
        {f"user_config.{option}": value for option, value in options.items()},
        _refusal(plugin, key, command, options),
    )


def _refusal(plugin: Plugin, key: str, command: Command, options: Json) -> str | None:
    for option in MANIFESTS.option.findall(" ".join([command.line, *(command.args or ())])):
        if command.args is None:
            return f'an option is filled in only with "args". A shell command can read ${_variable(option)}'
        if option in options:
            continue
        declared = members(read_manifest(plugin.root).get("userConfig"))
        if members(declared.get(option)).get("sensitive") is True:
            return f"the option {quoted(option)} is sensitive, and hook-lsp reads no secrets of Claude Code"
        return f'the option {quoted(option)} has no value under {quoted(key)} in "pluginConfigs"'
    return None


def _saved(file: Settings, key: str) -> Json:
    return members(members(members(file.values.get("pluginConfigs")).get(key)).get("options"))


def _variable(option: str) -> str:
    return "CLAUDE_PLUGIN_OPTION_" + re.sub(r"\W", "_", option, flags=re.ASCII).upper()


def _text(value: object) -> str:
    """As JavaScript writes it."""
    if isinstance(value, list):
        return ",".join(map(_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value)
