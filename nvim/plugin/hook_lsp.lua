vim.api.nvim_create_user_command('HookLsp', function(call)
  require('hook_lsp.commands').execute(call.args, call.bang)
end, {
  desc = 'Work with the hooks of coding agents',
  nargs = '*',
  bang = true,
  complete = function(lead, line, column)
    return require('hook_lsp.commands').complete(lead, line:sub(1, column))
  end,
})
