--- Arguments that the user either types after a subcommand, or picks from a list.
local client = require('hook_lsp.client')

local M = {}

---@alias hook_lsp.Choice { name?: string, title: string }

--- Takes the name that was given, or asks. The server says if it knows no such name.
---@param given? string
---@param items hook_lsp.Choice[]
---@param prompt string
---@param go fun(name?: string)
function M.choose(given, items, prompt, go)
  if given then
    return go(given)
  end
  vim.ui.select(items, {
    prompt = prompt,
    format_item = function(item)
      return item.title
    end,
  }, function(item)
    return item and go(item.name)
  end)
end

---@param items hook_lsp.Choice[]
---@param name string
---@return hook_lsp.Choice[]
function M.without(items, name)
  return vim.tbl_filter(function(item)
    return item.name ~= name
  end, items)
end

---@return string[]
function M.host_names()
  local _, catalog = client.request_sync('hooks/catalog', vim.empty_dict())
  return vim.tbl_map(function(host)
    return host.name
  end, catalog and catalog.hosts or {})
end

return M
