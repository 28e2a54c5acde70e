--- `:HookLsp connect`: brings a terminal agent's prompts here, and can make it run another agent's hooks.
local choices = require('hook_lsp.choices')
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local paths = require('hook_lsp.paths')
local writing = require('hook_lsp.writing')

local USAGE = 'Usage: :HookLsp connect [host] [--run host] [--user | --shared] [--remove]'
local FLAGS = { '--remove', '--run', '--shared', '--user' }
local SCOPE_FLAGS = { ['--shared'] = 'project', ['--user'] = 'user' }
local SCOPES = {
  { name = 'local', title = 'In this project, on this machine' },
  { name = 'user', title = 'In every project, on this machine' },
  { name = 'project', title = 'For the whole team, in a project file that you commit' },
}

local M = {}

---@param line string
---@return table? argument Nil if the line makes no sense.
local function parse(line)
  local argument, words = {}, vim.iter(vim.split(line:gsub('=', ' '), '%s+', { trimempty = true }))
  for word in words do
    if word == '--remove' then
      argument.remove = true
    elseif word == '--run' and words:peek() then
      argument.run = words:next()
    elseif word == '--project' and words:peek() then
      argument.workspace = vim.uri_from_fname(vim.fs.abspath(words:next()))
    elseif SCOPE_FLAGS[word] and not argument.scope then
      argument.scope = SCOPE_FLAGS[word]
    elseif vim.startswith(word, '-') or argument.host then
      return nil
    else
      argument.host = word
    end
  end
  return argument
end

---@param argument table
---@param hosts hook_lsp.Choice[]
local function offer(argument, hosts)
  local function choose_hooks()
    local items = { { title = 'Only its own hooks' } }
    for _, host in ipairs(choices.without(hosts, argument.host)) do
      table.insert(items, { name = host.name, title = 'Also those of ' .. host.title })
    end
    choices.choose(nil, items, 'Which hooks should it run?', function(run)
      argument.run = run
      offer(argument, hosts)
    end)
  end
  writing.offer('connect', argument, not argument.remove and function()
    choices.choose(nil, SCOPES, 'Where?', function(scope)
      argument.scope = scope
      choose_hooks()
    end)
  end or nil)
end

---@param line string `[host] [flags]`
function M.run(line)
  local argument = parse(line)
  if not argument then
    return notify(USAGE, vim.log.levels.ERROR)
  end
  argument.workspace = argument.workspace or vim.uri_from_fname(paths.project())
  client.ask('hooks/catalog', vim.empty_dict(), function(catalog)
    choices.choose(argument.host, catalog.hosts, 'Which agent runs in your terminal?', function(host)
      argument.host = host
      offer(argument, catalog.hosts)
    end)
  end)
end

---@param before string[] The arguments so far.
---@return string[]
function M.complete(before)
  return before[1] and before[#before] ~= '--run' and FLAGS or choices.host_names()
end

return M
