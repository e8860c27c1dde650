-- The movement acts with no map.
local wits = require "wits"
local kit = require "wits.kit"
local walkers = require "tests.spec.support.walkers"

local vec = wits.vec
local start, play, thing = walkers.start, walkers.play, walkers.thing
local is_at, is_near, says = walkers.is_at, walkers.is_near, walkers.says

local square = { vec(4, 0), vec(4, 4), vec(0, 4), vec(0, 0) }

describe("move_to", function()
  it("goes straight at its speed, faces that way, and stops on the spot", function()
    local world, bob = start(wits.move_to(vec(3, 4)))
    world:tick(1)
    is_at(bob, 1.2, 1.6)
    is_near(vec(0.6, 0.8), bob.facing)
    assert.equal("move_to runs: it is going to (3, 4, 0), 3 away", bob:why())
    play(world, 2, 1)
    assert.equal(vec(3, 4), bob.pos)
    says(bob, "move_to succeeded")
  end)

  it("takes its speed from an option before the key, and is 1 with neither", function()
    local world, bob = start(wits.move_to(vec(99, 0), { speed = "speed * 3" }))
    local snail = world:spawn(wits.brain {
      blackboard = { pos = vec() }, root = wits.move_to(vec(9, 0)) })
    world:tick(1)
    is_at(bob, 6, 0)
    is_at(snail, 1, 0)
  end)

  it("stops as it comes within range, never short of it", function()
    for x = 5, 30 do
      local world, bob = start(wits.move_to(vec(x, 7), { within = 1.1 }))
      world:tick(99)
      assert.near(1.1, bob.pos:distance(vec(x, 7)), 1e-6)
      assert.is_true(bob.pos:distance(vec(x, 7)) <= 1.1)
    end
  end)

  it("is next to a place at a distance of 1", function()
    local world, bob = start(wits.move_to(vec(5, 0), { next_to = true }))
    world:tick(9)
    is_at(bob, 4, 0)
  end)

  it("follows an agent that moves, and fails when it is gone", function()
    local world, bob = start(wits.move_to "target")
    bob.target = world:spawn(thing, { pos = vec(10, 0) })
    world:tick(1)
    bob.target.pos = vec(2, 10)
    world:tick(1)
    is_at(bob, 2, 2)
    world:despawn(bob.target)
    world:tick(1)
    says(bob, "move_to failed: target is unset")
  end)

  it("leaves the rest of its turn to the next move, and no more", function()
    local world, bob = start(wits.sequence { wits.move_to(vec(1, 0)), wits.move_to(vec(1, 9)) })
    world:tick(2)
    is_at(bob, 1, 3)
  end)

  it("brakes evenly on arrival, the same at any dt", function()
    -- 6 at full speed take 3 s. Braking from 2 a second over 4 takes 4 s; after 2, 1 is left.
    for _, ticks in ipairs { 1, 5, 300 } do
      local world, bob = start(wits.move_to(vec(10, 0), { arrival = 4 }))
      play(world, ticks, 5 / ticks)
      is_at(bob, 9, 0)
      play(world, ticks, 2 / ticks)
      says(bob, "move_to succeeded")
    end
  end)

  it("is stuck when it cannot move for as long as its patience", function()
    local world, bob = start(wits.move_to(vec(5, 0), { patience = 3 }), { speed = 0 })
    play(world, 3, 1)
    says(bob, "move_to runs")
    world:tick(1)
    says(bob, "move_to failed: it is stuck, going from (0, 0, 0) to (5, 0, 0)")
  end)

  it("passes one who comes the other way, at no more than its speed", function()
    local function closest(separation)
      local world = wits.world()
      local brain = walkers.brain(wits.move_to("goal", { separation = separation }),
        { goal = vec() })
      local a = world:spawn(brain, { goal = vec(10, 0) })
      local b = world:spawn(brain, { pos = vec(10, 0) })
      local least, last = math.huge, a.pos
      play(world, 200, 0.05, function()
        assert.is_true(a.pos:distance(last) <= 0.1 + 1e-6)
        least, last = math.min(least, a.pos:distance(b.pos)), a.pos
      end)
      is_at(a, 10, 0)
      is_at(b, 0, 0)
      return least
    end
    assert.near(0, closest(0), 1e-6)
    assert.is_true(closest(1.5) > 0.75)
  end)
end)

