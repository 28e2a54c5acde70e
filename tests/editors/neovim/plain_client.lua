-- Drives the server through Neovim's own LSP client, and prints what it saw as JSON.
local command = vim.json.decode(vim.env.SERVER_COMMAND)
local seen = { progress = {} }

local function wait(condition)
  assert(vim.wait(30000, condition, 10), 'timed out')
end

vim.o.shiftwidth, vim.o.expandtab, vim.o.completeopt = 2, true, 'menuone,noinsert'
vim.lsp.config('hook_lsp', { cmd = command, filetypes = { 'json' }, root_markers = { '.claude' } })
vim.lsp.enable('hook_lsp')
vim.api.nvim_create_autocmd('LspProgress', {
  callback = function(event)
    table.insert(seen.progress, event.data.params.value.kind .. ' ' .. event.data.params.value.title)
  end,
})
vim.lsp.handlers['window/showMessage'] = function(_, params)
  seen.message = params.message
end

vim.cmd.edit('.claude/settings.json')
wait(function()
  return #vim.diagnostic.get(0) > 0
end)
local diagnostic = vim.diagnostic.get(0)[1]
seen.diagnostic = { code = diagnostic.code, line = diagnostic.lnum, column = diagnostic.col }

local client = vim.lsp.get_clients({ name = 'hook_lsp' })[1]
local function call(method, params)
  local reply = assert(client:request_sync(method, params, 30000))
  return assert(reply.result, vim.inspect(reply.err))
end

local function finish()
  seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
  local session =
    call('hooks/session/open', { host = 'abacus', workspace = vim.uri_from_fname(vim.fn.getcwd()) })
  seen.verdict = call('hooks/dispatch', {
    sessionId = session.sessionId,
    event = 'PreToolUse',
    input = { tool_name = 'Bash', tool_input = { command = 'cd repo && git push' } },
  })
  wait(function()
    return seen.message and #seen.progress == 2
  end)
  io.stdout:write(vim.json.encode(seen))
  vim.cmd('qall!')
end

-- Real keys: open a line above the misspelt event, type the start of another, and accept the menu's item.
vim.lsp.completion.enable(true, client.id, 0)
vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, 0 })
vim.api.nvim_input('O"SessionE<C-x><C-o>')
local function when(condition, action)
  if condition() then
    action()
  else
    vim.defer_fn(function()
      when(condition, action)
    end, 20)
  end
end
when(function()
  return vim.fn.pumvisible() == 1
end, function()
  vim.api.nvim_input('<C-y>')
  when(vim.snippet.active, finish)
end)
