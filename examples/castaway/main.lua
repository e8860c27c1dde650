-- A castaway builds a raft. Hunger interrupts her, and a shower interrupts her cooking.
--   wits run examples/castaway

local wits = require "wits"
local castaway = require "castaway"

local function step(game, play)
  local world, chosen = play.world, play.parameters
  local raining = world:now() >= chosen.rain_from and world:now() < chosen.rain_until
  if raining ~= world.rain then
    play:note(raining and "It rains, and the fire goes out." or "The rain stops.")
    world.rain, game.agent.fire = raining, false
  end
end

return wits.scene {
  name = "Castaway",
  ticks = 300,
  dt = 0.1,
  blackboard = { rain = false },
  parameters = { rain_from = 11, rain_until = 16 },
  setup = function(world) return { agent = world:spawn(castaway.brain) } end,
  step = step,
  summary = function(game)
    return ("She has %s raft, and is %.0f%% hungry.")
      :format(game.agent.raft and "a" or "no", game.agent.hunger)
  end,
  results = function(game) return { raft = game.agent.raft, hunger = game.agent.hunger } end,
}
