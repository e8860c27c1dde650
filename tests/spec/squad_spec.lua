local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec
local idle = wits.wait(math.huge)
local body = wits.brain {
  name = "body",
  blackboard = { pos = vec(), facing = vec(1, 0), stripes = 0, word = "" },
}

local function troop(count, options, brain, world)
  world = world or wits.world()
  options = options or {}
  options.members = stage.crowd(world, brain or body, count)
  return world:squad(options), options.members, world
end

describe("a squad", function()
  it("keeps its members in joining order", function()
    local squad, men, world = troop(2)
    local third = world:spawn(body)
    squad:add(third)
    squad:add(men[1])
    assert.same({ men[1], men[2], third }, squad:members())
    assert.equal(3, squad.size)
    assert.equal(squad, third:squad())
    assert.same({ squad }, world:squads())
  end)

  it("takes an agent out of the squad that it was in", function()
    local old, men, world = troop(2)
    local new = world:squad { members = { men[1] } }
    assert.same({ men[2] }, old:members())
    assert.equal(new, men[1]:squad())
    assert.is_false(old:dismiss(men[1]))
    assert.is_true(new:dismiss(men[1]))
    assert.is_nil(men[1]:squad())
  end)

  it("loses a member that despawns, keeps one that swaps its brain, and outlives both", function()
    local squad, men, world = troop(2)
    world:despawn(men[1])
    men[2]:swap(wits.brain { root = idle })
    assert.same({ men[2] }, squad:members())
    assert.equal(squad, men[2]:squad())
    world:despawn(men[2])
    assert.same({ true, 0, false }, { squad:alive(), squad.size, squad:has "leader" })
  end)

  it("frees its members when it is disbanded, and its handle says so", function()
    local squad, men, world = troop(2, { name = "red" })
    assert.equal('squad "red"', tostring(squad))
    squad:disband()
    squad:disband()
    world:squad()
    assert.is_nil(men[1]:squad())
    assert.is_false(squad:alive())
    assert.equal("squad 1 (disbanded)", tostring(squad))
    stage.refuses(function() return squad.size end, "squad 1 has been disbanded")
    stage.refuses(function() squad:add(men[1]) end, "squad 1 has been disbanded")
  end)

  it("sends a message to every member, or to all but one", function()
    local heard, log = stage.log()
    local squad, men, world = troop(3, {}, wits.brain {
      on = { look = function(self, where) log(self:id(), where) end },
    })
    squad:send("look", "left")
    squad:send("look", "up", men[2])
    assert.same({}, heard)
    world:tick(1)
    assert.same({ "1 left", "2 left", "3 left", "1 up", "3 up" }, heard)
  end)

  it("is part of the world's hash", function()
    local squad, men, world = troop(3, { blackboard = { alarm = false } })
    local seen = { [world:hash()] = true }
    for _, change in ipairs {
      function() squad.alarm = true end,
      function() squad.leader = men[1] end,
      function() squad.leader = men[3] end,
      function() squad:dismiss(men[1]) end,
      function() squad:add(men[1]) end,
      function() squad:disband() end,
    } do
      change()
      assert.is_nil(seen[world:hash()])
      seen[world:hash()] = true
    end
  end)

  it("refuses bad options, and then leaves everyone where they were", function()
    local old, men, world = troop(1)
    local stranger, gone = wits.world():spawn(body), world:spawn(body)
    world:despawn(gone)
    for words, given in pairs {
      ['did you mean "members"?'] = { member = {} },
      ["as members = { ... }"] = { men[1] },
      ["item 2 must be an agent, not 7"] = { members = { men[1], 7 } },
      ["an agent of another world"] = { members = { men[1], stranger } },
      ["agent 2 has despawned"] = { members = { men[1], gone } },
      ['every squad has a key "leader"'] = { blackboard = { leader = 1 } },
      ["is a need"] = { blackboard = { fear = wits.need { rate = 1 } } },
      ['did you mean "wedge"?'] = { formation = "wedg" },
      ['"custom" needs offsets'] = { formation = "custom" },
      ["above 0, not 0"] = { spacing = 0 },
      ["offsets: item 1 must be within"] = { offsets = { vec(math.huge, 0) } },
      ['(body): no key "strips"; did you mean "stripes"?'] = { members = men, rank = "strips" },
      ['"word" is a string, not a number'] = { members = men, rank = "word" },
    } do
      stage.refuses(function() world:squad(given) end, words)
    end
    assert.same({ old }, world:squads())
    assert.equal(old, men[1]:squad())
  end)
end)

