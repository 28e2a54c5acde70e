-- Evaluates each line of stdin as Lua, and answers in JSON. It also records what a person would have seen.
seen = { messages = {}, pickers = {} }

built_in_notify = vim.notify
function vim.notify(message)
  table.insert(seen.messages, message)
end

local select = vim.ui.select
function vim.ui.select(items, options, on_choice)
  seen.picker = { prompt = options.prompt, items = vim.tbl_map(options.format_item, items) }
  table.insert(seen.pickers, seen.picker)
  return select(items, options, function(...)
    seen.picker = nil
    on_choice(...)
  end)
end

function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

function floats()
  local texts = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.api.nvim_win_get_config(window).relative ~= '' then
      table.insert(texts, text(vim.api.nvim_win_get_buf(window)))
    end
  end
  return table.concat(texts, '\n')
end

-- The virtual text: lenses and inlay hints. Both are placed as the screen is drawn.
function decorations()
  vim.cmd('redraw!')
  return vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true }))
end

local unread = ''
vim.fn.stdioopen({
  on_stdin = function(channel, pieces)
    unread = unread .. table.concat(pieces, '\n')
    if vim.endswith(unread, '\n') then
      local source = vim.json.decode(unread)
      unread = ''
      local ok, value = pcall(function()
        return (loadstring('return ' .. source) or assert(loadstring(source)))()
      end)
      if type(value) == 'function' or type(value) == 'userdata' and value ~= vim.NIL then
        value = type(value) -- JSON has no form for it
      end
      vim.fn.chansend(channel, vim.json.encode({ ok = ok, value = value }) .. '\n')
    end
  end,
})
