---@meta wits.cli.profiles
-- The command's side of profiles, in src/cli/profiles.c. Not public. Times are in nanoseconds.

local profiles = {}

---@class wits.cli.ProfilePart
---@field kind "engine"|"scene"|"service"|"brain"|"act"|"function"
---@field name string
---@field where string?
---@field calls integer
---@field own integer
---@field total integer

---@class wits.cli.ProfileTotals
---@field [integer] wits.cli.ProfilePart
---@field ticks integer
---@field time integer
---@field slowest integer the number of that tick
---@field slowest_time integer
---@field detailed integer the ticks whose spans are kept
---@field unplaced integer the calls that there was no room to tell apart

---Times the world's ticks from now on. A second call does nothing.
---@param world wits.World
function profiles.start(world) end

---With `where`, the scene's step begins; without, it has ended.
---@param world wits.World
---@param where string?
function profiles.step(world, where) end

---In Chrome's trace format.
---@param world wits.World
---@param title string
---@param for_page boolean? with the spans of fewer ticks
---@return string
function profiles.trace(world, title, for_page) end

---@param world wits.World
---@return wits.cli.ProfileTotals
function profiles.totals(world) end

return profiles