describe("a squad's blackboard", function()
  local keys = { alarm = false, count = 0, foe = wits.key "agent", seen = {} }
  local sentry = wits.brain {
    root = wits.priority { wits.guard("squad.alarm", idle:named "fight"), idle:named "rest" },
  }

  local function doing(agent)
    return agent:why():match "^%a+"
  end

  it("has typed keys of its own, and the usual methods", function()
    local squad, men, world = troop(2, { name = "red", blackboard = keys })
    local other = world:squad { blackboard = keys }
    squad.count, squad.foe, squad.seen[1] = 3, men[2], "wolf"
    assert.same({ 3, 0, {} }, { squad.count, other.count, other.seen })
    world:despawn(men[2])
    assert.equal("none", squad:get("foe", "none"))
    stage.refuses(function() squad.count = "many" end, 'key "count" holds a number, not a string')
    stage.refuses(function() squad.alram = true end, 'in squad "red"; did you mean "alarm"?')
    stage.refuses(function() squad.size = 9 end, "kept by the engine")
    squad:clear()
    assert.same({ false, 1, men[1] }, { squad:has "count", squad.size, squad.leader })
  end)

  for _, path in ipairs(stage.paths) do
    it("wakes those who tested a key, and those who join or leave: " .. path, function()
      local world = wits.world { tick_path = path }
      local red, reds = troop(70, { blackboard = keys }, sentry, world)
      local _, blues = troop(2, { blackboard = keys }, sentry, world)
      stage.run(world, 3)
      red.alarm = true
      world:tick(1)
      assert.same({ "fight", "fight", "rest" },
        { doing(reds[1]), doing(reds[70]), doing(blues[1]) })
      stage.run(world, 3)
      red:add(blues[1])
      red:dismiss(reds[1])
      world:tick(1)
      assert.same({ "rest", "fight" }, { doing(reds[1]), doing(blues[1]) })
      red:disband()
      world:tick(1)
      assert.equal("rest", doing(reds[70]))
    end)
  end

  it("shows its values in why(), and is unset with no squad", function()
    local _, men, world = troop(1, { blackboard = keys }, sentry)
    local loner = world:spawn(sentry)
    world:tick(1)
    stage.mentions(men[1]:why(), "squad.alarm (false) is false")
    stage.mentions(loner:why(), "squad.alarm (nil) is false")
  end)

  it("is written by wits.set, one member after another", function()
    local squad, men, world = troop(3, { blackboard = keys }, wits.brain {
      blackboard = { mine = 0 },
      root = wits.set "squad.count = squad.count + 1; mine = squad.count",
    })
    world:tick(1)
    assert.same({ 1, 2, 3, 3 }, { men[1].mine, men[2].mine, men[3].mine, squad.count })
  end)

  it("reports a key that the squad lacks, and a write with no squad", function()
    local play = stage.forever(wits.set "squad.alram = true")
    play:tick()
    play:reported("cannot assign squad.alram, as the agent has no squad")
    play = stage.once(wits.check "squad.alram")
    play.world:squad { name = "red", members = { play.agent }, blackboard = keys }
    play:tick()
    play:reported('no key "alram" of squad "red" in "squad.alram"; did you mean "alarm"?')
  end)

  it("gives way to a brain's own key named squad", function()
    local play = stage.once(wits.check "squad.x == 4", { squad = vec(4, 0) })
    play.world:squad { members = { play.agent } }
    assert.equal("=> success", play:tick())
    assert.equal(vec(4, 0), play.agent.squad)
  end)
end)

