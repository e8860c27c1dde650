---@meta wits.cli.films

---The command's side of the inspector's page. Not public.
---@class wits.cli.films
---@field compresses true? the command was built with zlib
local films = {}

---@class wits.cli.Page
---@field add_error fun(self, message: string, cause: string, traceback: string?) an earlier one
---@field shoot fun(self, tick: integer) takes the world as it stands
---@field finish fun(self, title: string): string the whole page, with the profile

---Films and profiles a world from now on. Close the page before the reel.
---@param subject wits.World|wits.cli.Reel a reel is a game's, and has been started
---@param title string
---@param script string? a scene's file
---@return wits.cli.Page
function films.begin(subject, title, script) end

return films
