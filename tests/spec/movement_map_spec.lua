-- The movement acts on maps. A path that is asked for in one tick is there in the next.
local stage = require "tests.spec.support.stage"
local walkers = require "tests.spec.support.walkers"
local wits = require "wits"

local vec = wits.vec
local play, thing = walkers.play, walkers.thing
local is_at, says = walkers.is_at, walkers.says

local function start(map, root, keys)
  return walkers.start(root, keys, { map = map })
end

---Ticks until the agent's act has ended, and checks that it is never in a wall.
local function finish(world, agent, dt, each)
  for tick = 1, 2000 do
    world:tick(dt)
    assert(world:map():connects(agent.pos, agent.pos), "in a wall at " .. tostring(agent.pos))
    if each then each(tick) end
    if agent:why():find "^nothing runs" then return tick end
  end
  error(agent:why())
end

-- From (0, 0) to (0, 2) is 10: right 4, down 2, left 4.
local function hairpin()
  return wits.grid { ".....", "####.", "....." }
end

describe("move_to on a grid", function()
  it("goes around a wall, and as far in one long tick as in many", function()
    for _, ticks in ipairs { 1, 7, 210 } do
      local world, bob = start(hairpin(), wits.move_to(vec(0, 2)))
      world:tick(0)
      says(bob, "it is going to (0, 2, 0), 2 away, and waits for a path")
      play(world, ticks, 3.5 / ticks)
      is_at(bob, 3, 2)
    end
  end)

  it("needs no search for an open line, and keeps its height", function()
    local world, bob = start(hairpin(), wits.move_to(vec(3.25, 0)), { pos = vec(0, 0, 7) })
    world:tick(9)
    is_at(bob, 3.25, 0, 7)
    says(bob, "move_to succeeded")
  end)

  it("goes around dear ground, and is no slower on it", function()
    local map = wits.grid { ".~.", ".~.", "...", legend = { ["~"] = 9 }, neighbours = 4 }
    local world, bob = start(map, wits.move_to(vec(2, 0), { smooth = false }))
    local wader = world:spawn(walkers.brain(wits.move_to(vec(1, 1))), { pos = vec(1, 0) })
    world:tick(0)
    world:tick(0.5)
    is_at(wader, 1, 1)
    world:tick(1)
    is_at(bob, 1, 2)
  end)

  it("says why there is no way, or with partial goes as near as it can", function()
    local map = wits.grid { "...#." }
    for words, goal in pairs {
      ["there is no path, going from (0, 0, 0) to (4, 0, 0)"] = vec(4, 0),
      ["the goal is in a wall"] = vec(3, 0),
      ["the goal is outside the map"] = vec(9, 9),
    } do
      local world, bob = start(map, wits.move_to(goal))
      finish(world, bob, 1)
      says(bob, "move_to failed: " .. words)
    end
    local world, bob = start(map, wits.move_to(vec(4, 0), { partial = true }))
    finish(world, bob, 1)
    is_at(bob, 2, 0)
    says(bob, "move_to succeeded")
  end)

  it("stops next to a wall, or within range across one", function()
    for _, given in ipairs { { vec(3, 0), { next_to = true } }, { vec(4, 0), { within = 2 } } } do
      local world, bob = start(wits.grid { "...#." }, wits.move_to(given[1], given[2]))
      finish(world, bob, 0.3)
      is_at(bob, 2, 0)
      says(bob, "move_to succeeded")
    end
  end)

  it("does not go through a wall that it is put behind", function()
    local world, bob = start(hairpin(), wits.move_to(vec(4, 0)))
    world:tick(0.5)
    bob.pos = vec(0, 2)
    world:tick(1)
    world:tick(1)
    is_at(bob, 2, 2)
  end)

  it("brings a crowd to one goal by a flow field", function()
    local world = wits.world { map = hairpin() }
    local brain = walkers.brain(wits.move_to(vec(0, 2), { flow = true, separation = 0.5 }))
    for i = 0, 19 do world:spawn(brain, { pos = vec(i / 5, 0.1) }) end
    play(world, 150, 0.2)
    for _, agent in ipairs(world:agents()) do is_at(agent, 0, 2) end
  end)
end)

