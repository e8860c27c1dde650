---@meta wits

---A description of something that an agent does. It does not change, and may be used many times.
---Calling an `act`, `action` or `host` leaf gives one with those arguments bound.
---@class wits.Act
---@overload fun(...: any): wits.Act
local Act = {}

---The same act under a name, which shows in paths, stories and `why()`.
---@param name string
---@return wits.Act
function Act:named(name) end

---An act, or an expression, which stands for `wits.check` of it.
---@alias wits.Child wits.Act|string

---An expression over keys, or a function of the agent.
---@alias wits.Formula string|fun(self: wits.Agent): any

---@class wits.Key

---@class wits.Brain
---@field name string

---@class wits
---@field version string
---@field RUNNING userdata what an action's `update` returns in order to go on
---@field curve wits.Curves
---@field game table<string, function> the host's functions, for a script that a world is running
local wits = {}

---@param options? wits.WorldOptions
---@return wits.World
function wits.world(options) end

---@class wits.BrainOptions
---@field extends? wits.Brain gives what is left out; keys, handlers, sensors, senses merge by name
---@field override? table<string, wits.Child|table> changes the inherited root, by its parts' names
---@field name? string default "brain"
---@field blackboard? table<string, wits.Value|wits.Key> its keys, with their defaults
---@field root? wits.Child with none, its agents never tick
---@field on? table<string, fun(self: wits.Agent, payload: any)> event handlers
---@field watch? table<string, fun(self: wits.Agent, new: any, old: any)> told of a key's change
---@field sensors? table<string, wits.Sensor> run as the tick begins, in the order of their names
---@field mover? wits.Mover what its agents can do in voxels; default: only walk
---@field senses? table<string, wits.Sense> likewise, after the sensors
---@field scent? wits.ScentOptions|false what its agents leave where they go
---@field tags? string|string[] what filters know its agents by
---@field remembers? wits.MemoryOptions|false gives its agents a memory
---@field heat_maps? table<string, wits.HeatMap|false> merged by name
---@field open? boolean allows undeclared keys
---@field restart? boolean whether the root starts again after it ends; default true
---@field rate? number turns a second; default 0: every tick

---@param options wits.BrainOptions
---@return wits.Brain
function wits.brain(options) end

---Gives a key's type where a default cannot. With no default, the key starts unset.
---@param type "number"|"integer"|"boolean"|"string"|"vec"|"agent"|"table"|"path"
---@param default? wits.Value
---@return wits.Key
function wits.key(type, default) end

---@class wits.NeedOptions
---@field rate number how much it rises in a second; below 0 it falls
---@field default? number where it starts; without one, at the bound that it moves away from
---@field min? number default 0
---@field max? number default 100

---Declares a number key that moves with game time between bounds, at no cost in a tick.
---@param options wits.NeedOptions
---@return wits.Key
function wits.need(options) end

---Declares a key of a brain that has an age: the seconds since it was last written. With `expires`,
---it returns to its default at that age.
---@param type "number"|"integer"|"boolean"|"string"|"vec"|"agent"|"table"|"path"
---@param default? wits.Value
---@param options? { expires?: number }
---@return wits.Key
function wits.belief(type, default, options) end

---@class wits.Sensor
---@field sense string|fun(self: wits.Agent): any or the name of a host function
---@field every? number seconds between runs; default 0: every tick
---@field into? string the key that takes the result, unless that is nil

---@param x? number
---@param y? number
---@param z? number
---@return wits.Vec
function wits.vec(x, y, z) end

-- Senses

---Sees the agents that are in range, in its cone, and behind no wall.
---@param options wits.SightOptions
---@return wits.Sense
function wits.sight(options) end

---Hears the noises of `make_noise`.
---@param options? wits.HearingOptions
---@return wits.Sense
function wits.hearing(options) end

---Smells the scents of `leave_scent`, and those of brains.
---@param options? wits.SmellOptions
---@return wits.Sense
function wits.smell(options) end

-- Learning

---A table of learned values, to use by hand or in a `wits.learner`.
---@param options wits.QTableOptions
---@return wits.QTable
function wits.qtable(options) end

---Runs one episode: picks among its choices by a table, and teaches the table what follows.
---@param options wits.LearnerOptions
---@return wits.Act
function wits.learner(options) end

