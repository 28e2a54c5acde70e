--- `:checkhealth hook_lsp`
local PATIENCE_MS = 20000

local M = {}

---@return boolean works
local function check_program()
  local options = require('hook_lsp.options')
  local problem = options.missing_program()
  if problem then
    vim.health.error(problem)
    return false
  end
  local command = options.command('--version')
  local done = vim.system(command, { text = true }):wait(PATIENCE_MS)
  if done.code ~= 0 then
    vim.health.error(
      ('`%s` failed with exit code %d.'):format(table.concat(command, ' '), done.code),
      done.stderr
    )
    return false
  end
  vim.health.ok(('%s (%s)'):format(vim.trim(done.stdout), vim.fn.exepath(command[1])))
  return true
end

local function check_server()
  local client, project = require('hook_lsp.client'), require('hook_lsp.paths').workspace()
  local failure, listing = client.request_sync('hooks/list', { workspace = vim.uri_from_fname(project) })
  if not listing then
    local cause = failure and failure.message or 'The server does not answer.'
    return vim.health.error(cause, 'Its output is in ' .. vim.lsp.log.get_filename())
  end
  vim.health.ok('The server answers.')
  local _, socket = client.request_sync('hooks/socket', vim.empty_dict())
  if socket and socket.path then
    vim.health.ok('Agents in a terminal can reach it at ' .. socket.path)
  else
    vim.health.warn('Agents in a terminal cannot reach it.', 'See ' .. vim.lsp.log.get_filename())
  end

  vim.health.start('Hooks of ' .. vim.fn.fnamemodify(project, ':~'))
  local counts = { active = 0, skipped = 0, dead = 0 }
  for _, hook in ipairs(listing.hooks) do
    counts[hook.state] = counts[hook.state] + 1
  end
  vim.health.info(('In force: %d'):format(counts.active))
  for title, count in vim.spairs({ Dead = counts.dead, Skipped = counts.skipped }) do
    if count > 0 then
      vim.health.warn(('%s: %d'):format(title, count), ':HookLsp list says why.')
    end
  end
  for _, warning in ipairs(listing.warnings) do
    vim.health.warn(require('hook_lsp.text').shorten(warning, 500))
  end
end

function M.check()
  vim.health.start('hook-lsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or newer is needed.')
  end
  if require('hook_lsp.client').is_enabled then
    vim.health.ok('setup() has been called.')
  else
    vim.health.warn('Hook files are not checked.', "Call require('hook_lsp').setup().")
  end
  if check_program() then
    check_server()
  end
end

return M
