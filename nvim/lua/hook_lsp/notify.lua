local text = require('hook_lsp.text')
local typing = require('hook_lsp.typing')

--- `vim.notify`, but a long message waits while the person types: its "Press ENTER" would take their keys.
---@param message string
---@param level? integer
return function(message, level)
  local whole = table.concat(text.lines('hook-lsp: ' .. message), '\n')
  local function show(shown)
    vim.notify(shown, level or vim.log.levels.INFO, { title = 'hook-lsp' })
  end
  local short = text.shorten(whole, vim.v.echospace)
  if short == whole or not typing.is_busy() then
    return show(whole)
  end
  show(short)
  typing.after_pause(function()
    show(whole)
  end)
end
