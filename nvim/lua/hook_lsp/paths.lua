--- Which files are worth waking the server for, and where a project starts. The server has the last word
--- on what is a hook file.
local hosts = require('hook_lsp.hosts')
local options = require('hook_lsp.options')

local M = {}

---@param path string
---@param globs string[]
local function matches(path, globs)
  return vim.iter(globs):any(function(glob)
    return vim.glob.to_lpeg(glob):match(path) ~= nil
  end)
end

---@param folder string
---@param names string[]
local function has(folder, names)
  return vim.iter(names):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
  end)
end

---@param folder string
local function is_config_folder(folder)
  return vim.list_contains(hosts.folders, vim.fs.basename(folder))
    or vim.iter(hosts.root_variables):any(function(name)
      return vim.env[name] ~= nil and vim.fs.normalize(vim.env[name]) == folder
    end)
end

--- Whether a TOML file is one of hook-lsp's own, or may hold an agent's hooks.
---@param path string
---@return boolean
function M.is_wanted_toml(path)
  local name = vim.fs.basename(path)
  return vim.list_contains(hosts.own_files, name)
    or vim.list_contains(hosts.toml_files, name) and M.may_hold_hooks(path)
end

---@param path string
---@return boolean
function M.may_hold_hooks(path)
  path = vim.fs.normalize(path, { expand_env = false })
  if matches(path, hosts.anywhere) or next(options.current.settings.hosts or {}) then
    return true
  end
  for folder in vim.fs.parents(path) do
    local below = path:sub(#folder + 1):gsub('^/', '')
    if
      is_config_folder(folder) and matches(below, hosts.in_config_folder)
      or has(folder, hosts.manifests) and matches(below, hosts.in_plugin)
      or has(folder, { '.hook-lsp.toml' }) -- it can name more hook files
    then
      return true
    end
  end
  return false
end

--- Whether a script lies in a host's folder, or in a project or plugin that has hook files.
---@param path string
---@return boolean
function M.may_be_hook_script(path)
  local home = vim.uv.fs_realpath(vim.fs.normalize('~'))
  for folder in vim.fs.parents(vim.fs.normalize(path, { expand_env = false })) do
    if is_config_folder(folder) or has(folder, hosts.markers) and vim.uv.fs_realpath(folder) ~= home then
      return true
    end
  end
  return false
end

--- The nearest folder with a host's settings or a repository. Those in the home folder are the user's.
---@param path string
---@return string?
local function project_of(path)
  local home = vim.uv.fs_realpath(vim.fs.normalize('~'))
  for folder in vim.fs.parents(path) do
    if
      vim.uv.fs_realpath(folder) == home
      or vim.uv.fs_realpath(vim.fs.dirname(folder)) == home and is_config_folder(folder)
    then
      return nil
    elseif has(folder, hosts.folders) or has(folder, { '.git' }) then
      return folder
    end
  end
end

--- The project of Neovim's current directory.
---@return string
function M.workspace()
  return project_of(vim.fs.joinpath(vim.fn.getcwd(), 'file')) or vim.fn.getcwd()
end

--- The project of the current file, or else of the current directory.
---@return string
function M.project()
  local name = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) or ''
  return vim.b.hook_lsp_project or name ~= '' and project_of(name) or M.workspace()
end

--- As short as it can be from here.
---@param uri string
---@return string
function M.shown(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':~:.')
end

---@param source lsp.Location
---@return string
function M.place(source)
  return ('%s:%d'):format(M.shown(source.uri), source.range.start.line + 1)
end

return M
