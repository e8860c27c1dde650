---@meta wits.cli.inspector

---The live inspector of <wits/inspect.h>, for the command. Not public.
---@class wits.cli.Inspector
local inspector = {}

---It begins paused. A build may lack this function.
---@param world wits.World
---@param title string
---@param port integer
---@param script string the scene's file
---@return wits.cli.Server?
---@return string said its address, or else the problem
function inspector.open(world, title, port, script) end

---@class wits.cli.Server
local Server = {}

---@return boolean tick the game is not paused
function Server:serve() end

function Server:close() end

return inspector