describe("follow_path on a grid", function()
  local function on_the_way()
    local map = wits.grid { ".....", ".###.", "....." }
    local world, bob = start(map, wits.sequence {
      wits.find_path { to = vec(4, 1), into = "path" }, wits.follow_path "path",
    }, { path = wits.key "path" })
    world:tick(0)
    world:tick(0.5)
    is_at(bob, 1, 0)
    return map, world, bob
  end

  it("plans again when the map changes under it", function()
    local map, world, bob = on_the_way()
    map:set(vec(3, 0), "#")
    world:tick(0)
    world:tick(3) -- to the end of its step, back 2, down 2, right 1
    is_at(bob, 1, 2)
    finish(world, bob, 0.3)
    is_at(bob, 4, 1)
  end)

  it("carries on when the change is elsewhere", function()
    local map, world, bob = on_the_way()
    map:set(vec(2, 2), "#")
    world:tick(2)
    is_at(bob, 4, 1)
  end)

  it("fails when no way is left", function()
    local map, world, bob = on_the_way()
    map:fill(vec(3, 0), vec(3, 2), "#")
    finish(world, bob, 0.3)
    says(bob, "follow_path failed: there is no path")
  end)
end)

describe("chase and attack on a grid", function()
  it("goes around a wall to a target that is near but hidden", function()
    local world, bob = start(hairpin(), wits.chase("target", { within = 2 }))
    bob.target = world:spawn(thing, { pos = vec(0, 2) })
    finish(world, bob, 0.25)
    is_at(bob, 2, 2)
  end)

  it("catches a slower target that rounds a corner, without stopping to think", function()
    local map = wits.grid { width = 30, height = 12 }
    map:fill(vec(0, 5), vec(24, 6), "#")
    local world, bob = start(map, wits.chase "target", { speed = 3 })
    bob.target = world:spawn(walkers.brain(wits.move_to(vec(0, 11))), { pos = vec(15, 0) })
    local stops, last = 0, bob.pos
    finish(world, bob, 0.1, function()
      stops, last = stops + (bob.pos == last and 1 or 0), bob.pos
    end)
    says(bob, "chase succeeded")
    assert.equal(0, stops)
  end)

  it("does not hit through a wall", function()
    local world, bob = start(hairpin(), wits.attack("target", { range = 5, damage = 1 }))
    bob.target = world:spawn(thing, { pos = vec(0, 2) })
    world:tick(1)
    says(bob, "attack failed: the target is out of sight")
  end)
end)

describe("flee on a grid", function()
  it("takes the way out, not the dead end behind it", function()
    local map = wits.grid { "......#", "###.###", "###.###", "###.###", "###.###", "###.###",
      "###.###", "###.###" }
    local world, bob = start(map, wits.flee(vec(1, 0), { distance = 6 }), { pos = vec(3, 0) })
    finish(world, bob, 0.1, function() assert.equal(3, bob.pos.x) end)
    says(bob, "flee succeeded")
    assert.is_true(bob.pos:distance(vec(1, 0)) >= 6)
  end)

  it("goes as far as it can, and is then cornered", function()
    local world, bob = start(wits.grid { "......#..." }, wits.flee(vec(0, 0), { distance = 8 }),
      { pos = vec(1, 0) })
    finish(world, bob, 0.5)
    is_at(bob, 5, 0)
    says(bob, "flee failed: it is cornered")
  end)
end)

describe("wander on a grid", function()
  it("goes to every cell that it can reach, and tries no other", function()
    local world, bob = start(wits.grid { "..#..", ".##..", "..#.." }, wits.wander { pause = 1 })
    local visited, count = {}, 0
    play(world, 400, 0.5, function()
      assert.is_true(bob.pos.x <= 1)
      local pause = bob:why():match "pauses at (%b())"
      count = count + (pause and not visited[pause] and 1 or 0)
      visited[pause or ""] = true
    end)
    assert.equal(5, count)
  end)

  it("fails when it is walled in", function()
    local world, bob = start(wits.grid { ".#." }, wits.wander())
    world:tick(1)
    says(bob, "wander failed: it finds nowhere to go")
  end)
end)

describe("movement on waypoints", function()
  it("goes to the nearest node, along the links, and on to the goal", function()
    local map = wits.waypoints {
      nodes = { vec(1, 0), vec(1, 6), vec(9, 6), vec(9, 0) },
      links = { { 1, 2 }, { 2, 3 }, { 3, 4 } },
    }
    local world, bob = start(map, wits.move_to(vec(10, 0)))
    world:tick(0)
    world:tick(4)
    is_at(bob, 2, 6)
    world:tick(7)
    is_at(bob, 10, 0)
  end)

  it("flees to its nearest node, if that is far enough", function()
    local map = wits.waypoints { nodes = { vec(0, 0), vec(7, 0) }, links = { { 1, 2 } } }
    local world, bob = start(map, wits.flee(vec(), { distance = 6 }), { pos = vec(4, 0) })
    play(world, 2, 9)
    is_at(bob, 7, 0)
    says(bob, "flee succeeded")
  end)
end)

