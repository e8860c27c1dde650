-- A world's methods.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local libwits = require(HERE .. "library")
local handles = require(HERE .. "handles")
local values = require(HERE .. "values")
local fields = require(HERE .. "keys")
local scripting = require(HERE .. "scripts")

local fail, text, number = arguments.fail, arguments.text, arguments.number
local unsigned, options_of = arguments.unsigned, arguments.options_of
local sorted_names = arguments.sorted_names
local C, enum = libwits.C, libwits.enum
local vec_from = require(HERE .. "vec").vec_from
local exact, INSIDE, world_type = handles.exact, handles.INSIDE, handles.world_type
local map_type, inside, state_of = handles.map_type, handles.inside, handles.state_of
local check, agent_from, handle_in = handles.check, handles.agent_from, handles.handle_in
local to_value, value_from = values.to_value, values.value_from
local write_key, give_fields = fields.write_key, fields.give_fields
local deliver_log, outcome, finish = scripting.deliver_log, scripting.outcome, scripting.finish
local with_scripts, brain_named = scripting.with_scripts, scripting.brain_named
local make_noise = require(HERE .. "agent").make_noise
local set_map = require(HERE .. "map").set_map

local LAYER_NAMES = "label facing path sight memory heat squad job"
local LAYERS = enum("wits_layer", "WITS_LAYER_", LAYER_NAMES)
local REASONS =
  enum("wits_reason", "WITS_REASON_", "success failure cancelled error despawned reloaded")

---A world owns agents, time and events. Its fields are its keys.
---@class wits_ffi.World
---@field [string] any
local World = {}
give_fields(world_type, World, function(world) return state_of(world), 0 end)
function world_type.__tostring(world) return ("world: %p"):format(world) end

local function reload_flags(options)
  return options_of(options, "finish").finish and C.WITS_RELOAD_FINISH or 0
end

---Runs one of the world's `scripts`, and keeps the brains that it returns by their names.
---@param path string
function World:load_file(path)
  local w = with_scripts(self)
  finish(w, C.wits_load_file(w.handle, text(path, "the path")))
end

---@param name string stands for its path
---@param source string
function World:load_string(name, source)
  local w = with_scripts(self)
  finish(w, C.wits_load_string(w.handle, text(name, "the name"), text(source, "the source")))
end

---Reads the script and its modules again, and swaps its brains under their living agents; or
---changes nothing, and says why.
---@param path string
---@param options? { finish: boolean? } running coroutines go on in their old code
---@return true? reloaded
---@return string? message
function World:reload_file(path, options)
  local w = with_scripts(self)
  return outcome(w, C.wits_reload_file(w.handle, text(path, "the path"), reload_flags(options)))
end

---@param name string
---@param source string
---@param options? { finish: boolean? }
---@return true? reloaded
---@return string? message
function World:reload_string(name, source, options)
  local w = with_scripts(self)
  return outcome(w, C.wits_reload_string(w.handle, text(name, "the name"),
    text(source, "the source"), reload_flags(options)))
end

---@param brain string its name
---@param keys? table<string, wits_ffi.Value> written to the new agent
---@return wits_ffi.Agent
function World:spawn(brain, keys)
  local w, names, made = state_of(self), sorted_names(keys), ffi.new "wits_agent[1]"
  check(w, C.wits_spawn(w.handle, brain_named(w, brain), made))
  local written, problem = pcall(function()
    for _, name in ipairs(names) do write_key(w, made[0], name, (keys or {})[name]) end
  end)
  if not written then
    C.wits_despawn(w.handle, made[0])
    fail("%s", problem)
  end
  return assert(agent_from(w, made[0]))
end

---Safe to call twice.
---@param agent wits_ffi.Agent
function World:despawn(agent)
  local w = state_of(self)
  finish(w, C.wits_despawn(w.handle, handle_in(w, agent)))
end

---Moves time on and runs the agents.
---@param dt number seconds
function World:tick(dt)
  local w = state_of(self)
  finish(w, C.wits_tick(w.handle, number(dt, "dt")))
end

---Game time, in seconds.
---@return number
function World:now() return (C.wits_now(state_of(self).handle)) end

---The same for the same scripts, seed and inputs.
---@return wits_ffi.Integer
function World:hash()
  local w, hash = state_of(self), ffi.new "uint64_t[1]"
  finish(w, C.wits_hash(w.handle, hash))
  return exact(hash[0])
end

---A new list, in running order.
---@return wits_ffi.Agent[]
function World:agents()
  local w, list = state_of(self), {}
  local count = tonumber(C.wits_agents(w.handle, nil, 0))
  local found = ffi.new("wits_agent[?]", count)
  C.wits_agents(w.handle, found, count)
  for i = 1, count do list[i] = agent_from(w, found[i - 1]) end
  return list
end

---@class wits_ffi.Command
---@field kind "start"|"cancel"
---@field id wits_ffi.Integer the same in a start and in its cancel
---@field agent wits_ffi.Agent
---@field host_id wits_ffi.Integer the agent's, which may be gone by now
---@field name string
---@field args { [integer]: any, n: integer }
---@field resumed? boolean of a start: it goes on after a suspension or a load
---@field reason? string of a cancel

