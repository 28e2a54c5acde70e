--- The server's questions, one at a time: the details in a window, the choices in `vim.ui.select`.
local notify = require('hook_lsp.notify')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')
local status = require('hook_lsp.status')
local text = require('hook_lsp.text')
local typing = require('hook_lsp.typing')

---@class hook_lsp.Question
---@field title string
---@field rows hook_lsp.Row[]
---@field choices string[]
---@field sources lsp.Location[] The hooks that asked.
---@field answer fun(choice?: string)
---@field actions? table<string, function> What those of the choices do that are no answer.
---@field is_aside? boolean It waits for `:HookLsp answer`, and so do those behind it.
---@field reader? integer The buffer in which the user has opened all of it.

--- The choices that need no reading.
local HARMLESS = { 'Deny', 'Not now', 'Review' }
--- Screen lines for the window's border, and for the built-in picker apart from its items.
local MARGIN = 6

local M = {}

local queue = {} ---@type hook_lsp.Question[]
local open ---@type { question: hook_lsp.Question, preview: integer, is_blocking: boolean }?
local is_scheduled = false
local advance ---@type function

---@param buffer? integer
local function wipe(buffer)
  if buffer and vim.api.nvim_buf_is_valid(buffer) then
    pcall(vim.api.nvim_buf_delete, buffer, { force = true }) -- refused in the command-line window
  end
end

---@param question hook_lsp.Question
local function remove(question)
  queue = vim.tbl_filter(function(each)
    return each ~= question
  end, queue)
  wipe(question.reader)
end

---@param question hook_lsp.Question
---@return integer buffer, boolean fits
local function preview(question)
  local buffer = page.create(question.rows)
  local room = vim.o.lines - MARGIN - #question.choices - #question.sources - 2
  local window, hidden = page.float(buffer, room, false)
  if hidden > 0 then
    local footer = { { (' %d more lines '):format(hidden), 'WarningMsg' } }
    vim.api.nvim_win_set_config(window, { footer = footer })
  end
  return buffer, hidden == 0
end

---@param question hook_lsp.Question
local function read(question)
  local rows = vim.list_extend({ { 'q returns to the choices', 'Comment' } }, question.rows)
  question.reader = page.split('question', rows)
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = question.reader,
    callback = vim.schedule_wrap(function()
      if queue[1] == question and not open then
        question.is_aside = false
        advance()
      end
    end),
  })
  advance()
end

---@param question hook_lsp.Question
---@param fits boolean
---@return { label: string, is_answer?: boolean, act?: function }[]
local function items(question, fits)
  local reading = { label = 'Read all of it', act = read }
  -- Nothing is granted while a part of it has never been on the screen.
  local is_unread = not fits and not question.reader
  local list = { is_unread and reading or nil }
  for _, choice in ipairs(question.choices) do
    if not is_unread or vim.list_contains(HARMLESS, choice) then
      local act = (question.actions or {})[choice]
      table.insert(list, { label = choice, is_answer = not act, act = act })
    end
  end
  for _, source in ipairs(question.sources) do
    local function act()
      page.jump(source)
    end
    table.insert(list, { label = 'Go to the hook at ' .. paths.place(source), act = act })
  end
  if not fits and not is_unread then
    table.insert(list, reading)
  end
  if not vim.list_contains(question.choices, 'Not now') then
    table.insert(list, { label = 'Decide later' })
  end
  return list
end

---@param question hook_lsp.Question
local function show(question)
  local buffer, fits = preview(question)
  local this = { question = question, preview = buffer, is_blocking = true }
  open, question.is_aside = this, false
  status.set_waiting(0)
  vim.cmd.redraw()
  local more = #queue > 1 and (' (1 of %d)'):format(#queue) or ''
  local function chosen(item)
    wipe(buffer)
    if open ~= this then
      return
    end
    open = nil
    if queue[1] ~= question then
      notify('That question was withdrawn.')
    elseif item and not item.is_answer then
      question.is_aside = true
      vim.schedule_wrap(item.act or function() end)(question)
    else
      remove(question)
      question.answer(item and item.label)
    end
    advance()
  end
  local ok, failure = pcall(vim.ui.select, items(question, fits), {
    prompt = text.shorten(question.title, vim.o.columns - #more - 2) .. more,
    kind = 'hook_lsp',
    format_item = function(item)
      return text.shorten(item.label, vim.o.columns - 5)
    end,
  }, function(item)
    if this.is_blocking then
      vim.cmd.redraw() -- the built-in picker would leave its list, and "Press ENTER"
    end
    chosen(item)
  end)
  this.is_blocking = false
  if not ok then
    chosen(nil)
    if failure ~= 'Keyboard interrupt' then
      error(failure, 0)
    end
  end
end

function advance()
  local function is_due()
    return queue[1] and not queue[1].is_aside and not open
  end
  local first = queue[1] or {}
  local is_in_view = open and open.question == first or first.reader and vim.fn.bufwinid(first.reader) ~= -1
  status.set_waiting(is_in_view and 0 or #queue)
  if is_due() and not is_scheduled then
    is_scheduled = true
    typing.after_pause(function()
      is_scheduled = false
      return is_due() and show(queue[1])
    end)
  end
end

---@param question hook_lsp.Question
---@return function withdraw
function M.ask(question)
  table.insert(queue, question)
  advance()
  return function()
    remove(question)
    if open and open.question == question then
      wipe(open.preview)
      -- `vim.ui.select` has no way to close a picker. The built-in one is a command line, which Esc ends.
      if open.is_blocking and vim.fn.mode() == 'c' then
        vim.api.nvim_input('<Esc>')
      end
    end
    advance()
  end
end

--- Shows the first question now. An earlier picker, which may have closed without a word, no longer counts.
function M.resume()
  wipe(open and open.preview)
  open = nil
  if queue[1] then
    show(queue[1])
  else
    notify('No question is waiting.')
  end
end

return M