describe("a squad's leader", function()
  it("is the first to have joined, and then the next", function()
    local squad, men, world = troop(3)
    assert.equal(men[1], squad.leader)
    world:despawn(men[1])
    assert.equal(men[2], squad.leader)
    squad:dismiss(men[2])
    squad:add(men[2])
    assert.equal(men[3], squad.leader)
  end)

  it("is the highest in rank, as of the last election", function()
    local world = wits.world()
    local officer = wits.brain { blackboard = { age = 40, stripes = 2 } }
    local private, sergeant = world:spawn(body), world:spawn(body, { stripes = 3 })
    local first, second = world:spawn(officer), world:spawn(officer)
    local members = { private, first, sergeant, second }
    local squad = world:squad { rank = "stripes * 2", members = members }
    assert.equal(sergeant, squad.leader)
    world:despawn(sergeant)
    assert.equal(first, squad.leader)
    private.stripes = 9
    assert.equal(first, squad.leader)
    squad.leader = nil
    assert.equal(private, squad.leader)
  end)

  it("can be appointed, and then gives way to no newcomer", function()
    local squad, men, world = troop(2, { rank = "stripes" })
    local general = world:spawn(body, { stripes = 9 })
    stage.refuses(function() squad.leader = general end, "agent 3 cannot lead squad 1")
    squad.leader = men[2]
    squad:add(general)
    assert.equal(men[2], squad.leader)
    world:despawn(men[2])
    assert.equal(general, squad.leader)
  end)

  it("is announced once in the next tick, and known to expressions", function()
    local heard, log = stage.log()
    local _, men, world = troop(4, {}, wits.brain {
      on = { new_leader = function(self, leader) log(self:id(), "follows", leader:id()) end },
      root = wits.priority { wits.guard("squad.leader == self", idle:named "lead"), idle },
    })
    stage.run(world, 3)
    assert.equal(4, #heard)
    world:despawn(men[1])
    world:despawn(men[2])
    world:tick(1)
    assert.same({ "3 follows 3", "4 follows 3" }, { table.unpack(heard, 5) })
    stage.mentions(men[3]:why(), "lead runs", "squad.leader (agent 3) == self (agent 3) is true")
  end)
end)

describe("a formation", function()
  local function places(squad)
    local found = {}
    for i, member in ipairs(squad:members()) do
      local place = squad:place(member)
      found[i] = ("%g,%g"):format((place.x + 5e-4) // 1e-3 / 1e3, (place.y + 5e-4) // 1e-3 / 1e3)
    end
    return table.concat(found, " ")
  end

  for formation, expected in pairs {
    line = "0,0 0,2 0,-2 0,4 0,-4",
    column = "0,0 -2,0 -4,0 -6,0 -8,0",
    wedge = "0,0 -2,2 -2,-2 -4,4 -4,-4",
    circle = "0,0 2,0 0,2 -2,0 0,-2",
  } do
    it("puts followers in a " .. formation, function()
      assert.equal(expected, places(troop(5, { formation = formation, spacing = 2 })))
    end)
  end

  it("takes offsets, and trails the rest behind the last", function()
    assert.equal("0,0 2,2 0,-6 -2,-6",
      places(troop(4, { offsets = { vec(1, 1), vec(0, -3) }, spacing = 2 })))
  end)

  it("widens a crowded circle", function()
    local squad, men = troop(13, { formation = "circle", spacing = 2 })
    assert.near(2, squad:place(men[2]):distance(squad:place(men[13])), 1e-9)
  end)

  it("moves and turns with the leader", function()
    local squad, men = troop(3, { formation = "wedge" })
    men[1].pos, men[1].facing = vec(10, 20), vec(0, 5)
    assert.equal("10,20 9,19 11,19", places(squad))
  end)

  it("closes up when a member goes, and forms around a new leader", function()
    local squad, men, world = troop(4)
    world:despawn(men[2])
    assert.equal("0,0 -1,0 -2,0", places(squad))
    squad.leader = men[3]
    assert.equal("-1,0 0,0 -2,0", places(squad))
  end)

  it("is changed through the squad's keys", function()
    local squad = troop(2)
    squad.formation, squad.spacing = "line", 3
    assert.equal("0,0 0,3", places(squad))
    stage.refuses(function() squad.formation = "blob" end, '"circle" or "custom", not "blob"')
    stage.refuses(function() squad.spacing = nil end, "above 0, not nil")
  end)

  it("has no place for an outsider, nor under a leader that is nowhere", function()
    local squad, men, world = troop(2)
    assert.is_nil(squad:place(world:spawn(body)))
    men[1].pos = nil
    assert.is_nil(squad:place(men[2]))
  end)
end)