describe("patrol", function()
  it("carries distance over its points, at any dt and any rate of turns", function()
    for _, case in ipairs { { 1 }, { 11 }, { 660 }, { 660, 2 } } do
      local world = wits.world()
      local bob = world:spawn(walkers.brain(wits.patrol(square), {}, { rate = case[2] }))
      play(world, case[1], 11 / case[1])
      if case[2] then
        bob:set_rate(0)
        world:tick(0)
      end
      is_at(bob, 4, 2) -- 22 along a round of 16
      is_near(vec(0, 1), bob.facing)
    end
  end)

  it("goes there and back, or once", function()
    local line = { vec(2, 0), vec(4, 0), vec(4, 2) }
    local world, bob = start(wits.patrol { points = line, mode = "there_and_back" })
    local once = world:spawn(walkers.brain(wits.patrol { points = line, mode = "once" }))
    local seen = {}
    play(world, 7, 1, function(tick) seen[tick] = bob.pos end)
    assert.same({ line[1], line[2], line[3], line[2], line[1], line[2], line[3] }, seen)
    is_at(once, 4, 2)
    says(once, "patrol succeeded")
  end)

  it("pauses at each point from the moment that it arrives", function()
    for _, ticks in ipairs { 1, 3, 45 } do
      local world, bob = start(wits.patrol { points = square, pause = 1.5 })
      play(world, ticks, 3 / ticks)
      says(bob, "point 2 of 4 is next; it pauses at (4, 0, 0) for 0.5 s")
      play(world, ticks, 1.5 / ticks)
      is_at(bob, 4, 2)
    end
  end)

  it("takes its points from a key, as they are at the time", function()
    local world, bob = start(wits.patrol { points = "posts" }, { posts = square })
    world:tick(3)
    is_at(bob, 4, 2)
    bob.posts = { world:spawn(thing, { pos = vec(9, 2) }) }
    world:tick(1)
    is_at(bob, 6, 2)
    play(world, 3, 1)
    is_at(bob, 9, 2)
    bob.posts = {}
    world:tick(1)
    says(bob, "patrol failed: it has no points")
  end)

  it("goes on to the same point after an interruption, if it is resumable", function()
    local function after_a_break(patrol)
      local world, bob = start(wits.priority {
        wits.guard("called", wits.move_to(vec(3, 9))), patrol,
      }, { called = false })
      world:tick(4.5)
      is_at(bob, 3, 4) -- on its way to the third
      bob.called = true
      world:tick(2)
      is_at(bob, 3, 8)
      bob.called = false
      world:tick(2.5)
      return bob
    end
    is_at(after_a_break(wits.resumable(wits.patrol(square))), 0, 4)
    says(after_a_break(wits.patrol(square)), "point 1 of 4 is next")
  end)
end)

describe("follow_path", function()
  it("walks every step, even of a path that ends where it starts", function()
    local world, bob = start(wits.follow_path "path", { path = wits.key "path" })
    bob.path = square
    world:tick(3)
    is_at(bob, 4, 2)
    world:tick(5)
    is_at(bob, 0, 0)
    says(bob, "follow_path succeeded")
  end)

  it("takes up a new path, and fails without one", function()
    local world, bob = start(wits.follow_path "path", { path = square })
    world:tick(1)
    bob.path = { vec(2, -9) }
    world:tick(1)
    is_at(bob, 2, -2)
    bob.path = nil
    world:tick(1)
    says(bob, "follow_path failed: path is unset")
  end)
end)

describe("chase", function()
  it("goes to where it last saw its target, not to where it is, and fails there", function()
    local world, bob = start(wits.chase "target")
    local thief = world:spawn(thing, { pos = vec(6, 0) })
    bob.target = thief
    world:tick(1)
    bob.target, thief.pos = nil, vec(6, 9)
    world:tick(1)
    says(bob, "it has lost target; it is going to (6, 0, 0), 2 away")
    world:tick(1)
    is_at(bob, 6, 0)
    says(bob, "chase failed: the target is not where it was last seen")
  end)

  it("takes up the chase again, and succeeds at arm's length", function()
    local world, bob = start(wits.chase "target")
    local thief = world:spawn(thing, { pos = vec(6, 0) })
    bob.target = thief
    world:tick(1)
    bob.target = nil
    world:tick(1)
    bob.target, thief.pos = thief, vec(4, 3)
    world:tick(1)
    is_at(bob, 4, 2)
    says(bob, "chase succeeded")
  end)

  it("leaves an act of lower priority alone while it has no target", function()
    local world, bob = start(wits.priority { wits.chase "target", wits.patrol(square) })
    play(world, 5, 1)
    is_at(bob, 2, 4)
    bob.target = world:spawn(thing, { pos = vec(2, 20) })
    world:tick(1)
    is_at(bob, 2, 6)
  end)
end)

