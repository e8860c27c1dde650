-- Two days at a market, in several styles at once: a baker with a daily schedule, her customers,
-- and an ogre who fights a knight in three phases.
--   wits run examples/market

local wits = require "wits"
local baker = require "baker"
local customer = require "customer"
local ogre = require "ogre"

local HOUR = 30 -- ticks
local OGRE_COMES_AT = (24 + 10) * HOUR

local knight = wits.brain {
  name = "knight",
  blackboard = { name = "Knight", pos = wits.vec(20, 5), speed = 3, health = 150 },
  root = wits.priority {
    wits.attack("world.ogre", { range = 1.5, damage = 20 }):named "strike",
    wits.chase("world.ogre"):named "charge",
    wits.wait(math.huge):named "watch",
  },
}

return wits.scene {
  name = "The market",
  ticks = 48 * HOUR,
  dt = 0.1,
  blackboard = { hour = 0, shop = wits.key "agent", ogre = wits.key "agent" },
  brains = { ogre }, -- a loaded game needs the brains that come later

  setup = function(world)
    local game = { world = world, baker = world:spawn(baker), knight = world:spawn(knight) }
    for _, name in ipairs { "Cal", "Dot", "Eve" } do
      world:spawn(customer, { name = name })
    end
    return game
  end,

  step = function(game, play)
    game.world.hour = play.ticks // HOUR % 24
    if play.ticks == OGRE_COMES_AT then
      game.world.ogre = game.world:spawn(ogre, { foe = game.knight })
    end
    for _, event in ipairs(game.world:emitted()) do
      play:note(event.payload)
    end
  end,

  summary = function(game)
    return ("Berta has sold %d loaves. The knight has %d health left."):format(game.baker.gold,
      game.knight.health)
  end,
}
