-- The files that `wits new` writes. "$name" and "$annotations" stand for quoted strings.

local BRAIN = [[
-- A sentry walks its round, chases an intruder that comes near, and runs home when it is hurt.

local wits = require "wits"
local vec = wits.vec

local shout = wits.act("shout", function(self) -- a coroutine: it can wait
  self:step("call out", function() self:emit("sound", "Halt!") end)
  self:wait(0.5)
end)

return wits.brain {
  name = "sentry",
  blackboard = {
    name = "Ada", pos = vec(), speed = 2, health = 100, home = vec(), intruder = wits.key "agent",
  },
  root = wits.priority { -- the first that applies, on every tick
    wits.guard("health < 30", wits.sequence {
      wits.move_to("home"):named "retreat",
      wits.wait(60):named "rest",
    }),
    wits.guard("intruder", wits.sequence { shout, wits.chase("intruder"):named "chase" }),
    wits.patrol({ vec(8, 0), vec(8, 8), vec(0, 8), vec(0, 0) }):named "patrol",
  },
}
]]

local SCENE = [[
-- A scene stands in for the game: it spawns the agents, and tells them what they notice.

local wits = require "wits"
local sentry = require "sentry"
local vec = wits.vec

local REACH = 1

local thief = wits.brain {
  name = "thief",
  blackboard = { name = "Thief", pos = vec(), speed = 1 },
  root = wits.move_to(vec(0, 4)):named "sneak",
}

return wits.scene {
  name = $name,
  ticks = 200,
  dt = 0.1,
  parameters = { sight = 5 }, -- try `wits run . --set sight=1`

  setup = function(world)
    local game = { world = world, caught = false }
    game.sentry, game.thief = world:spawn(sentry), world:spawn(thief)
    game.thief.pos = vec(16, game.thief:random(-8, 16)) -- another place for each --seed
    return game
  end,

  step = function(game, play) -- before each tick
    if game.caught then
      return
    end
    local distance = (game.thief.pos - game.sentry.pos):length()
    game.sentry.intruder = distance <= play.parameters.sight and game.thief or nil
    if distance <= REACH then
      play:note("The thief is caught.")
      game.world:despawn(game.thief)
      game.caught = true
    end
  end,

  results = function(game) return { caught = game.caught } end, -- for `wits sweep`

  summary = function(game)
    return game.caught and "The sentry has caught the thief." or "The thief is at large."
  end,
}
]]

local SPEC = [[
local kit = require "wits.kit"
local sentry = require "sentry"
local wits = require "wits"

local stranger = wits.brain { name = "stranger", blackboard = { pos = wits.vec(0, 5) } }

describe("a sentry", function()
  it("leaves its round to shout at an intruder, and then gives chase", function()
    local sim = kit.simulate(sentry)
    sim:tick()
    sim.agent.intruder = sim.world:spawn(stranger)
    sim:run(1)
    assert.same(
      { "start patrol", "cancelled patrol", "start shout", "success shout", "start chase" },
      sim:story())
    assert.equal("Halt!", sim:emitted()[1].payload)
  end)

  it("runs home when it is hurt", function()
    local sim = kit.simulate(sentry, { pos = wits.vec(4, 0), health = 10 })
    sim:run(3)
    assert.same({ "start retreat", "success retreat", "start rest" }, sim:story())
  end)
end)
]]

local SETTINGS = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.library": [
    $annotations,
    "${3rd}/busted/library",
    "${3rd}/luassert/library"
  ],
  "workspace.checkThirdParty": false
}
]]

return {
  { path = "sentry.lua", holds = "a brain", text = BRAIN },
  { path = "main.lua", holds = "a scene that plays it", text = SCENE },
  { path = "spec/sentry_spec.lua", holds = "its tests", text = SPEC },
  { path = ".luarc.json", holds = "settings for the Lua Language Server", text = SETTINGS },
}