-- Leaves

---A coroutine. Returning `false` or `nil` (and why) fails; any other value, or none, succeeds.
---@param name string
---@param fn async fun(self: wits.Agent, ...: any): any, any
---@return wits.Act
function wits.act(name, fn) end

---@class wits.ActionOptions
---@field name? string
---@field start? fun(self: wits.Agent, ...: any): any, any with no `update`, its result is the act's
---@field update? fun(self: wits.Agent, ...: any): any, any `wits.RUNNING`, or ends as an `act` does
---@field stop? fun(self: wits.Agent, reason: wits.Reason, ...: any)
---@field suspend? fun(self: wits.Agent, ...: any) under `resumable`
---@field resume? fun(self: wits.Agent, ...: any) under `resumable`
---@field instant? boolean it ends at once, and leaves a reactive chain's running child alone

---A leaf with no stack, for crowds.
---@param options wits.ActionOptions
---@return wits.Act
function wits.action(options) end

---Something that the game does.
---@param name string
---@return wits.Act
function wits.host(name) end

---Succeeds or fails at once.
---@param condition wits.Formula
---@return wits.Act
function wits.check(condition) end

---Assigns and succeeds at once: `"count = count + 1; world.alarm = true"`.
---@param assignments string
---@return wits.Act
function wits.set(assignments) end

---Succeeds on the first tick at or after its start plus `seconds`.
---@param seconds number
---@return wits.Act
function wits.wait(seconds) end

-- Trees

---@class wits.Children
---@field [integer] wits.Child
---@field name? string

---@class wits.ChainOptions: wits.Children
---@field reactive? boolean begins at the first child on every tick

---Runs its children in turn, until one fails.
---@param children wits.ChainOptions
---@return wits.Act
function wits.sequence(children) end

---Runs its children in turn, until one succeeds.
---@param children wits.ChainOptions
---@return wits.Act
function wits.select(children) end

---A reactive `select`: the first child that applies, looked for on every tick.
---@param children wits.Children
---@return wits.Act
function wits.priority(children) end

---@class wits.ParallelOptions: wits.Children
---@field success? "all"|"any"|integer default "all"
---@field failure? "all"|"any"|integer default "any"

---Runs its children side by side.
---@param children wits.ParallelOptions
---@return wits.Act
function wits.parallel(children) end

---@class wits.RandomOptions: wits.Children
---@field weights? number[] one for each child; a child of weight 0 never runs

---A `select` in weighted random order.
---@param children wits.RandomOptions
---@return wits.Act
function wits.random(children) end

---Runs the case for the value of `input`, and turns to another when that changes. With no such
---case and no `default`, it fails.
---@param input wits.Formula
---@param cases table<string|number|boolean, wits.Child>
---@return wits.Act
function wits.switch(input, cases) end

---Tests `condition` before each tick of `act`; when it is false, cancels `act` and fails.
---@param condition wits.Formula
---@param act wits.Child
---@return wits.Act
function wits.guard(condition, act) end

---Swaps success and failure.
---@param act wits.Child
---@return wits.Act
function wits.invert(act) end

---Succeeds however `act` ends.
---@param act wits.Child
---@return wits.Act
function wits.succeed(act) end

---Fails however `act` ends.
---@param act wits.Child
---@return wits.Act
function wits.fail(act) end

---Runs `act` that many times, or without end, whatever its outcome.
---@param times number
---@param act wits.Child
---@return wits.Act
---@overload fun(act: wits.Child): wits.Act
function wits.loop(times, act) end

---Runs `act` again and again, and succeeds when it fails.
---@param act wits.Child
---@return wits.Act
function wits.until_fail(act) end

---Runs `act` until it succeeds, up to `tries` times.
---@param tries number may be `math.huge`
---@param act wits.Child
---@return wits.Act
function wits.retry(tries, act) end

---Fails for `seconds` after `act` succeeds, or starts. Those of one name share an agent's timer.
---@param seconds number
---@param act wits.Child
---@param options? { from?: "success"|"start", name?: string }
---@return wits.Act
function wits.cooldown(seconds, act, options) end

