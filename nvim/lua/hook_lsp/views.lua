--- `:HookLsp list`, `history` and `cancel`. The first two keep up with the server while they are open.
local client = require('hook_lsp.client')
local json = require('hook_lsp.json')
local notify = require('hook_lsp.notify')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')
local status = require('hook_lsp.status')
local text = require('hook_lsp.text')

local STATUS_GROUPS = { blocked = 'DiagnosticWarn', failed = 'DiagnosticError', skipped = 'Comment' }
local STATES = {
  skipped = { title = 'Skipped: ', group = 'DiagnosticWarn' },
  dead = { title = 'Dead: ', group = 'DiagnosticError' },
}

local UNNAMED = '(the transcript does not name the hook)'

local M = {}

---@param rows hook_lsp.Row[]
---@param entry table A hook or a rule of `hooks/list`.
local function add_notes(rows, entry)
  local state = STATES[entry.state]
  if state then
    table.insert(rows, { state.title .. entry.reason, state.group, indent = 4, source = entry.source })
  end
  for _, problem in ipairs(entry.problems or {}) do
    table.insert(rows, { 'Problem: ' .. problem, 'DiagnosticWarn', indent = 4, source = entry.source })
  end
end

--- One hook for each file's relay entries. Those in different states stay apart, so that a dead one is seen.
---@param hooks table[]
---@return table[]
local function with_relays_folded(hooks)
  local folded, relays = {}, {}
  for _, hook in ipairs(hooks) do
    local key = hook.relay and table.concat({ hook.host, hook.source.uri, hook.relay, hook.reason or '' }, '\n')
    if key and relays[key] then
      relays[key].events = relays[key].events + 1
      for _, problem in ipairs(hook.problems) do
        if not vim.list_contains(relays[key].problems, problem) then
          table.insert(relays[key].problems, problem)
        end
      end
    else
      table.insert(folded, hook)
      if key then
        relays[key], hook.events = hook, 1
      end
    end
  end
  return folded
end

---@param hook table
local function label_of(hook)
  if hook.relay then
    return ('%s, on %d event%s'):format(hook.relay, hook.events, hook.events > 1 and 's' or '')
  end
  local filter = (hook.matcher or '*') .. (hook['if'] and ' if ' .. hook['if'] or '')
  return ('[%s] %s'):format(hook.type and filter or '?', text.shorten(hook.command, 200))
end

---@param listing { hooks: table[], rules: table[], warnings: string[] }
---@return hook_lsp.Row[]
local function list_rows(listing)
  local groups = vim.defaulttable()
  for _, hook in ipairs(with_relays_folded(listing.hooks)) do
    table.insert(groups[('%s (%s)'):format(hook.relay and 'Connected' or hook.event, hook.host)], hook)
  end
  local rows =
    { { next(groups) and '<CR> goes to the hook, q closes' or 'No hooks are configured here.', 'Comment' } }
  for _, warning in ipairs(listing.warnings) do
    table.insert(rows, { warning, 'DiagnosticWarn' })
  end
  for heading, hooks in vim.spairs(groups) do
    table.insert(rows, { heading, 'Title' })
    for _, hook in ipairs(hooks) do
      local origin = hook.scope .. (hook.plugin and ' ' .. hook.plugin or '')
      local place = ('%s, %s'):format(origin, paths.place(hook.source))
      table.insert(rows, { label_of(hook), indent = 2, source = hook.source })
      table.insert(rows, { place, 'Comment', indent = 4, source = hook.source })
      add_notes(rows, hook)
    end
  end
  local host
  for _, rule in ipairs(listing.rules) do
    if rule.host ~= host then
      host = rule.host
      table.insert(rows, { ('Permission rules (%s)'):format(host), 'Title' })
    end
    local label = ('%-5s %s  (%s)'):format(rule.decision, text.shorten(rule.rule, 200), rule.scope)
    table.insert(rows, { label, indent = 2, source = rule.source })
    add_notes(rows, rule)
  end
  return rows
end

---@param record table A run or a skip of `hooks/history`.
---@return hook_lsp.Row[]
local function details(record)
  local run = record.run or record
  local rows = { { '<CR> goes to the hook, q closes', 'Comment', source = run.source } }
  local function section(title, body)
    if body and body ~= '' then
      table.insert(rows, { title, 'Title', source = run.source })
      table.insert(rows, { (body:gsub('\n$', '')), indent = 2, source = run.source })
    end
  end
  local place = run.source and ', ' .. paths.place(run.source) or ''
  section(('%s (%s)%s'):format(record.event, record.host, place), run.command or UNNAMED)
  section('Skipped', record.reason)
  if record.run then
    local exit = run.timedOut and 'timed out' or run.exitCode and 'exit ' .. run.exitCode or 'no exit code'
    local verdict = { ('%s, %s, decision: %s'):format(run.status, exit, run.decision or 'none') }
    for _, entry in ipairs(run.entries) do
      table.insert(verdict, ('%s: %s'):format(entry.kind, entry.text))
    end
    section('Verdict', table.concat(verdict, '\n'))
    section('Stdout', run.stdout)
    section('Stderr', run.stderr)
    local absent = record.by_agent and 'Not in the transcript, or too large.' or 'Too large to keep.'
    section('Input', record.input and json.encode(record.input, '\n') or absent)
  end
  return rows
end

