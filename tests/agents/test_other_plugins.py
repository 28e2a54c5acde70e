"""Plugins that the real Codex and Copilot CLI have installed: hook-lsp runs the same hooks as they do."""

import shutil
import subprocess

import pytest

from tests.agents.real import codex_cli, copilot_cli
from tests.support import hooks
from tools.recording import agent, codex, copilot
from tools.recording.agent import tool_call
from tools.recording.mock_model import MockModel

MANIFEST, USUAL = ".claude-plugin/plugin.json", "hooks/hooks.json"
PLUGINS = {
    "usual": {MANIFEST: {"version": "1.2.0"}, USUAL: None},
    "top": {MANIFEST: {}, USUAL: None, "hooks.json": None},
    "named": {MANIFEST: {"hooks": "./a.json"}, USUAL: None, "a.json": None},
    "bare": {MANIFEST: {"hooks": "a.json"}, USUAL: None, "a.json": None},
    "gone": {MANIFEST: {"hooks": "./a.json"}, USUAL: None},
    "outside": {MANIFEST: {"hooks": "../top/hooks.json"}, USUAL: None},
    "list": {MANIFEST: {"hooks": ["./a.json", "./b.json"]}, USUAL: None, "a.json": None, "b.json": None},
    "own": {
        MANIFEST: {},
        ".codex-plugin/plugin.json": {"hooks": "./a.json"},
        ".plugin/plugin.json": {"hooks": "./b.json"},
        **dict.fromkeys((USUAL, "a.json", "b.json")),
    },
    "off": {MANIFEST: {}, USUAL: None},
}
"""A manifest's keys, or None for a hook file."""


@pytest.fixture
def machine(box):
    for name, files in PLUGINS.items():
        for path, keys in files.items():
            logs = f'echo {name}/{path} "$PWD" $(env | grep PLUGIN | sort) >> {box.project}/ran'
            content = (
                {"description": "x", **hooks("PreToolUse", logs)} if keys is None else {"name": name, **keys}
            )
            box.write(f"market/{name}/{path}", content)
    entries = [{"name": name, "source": f"./{name}"} for name in PLUGINS]
    box.write(
        "market/.claude-plugin/marketplace.json", {"name": "m", "owner": {"name": "x"}, "plugins": entries}
    )
    return agent.Machine(box.root)


def offline(model):
    """With plugins on, an agent looks for its vendor's marketplace. The mock refuses to be its proxy."""
    return {"HTTPS_PROXY": model.url, "https_proxy": model.url, "NO_PROXY": "127.0.0.1"}


def manage(box, program, *commands):
    with MockModel() as model:
        for words in commands:
            env = box.env | copilot.environment(model) | offline(model)
            done = subprocess.run([*program, "plugin", *words], env=env, capture_output=True, timeout=120)
            assert done.returncode == 0, done


def taken(box):
    lines = sorted(box.ran())
    (box.project / "ran").unlink(missing_ok=True)
    return lines


def ours(box, host, *flags):
    box.cli("run", "PreToolUse", "--host", host, "--command", "ls", *flags)
    return taken(box)


def names(lines):
    return [line.split()[0] for line in lines]


def test_codex(box, machine):
    def real():
        with (
            MockModel(tool_call("exec_command", cmd="ls")) as model,
            codex.start(machine, model, {"env": offline(model)}, "features.plugins=true") as client,
        ):
            client.trust(box.project)
            client.approve_hooks(box.project)
            codex.converse(client, box.project, "", approvalPolicy="never", sandbox="danger-full-access")
        return taken(box)

    def reasons():
        listed = box.cli("list", "--host", "codex", "--trust", "--format", "json").json["hooks"]
        return {each["reason"] for each in listed}

    (box.home / ".codex").mkdir()
    manage(
        box, codex_cli(), ["marketplace", "add", box.root / "market"], *(["add", f"{x}@m"] for x in PLUGINS)
    )
    versions = box.home / ".codex/plugins/cache/m/usual"
    for version in ("1.10.0", "1.9.0"):
        shutil.copytree(versions / "1.2.0", versions / version)
    box.write("project/.codex/config.toml", '[plugins."off@m"]\nenabled = false\n')
    assert all("not approved" in each for each in reasons())

    ran = real()
    assert names(ran) == [
        *(f"bare/{USUAL}", "list/a.json", "list/b.json", "named/a.json", f"outside/{USUAL}"),
        *("own/a.json", f"top/{USUAL}", f"usual/{USUAL}"),
    ]
    assert ours(box, "codex", "--trust") == ran
    assert reasons() == {None}
    assert f"off/{USUAL}" in names(ours(box, "codex"))  # a project that is not trusted turns off no guard


