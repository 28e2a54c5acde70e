--- `:HookLsp import`: copies one agent's hooks to another.
local choices = require('hook_lsp.choices')
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local paths = require('hook_lsp.paths')
local writing = require('hook_lsp.writing')

local SCOPES = {
  { name = 'project', title = "The project's hooks" },
  { name = 'local', title = 'Your personal hooks for this project' },
  { name = 'user', title = 'Your hooks for every project' },
}

local M = {}

---@param line string `[from [to [scope]]]`
function M.run(line)
  local given = vim.split(line, '%s+', { trimempty = true })
  if given[4] then
    return notify('Usage: :HookLsp import [from [to [project | local | user]]]', vim.log.levels.ERROR)
  end
  local workspace = vim.uri_from_fname(paths.project())
  client.ask('hooks/catalog', vim.empty_dict(), function(catalog)
    choices.choose(given[1], catalog.hosts, 'From which agent?', function(from)
      choices.choose(given[2], choices.without(catalog.hosts, assert(from)), 'To which agent?', function(to)
        choices.choose(given[3], SCOPES, 'Which hooks?', function(scope)
          writing.offer('import', { workspace = workspace, from = from, to = to, scope = scope })
        end)
      end)
    end)
  end)
end

---@param before string[] The arguments so far.
---@return string[]
function M.complete(before)
  return #before < 2 and choices.host_names() or #before == 2 and { 'project', 'local', 'user' } or {}
end

return M
