--- Read-only text in a buffer of its own, with a highlight and perhaps a target for each row.
local text = require('hook_lsp.text')

local NAMESPACE = vim.api.nvim_create_namespace('hook_lsp.page')

---@class hook_lsp.Row
---@field [1] string It may span lines.
---@field [2]? string A highlight group.
---@field indent? integer
---@field source? lsp.Location Where <CR> goes.
---@field details? fun(): hook_lsp.Row[] What K shows.
---@field stop? fun() What s does.
---@field record? table The run of `hooks/history` that t saves as a test.

local DIFF_GROUPS = { ['+'] = 'Added', ['-'] = 'Removed', ['@'] = 'Comment' }

local M = {}

---@param unified string
---@param indent integer
---@return hook_lsp.Row[]
function M.diff(unified, indent)
  return vim.tbl_map(function(line)
    return { line, DIFF_GROUPS[line:sub(1, 1)], indent = indent }
  end, vim.split(unified, '\n', { trimempty = true }))
end

local function enter_file_window()
  local windows = { vim.fn.win_getid(), vim.fn.win_getid(vim.fn.winnr('#')) }
  local window = vim.iter(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))):find(function(each)
    return each ~= 0 and vim.bo[vim.api.nvim_win_get_buf(each)].buftype == '' and not vim.wo[each].winfixbuf
  end)
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd('topleft new')
  end
end

--- Opens a hook's place in a window that holds a file.
---@param source lsp.Location
function M.jump(source)
  enter_file_window()
  local client = vim.lsp.get_clients({ name = 'hook_lsp' })[1]
  vim.lsp.util.show_document(source, client and client.offset_encoding or 'utf-8', { reuse_win = true })
end

---@param buffer integer
---@param rows hook_lsp.Row[]
function M.fill(buffer, rows)
  local lines, owners = {}, {}
  for _, row in ipairs(rows) do
    for _, line in ipairs(text.lines(row[1])) do
      table.insert(lines, (' '):rep(row.indent or 0) .. line)
      table.insert(owners, row)
    end
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  for index, row in ipairs(owners) do
    if row[2] then
      vim.api.nvim_buf_set_extmark(
        buffer,
        NAMESPACE,
        index - 1,
        0,
        { end_col = #lines[index], hl_group = row[2] }
      )
    end
  end
  vim.keymap.set('n', '<CR>', function()
    local source = owners[vim.fn.line('.')].source
    if source and vim.fn.win_gettype() == 'popup' then
      vim.cmd.close() -- it would cover the hook
    end
    return source and M.jump(source)
  end, { buffer = buffer, desc = 'Go to the hook' })
  vim.keymap.set('n', 'K', function()
    local details = owners[vim.fn.line('.')].details
    return details and M.float(M.create(details()), vim.o.lines - 4, true)
  end, { buffer = buffer, desc = 'Show the input and output' })
  vim.keymap.set('n', 's', function()
    local stop = owners[vim.fn.line('.')].stop
    return stop and stop()
  end, { buffer = buffer, desc = 'Stop the running hook' })
  if vim.iter(rows):any(function(row)
    return row.record ~= nil
  end) then
    vim.keymap.set('n', 't', function()
      local record = owners[vim.fn.line('.')].record
      if record then
        enter_file_window() -- the server shows the new test in the current window
        require('hook_lsp.client').execute('saveTest', record)
      end
    end, { buffer = buffer, desc = 'Save the run as a test' })
  end
end

---@param rows hook_lsp.Row[]
---@return integer buffer
function M.create(rows)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  M.fill(buffer, rows)
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer, nowait = true, desc = 'Close' })
  return buffer
end

--- Wraps long lines, so that none hides its end.
---@param window integer
---@return integer height That of the whole text.
function M.wrap(window)
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.breakindent, options.foldenable = true, true, true, false
  options.number, options.relativenumber, options.spell, options.list = false, false, false, false
  return vim.api.nvim_win_text_height(window, {}).all
end

--- Gives a buffer a window over the top of the screen.
---@param buffer integer
---@param room integer The most lines that it may take.
---@param enter boolean
---@return integer window, integer hidden The lines that did not fit.
function M.float(buffer, room, enter)
  local window = vim.api.nvim_open_win(buffer, enter, {
    relative = 'editor',
    row = 0,
    col = 0,
    width = math.max(1, vim.o.columns - 2),
    height = math.max(1, room),
    style = 'minimal',
    border = 'rounded',
    title = ' hook-lsp ',
    focusable = enter,
    zindex = 40, -- below a picker's windows
  })
  local height, shown = M.wrap(window), vim.api.nvim_win_get_height(window)
  vim.api.nvim_win_set_height(window, math.min(height, shown))
  return window, math.max(0, height - shown)
end

--- Gives a buffer a window at the bottom, in place of any other of that name.
---@param name string
---@param buffer integer
function M.show(name, buffer)
  name = 'hook-lsp://' .. name
  for _, other in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(other) == name then
      vim.api.nvim_buf_delete(other, { force = true })
    end
  end
  vim.api.nvim_buf_set_name(buffer, name)
  local window = vim.api.nvim_open_win(buffer, true, { split = 'below', win = -1 })
  vim.api.nvim_win_set_height(window, math.max(5, math.min(M.wrap(window), math.floor(vim.o.lines * 0.6))))
end

---@param name string
---@param rows hook_lsp.Row[]
---@return integer buffer
function M.split(name, rows)
  local buffer = M.create(rows)
  M.show(name, buffer)
  return buffer
end

return M
