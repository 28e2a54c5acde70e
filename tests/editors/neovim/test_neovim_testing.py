"""A person who proves a guard."""

from tests.hook_tests import NAME, TESTS, WEAK
from tests.support import CLAUDE

PLACES = "vim.tbl_filter(function(each) return each.valid == 1 end, vim.fn.getqflist())"
IS_LISTED = "vim.fn.getqflist({ winid = true }).winid ~= 0"


def test_a_failure_is_listed_and_fixed_and_a_run_is_saved_as_a_test(box, nvim):
    box.write(CLAUDE, WEAK)
    nvim.start(path := box.write(NAME, TESTS))
    nvim.until("decorations()", "Run test")
    nvim.keys(":HookLsp test<CR>")
    nvim.choose("Trust")
    nvim.told("1 of 2 tests failed")
    [failure] = nvim.lua(PLACES)
    assert (failure["lnum"], "git push -uf origin main" in failure["text"]) == (6, True)
    assert (nvim.lua(IS_LISTED), nvim.lua("vim.bo.filetype")) == (True, "toml")

    nvim.keys(":8s/-uf/--force/<CR>6G:lua vim.lsp.codelens.run()<CR>")
    nvim.choose("Run test")
    nvim.told("hook-tests.toml has unsaved changes")
    nvim.keys(":write<CR>:HookLsp test<CR>")
    nvim.told("2 tests passed")
    assert (nvim.lua(PLACES), nvim.lua(IS_LISTED)) == ([], False)
    assert nvim.lua("vim.fn.getcompletion('HookLsp test ', 'cmdline')") == ["--vary", "hook-tests.toml"]

    nvim.keys(':HookLsp run PreToolUse {"tool_input": {"command": "git push --force origin next"}}<CR>')
    nvim.told("The model is told")
    nvim.keys(":HookLsp history<CR>")
    nvim.until("text()", "blocked")
    nvim.keys("2Gt")
    assert 'command = "git push --force origin next"\nexpect = "block"' in nvim.until("text()", "origin next")
    assert nvim.until("vim.fn.line('.') > 9 and vim.fn.getline('.')") == "[[test]]"
    assert "origin next" not in path.read_text()


def test_a_recipe_is_added_and_passes_its_tests(box, nvim):
    nvim.start()
    nvim.lua("vim.o.lines = 1000")
    [recipe] = [
        each for each in nvim.lua("vim.fn.getcompletion('HookLsp add ', 'cmdline')") if "push" in each
    ]
    assert "claude" in nvim.lua(f"vim.fn.getcompletion('HookLsp add {recipe} ', 'cmdline')")
    nvim.keys(f":HookLsp add {recipe}<CR>")
    nvim.choose("Every agent")
    nvim.until("floats()", f"Would add {recipe} for Claude Code.")
    assert not (box.root / CLAUDE).exists()
    nvim.choose("Apply")
    nvim.until("vim.fn.expand('%:t') ~= ''")
    nvim.keys(":HookLsp test<CR>")
    nvim.choose("Trust")
    nvim.told(" passed")
    assert nvim.lua(PLACES) == []
