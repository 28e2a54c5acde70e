--- A note in the corner for running hooks, waiting questions and messages. It never takes the focus.
local options = require('hook_lsp.options')
local text = require('hook_lsp.text')

local WIDTH = 60
local KEPT_NOTES = 3
local KEYS = vim.api.nvim_create_namespace('hook_lsp.status')

local M = { READING_MS = 3000 }

local running = {} ---@type { token: lsp.ProgressToken, title: string }[]
local waiting = 0
local notes = {} ---@type string[]
local window ---@type integer?

---@param with_progress? boolean True if absent.
---@return string[]
function M.lines(with_progress)
  local lines, width = {}, math.min(WIDTH, vim.o.columns - 4)
  for _, each in ipairs(with_progress ~= false and running or {}) do
    table.insert(lines, text.shorten(each.title, width))
  end
  if waiting > 0 then
    local count = waiting == 1 and 'A question waits' or waiting .. ' questions wait'
    table.insert(lines, count .. ': :HookLsp answer')
  end
  return lines
end

local function draw()
  local group = vim.api.nvim_create_augroup('hook_lsp.status', {})
  if vim.fn.getcmdwintype() ~= '' then -- no window can be closed from there
    vim.api.nvim_create_autocmd('CmdwinLeave', { group = group, callback = vim.schedule_wrap(draw) })
    return
  end
  if window and vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_win_close(window, true)
  end
  local lines, width = M.lines(options.current.progress), #' hook-lsp '
  for index = #notes, 1, -1 do
    vim.list_extend(lines, text.lines(notes[index]))
  end
  if #lines > 0 then
    for index, line in ipairs(lines) do
      lines[index] = ' ' .. line
      width = math.max(width, vim.api.nvim_strwidth(line) + 2)
    end
    local buffer = vim.api.nvim_create_buf(false, true)
    vim.bo[buffer].bufhidden = 'wipe'
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
    window = vim.api.nvim_open_win(buffer, false, {
      relative = 'editor',
      anchor = 'SE',
      row = vim.o.lines - vim.o.cmdheight - 1,
      col = vim.o.columns,
      width = math.max(1, math.min(width, vim.o.columns - 2)),
      height = #lines,
      style = 'minimal',
      border = 'rounded',
      title = ' hook-lsp ',
      focusable = false,
      noautocmd = true,
      zindex = 30, -- it must not hide a part of a question
    })
    local height = require('hook_lsp.page').wrap(window)
    vim.api.nvim_win_set_height(window, math.min(height, math.floor(vim.o.lines / 2)))
    vim.api.nvim_create_autocmd({ 'TabEnter', 'VimResized' }, { group = group, callback = draw })
  end
  vim.cmd.redrawstatus({ bang = true })
end

---@param params lsp.ProgressParams
function M.progress(params)
  local value = params.value --[[@as lsp.WorkDoneProgressBegin|lsp.WorkDoneProgressEnd]]
  if value.kind == 'begin' then
    table.insert(running, { token = params.token, title = value.title })
  elseif value.kind == 'end' then
    running = vim.tbl_filter(function(each)
      return each.token ~= params.token
    end, running)
  end
  draw()
end

---@return lsp.ProgressToken[]
function M.tokens()
  return vim.tbl_map(function(each)
    return each.token
  end, running)
end

function M.forget_progress()
  running = {}
  draw()
end

--- It stays until a key comes after the time to read it.
---@param message string
function M.note(message)
  table.insert(notes, message)
  notes = vim.list_slice(notes, #notes - KEPT_NOTES + 1)
  local due = vim.uv.now() + M.READING_MS
  vim.on_key(function()
    if vim.uv.now() >= due then
      notes = {}
      vim.on_key(nil, KEYS)
      vim.schedule(draw)
    end
  end, KEYS)
  draw()
end

---@param count integer
function M.set_waiting(count)
  if count ~= waiting then
    waiting = count
    draw()
  end
end

return M