describe("movement in voxels", function()
  -- A block two cells long lies across the way.
  local function over_a_block(given)
    local map = wits.voxels { size = vec(6, 1, 4) }
    map:fill(vec(2, 0, 0), vec(3, 0, 0), "solid")
    local world = wits.world { map = map }
    local bob = world:spawn(walkers.brain(wits.move_to(vec(5, 0, 0), given), { speed = 1 },
      { mover = wits.mover { jump = 2, fall = 1 } }))
    world:tick(0)
    return world, bob
  end

  it("jumps up and then across, and goes across before it falls", function()
    local world, bob = over_a_block()
    local trail = {}
    play(world, 7, 1, function(tick) trail[tick] = bob.pos end)
    assert.same({ vec(1, 0, 0), vec(1, 0, 1), vec(2, 0, 1), vec(3, 0, 1), vec(4, 0, 1),
      vec(4, 0, 0), vec(5, 0, 0) }, trail)
    assert.equal(vec(1, 0), bob.facing)
  end)

  it("runs a move as its own act, which is told where to", function()
    local told
    local world, bob = over_a_block { moves = { jump = wits.act("leap", function(self)
      told = self.leg_to
      self:wait(5)
    end) } }
    play(world, 5, 1)
    assert.equal(vec(2, 0, 1), told)
    is_at(bob, 1, 0, 0)
    says(bob, "leap runs: it is going to (5, 0, 0), 4 away, by a jump to (2, 0, 1)")
    world:tick(1)
    is_at(bob, 2, 0, 1)
    play(world, 4, 1)
    says(bob, "move_to succeeded")
  end)

  it("fails with a move that fails", function()
    local world, bob = over_a_block { moves = { fall = wits.act("drop", function()
      return false, "too high"
    end) } }
    play(world, 5, 1)
    is_at(bob, 3, 0, 1)
    says(bob, "move_to failed: too high")
  end)
end)

describe("movement by the host's paths", function()
  it("takes them as they are, whatever the map says", function()
    local world, bob = start(hairpin(), wits.move_to(vec(0, 2)))
    world:provide("find_path", function() return { vec(0, -1), vec(0, 2) } end)
    world:tick(0)
    world:tick(1.5)
    is_at(bob, 0, 1)
  end)
end)

