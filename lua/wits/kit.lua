-- The test kit: one agent in a world of its own, with the test in the game's place.

local wits = require "wits"
local failures = require "wits.kit.failures"
local native = require "wits.native"
local options = require "wits.options"

local check, refuse, agent_methods = options.check, options.refuse, native.agent_methods

local DEFAULT_LIMIT = 60 -- seconds
local EARLY = 1e-6 -- a time is due this much before it comes, as for the engine's timers

local OPTIONS = { dt = "amount", provide = "table", world = "table" }
local STATE_STEPS = { start = "enter", suspend = "suspend", resume = "resume" }

---@class wits.kit
local kit = {}

---@class wits.SimulationOptions
---@field dt? number seconds a tick; default 1/60
---@field provide? table<string, wits.Act|function> stand-ins, as for `world:provide`
---@field world? wits.WorldOptions such as `seed` and `blackboard`

---A running host act that nobody provides.
---@class wits.kit.Request
---@field id integer?
---@field name string
---@field args table
---@field outcome? "success"|"failure" once the test has finished it
---@field value any

---@class wits.Simulation
---@field agent wits.Agent
---@field world wits.World
---@field dt number
---@field package _story string[]
---@field package _emitted { name: string, payload: wits.Value }[]
---@field package _requests wits.kit.Request[] the agent's, oldest first
---@field package _last_id integer of a request
local Simulation = { __name = "wits.simulation" }
Simulation.__index = Simulation

---A method that gets its caller's place first.
---@param body fun(where: string, self: wits.Simulation, ...: any): ...
---@return function
local function method(body)
  return native.located(function(where, self, ...)
    if getmetatable(self) ~= Simulation then
      refuse(where, "call a simulation's methods with a colon, as in sim:tick()")
    end
    failures.watch(self)
    return body(where, self, ...)
  end)
end

---Takes the world's news of the agent.
---@param sim wits.Simulation
local function catch_up(sim)
  for _, entry in ipairs(sim.world:trace()) do
    local told = entry.kind == "state" or native.role(entry.kind) == "act" -- others' acts speak
    if entry.name and told and entry.agent == sim.agent then
      local step = entry.kind == "state" and (STATE_STEPS[entry.step] or "exit") or entry.step
      table.insert(sim._story, step .. " " .. entry.name)
    end
  end
  for _, event in ipairs(sim.world:emitted()) do
    if event.agent == sim.agent then
      table.insert(sim._emitted, { name = event.name, payload = event.payload })
    end
  end
end

---@param sim wits.Simulation
local function tick(sim)
  catch_up(sim)
  sim.world:tick(sim.dt)
end

---@param where string
---@param sim wits.Simulation
---@param seconds any
---@return number deadline
local function deadline_after(where, sim, seconds)
  if sim.dt == 0 then
    refuse(where, "time does not pass with a dt of 0; use sim:tick")
  end
  return sim.world:now() + check(where, "the seconds to run for", seconds, "amount") - EARLY
end

