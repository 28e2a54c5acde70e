--- Switches on, in a hook file, the LSP features that Neovim leaves off. A script gets only the lenses, as
--- its completion and hints are set up for its language's own server.
local options = require('hook_lsp.options')

---@param client vim.lsp.Client
---@param buffer integer
return function(client, buffer)
  if not require('hook_lsp.scripts').is_script(buffer) then
    vim.lsp.completion.enable(true, client.id, buffer) -- so that an accepted item expands
    if options.current.inlay_hints then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end
  end
  if options.current.lenses and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  elseif options.current.lenses then -- 0.11 fetches lenses only when told to
    local function refresh()
      vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
    end
    local group = vim.api.nvim_create_augroup('hook_lsp.lenses.' .. buffer, {})
    local events = { 'TextChanged', 'InsertLeave', 'BufEnter' }
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = refresh })
    refresh()
  end
end
