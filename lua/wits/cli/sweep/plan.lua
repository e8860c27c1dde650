-- What a sweep is of, and the numbering of its runs. The seed changes fastest, and the first
-- parameter slowest.

local exit = require "wits.cli.exit"
local lines = require "wits.cli.sweep.lines"
local parameters = require "wits.cli.parameters"

local plan = {}

local MAX_RUNS = 10000000

---@class wits.sweep.Axis
---@field name string
---@field values wits.Scalar[]

---All that the rows depend on, but for the contents of the scene's files.
---@class wits.sweep.Plan
---@field version string of Wits
---@field script string the file's name
---@field name string the scene's
---@field arguments string[]
---@field seeds integer[][] ranges, in rising order
---@field axes wits.sweep.Axis[]
---@field ticks integer?
---@field time_limit number

local FIELDS = {
  { "script", "another script" }, { "seeds", "other seeds" }, { "axes", "other values of --set" },
  { "arguments", "other arguments" }, { "ticks", "another --ticks" },
  { "time_limit", "another --time-limit" }, { "version", "another version of Wits" },
}

---@param text string such as "1..10" or "7"
---@return integer? first
---@return integer? last
local function read_range(text)
  local first, last = text:match "^%s*(%-?%d+)%s*%.%.%s*(%-?%d+)%s*$"
  first = first or text:match "^%s*(%-?%d+)%s*$"
  local from, to = tonumber(first or ""), tonumber(last or first or "")
  if math.type(from) == "integer" and math.type(to) == "integer" and from <= to then
    return from --[[@as integer]], to --[[@as integer]]
  end
end

---@param count number
local function check_size(count)
  if count > MAX_RUNS then
    exit.refuse("a sweep has at most %d runs; use fewer seeds or values", MAX_RUNS)
  end
end

---@param text string such as "1..10,20"
---@return integer[][]? ranges
function plan.read_seeds(text)
  local ranges = {}
  for item in text:gmatch "[^,]*" do
    local first, last = read_range(item)
    if not first then
      return nil
    end
    check_size(last - (first + 0.0))
    ranges[#ranges + 1] = { first, last }
  end
  table.sort(ranges, function(a, b) return a[1] < b[1] end)
  for i = 2, #ranges do
    if ranges[i][1] <= ranges[i - 1][2] then
      exit.refuse("--seeds has %d twice", ranges[i][1])
    end
  end
  return ranges
end

---@param name string
---@param text string values with commas between them; "\," is a comma in one
---@param default wits.Scalar
---@return wits.sweep.Axis
local function read_axis(name, text, default)
  local values, seen = {}, {}
  local function add(word)
    local value = parameters.value(name, word, default)
    if seen[value] then
      exit.refuse('--set %s has "%s" twice', name, word)
    end
    values[#values + 1], seen[value] = value, true
  end
  for item in text:gsub("\\,", "\0"):gmatch "[^,]*" do
    local first, last = read_range(item)
    if first and type(default) == "number" then
      check_size(#values + (last - (first + 0.0)))
      for number = first, last do
        add(tostring(number))
      end
    elseif type(default) == "number" and item:find("..", 1, true) then
      exit.refuse('--set %s: a range goes up in whole numbers, as in 1..5; list others, as in '
        .. '0.5,1,1.5, not "%s"', name, item)
    else
      add((item:match "^%s*(.-)%s*$":gsub("\0", ",")))
    end
  end
  return { name = name, values = values }
end

---@param self wits.sweep.Plan
---@return integer
function plan.seed_count(self)
  local count = 0
  for _, range in ipairs(self.seeds) do
    count = count + (range[2] - range[1] + 1)
  end
  return count
end

---@param self wits.sweep.Plan
---@return integer runs
function plan.size(self)
  local count = plan.seed_count(self)
  check_size(count)
  for _, axis in ipairs(self.axes) do
    count = count * #axis.values
    check_size(count)
  end
  return count
end

---@param defaults table<string, wits.Scalar>
---@param settings string[] the values of --set
---@return wits.sweep.Axis[]
function plan.read_axes(defaults, settings)
  local axes = {}
  for i, each in ipairs(parameters.split(defaults, settings)) do
    axes[i] = read_axis(each.name, each.text, defaults[each.name])
  end
  return axes
end

---@param self wits.sweep.Plan
---@param index integer a run's, from 1
---@return integer seed
---@return wits.Scalar[] values one for each axis
function plan.run(self, index)
  local count, values = plan.seed_count(self), {}
  local rest, offset = (index - 1) // count, (index - 1) % count
  for i = #self.axes, 1, -1 do
    local choices = self.axes[i].values
    values[i], rest = choices[rest % #choices + 1], rest // #choices
  end
  local at = 1
  while offset > self.seeds[at][2] - self.seeds[at][1] do
    offset, at = offset - (self.seeds[at][2] - self.seeds[at][1] + 1), at + 1
  end
  return self.seeds[at][1] + offset, values
end

---@param self wits.sweep.Plan
---@param other wits.sweep.Plan
---@return string? difference such as "other seeds"
function plan.difference(self, other)
  for _, field in ipairs(FIELDS) do
    if lines.write { self[field[1]] } ~= lines.write { other[field[1]] } then
      return field[2]
    end
  end
end

return plan
