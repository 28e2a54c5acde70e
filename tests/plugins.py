"""Plugins and marketplaces, as Claude Code keeps them."""

from tests.support import hooks

KNOWN = "home/.claude/plugins/known_marketplaces.json"


def plugin(box, folder, *handlers, **manifest):
    """A plugin that is named after its folder, with handlers for every tool call."""
    box.write(f"{folder}/.claude-plugin/plugin.json", {"name": folder.rpartition("/")[2], **manifest})
    if handlers:
        box.write(f"{folder}/hooks/hooks.json", hooks("PreToolUse", *handlers))


def marketplace(box, folder, *entries):
    """The marketplace `m`. An entry may be just the name of a folder in it. Gives its source."""
    plugins = [{"name": each, "source": f"./{each}"} if isinstance(each, str) else each for each in entries]
    catalogue = {"name": "m", "owner": {"name": "o"}, "plugins": plugins}
    box.write(f"{folder}/.claude-plugin/marketplace.json", catalogue)
    return {"source": {"source": "directory", "path": str(box.root / folder)}}


def added_marketplace(box, folder, *entries):
    box.write(KNOWN, {"m": marketplace(box, folder, *entries) | {"installLocation": str(box.root / folder)}})


def enabled(**switches):
    return {"enabledPlugins": {f"{name}@m": value for name, value in switches.items()}}
