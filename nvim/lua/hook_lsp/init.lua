--- The plugin's public face. See `:help hook-lsp`.
local M = {}

--- Attaches the server to hook files. It starts with the first of them, or as `start` says.
---@param options? hook_lsp.Options
function M.setup(options)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('hook-lsp needs Neovim 0.11 or newer.', vim.log.levels.ERROR)
  end
  require('hook_lsp.options').set(options or {})
  require('hook_lsp.client').enable()
end

--- Opens a conversation for an agent, and starts the server if need be.
---@param params hook_lsp.OpenParams
---@param callback fun(err?: lsp.ResponseError, session?: hook_lsp.Session)
function M.open(params, callback)
  require('hook_lsp.session').open(params, callback)
end

--- The running hooks and waiting questions, escaped for 'statusline'. Empty if there are none.
---@return string
function M.status()
  return (table.concat(require('hook_lsp.status').lines(), ' | '):gsub('%%', '%%%%'))
end

return M
