local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec

local function thing(...)
  return wits.brain { tags = { ... }, blackboard = { pos = vec(), team = wits.key "string" } }
end

local berry, wolf = thing("food", "plant"), thing "wolf"

local function rememberer(remembers, root, more)
  local brain = { root = root, restart = true, remembers = remembers or {}, blackboard = {
    pos = vec(), facing = vec(1, 0), team = "red", goal = wits.key "vec", prey = wits.key "agent",
  } }
  for name, option in pairs(more or {}) do
    brain[name] = option
  end
  return stage.brain(brain)
end

-- The x of each place that it remembers.
local function xs(agent, about)
  local found = {}
  for i, record in ipairs(agent:recall(about)) do
    found[i] = record.place.x
  end
  return found
end

describe("a memory", function()
  it("has one record for each agent, with its last known place and its age", function()
    local play = rememberer()
    local bush = play.world:spawn(berry, { pos = vec(3, 4), team = "wild" })
    play.agent:remember(bush)
    play:ticks(2)
    bush.pos = vec(9, 9)
    play.agent:remember(bush)
    bush.pos = vec(0, 0)
    play:ticks(3)
    assert.same({ { agent = bush, place = vec(9, 9), age = 3, strength = 1, team = "wild",
      tags = { "food", "plant" } } }, play.agent:recall())
  end)

  it("merges nameless things of one kind into the nearest record", function()
    local me = rememberer { merge = 2 }.agent
    me:remember(vec(0, 0), "noise")
    me:remember(vec(3, 0), "noise")
    me:remember(vec(2, 0), "noise")
    me:remember(vec(1, 0), "smoke")
    assert.same({ 0, 2, 1 }, xs(me))
    assert.same({ { 0, 2 }, {} }, { xs(me, "noise"), xs(me, "a tag that nobody has") })
  end)

  it("forgets a record when its time is up, counted from its last renewal", function()
    local play = rememberer { seconds = 1 }
    play.agent:remember(vec(0, 0))
    play.agent:remember(vec(5, 0))
    play:ticks(15, 1 / 30)
    play.agent:remember(vec(5, 0))
    play:ticks(14, 1 / 30)
    assert.same({ 0, 5 }, xs(play.agent))
    play:ticks(1, 1 / 30)
    assert.same({ 5 }, xs(play.agent))
  end)

  it("when full, drops the oldest, and of equally old ones the farthest", function()
    local play = rememberer { size = 3, merge = 0 }
    play.agent:remember(vec(1, 0))
    play:tick()
    for _, x in ipairs { 8, 2, 3 } do
      play.agent:remember(vec(x, 0))
    end
    assert.same({ 8, 2, 3 }, xs(play.agent))
    play.agent:remember(vec(4, 0))
    play.agent:remember(vec(9, 0))
    assert.same({ 2, 3, 4 }, xs(play.agent))
  end)

  it("keeps the place and the tags of an agent that has despawned", function()
    local play = rememberer({}, wits.recall { tag = "food", into = "prey", place_into = "goal" })
    local bush = play.world:spawn(berry, { pos = vec(3, 4) })
    play.agent:remember(bush)
    play:tick()
    assert.equal(bush, play.agent.prey)
    play.world:despawn(bush)
    play.agent:remember(play.world:spawn(wolf))
    play:tick { goal = vec() }
    assert.same({ vec(3, 4) }, { play.agent.goal, play.agent.prey })
    play.agent:remember(vec(7, 0), bush)
    assert.same({ 7 }, xs(play.agent, "food"))
    assert.equal(1, play.agent:forget(bush))
  end)

  it("forgets by tag, by agent, by place or altogether", function()
    local play = rememberer()
    local me, grey = play.agent, play.world:spawn(wolf, { pos = vec(20, 0) })
    for x = 0, 10, 2 do
      me:remember(vec(x, 0), x == 0 and "home" or "food")
    end
    me:remember(grey)
    assert.same({ 1, 1, 1, 2 },
      { me:forget "home", me:forget(grey), me:forget(vec(2.5, 0)), me:forget(vec(7, 0), 1) })
    assert.same({ 4, 10 }, xs(me))
    assert.same({ 2, {} }, { me:forget(), xs(me) })
  end)

  it("is not handed to the next agent, and goes along to another brain", function()
    local play = rememberer { size = 3, merge = 0 }
    play.agent:remember(vec(1, 0))
    play.world:despawn(play.agent)
    local heir = play.world:spawn(play.brain)
    assert.same({}, xs(heir))
    for x = 1, 3 do
      heir:remember(vec(x, 0))
    end
    heir:swap(wits.brain { extends = play.brain, remembers = false })
    stage.refuses(function() heir:recall() end, "remembers nothing; give it remembers = {}")
    heir:swap(wits.brain { extends = play.brain })
    assert.same({ 1, 2, 3 }, xs(heir))
    heir:swap(wits.brain { extends = play.brain, remembers = { size = 2 } })
    play:tick()
    heir:remember(vec(9, 0))
    assert.same({ 1, 9 }, xs(heir))
  end)

  it("counts in the world's hash until it is forgotten", function()
    local a, b = rememberer { seconds = 2 }, rememberer { seconds = 2 }
    a.agent:remember(vec(1, 0))
    assert.not_equal(a.world:hash(), b.world:hash())
    a:ticks(2)
    b:ticks(2)
    assert.equal(a.world:hash(), b.world:hash())
  end)

  it("takes in what its senses perceive", function()
    local play = rememberer({ senses = "eyes" }, nil, { senses = {
      eyes = wits.sight { range = 5, tag = "food" }, wary = wits.sight { range = 5, tag = "wolf" },
    } })
    local bush = play.world:spawn(berry, { pos = vec(3, 0) })
    play.world:spawn(wolf, { pos = vec(4, 0) })
    play:ticks(3)
    bush.pos = vec(30, 0)
    play:ticks(2)
    local records = play.agent:recall()
    assert.same({ 1, bush, vec(3, 0), 2, "eyes" },
      { #records, records[1].agent, records[1].place, records[1].age, records[1].sense })
  end)

  it("takes the kind of a nameless sound as its tag", function()
    local play = rememberer({}, nil, { senses = { ears = wits.hearing() } })
    for _, x in ipairs { 3, 3.5, 6 } do
      play.world:make_noise(vec(x, 0), 50, "shot")
      play:tick()
    end
    assert.same({ 3.5, 6 }, xs(play.agent, "shot"))
  end)

  it("refuses what makes no sense", function()
    local me = rememberer().agent
    stage.refuses(function() wits.brain { remembers = { second = 3 } } end, 'mean "seconds"')
    stage.refuses(function() wits.brain { remembers = { size = 5000 } } end, "at most 4096")
    stage.refuses(function() wits.brain { remembers = { senses = "ears" } } end, 'no sense "ears"')
    stage.refuses(function() me:remember(vec(math.huge, 0)) end, "must be finite")
    stage.refuses(function() me:remember "food" end, "living agent, not a string")
    stage.refuses(function() me:forget(vec(), -1) end, "0 or more")
    local stranger = rememberer().agent
    stage.refuses(function() me:remember(stranger) end, "another world")
  end)
end)

describe("wits.recall", function()
  -- Food at 2 (2 s old) and at 6 (new), and a wolf of another team at 1 (1 s old).
  local function recalled(options)
    options.into = "goal"
    local play = rememberer({}, wits.recall(options))
    play.agent:remember(vec(2, 0), "food")
    play:tick()
    play.agent:remember(play.world:spawn(wolf, { pos = vec(1, 0), team = "blue" }))
    play:tick()
    play.agent:remember(vec(6, 0), "food")
    play.agent.goal = nil
    play:tick(nil, 0)
    return play.agent.goal and play.agent.goal.x, play.agent:why()
  end

  it("picks the nearest or the newest record that fits", function()
    for x, all in pairs {
      [1] = { {}, { team = "other" }, { tag = { "food", "wolf" } },
        { pick = "newest", within = 1 } },
      [2] = { { tag = "food" }, { tag = "food", pick = "strongest" } },
      [6] = { { pick = "newest" }, { around = vec(5, 0) }, { tag = "food", max_age = 1 } },
    } do
      for _, options in ipairs(all) do
        assert.equal(x, (recalled(options)))
      end
    end
  end)

  it("says what it chose, or what it does not remember", function()
    stage.mentions(select(2, recalled { tag = "food" }), "chose (2, 0, 0), then 2 s old, out of 2")
    local x, why = recalled { tag = "water", within = 5 }
    assert.is_nil(x)
    stage.mentions(why, 'recall failed: it remembers nothing tagged "water" within 5')
    stage.mentions(select(2, recalled { around = "prey" }), "recall failed: prey gives no place")
  end)

  it("with wits.forget, searches each remembered place once, and notices a new one", function()
    for _, path in ipairs(stage.paths) do
      local play = stage.brain({
        restart = true, remembers = {}, blackboard = { pos = vec(), goal = vec() },
        root = wits.priority {
          wits.sequence { wits.recall { tag = "food", into = "goal" }, wits.set "pos = goal",
            wits.forget { at = "goal", tag = "food" } },
          wits.wait(100),
        },
      }, { tick_path = path })
      local visited = {}
      for tick = 1, 7 do
        for _, x in ipairs(({ [1] = { 9, -4, 2 }, [6] = { 5 } })[tick] or {}) do
          play.agent:remember(vec(x, 0), "food")
        end
        play:tick()
        visited[tick] = play.agent.pos.x
      end
      assert.same({ 2, -4, 9, 9, 9, 5, 5 }, visited)
    end
  end)

  it("with wits.forget, drops an agent's record wherever it was made", function()
    local play = rememberer({}, wits.forget { at = "prey" })
    local grey = play.world:spawn(wolf, { pos = vec(5, 0) })
    play.agent:remember(grey)
    play.agent:remember(vec(9, 0))
    grey.pos = vec(9, 0)
    play:tick { prey = grey }
    assert.same({ 9 }, xs(play.agent))
    stage.mentions(play.agent:why(), "forget dropped 1 record")
  end)

  it("is checked when the brain is made", function()
    stage.refuses(function() wits.brain { blackboard = { pos = vec() }, root = wits.recall() } end,
      "remembers nothing")
    stage.refuses(function() rememberer({}, wits.recall { place_into = "prey" }) end,
      'key "prey" must hold a vec, not an agent')
    stage.refuses(function() rememberer({}, wits.recall { around = "team" }) end,
      'a vec or an agent, but "team" is a string')
    stage.refuses(function() wits.forget { within = 2 } end, '"within" needs a place')
  end)
end)

describe("a memory of noises", function()
  local ears = { senses = { ears = wits.hearing() } }

  it("knows one by its kind if its source has gone", function()
    local play = rememberer({}, nil, ears)
    local bomb = play.world:spawn(thing "bomb", { pos = vec(2, 0) })
    bomb:make_noise(bomb, 5, "bang")
    play.world:despawn(bomb)
    play:tick()
    assert.same({ 2 }, xs(play.agent, "bang"))
  end)

  it("is not asked about a sense that the brain lacks", function()
    stage.refuses(function() rememberer({}, wits.recall { sense = "ear" }, ears) end,
      'no sense "ear"; did you mean "ears"?')
  end)
end)
