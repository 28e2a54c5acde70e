--- The Lua API for agent plugins: the hooks/* methods of one conversation. See `:help hook-lsp-api`.
local client = require('hook_lsp.client')
local json = require('hook_lsp.json')
local paths = require('hook_lsp.paths')

---@alias hook_lsp.Callback fun(err?: lsp.ResponseError, result?: table)

---@class hook_lsp.Listeners
---@field evaluate? table<'prompt'|'agent'|'mcp_tool', hook_lsp.Responder>
---@field on_start? fun(notice: { event: string, run: table })
---@field on_finish? fun(notice: { event: string, run: table })
---@field on_rewake? fun(notice: { reason: string })

--- Other fields go to `hooks/session/open` as they are.
---@class hook_lsp.OpenParams: hook_lsp.Listeners
---@field host hook_lsp.Host
---@field workspace? string A folder or its URI. The current project if absent.
---@field [string] any

---@class hook_lsp.Session
---@field id string
---@field warnings string[]
local Session = {}
Session.__index = Session

local M = {}

local listeners = {} ---@type table<string, hook_lsp.Listeners>

---@param session hook_lsp.Session
---@param method string
---@param params table
---@param callback? hook_lsp.Callback Without one, an error goes to the user.
---@return function cancel
local function request(session, method, params, callback)
  params = vim.tbl_extend('force', params, { sessionId = session.id })
  return client.request(method, params, callback or function(err)
    return err and require('hook_lsp.notify')(err.message, vim.log.levels.ERROR)
  end)
end

--- Asks whether a tool call may run. Run it only if `result.allowed`, and with `result.toolInput`.
---@param call { toolName: string, toolInput: table, [string]: any }
---@param callback hook_lsp.Callback
---@return function cancel
function Session:authorize(call, callback)
  vim.validate('callback', callback, 'callable')
  call = vim.tbl_extend('force', call, { toolInput = call.toolInput and json.object(call.toolInput) })
  return request(self, 'hooks/authorize', call, callback)
end

--- Fires an event, and gives its verdict.
---@param event string
---@param input? table The event's own snake_case fields.
---@param callback? hook_lsp.Callback
---@return function cancel
function Session:dispatch(event, input, callback)
  input = json.object(input)
  if input.tool_input then
    input = vim.tbl_extend('force', input, { tool_input = json.object(input.tool_input) })
  end
  return request(self, 'hooks/dispatch', { event = event, input = input }, callback)
end

--- Gives the `{ toolName, toolInput }` that hooks know for one of the agent's own actions.
---@param action 'shell'|'read'|'write'|'edit'|'delete'|'grep'|'glob'|'mcp'
---@param arguments table
---@param callback hook_lsp.Callback
function Session:tool_call(action, arguments, callback)
  if action == 'mcp' then
    arguments = vim.tbl_extend('force', arguments, { input = json.object(arguments.input) })
  end
  request(self, 'hooks/toolCall', { action = action, arguments = json.object(arguments) }, callback)
end

---@param changes { permissionMode?: string, cwd?: string, attach?: string[], detach?: string[] }
---@param callback? hook_lsp.Callback
function Session:update(changes, callback)
  request(self, 'hooks/session/update', changes, callback)
end

--- Stops the turn's hooks and withdraws its prompts.
---@param callback? hook_lsp.Callback
function Session:interrupt(callback)
  request(self, 'hooks/session/interrupt', {}, callback)
end

--- Stops what still runs. It does not fire SessionEnd.
---@param callback? hook_lsp.Callback
function Session:close(callback)
  listeners[self.id] = nil
  request(self, 'hooks/session/close', {}, callback)
end

---@param given hook_lsp.OpenParams
---@param callback fun(err?: lsp.ResponseError, session?: hook_lsp.Session)
function M.open(given, callback)
  vim.validate('params', given, 'table')
  vim.validate('callback', callback, 'callable')
  local params, own = vim.tbl_extend('force', {}, given), {}
  for _, name in ipairs({ 'evaluate', 'on_start', 'on_finish', 'on_rewake' }) do
    own[name], params[name] = params[name], nil
  end
  params.evaluates = vim.tbl_keys(own.evaluate or {})
  params.workspace = params.workspace or paths.project()
  if not vim.startswith(params.workspace, 'file:') then
    params.workspace = vim.uri_from_fname(vim.fs.abspath(params.workspace))
  end
  client.request('hooks/session/open', params, function(err, opened)
    if err then
      return callback(err)
    end
    listeners[opened.sessionId] = own
    callback(nil, setmetatable({ id = opened.sessionId, warnings = opened.warnings }, Session))
  end)
end

---@param name 'on_start'|'on_finish'|'on_rewake'
---@param notice { sessionId: string }
function M.tell(name, notice)
  local listener = vim.tbl_get(listeners, notice.sessionId, name)
  if listener then
    listener(notice)
  end
end

---@type hook_lsp.Responder
function M.evaluate(params, reply)
  local function fail(cause)
    local message = type(cause) == 'table' and cause.message or tostring(cause)
    reply({ code = vim.lsp.protocol.ErrorCodes.InternalError, message = message })
  end
  local evaluate = vim.tbl_get(listeners, params.sessionId, 'evaluate', params.handler.type)
  if not evaluate then
    return fail('The conversation is closed.')
  end
  local stop = evaluate(params, function(err, result)
    if err then
      fail(err)
    else
      reply(nil, result)
    end
  end)
  return vim.is_callable(stop) and stop or nil
end

return M
