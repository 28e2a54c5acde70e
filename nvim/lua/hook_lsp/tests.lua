--- `:HookLsp test`: runs hook tests, and puts the failures in the quickfix list.
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local paths = require('hook_lsp.paths')
local text = require('hook_lsp.text')

local TITLE = 'Hook tests'
local VARY = '--vary'

local M = {}

---@param results table[] From `hookLsp/runTests`.
---@return vim.quickfix.entry[]
local function entries(results)
  local items = {}
  for _, result in ipairs(results) do
    if not result.passed then
      local lines = text.lines(table.concat({ result.summary, unpack(result.details) }, '\n'))
      local file, line = vim.uri_to_fname(result.uri), result.range.start.line + 1
      table.insert(items, { filename = file, lnum = line, type = 'E', text = table.remove(lines, 1) })
      for _, detail in ipairs(lines) do
        table.insert(items, { text = detail }) -- with no place, so that :cnext skips it
      end
    end
  end
  return items
end

--- A run replaces the list of the run before, and no other.
---@param report { results: table[], notes: string[], summary: string }
local function show(report)
  local items, is_ours = entries(report.results), vim.fn.getqflist({ title = true }).title == TITLE
  if is_ours or #items > 0 then
    vim.fn.setqflist({}, is_ours and 'r' or ' ', { title = TITLE, items = items })
    local window = vim.api.nvim_get_current_win()
    vim.cmd('botright cwindow')
    pcall(vim.api.nvim_set_current_win, window) -- the user may be typing by now
  end
  local level = #items + #report.notes > 0 and vim.log.levels.WARN or vim.log.levels.INFO
  notify(table.concat(vim.list_extend({ report.summary }, report.notes), '\n'), level)
end

---@param params { uri: string, only?: string[], vary?: boolean }
function M.start(params)
  client.ask('hookLsp/runTests', params, show)
end

---@param arguments string `[--vary] [path]`
---@param bang boolean
function M.run(arguments, bang)
  local path, count = (' ' .. arguments .. ' '):gsub('%s' .. vim.pesc(VARY) .. '%s', ' ')
  path = vim.trim(path)
  local target = path == '' and paths.project() or vim.fn.fnamemodify(vim.fn.expandcmd(path), ':p')
  M.start({ uri = vim.uri_from_fname(target), vary = bang or count > 0 })
end

---@return string[]
function M.complete()
  local _, listing = client.request_sync('hookLsp/tests', { uri = vim.uri_from_fname(paths.project()) })
  local names = vim.tbl_map(function(file)
    return paths.shown(file.uri)
  end, listing and listing.files or {})
  return vim.list_extend({ VARY }, names)
end

return M
