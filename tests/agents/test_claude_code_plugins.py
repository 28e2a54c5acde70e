"""Plugins that the real Claude Code has installed: `list` has just the hooks that it then runs."""

import subprocess

from tests.agents.mock_model import MockModel
from tests.agents.real import claude_code, claude_environment
from tests.plugins import marketplace, plugin
from tests.support import BASH, hooks


def logs(name):
    return f'echo "{name} $CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA $CLAUDE_PLUGIN_OPTION_LEVEL" >> ran'


def claude(box, *arguments):
    with MockModel(BASH) as model:
        done = subprocess.run(
            [*claude_code(), *arguments],
            env=claude_environment(box, model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    assert done.returncode == 0, done


def taken(box):
    lines = sorted(box.ran())
    (box.project / "ran").unlink(missing_ok=True)
    return lines


def assert_all_agree(box, expected):
    """The agent, `list` and `run` have the same hooks, and those get the same folders and options."""
    listing = box.cli("list", "--host", "claude", "--trust", "--format", "json").json
    box.verdict("PreToolUse", BASH, "--host", "claude")
    ours = taken(box)
    claude(box, "-p", "Go", "--permission-mode", "default")
    real = taken(box)
    assert [line.split()[0] for line in real] == expected
    listed = sorted(each["command"] for each in listing["hooks"] if not each["skipped"])
    assert listed == list(map(logs, expected))
    assert (ours, listing["warnings"]) == (real, [])


def test_list_has_the_hooks_that_installed_plugins_run(box):
    level = {"type": "string", "title": "Level", "description": "How strict to be"}
    plugin(box, "home/m/file", logs("file"), userConfig={"level": level})
    plugin(box, "home/m/manifest", **hooks("PreToolUse", logs("manifest")))
    plugin(box, "home/m/named", hooks="./more.json")
    box.write("home/m/named/more.json", hooks("PreToolUse", logs("named")))
    plugin(box, "home/m/entry")
    plugin(box, "home/m/optional", logs("optional"), defaultEnabled=False)
    plugin(box, "home/m/unused", logs("unused"))
    entry = {"name": "entry", "source": "./entry", **hooks("PreToolUse", logs("entry"))}
    marketplace(box, "home/m", "file", "manifest", "named", entry, "optional", "unused")

    claude(box, "plugin", "marketplace", "add", str(box.home / "m"))
    claude(box, "plugin", "install", "file@m", "--config", "level=high")
    for name, scope in {"manifest": "project", "entry": "local", "named": "user", "optional": "user"}.items():
        claude(box, "plugin", "install", f"{name}@m", "--scope", scope)
    assert_all_agree(box, ["entry", "file", "manifest", "named"])

    claude(box, "plugin", "disable", "file@m", "--scope", "local")
    claude(box, "plugin", "enable", "optional@m")
    claude(box, "plugin", "uninstall", "named@m")
    assert_all_agree(box, ["entry", "manifest", "optional"])
