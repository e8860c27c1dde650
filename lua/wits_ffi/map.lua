-- Grids, and a map's methods.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local handles = require(HERE .. "handles")
local values = require(HERE .. "values")

local fail, text, number = arguments.fail, arguments.text, arguments.number
local unsigned, options_of = arguments.unsigned, arguments.options_of
local C = require(HERE .. "library").C
local map_type, inside, open_state = handles.map_type, handles.inside, handles.open_state
local check = handles.check
local to_vec, copy_path = values.to_vec, values.copy_path

---A letter of the legend, a cost (math.huge is a wall), or a cost and whether it blocks sight.
---@alias wits_ffi.Cell string|number|{ cost: number?, opaque: boolean? }

---@class wits_ffi.GridOptions
---@field [integer] string rows, from y = 0; an item may hold several lines
---@field legend? table<string, wits_ffi.Cell> besides "." for floor and "#" for a wall
---@field neighbours? 4|8 default 8
---@field width? integer with `height`, in place of rows: all floor
---@field height? integer

local function to_cell(legend, what)
  if type(what) == "string" then
    what = legend[what] or ({ ["."] = 1, ["#"] = math.huge })[what]
      or fail('"%s" is not in the grid\'s legend', what)
  end
  what = type(what) == "table" and options_of(what, "cost opaque") or { cost = what }
  local cost = number(what.cost or 1, "a cell's cost")
  if cost ~= math.huge and not (cost >= 0.01 and cost <= 1e6) then
    fail("a cell's cost must be from 0.01 to 1e6, or math.huge, not %s", cost)
  end
  return ffi.new("wits_cell", cost, what.opaque == nil and cost == math.huge or not not what.opaque)
end

local function checked_grid(grid)
  grid = options_of(grid, "legend neighbours width height")
  if type(grid.legend or {}) ~= "table" then fail "`legend` must be a table of cells by letter" end
  return grid
end

-- The grid's width, its height, and its cells if it has rows.
local function cells_of(grid)
  local rows, legend = {}, grid.legend or {}
  for _, item in ipairs(grid) do
    local lines = text(item, "a grid's row"):gsub("^\239\187\191", "")
    if lines:find "[\128-\255]" then fail "a grid's letters must be ASCII" end
    for line in lines:gmatch "[^\r\n]+" do
      rows[#rows + 1] = legend[" "] and line or line:match "^%s*(.*%S)"
    end
  end
  if #rows == 0 then
    return unsigned(grid.width, "`width`", 4096), unsigned(grid.height, "`height`", 4096)
  end
  local width = #rows[1]
  local cells = ffi.new("wits_cell[?]", width * #rows)
  for y, row in ipairs(rows) do
    if #row ~= width then fail("row %d has %d cells, and the first has %d", y, #row, width) end
    for x = 1, width do
      cells[(y - 1) * width + x - 1] = to_cell(legend, row:sub(x, x))
    end
  end
  return width, #rows, cells
end

local function set_map(w, grid)
  if grid == nil then
    C.wits_remove_map(w.handle)
    w.legend = nil
    return
  end
  local width, height, cells = cells_of(checked_grid(grid))
  local neighbours = unsigned(grid.neighbours or 8, "`neighbours`", 8)
  check(w, C.wits_make_grid(w.handle, width, height, neighbours))
  w.legend = grid.legend
  if cells then
    local first, last = ffi.new "wits_vec", ffi.new("wits_vec", width - 1, height - 1, 0)
    check(w, C.wits_set_cells(w.handle, first, last, cells, ffi.sizeof "wits_cell"))
  end
end

---A world's map.
---@class wits_ffi.Map
local Map = {}
map_type.__index = Map

---Sets a box, corners included.
---@param corner wits_ffi.Place
---@param opposite wits_ffi.Place
---@param what wits_ffi.Cell
function Map:fill(corner, opposite, what)
  local w = open_state(inside(self, map_type, "a map"))
  check(w, C.wits_set_cells(w.handle, to_vec(corner, "a corner"), to_vec(opposite, "a corner"),
    to_cell(w.legend or {}, what), 0))
end

---@param place wits_ffi.Place
---@param what wits_ffi.Cell
function Map:set(place, what) Map.fill(self, place, place, what) end

---@param from wits_ffi.Place
---@param to wits_ffi.Place
---@param options? { within: number?, next_to: boolean?, partial: boolean?, smooth: boolean? }
---@return wits_ffi.Path?
---@return string? why
function Map:path(from, to, options)
  local w = open_state(inside(self, map_type, "a map"))
  options = options_of(options, "within next_to partial smooth")
  w.lent.goal = to_vec(to, "the goal")
  local question = ffi.new "wits_path_question"
  question.size, question.from = ffi.sizeof(question), to_vec(from, "the start")
  question.goals, question.goal_count = w.lent.goal, 1
  question.within = number(options.within or 0, "`within`")
  for _, flag in ipairs { "next_to", "partial", "smooth" } do
    question[flag] = not not options[flag]
  end
  check(w, C.wits_find_path(w.handle, question, w.path))
  if w.path.why ~= nil then return nil, ffi.string(w.path.why) end
  return copy_path(w)
end

return { checked_grid = checked_grid, set_map = set_map }
