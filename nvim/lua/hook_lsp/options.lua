---@class hook_lsp.Options
---@field cmd? string[] The program, without `serve`.
---@field settings? table The server's `hookLsp` settings.
---@field start? 'startup'|'terminal'|'demand' When the server starts, at the latest.
---@field lenses? boolean
---@field inlay_hints? boolean
---@field progress? boolean Show running hooks in the corner.

local DEFAULTS = {
  cmd = { 'hook-lsp' },
  settings = {},
  start = 'terminal',
  lenses = true,
  inlay_hints = true,
  progress = true,
}

local M = { current = DEFAULTS }

---@param options hook_lsp.Options
function M.set(options)
  for name, value in pairs(options) do
    if DEFAULTS[name] == nil then
      local known = table.concat(vim.fn.sort(vim.tbl_keys(DEFAULTS)), ', ')
      error(('hook-lsp: there is no option "%s". The options are %s.'):format(name, known), 0)
    end
    vim.validate('hook-lsp: ' .. name, value, type(DEFAULTS[name]))
  end
  if options.cmd and type(options.cmd[1]) ~= 'string' then
    error("hook-lsp: cmd must be a list that starts with a program, such as { 'hook-lsp' }.", 0)
  end
  if options.start and not vim.list_contains({ 'startup', 'terminal', 'demand' }, options.start) then
    error("hook-lsp: start must be 'startup', 'terminal' or 'demand'.", 0)
  end
  M.current = vim.tbl_extend('force', DEFAULTS, options)
end

---@param ... string
---@return string[] command The program with these arguments.
function M.command(...)
  return vim.list_extend(vim.deepcopy(M.current.cmd), { ... })
end

--- What to do about the program, if it cannot be run.
---@return string?
function M.missing_program()
  local program = M.current.cmd[1]
  if vim.fn.executable(program) == 0 then
    return ('Cannot run "%s". Install it, or set `cmd`: see :help hook-lsp-setup'):format(program)
  end
end

return M
