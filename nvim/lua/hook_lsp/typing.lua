--- Keeps what takes the keyboard away from a person who is using it.
local PAUSE_MS, POLL_MS = 800, 100

local M = {}

--- Whether Neovim is in the middle of something: any mode but Normal, a macro, or a half-typed command.
---@return boolean
function M.is_busy()
  local mode = vim.api.nvim_get_mode()
  return mode.blocking
    or not (mode.mode == 'n' or mode.mode == 'nt')
    or vim.fn.state('mo') ~= ''
    or vim.fn.getcmdwintype() ~= ''
    or vim.fn.reg_recording() ~= ''
end

--- Calls `action` once Neovim is in Normal mode and no key has come for a moment.
---@param action function
function M.after_pause(action)
  local last_key = vim.uv.now()
  local listener = vim.on_key(function()
    last_key = vim.uv.now()
  end)
  local function poll()
    if M.is_busy() or vim.uv.now() - last_key < PAUSE_MS then
      vim.defer_fn(poll, POLL_MS)
    else
      vim.on_key(nil, listener)
      action()
    end
  end
  poll()
end

return M
