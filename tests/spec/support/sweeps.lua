-- A scene for the specs of sweeps, whose results can be worked out by hand.
local sweeps = {}

-- `score` is seed * gain. `at_start` and `results` are Lua, put into its setup and its results.
function sweeps.scene(at_start, results)
  return ([[
local wits = require "wits"
return wits.scene {
  name = "Sums", ticks = 2,
  parameters = { gain = 1, label = "plain", hard = false },
  setup = function(world, play) %s end,
  results = function(_, play) return { score = play.seed * play.parameters.gain, %s } end,
}]]):format(at_start or "", results or "")
end

-- Adds `read`, `rows` and `shell` to a `command.folder()`.
function sweeps.extend(at)
  function at.read(name)
    local stream <close> = io.open(at.path .. "/" .. name, "rb")
    return stream and stream:read "a"
  end

  -- Without the hashes.
  function at.rows(name)
    return (at.read(name):gsub("0x" .. ("%x"):rep(16), "#"))
  end

  function at.shell(line)
    local pipe = assert(io.popen(("cd '%s' && { %s\n} 2>&1"):format(at.path, line)))
    return pipe:read "a", select(3, pipe:close())
  end

  return at
end

return sweeps
