-- The objects that stand for worlds, agents and maps. `w` is a world's state.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")

local EXACT, fail = arguments.EXACT, arguments.fail
local C = require(HERE .. "library").C

-- Equal wide integers are one object, so that they can be keys of a table.
local wide = setmetatable({}, { __mode = "v" })
local function exact(integer)
  local plain = tonumber(integer)
  if -EXACT < plain and plain < EXACT then return plain end
  local digits = tostring(integer)
  local known = wide[digits] or integer
  wide[digits] = known
  return known
end

-- A world, an agent and a map keep their insides under this key, as their names are the game's.
local INSIDE, world_type, agent_type, map_type = {}, {}, {}, {}

local function inside(object, kind, what)
  if getmetatable(object) ~= kind then
    fail("expected %s, not %s; is there a dot in place of a colon?", what, type(object))
  end
  return object[INSIDE]
end

local function open_state(w) return w.handle and w or fail "the world is closed" end
local function state_of(world) return (open_state(inside(world, world_type, "a world"))) end
local function last_error(w) return ffi.string(C.wits_last_error(w.handle)) end

local function check(w, status)
  if status ~= C.WITS_OK then fail("%s", last_error(w)) end
end

local function agent_from(w, handle)
  if handle == 0 then return nil end
  local id = exact(handle)
  local agent = w.agents[id] or setmetatable({ [INSIDE] = { w = w, handle = id } }, agent_type)
  w.agents[id] = agent
  return agent
end

local function handle_in(w, agent)
  local a = inside(agent, agent_type, "an agent")
  return a.w == w and a.handle or fail "the agent is of another world"
end

-- The world's state and the handle, for an agent's method.
local function seat_of(agent)
  local a = inside(agent, agent_type, "an agent")
  return open_state(a.w), a.handle
end

return {
  exact = exact, INSIDE = INSIDE, world_type = world_type, agent_type = agent_type,
  map_type = map_type, inside = inside, open_state = open_state, state_of = state_of,
  last_error = last_error, check = check, agent_from = agent_from, handle_in = handle_in,
  seat_of = seat_of,
}
