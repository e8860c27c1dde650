local wits = require "wits"
local command = require "tests.spec.support.command"
local shop = require "tests.spec.support.bakery"

local has = command.has
local bakery, baker, cat = shop.scene, shop.baker, shop.cat

describe("a saved play", function()
  it("goes on from any tick with its game, its provided functions and its unread events", function()
    for ticks = 0, 12 do
      local play = bakery():play { from = bakery():play { ticks = ticks, seed = 5 }:save() }
      assert.same({ 12, 5, 4 }, { play.ticks, play.seed, play.game.loaves })
      assert.same({ 3, 6, 9 }, play.game.times)
      assert.is_nil(play.game.closed)
      assert.equal(play.game, play.game.baker.shop)
      assert.equal(play.world, play.game.world)
      assert.equal(bakery():play { seed = 5 }.world:hash(), play.world:hash())
    end
  end)

  it("opens the fixture of format 1", function()
    local file <close> = assert(io.open("tests/spec/fixtures/format-1-play.save", "rb"))
    local play = bakery():start { from = file:read "a" }
    assert.same({ 6, 5, 2, { 3 } }, { play.ticks, play.seed, play.game.loaves, play.game.times })
    repeat until not play:tick()
    assert.same({ 4, { 3, 6, 9 } }, { play.game.loaves, play.game.times })
  end)

  it("is not changed by being saved", function()
    local play = bakery():start()
    repeat play:save() until not play:tick()
    assert.same({ 3, 6, 9 }, play.game.times)
    assert.equal(play.world, play.game.world)
  end)

  it("knows who emitted an unread event, though it has despawned", function()
    local play = bakery():play { ticks = 3 }
    play.world:despawn(play.game.baker)
    assert.same({ 3 }, bakery():play { from = play:save() }.game.times)
  end)

  it("does not tell the notes of its set-up again, and stays stopped", function()
    local play = bakery():play { ticks = 2 }
    play:stop()
    assert.equal(2, bakery():play { from = play:save(), on_note = error }.ticks)
  end)

  it("may have an agent or the world for its game", function()
    local scene = wits.scene { setup = function(world) return world:spawn(cat) end }
    assert.is_true(scene:start { from = scene:start():save() }.game:alive())
    scene = wits.scene { setup = function() end }
    local play = scene:start { from = scene:start():save() }
    assert.equal(play.world, play.game)
  end)

  it("loads as a world too", function()
    local play, world = bakery():play { ticks = 4 }, wits.world()
    play.game.baker.shop = nil
    assert(world:load(play:save(), { baker, cat }))
    assert.equal(play.world:hash(), world:hash())
  end)

  it("refuses what is not plain data by its path, and a save in the middle of a step", function()
    local play = bakery():start()
    play.game.times[1] = print
    has(select(2, pcall(play.save, play)), "game.times[1] is a function, which is not plain data")
    assert.equal(play.world, play.game.world)
    local scene = bakery { step = function(_, stepping) stepping:save() end }
    has(select(2, pcall(scene.play, scene)), "its step has not finished")
  end)

  it("says why a save does not load", function()
    local bytes = bakery():play { ticks = 2 }:save()
    local function refusal(scene, from)
      local play, problem = scene:play { from = from }
      assert.is_nil(play)
      return problem
    end
    has(refusal(bakery(), bytes:sub(1, -2)), "cut short")
    has(refusal(bakery(), wits.world():save()), "of a world, not of a scene's play")
    has(refusal(bakery { name = "mill" }, bytes), 'of the scene "bakery", not of "mill"')
    has(refusal(bakery { brains = {} }, bytes), 'brain "cat", which the load was not given')
  end)
end)

describe("wits run", function()
  local at = command.folder()
  local CLOCK = [[
    local wits = require "wits"
    local clock = wits.brain { name = "clock", blackboard = { %s = 0 }, root = wits.wait(99) }
    return wits.scene {
      ticks = 10, dt = 1,
      setup = function(world) return { world:spawn(clock), steps = 0 } end,
      step = function(game) game.steps = game.steps + 1 end,
      summary = function(game) return game.steps .. " steps" end,
    }]]

  it("saves a play, and goes on from it in edited scripts", function()
    at.write("clock.lua", CLOCK:format "hour")
    has(at.wits "run clock.lua --ticks 4 --seed 3 --save a".out, "4 steps")
    has(at.wits "run clock.lua --load a --save a --ticks 6".out, "seed 3, from tick 4")
    at.write("clock.lua", CLOCK:format "minute")
    local result = at.wits "run clock.lua --load a"
    has(result.out, "After 10 ticks (10 s): 10 steps")
    has(result.err, 'key "hour" is dropped')
    assert.equal(0, result.status)
  end)

  it("refuses to save or load what it cannot", function()
    at.write("clock.lua", CLOCK:format "hour")
    at.write("plain.lua", "")
    at.refuses("run clock.lua --load clock.lua", "clock.lua: this is not a Wits save")
    at.refuses("run clock.lua --load none", "none: No such file")
    at.refuses("run clock.lua --load a --seed 1", "leave out --seed")
    at.refuses("run clock.lua --save none/a", "there is no folder none/")
    at.refuses("run plain.lua --save a", "--save needs a scene")
  end)

  for _, game in ipairs {
    "420 guards tree", "420 guards machine", "420 guards nested", "420 guards utility",
    "600 survival", "600 survival scored", "300 ecosystem", "900 colony",
    "40 troll", "150 castaway", "300 grid", "1200 market",
  } do
    it("goes on to the same hash in another process: " .. game, function()
      local function lines(mode)
        local result = at.wits(("run '%s/tests/spec/support/resume.lua' -- %s . %s")
          :format(command.ROOT, mode, game:gsub(" ", " '" .. command.ROOT .. "'/examples/", 1)))
        assert.same({ "", 0 }, { result.err, result.status })
        return result.out
      end
      local expected = lines "save"
      assert.equal(expected:rep(tonumber(os.getenv "WITS_SEEDS") or 3), lines "load")
      assert.equal(expected, lines "relay")
    end)
  end
end)
