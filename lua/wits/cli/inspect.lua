-- `wits run --inspect`: serves the live inspector, which says when the play may tick.

local exit = require "wits.cli.exit"
local inspector = require "wits.cli.inspector"
local system = require "wits.cli.system"

-- The page is answered this often while the play waits.
local NAP = 0.01

---@class wits.cli.Inspect
---@field port integer
---@field file string the scene's
---@field server wits.cli.Server?
---@field address string?
local Inspect = {}
Inspect.__index = Inspect

---The play begins paused, so that nothing happens before the page is open.
---@param scene wits.Scene
---@param play wits.Play
function Inspect:open(scene, play)
  local server, said = inspector.open(play.world, scene.name, self.port, self.file)
  self.server, self.address = server or exit.refuse("--inspect: %s", said), said
  require "wits.cli.profile".count_step(play)
  io.stdout:flush()
  io.stderr:write("wits: paused; open the inspector at " .. said .. "\n")
end

---In place of a sleep.
---@param seconds number
function Inspect:sleep(seconds)
  local due = system.clock() + seconds
  while due - system.clock() > NAP do
    self.server:serve()
    system.sleep(NAP)
  end
  system.sleep(due - system.clock())
end

---Returns once the next tick is allowed.
---@param meanwhile fun()
---@return true
function Inspect:hold(meanwhile)
  while not self.server:serve() do
    meanwhile()
    system.sleep(NAP)
  end
  return true
end

function Inspect:__close()
  if self.server then
    self.server:close()
  end
end

---@param port integer?
---@param file string
---@return wits.cli.Inspect
return function(port, file)
  if not inspector.open then
    exit.refuse("--inspect needs libmicrohttpd (Debian: libmicrohttpd-dev); install it, and "
      .. "configure and build Wits again")
  end
  return setmetatable({ port = port or 0, file = file }, Inspect)
end
