"""A plugin's manifest, and where the plugin keeps its hooks."""

from hook_lsp.checks.codes.model import LOG, Code, one_hook

_MANIFEST = ".claude-plugin/plugin.json"
_CATALOGUE = ".claude-plugin/marketplace.json"
_USUAL = "hooks/hooks.json"
_NAME = {"name": "diary"}
_LOGS = one_hook("Stop", LOG)
_SCRIPT = f"#!/bin/sh\n{LOG}\n"
_MARKET = {"name": "team", "owner": {"name": "Tools"}}
_ENTRY = {**_NAME, "source": "./diary"}
_OPTION = {"userConfig": {"log": {"type": "file", "title": "Log", "description": "Where to write."}}}
_AGENT = "---\nname: scribe\ndescription: Takes notes.\n{}---\n"
_IN_YAML = f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {LOG}\n"

CODES = (
    Code(
        "invalid-manifest",
        "A plugin with hooks does not load.",
        "Claude Code refuses the whole plugin for a missing name, a name with a space, a path that does "
        "not start with `./`, or a part of the wrong type. A marketplace entry is checked more strictly: its "
        '`hooks` is an object with no mistake at all, and with `"strict": false` and parts of its own, '
        "its plugin must have no manifest.",
        {_MANIFEST: {**_NAME, "hooks": "log.json"}, "log.json": _LOGS},
        {_MANIFEST: {**_NAME, "hooks": "./log.json"}},
    ),
    Code(
        "missing-hook-file",
        "A manifest names a hook file that is not there.",
        "The path starts at the plugin's root, not in the manifest's folder. The rest of the plugin loads.",
        {_MANIFEST: {**_NAME, "hooks": "./logs.json"}, "log.json": _LOGS},
        {_MANIFEST: {**_NAME, "hooks": "./log.json"}},
    ),
    Code(
        "outside-plugin",
        "A path leads out of the plugin.",
        "Claude Code reads no hook file from outside the plugin, even through a link. A script out there "
        "works while you develop the plugin, and is missing from the copy that people install.",
        {
            f"diary/{_USUAL}": one_hook("Stop", '"${CLAUDE_PLUGIN_ROOT}/../log.sh"'),
            "log.sh": _SCRIPT,
        },
        {f"diary/{_USUAL}": one_hook("Stop", '"${CLAUDE_PLUGIN_ROOT}/log.sh"'), "diary/log.sh": _SCRIPT},
    ),
    Code(
        "ignored-hooks",
        "The host ignores hooks in a plugin's subagent or command.",
        "The same frontmatter works in `.claude/agents` and `.claude/commands`, and in a plugin's skill.",
        {"agents/scribe.md": _AGENT.format(_IN_YAML), _MANIFEST: _NAME},
        {"agents/scribe.md": _AGENT.format(""), _USUAL: one_hook("SubagentStop", LOG)},
    ),
    Code(
        "replaced-hooks",
        "A marketplace entry's hooks replace the plugin's own.",
        "For each event that the entry has, Claude Code drops the plugin's hooks, whatever their matcher.",
        {
            _CATALOGUE: {**_MARKET, "plugins": [{**_ENTRY, **one_hook("Stop", "sync")}]},
            f"diary/{_USUAL}": _LOGS,
        },
        {_CATALOGUE: {**_MARKET, "plugins": [_ENTRY]}},
    ),
    Code(
        "undeclared-option",
        "A hook uses an option that its plugin does not declare.",
        "Claude Code starts a hook with `${user_config.KEY}` in its `args` only if that option has a value, "
        "and it asks the user only for the options in the manifest's `userConfig`.",
        {_USUAL: one_hook("Stop", "touch", args=["${user_config.log}"]), _MANIFEST: _NAME},
        {_MANIFEST: {**_NAME, **_OPTION}},
    ),
)
