local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec
local falling = wits.curve.linear(-1, 1)
local post = wits.brain { tags = { "post" }, blackboard = { pos = vec(), health = 0 } }

local function seeker(query, map)
  query.into = query.into or "goal"
  return stage.brain({
    root = wits.find_place(query), restart = true, remembers = {},
    heat_maps = { danger = wits.heat_map() },
    blackboard =
      { pos = vec(), goal = wits.key "vec", foe = wits.key "agent", spots = {}, far = 1 },
  }, { map = map and wits.grid(map) })
end

local function refused(query, words)
  local base = seeker { radius = 1 }.brain
  query.into = query.into or "goal"
  stage.refuses(function() wits.brain { extends = base, root = wits.find_place(query) } end, words)
end

local function found(play, keys)
  play:tick(keys)
  return play.agent.goal
end

describe("wits.find_place", function()
  it("finds cover near the agent, out of its foe's sight", function()
    local play = seeker({ radius = 4,
      { hidden_from = "foe" },
      { distance_to = "pos", range = { 0, 4 }, curve = falling },
    }, { ".......", "...#...", "......." })
    local foe = play.world:spawn(post, { pos = vec(0, 1) })
    assert.equal(vec(4, 1), found(play, { foe = foe, pos = vec(4, 0) }))
    -- 1 * 0.75, made up for two factors: 0.75 * (1 + 0.25 / 2).
    stage.mentions(play.agent:why(), "(4, 1, 0) scores 0.844", "hidden from foe is 1, giving 1",
      "distance to pos is 1, giving 0.75")
  end)

  it("scores as a utility does", function()
    local near = { input = "goal.x", range = { 0, 10 }, curve = falling }
    local fit = { input = "goal.y / 100", curve = wits.curve.logistic(5, 0.3) }
    local play = seeker { each = "spots", near, fit }
    -- The guard's table of scores: 0.407, 0.530 and 0.138.
    assert.equal(vec(5, 60), found(play, { spots = { vec(2, 20), vec(5, 60), vec(9, 90) } }))
    stage.mentions(play.agent:why(), "best of 3 candidates: (5, 60, 0) scores 0.53")
  end)

  it("tries a disc of grid points, and takes the nearest of equals", function()
    for count, query in pairs {
      [13] = { radius = 2 }, [5] = { radius = 2, spacing = 2 },
      [29] = { radius = 0.3, spacing = 0.1 }, [15] = { radius = "far", height = 1 },
    } do
      local play = seeker(query)
      assert.near(0, (found(play, { pos = vec(4.02, 6) }) - vec(4, 6)):length(), 1e-9)
      stage.mentions(play.agent:why(), ("of %d candidates"):format(count))
    end
  end)

  it("tries a ring", function()
    local play = seeker { ring = 4, radius = 3, around = vec(1, 1),
      { distance_to = vec(0, -9), range = { 0, 20 } } }
    assert.equal(vec(1, 4), found(play))
  end)

  it("tries remembered places, by their heat", function()
    local play = seeker { remembered = { tag = "food" },
      { heat = "danger", range = { 0, 4 }, curve = falling } }
    for x, heat in pairs { [2] = 3, [5] = 1, [8] = 2 } do
      play.agent:remember(vec(x, 0), "food")
      play.agent:add_heat("danger", vec(x, 0), heat)
    end
    play.agent:remember(vec(1, 5), "water")
    assert.equal(vec(5, 0), found(play))
  end)

  it("tries agents, and can write the agent", function()
    local play = seeker({ agents = { tag = "post" }, radius = 6, into = "foe",
      { seen_from = "pos" }, { input = "foe.health", range = { 0, 10 } } },
      { "...#....", "........", "........" })
    local posts = {}
    for health, place in ipairs { vec(1, 0), vec(0, 2), vec(5, 0), vec(7, 2) } do
      posts[health] = play.world:spawn(post, { pos = place, health = health })
    end
    play:tick()
    assert.equal(posts[2], play.agent.foe)
  end)

  it("drops what is in a wall, off the map or out of reach, unless told not to", function()
    local map, east = { "..#." }, { input = "goal.x", range = { -1, 9 } }
    local play = seeker({ each = "spots", east }, map)
    assert.equal(vec(1, 0), found(play, { spots = { vec(1, 0), vec(2, 0), vec(3, 0), vec(4, 0) } }))
    table.remove(play.agent.spots, 1)
    play:tick()
    stage.mentions(play.agent:why(),
      "nothing to score among 3 candidates (2 blocked, 1 out of reach)")
    assert.equal(vec(3, 0), found(seeker({ radius = 3, reachable = false, east }, map)))
  end)

  it("fails, leaving the key alone, and says why no place would do", function()
    local play = seeker { radius = 1, { hidden_from = "foe" } }
    assert.equal(vec(7, 7), found(play, { goal = vec(7, 7) }))
    stage.mentions(play.agent:why(), "is too poor", "hidden from foe has no value")
    play:tick { foe = play.world:spawn(post) }
    stage.mentions(play.agent:why(), "hidden from foe is 0, giving 0")
    play = seeker { radius = 1, threshold = 0.8, { input = "0.5" } }
    assert.is_nil(found(play))
    stage.mentions(play.agent:why(), "scores 0.75, under the threshold of 0.8")
  end)

  it("bounds its candidates, as early as it can", function()
    refused({ radius = 37 }, "more than 4096 candidates; widen")
    refused({ radius = 1, ring = 5000 }, "more than 4096 candidates")
    for far, words in pairs { [37] = "4096", [math.huge] = "4096", [-1] = "0 or more, not -1" } do
      local play = seeker { radius = "far" }
      play:tick { far = far }
      play:reported(words)
    end
    assert.equal(vec(), found(seeker { radius = 36 }))
  end)

  it("refuses what makes no sense", function()
    refused({}, 'needs the option "radius"')
    refused({ ring = 3, each = "spots" }, '"ring" or "each", not both')
    refused({ radius = 1, hidden_from = "foe" }, "braces of its own")
    refused({ radius = 1, { distance_to = "pos" } }, "needs a range")
    refused({ radius = 1, { heat = "dangr" } }, 'did you mean "danger"')
    refused({ radius = 1, into = "foe" }, "must hold a vec")
    local play = seeker { each = "spots" }
    play:tick { spots = { vec(), 7 } }
    play:reported "item 2 of the list must be a vec or an agent"
  end)

  it("stops when an input despawns its agent", function()
    local calls = 0
    local play = seeker { radius = 2, { input = function(self)
      calls = calls + 1
      self:world():despawn(self)
      return 1
    end } }
    play:tick()
    assert.same({ 1, false, {} }, { calls, play.agent:alive(), play.errors })
  end)
end)

