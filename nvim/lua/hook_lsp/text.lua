--- Text from a hook, a model or a file, made fit to show.
local M = {}

--- Spells out control characters. Neovim does so itself for invisible and bidirectional ones.
---@param text string
---@return string[]
function M.lines(text)
  local plain = text:gsub('[%z\1-\8\11-\31\127]', function(character)
    return ('\\x%02x'):format(character:byte())
  end)
  return vim.split(plain, '\n')
end

--- On one line of at most `width` cells.
---@param text string
---@param width integer
---@return string
function M.shorten(text, width)
  local line = M.lines(vim.trim((text:gsub('%s+', ' '))))[1]
  if vim.api.nvim_strwidth(line) <= width then
    return line
  end
  line = vim.fn.strcharpart(line, 0, width)
  while line ~= '' and vim.api.nvim_strwidth(line) >= width do
    line = vim.fn.strcharpart(line, 0, vim.fn.strchars(line) - 1)
  end
  return line .. '…'
end

return M
