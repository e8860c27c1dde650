---@meta wits.native

---The C half of the library, for its Lua half alone. Not public.
---@class wits.native
---@field version string
---@field RUNNING userdata
---@field game table<string, function>
---@field vec fun(x?: number, y?: number, z?: number): wits.Vec
---@field assign fun(costs: number[][]): (integer|false)[], number
---@field qtables table<string, wits.QTable> the last that was made with each name
---@field qtable_methods table<string, function>
---@field read_data? fun(path: string, ending: string): string?, string? only in the sandbox
---@field agent_methods table<string, function> which an agent's keys may hide
---@field maps table<string, function> what lua/wits/maps.lua builds on
---@field file_to_replace? fun(path: string): string? links followed; nil if it is no plain file
---@field sync_file fun(file: file*): true?, string? returns once its bytes are on the disk
---@field rename? fun(old: string, new: string): true?, string? where os.rename replaces no file
local native = {}

---An act as its constructor hands it over: its children, and its kind's parameters by name.
---@class wits.Spec
---@field kind string
---@field name? string
---@field where? string
---@field [integer] wits.Act
---@field [string] any

---@class wits.KeySpec
---@field name string
---@field type string
---@field default any
---@field watcher? function
---@field rate? number with `least` and `most`: how it drifts
---@field least? number
---@field most? number
---@field read_only? true
---@field expires? number makes it a belief; may be infinite

---Wraps `fn` so that it gets its caller's "file:line" before its arguments, even in a tail call.
---@param fn fun(where: string, ...: any): ...
---@return function
function native.located(fn) end

---Whether this is what `require` returns after a module: where it found it.
---@param value any
---@return boolean
function native.is_origin(value) end

---@param spec wits.Spec
---@return wits.Act
function native.seal(spec) end

---@param value any
---@return wits.Spec? spec nil if `value` is no act
function native.unseal(value) end

---A kind that is only ever a part of another act is a holder if it runs an act of its own, as an
---option does, and otherwise a detail, as a consideration is.
---@param kind string
---@return "act"|"holder"|"detail"
function native.role(kind) end

---Gives acts their methods and their call.
---@param methods table<string, function>
---@param call function
---@param check fun(where: string, condition: wits.Formula): wits.Act
---@param bind fun(stand_in: any, host: wits.Spec, chooses: boolean): wits.Act
function native.equip(methods, call, check, bind) end

---"act", "brain", "world", "agent", "qtable" or "vec", or else what `type` says.
---@param value any
---@return string
function native.type(value) end

---The candidate that a misspelt name was meant to be, if any is near.
---@param name string
---@param candidates string[]
---@return string?
function native.nearest(name, candidates) end

---Sorts strings in byte order, whatever the locale.
---@param a string
---@param b string
---@return boolean
function native.before(a, b) end

---@param spec table
---@return wits.Brain
function native.brain(spec) end

---@param spec table
---@return wits.World
function native.world(spec) end

---Saves the world and loads it, so that neither scripts nor the host hear of it. Handles go on
---working, and tables stay the same ones. Raises as `world:save` does.
---@param world wits.World
---@return true? loaded
---@return wits.LoadReport|string report
function native.load_seamlessly(world) end

---@param spec table checked wits.QTableOptions
---@return wits.QTable
function native.qtable(spec) end

---@param state wits.QState
---@return string
function native.state_name(state) end

---Stands in for every host act that nobody provides. `choose` is asked once for each use in a
---brain, and its act is then treated as `world:provide` would.
---@param world wits.World
---@param choose fun(name: string): wits.Act|function
function native.provide_rest(world, choose) end

---As agent:job(), which a key named `job` would hide.
---@param agent wits.Agent
---@return wits.Job
function native.job_of(agent) end

---Works an expression out for an agent, as it stands.
---@param agent wits.Agent
---@param condition string
---@return boolean
---@return wits.Value
function native.holds(agent, condition) end

---Gives the packed answer to a packed question, or the words of why it does not use an action.
---@param domain string packed
---@param question string
---@param price fun(action: integer, ...: string): number? nil for the declared cost
---@param action? integer from 0
---@return string
function native.plan(domain, question, price, action) end

---Reads the texts, and with `options` plans as `wits.Pddl` does. Bad texts give nil and a message.
---@param domain string
---@param problem string
---@param domain_name string
---@param problem_name string
---@param options? wits.PddlOptions
---@return any, string?, string?
function native.pddl(domain, problem, domain_name, problem_name, options) end

---The shortest length, or -1, of each query in Moving AI texts. Bad texts give nil and a message.
---@param map string
---@param queries string
---@param map_name string
---@param queries_name string
---@return number[]?, string?
function native.path_lengths(map, queries, map_name, queries_name) end

---As `world:save`, with the parts of a scene's play.
---@param world wits.World
---@param note string
---@param game table
---@param unread table
---@return string
function native.save_play(world, note, game, unread) end

---As `world:load`. It also fills the two tables, even if it is then refused.
---@param world wits.World
---@param bytes string
---@param brains (wits.Brain|wits.Act)[]
---@param options table?
---@param game table
---@param unread table
---@return true?, any
function native.load_play(world, bytes, brains, options, game, unread) end

---@param world wits.World any; it is not changed
---@param bytes string a play's save
---@return string? note
---@return string? problem
function native.play_note(world, bytes) end

---As `world:emitted`, but takes none. The field `old` counts those that the next tick would drop.
---@param world wits.World
---@return table
function native.unread(world) end

---Puts these in place of the world's unread events.
---@param world wits.World
---@param unread table
function native.restore_unread(world, unread) end

---An agent's timers, reservations and tokens, in words such as 'the timer "bell"'.
---@param agent wits.Agent
---@return table<string, true>
function native.holdings(agent) end

---Whether this is a world that is open, and is not running its scripts.
---@param world any
---@return boolean
function native.can_tick(world) end

---From now on, acts count their starts and failures.
function native.cover() end

---@class wits.Tally
---@field brain string
---@field path string
---@field where string
---@field kind string
---@field name string?
---@field starts integer
---@field failures integer errors included

---One for each act of each tree that was compiled since `cover`, stand-ins aside.
---@return wits.Tally[]
function native.coverage() end

---As `world:reload`, but the world need not have had any of the brains. Each of `old` that has a
---namesake among them stands for that from now on.
---@param world wits.World
---@param brains wits.Brain[]
---@param old wits.Brain[]
---@return true? reloaded
---@return wits.LoadReport|string report or the message
function native.reload(world, brains, old) end

---@class wits.Wait
---@field method "yield"|"wait"|"receive"|"await"|"run"
---@field step string? the innermost that it is in
---@field where string? "file:line"; a save has it only if its world was logging rewinds

---A loaded coroutine's run from its top to its first wait.
---@class wits.Rewind
---@field agent wits.Agent
---@field name string?
---@field path string
---@field where string where the act is made
---@field saved wits.Wait
---@field reached wits.Wait? nil if it ended first
---@field strayed boolean it did not come to the saved wait, on the same line
---@field effects boolean it changed the world's hash, emitted an event or asked for a despawn

---The rewinds since the last call. The first call starts the log, at two hashes of the world for
---each. A load rewinds the coroutines that were in `self:run`, and the next tick the others.
---@param world wits.World
---@return wits.Rewind[]
function native.rewinds(world) end

return native