---Once `seconds` have passed, cancels `act` and fails.
---@param seconds number
---@param act wits.Child
---@return wits.Act
function wits.timeout(seconds, act) end

---Waits `seconds`, then runs `act`.
---@param seconds number
---@param act wits.Child
---@return wits.Act
function wits.delay(seconds, act) end

---Runs `act` to its end once in an agent's life, and fails from then on.
---@param act wits.Child
---@return wits.Act
function wits.once(act) end

---When pre-empted, `act` is suspended, and later goes on. Its timers stand still meanwhile.
---@param act wits.Child
---@param hooks? { suspend?: fun(self: wits.Agent), resume?: fun(self: wits.Agent) }
---@return wits.Act
function wits.resumable(act, hooks) end

---Holds off pre-emption for at most `seconds` from its start.
---@param seconds number
---@param act wits.Child
---@return wits.Act
function wits.uninterruptible(seconds, act) end

---Gives `act` keys of its own, which take their defaults at each start.
---@param keys table<string, wits.Value|wits.Key>
---@param act wits.Child
---@return wits.Act
function wits.scope(keys, act) end

---A place for `agent:swap(name, act)`. It runs `act` until then; with none, it fails.
---@param name string
---@param act? wits.Child
---@return wits.Act
function wits.slot(name, act) end

-- State machines

---A transition is open when all its fields hold.
---@class wits.Transition
---@field to string
---@field when? wits.Formula
---@field held? number seconds that `when` has held
---@field after? number seconds in the state
---@field on? string this round's event
---@field into? string the key that takes its payload
---@field done? "success"|"failure"|"any" how this entry's act has ended
---@field priority? number the highest is tried first; default 0
---@field weight? number|wits.Formula one is drawn among the open weighted ones of a priority
---@field every? number the least seconds between such draws
---@field reenter? boolean lets an `any` transition to the current state enter it again

---@class wits.State
---@field [integer] wits.Transition
---@field run? wits.Child runs once for each entry
---@field enter? fun(self: wits.Agent)
---@field update? fun(self: wits.Agent)
---@field exit? fun(self: wits.Agent)
---@field final? "success"|"failure" entering it ends the machine so
---@field keys? table<string, wits.Value|wits.Key> its own, which take their defaults on entry
---@field every? number for its weighted transitions

---@class wits.MachineOptions
---@field name? string
---@field initial string
---@field states table<string, wits.State>
---@field any? wits.Transition[] from every state
---@field history? boolean after being cancelled, it starts in the state that it was in
---@field every? number for all its weighted transitions

---Inside a machine, the key `state_time` holds the seconds since the current state was entered.
---@param options wits.MachineOptions
---@return wits.Act
function wits.machine(options) end

-- Utility

---@class wits.Curve

---@class wits.Curves
---@field linear fun(slope?: number, offset?: number): wits.Curve defaults 1 and 0
---@field power fun(exponent?: number): wits.Curve default 2
---@field logistic fun(steepness?: number, midpoint?: number): wits.Curve defaults 10 and 0.5
---@field step fun(edge?: number): wits.Curve 1 from the edge on; default 0.5
---@field points fun(keyframes: number[][]): wits.Curve pairs `{ x, y }`, with x rising within 0..1

---@class wits.Consideration
---@field name? string stands for the input in `why()`
---@field input wits.Formula
---@field range? number[] `{ low, high }`, which are mapped to 0 and 1
---@field curve? wits.Curve|fun(x: number): number

---@class wits.Option
---@field [integer] wits.Consideration
---@field name? string by default its act's
---@field run wits.Child
---@field weight? number default 1
---@field priority? number its tier; the highest is tried first
---@field min_time? number seconds from its start for which it stays first in its tier
---@field compensate? boolean
---@field each? wits.Formula gives a list of targets, for each of which it is scored
---@field into? string the key that takes the target

---@class wits.UtilityOptions
---@field [integer] wits.Option
---@field name? string
---@field threshold? number the least score at which an option starts; default 0.1
---@field inertia? number the running option's score is multiplied by 1 more than this
---@field every? number seconds between scorings
---@field pick? "best"|"weighted"
---@field top? integer draws among this many of the best
---@field min_time? number for all its options
---@field compensate? boolean for all its options; default true

