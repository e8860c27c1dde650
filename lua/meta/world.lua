---@meta

---What a key or a payload can hold.
---@alias wits.Value nil|boolean|number|string|wits.Vec|wits.Agent|table

---@class wits.Error
---@field message string the whole report: the cause, the agent, the act and the traceback
---@field cause string the error's own text, with its file and line
---@field agent wits.Agent?
---@field path string? of the act
---@field traceback string?

---@class wits.WorldOptions
---@field seed? integer default 0
---@field blackboard? table<string, wits.Value|wits.Key> the world's keys, with their defaults
---@field on_error? fun(err: wits.Error) without it, `tick` finishes, then raises the first error
---@field instruction_budget? integer for one act in one tick; default 10,000,000; 0: no limit
---@field turn_budget? integer agents that may run in one tick; default 0: no limit
---@field plan_budget? integer work for all planners in one tick; default 250,000; 0: no limit
---@field job_budget? integer pairs that a job board weighs in one tick; default 40,000; 0: no limit
---@field path_budget? integer work for all path searches in one tick; default 500,000; 0: no limit
---@field map? wits.Map
---@field tick_path? "tuned"|"portable"|"plain" how agents are run; all give the same results
---@field trace? boolean keeps starts and endings for `world:trace()`

---A world owns agents, time and events. Its fields are its keys, which win over methods.
---@class wits.World
---@field [string] any
local World = {}

---@param brain wits.Brain
---@param keys? table<string, wits.Value> in place of the defaults
---@return wits.Agent
function World:spawn(brain, keys) end

---Safe from anywhere, and twice.
---@param agent wits.Agent
function World:despawn(agent) end

---Moves time on, delivers events, fires timers, then runs the agents.
---@param dt number seconds
function World:tick(dt) end

---Game time, in seconds.
---@return number
function World:now() end

---A new list, in running order.
---@return wits.Agent[]
function World:agents() end

---@return wits.Map?
function World:map() end

---@param map wits.Map? nil leaves the world with none
function World:set_map(map) end

---The same for the same scripts, seed and inputs.
---@return integer
function World:hash() end

---@class wits.Difference
---@field message string the first thing that differs, in words
---@field agent integer? the id of its agent
---@field key string?
---@field path string? of its act
---@field hashed boolean? only a hash of it differs: no key does, nor which acts run
---@field count integer how many things differ
---@field others string[] the next few, in words

---Where two worlds differ; nil if their hashes are the same.
---@param other wits.World
---@return wits.Difference?
function World:compare(other) end

---Stands in for the game. An act serves `wits.host(name)`, and a leaf gets its arguments. A
---function serves `wits.game[name](...)`, and where no act does, `wits.host(name)` too, as a
---coroutine `fn(self, ...)`. A stand-in's `return true, value` gives the host act's result, which
---`self:run` returns.
---@param name string
---@param stand_in wits.Act|function
function World:provide(name, stand_in) end

---Takes what agents have emitted, oldest first. What a tick leaves is dropped as the next begins.
---@return { agent: wits.Agent, name: string, payload: wits.Value }[]
function World:emitted() end

---@class wits.TraceEntry
---@field step "start"|"suspend"|"resume"|wits.Reason
---@field agent wits.Agent
---@field kind string
---@field name string?
---@field path string
---@field where string "file:line"
---@field tick integer
---@field time number

---With `trace = true`: takes the starts and endings since the last call. Acts that only tested
---conditions and ended at once are left out.
---@return wits.TraceEntry[]
function World:trace() end

---@alias wits.Layer "label"|"facing"|"path"|"sight"|"memory"|"heat"|"squad"|"job"

---A line, or a label.
---@class wits.Shape
---@field layer wits.Layer
---@field agent? wits.Agent
---@field from wits.Vec
---@field to? wits.Vec of a line
---@field text? string of a label

---Lines and labels for a debug overlay: those of one agent, or of the whole world.
---@param agent? wits.Agent
---@param layers? wits.Layer|wits.Layer[] by default, all
---@return wits.Shape[]
function World:overlay(agent, layers) end

---What the world's planners have asked for so far, and how many questions wait for an answer.
---@return { searches: integer, hits: integer, work: integer, waiting: integer }
function World:plan_stats() end

---Despawns everyone. A `<close>` variable does the same.
function World:close() end

---The key's value, or `default` if it is unset.
---@param key string
---@param default? any
---@return any
function World:get(key, default) end

---Whether the key is set. An undeclared key is not.
---@param key string
---@return boolean
function World:has(key) end

---Unsets a key.
---@param key string
function World:remove(key) end

---Unsets every key.
function World:clear() end

---A position or a direction. It does not change; `==` compares its parts.
---@class wits.Vec
---@field x number
---@field y number
---@field z number
---@operator add(wits.Vec): wits.Vec
---@operator sub(wits.Vec): wits.Vec
---@operator mul(number): wits.Vec
---@operator div(number): wits.Vec
---@operator unm: wits.Vec
local Vec = {}

---@return number
function Vec:length() end

---@param other wits.Vec
---@return number
function Vec:distance(other) end

---@param other wits.Vec
---@return number
function Vec:dot(other) end

---Of length 1; a zero vec stays zero.
---@return wits.Vec
function Vec:normalized() end

---The point `step` nearer to `goal`, and `goal` itself once that is within reach.
---@param goal wits.Vec
---@param step number
---@return wits.Vec
function Vec:towards(goal, step) end

---The agents whose `pos` is within the radius, nearest first.
---@param place wits.Vec|wits.Agent
---@param radius number
---@param filter? wits.Filter
---@return wits.Agent[]
function World:near(place, radius, filter) end

---Makes a noise, which is heard as the next tick begins.
---@param place wits.Vec|wits.Agent
---@param loudness number how far it carries, at a falloff of 1
---@param kind? string
function World:make_noise(place, loudness, kind) end

---Puts down a scent.
---@param place wits.Vec|wits.Agent
---@param strength number up to 100
---@param kind? string
---@param options? { fade?: number, spread?: number } strength and cells a second; default 1 and 4
function World:leave_scent(place, strength, kind, options) end
