--- What a permission or trust request looks like.
local json = require('hook_lsp.json')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')
local prompts = require('hook_lsp.prompts')
local text = require('hook_lsp.text')

---@diagnostic disable-next-line: deprecated
local diff = vim.text.diff or vim.diff

local SIGN_GROUPS = { ['+'] = 'Added', ['-'] = 'Removed', ['~'] = 'Changed' }

local M = {}

---@param change { before?: string, after: string }
---@return hook_lsp.Row[]
local function diff_rows(change)
  -- Spelt out first, as the diff would end at a NUL.
  local before, after =
    (table.concat(text.lines(change.before or ''), '\n')), table.concat(text.lines(change.after), '\n')
  local unified = diff(before, after, { ctxlen = 2 }) --[[@as string]]
  return page.diff(unified == '' and 'The file stays as it is.' or unified, 3)
end

---@param replacement { old: string, new: string, reason: string }
---@return hook_lsp.Row[]
local function replacement_rows(replacement)
  local why = replacement.reason .. " The edit's old and new text:"
  local rows = { { why, indent = 3 } }
  -- A last line break shows as an empty line only where the other text lacks it.
  local is_shared = not (replacement.old:find('[^\n]$') or replacement.new:find('[^\n]$'))
  for _, side in ipairs({ { '-', replacement.old }, { '+', replacement.new } }) do
    local sign, lines = side[1], side[2]
    if lines ~= '' then
      lines = is_shared and lines:sub(1, -2) or lines
      table.insert(rows, { sign .. lines:gsub('\n', '\n' .. sign), SIGN_GROUPS[sign], indent = 3 })
    end
  end
  return rows
end

---@type hook_lsp.Responder
function M.permission(params, reply)
  local edit = params.change or params.replacement
  local subject = edit and paths.shown(edit.uri) or params.subject
  local rows = { { ('The agent wants to use %s:'):format(params.toolName), 'Title', indent = 1 } }
  table.insert(rows, { subject or json.encode(params.toolInput, '\n'), 'String', indent = 3 })
  if params.change then
    vim.list_extend(rows, diff_rows(params.change))
  elseif params.replacement then
    vim.list_extend(rows, replacement_rows(params.replacement))
  elseif subject then
    for key, value in vim.spairs(params.toolInput) do
      if value ~= subject then
        table.insert(rows, { ('%s: %s'):format(key, json.encode(value, '\n')), 'Comment', indent = 3 })
      end
    end
  end
  vim.list_extend(rows, { { '' }, { params.reason or '', indent = 1 } })
  return prompts.ask({
    title = ('Allow %s%s?'):format(params.toolName, subject and ': ' .. subject or ''),
    rows = rows,
    choices = params.choices,
    sources = vim.tbl_map(function(hook)
      return hook.source
    end, params.hooks),
    answer = function(choice)
      reply(nil, choice)
    end,
  })
end

---@param item table One of a trust question.
---@return hook_lsp.Row[]
local function item_rows(item)
  local source = item.source
  local is_file = source and vim.endswith(vim.uri_to_fname(source.uri), item.text)
  local place = source and not is_file and ('  (%s)'):format(paths.place(source)) or ''
  local label = ('%s %s%s'):format(item.sign, item.text:gsub('\n', '\n    '), place)
  local rows = { { label, SIGN_GROUPS[item.sign], indent = 3, source = source } }
  if item.note then
    table.insert(rows, { item.note, 'Comment', indent = 5, source = source })
  end
  for _, row in ipairs(page.diff(table.concat(item.diff, '\n'), 5)) do
    table.insert(rows, vim.tbl_extend('force', row, { source = source }))
  end
  return rows
end

--- Opens the first file. Several go to the quickfix list, as a window shows only one.
---@param uris string[]
local function review(uris)
  local start = { line = 0, character = 0 }
  if uris[1] then
    page.jump({ uri = uris[1], range = { start = start, ['end'] = start } })
  end
  if uris[2] then
    local items = vim.tbl_map(function(uri)
      return { filename = vim.uri_to_fname(uri), lnum = 1 }
    end, uris)
    vim.fn.setqflist({}, ' ', { title = 'Files to trust', items = items })
    vim.cmd('botright cwindow | wincmd p')
  end
end

---@type hook_lsp.Responder
function M.trust(params, reply)
  local rows = { { params.question, indent = 1 } }
  for _, section in ipairs(params.sections) do
    table.insert(rows, { section.title, 'Title', indent = 1 })
    for _, item in ipairs(section.items) do
      vim.list_extend(rows, item_rows(item))
    end
  end
  if not params.sections[1] then
    table.insert(rows, { 'It has rules that deny or ask, and nothing that runs.', indent = 1 })
  end
  return prompts.ask({
    title = params.title,
    rows = rows,
    choices = params.choices,
    actions = {
      Review = function()
        review(params.files)
      end,
    },
    sources = {},
    answer = function(choice)
      reply(nil, choice)
    end,
  })
end

--- A question that comes as plain text, such as the one about a test file's variables.
---@type hook_lsp.Responder
function M.message(params, reply)
  return prompts.ask({
    title = ((params.message:match('^[^\n]-%?') or params.message):gsub('^.*%. ', '')), -- the question alone
    rows = { { params.message, indent = 1 } },
    choices = vim.tbl_map(function(action)
      return action.title
    end, params.actions or {}),
    sources = {},
    answer = function(choice)
      reply(nil, choice and { title = choice })
    end,
  })
end

return M