@pytest.mark.parametrize("is_copied", [False, True], ids=["in place", "from git"])
def test_copilot(box, machine, is_copied):
    source = market = box.root / "market"
    if is_copied:
        source = "https://example.invalid/m.git"
        box.write(
            "home/.gitconfig", f'[url "file://{market}"]\ninsteadOf = {source}\n[user]\nname = x\nemail = x\n'
        )
        for words in (["init"], ["add", "."], ["commit", "-m", "x"]):
            subprocess.run(["git", *words], cwd=market, env=box.env, capture_output=True, check=True)
    wanted = ["usual", "own", "off"] if is_copied else PLUGINS
    installs = (["install", f"{name}@m"] for name in wanted)
    manage(box, copilot_cli(), ["marketplace", "add", source], *installs, ["disable", "off@m"])

    copilot.play(machine, {}, [tool_call("bash", command="ls")], permitted=True)
    ran = taken(box)
    others = ["bare/a.json", f"gone/{USUAL}", f"list/{USUAL}", "named/a.json", "top/hooks.json"]
    assert names(ran) == sorted(["own/b.json", f"usual/{USUAL}", *([] if is_copied else others)])
    assert ours(box, "copilot") == ran


def test_copilot_in_a_project_that_switches_plugins(box, machine):
    def real():
        copilot.play(machine, {}, [tool_call("bash", command="ls")], permitted=True)
        return taken(box)

    for name in ("n", "second"):
        shutil.copytree(box.root / "market", box.root / name)
    catalogue = box.root / "n/.claude-plugin/marketplace.json"
    catalogue.write_text(catalogue.read_text().replace('"m"', '"n"'))
    installs = (["install", f"{name}@m"] for name in ("usual", "off"))
    manage(box, copilot_cli(), ["marketplace", "add", box.root / "market"], *installs)
    places = {"m": "../second", "n": "../n"}
    marketplaces = {name: {"source": {"source": "directory", "path": path}} for name, path in places.items()}
    box.write("project/.claude/settings.json", {"enabledPlugins": {"off@m": False, "top@n": False}})
    box.write(
        "project/.github/copilot/settings.json",
        {"enabledPlugins": {"top@n": True}, "extraKnownMarketplaces": marketplaces},
    )
    personal = real()
    assert names(personal) == [f"off/{USUAL}", f"usual/{USUAL}"]
    assert ours(box, "copilot", "--trust") == personal

    subprocess.run(["git", "init"], env=box.env, capture_output=True, check=True)
    ran = real()
    assert names(ran) == ["top/hooks.json", f"usual/{USUAL}"]
    assert ours(box, "copilot") == personal  # the project is not trusted
    assert 'turns off "off@m"' in box.cli("trust", "--yes").out
    assert ours(box, "copilot") == ran
    box.write("project/.github/copilot/settings.local.json", {"enabledPlugins": {"usual@m": False}})
    assert f"usual/{USUAL}" in names(ours(box, "copilot"))


def test_copilot_with_a_plugin_of_no_marketplace(box, machine):
    installs = (["install", box.root / "market" / name] for name in ("usual", "off"))
    manage(box, copilot_cli(), *installs, ["disable", "off"])
    copilot.play(machine, {}, [tool_call("bash", command="ls")], permitted=True)
    assert names(taken(box)) == names(ours(box, "copilot")) == [f"usual/{USUAL}"]
