--- `:HookLsp`. A subcommand is one entry of SUBCOMMANDS, and one paragraph of the help file.
local client = require('hook_lsp.client')
local connect = require('hook_lsp.connect')
local fire = require('hook_lsp.fire')
local import = require('hook_lsp.import')
local notify = require('hook_lsp.notify')
local paths = require('hook_lsp.paths')
local prompts = require('hook_lsp.prompts')
local recipes = require('hook_lsp.recipes')
local tests = require('hook_lsp.tests')
local views = require('hook_lsp.views')

---@class hook_lsp.Subcommand
---@field run fun(arguments: string, bang: boolean)
---@field complete? fun(before: string[]): string[] Without it, the subcommand takes no arguments.

local function trust()
  client.execute('trust', { workspace = vim.uri_from_fname(paths.project()) })
end

---@type table<string, hook_lsp.Subcommand>
local SUBCOMMANDS = {
  add = { run = recipes.run, complete = recipes.complete },
  answer = { run = prompts.resume },
  cancel = { run = views.cancel },
  connect = { run = connect.run, complete = connect.complete },
  history = { run = views.history },
  import = { run = import.run, complete = import.complete },
  list = { run = views.list },
  restart = { run = client.restart },
  run = { run = fire.run, complete = fire.complete },
  test = { run = tests.run, complete = tests.complete },
  trust = { run = trust },
}
local NAMES = vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))

local M = {}

---@param line string What follows the command's name.
---@param bang boolean
function M.execute(line, bang)
  local name, arguments = vim.trim(line):match('^(%S*)%s*(.*)$')
  local subcommand = SUBCOMMANDS[name == '' and 'list' or name]
  if not subcommand then
    notify(('No subcommand "%s". Use %s.'):format(name, table.concat(NAMES, ', ')), vim.log.levels.ERROR)
  elseif arguments ~= '' and not subcommand.complete then
    notify((':HookLsp %s takes no arguments.'):format(name), vim.log.levels.ERROR)
  else
    subcommand.run(arguments, bang)
  end
end

---@param lead string
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local words = vim.split(line:sub(1, #line - #lead):match('H%a*!?(.*)') or '', '%s+', { trimempty = true })
  local candidates = NAMES
  if words[1] then
    local complete = vim.tbl_get(SUBCOMMANDS, words[1], 'complete')
    candidates = complete and complete(vim.list_slice(words, 2)) or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate:lower(), lead:lower())
  end, candidates)
end

return M
