-- The constructors of maps, movers and find_path, and the methods of maps that take options.
local act = require "wits.act"
local files = require "wits.files"
local native = require "wits.native"
local options = require "wits.options"
local travel = require "wits.travel"

local maps, vec = native.maps, native.vec

---@alias wits.GridCell { cost: number, opaque: boolean }

---@type table<string, wits.GridCell>
local PLAIN_LEGEND = {
  ["."] = { cost = 1, opaque = false },
  ["#"] = { cost = math.huge, opaque = true },
}
local VOXEL_NAMES = { "air", "solid", "water", "ladder" }
local VOXEL_NUMBERS = { air = 0, solid = 1, water = 2, ladder = 3 }

---@type table<wits.Map, table<string, wits.GridCell>>
local legends = setmetatable({}, { __mode = "k" })

---@param where string
---@param what string
---@param cost any
---@return number
local function check_cost(where, what, cost)
  if cost ~= math.huge and not (type(cost) == "number" and cost >= 0.01 and cost <= 1e6) then
    options.refuse(where, "%s must be a cost from 0.01 to 1e6, or math.huge, not %s", what,
      options.show(cost))
  end
  return cost
end

---@param where string
---@param what string
---@param given any a letter of the legend, a cost, or { cost, opaque }
---@param legend table<string, wits.GridCell>
---@return wits.GridCell
local function read_cell(where, what, given, legend)
  if type(given) == "string" then
    return legend[given] or options.refuse(where, '%s: no letter %s in the legend, which has "%s"',
      what, options.show(given), table.concat(options.names(legend), '", "'))
  end
  local cell = type(given) == "table"
    and options.read(where, what, given, { cost = "any", opaque = "boolean" }) or { cost = given }
  cell.cost = check_cost(where, what, type(given) == "table" and (cell.cost or 1) or given)
  if cell.opaque == nil then
    cell.opaque = cell.cost == math.huge
  end
  return cell
end

---@param where string
---@param given table
---@return table<string, wits.GridCell>
local function read_legend(where, given)
  local legend, letters = options.map(where, "wits.grid: legend", given, "any")
  for _, letter in ipairs(letters) do
    if #letter ~= 1 then
      options.refuse(where, "wits.grid: legend: %s is not one ASCII letter", options.show(letter))
    end
    legend[letter] = read_cell(where, ('wits.grid: legend "%s"'):format(letter), legend[letter],
      PLAIN_LEGEND)
  end
  return options.copy(PLAIN_LEGEND, legend)
end

