"""Takes the pictures in docs/images, in the real editors: `make screenshots`."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.support import CLAUDE, ROOT, command, hooks, needs, script

IMAGES = ROOT / "docs/images"
DARK = {"workbench.colorTheme": "Default Dark Modern", "breadcrumbs.enabled": False}
ASK = {
    "hookEventName": "PreToolUse",
    "permissionDecision": "ask",
    "permissionDecisionReason": "This publishes a release. Is the changelog up to date?",
}
PUBLISH = "npm run build && npm publish --access public"


@pytest.fixture
def guarded(box):
    """A trusted project whose hook asks before a release."""
    answer = json.dumps({"hookSpecificOutput": ASK})
    box.write("project/confirm.sh", script(f"#!/bin/sh\necho '{answer}'\n"))
    options = {"if": "Bash(npm publish *)", "statusMessage": "Checking the release"}
    path = box.write(
        CLAUDE, hooks("PreToolUse", command("$CLAUDE_PROJECT_DIR/confirm.sh", **options), matcher="Bash")
    )
    box.cli("check", "--fix")
    box.cli("trust", "--yes")
    return path


def test_findings(box, code):
    shutil.copytree(ROOT / "examples/project", box.project, dirs_exist_ok=True)
    box.cli("trust", "--yes")
    code.page.set_viewport_size({"width": 1280, "height": 900})
    code.start(DARK)
    code.command("Hooks: Show Hooks and Runs")
    code.command("View: Toggle Problems")
    code.open(box.root / CLAUDE)
    expect(code.row("Exit 1 does not block").last).to_be_visible()
    expect(code.lens("Run")).to_be_visible()
    code.page.wait_for_timeout(2000)  # for the colours and the inlay hints
    code.page.screenshot(path=IMAGES / "vscode-diagnostics.png")


def test_permission_prompt(box, code, guarded):
    code.page.set_viewport_size({"width": 1600, "height": 520})
    code.start(DARK)
    code.command("Hooks: Show Hooks and Runs")
    code.open(guarded)
    expect(code.lens("Run")).to_be_visible()
    code.agent.call("open", host="claude", folder=str(box.project))
    code.agent.wants("Bash", command=PUBLISH)
    code.sheet(PUBLISH)
    code.page.wait_for_timeout(2000)
    code.page.screenshot(path=IMAGES / "vscode-permission.png")


def test_neovim(box, code, guarded):
    """VS Code only lends its terminal."""
    needs("nvim", "Neovim")
    box.write(
        "home/init.lua",
        f"""
        vim.o.number, vim.o.termguicolors, vim.o.background = true, true, 'dark'
        vim.opt.runtimepath:append([[{ROOT / "nvim"}]])
        require('hook_lsp').setup()
        vim.defer_fn(function()
          vim.cmd('normal! 7Gzz')
          require('hook_lsp').open({{ host = 'claude' }}, function(_, session)
            local call = {{ toolName = 'Bash', toolInput = {{ command = '{PUBLISH}' }} }}
            session:authorize(call, function() end)
          end)
        end, 8000)
        """,
    )
    code.page.set_viewport_size({"width": 1280, "height": 680})
    code.start(DARK | {"terminal.integrated.fontSize": 15})
    code.command("View: Close Primary Side Bar")
    code.shell("nvim -n -i NONE -u ~/init.lua .claude/settings.json")
    code.command("View: Toggle Maximized Panel")
    terminal = code.page.locator(".terminal-wrapper.active .xterm-screen")
    expect(terminal).to_contain_text("Allow once")
    terminal.screenshot(path=IMAGES / "neovim.png")
