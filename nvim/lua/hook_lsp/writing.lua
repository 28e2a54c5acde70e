--- The server's commands that change a settings file. It edits a file that is open through its buffer.
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local page = require('hook_lsp.page')
local prompts = require('hook_lsp.prompts')

local ACTIONS = { create = 'Creates', edit = 'Changes', delete = 'Deletes' }
local GROUPS = { warning = 'WarningMsg', error = 'ErrorMsg' }
local COMMAND_NAMES = {
  trust = ':HookLsp trust',
  connect = ':HookLsp connect',
  disconnect = ':HookLsp connect --remove',
}
local OTHER_OPTIONS = 'Other options'

local M = {}

--- Reads again the server's buffers whose files have changed, but for those with unsaved changes.
function M.reload()
  local server = client.get()
  for buffer in pairs(server and server.attached_buffers or {}) do
    if vim.o.autoread and not vim.bo[buffer].modified then
      vim.cmd('silent! checktime ' .. buffer)
    end
  end
end

--- Runs a command once the server has each buffer as it is now.
---@param name string
---@param argument table
---@param on_result? fun(result: any)
local function execute(name, argument, on_result)
  M.reload()
  local server = client.get()
  if server and server.initialized then
    server:notify('$/setTrace', { value = 'off' }) -- Neovim sends its delayed edits before any notification
  end
  client.execute(name, argument, on_result)
end

--- Answers `hookLsp/save`, for a buffer that had no unsaved changes until the server edited it.
---@param params { uri: string }
---@return boolean
function M.save(params)
  local buffer = vim.uri_to_bufnr(params.uri)
  local adds_newline = vim.bo[buffer].fixendofline
  vim.bo[buffer].fixendofline = false -- the preview showed no such change
  pcall(vim.api.nvim_buf_call, buffer, function()
    vim.cmd('silent update')
  end)
  vim.bo[buffer].fixendofline = adds_newline
  return not vim.bo[buffer].modified
end

---@param text string
---@return string
local function with_short_paths(text)
  local here = vim.fn.getcwd()
  return here == '/' and text or (text:gsub(vim.pesc(here .. '/'), ''))
end

---@param preview table
---@return hook_lsp.Row[]
local function rows_of(preview)
  local rows = {}
  local function add(lines, group, indent)
    for _, line in ipairs(lines) do
      table.insert(rows, { with_short_paths(line), group, indent = indent or 1 })
    end
  end
  add(preview.warnings, 'WarningMsg')
  add({ preview.summary }, 'Title')
  add(preview.remarks)
  for _, section in ipairs(preview.sections) do
    add({ section.title }, 'Title')
    add(section.lines, GROUPS[section.level], 3)
  end
  for _, file in ipairs(preview.files) do
    add({ ACTIONS[file.action] .. ' ' .. vim.uri_to_fname(file.uri) }, 'Title')
    vim.list_extend(rows, page.diff(table.concat(file.diff, '\n'), 1))
  end
  return rows
end

--- Shows what a command would change, and has the server apply just that.
---@param name string
---@param argument table
---@param choose_again? function Lets the user choose other options.
function M.offer(name, argument, choose_again)
  local function send(id)
    local whole = vim.tbl_extend('error', argument, { commands = COMMAND_NAMES, apply = id })
    execute(name, whole, function(preview)
      if preview.applied or #preview.files == 0 then
        preview.sections, preview.files = preview.applied and {} or preview.sections, {}
        local lines = vim.tbl_map(function(row)
          return row[1]
        end, rows_of(preview))
        return notify(table.concat(lines, '\n'))
      end
      prompts.ask({
        title = 'Apply this change?',
        rows = rows_of(preview),
        choices = { 'Apply', 'Not now', choose_again and OTHER_OPTIONS },
        sources = {},
        answer = function(choice)
          if choice == 'Apply' then
            send(preview.id) -- if a file has changed meanwhile, the answer is a new preview
          elseif choice == OTHER_OPTIONS then
            vim.schedule(assert(choose_again))
          end
        end,
      })
    end)
  end
  send()
end

return M
