--- The one server of this Neovim. Files, commands and agents share it, and so its history.
local hosts = require('hook_lsp.hosts')
local notify = require('hook_lsp.notify')
local options = require('hook_lsp.options')
local paths = require('hook_lsp.paths')
local scripts = require('hook_lsp.scripts')
local status = require('hook_lsp.status')

local NAME = 'hook_lsp'
local PATIENCE_MS = 20000
local CODES = vim.lsp.protocol.ErrorCodes
local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO }

local M = { is_enabled = false }

local is_configured = false
local has_set_socket = false -- a HOOK_LSP_SOCKET that Neovim has inherited is not ours to unset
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
  client.rpc.request('hooks/socket', vim.empty_dict(), function(_, answer)
    if answer and answer.path then
      has_set_socket, vim.env.HOOK_LSP_SOCKET = true, answer.path
    end
  end)
  release(client)
end

---@param code integer
---@param signal integer
local function on_exit(code, signal)
  status.forget_progress()
  if not M.get() then -- or it is a restart, and those who wait get the new one
    release(nil)
    if has_set_socket then
      has_set_socket, vim.env.HOOK_LSP_SOCKET = false, nil
    end
  end
  if code ~= 0 and code ~= 143 or signal ~= 0 and signal ~= 15 then
    notify('The server has stopped. See :checkhealth hook_lsp, then :HookLsp restart', vim.log.levels.ERROR)
  end
end

---@param dispatchers vim.lsp.rpc.Dispatchers
local function connect(dispatchers)
  return require('hook_lsp.transport').start(options.command('serve'), dispatchers, {
    ['hooks/permission'] = require('hook_lsp.questions').permission,
    ['hookLsp/trust'] = require('hook_lsp.questions').trust,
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
  ['hookLsp/save'] = function(_, params)
    return require('hook_lsp.writing').save(params)
  end,
  ['hooks/didChange'] = function()
    require('hook_lsp.writing').reload()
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
    filetypes = vim.iter({ hosts.languages, hosts.script_languages, 'toml' }):flatten():totable(),
    root_dir = function(buffer, attach)
      local is_wanted = vim.bo[buffer].filetype == 'toml' and paths.is_wanted_toml or paths.may_hold_hooks
      if scripts.is_script(buffer) then
        scripts.attach_if_run(buffer)
      elseif is_wanted(vim.api.nvim_buf_get_name(buffer)) then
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
    capabilities = { experimental = { hooks = { save = true, trustPage = true, ui = true } } },
    settings = { hookLsp = require('hook_lsp.json').object(options.current.settings) },
    handlers = handlers,
    commands = {
      ['hook-lsp.test'] = function(command) -- a lens's failures go to the quickfix list too
        require('hook_lsp.tests').start(command.arguments[1])
      end,
    },
    on_init = on_init,
    on_exit = vim.schedule_wrap(on_exit),
  })
  -- An autocommand leaves `on_attach` to the user's own `vim.lsp.config`.
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('hook_lsp.attach', {}),
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == NAME then
        require('hook_lsp.attach')(client, event.buf)
      end
    end,
  })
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

--- The server, started if need be. Nil if its program is missing.
---@return vim.lsp.Client?
local function start()
  if M.get() or options.missing_program() then
    return M.get()
  elseif not is_configured then
    configure()
  end
  local config = vim.tbl_extend('force', vim.deepcopy(vim.lsp.config[NAME]), { root_dir = paths.workspace() })
  started = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  return M.get()
end

function M.enable()
  configure()
  M.is_enabled = true
  vim.lsp.enable(NAME)
  -- A hook may have come to run a script since it was opened.
  vim.api.nvim_create_autocmd({ 'BufEnter', 'BufWritePost' }, {
    group = vim.api.nvim_create_augroup('hook_lsp.scripts', {}),
    callback = function(event)
      if M.get() and scripts.is_script(event.buf) then
        scripts.attach_if_run(event.buf)
      end
    end,
  })
  local group = vim.api.nvim_create_augroup('hook_lsp.terminal', {})
  if options.current.start ~= 'demand' then
    -- Too late for this terminal's environment, but an agent in it finds the server by its folder.
    vim.api.nvim_create_autocmd('TermOpen', { group = group, callback = vim.schedule_wrap(start) })
  end
  if options.current.start == 'startup' then
    vim.schedule(start)
  end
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
  local client = start()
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

--- Both are nil if no answer comes in time.
---@param method string
---@param params table
---@return lsp.ResponseError? err, any result
function M.request_sync(method, params)
  local answer
  M.request(method, params, function(err, result)
    answer = { err, result }
  end)
  vim.wait(PATIENCE_MS, function()
    return answer ~= nil
  end, 10)
  return unpack(answer or {}, 1, 2)
end

--- Sends a request for the user, and shows the error if it fails.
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

--- Runs one of the server's commands on the user's behalf.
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
    vim.lsp.enable(NAME) -- attaches the open hook files and scripts again
  end
end

return M