---@param time string ISO 8601, in UTC.
local function clock(time)
  local year, month, day, hour, min, sec = time:match('(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+)')
  local now = os.time()
  local utc = os.date('!*t', now) --[[@as osdateparam]]
  local given = { year = year, month = month, day = day, hour = hour, min = min, sec = sec, isdst = utc.isdst }
  local moment = now + os.time(given) - os.time(utc) -- os.time takes both for local times
  return os.date(os.date('%F', moment) == os.date('%F', now) and '%H:%M:%S' or '%a %H:%M', moment)
end

---@param hook table One of `hookLsp/running`.
local function stop(hook)
  client.ask('hookLsp/stopRun', { id = hook.run.id })
end

---@param hook table One of `hookLsp/running`.
local function running_label(hook)
  return ('%s: %s'):format(hook.host, hook.run.command)
end

---@param record table A running hook, a run or a skip.
---@param ending string
---@param duration string
---@param command string
local function columns(record, ending, duration, command)
  local start = ('%-9s %-9s %8s  %-16s  '):format(clock(record.time), ending, duration, record.event)
  return start .. text.shorten(command, math.max(20, vim.o.columns - #start - 1))
end

---@param past { running: table[]?, runs: table[], skips: table[], recorded: table[]? }
---@return hook_lsp.Row[]
local function history_rows(past)
  local records = vim.list_extend(past.runs, past.skips)
  for _, record in ipairs(past.recorded or {}) do
    table.insert(records, vim.tbl_extend('force', record, { by_agent = true }))
  end
  table.sort(records, function(a, b)
    return a.time > b.time
  end)
  local help = 'Newest first. <CR> goes to the hook, K shows its input and output, t saves it as a test, q closes'
  local running = past.running or {}
  local is_empty = not records[1] and not running[1]
  local rows = { { is_empty and 'No hook has run since the server started.' or help, 'Comment' } }
  for _, hook in ipairs(running) do
    local function stop_it()
      stop(hook)
    end
    local label = columns(hook, 'running', 's stops', running_label(hook))
    table.insert(rows, 2, { label, 'DiagnosticInfo', source = hook.run.source, stop = stop_it })
  end
  for _, record in ipairs(records) do
    local run = record.run or record
    local state, duration = run.status or 'skipped', run.durationMs and ('%d ms'):format(run.durationMs) or ''
    local ending = run.timedOut and 'timed out' or state
    local command = (record.by_agent and record.host .. ': ' or '') .. (run.command or UNNAMED)
    table.insert(rows, {
      columns(record, ending, duration, command) .. (record.reason and '\n          ' .. record.reason or ''),
      STATUS_GROUPS[state],
      source = run.source,
      record = record.run and record,
      details = function()
        return details(record)
      end,
    })
  end
  return rows
end

---@param name string
---@param params table
---@param to_rows fun(result: table): hook_lsp.Row[]
---@param more? string A request whose result is added to that of `hooks/NAME`, once the view is open.
local function show(name, params, to_rows, more)
  local project = paths.project()
  client.ask('hooks/' .. name, params, function(first)
    local buffer = page.split(name, to_rows(first))
    vim.b[buffer].hook_lsp_project = project
    local function refresh()
      if not vim.api.nvim_buf_is_valid(buffer) then
        return true
      elseif client.get() then
        local added = {}
        if more then -- the server answers it first, as it waits for nothing
          client.request(more, vim.empty_dict(), function(_, result)
            added = result or {}
          end)
        end
        client.request('hooks/' .. name, params, function(_, result)
          if result and vim.api.nvim_buf_is_valid(buffer) then
            page.fill(buffer, to_rows(vim.tbl_extend('keep', result, added)))
          end
        end)
      end
    end
    local group = vim.api.nvim_create_augroup('hook_lsp.' .. name, {})
    vim.api.nvim_create_autocmd('User', { group = group, pattern = 'HookLspChanged', callback = refresh })
    vim.api.nvim_create_autocmd({ 'BufWritePost', 'FocusGained' }, { group = group, callback = refresh })
    refresh() -- nothing listened while the first answer was on its way
  end)
end

function M.list()
  show('list', { workspace = vim.uri_from_fname(paths.project()) }, list_rows)
end

function M.history()
  show('history', { recorded = true }, history_rows, 'hookLsp/running')
end

--- Of several hooks it asks which, as they may belong to different agents.
function M.cancel()
  local server = client.get()
  if not server then
    return notify('No hook is running.')
  end
  client.ask('hookLsp/running', vim.empty_dict(), function(result)
    local function stop_all()
      vim.iter(result.running):each(stop)
      for _, token in ipairs(status.tokens()) do -- a run of tests has progress of its own
        server:notify('window/workDoneProgress/cancel', { token = token })
      end
    end
    if not result.running[1] and not status.tokens()[1] then
      return notify('No hook is running.')
    elseif not result.running[2] then
      return stop_all()
    end
    vim.ui.select(vim.list_extend(vim.list_slice(result.running), { {} }), {
      prompt = 'Stop which hook?',
      format_item = function(hook)
        local label = hook.run and ('%s, %s'):format(hook.event, running_label(hook)) or 'All running hooks'
        return text.shorten(label, vim.o.columns - 5)
      end,
    }, function(hook)
      return hook and (hook.run and stop or stop_all)(hook)
    end)
  end)
end

return M
