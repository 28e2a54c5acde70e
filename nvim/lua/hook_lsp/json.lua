--- JSON that leaves a tool's input as it is.
local M = {}

--- Below these keys the data is a tool's or a hook's, and a null is a value.
local VERBATIM = {
  extra = true,
  input = true,
  toolInput = true,
  updatedInput = true,
  updatedPermissions = true,
  updatedToolOutput = true,
}

--- Makes nil of the protocol's own nulls, since `vim.NIL` is true in a condition.
---@param value any
function M.drop_nulls(value)
  if type(value) == 'table' then
    for key, item in pairs(value) do
      if item == vim.NIL and type(key) == 'string' then
        value[key] = nil
      elseif not VERBATIM[key] then
        M.drop_nulls(item)
      end
    end
  end
end

--- For a place that takes only an object, where Lua's `{}` cannot mean a list.
---@param value? table
---@return table
function M.object(value)
  if value == nil or vim.deep_equal(value, {}) then
    return vim.empty_dict()
  end
  return value
end

--- `vim.json.encode` rounds to 14 digits in 0.11, which changes an id or a time in microseconds.
---@param value number
local function number(value)
  assert(value == value and math.abs(value) ~= math.huge, 'JSON has no NaN or infinity')
  if value % 1 == 0 and math.abs(value) < 2 ^ 64 then
    return ('%.0f'):format(value)
  end
  local short = ('%.15g'):format(value)
  return tonumber(short) == value and short or ('%.17g'):format(value)
end

---@param value any
---@param margin? string A line break and the indent so far, to lay it out for the user.
---@return string
function M.encode(value, margin)
  if type(value) == 'number' then
    return number(value)
  elseif type(value) ~= 'table' or next(value) == nil then
    return vim.json.encode(value)
  end
  local inner, is_list, items = margin and margin .. '  ', vim.islist(value), {}
  for key, item in (is_list and ipairs or vim.spairs)(value) do
    local name = is_list and '' or vim.json.encode(tostring(key)) .. (margin and ': ' or ':')
    table.insert(items, (inner or '') .. name .. M.encode(item, inner))
  end
  return (is_list and '[%s]' or '{%s}'):format(table.concat(items, ',') .. (margin or ''))
end

return M
