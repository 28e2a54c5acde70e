local status = require('hook_lsp.status')
local text = require('hook_lsp.text')
local typing = require('hook_lsp.typing')

local taken_until = 0 -- the message line, by the message before

local function is_built_in()
  return type(vim.notify) == 'function' and debug.getinfo(vim.notify, 'S').source:find('vim/_') ~= nil
end

--- `vim.notify`. The built-in one meets a second line with "Press ENTER", which would take the user's keys
--- and hold up every agent. What would not fit there, or not be seen, goes to the corner.
---@param message string
---@param level? integer
return function(message, level)
  level = level or vim.log.levels.INFO
  local whole = table.concat(text.lines('hook-lsp: ' .. message), '\n')
  if not is_built_in() then
    return vim.notify(whole, level, { title = 'hook-lsp' })
  end
  local short = text.shorten(whole, vim.v.echospace)
  local is_free = not typing.is_busy() and vim.uv.now() >= taken_until
  if not is_free or short ~= whole then
    status.note(message)
  end
  if is_free then
    taken_until = vim.uv.now() + status.READING_MS
    vim.cmd.redraw() -- or it could become the second line of another message
    vim.notify(short, level)
  end
end