---Scores its options, and is a `priority` over them, best first.
---@param options wits.UtilityOptions
---@return wits.Act
function wits.utility(options) end

-- Action planning

---Tests joined by `and` or commas: "armed and not seen and wood >= 3 and at(home) and a ~= b".
---@alias wits.Tests string

---@class wits.Counter
---@field max integer
---@field min? integer default 0
---@field input? wits.Formula by default, the key of its name

---@class wits.DomainAction
---@field name string with any parameters, as in "go(from: place, to: place)"
---@field needs? wits.Tests
---@field gives string such as "built, not has(what), wood - 3, ammo = 6"
---@field cost? number|string|fun(self: wits.Agent, ...: string): number default 1
---@field available? string|fun(self: wits.Agent, ...: string): any
---@field run? wits.Child a leaf gets the arguments
---@field watch? boolean false: once it runs, a change in the facts does not end it
---@field writes? boolean its success writes its effects into keys; by default, as the domain

---@class wits.DomainOptions
---@field name? string
---@field facts? table<integer|string, wits.Formula> names of keys, and `name = condition`
---@field counters? table<string, wits.Counter>
---@field objects? table<string, string[]> by type
---@field types? table<string, string[]> each stands for any of those types of `objects`
---@field predicates? string[] such as "lies(resource, place)"
---@field atoms? string[] true in every start
---@field sense? fun(self: wits.Agent): string[], table<string, string[]>? more atoms and objects
---@field actions wits.DomainAction[]
---@field forbid? (wits.Tests|{ action: string, when: wits.Tests })[] states, and uses of actions
---@field writes? boolean

---@class wits.SearchOptions
---@field fast? boolean takes any plan, usually much sooner
---@field node_limit? integer the most states to hold; default 100,000
---@field memory_limit? integer the most bytes for the search; default 64 MiB
---@field costs? table<string, number|false> by action; false: not available
---@field objects? table<string, string[]> more objects, by type

---Values by name, and a list of atoms. Or an agent, whose facts and costs are read.
---@alias wits.Start table|wits.Agent

---What can be true and what can be done. It does not change, and needs no world.
---@class wits.Domain
---@field name string
local Domain = {}

---@param start wits.Start
---@param goal wits.Tests
---@param options? wits.SearchOptions
---@return wits.Plan? plan
---@return string? why
---@return string? kind
function Domain:plan(start, goal, options) end

---Why the plan does not use an action.
---@param start wits.Start
---@param goal wits.Tests
---@param action string
---@param options? wits.SearchOptions
---@return string
function Domain:why_not(start, goal, action, options) end

---@param options wits.DomainOptions
---@return wits.Domain
function wits.domain(options) end

---@class wits.Goal
---@field goal wits.Tests|fun(self: wits.Agent): wits.Tests? nil: it is not wanted
---@field name? string by default, its tests
---@field when? wits.Formula it is wanted while this holds; by default, always
---@field priority? number the highest is chosen; default 0
---@field score? number|wits.Formula decides within a priority; default 0

---@class wits.PlannerOptions
---@field domain wits.Domain
---@field goal? wits.Tests|fun(self: wits.Agent): wits.Tests? the only one
---@field goals? wits.Goal[]
---@field name? string
---@field tries? integer failures in a row that set a step aside; default 2
---@field set_aside? number for this many seconds; default 5
---@field patience? number seconds for a step's effects to show; default 0: until the next turn
---@field back_off? number seconds until a goal with no plan is tried again; default 1, doubling
---@field fast? boolean
---@field node_limit? integer
---@field memory_limit? integer

---Plans for the best goal and runs the steps. It succeeds when that goal holds, and fails when no
---wanted goal has a plan.
---@param options wits.PlannerOptions
---@return wits.Act
function wits.planner(options) end

-- Desires

---@class wits.Desire
---@field name string
---@field run wits.Child its intention
---@field when? wits.Formula it is wanted from when this holds; by default, always
---@field go_on? wits.Formula until this fails; by default, `when`
---@field priority? number the highest is chosen; default 0
---@field score? number|wits.Formula decides within a priority; default 0
---@field reads? string[] expressions; it is evaluated again when the value of one changes

