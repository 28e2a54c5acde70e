"""The installed plugins of Codex and Copilot CLI. tests/agents/test_other_plugins.py has the real ones."""

import json

import pytest

from tests.support import hooks

GUARD = hooks("PreToolUse", '"$CLAUDE_PLUGIN_ROOT"/guard.sh')
ROOTS = {"codex": "home/.codex/plugins/cache/m/g/local", "copilot": "home/.copilot/installed-plugins/m/g"}
pytestmark = pytest.mark.parametrize("host", ROOTS)


def install(box, host, manifest):
    box.write("home/.codex/config.toml", '[plugins."g@m"]\n' if host == "codex" else "")
    if host == "copilot":
        record = {"name": "g", "marketplace": "m", "cache_path": str(box.root / ROOTS[host])}
        box.write("home/.copilot/settings.json", {"enabledPlugins": {"g@m": True}})
        box.write("home/.copilot/config.json", f"// Managed.\n{json.dumps({'installedPlugins': [record]})}")
    box.write(f"{ROOTS[host]}/.claude-plugin/plugin.json", manifest)
    box.write(f"{ROOTS[host]}/hooks/hooks.json", GUARD)


def test_check_finds_a_missing_script_in_one(box, host):
    install(box, host, {"name": "g"})
    done = box.cli("check", "--user")
    assert (done.code, done.out.count("missing-script"), "unset-variable" in done.out) == (1, 1, False)


def test_a_plain_list_has_its_hooks(box, host):
    install(box, host, {"name": "g"})
    assert [each["host"] for each in box.cli("list", "--format", "json").json["hooks"]] == [host]


@pytest.mark.parametrize(
    ("manifest", "said"),
    [({"name": "g", "hooks": GUARD}, "does not read them there"), ("{", "not valid JSON")],
)
def test_what_is_not_read_is_said(box, host, manifest, said):
    install(box, host, manifest)
    warnings = box.cli("list", "--host", host, "--format", "json").json["warnings"]
    assert [said in each for each in warnings] == [True]
