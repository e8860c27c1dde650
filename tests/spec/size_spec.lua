local stage = require "tests.spec.support.stage"
local wits = require "wits"

local WIDTH = 10000

local function each(make)
  local children = {}
  for i = 1, WIDTH do
    children[i] = make(i)
  end
  return children
end

describe("an act with ten thousand children", function()
  it("keeps the reason for which each failed", function()
    local bob = wits.world():spawn(wits.brain {
      root = wits.select(each(function(i)
        return wits.action { name = "try", start = function() return false, i end }
      end)),
    })
    stage.run(bob:world(), 2)
    local reasons = each(function(i) return "try failed: " .. i end)
    assert.equal("nothing runs: " .. table.concat(reasons, "; "), bob:why())
  end)

  it("shows each with its own path and reason", function()
    local bob = wits.world():spawn(wits.brain {
      blackboard = { n = 0 },
      root = wits.select(each(function(i)
        return wits.check("n == " .. i):named("try " .. i % (WIDTH - 1))
      end)),
    })
    stage.run(bob:world(), 1)
    local children = bob:inspect().root.children
    assert.same({ "select/try 1", "select/try 0", "select/try 1[10000]" },
      { children[1].path, children[WIDTH - 1].path, children[WIDTH].path })
    for i, child in ipairs(children) do
      assert(#child.reasons == 1 and child.reasons[1].source == "n == " .. i)
    end
  end)

  it("tries each that has a weight once, the heavier ones sooner", function()
    local order, place = {}, 0
    local try = wits.action { start = function(_, i)
      place = place + 1
      order[i] = not order[i] and place
      return false
    end }
    local children = each(try)
    children.weights = each(function(i) return i % 4 == 3 and 0 or i % 4 == 0 and 6 or 1 end)
    stage.run(wits.world():spawn(wits.brain { root = wits.random(children) }):world(), 1)
    local heavy = 0
    for i = 1, WIDTH do
      assert(not order[i] == (i % 4 == 3))
      heavy = heavy + (i % 4 == 0 and order[i] <= 400 and 1 or 0)
    end
    assert.equal(WIDTH * 3 / 4, place)
    assert.near(400 * 6 / 8, heavy, 40) -- the deviation is 9
  end)

  it("finds each slot by its name", function()
    local bob = wits.world():spawn(wits.brain {
      root = wits.select(each(function(i) return wits.slot("slot " .. i) end)),
    })
    bob:swap("slot 7777", wits.wait(9))
    stage.run(bob:world(), 1)
    assert.same({ "select/slot[7777]/wait" }, bob:inspect().running)
    assert.error_matches(function() bob:swap("slit 7777", nil) end, 'did you mean "slot 7777"')
  end)

  it("reports the error of each once", function()
    local told = 0
    local world = wits.world { on_error = function() told = told + 1 end }
    local broken = wits.action { name = "broken", start = function() error "no" end }
    world:spawn(wits.brain { root = wits.select(each(function() return broken end)) })
    stage.run(world, 2)
    assert.equal(WIDTH, told)
  end)

  it("runs an act of its own choice in each", function()
    local short, long = wits.wait(1), wits.cooldown(1, wits.wait(2))
    local work = wits.act("work", function(self, nested)
      self:run(nested)
      self.done = self.done + 1
    end)
    local bob = wits.world():spawn(wits.brain {
      blackboard = { done = 0 },
      root = wits.parallel(each(function(i) return work(i % 2 == 0 and short or long) end)),
    })
    stage.run(bob:world(), 2)
    assert.equal(WIDTH / 2, bob.done)
    stage.run(bob:world(), 1)
    assert.equal(WIDTH, bob.done)
  end)
end)

describe("a squad of several blocks", function()
  it("wakes every member at each change, however many come in one tick", function()
    local mind = wits.brain {
      blackboard = { turn = 0 },
      root = wits.priority {
        wits.guard("squad.count == turn", wits.set "squad.count = turn + 1"), wits.wait(math.huge),
      },
    }
    for _, path in ipairs { "plain", "tuned" } do
      local world = wits.world { tick_path = path, on_error = error }
      local squad = world:squad { blackboard = { count = -1 } }
      for i = 0, 199 do
        squad:add(world:spawn(mind, { turn = i ~ 1 }))
      end
      stage.run(world, 2)
      squad.count = 0
      -- They go as 1, 0, 3, 2: each odd turn waits a tick, and the next even one follows at once.
      for tick = 1, 100 do
        world:tick(1)
        assert.equal(2 * tick - 1, squad.count)
      end
    end
  end)

  it("closes its ranks as members leave from anywhere, and others join", function()
    local world, expected = wits.world(), {}
    local mind = wits.brain { blackboard = { pos = wits.vec(), facing = wits.vec(1, 0) } }
    local squad = world:squad()
    for i = 1, 600 do
      expected[#expected + 1] = world:spawn(mind)
      squad:add(expected[#expected])
      if i % 3 == 0 then
        squad:dismiss(table.remove(expected, i * i % 401 % #expected + 1))
      end
    end
    assert.same(expected, squad:members())
    for i, member in ipairs(expected) do
      assert.equal(wits.vec(1 - i, 0), squad:place(member))
    end
  end)
end)

describe("an agent with many named cooldowns", function()
  it("keeps each apart, also through a save", function()
    local world, children = wits.world { on_error = error }, {}
    for i = 1, 40 do
      local count = wits.set(("n%d = n%d + 1"):format(i, i))
      children[i] = wits.succeed(wits.cooldown(i, count, { name = "c" .. i }))
    end
    local keys = {}
    for i = 1, 40 do
      keys["n" .. i] = 0
    end
    world:spawn(wits.brain { blackboard = keys, root = wits.sequence(children), restart = true })
    for _ = 1, 60 do
      world:tick(1)
      assert(world:load(world:save()))
    end
    for i = 1, 40 do
      assert.equal(1 + 59 // i, world:agents()[1]["n" .. i])
    end
  end)
end)

describe("a world with many teams", function()
  it("gives each its own heat, also after a load and a clearing", function()
    local world = wits.world()
    world:spawn(wits.brain { blackboard = { pos = wits.vec(), team = "" },
      heat_maps = { danger = wits.heat_map { half_life = 9, shared = true } } })
    local function member_of(team)
      local agent = world:agents()[1]
      agent.team = "team " .. team
      return agent
    end
    for team = 1, 100 do
      member_of(team):add_heat("danger", wits.vec(), team)
      if team == 50 then
        assert(world:load(world:save()))
        member_of(7):clear_heat "danger"
        member_of(7):add_heat("danger", wits.vec(), 7)
      end
    end
    for team = 1, 101 do
      assert.equal(team % 101, member_of(team):heat "danger")
    end
  end)
end)

describe("a load that is given many brains", function()
  local function mind(name, seconds)
    return wits.brain { name = name, root = wits.wait(seconds) }
  end

  it("matches namesakes that come in another order, and are given by name", function()
    local world, minds, given = wits.world(), {}, {}
    for i = 1, 60 do
      minds[i] = mind("kind " .. i % 3, i)
      given["key " .. i * 7 % 61] = minds[i]
      world:spawn(minds[i])
    end
    local other = wits.world()
    assert(other:load(world:save(), given))
    for i, agent in ipairs(other:agents()) do
      assert.equal(minds[i], agent:brain())
    end
  end)

  it("hands edited namesakes out in the order of their keys", function()
    local world, given = wits.world(), {}
    for i = 1, 20 do
      world:spawn(mind("twin", i))
      given[("%02d"):format(i)] = mind("twin", 100 + i)
    end
    assert(world:load(world:save(), given))
    for i, agent in ipairs(world:agents()) do
      assert.equal(given[("%02d"):format(i)], agent:brain())
    end
  end)
end)
