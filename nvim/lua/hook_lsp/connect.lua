--- `:HookLsp connect`: shows what `hook-lsp connect` would change, and runs it if the person agrees.
local client = require('hook_lsp.client')
local notify = require('hook_lsp.notify')
local options = require('hook_lsp.options')
local page = require('hook_lsp.page')
local paths = require('hook_lsp.paths')
local prompts = require('hook_lsp.prompts')

local FLAGS = { '--remove', '--run', '--user' }

local M = {}

---@param arguments string[]
---@param on_output fun(diff?: string, summary: string) Not called for a failure, which the person is told.
local function cli(arguments, on_output)
  vim.system(
    options.command('connect', unpack(arguments)),
    { text = true },
    vim.schedule_wrap(function(done)
      if done.code == 0 then
        local diff, summary = done.stdout:match('^(%-%-%- .*)\n\n(.*)$')
        on_output(diff, vim.trim(summary or done.stdout))
      else
        notify((vim.trim(done.stderr):gsub('^hook%-lsp: ', '')), vim.log.levels.ERROR)
      end
    end)
  )
end

---@param arguments string[]
local function offer(arguments)
  cli(vim.list_extend({ '--dry-run' }, arguments), function(diff, summary)
    if not diff then
      return notify(summary)
    end
    prompts.ask({
      title = 'Apply this change?',
      rows = vim.list_extend({ { summary, 'Title', indent = 1 } }, page.diff(diff, 1)),
      choices = { 'Apply', 'Not now' },
      sources = {},
      answer = function(choice)
        if choice == 'Apply' then
          cli(arguments, function(_, outcome)
            vim.cmd.checktime()
            notify(outcome)
          end)
        end
      end,
    })
  end)
end

---@param line string `[host] [flags]`
function M.run(line)
  local arguments = vim.split(line, '%s+', { trimempty = true })
  local project = paths.project()
  -- This also starts the server, which the agent is about to look for.
  client.ask('hooks/catalog', vim.empty_dict(), function(catalog)
    local function go(host)
      offer(vim.list_extend({ '--project', project, host }, arguments))
    end
    if arguments[1] and not vim.startswith(arguments[1], '-') then
      return go(table.remove(arguments, 1))
    end
    vim.ui.select(catalog.hosts, {
      prompt = 'Which agent runs in your terminal?',
      format_item = function(host)
        return host.title
      end,
    }, function(host)
      return host and go(host.name)
    end)
  end)
end

---@param before string[] The arguments so far.
---@return string[]
function M.complete(before)
  if before[1] and before[#before] ~= '--run' then
    return FLAGS
  end
  local _, catalog = client.request_sync('hooks/catalog', vim.empty_dict())
  return vim.tbl_map(function(host)
    return host.name
  end, catalog and catalog.hosts or {})
end

return M
