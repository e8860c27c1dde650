-- A knight comes to a troll's bridge. The troll plans with a task network.
--   wits run examples/troll

local wits = require "wits"
local troll = require "troll"

local KNIGHT_COMES_AT = 3

return wits.scene {
  name = "The troll's bridge",
  ticks = 40,
  dt = 0.5,
  parameters = { knight_health = 3 },

  setup = function(world)
    return { world = world, troll = world:spawn(troll) }
  end,

  step = function(game, play)
    if not game.troll.sees_knight and game.world:now() >= KNIGHT_COMES_AT then
      game.troll.sees_knight, game.troll.knight_health = true, play.parameters.knight_health
      play:note("A knight rides up.")
    end
  end,

  summary = function(game, play)
    return ("The knight has %g of %g health left.")
      :format(game.troll.knight_health, play.parameters.knight_health)
  end,

  results = function(game) return { health_left = game.troll.knight_health } end,
}