---An item may hold several lines. Blanks around a line are dropped, unless the legend has " ".
---@param items string[]
---@param legend table<string, wits.GridCell>
---@return string[]
local function split_rows(items, legend)
  local rows = {}
  for _, item in ipairs(items) do
    for line in item:gsub("^\xEF\xBB\xBF", ""):gmatch "[^\r\n]+" do
      rows[#rows + 1] = legend[" "] and line or line:match "^%s*(.*%S)"
    end
  end
  return rows
end

---@param where string
---@param rows string[]
---@param legend table<string, wits.GridCell>
---@param neighbours integer
---@return wits.Map
local function grid_of_rows(where, rows, legend, neighbours)
  local map = maps.grid(#(rows[1] or ""), #rows, neighbours)
  for number, row in ipairs(rows) do
    local x, y = 0, number - 1
    while x < #row do
      local letter, last = row:sub(x + 1, x + 1), x
      local cell = legend[letter]
        or read_cell(where, ("wits.grid: row %d, column %d"):format(number, x + 1), letter, legend)
      while row:byte(last + 2) == row:byte(x + 1) do
        last = last + 1
      end
      if #row == #rows[1] then
        maps.fill(map, vec(x, y), vec(last, y), cell.cost, cell.opaque)
      end
      x = last + 1
    end
    if #row ~= #rows[1] then
      options.refuse(where, "wits.grid: row %d has %d cells, but row 1 has %d", number, #row,
        #rows[1])
    end
  end
  return map
end

---@type table<string, fun(where: string, ...: any): any>
local constructors = {}

local grid_options = {
  legend = "table", neighbours = "integer", width = "integer", height = "integer", file = "name",
}

function constructors.grid(where, given)
  local spec = options.read(where, "wits.grid", given, grid_options, options.each "string")
  local legend, neighbours = read_legend(where, spec.legend or {}), spec.neighbours or 8
  local sized = spec.width or spec.height
  if (spec[1] and 1 or 0) + (sized and 1 or 0) + (spec.file and 1 or 0) ~= 1
    or sized and not (spec.width and spec.height) then
    options.refuse(where, "wits.grid takes one of: rows, a width and a height, or a file")
  elseif spec.file and neighbours ~= 8 then
    options.refuse(where, "wits.grid: a Moving AI map has 8 neighbours")
  end
  local map
  if spec.file then
    local bytes, problem = files.read(spec.file, "map", "give the rows")
    map = maps.grid(spec.file, bytes or options.refuse(where, "wits.grid: %s", problem))
  elseif sized then
    map = maps.grid(spec.width, spec.height, neighbours)
  else
    map = grid_of_rows(where, split_rows(spec, legend), legend, neighbours)
  end
  legends[map] = legend
  return map
end

function constructors.voxels(where, given)
  return maps.voxels(options.read(where, "wits.voxels", given, { size = "vec!" }).size)
end

local link_options = { cost = "amount", one_way = "boolean" }

function constructors.waypoints(where, given)
  local spec = options.optional(where, "wits.waypoints", given,
    { nodes = "table", links = "table" })
  local map = maps.waypoints()
  local nodes = options.read(where, "wits.waypoints: nodes", spec.nodes or {}, {},
    options.each "vec")
  for _, place in ipairs(nodes) do
    maps.add(map, place)
  end
  options.read(where, "wits.waypoints: links", spec.links or {}, {}, function(_, what, link)
    link = options.read(where, what, link, link_options, options.each "positive_count")
    if #link ~= 2 or link[1] > #nodes or link[2] > #nodes or link[1] == link[2] then
      options.refuse(where, "%s must join two nodes, of the numbers 1 to %d", what, #nodes)
    end
    maps.link(map, link[1], link[2], link.one_way, link.cost)
  end)
  return map
end

local mover_options = { height = "positive_count", max_fall = "times", scales_walls = "boolean" }
for _, move in ipairs(travel.MOVES) do
  mover_options[move] = "any"
end

function constructors.mover(where, given)
  local spec = options.copy({ walk = 1, height = 1, max_fall = 3 },
    options.read(where, "wits.mover", given, mover_options))
  for _, move in ipairs(travel.MOVES) do
    spec[move] = check_cost(where, "wits.mover: " .. move, spec[move] or math.huge)
  end
  if spec.scales_walls and spec.climb == math.huge then
    options.refuse(where, "wits.mover: scales_walls needs a cost for climb")
  end
  spec.height, spec.max_fall = math.min(spec.height, 1 << 16), math.min(spec.max_fall, 1 << 16)
  return maps.mover(spec)
end

local find_options = {
  to = "any!", into = "name!", within = "any", next_to = "boolean", partial = "boolean",
  smooth = "boolean",
}

function constructors.find_path(where, given)
  local spec = options.read(where, "wits.find_path", given, find_options)
  local kind = native.type(spec.to)
  if kind == "vec" or kind == "table" then
    spec.places = options.read(where, "wits.find_path: to",
      kind == "vec" and { spec.to } or spec.to, {}, options.each "vec")
    spec.to = nil
    if #spec.places == 0 then
      options.refuse(where, "wits.find_path: to is an empty list")
    end
  elseif kind ~= "string" and kind ~= "function" then
    options.refuse(where, "wits.find_path: to must be a vec, a list of vecs, an expression or a "
      .. "function(self), not %s", options.show(spec.to))
  end
  return act.make(where, "find_path", act.quantities(where, "wits.find_path", spec, "within"))
end

-- Methods

---@param where string
---@param method "set"|"fill"
---@param map wits.Map
---@param corner any
---@param opposite any
---@param what any
---@param material any
local function fill(where, method, map, corner, opposite, what, material)
  local name = "map:" .. method
  if maps.is_grid(map, method) then
    options.no_more(where, name .. " on a grid", material)
    local cell = read_cell(where, name .. ": the cell", what, legends[map] or PLAIN_LEGEND)
    maps.fill(map, corner, opposite, cell.cost, cell.opaque)
    return
  end
  options.check(where, name .. ": the voxel", what, VOXEL_NAMES)
  material = material == nil and 0 or material
  if options.check(where, name .. ": the material", material, "count") > 255 then
    options.refuse(where, "%s: the material must be from 0 to 255, not %d", name, material)
  end
  maps.fill(map, corner, opposite, VOXEL_NUMBERS[what], material)
end

local path_options = {
  within = "amount", next_to = "boolean", partial = "boolean", smooth = "boolean", mover = "mover",
}

local methods = {
  set = native.located(function(where, map, place, ...)
    fill(where, "set", map, place, place, ...)
  end),
  fill = native.located(function(where, ...) fill(where, "fill", ...) end),
  path = native.located(function(where, map, from, to, given)
    local o = options.optional(where, "map:path", given, path_options)
    return maps.path(map, from, to, o.mover, o.within, o.next_to, o.partial, o.smooth)
  end),
  link = native.located(function(where, map, from, to, given)
    local link = options.optional(where, "map:link", given, link_options)
    maps.link(map, from, to, link.one_way, link.cost)
  end),
  unlink = native.located(function(where, map, from, to, given)
    local link = options.optional(where, "map:unlink", given, { one_way = "boolean" })
    maps.unlink(map, from, to, link.one_way)
  end),
}
for name in ("size get admits sees connects flow add remove node nearest"):gmatch "%S+" do
  methods[name] = maps[name]
end
maps.equip(methods)

return constructors