describe("a crowd that moves on a changing map", function()
  local function hashes(path, seed)
    local map = wits.grid { width = 16, height = 16 }
    local world = wits.world { map = map, tick_path = path, seed = seed, path_budget = 2000 }
    local dice = world:spawn(thing, { pos = vec(8, 8) })
    local function cell() return vec(dice:random(0, 15), dice:random(0, 15)) end
    local roots = {
      wits.wander { pause = 0.7, separation = 1, arrival = 1 },
      wits.resumable(wits.patrol { cell(), cell(), cell(), pause = 0.4 }),
      wits.move_to(cell(), { flow = true }),
      wits.keep_distance(cell(), { min = 3, max = 4 }),
    }
    local crowd = {}
    for i, root in ipairs(roots) do
      local brain = walkers.brain(wits.priority {
        wits.guard("scared", wits.flee("target", { distance = 5 })),
        wits.attack("target", { damage = 1 }), wits.chase "target", root, wits.wait(1),
      }, { scared = false, health = 0 }, { restart = true, rate = i == 2 and 3 or nil })
      for _ = 1, 6 do crowd[#crowd + 1] = world:spawn(brain, { pos = cell() }) end
    end
    local found = {}
    play(world, 120, 0.25, function(tick)
      for _, agent in ipairs(crowd) do
        assert(map:connects(agent.pos, agent.pos), agent:why())
      end
      local spot, free = cell(), true
      for _, agent in ipairs(crowd) do free = free and agent.pos:distance(spot) > 0.75 end
      map:set(spot, free and "#" or ".")
      local one = crowd[dice:random(#crowd)]
      one.target, one.scared = tick % 3 > 0 and crowd[dice:random(#crowd)] or nil, tick % 5 == 0
      found[tick] = world:hash()
    end)
    return found
  end

  it("stays out of the walls, and has the same hashes on every path", function()
    local first, last = stage.seeds(3)
    for seed = first, last do
      assert.same(hashes("plain", seed), hashes("tuned", seed))
    end
  end)
end)

describe("a move's own act that changes the map", function()
  it("is not followed through the wall that it has built", function()
    local map = wits.voxels { size = vec(6, 1, 3) }
    map:set(vec(1, 0, 0), "solid")
    local build = wits.act("build", function() map:fill(vec(4, 0, 0), vec(4, 0, 2), "solid") end)
    local world = wits.world { map = map }
    local root = wits.move_to(vec(5, 0), { moves = { jump = build } })
    local bob = world:spawn(walkers.brain(root, nil, { mover = wits.mover { jump = 1, fall = 1 } }))
    play(world, 3, 10)
    is_at(bob, 1, 0, 1)
    says(bob, "there is no path")
  end)

  it("may take the map away as it is cancelled", function()
    local world, stops = wits.world { map = wits.grid { width = 9, height = 9 } }, 0
    local stroll = wits.action {
      update = function() return wits.RUNNING end,
      stop = function()
        stops = stops + 1
        world:set_map(nil)
        collectgarbage()
      end,
    }
    local bob = world:spawn(walkers.brain(wits.follow_path("way", { moves = { walk = stroll } }),
      { way = wits.key "path" }), { way = { vec(8, 0), vec(8, 8) } })
    world:tick(0.1)
    world:map():set(vec(8, 4), "#")
    world:tick(0.1)
    assert.equal(1, stops)
    says(bob, "it is going to (8, 8, 0)")
  end)
end)

describe("an agent that brakes", function()
  it("is not moved by a tick of no time, so it stays on its side of a cell's edge", function()
    for x = 1, 9 do
      local world, bob = start(wits.grid { width = 10, height = 2 },
        wits.move_to(vec(x / 7, 1), { arrival = 3 }), { pos = vec(-0.5, 0) })
      play(world, 2, 0)
      assert.same({ -0.5, 0 }, { bob.pos.x, bob.pos.y })
    end
  end)
end)

describe("keep_distance on a grid", function()
  it("closes in when its max shrinks", function()
    local world, bob = start(wits.grid { "..........." },
      wits.keep_distance(vec(10, 0), { min = 0, max = "speed" }))
    play(world, 5, 1)
    is_at(bob, 8, 0)
    bob.speed = 1
    play(world, 2, 1)
    is_at(bob, 9, 0)
  end)

  it("ignores the target's height", function()
    local world, bob = start(wits.grid { "..........." },
      wits.keep_distance(vec(-1, 0, 5), { min = 3, max = 6 }))
    play(world, 5, 1)
    assert.is_true(bob.pos.x >= 2)
  end)
end)

describe("find_path under resumable", function()
  it("searches from where the agent is when it resumes", function()
    local world = wits.world { map = wits.grid { width = 5, height = 5, neighbours = 4 } }
    local bob = world:spawn(walkers.brain(wits.priority {
      wits.guard("called", wits.move_to(vec(0, 4))),
      wits.resumable(wits.find_path { to = vec(4, 0), into = "way" }),
    }, { called = false, way = wits.key "path" }))
    world:tick(1)
    bob.called = true
    world:tick(1)
    bob.called = false
    play(world, 2, 1)
    is_at(bob, 0, 2)
    assert.equal(6, bob.way.cost)
  end)
end)

describe("a second waypoint at one point", function()
  it("is refused", function()
    assert.error_matches(function() wits.waypoints { nodes = { vec(1, 2), vec(1, 2) } } end,
      "already has a node at that point")
  end)
end)

describe("a movement act that is cancelled", function()
  it("gives up its search, so that it holds nobody up", function()
    local function ticks_to_set_out(cancelled)
      local map = wits.grid { width = 40, height = 40, legend = { ["~"] = 2 } }
      map:fill(vec(1, 0), vec(1, 38), "#")
      map:set(vec(9, 9), "~")
      local world = wits.world { map = map, path_budget = 2000 }
      local brain = walkers.brain(wits.guard("keen", wits.move_to(vec(39, 0))), { keen = true })
      for _ = 1, 20 do world:spawn(brain) end
      local bob = world:spawn(brain)
      world:tick(0)
      for _, agent in ipairs(world:agents()) do agent.keen = agent == bob or not cancelled end
      for tick = 1, 9999 do
        world:tick(0.1)
        if bob.pos ~= vec() then return tick end
      end
    end
    assert.is_true(ticks_to_set_out(true) * 5 < ticks_to_set_out(false))
  end)
end)

describe("a target in mid-air", function()
  for name, act in pairs {
    chase = wits.chase "target",
    move_to = wits.move_to("target", { next_to = true }),
  } do
    local function after_one_at_height_3()
      local world, agent = start(wits.voxels { size = vec(9, 1, 5) }, act)
      agent.target = world:spawn(thing, { pos = vec(8, 0, 3) })
      return world, agent
    end

    it("is reached by " .. name .. " once it has landed", function()
      local world, agent = after_one_at_height_3()
      finish(world, agent, 0.5, function(tick)
        agent.target.pos = vec(8, 0, tick < 4 and 3 or 0)
      end)
      assert.equal("success", agent:inspect().root.status)
      assert.is_true(agent.pos.x >= 7)
    end)

    it("makes " .. name .. " fail if it stays there", function()
      local world, agent = after_one_at_height_3()
      finish(world, agent, 0.5)
      says(agent, "it is stuck")
    end)
  end
end)
