--- JSON-RPC to the server's process, in place of `vim.lsp.rpc`. That one hides a request's id from its
--- handler, so a prompt could not be withdrawn. It never calls back once a request is cancelled or the
--- server has died, so an agent would hang. And in 0.11 it drops the nulls from a tool's input.
local json = require('hook_lsp.json')

local CODES = vim.lsp.protocol.ErrorCodes

--- Answers a request in its own time. It may return a function to call if the request is withdrawn.
---@alias hook_lsp.Responder fun(params: any, reply: fun(err?: lsp.ResponseError, result?: any)): function?

local M = {}

--- Makes a function that takes a stream in any pieces.
---@param on_body fun(body: string)
---@return fun(chunk: string)
local function framed(on_body)
  local pieces, size, length = {}, 0, nil
  return function(chunk)
    table.insert(pieces, chunk)
    size = size + #chunk
    while size >= (length or 1) do
      local data, rest = table.concat(pieces), nil
      if length then
        on_body(data:sub(1, length))
        rest, length = data:sub(length + 1), nil
      else
        local digits, start = data:match('Content%-Length: (%d+).-\r\n\r\n()')
        if not digits then
          return
        end
        rest, length = data:sub(start), tonumber(digits)
      end
      pieces, size = { rest }, #rest
    end
  end
end

---@param command string[]
---@param dispatchers vim.lsp.rpc.Dispatchers
---@param responders table<string, hook_lsp.Responder> By method. Other requests go to Neovim's handlers.
---@return vim.lsp.rpc.PublicClient
function M.start(command, dispatchers, responders)
  local process ---@type vim.SystemObj
  local last_id, is_closing = 0, false
  local sent = {} ---@type table<integer, { is_ours: boolean, callback: function, on_reply?: function }>
  local received = {} ---@type table<integer|string, { withdraw?: function }>

  local function send(message)
    message.jsonrpc = '2.0'
    local body = json.encode(message)
    if not is_closing then
      process:write(('Content-Length: %d\r\n\r\n%s'):format(#body, body))
    end
    return not is_closing
  end

  local function withdraw(id)
    local request = received[id]
    received[id] = nil
    if request and request.withdraw then
      request.withdraw()
    end
  end

  local function answer(id, method, params)
    local request = {}
    received[id] = request
    local function reply(err, result)
      if received[id] then
        send(err and { id = id, error = err } or { id = id, result = result == nil and vim.NIL or result })
        received[id] = nil
      end
    end
    local ok, failure = pcall(function()
      if responders[method] then
        request.withdraw = responders[method](params, reply)
      else
        local result, err = dispatchers.server_request(method, params)
        reply(err, result)
      end
    end)
    if not ok then
      reply({ code = CODES.InternalError, message = tostring(failure) })
      dispatchers.on_error(vim.lsp.rpc.client_errors.SERVER_REQUEST_HANDLER_ERROR, failure)
    end
  end

  local function settle(id, err, result)
    local request = sent[id]
    sent[id] = nil
    if request and request.on_reply then
      request.on_reply(id)
    end
    -- Neovim's own features expect silence after a cancellation.
    if request and (request.is_ours or not err or err.code ~= CODES.RequestCancelled) then
      request.callback(err, result, id)
    end
  end

  local read = framed(vim.schedule_wrap(function(body)
    local message = vim.json.decode(body)
    json.drop_nulls(message)
    if message.method == '$/cancelRequest' then
      withdraw(message.params.id)
    elseif message.method and message.id then
      coroutine.wrap(answer)(message.id, message.method, message.params)
    elseif message.method then
      dispatchers.notification(message.method, message.params)
    elseif message.id then
      settle(message.id, message.error, message.result)
    end
  end))

  process = vim.system(command, {
    detach = vim.fn.has('win32') == 0, -- so that SessionEnd hooks can finish after Neovim has quit
    stdin = true,
    stdout = function(_, chunk)
      read(chunk or '')
    end,
    stderr = function(_, chunk)
      if chunk then
        vim.lsp.log.error('hook-lsp', chunk)
      end
    end,
  }, function(exit)
    is_closing = true
    dispatchers.on_exit(exit.code, exit.signal)
    for id in pairs(received) do
      vim.schedule_wrap(withdraw)(id)
    end
    for id, request in pairs(sent) do
      local code = request.is_ours and CODES.InternalError or CODES.RequestCancelled
      vim.schedule_wrap(settle)(id, { code = code, message = 'The server has stopped.' })
    end
  end)

  return {
    request = function(method, params, callback, on_reply)
      last_id = last_id + 1
      if not send({ id = last_id, method = method, params = params }) then
        return false
      end
      sent[last_id] = { is_ours = vim.startswith(method, 'hook'), callback = callback, on_reply = on_reply }
      return true, last_id
    end,
    notify = function(method, params)
      return send({ method = method, params = params })
    end,
    is_closing = function()
      return is_closing
    end,
    terminate = function()
      is_closing = true
      process:kill('sigterm')
    end,
  }
end

return M
