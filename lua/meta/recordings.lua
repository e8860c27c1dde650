---@meta wits.cli.recordings

---The command's side of recordings. Not public. Commands use wits.cli.player.
local recordings = {}

---@class wits.cli.RecordedScene
---@field named string its file, as the command was given it
---@field beside string the same, from the recording's folder
---@field seed integer?
---@field ticks integer?
---@field arguments string[]

---@class wits.cli.RecordingInfo
---@field version string of Wits
---@field ticks integer
---@field complete boolean it is not cut short
---@field scene wits.cli.RecordedScene? nil: it is a C host's

---@class wits.cli.Progress
---@field ticks integer
---@field edits integer
---@field over boolean
---@field difference wits.Difference?

---@class wits.cli.PlayedAgent
---@field id integer
---@field brain string
---@field name string? what its key `name` holds

---@class wits.cli.Recorder
---@field answer fun(self, question: string, results: string)
---@field marker fun(self): fun() what to call when a tick has ended
---@field finish fun(self, checked: boolean): true?, string?

---@class wits.cli.Reel
---@field start fun(self, edits: string?): wits.cli.Progress?, string? a game's
---@field step fun(self): wits.cli.Progress?, string? a game's
---@field watch fun(self, world: wits.World) a scene's
---@field answer fun(self): string?, string? a scene's next, if it comes before the next tick's end
---@field runs_on fun(self): boolean whether the scene's own end comes next
---@field check fun(self): wits.cli.Progress?, string? compares a scene's world with the next tick's
---@field compare fun(self, other: wits.cli.Reel): wits.cli.Progress?, string?
---@field now fun(self): number
---@field agents fun(self): wits.cli.PlayedAgent[]
---@field inspect fun(self, id: integer): wits.Inspection?
---@field close fun(self)

---Begins a scene's recording. The rest is as in wits.cli.RecordedScene.
---@param world wits.World
---@param stream file*
---@param hash_every integer?
---@param named string
---@param beside string
---@param seed integer?
---@param ticks integer?
---@param ... string
---@return wits.cli.Recorder
function recordings.record(world, stream, hash_every, named, beside, seed, ticks, ...) end

---@param bytes string
---@return wits.cli.Reel?
---@return wits.cli.RecordingInfo|string
function recordings.open(bytes) end

return recordings
