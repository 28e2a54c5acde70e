--- `:HookLsp run`: fires one event, with a sample input or the user's own.
local client = require('hook_lsp.client')
local json = require('hook_lsp.json')
local notify = require('hook_lsp.notify')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')

---@alias hook_lsp.Target { workspace: string, host: string, event: string }

local M = {}

--- The events that have hooks, by host.
---@param workspace string
---@param hooks table[] From `hooks/list`.
---@param event? string
---@param host? string
---@return hook_lsp.Target[]
local function targets(workspace, hooks, event, host)
  local found = {}
  for _, hook in ipairs(hooks) do
    if hook.type and (event or hook.event) == hook.event and (host or hook.host) == hook.host then
      found[hook.event .. ' ' .. hook.host] = { workspace = workspace, host = hook.host, event = hook.event }
    end
  end
  local list = {}
  for _, target in vim.spairs(found) do
    table.insert(list, target)
  end
  return list
end

---@param source string
---@return table? input Nil if it is no JSON object, which the user is told.
local function parse(source)
  local ok, input = pcall(vim.json.decode, source)
  if ok and type(input) == 'table' and not vim.islist(input) then
    return input
  end
  notify('The input must be a JSON object. ' .. (ok and '' or input), vim.log.levels.ERROR)
end

---@param target hook_lsp.Target
---@param input? table
local function fire(target, input)
  client.execute('fire', vim.tbl_extend('force', target, { input = input }), function(verdict)
    if not input and #verdict.runs == 0 then
      notify('That was a sample. To edit it first, use :HookLsp! run')
    end
  end)
end

---@param target hook_lsp.Target
---@param input table
local function edit(target, input)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(json.encode(input, '\n'), '\n'))
  local options = vim.bo[buffer]
  options.buftype, options.bufhidden, options.filetype, options.modified = 'acwrite', 'wipe', 'json', false
  page.show(('%s/%s'):format(target.host, target.event), buffer)
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buffer,
    callback = function()
      local edited = parse(table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n'))
      if edited then
        options.modified = false
        fire(target, edited)
      end
    end,
  })
  notify(':w fires the event with this input.')
end

---@param arguments string `[event [host]] [json]`
---@param edit_first boolean
function M.run(arguments, edit_first)
  local names, source = arguments:match('^([^{]*)(.*)$')
  local event, host, surplus = unpack(vim.split(names, '%s+', { trimempty = true }))
  local input = source ~= '' and parse(source) or nil
  if surplus then
    return notify('Usage: :HookLsp run [event [host]] [json]', vim.log.levels.ERROR)
  elseif source ~= '' and not input then
    return
  end
  local function go(target)
    if not edit_first then
      fire(target, input)
    elseif input then
      edit(target, input)
    else
      client.execute('sample', target, function(sample)
        edit(target, sample)
      end)
    end
  end
  local workspace = vim.uri_from_fname(paths.project())
  client.ask('hooks/list', { workspace = workspace, host = host }, function(listing)
    local found = targets(workspace, listing.hooks, event, host)
    if #found == 0 then
      notify(
        ('There is no %shook here. See :HookLsp list'):format(event and event .. ' ' or ''),
        vim.log.levels.WARN
      )
    elseif event and #found == 1 then
      go(found[1])
    else
      vim.ui.select(found, {
        prompt = 'Fire which event? Its hooks really run.',
        format_item = function(target)
          return ('%s (%s)'):format(target.event, target.host)
        end,
      }, function(target)
        if target then
          go(target)
        end
      end)
    end
  end)
end

---@param before string[] The arguments so far.
---@return string[]
function M.complete(before)
  local workspace = vim.uri_from_fname(paths.project())
  local _, listing = client.request_sync('hooks/list', { workspace = workspace })
  local field = ({ 'event', 'host' })[#before + 1]
  return vim.fn.uniq(vim.tbl_map(function(target)
    return target[field]
  end, targets(workspace, listing and listing.hooks or {}, before[1]))) --[[@as string[] ]]
end

return M
