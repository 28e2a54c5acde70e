"""The scripts that hooks run, and those that they do not."""

from tests.guard import GUARD, NAME, SOUND
from tests.support import CLAUDE, CLAUDE_USER, hooks, script, together

CODES = "vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))"
ATTACHED = "#vim.lsp.get_clients({ name = 'hook_lsp', bufnr = 0 }) > 0"
OWN_SET_UP = """
vim.api.nvim_create_autocmd('FileType', { pattern = 'sh', callback = function()
  vim.bo.omnifunc, vim.bo.formatexpr = 'Mine', 'Mine()'
  vim.keymap.set('n', 'K', '<Nop>', { buffer = true, desc = 'mine' })
end })
"""


def test_a_fault_shows_in_the_script_and_is_fixed_and_run_there(box, nvim):
    box.write(CLAUDE, GUARD)
    nvim.start(
        box.write(NAME, script(SOUND)), init=f"{nvim.snippets[0]}\nvim.cmd('filetype plugin on'){OWN_SET_UP}"
    )
    nvim.until("decorations()", "Run PreToolUse (Bash)")
    kept = "{ vim.bo.omnifunc, vim.bo.formatexpr, vim.fn.maparg('K', 'n', false, true).desc }"
    assert nvim.lua(kept) == ["Mine", "Mine()", "mine"]
    assert not nvim.lua("vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })")

    nvim.keys("6G$r1")
    assert nvim.until(CODES) == ["exit-one"]
    nvim.keys("gra")
    nvim.choose(nvim.picker()["items"][0])
    nvim.until("#vim.diagnostic.get(0) == 0")
    assert nvim.lua("text()") == SOUND.rstrip()

    nvim.keys("gra")
    nvim.choose("Run PreToolUse")
    nvim.choose("Trust")
    nvim.told("Ran ")
    assert box.ran() == ["ran"]


def test_another_script_is_left_alone_until_a_hook_runs_it(box, nvim):
    box.write(CLAUDE_USER, hooks("Stop", "true"))
    nvim.start(box.write("home/work/tool.py", "import sys\n"))
    assert nvim.lua("require('hook_lsp.client').get() == nil")

    box.write(CLAUDE, GUARD)
    other, guard = box.write("project/tool.py", "import json, sys\n"), box.write(NAME, script(SOUND))
    nvim.lua(f"vim.cmd.edit([[{other}]]) other = vim.fn.bufnr() vim.cmd.edit([[{guard}]])")
    nvim.until(ATTACHED)
    assert nvim.lua("#vim.lsp.get_clients({ bufnr = other })") == 0

    both = together(GUARD, hooks("PreToolUse", f"python3 {other}", matcher="Bash"))
    nvim.lua(f"vim.cmd.edit([[{box.write(CLAUDE, both)}]])")
    nvim.until(ATTACHED)
    nvim.lua("vim.cmd.buffer(other)")
    nvim.until(ATTACHED)
    nvim.lua("vim.o.completeopt = 'menuone,noinsert'")
    nvim.keys("ojson.load(sys.stdin)['tool_input']['comm<C-x><C-o>")
    nvim.until("vim.fn.pumvisible() == 1")
    nvim.keys("<C-y>")
    nvim.until("text()", "['tool_input']['command")