describe("flee", function()
  it("runs straight away until it is far enough, even once it has lost sight", function()
    local world, bob = start(wits.flee("target", { distance = 10 }))
    bob.target = world:spawn(thing, { pos = vec(-3, -4) })
    world:tick(1)
    is_at(bob, 1.2, 1.6)
    says(bob, "it is going away from (-3, -4, 0), 7 away")
    bob.target = nil
    world:tick(9)
    is_at(bob, 3, 4)
    says(bob, "flee succeeded")
  end)

  it("backs away from what is right on top of it", function()
    local world, bob = start(wits.flee(vec(), { distance = 3 }), { facing = vec(0, 1) })
    world:tick(9)
    is_at(bob, 0, -3)
  end)
end)

describe("keep_distance", function()
  it("closes in, stands facing its target, and backs off", function()
    local world, bob = start(wits.keep_distance("target", { min = 3, max = 5 }))
    bob.target = world:spawn(thing, { pos = vec(8, 0) })
    play(world, 3, 1)
    is_at(bob, 3, 0)
    bob.target.pos = vec(3, 4)
    world:tick(1)
    is_at(bob, 3, 0)
    is_near(vec(0, 1), bob.facing)
    says(bob, "keep_distance runs: it stands by (3, 4, 0), 4 away")
    bob.target.pos = vec(3, 0.5)
    play(world, 3, 1)
    is_at(bob, 3, -2.5)
  end)
end)

describe("wander", function()
  local function trail(seed, dt)
    local world, bob = start(wits.wander { around = vec(2, 0), radius = 3 }, {}, { seed = seed })
    local furthest = 0
    play(world, 64 // dt, dt, function()
      furthest = math.max(furthest, bob.pos:distance(vec(2, 0)))
    end)
    return bob.pos, furthest
  end

  it("roams its disc, by its own random stream, the same at any dt", function()
    local place, furthest = trail(1, 0.25)
    assert.is_true(furthest > 2.5 and furthest <= 3)
    is_near(place, (trail(1, 4)))
    assert.are_not.equal(place, (trail(2, 0.25)))
  end)

  it("stays around where it began", function()
    local world, bob = start(wits.wander { radius = 1, pause = 0.5 }, { pos = vec(50, 50) })
    play(world, 100, 0.3, function() assert.is_true(bob.pos:distance(vec(50, 50)) <= 1) end)
  end)
end)