---@class wits.DesiresOptions
---@field [integer] wits.Desire
---@field name? string

---Runs the intention of the best desire that is wanted.
---@param desires wits.DesiresOptions
---@return wits.Act
function wits.desires(desires) end

-- Task networks

---One way to do a compound task: the names of its subtasks, in order.
---@class wits.Method
---@field [integer] string
---@field name? string
---@field when? wits.Formula

---Its methods, best first.
---@class wits.CompoundTask
---@field [integer] wits.Method
---@field later? boolean it is planned only when the steps before it are done

---@class wits.StepTask
---@field run wits.Child
---@field when? wits.Formula must hold as it starts
---@field effect? string assignments that are planned, and made when it succeeds
---@field expect? string assignments that are only planned, as its act or the game makes them

---@class wits.HtnOptions
---@field name? string
---@field root string
---@field tasks table<string, wits.CompoundTask|wits.StepTask|wits.Child>
---@field depth_limit? integer how deep tasks may nest in a plan; default 100
---@field node_limit? integer tasks that one search may try; default 10,000

---Plans by breaking `root` down into steps, and runs them. A better method takes over.
---@param options wits.HtnOptions
---@return wits.Act
function wits.htn(options) end

---Writes a remembered place to a key. Fails if no record fits.
---@param options? wits.RecallOptions
---@return wits.Act
function wits.recall(options) end

---Drops the records that fit, and succeeds.
---@param options? wits.ForgetOptions
---@return wits.Act
function wits.forget(options) end

---Declares a map of numbers that fade, for a brain's `heat_maps`.
---@param options? wits.HeatMapOptions
---@return wits.HeatMap
function wits.heat_map(options) end

---Declares a map that is stamped anew from the agents that fit, for a brain's `heat_maps`.
---@param options wits.InfluenceMapOptions
---@return wits.HeatMap
function wits.influence_map(options) end

---Stamps a heat map, by default at "pos" and with the map's amount and radius.
---@param map string
---@param options? wits.StampOptions
---@return wits.Act
function wits.add_heat(map, options) end

---Empties the cells around a place, or else all of them.
---@param map string
---@param options? { at?: wits.Vec|wits.Formula, radius?: number|wits.Formula }
---@return wits.Act
function wits.clear_heat(map, options) end

---Writes the centre of the hottest cell to a key. Fails if all are cold.
---@param map string
---@param options { into: string, around?: wits.Vec|wits.Formula, within?: number|wits.Formula }
---@return wits.Act
function wits.hottest(map, options) end

---Scores candidate places, and writes the best to a key. Fails if none qualifies.
---@param options wits.FindPlaceOptions
---@return wits.Act
function wits.find_place(options) end

---Reads a planning domain and a problem. A mistake in them gives nil and "name:line: what".
---@param domain string PDDL
---@param problem string PDDL
---@param names? { domain: string?, problem: string? } for messages
---@return wits.Pddl?
---@return string? mistake
function wits.pddl(domain, problem, names) end

---@class wits.Behavior3Options
---@field name? string stands for the tree's file in messages
---@field tree? string the title or the id of one tree of a project
---@field subtree? fun(path: string): table?, string? the decoded tree at a path, or nil and why

---Converts a tree from a behavior3 editor. A mistake in it gives nil and a message.
---@param tree table decoded from JSON
---@param options? wits.Behavior3Options
---@return wits.Brain?
---@return string[]|string notes what could not be kept; or the mistake
function wits.behavior3(tree, options) end

---Describes a small game for `wits run`.
---@param options wits.SceneOptions
---@return wits.Scene
function wits.scene(options) end

---@param options wits.GridOptions
---@return wits.Map
function wits.grid(options) end

---A box of air.
---@param options { size: wits.Vec }
---@return wits.Map
function wits.voxels(options) end

---@param options? { nodes: wits.Vec[]?, links: wits.LinkOptions[]? }
---@return wits.Map
function wits.waypoints(options) end

---@param options wits.MoverOptions
---@return wits.Mover
function wits.mover(options) end

---Searches from the agent's `pos`, under the world's `path_budget`. Fails if there is no path.
---@param options wits.FindPathOptions
---@return wits.Act
function wits.find_path(options) end

return wits
