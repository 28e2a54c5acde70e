--- Attaches to the scripts that hooks run, and to no others: Neovim changes `K`, 'omnifunc' and 'tagfunc'
--- in every buffer that a server attaches to.
local hosts = require('hook_lsp.hosts')
local paths = require('hook_lsp.paths')

local M = {}

---@param buffer integer
---@return boolean
function M.is_script(buffer)
  return vim.bo[buffer].buftype == '' and vim.list_contains(hosts.script_languages, vim.bo[buffer].filetype)
end

--- Asks the server, which is started only for a script that has hook files around it.
---@param buffer integer
function M.attach_if_run(buffer)
  local server, name = require('hook_lsp.client'), vim.api.nvim_buf_get_name(buffer)
  local running = server.get()
  if name == '' or running and vim.lsp.buf_is_attached(buffer, running.id) then
    return
  elseif running or paths.may_be_hook_script(name) then
    server.request('hookLsp/isHookScript', { uri = vim.uri_from_bufnr(buffer) }, function(_, is_run)
      local client = server.get()
      if is_run and client and vim.api.nvim_buf_is_loaded(buffer) then
        vim.lsp.buf_attach_client(buffer, client.id)
      end
    end)
  end
end

return M
