-- Two guards patrol a yard, and a thief comes for the chest.

local wits = require "wits"
local yard = require "yard"

local vec = wits.vec

local function clatter(self)
  self:make_noise(self, 24)
end

local pick_lock = wits.act("unlock", function(self)
  for i = 1, 10 do
    self:step("clatter " .. i, function() clatter(self) end)
    self:step("pin " .. i, function() self:wait(2) end)
  end
  self.has_gold = true
end)

local stab = wits.attack("foe", { range = 2, damage = 15, on_hit = clatter })

local thief = wits.brain {
  name = "thief",
  tags = "thief",
  blackboard = { name = "Thief", health = 100, has_gold = false, pos = vec(), speed = 1.5,
                 foe = wits.key "agent" },
  senses = { eyes = wits.sight { range = 2, tag = "guard", into = "foe" } },
  root = wits.priority {
    wits.guard("foe", wits.loop(stab):named "stab"),
    wits.sequence { wits.move_to(yard.CHEST):named "sneak", pick_lock },
  },
}

local function setup(world, guard, sight)
  local game = { world = world, guards = {}, trail = {} }
  for i, post in ipairs(yard.POSTS) do
    game.guards[i] = world:spawn(guard, {
      name = post.name, route = post.route, pos = post.route[1], home = yard.BARRACKS,
      sight = sight,
    })
  end
  world:squad { members = game.guards }
  return game
end

local function move_plot_on(game, play)
  if not game.thief and not game.ending and play.ticks >= 60 then
    game.thief = game.world:spawn(thief, { health = play.parameters.thief_health })
    game.thief.pos = vec(1, game.thief:random(1, 11))
    play:note("A thief climbs over the west wall.")
  elseif game.thief and (game.thief.health <= 0 or game.thief.has_gold) then
    game.fell_at = game.thief.health <= 0 and game.thief.pos
    game.ending = game.fell_at and "The thief is down." or "The thief gets away with the gold."
    game.world:despawn(game.thief)
    game.thief, game.dawn = nil, play.ticks + 20
    play:note(game.ending)
  elseif play.ticks == game.dawn then
    play:stop()
  end
end

local function step(game, play)
  move_plot_on(game, play)
  for _, agent in ipairs(game.guards) do
    table.insert(game.trail, agent.pos)
  end
end

local function summary(game)
  local parts = { game.ending or "The night is not over." }
  for _, agent in ipairs(game.guards) do
    parts[#parts + 1] = ("%s has %d health."):format(agent.name, agent.health)
  end
  return table.concat(parts, " ")
end

local function results(game)
  return {
    caught = game.fell_at and true or false,
    guards_health = game.guards[1].health + game.guards[2].health,
  }
end

-- The scene, with guards of this brain.
return function(guard)
  return wits.scene {
    name = "Guards",
    ticks = 900,
    dt = 0.1,
    seed = 1,
    map = yard.map,
    brains = { thief },
    parameters = { sight = 10, thief_health = 100 },
    setup = function(world, play) return setup(world, guard, play.parameters.sight) end,
    step = step,
    picture = yard.draw,
    summary = summary,
    results = results,
  }
end
