-- A finished journal as rows and columns, in CSV or JSON Lines.

local options = require "wits.options"
local parameters = require "wits.cli.parameters"
local plan = require "wits.cli.sweep.plan"
local terminal = require "wits.cli.terminal"

local sheet = {}

---@class wits.sweep.Column
---@field title string
---@field axis integer? it is this parameter's
---@field result string? or this result's
---@field field string? or else one that every sweep has

---@param journal wits.sweep.Journal
---@return string[]
local function result_names(journal)
  local found = {}
  for index = 1, plan.size(journal.plan) do
    for name in next, assert(journal:row(index)).results or {} do
      found[name] = true
    end
  end
  return options.names(found)
end

---A name that is taken gets a prefix.
---@param journal wits.sweep.Journal
---@return wits.sweep.Column[]
function sheet.columns(journal)
  local columns = {}
  local taken = { seed = true, status = true, ticks = true, hash = true, error = true }
  local function add(column, name, prefix)
    while prefix and taken[name] do
      name = prefix .. name
    end
    columns[#columns + 1], column.title, taken[name] = column, name, true
  end
  add({ field = "seed" }, "seed")
  for i, axis in ipairs(journal.plan.axes) do
    add({ axis = i }, axis.name, "parameters.")
  end
  for _, name in ipairs(result_names(journal)) do
    add({ result = name }, name, "results.")
  end
  for _, field in ipairs { "ticks", "hash", "status", "error" } do
    add({ field = field }, field)
  end
  return columns
end

---A number that is not finite counts as none.
---@param journal wits.sweep.Journal
---@param columns wits.sweep.Column[]
---@param index integer
---@return table<integer, wits.Scalar> cells
---@return wits.sweep.Row
function sheet.cells(journal, columns, index)
  local row, cells = assert(journal:row(index)), {}
  local seed, values = plan.run(journal.plan, index)
  local hash = row.hash and ("0x%016x"):format(row.hash)
  local fields = options.copy(row, { seed = seed, hash = hash })
  for i, column in ipairs(columns) do
    local holder = column.axis and values or column.result and (row.results or {}) or fields
    local value = holder[column.axis or column.result or column.field] --[[@as any]]
    if math.type(value) ~= "float" or math.abs(value) < math.huge then
      cells[i] = value
    end
  end
  return cells, row
end

-- The words that a spreadsheet reads as part of a number, a time or a date.
local FIGURE_WORDS = { e = true, t = true, am = true, pm = true, sept = true }
for month in ("january february march april may june july august september october november \z
  december"):gmatch "%a+" do
  FIGURE_WORDS[month], FIGURE_WORDS[month:sub(1, 3)] = true, true
end

---As are "007", "$5", "(5)", "1e3", "mar-1" and "5 pm".
---@param word string in lower case
---@return boolean
local function is_figure(word)
  local rest = word:gsub("%a+", function(letters) return FIGURE_WORDS[letters] and "" end)
    :gsub("€", ""):gsub("£", ""):gsub("¥", "")
  return word:find "^[et]" == nil and rest:find "%d" ~= nil and not rest:find "[^%d%s.,:/+%-%%$()]"
end

---Whether a spreadsheet would take it for a formula, a figure, a truth or an error, or drop its '.
---@param text string
---@return boolean
local function needs_guard(text)
  local word = text:match "^%s*(.*)":lower()
  return (word:find "^[=+%-@'#]" or text:find "^[\t\r\n]" or word:find "^true%s*$"
    or word:find "^false%s*$") ~= nil or is_figure(word)
end

---@param value wits.Scalar?
---@return string
local function csv_cell(value)
  if value == nil then
    return ""
  elseif type(value) ~= "string" then
    return parameters.text(value)
  end
  local text = (needs_guard(value) and "'" or "") .. terminal.safe(value)
  return (text:find '[",;\t\n]' or text:find "^ " or text:find " $")
    and '"' .. text:gsub('"', '""') .. '"' or text
end

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

---@param value wits.Scalar?
---@return string
local function json_value(value)
  if value == nil then
    return "null"
  elseif type(value) ~= "string" then
    return parameters.text(value)
  end
  return '"' .. terminal.safe(value):gsub('["\\\n\t]', ESCAPES) .. '"'
end

---@param path string
---@return "csv"|"jsonl"|nil
function sheet.format(path)
  return ({ csv = "csv", jsonl = "jsonl", ndjson = "jsonl" })[path:lower():match "%.(%a+)$"]
end

---@param journal wits.sweep.Journal
---@param columns wits.sweep.Column[]
---@param format "csv"|"jsonl"
---@return string
function sheet.write(journal, columns, format)
  local is_csv = format == "csv"
  local show, titles = is_csv and csv_cell or json_value, {}
  for i, column in ipairs(columns) do
    titles[i] = show(column.title)
  end
  local out = { is_csv and table.concat(titles, ",") or nil }
  for index = 1, plan.size(journal.plan) do
    local cells, parts = sheet.cells(journal, columns, index), {}
    for i, title in ipairs(titles) do
      parts[i] = (is_csv and "" or title .. ":") .. show(cells[i])
    end
    out[#out + 1] = (is_csv and "%s" or "{%s}"):format(table.concat(parts, ","))
  end
  return table.concat(out, "\n") .. "\n"
end

return sheet
