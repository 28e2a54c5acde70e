"""The files of Codex, Copilot CLI and Cursor."""

from tests.editors.neovim.test_neovim_files import CODES

TOML = '[[hooks.Stopp]]\n[[hooks.Stopp.hooks]]\ntype = "command"\ncommand = "echo done >> log"\n'
FLAT = {"version": 1, "hooks": {"sessionStrat": [{"command": "true"}]}}


def test_each_file_is_checked_and_the_list_says_what_codex_has_not_approved(box, nvim):
    others = [box.write(f"project/{each}", FLAT) for each in (".cursor/hooks.json", ".github/hooks/a/b.json")]
    nvim.start(box.write("project/.codex/config.toml", TOML))
    assert nvim.until(CODES) == ["unknown-event"]
    nvim.keys("1GfS:%s/Stopp/Stop/<CR>:write<CR>")
    nvim.until("decorations()", "Edit sample")
    for path in others:
        nvim.lua(f"vim.cmd.edit([[{path}]])")
        assert nvim.until(CODES) == ["unknown-event"]
    nvim.lua(f"vim.cmd.edit([[{box.write('project/site/config.toml', TOML)}]])")
    assert nvim.lua("#vim.lsp.get_clients({ bufnr = 0 })") == 0

    nvim.keys(":HookLsp list<CR>")
    listing = nvim.until("text()", "Stop (codex)")
    assert "Skipped: Codex has not approved this hook" in listing
