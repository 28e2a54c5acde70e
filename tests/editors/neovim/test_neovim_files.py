"""Hook files, and the ways to set the plugin up."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from hook_lsp.config.sources import location_path
from hook_lsp.hosts import HOSTS
from tests.support import CLAUDE, CLAUDE_USER, ROOT, command, hooks, script

CODES = "vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))"
SKILL = """---
name: a
description: b
hooks:
  Stopp:
    - hooks:
        - {type: command, command: 'true'}
---
"""
LAZY = os.environ.get("LAZY_NVIM")


def test_a_diagnostic_is_shown_and_its_quick_fix_applied(box, nvim):
    box.write("project/plugins/a/.claude-plugin/plugin.json", {"name": "a"})
    closed = box.write("project/plugins/a/hooks/hooks.json", hooks("Sotp", "true"))
    nvim.start(box.write(CLAUDE, hooks("Stopp", "true")))
    assert nvim.until(CODES) == ["unknown-event"]
    nvim.keys("3G^gra")
    nvim.choose(next(item for item in nvim.picker()["items"] if "Stop" in item))
    assert json.loads(nvim.until("text()", '"Stop"')) == hooks("Stop", "true")
    nvim.until("#vim.diagnostic.get(0) == 0")
    assert '"Sotp"' in nvim.until(f"vim.diagnostic.get(vim.uri_to_bufnr('{closed.as_uri()}'))[1]")["message"]


def test_a_completion_is_accepted(box, nvim):
    nvim.start(box.write(CLAUDE, hooks("Stopp", "true")))
    nvim.until(CODES)
    nvim.lua("vim.o.completeopt = 'menuone,noinsert'")
    nvim.keys('3GO"SessionE<C-x><C-o>')
    nvim.until("vim.fn.pumvisible() == 1")
    nvim.keys("<C-y>")
    nvim.until("vim.snippet.active()")
    assert list(json.loads(nvim.lua("text()"))["hooks"]) == ["SessionEnd", "Stopp"]


def test_typing_a_command_under_a_misspelt_event(box, nvim):
    box.write("project/scripts/test.sh", script("#!/bin/sh\n"))
    text = SKILL.replace("{type: command, command: 'true'}", "type: command\n          command: ./gone.sh")
    nvim.start(box.write("project/.claude/skills/a/SKILL.md", text))
    assert "unknown-event" in nvim.until(CODES, "missing-script")
    nvim.lua("vim.o.completeopt = 'menuone,noinsert'")
    nvim.keys("8G$ciWtes<C-x><C-o>")
    nvim.until("vim.fn.pumvisible() == 1")
    nvim.keys("<C-y>")
    nvim.until("text()", """command: '"$CLAUDE_PROJECT_DIR"/scripts/test.sh'\n""")
    nvim.keys("<Esc>")
    nvim.until(f"vim.deep_equal({CODES}, {{ 'unknown-event' }})")


def test_a_lens_runs_its_hook_after_trust_and_the_hint_follows(box, nvim):
    nvim.start(box.write(CLAUDE, hooks("PreToolUse", "echo x >> ran; echo No pushing >&2; exit 2")))
    nvim.until("decorations()", "Edit sample")
    nvim.keys("6G:lua vim.lsp.codelens.run()<CR>")
    nvim.choose("Run")
    assert nvim.picker()["items"] == ["Trust", "Review", "Not now"]
    assert "No pushing" in nvim.lua("floats()")
    assert box.ran() == []
    nvim.choose("Trust")
    nvim.told("The model is told: No pushing")
    assert box.ran() == ["x"]
    nvim.until("decorations()", "blocked")


@pytest.mark.parametrize(
    ("name", "filetype"),
    [
        (CLAUDE, "jsonc"),
        (CLAUDE_USER, "json"),
        ("project/.claude/skills/a/SKILL.md", "markdown"),
        ("home/.claude/agents/team/a.md", "markdown"),
    ],
)
def test_it_attaches_by_path(box, nvim, name, filetype):
    path = box.write(name, SKILL if filetype == "markdown" else hooks("Stopp", "true"))
    nvim.start(
        path, init=f"vim.filetype.add({{ extension = {{ json = '{filetype}' }} }})\n{nvim.snippets[0]}"
    )
    assert nvim.until(CODES) == ["unknown-event"]
    assert nvim.lua("vim.bo.filetype") == filetype


def test_of_toml_files_it_attaches_only_to_its_own(box, nvim):
    paths = [box.write(f"project/{name}.toml", "") for name in ("Cargo", ".hook-lsp", "sub/hook-tests")]
    nvim.start(paths[0])
    for path in paths[1:]:
        nvim.lua(f"vim.cmd.edit([[{path}]])")
        nvim.until("#vim.lsp.get_clients({ name = 'hook_lsp', bufnr = 0 }) > 0")
    assert nvim.lua("#vim.lsp.get_clients({ bufnr = 1 })") == 0


def test_every_file_of_every_host_wakes_the_server_and_no_other(box, nvim):
    def wakes(path):
        return nvim.lua(f"require('hook_lsp.paths').may_hold_hooks([[{path}]])")

    nvim.start(box.write("project/package.json", {}))
    box.write("plugin/.claude-plugin/plugin.json", {})
    box.write("team/.hook-lsp.toml", "")
    ours = [location_path(host, each, box.project) for host in HOSTS.values() for each in host.locations]
    ours += [box.root / name for name in ("a/hooks/hooks.json", "plugin/commands/a.md", "team/any.json")]
    assert [path for path in ours if not wakes(path)] == []
    for variable in {name for host in HOSTS.values() for name in host.root_variables}:
        nvim.lua(f"vim.env.{variable} = '~/{variable}/'")
        assert wakes(box.home / variable / "config.json")
    others = ("README.md", "docs/agents/a.md", ".vscode/settings.json", ".claude/worktrees/a/package.json")
    assert [name for name in others if wakes(box.project / name)] == []
    assert nvim.lua("package.loaded['hook_lsp.transport']") is None


def test_one_server_serves_every_project_with_the_settings(box, nvim):
    options = "{ settings = { severity = { ['unknown-event'] = 'hint' } }, lenses = false }"
    nvim.start(box.write(CLAUDE, hooks("Stopp", "true")), init=nvim.snippets[0].replace("()", f"({options})"))
    nvim.until(CODES)
    nvim.lua(f"vim.cmd.edit([[{box.write('other/.claude/settings.json', hooks('Stopp', 'true'))}]])")
    nvim.until("#vim.diagnostic.get(0, { severity = 'HINT' }) == 1")
    assert nvim.lua("#vim.lsp.get_clients()") == 1


def test_a_lens_in_the_users_file_runs_in_the_current_project(box, nvim):
    box.write("other/.git/HEAD", "")
    nvim.start(box.write(CLAUDE_USER, hooks("Stop", command("touch here"))))
    nvim.until("decorations()", "Edit sample")
    nvim.keys(":cd ../other<CR>6G:lua vim.lsp.codelens.run()<CR>")
    nvim.choose("Run")
    nvim.told("completed")
    assert (box.root / "other/here").exists()


def test_a_wrong_option_is_named(nvim):
    nvim.start()
    assert 'no option "lens"' in nvim.lua("select(2, pcall(require('hook_lsp').setup, { lens = false }))")
    assert "cmd: expected table" in nvim.lua("select(2, pcall(require('hook_lsp').setup, { cmd = 'x' }))")
    assert "start must be" in nvim.lua("select(2, pcall(require('hook_lsp').setup, { start = 'x' }))")


def test_neovims_own_client_checks_fixes_and_runs_without_the_plugin(box, nvim):
    guard = command("echo Not yet >&2; exit 2", statusMessage="Checking the work")
    nvim.start(box.write(CLAUDE_USER, hooks("PreToolUs", guard)), init=nvim.snippets[2])
    assert nvim.until(CODES) == ["unknown-event"]
    assert nvim.lua("vim.fn.exists(':HookLsp')") == 0
    nvim.keys("3G^gra")
    nvim.choose('Rename to "PreToolUse"')
    nvim.until("#vim.diagnostic.get(0) == 0")
    nvim.keys(":write<CR>7Ggra")
    nvim.choose("Run")
    nvim.until("table.concat(seen.messages) .. vim.fn.execute('messages')", "Not yet")
    assert "Checking the work" in nvim.lua("vim.lsp.status()")


def test_the_snippet_for_lazy_nvim(box, nvim):
    """Through lazy.nvim itself if LAZY_NVIM names a copy, and else by the two steps that it takes."""
    if LAZY:
        (box.home / "hook-lsp").unlink()
        shutil.copytree(ROOT / "nvim", box.home / "hook-lsp/nvim")
        load = f"vim.opt.rtp:prepend([[{LAZY}]]); require('lazy').setup({{ spec }})"
    else:
        load = "vim.opt.rtp:append(spec.dir); require(spec.main).setup(spec.opts)"
    nvim.start(box.write(CLAUDE, hooks("Stopp", "true")), init=f"local spec = {nvim.snippets[1]}{load}")
    assert nvim.until(CODES) == ["unknown-event"]
    assert nvim.lua("vim.fn.exists(':HookLsp')") == 2


def test_the_help_covers_each_subcommand_and_its_links_lead_somewhere(box, nvim):
    folder = Path(shutil.copytree(ROOT / "nvim/doc", box.root / "plugin/doc"))
    nvim.start()
    nvim.lua(f"vim.opt.rtp:append([[{folder.parent}]]); vim.cmd.helptags([[{folder}]])")
    files = nvim.lua("vim.api.nvim_get_runtime_file('doc/tags', true)")
    tags = {line.split("\t")[0] for file in files for line in Path(file).read_text().splitlines()}
    wanted = {f":HookLsp-{name}" for name in nvim.lua("vim.fn.getcompletion('HookLsp ', 'cmdline')")}
    wanted |= set(re.findall(r"\|(\S+)\|", (folder / "hook-lsp.txt").read_text()))
    assert wanted - tags == set()


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("project/.gemini/settings.json", "// Ours\n"),
        ("home/.gemini/settings.json", ""),
        ("home/.gemini/extensions/guard/hooks/hooks.json", ""),
    ],
)
def test_it_attaches_to_the_files_of_gemini_cli(box, nvim, name, comment):
    box.write("home/.gemini/extensions/guard/gemini-extension.json", {"name": "guard", "version": "1"})
    path = box.write(name, comment + json.dumps(hooks("BeforeTol", "true")))
    filetype = "jsonc" if comment else "json"
    nvim.start(
        path, init=f"vim.filetype.add({{ extension = {{ json = '{filetype}' }} }})\n{nvim.snippets[0]}"
    )
    assert nvim.until(CODES) == ["unknown-event"]
    assert "Gemini CLI" in nvim.lua("vim.diagnostic.get(0)[1].message")
