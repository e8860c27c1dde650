---@meta

---@alias wits.Move "walk"|"jump"|"climb"|"fall"|"swim"|"fly"
---@alias wits.Voxel "air"|"solid"|"water"|"ladder"

---@class wits.CellOptions
---@field cost? number from 0.01 to 1e6, or math.huge for a wall; default 1
---@field opaque? boolean default: only a wall is

---A letter of the grid's legend, a cost, or both a cost and whether it blocks sight.
---@alias wits.Cell string|number|wits.CellOptions

---@class wits.GridOptions
---@field [integer] string rows, from y = 0; an item may hold several lines
---@field legend? table<string, wits.Cell> besides "." for floor and "#" for a wall
---@field neighbours? 4|8 default 8
---@field width? integer with `height`, in place of rows: all floor
---@field height? integer
---@field file? string a Moving AI map, in place of rows

---@class wits.LinkOptions
---@field [integer] integer in wits.waypoints, the two nodes
---@field cost? number default: the link's length
---@field one_way? boolean

---What each move costs for a unit of length. One that is left out cannot be made.
---@class wits.MoverOptions
---@field walk? number|false default 1
---@field jump? number|false
---@field climb? number|false
---@field fall? number|false
---@field swim? number|false
---@field fly? number|false
---@field height? integer the cells that it needs to fit in; default 1
---@field max_fall? number default 3
---@field scales_walls? boolean it climbs sheer walls as well as ladders

---@class wits.Mover

---@class wits.PathStep
---@field to wits.Vec
---@field move wits.Move

---The steps leave out the start. Reading a path key gives a new list.
---@class wits.Path
---@field [integer] wits.PathStep
---@field cost number
---@field partial boolean it ends as near to the goal as can be reached

---@class wits.PathOptions
---@field within? number it is enough to come this near
---@field next_to? boolean ends beside the goal, which may be a wall
---@field partial? boolean with no path, goes as near as it can
---@field smooth? boolean leaves out the steps that a straight line makes needless
---@field mover? wits.Mover

---@class wits.FindPathOptions
---@field to wits.Formula|wits.Vec|wits.Vec[] gives a vec, an agent or a list of those
---@field into string a key declared as wits.key "path"
---@field within? number|wits.Formula
---@field next_to? boolean
---@field partial? boolean
---@field smooth? boolean

---A grid, a box of voxels or a waypoint graph.
---@class wits.Map
local Map = {}

---@param from wits.Vec|wits.Agent
---@param to wits.Vec|wits.Agent|(wits.Vec|wits.Agent)[] of a list, the cheapest to reach
---@param options? wits.PathOptions
---@return wits.Path?
---@return string? why
function Map:path(from, to, options) end

---The next step towards a goal. It is quick for many starts and the same goal.
---@param from wits.Vec|wits.Agent
---@param to wits.Vec|wits.Agent|(wits.Vec|wits.Agent)[]
---@param mover? wits.Mover
---@return wits.PathStep?
---@return number|string cost_or_why of the whole way; 0 at a goal
function Map:flow(from, to, mover) end

---False is certain. So is true, unless some moves go one way only.
---@param from wits.Vec|wits.Agent
---@param to wits.Vec|wits.Agent
---@param mover? wits.Mover
---@return boolean
function Map:connects(from, to, mover) end

---Whether the mover can be there.
---@param place wits.Vec|wits.Agent
---@param mover? wits.Mover
---@return boolean
function Map:admits(place, mover) end

---Whether nothing opaque lies between.
---@param from wits.Vec|wits.Agent
---@param to wits.Vec|wits.Agent
---@return boolean
function Map:sees(from, to) end

---In cells. A grid's z is 0.
---@return wits.Vec
function Map:size() end

---@param place wits.Vec|wits.Agent
---@return number|wits.Voxel|nil cost_or_kind nil outside the map
---@return boolean|integer|nil opaque_or_material
function Map:get(place) end

---@param place wits.Vec|wits.Agent
---@param what wits.Cell|wits.Voxel
---@param material? integer of a voxel: 0 to 255, for the game's own use
function Map:set(place, what, material) end

---Sets a box, corners included.
---@param corner wits.Vec|wits.Agent
---@param opposite wits.Vec|wits.Agent
---@param what wits.Cell|wits.Voxel
---@param material? integer
function Map:fill(corner, opposite, what, material) end

---Adds a waypoint.
---@param place wits.Vec|wits.Agent
---@return integer node
function Map:add(place) end

---Its links go too, and its number is not used again.
---@param node integer
function Map:remove(node) end

---@param from integer
---@param to integer
---@param options? wits.LinkOptions
function Map:link(from, to, options) end

---@param from integer
---@param to integer
---@param options? { one_way: boolean }
function Map:unlink(from, to, options) end

---@param node integer
---@return wits.Vec?
function Map:node(node) end

---@param place wits.Vec|wits.Agent
---@return integer? node
function Map:nearest(place) end
