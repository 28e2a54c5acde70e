--- The one server of this Neovim. Files, commands and agents share it, and so its history.
local notify = require('hook_lsp.notify')
local options = require('hook_lsp.options')
local paths = require('hook_lsp.paths')
local status = require('hook_lsp.status')

local NAME = 'hook_lsp'
local CODES = vim.lsp.protocol.ErrorCodes
local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO }

local M = { is_enabled = false }

local is_configured = false
local starting = {} ---@type fun(client?: vim.lsp.Client)[] Those who wait for the server's first answer.

---@param client? vim.lsp.Client
local function release(client)
  for _, waiter in ipairs(starting) do
    vim.schedule_wrap(waiter)(client)
  end
  starting = {}
end

---@param client vim.lsp.Client
local function on_init(client)
  -- The server tries the user's own hooks in its workspace, so that follows `:cd`.
  vim.api.nvim_create_autocmd('DirChanged', {
    group = vim.api.nvim_create_augroup('hook_lsp.client', {}),
    callback = function()
      local folder, before = paths.workspace(), client.workspace_folders or {}
      local now = { { uri = vim.uri_from_fname(folder), name = folder } }
      if not vim.deep_equal(now, before) then
        client.workspace_folders = now
        client:notify('workspace/didChangeWorkspaceFolders', { event = { added = now, removed = before } })
      end
    end,
  })
  release(client)
end

---@param code integer
---@param signal integer
local function on_exit(code, signal)
  status.forget_progress()
  if not M.get() then -- or it is a restart, and those who wait get the new one
    release(nil)
  end
  if code ~= 0 and code ~= 143 or signal ~= 0 and signal ~= 15 then
    notify('The server has stopped. See :checkhealth hook_lsp, then :HookLsp restart', vim.log.levels.ERROR)
  end
end

---@param client vim.lsp.Client
---@param buffer integer
local function on_attach(client, buffer)
  vim.lsp.completion.enable(true, client.id, buffer) -- so that an accepted item expands
  if options.current.inlay_hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if options.current.lenses and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  elseif options.current.lenses then -- 0.11 fetches lenses only when told to
    local function refresh()
      vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
    end
    local group = vim.api.nvim_create_augroup('hook_lsp.lenses.' .. buffer, {})
    local events = { 'TextChanged', 'InsertLeave', 'BufEnter' }
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = refresh })
    refresh()
  end
end

---@param dispatchers vim.lsp.rpc.Dispatchers
local function connect(dispatchers)
  local command = vim.list_extend(vim.deepcopy(options.current.cmd), { 'serve' })
  return require('hook_lsp.transport').start(command, dispatchers, {
    ['hooks/permission'] = require('hook_lsp.questions').permission,
    ['window/showMessageRequest'] = require('hook_lsp.questions').message,
    ['hooks/evaluate'] = require('hook_lsp.session').evaluate,
  })
end

---@type table<string, lsp.Handler>
local handlers = {
  ['window/showMessage'] = function(_, params)
    notify(params.message, LEVELS[params.type])
  end,
  ['$/progress'] = function(err, params, context)
    vim.lsp.handlers['$/progress'](err, params, context)
    status.progress(params)
  end,
  ['hooks/didChange'] = function()
    vim.api.nvim_exec_autocmds('User', { pattern = 'HookLspChanged', modeline = false })
  end,
}
for method, listener in pairs({ didStart = 'on_start', didFinish = 'on_finish', rewake = 'on_rewake' }) do
  handlers['hooks/' .. method] = function(_, params)
    require('hook_lsp.session').tell(listener, params)
  end
end

local function configure()
  is_configured = true
  vim.lsp.config(NAME, {
    cmd = connect,
    filetypes = { 'json', 'jsonc', 'markdown' },
    root_dir = function(buffer, attach)
      if paths.may_hold_hooks(vim.api.nvim_buf_get_name(buffer)) then
        local problem = options.missing_program()
        if problem then
          vim.notify_once('hook-lsp: ' .. problem, vim.log.levels.WARN)
        else
          attach(paths.workspace())
        end
      end
    end,
    reuse_client = function(client)
      return client.name == NAME and not client:is_stopped()
    end,
    capabilities = { experimental = { hooks = { ui = true } } },
    settings = { hookLsp = require('hook_lsp.json').object(options.current.settings) },
    handlers = handlers,
    on_init = on_init,
    on_exit = vim.schedule_wrap(on_exit),
  })
  -- An autocommand leaves `on_attach` to the user's own `vim.lsp.config`.
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('hook_lsp.attach', {}),
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == NAME then
        on_attach(client, event.buf)
      end
    end,
  })
end

function M.enable()
  configure()
  M.is_enabled = true
  vim.lsp.enable(NAME)
end

local started ---@type integer?

--- The server, if it runs or is starting.
---@return vim.lsp.Client?
function M.get()
  local clients = vim.lsp.get_clients({ name = NAME })
  table.insert(clients, started and vim.lsp.get_client_by_id(started))
  return vim.iter(clients):find(function(client)
    return not client:is_stopped()
  end)
end

---@return vim.lsp.Client?
local function start()
  if not is_configured then
    configure()
  end
  local config = vim.tbl_extend('force', vim.deepcopy(vim.lsp.config[NAME]), { root_dir = paths.workspace() })
  started = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  return M.get()
end

--- Starts the server if need be. `callback` is called once, and never before this returns.
---@param method string
---@param params table
---@param callback fun(err?: lsp.ResponseError, result?: any)
---@return function cancel
function M.request(method, params, callback)
  local is_cancelled, cancel = false, nil
  local function fail(code, message)
    vim.schedule_wrap(callback)({ code = code, message = message })
  end
  local function send(client)
    if is_cancelled then
      return fail(CODES.RequestCancelled, 'The request was cancelled.')
    elseif not client then
      return fail(CODES.InternalError, options.missing_program() or 'The server did not start.')
    end
    -- Past Neovim's bookkeeping, which ties a request to the current buffer.
    local ok, is_sent, id = pcall(client.rpc.request, method, params, function(err, result)
      cancel = nil
      callback(err, result)
    end)
    if not ok then
      fail(CODES.InvalidParams, tostring(is_sent))
    elseif not is_sent then
      fail(CODES.InternalError, 'The server has stopped.')
    else
      function cancel()
        client.rpc.notify('$/cancelRequest', { id = id })
      end
    end
  end
  local client = M.get() or not options.missing_program() and start() or nil
  if client and not client.initialized then
    table.insert(starting, send)
  else
    send(client)
  end
  return function()
    is_cancelled = true
    return cancel and cancel()
  end
end

--- A request on the person's behalf, who is told if it fails.
---@param method string
---@param params table
---@param on_result? fun(result: any) Not called for null, which is a failure that the server has shown.
function M.ask(method, params, on_result)
  M.request(method, params, function(err, result)
    if err then
      notify(err.message, vim.log.levels.ERROR)
    elseif on_result and result ~= nil then
      on_result(result)
    end
  end)
end

--- Runs one of the server's commands on the person's behalf.
---@param name string
---@param argument table
---@param on_result? fun(result: any)
function M.execute(name, argument, on_result)
  M.ask('workspace/executeCommand', { command = 'hook-lsp.' .. name, arguments = { argument } }, on_result)
end

function M.restart()
  local old = M.get()
  if old then
    old:stop()
  end
  M.ask('hooks/history', vim.empty_dict(), function()
    notify('The server has restarted.')
  end)
  if M.is_enabled then
    vim.lsp.enable(NAME) -- attaches the open hook files again
  end
end

return M
