---@meta

---@alias wits.Scalar number|string|boolean

---`game` is whatever `setup` returns, or the world if that is nothing.
---@class wits.SceneOptions
---@field name? string default "scene"
---@field setup fun(world: wits.World, play: wits.Play): any spawns the agents, and returns the game
---@field step? fun(game: any, play: wits.Play) the game's own work, before each tick
---@field picture? fun(game: any, play: wits.Play): string|wits.Line[] the game as it stands
---@field live? boolean on a terminal, `wits run` shows its picture in real time
---@field summary? fun(game: any, play: wits.Play): string how it went
---@field parameters? table<string, wits.Scalar> what `--set` may change, with the defaults
---@field results? fun(game: any, play: wits.Play): table<string, wits.Scalar?> a sweep's columns
---@field map? wits.Map|fun(seed: integer, parameters: table): wits.Map the world's, or its maker
---@field brains? table<any, wits.Brain|wits.Act> for a load, besides the brains that `setup` spawns
---@field blackboard? table<string, wits.Value|wits.Key> the world's keys
---@field ticks? integer default 600
---@field dt? number seconds a tick; default 1/60
---@field seed? integer default 0

---@class wits.Span
---@field [1] string
---@field colour? "red"|"green"|"yellow"|"blue"|"magenta"|"cyan"|"white"|"grey"
---@field bold? boolean

---@alias wits.Line string|(string|wits.Span)[]

---A small game. It does not change, and may be played many times.
---@class wits.Scene
---@field name string
---@field ticks integer
---@field dt number
---@field seed integer
---@field live boolean
---@field parameters table<string, any> the defaults
local Scene = {}

---@class wits.PlayOptions
---@field ticks? integer in place of the scene's
---@field seed? integer in place of the scene's
---@field parameters? table<string, wits.Scalar> in place of the scene's defaults
---@field from? string what `play:save` returned, to go on from
---@field on_note? fun(text: string, play: wits.Play) is told of each `play:note`
---@field world? wits.WorldOptions such as `trace` and `on_error`; not `seed` or `blackboard`

---Makes a world and sets the game up. With `from`, also returns the report; or nil and why.
---@param options? wits.PlayOptions
---@return wits.Play
---@return any
function Scene:start(options) end

---Starts the scene and plays it to its end. Prints nothing.
---@param options? wits.PlayOptions
---@return wits.Play
---@return any
function Scene:play(options) end

---One playing of a scene.
---@class wits.Play
---@field world wits.World
---@field game any
---@field seed integer
---@field dt number
---@field parameters table<string, any> the scene's, as chosen for this play
---@field ticks integer how many have been played
local Play = {}

---Steps the game, then ticks the world.
---@return boolean ticked false once the ticks are used up, or the play is stopped
function Play:tick() end

---Ends the play early. From `step`, that tick is not played.
function Play:stop() end

---The world, the ticks and the game, which must be plain data. Between ticks only.
---@return string
function Play:save() end

---Tells of something that happened in the game. `wits run` prints it in the story.
---@param text string
function Play:note(text) end

---@return string? picture nil if the scene draws none
function Play:picture() end

---The picture with its colours.
---@return wits.Span[][]? lines
function Play:lines() end

---@return string? summary nil if the scene has none
function Play:summary() end

---@return table<string, any>? results nil if the scene has none
function Play:results() end