---@param where string
---@param sim wits.Simulation
---@param name string
---@return wits.kit.Request
local function request_for(where, sim, name)
  local names = {}
  for _, request in ipairs(sim._requests) do
    if not request.outcome then
      if request.name == name then
        return request
      end
      names[#names + 1] = ('"%s"'):format(request.name)
    end
  end
  local others = #names == 0 and "none is" or "the agent waits for " .. table.concat(names, ", ")
  return refuse(where, 'no host act "%s" is running; %s', name, others) --[[@as any]]
end

---@param sim wits.Simulation
---@param id integer
---@return integer?
local function position_of(sim, id)
  for position, request in ipairs(sim._requests) do
    if request.id == id then
      return position
    end
  end
end

---Other agents' requests are in no list, so they run until they are cancelled. A request is made in
---a step, so that it is found again after a load.
---@param sim wits.Simulation
---@param name string
---@return function
local function stand_in(sim, name)
  ---@async
  return function(self, ...)
    local request = { name = name, args = table.pack(...) }
    if self == sim.agent then
      local id = agent_methods.step(self, "request", function()
        sim._last_id = sim._last_id + 1
        request.id, sim._requests[#sim._requests + 1] = sim._last_id, request
        return request.id
      end)
      request = sim._requests[position_of(sim, id)]
      agent_methods.defer(self, function() table.remove(sim._requests, position_of(sim, id)) end)
    end
    repeat agent_methods.yield(self) until request.outcome
    return request.outcome == "success", request.value
  end
end

---Plays `count` ticks, or one.
---@type fun(self: wits.Simulation, count?: integer)
Simulation.tick = method(function(where, self, count)
  for _ = 1, check(where, "sim:tick: the number of ticks", count or 1, "count") do
    tick(self)
  end
end)

---Ticks until `seconds` of game time have passed.
---@type fun(self: wits.Simulation, seconds: number)
Simulation.run = method(function(where, self, seconds)
  local deadline = deadline_after(where, self, seconds)
  while self.world:now() < deadline do
    tick(self)
  end
end)

---Ticks until a condition holds, and returns the seconds that took. It is an error if that is
---more than `limit`, by default 60.
---@type fun(self: wits.Simulation, condition: wits.Formula, limit?: number): number
Simulation.run_until = method(function(where, self, condition, limit)
  check(where, "sim:run_until: the condition", condition, "formula")
  local is_text = type(condition) == "string"
  local holds = is_text and function(agent) return native.holds(agent, condition) end or condition
  limit = limit or DEFAULT_LIMIT
  local began, deadline = self.world:now(), deadline_after(where, self, limit)
  while not holds(self.agent) do
    if self.world:now() >= deadline then
      refuse(where, "%s did not hold within %g s",
        is_text and options.show(condition) or "the condition", limit)
    end
    tick(self)
  end
  return self.world:now() - began
end)

---The starts and endings of the agent's named acts, such as "start chase" and "cancelled chase".
---A state has "enter chase" and "exit chase".
---@type fun(self: wits.Simulation): string[]
Simulation.story = method(function(_, self)
  catch_up(self)
  return table.move(self._story, 1, #self._story, 1, {})
end)

---What the agent has emitted, oldest first.
---@type fun(self: wits.Simulation): { name: string, payload: wits.Value }[]
Simulation.emitted = method(function(_, self)
  catch_up(self)
  return table.move(self._emitted, 1, #self._emitted, 1, {})
end)

---Begins the story and the emitted events afresh.
---@type fun(self: wits.Simulation)
Simulation.forget = method(function(_, self)
  catch_up(self)
  self._story, self._emitted = {}, {}
end)

---How the root stands: "idle" before its first tick.
---@type fun(self: wits.Simulation): "idle"|"running"|"success"|"failure"|"despawned"
Simulation.status = method(function(_, self)
  if not agent_methods.alive(self.agent) then
    return "despawned"
  end
  local root = self.agent:inspect().root
  return root and root.status or "idle"
end)

---The arguments of a running host act.
---@type fun(self: wits.Simulation, name: string): ...
Simulation.args = method(function(where, self, name)
  local args = request_for(where, self, name).args
  return table.unpack(args, 1, args.n)
end)

---Ends a running host act, the oldest of that name. The agent finds out on its next turn.
---@type fun(self: wits.Simulation, name: string, outcome?: "success"|"failure", value?: wits.Value)
Simulation.finish = method(function(where, self, name, outcome, value)
  outcome = check(where, "sim:finish: the outcome", outcome == nil and "success" or outcome,
    { "success", "failure" })
  local request = request_for(where, self, name)
  request.outcome, request.value = outcome, value
end)

---Spawns an agent of a brain, with `keys` in place of the defaults. For an act, `keys` declares
---the blackboard, and the act runs once.
---@type fun(of: wits.Brain|wits.Child, keys?: table, how?: wits.SimulationOptions): wits.Simulation
kit.simulate = native.located(function(where, subject, keys, given)
  local kind = native.type(subject)
  if kind ~= "brain" and kind ~= "act" and kind ~= "string" then
    refuse(where, "kit.simulate takes a brain or an act, not %s", options.show(subject))
  end
  if native.is_origin(keys) then
    keys = nil
  end
  given = options.read(where, "kit.simulate", given or {}, OPTIONS)
  local settings = options.copy(given.world or {}, { trace = true })

  local sim = { world = wits.world(settings), dt = given.dt or (1 / 60) }
  sim._story, sim._emitted, sim._requests, sim._last_id = {}, {}, {}, 0
  for _, name in ipairs(options.names(given.provide or {})) do
    sim.world:provide(name, given.provide[name])
  end
  native.provide_rest(sim.world, function(name) return stand_in(sim, name) end)
  if kind == "brain" then
    sim.agent = sim.world:spawn(subject, keys)
  else
    local brain = wits.brain { name = "test", blackboard = keys, root = subject, restart = false }
    sim.agent = sim.world:spawn(brain)
  end
  failures.watch(setmetatable(sim, Simulation))
  return sim
end)

---@class wits.PlanCheckOptions
---@field given? table what every start has; the other facts and counters vary
---@field vary? string[] atoms that vary too
---@field count? integer the most starts to try; default 1,000
---@field seed? integer for drawing them, where there are more
---@field search? wits.SearchOptions

---@alias wits.Rule fun(plan: wits.Plan?, start: table, why: string?): any

---Plans from many starts, and returns how many. It is an error if `rule` raises, or returns false
---or nil; returning nothing passes.
---@type fun(of: wits.Domain, goal: string, rule: wits.Rule, how?: wits.PlanCheckOptions): integer
kit.check_plans = native.located((require "wits.kit.plans"))

---@class wits.CancelCheckOptions
---@field restores? string[] the keys to set back, with the world's as "world.NAME"; default all
---@field check? fun(sim: wits.Simulation, tick: integer): any, string? is asked after each cancel
---@field step? fun(sim: wits.Simulation, tick: integer, runs: boolean) is called before each tick
---@field limit? number seconds of the act to try; default 10
---@field dt? number as for `kit.simulate`, like the next two
---@field provide? table<string, wits.Act|function>
---@field world? wits.WorldOptions

---Runs an act again and again, cancelling it one tick later each time, and returns how often. It
---is an error if a cancel leaves something behind. `keys` declares the blackboard, or is a brain.
---@type fun(act: wits.Act, keys?: table|wits.Brain, how?: wits.CancelCheckOptions): integer
kit.check_cancels = native.located(function(...)
  return require "wits.kit.cancels"(kit.simulate, ...)
end)

return kit