describe("attack", function()
  local function duel(root)
    local world = wits.world()
    local bob = world:spawn(walkers.brain(root, { power = 3 }, { restart = true }))
    bob.target = world:spawn(thing, { pos = vec(0, 2) })
    return world, bob, bob.target
  end

  it("hits at once, and then once in each cooldown", function()
    local world, bob, foe = duel(wits.attack("target", { range = 2, damage = "power" }))
    local health = {}
    play(world, 5, 0.5, function(tick) health[tick] = foe.health end)
    assert.same({ 7, 7, 4, 4, 1 }, health)
    is_near(vec(0, 1), bob.facing)
    world:tick(0.25)
    says(bob, "attack runs: it can hit again in 0.75 s")
  end)

  it("does not hit sooner for having left and come back", function()
    local world, bob, foe = duel(wits.attack("target", { range = 2, cooldown = 4, damage = 1 }))
    world:tick(1)
    foe.pos = vec(0, 3)
    world:tick(1)
    says(bob, "attack failed: the target is 3 away, and its range is 2")
    foe.pos = vec(0, 2)
    play(world, 2, 1)
    assert.equal(9, foe.health)
    world:tick(1)
    assert.equal(8, foe.health)
  end)

  it("tells the target by an event, and calls a function", function()
    local hits, told = {}, {}
    local world, bob = duel(wits.attack("target", { event = "hit",
      on_hit = function(self, target) hits = { self, target } end }))
    bob.target = world:spawn(wits.brain { blackboard = { pos = vec(1, 0) },
      on = { hit = function(_, attacker) told[#told + 1] = attacker end } })
    play(world, 2, 0.1)
    assert.same({ bob, bob.target }, hits)
    assert.same({ bob }, told)
  end)

  it("takes over from a chase once in range", function()
    local world, bob, foe = duel(wits.priority {
      wits.attack("target", { damage = 1, cooldown = 9 }), wits.chase "target" })
    foe.pos = vec(0, 7)
    play(world, 6, 1)
    is_at(bob, 0, 6)
    assert.equal(9, foe.health)
  end)

  it("names a key that the target lacks", function()
    local world = duel(wits.attack("target", { range = 2, damage = 1, key = "helth" }))
    assert.error_matches(function() world:tick(1) end, 'no key "helth".*did you mean "health"')
  end)
end)

describe("a mistake in movement", function()
  it("is found when the brain is made", function()
    for words, make in pairs {
      ['move_to needs a vec key "pos"'] = function() wits.brain { root = wits.move_to(vec()) } end,
      ['attack needs a vec key "pos"'] = function() wits.brain { root = wits.attack(vec()) } end,
      ['did you mean "target"'] = function() walkers.brain(wits.chase "targte") end,
      ['a place is a vec or an agent, but "speed" is a number'] =
        function() walkers.brain(wits.flee "speed") end,
      ['needs a path or a list, but "pos" is a vec'] =
        function() walkers.brain(wits.follow_path "pos") end,
      ['radius must be a number, but "pos"'] =
        function() walkers.brain(wits.wander { radius = "pos" }) end,
      ['"desired_velocity" must be a vec'] =
        function() walkers.brain(wits.wander(), { desired_velocity = 0 }) end,
      ['did you mean "within"'] = function() wits.move_to("target", { withn = 1 }) end,
      ['did you mean "jump"'] = function() wits.chase("target", { moves = { jmup = "true" } }) end,
      ["speed must be a finite number, 0 or more, not NaN"] =
        function() wits.move_to("target", { speed = 0 / 0 }) end,
      ["within 1e15 of the origin"] = function() wits.move_to(vec(math.huge, 0)) end,
      ["takes parentheses"] = function() wits.move_to { "target" } end,
      ["has no points"] = function() wits.patrol {} end,
      ["item 2 must be a vec"] = function() wits.patrol { vec(), 3 } end,
      ["min (5) is more than max (2)"] =
        function() wits.keep_distance("target", { min = 5, max = 2 }) end,
    } do
      assert.error_matches(make, words, 1, true)
    end
  end)

  it("is an error of the act when only the running game shows it", function()
    local ghost = wits.brain { name = "ghost" }
    for words, spoil in pairs {
      ["speed must be a number, 0 or more, not -1"] = function(bob) bob.speed = -1 end,
      ["pos is unset"] = function(bob) bob.pos = nil end,
      ["a place must be within 1e15"] = function(bob) bob.target.pos = vec(1e200, 0) end,
      ['brain "ghost" is no place'] = function(bob, world) bob.target = world:spawn(ghost) end,
    } do
      local world, bob = start(wits.move_to "target")
      bob.target = world:spawn(thing, { pos = vec(9, 0) })
      spoil(bob, world)
      assert.error_matches(function() world:tick(1) end, words, 1, true)
    end
  end)
end)

describe("the story of movement acts", function()
  for _, path in ipairs { "plain", "tuned" } do
    it("has the old act end first, and no act with nothing to do, on the " .. path .. " path",
      function()
        local sim = kit.simulate(walkers.brain(wits.priority {
          wits.attack("target", { damage = 1 }):named "attack",
          wits.chase("target", { within = 0 }):named "chase",
          wits.patrol(square):named "patrol",
        }), nil, { dt = 1, world = { tick_path = path } })
        sim:tick(2)
        assert.same({ "start patrol" }, sim:story())
        sim.agent.target = sim.world:spawn(thing, { pos = vec(9, 0) })
        sim:tick(3)
        assert.same({ "start patrol", "cancelled patrol", "start chase", "cancelled chase",
          "start attack", "success attack" }, sim:story())
      end)
  end

  it("has an act that set out, though it failed in the same turn", function()
    local sim = kit.simulate(walkers.brain(wits.move_to(vec(9, 9)):named "go"), nil,
      { world = { map = wits.grid { ".." } } })
    sim:tick(3)
    assert.same({ "start go", "failure go" }, sim:story())
  end)
end)