describe("memory, heat and queries together", function()
  local forager = wits.brain {
    tags = { "forager" },
    blackboard = { pos = vec(), facing = vec(1, 0), team = "red", goal = vec() },
    senses = { eyes = wits.sight { range = 4, every = 0.5 } },
    remembers = { seconds = 3, size = 4 },
    heat_maps = {
      trail = wits.heat_map { shared = true, half_life = 2, radius = 2, size = 32 },
      seen = wits.heat_map { sense = "eyes", half_life = 1 },
      crowd = wits.influence_map { shared = true, team = "other", radius = 2 },
    },
    root = wits.sequence {
      wits.select {
        wits.recall { team = "other", into = "goal", within = 2 },
        wits.find_place { radius = 2, into = "goal",
          { heat = "trail", range = { 0, 9 }, curve = falling },
          { heat = "crowd", range = { -1, 3 } } },
        wits.hottest("seen", { into = "goal" }),
      },
      wits.set "pos = goal", wits.add_heat "trail", wits.forget { at = "goal" }, wits.wait(0.5),
    },
  }

  it("give one hash on every path", function()
    local hashes = {}
    for i, path in ipairs(stage.paths) do
      local world <close> = wits.world { tick_path = path }
      local all = {}
      for n = 1, 70 do
        all[n] = world:spawn(forager, { pos = vec(n % 10 * 3, n // 10 * 3), team = n % 2 .. "" })
      end
      for tick = 1, 20 do
        world:tick(0.25)
        world:despawn(all[tick * 3])
        all[tick * 3 + 1]:swap(wits.brain { extends = forager })
      end
      hashes[i] = world:hash()
    end
    assert.same({ hashes[1], hashes[1] }, { hashes[2], hashes[3] })
  end)
end)

describe("a query's grid", function()
  it("is never so fine that its places are infinite", function()
    local play = seeker { radius = 0, spacing = 1e-320 }
    play:tick { pos = vec(5, 0) }
    play:reported "the spacing is too fine"
  end)
end)
