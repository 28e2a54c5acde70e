--- `:HookLsp add`: adds a ready-made hook to the project.
local choices = require('hook_lsp.choices')
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local paths = require('hook_lsp.paths')
local writing = require('hook_lsp.writing')

local EVERY_AGENT = { title = 'Every agent that this project has settings for' }

local M = {}

--- The hosts that offer the recipe, or else any recipe.
---@param catalog? { hosts: table[] }
---@param name? string
---@return table[]
local function offering(catalog, name)
  return vim.tbl_filter(function(host)
    return vim.iter(host.recipes):any(function(recipe)
      return (name or recipe.name) == recipe.name
    end)
  end, catalog and catalog.hosts or {})
end

--- Each recipe once.
---@param hosts table[]
---@return table[]
local function recipes(hosts)
  local found, seen = {}, {}
  for _, host in ipairs(hosts) do
    for _, recipe in ipairs(host.recipes) do
      if not seen[recipe.name] then
        seen[recipe.name] = true
        table.insert(found, recipe)
      end
    end
  end
  return found
end

---@param arguments string `[recipe [host]]`
function M.run(arguments)
  local given_recipe, given_host, surplus = unpack(vim.split(arguments, '%s+', { trimempty = true }))
  if surplus then
    return notify('Usage: :HookLsp add [recipe [host]]', vim.log.levels.ERROR)
  end
  local workspace = vim.uri_from_fname(paths.project())
  client.ask('hooks/catalog', vim.empty_dict(), function(catalog)
    choices.choose(given_recipe, recipes(catalog.hosts), 'What should the hook do?', function(recipe)
      local hosts = offering(catalog, recipe)
      if #hosts == 0 then
        return notify(('There is no recipe "%s". See :HookLsp add'):format(recipe), vim.log.levels.ERROR)
      end
      choices.choose(given_host, vim.list_extend({ EVERY_AGENT }, hosts), 'For which agent?', function(host)
        writing.offer('add', { workspace = workspace, host = host, recipe = recipe })
      end)
    end)
  end)
end

---@param before string[] The arguments so far.
---@return string[]
function M.complete(before)
  local _, catalog = client.request_sync('hooks/catalog', vim.empty_dict())
  local hosts = offering(catalog, before[1])
  return vim.tbl_map(function(item)
    return item.name
  end, ({ recipes(hosts), hosts })[#before + 1] or {})
end

return M
