-- An agent's methods.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local handles = require(HERE .. "handles")
local values = require(HERE .. "values")
local scripting = require(HERE .. "scripts")

local fail, text, number = arguments.fail, arguments.text, arguments.number
local unsigned = arguments.unsigned
local C = require(HERE .. "library").C
local exact, agent_type, inside = handles.exact, handles.agent_type, handles.inside
local last_error, check, seat_of = handles.last_error, handles.check, handles.seat_of
local to_vec, to_value = values.to_vec, values.to_value
local give_fields = require(HERE .. "keys").give_fields
local deliver_log, finish = scripting.deliver_log, scripting.finish
local brain_named = scripting.brain_named

---An agent. Its fields are its keys. There is one such object for each agent.
---@class wits_ffi.Agent
---@field [string] any
local Agent = {}
give_fields(agent_type, Agent, seat_of)
function agent_type.__tostring(agent) return ("agent: %p"):format(agent) end

---False once it has despawned, or its world has closed.
---@return boolean
function Agent:alive()
  local a = inside(self, agent_type, "an agent")
  return a.w.handle ~= nil and C.wits_alive(a.w.handle, a.handle)
end

---What runs, what was passed over, and the values that decided.
---@return string
function Agent:why()
  local w, agent = seat_of(self)
  local why = C.wits_why(w.handle, agent)
  why = why ~= nil and ffi.string(why) or fail("%s", last_error(w))
  deliver_log(w)
  return why
end

---Sends the agent an event, which arrives in the next tick.
---@param name string
---@param payload? wits_ffi.Value
function Agent:send(name, payload)
  local w, agent = seat_of(self)
  check(w, C.wits_send(w.handle, agent, text(name, "an event's name"), to_value(w, payload)))
end

---The game's own id for the agent, which a save keeps: 0 until it is set.
---@return wits_ffi.Integer
function Agent:host_id()
  local w, agent = seat_of(self)
  if not C.wits_alive(w.handle, agent) then fail "the agent has despawned" end
  return exact(C.wits_host_id(w.handle, agent))
end

---@param id wits_ffi.Integer
function Agent:set_host_id(id)
  local w, agent = seat_of(self)
  check(w, C.wits_set_host_id(w.handle, agent, unsigned(id, "a host id")))
end

---@param rate number turns a second; 0 is a turn on every tick
function Agent:set_rate(rate)
  local w, agent = seat_of(self)
  check(w, C.wits_set_rate(w.handle, agent, number(rate, "the rate")))
end

---Cancels what it does and gives it another brain. Its keys stay.
---@param brain string
function Agent:swap(brain)
  local w, agent = seat_of(self)
  finish(w, C.wits_swap_brain(w.handle, agent, brain_named(w, brain)))
end

local function make_noise(w, source, place, loudness, kind)
  check(w, C.wits_make_noise(w.handle, source, to_vec(place, "the place"),
    number(loudness, "the loudness"), kind and text(kind, "the kind") or nil))
end

---Makes a noise of its own, which is heard as the next tick begins.
---@param place wits_ffi.Place
---@param loudness number how far it carries
---@param kind? string
function Agent:make_noise(place, loudness, kind)
  local w, agent = seat_of(self)
  make_noise(w, agent, place, loudness, kind)
end

return { make_noise = make_noise }
