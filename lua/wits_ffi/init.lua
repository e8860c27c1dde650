-- Wits, a game AI engine, for LÖVE and other LuaJIT hosts. MIT licence; see docs/love.md.
--
-- Brains run in the library's own Lua 5.4. This is the game's side, over the C API. The library
-- never calls back into LuaJIT, so the JIT compiler can stay on. Copy this folder into a game.
local HERE = (...):gsub("[./]init$", "") .. "."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local libwits = require(HERE .. "library")
local handles = require(HERE .. "handles")
local fields = require(HERE .. "keys")
local maps = require(HERE .. "map")
require(HERE .. "world")

local VERSION = require(HERE .. "declarations").VERSION
local fail, number, unsigned = arguments.fail, arguments.number, arguments.unsigned
local options_of, sorted_names = arguments.options_of, arguments.sorted_names
local C, open = libwits.C, libwits.open
local vec = require(HERE .. "vec").vec
local INSIDE, world_type, check = handles.INSIDE, handles.world_type, handles.check
local TABLE = require(HERE .. "values").TABLE
local declare_key, add_world_key = fields.declare_key, fields.add_world_key
local checked_scripts = require(HERE .. "scripts").checked_scripts
local checked_grid, set_map = maps.checked_grid, maps.set_map

---@class wits_ffi
local wits = {}

---That of libwits too: the wrapper refuses any other.
wits.version = VERSION

---Stands for a script's table, which the game cannot read.
wits.TABLE = TABLE

---Opens libwits, unless it is open. The first `wits.world` calls this, and raises its message.
---@param path? string by default $WITS_LIBRARY, the copy that the game ships, or the system's
---@return true? opened
---@return string? message
function wits.open(path) return open(path) end

---@param x? number
---@param y? number
---@param z? number
---@return wits_ffi.Vec
function wits.vec(x, y, z)
  return vec(number(x or 0, "x"), number(y or 0, "y"), number(z or 0, "z"))
end

---Describes a grid, for a world's `map`. `world:map()` then gives the map itself.
---@param options wits_ffi.GridOptions
---@return wits_ffi.GridOptions
function wits.grid(options) return checked_grid(options) end

---@class wits_ffi.Key

---Declares a key of the world whose default does not tell its type.
---@param type "boolean"|"number"|"integer"|"string"|"vec"|"agent"
---@param default? wits_ffi.Value
---@return wits_ffi.Key
function wits.key(type, default) return declare_key(type, default) end

local LOG_BYTES = 2 ^ 18

-- What C points to must outlast the world. So the finaliser holds `lent`, and nothing else.
local function create(def)
  local lent = { box = ffi.new "wits_private_mailbox", log = ffi.new("char[?]", LOG_BYTES) }
  local box, made = lent.box, ffi.new "wits_world *[1]"
  box.log, box.log_room = lent.log, LOG_BYTES
  C.wits_private_use_mailbox(def, box)
  if C.wits_world_create(def, made) ~= C.WITS_OK then
    fail("cannot make a world: %s", ffi.string(lent.log + 1))
  end
  return lent, ffi.gc(made[0], function(handle)
    C.wits_world_destroy(handle)
    lent.files = nil
  end)
end

local LIMITS = "seed memory_limit instruction_budget turn_budget plan_budget path_budget job_budget"

---@class wits_ffi.WorldOptions
---@field scripts? string|table<string, string> a folder of love.filesystem, or texts by path
---@field map? wits_ffi.GridOptions
---@field blackboard? table<string, wits_ffi.Value|wits_ffi.Key> the world's keys
---@field on_error? fun(err: { message: string }) without it, a call ends, then raises the first
---@field on_print? fun(message: string) takes what scripts print; default `print`
---@field seed? wits_ffi.Integer default 0
---@field memory_limit? integer bytes; default 256 MB. For this and the budgets, 0 is no limit.
---@field instruction_budget? integer
---@field turn_budget? integer
---@field plan_budget? integer
---@field path_budget? integer
---@field job_budget? integer

---@param options? wits_ffi.WorldOptions
---@return wits_ffi.World
function wits.world(options)
  options = options_of(options, "scripts map blackboard on_error on_print " .. LIMITS)
  local opened, problem = open()
  if not opened then fail("%s", problem) end
  local def = ffi.new "wits_world_def"
  C.wits_init_world_def(def, ffi.sizeof(def))
  for name in LIMITS:gmatch "%S+" do
    local most = name == "turn_budget" and 2 ^ 32 - 1 or nil
    if options[name] ~= nil then def[name] = unsigned(options[name], "`" .. name .. "`", most) end
  end
  local w = { scripts = checked_scripts(options.scripts), keys = {}, value = ffi.new "wits_value",
              path = ffi.new "wits_path", agents = setmetatable({}, { __mode = "v" }) }
  for _, name in ipairs { "on_error", "on_print" } do
    w[name] = options[name]
    if w[name] ~= nil and type(w[name]) ~= "function" then fail("`%s` must be a function", name) end
  end
  w.lent, w.handle = create(def)
  w.box = w.lent.box
  check(w, C.wits_provide_command(w.handle, nil))
  for _, name in ipairs(sorted_names(options.blackboard)) do
    add_world_key(w, name, options.blackboard[name])
  end
  set_map(w, options.map)
  return setmetatable({ [INSIDE] = w }, world_type)
end

return setmetatable(wits, {
  __index = function(_, name)
    fail('wits_ffi has no "%s"; brains and acts are made in scripts, which require "wits"',
      tostring(name))
  end,
})
