local stage = require "tests.spec.support.stage"
local wits = require "wits"

local busy, fails, takes = stage.busy, stage.fails, stage.takes

-- The tasks' own names are left out, so that the story is that of the leaves.
local function network(tasks, keys, options)
  options = options or {}
  options.root, options.tasks = "main", tasks
  local play = stage.once(wits.htn(options), keys)
  function play.story()
    local steps = {}
    for _, entry in ipairs(play.world:trace()) do
      steps[#steps + 1] = entry.name and entry.kind ~= "step" and entry.step .. " " .. entry.name
        or nil
    end
    return table.concat(steps, ", ")
  end
  return play
end

describe("a task network", function()
  it("runs the subtasks of the first method that holds, going on in the same tick", function()
    local play = network({
      main = { { when = "rich", "buy" }, { "gather", "cook" }, { "buy" } },
      buy = takes("buy", 1), gather = takes("gather", 2), cook = takes("cook", 2),
    }, { rich = false })
    assert.same({ "start gather", "success gather, start cook", "success cook => success" },
      play:ticks(3))
  end)

  it("plans on a copy of the keys, which nobody else sees", function()
    local seen = {}
    local play = stage.brain {
      blackboard = { wood = 0, hunger = wits.need { rate = 1 } },
      watch = { wood = function(_, new) seen[#seen + 1] = new end },
      root = wits.htn { root = "main", tasks = {
        main = { { "chop", "build" } },
        chop = { run = busy "chop", effect = "wood = 5; hunger = 50" },
        build = { when = function(self) return self.wood == 5 end, run = busy "build" },
      } },
    }
    play:ticks(3)
    assert.same({ 0, 3, {} }, { play.agent.wood, play.agent.hunger, seen })
    stage.mentions(play.agent:why(), "chop runs", "the plan is chop, build")
  end)

  it("plans with the age that an effect gives a belief, and puts the real one back", function()
    local play = network({
      main = { { "look", "shoot" } },
      look = { run = takes("look", 2), effect = "seen = true; lost = nil" },
      shoot = { run = busy "shoot", when = "age(seen) < 1" },
    }, { seen = wits.belief("boolean", false), lost = wits.belief("number", 1) })
    assert.equal("start look", play:tick(nil, 5))
    assert.same({ 5, 5 }, { play.agent:age "seen", play.agent:age "lost" })
    assert.equal("success look, start shoot", play:tick())
  end)

  it("tries no method of a task that had nothing to do, once a later step runs", function()
    local play = network({
      main = { { "arm", "work" } }, arm = { { when = "enemy", "draw" }, {} },
      draw = busy "draw", work = busy "work",
    }, { enemy = false })
    assert.same({ "start work", "" }, { play:tick(), play:tick { enemy = true } })
  end)

  it("makes a step's effect when it succeeds, but not what it only expects", function()
    local play = network({
      main = { { "work" } }, work = { run = takes("work", 2), effect = "a = 1", expect = "b = 1" },
    }, { a = 0, b = 0 })
    play:tick()
    assert.equal(0, play.agent.a)
    play:tick()
    assert.same({ 1, 0 }, { play.agent.a, play.agent.b })
  end)

  it("backtracks out of a method that a later task cannot follow", function()
    local play = network({
      main = { { "travel", "dine" } },
      travel = { { "taxi" }, { "walk" } },
      taxi = { run = takes("taxi", 1), effect = "coins = coins - 8" },
      walk = takes("walk", 1),
      dine = { when = "coins >= 5", run = busy "dine" },
    }, { coins = 10 })
    assert.equal("start walk, success walk, start dine", play:tick())
    assert.equal(10, play.agent.coins)
  end)

  local chopping = {
    main = { { when = "wood >= 3" }, { "chop", "main" } },
    chop = { run = takes("chop", 1), effect = "wood = wood + 1" },
  }

  it("recurses, and runs no step twice in a tick", function()
    assert.same({ "start chop, success chop", "start chop, success chop",
      "start chop, success chop => success" }, network(chopping, { wood = 0 }):ticks(3))
  end)

  it("runs a step that ends at once one time a tick when the plan is made again", function()
    local play = stage.forever(wits.htn { root = "main", tasks = {
      main = { { "count" } }, count = wits.set "n = n + 1",
    } }, { n = 0 })
    play:ticks(4)
    assert.equal(4, play.agent.n)
  end)

  it("stops at its depth, and says so", function()
    -- Three chops need main at the depths 0 to 3.
    assert.equal("start chop, success chop",
      network(chopping, { wood = 0 }, { depth_limit = 4 }):tick())
    local play = network(chopping, { wood = 0 }, { depth_limit = 3 })
    assert.equal("=> failure", play:tick())
    stage.mentions(play.agent:why(), "there is no plan for main within a depth of 3")
  end)

  it("cuts a search short that would try too much", function()
    local play = network { main = { { "main", "main" }, { "main", "rest" } }, rest = busy "rest" }
    assert.equal("=> failure", play:tick())
    stage.mentions(play.agent:why(), "cut short after 10000 tries")
  end)

  local function keeper(work)
    return network({
      main = { { name = "fight", when = "enemy", "arm", "hit" },
        { name = "toil", "work", "rest" } },
      arm = { when = "sword", run = takes("arm", 2) },
      hit = busy "hit", work = work or busy "work", rest = busy "rest",
    }, { enemy = false, sword = true })
  end

  it("lets a better method take over, the old step ending first", function()
    local play = keeper()
    assert.equal("start work", play:tick())
    assert.equal("cancelled work, start arm", play:tick { enemy = true })
    assert.equal("success arm, start hit", play:tick { enemy = false })
    assert.equal("", play:tick())
  end)

  it("keeps its plan while the better method cannot be carried through, and says why", function()
    local play = keeper()
    play:tick()
    assert.equal("work runs: the plan is work, rest; it is doing main by toil; "
      .. "main not by fight: enemy (false) is false", play.agent:why())
    assert.equal("", play:tick { enemy = true, sword = false })
    assert.equal("work runs: the plan is work, rest; it is doing main by toil; "
      .. "main not by fight: arm cannot be done; arm: sword (false) is false", play.agent:why())
    assert.equal("cancelled work, start arm", play:tick { sword = true })
  end)

  it("pre-empts as any parent does", function()
    local held = keeper(wits.uninterruptible(2, busy "work"))
    held:tick()
    assert.same({ "", "cancelled work, start arm" }, { held:tick { enemy = true }, held:tick() })
    local suspended = keeper(wits.resumable(busy "work"))
    suspended:tick()
    assert.equal("suspend work, start arm", suspended:tick { enemy = true })
  end)

  it("does not do again what it has done when an inner task finds a better method", function()
    local play = network({
      main = { { "greet", "cross", "wave" } },
      cross = { { when = "ferry", "ride" }, { "swim" } },
      greet = takes("greet", 1), ride = takes("ride", 1), swim = busy "swim", wave = busy "wave",
    }, { ferry = false })
    play:tick()
    assert.equal("cancelled swim, start ride, success ride, start wave", play:tick { ferry = true })
  end)

  it("keeps a running step that the better plan also begins with", function()
    local play = network({
      main = { { when = "hungry", "walk", "eat" }, { "walk", "nap" } },
      walk = takes("walk", 3), eat = busy "eat", nap = busy "nap",
    }, { hungry = false })
    assert.same({ "start walk", "", "success walk, start eat" },
      { play:tick(), play:tick { hungry = true }, play:tick() })
  end)

  it("sets a failed step aside, and fails when no way is left", function()
    local play = network {
      main = { { "knock", "enter" } },
      enter = { { "door" }, { "window" } },
      knock = takes("knock", 1), door = fails("door", 2), window = fails("window", 2),
    }
    assert.same({ "start knock, success knock, start door", "failure door, start window",
      "failure window => failure" }, play:ticks(3))
    stage.mentions(play.agent:why(), "there is no plan for main", "door failed", "window failed")
  end)

  it("runs a planner's goal as a step, and takes another method if that has no plan", function()
    local camp = wits.domain { facts = { "wood", "fire" }, writes = true, actions = {
      { name = "gather", gives = "wood", available = "dry", run = wits.wait(1) },
      { name = "light", needs = "wood", gives = "fire", run = wits.wait(1) },
    } }
    local function evening(dry)
      local world = wits.world()
      local agent = world:spawn(wits.brain {
        blackboard = { dry = dry, wood = false, fire = false },
        root = wits.htn { root = "main", tasks = {
          main = { { "kindle", "cook" }, { "shiver" } },
          kindle = { run = wits.planner { domain = camp, goal = "fire" }, expect = "fire = true" },
          cook = { when = "fire", run = wits.wait(9) },
          shiver = wits.wait(9),
        } },
      })
      return function()
        world:tick(1)
        return agent:why()
      end
    end
    local tick = evening(true)
    stage.mentions(tick(), "kindle/gather runs", "the plan is kindle, cook",
      "[gather (cost 1)], light (cost 1)")
    stage.mentions(tick(), "kindle/light runs")
    stage.mentions(tick(), "cook/wait runs")
    stage.mentions(evening(false)(), "shiver/wait runs", "nothing can bring about wood")
  end)

  it("plans the rest anew from the keys as they are after each step", function()
    local play = network({
      main = { { "look", "act" } },
      act = { { when = "safe", "stay" }, { "leave" } },
      look = takes("look", 2), stay = busy "stay", leave = busy "leave",
    }, { safe = true })
    play:tick()
    assert.equal("success look, start leave", play:tick { safe = false })
  end)

  it("leaves a task for later, which need not be possible yet", function()
    local play = network({
      main = { { "scout", "attack", "rest" } },
      attack = { later = true, { when = "found", "charge" } },
      scout = takes("scout", 2), charge = busy "charge", rest = busy "rest",
    }, { found = false })
    play:tick()
    assert.equal("scout runs: the plan is scout, attack (later), rest; it is doing main",
      play.agent:why())
    assert.equal("success scout, start charge", play:tick { found = true })
  end)

  it("sleeps while its step waits, until a key that a better method reads changes", function()
    local world = wits.world { turn_budget = 1 }
    local brain = wits.brain { blackboard = { alarm = false }, root = wits.htn { root = "main",
      tasks = { main = { { when = "alarm", "run" }, { "doze" } }, run = wits.wait(99),
        doze = wits.wait(99) } } }
    local agents = stage.crowd(world, brain, 5)
    stage.run(world, 12)
    agents[4].alarm = true
    world:tick(1)
    stage.mentions(agents[4]:why(), "run/wait runs")
  end)

  it("ends with an error, and the keys as they were, when a condition fails in planning", function()
    local play = network({
      main = { { "first", "second" } },
      first = { run = busy "first", effect = "n = 1" },
      second = { when = function() error "no idea" end, run = busy "second" },
    }, { n = 0 })
    assert.equal("=> failure", play:tick())
    play:reported("no idea", "htn/second")
    assert.equal(0, play.agent.n)
  end)

  it("refuses mistakes with their place", function()
    local rest = wits.wait(1)
    stage.refuses(function()
      wits.htn { root = "main", tasks = { main = { { "rset" } }, rest = rest } }
    end, 'task "main"', 'no task "rset"', 'did you mean "rest"')
    stage.refuses(function() wits.htn { root = "mian", tasks = { main = rest } } end, '"main"')
    stage.refuses(function()
      wits.htn { root = "main", tasks = { main = { "rest" }, rest = rest } }
    end, "not a method")
    stage.refuses(function() wits.htn { root = "main", tasks = { main = { { rest } } } } end,
      "give it a name")
    stage.refuses(function()
      wits.htn { root = "main", depth_limit = 0, tasks = { main = rest } }
    end, "depth_limit must be from 1")
    stage.refuses(function()
      wits.brain { blackboard = { wood = 0 },
        root = wits.htn { root = "main", tasks = { main = { run = rest, effect = "wod = 1" } } } }
    end, 'did you mean "wood"')
  end)
end)
