--- What a permission or trust request looks like.
local json = require('hook_lsp.json')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')
local prompts = require('hook_lsp.prompts')
local text = require('hook_lsp.text')

---@diagnostic disable-next-line: deprecated
local diff = vim.text.diff or vim.diff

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

---@type hook_lsp.Responder
function M.permission(params, reply)
  local subject = params.change and paths.shown(params.change.uri) or params.subject
  local rows = { { ('The agent wants to use %s:'):format(params.toolName), 'Title', indent = 1 } }
  table.insert(rows, { subject or json.encode(params.toolInput, '\n'), 'String', indent = 3 })
  if params.change then
    vim.list_extend(rows, diff_rows(params.change))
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

--- After "Review" the server opens the files and asks again at once, which would cover them.
local under_review ---@type string?

---@type hook_lsp.Responder
function M.message(params, reply)
  local is_aside = under_review == params.message
  under_review = nil
  return prompts.ask({
    title = ((params.message:match('^[^\n]-%?') or params.message):gsub('^.*%. ', '')), -- the question alone
    rows = { { params.message, indent = 1 } },
    choices = vim.tbl_map(function(action)
      return action.title
    end, params.actions or {}),
    sources = {},
    is_aside = is_aside,
    answer = function(choice)
      under_review = choice == 'Review' and params.message or nil
      reply(nil, choice and { title = choice })
    end,
  })
end

return M