---Takes the starts and cancels of `wits.host` acts, oldest first.
---@return wits_ffi.Command[]
function World:commands()
  local w, list = state_of(self), {}
  while true do
    local c = C.wits_next_command(w.handle)
    if c == nil then return list end
    local command = { id = exact(c.id), agent = agent_from(w, c.agent), host_id = exact(c.host_id),
                      name = ffi.string(c.name), args = { n = tonumber(c.arg_count) } }
    for i = 1, command.args.n do command.args[i] = value_from(w, c.args[i - 1]) end
    if c.kind == C.WITS_COMMAND_START then
      command.kind, command.resumed = "start", c.resumed
    else
      command.kind, command.reason = "cancel", REASONS[tonumber(c.reason)]
    end
    list[#list + 1] = command
  end
end

---Ends a command, as its agent sees on its next turn. A stale id is ignored.
---@param id wits_ffi.Integer
---@param succeeded boolean
---@param value? wits_ffi.Value the result, or why it failed
function World:complete(id, succeeded, value)
  local w = state_of(self)
  if type(succeeded) ~= "boolean" then fail "a command is completed with true or false" end
  check(w, C.wits_complete(w.handle, unsigned(id, "a command's id"),
    succeeded and C.WITS_SUCCESS or C.WITS_FAILURE, to_value(w, value)))
end

---Takes what agents have emitted, oldest first. What a tick leaves is dropped as the next begins.
---@return { agent: wits_ffi.Agent, host_id: wits_ffi.Integer, name: string, payload: any }[]
function World:emitted()
  local w, list = state_of(self), {}
  while true do
    local c = C.wits_next_event(w.handle)
    if c == nil then return list end
    list[#list + 1] = { agent = agent_from(w, c.agent), host_id = exact(c.host_id),
                        name = ffi.string(c.name), payload = value_from(w, c.payload) }
  end
end

---Makes a noise, which is heard as the next tick begins.
---@param place wits_ffi.Place
---@param loudness number how far it carries
---@param kind? string
function World:make_noise(place, loudness, kind)
  make_noise(state_of(self), 0, place, loudness, kind)
end

---@param map wits_ffi.GridOptions? nil leaves the world with no map
function World:set_map(map) set_map(state_of(self), map) end

---Works on whichever map the world has at the time.
---@return wits_ffi.Map
function World:map() return setmetatable({ [INSIDE] = state_of(self) }, map_type) end

---A line, or a label.
---@class wits_ffi.Shape
---@field layer string
---@field agent? wits_ffi.Agent
---@field from wits_ffi.Vec
---@field to? wits_ffi.Vec of a line
---@field text? string of a label

---Lines and labels for a debug overlay: those of one agent, or of the whole world.
---@param agent? wits_ffi.Agent
---@param layers? string|string[] by default, all
---@return wits_ffi.Shape[]
function World:overlay(agent, layers)
  local w, mask, list = state_of(self), layers and 0 or -1, {}
  for _, name in ipairs(type(layers) == "table" and layers or { layers }) do
    local layer = LAYERS[text(name, "a layer")]
      or fail('no layer "%s"; there are: %s', name, (LAYER_NAMES:gsub(" ", ", ")))
    mask = require("bit").bor(mask, layer)
  end
  local shapes, count = ffi.new "const wits_shape *[1]", ffi.new "size_t[1]"
  local only = agent and handle_in(w, agent) or 0
  check(w, C.wits_overlay(w.handle, only, mask % 2 ^ 32, shapes, count))
  for i = 1, tonumber(count[0]) do
    local c = shapes[0][i - 1]
    list[i] = { layer = LAYERS[c.layer], agent = agent_from(w, c.agent), from = vec_from(c.from) }
    if c.text ~= nil then list[i].text = ffi.string(c.text) else list[i].to = vec_from(c.to) end
  end
  return list
end

---Raises an error, with its path, for a value that is not plain data.
---@return string bytes
function World:save()
  local w, bytes, size = state_of(self), ffi.new "const void *[1]", ffi.new "size_t[1]"
  local status = C.wits_save(w.handle, bytes, size)
  local saved = status == C.WITS_OK and ffi.string(bytes[0], size[0]) or ""
  finish(w, status)
  return saved
end

---Despawns everyone and brings back the saved agents; or changes nothing, and says why. The
---scripts must be loaded first.
---@param bytes string
---@return true? loaded
---@return string? message
function World:load(bytes)
  local w = state_of(self)
  if type(bytes) ~= "string" then fail("a save must be a string, not %s", type(bytes)) end
  w.keys = {}
  return outcome(w, C.wits_load(w.handle, bytes, #bytes, nil))
end

---Despawns everyone and frees the world. Safe to call twice.
function World:close()
  local w = inside(self, world_type, "a world")
  local handle = w.handle
  if not handle then return end
  w.handle = nil
  C.wits_world_destroy(ffi.gc(handle, nil))
  deliver_log(w)
end
