local outpost = require "tests.spec.support.outpost"
local saves = require "tests.spec.support.saves"
local walkers = require "tests.spec.support.walkers"
local wits = require "wits"

local vec = wits.vec

local function reopened(world, brains, options)
  local later = wits.world(options)
  assert(later:load(world:save(), brains))
  return later, later:agents()[1]
end

describe("a saved map", function()
  it("keeps a grid's walls, costs and windows", function()
    local grid = wits.grid { ".#..", "....", neighbours = 4 }
    grid:set(vec(3, 0), 2.5)
    grid:set(vec(1, 1), { cost = math.huge, opaque = false })
    local map = reopened(wits.world { map = grid }):map()
    assert.same({ math.huge, 2.5, 1 }, { map:get(vec(1, 1)), map:get(vec(3, 0)), (map:get(vec())) })
    assert.is_true(map:sees(vec(0, 1), vec(3, 1)))
    assert.is_false(map:sees(vec(0, 0), vec(3, 0)))
  end)

  it("keeps the materials of voxels, and the numbers of waypoints", function()
    local voxels = wits.voxels { size = vec(3, 2, 2) }
    voxels:set(vec(2, 1, 1), "water", 200)
    assert.same({ "water", 200 }, { reopened(wits.world { map = voxels }):map():get(vec(2, 1, 1)) })

    local graph = wits.waypoints {}
    graph:remove(graph:add(vec(1, 1)))
    graph:link(graph:add(vec(1, 1)), graph:add(vec(4, 5)), { cost = 2, one_way = true })
    local map = reopened(wits.world { map = graph }):map()
    assert.same({ nil, vec(1, 1), 4 }, { map:node(1), map:node(2), map:add(vec(9)) })
    assert.equal(2, map:path(vec(1, 1), vec(4, 5)).cost)
    assert.is_nil(map:path(vec(4, 5), vec(1, 1)))
  end)

  it("takes a few bytes for a run of equal cells", function()
    local small = #wits.world { map = wits.grid { width = 1, height = 1 } }:save()
    assert.is_true(#wits.world { map = wits.grid { width = 256, height = 256 } }:save() < small + 8)
  end)

  it("goes into the map that the world has, whose handle stays good", function()
    local map = wits.grid { "..." }
    local world = wits.world { map = map }
    local bytes = world:save()
    map:set(vec(1), "#")
    assert.is_nil(map:path(vec(), vec(2)))
    assert(world:load(bytes))
    assert.is_true(rawequal(map, world:map()))
    assert.equal(2, map:path(vec(), vec(2)).cost)
  end)

  it("leaves alone a map of another kind, or one that another world uses", function()
    local map = wits.grid { "..." }
    local world, other = wits.world { map = map }, wits.world { map = map }
    local bytes = world:save()
    assert(world:load(bytes))
    assert.is_true(rawequal(map, world:map()))
    map:set(vec(1), "#")
    assert(world:load(bytes))
    assert.same({ 1, math.huge }, { world:map():get(vec(1)), (other:map():get(vec(1))) })

    local graph = wits.waypoints {}
    graph:add(vec(7))
    assert.equal(1, reopened(world, nil, { map = graph }):map():get(vec(1)))
    assert.equal(vec(7), graph:node(1))
  end)

  it("is left as it was by a load that is refused, and goes if the save has none", function()
    local map = wits.grid { "..." }
    local world = wits.world { map = map }
    local bytes = world:save()
    map:set(vec(1), "#")
    assert.is_nil(world:load(bytes, nil, { migrate = function() error "no" end }))
    assert.equal(math.huge, world:map():get(vec(1)))
    assert(world:load(wits.world():save()))
    assert.is_nil(world:map())
  end)
end)

describe("a saved journey", function()
  it("goes on with the leg that the host is making", function()
    local brain = walkers.brain(wits.move_to(vec(4, 0), { patience = 9 }))
    local function hosted()
      local world = wits.world()
      world:provide("travel", wits.sequence { wits.wait(3), wits.set "pos = leg_to" })
      return world
    end
    local world = hosted()
    world:spawn(brain)
    walkers.play(world, 3, 1)
    world = saves.move(world, hosted(), brain)
    world:tick(1)
    walkers.is_at(world:agents()[1], 4, 0)
  end)

  it("begins its round again if its point has been edited out", function()
    local world = walkers.start(wits.patrol { vec(2, 0), vec(4, 0), vec(4, 8) })
    walkers.play(world, 3, 1)
    local later, bob = reopened(world, walkers.brain(wits.patrol { vec(4, 6), vec(9, 9) }))
    later:tick(1)
    walkers.is_at(bob, 4, 4)
  end)

  it("finds a new way in the world that its agent goes to alone", function()
    local brain = walkers.brain(wits.move_to(vec(0, 2)))
    for ticks = 1, 2 do -- with a question open, and with its answer
      local world = wits.world { map = wits.grid { "...", "##.", "..." } }
      local bob = world:spawn(brain, { speed = 0.25 })
      walkers.play(world, ticks, 1)
      local there = wits.world { map = wits.grid { "..#", ".##", "..." } }
      bob = assert(there:load_agent(world:save_agent(bob), brain))
      walkers.play(there, 20, 1)
      walkers.is_at(bob, 0, 2)
    end
  end)
end)

describe("saved senses, memories and heat", function()
  local function watcher(senses, heat_maps)
    return wits.brain {
      name = "watcher", senses = senses, heat_maps = heat_maps, remembers = { seconds = 10 },
      blackboard = { pos = vec(), team = "red", noticed = 0 },
      on = { noticed = function(self) self.noticed = self.noticed + 1 end },
    }
  end

  it("are matched by name, so that only a new sense notices again", function()
    local world, eyes = wits.world(), wits.sight { range = 5 }
    world:spawn(watcher { eyes = eyes, gone = eyes })
    world:spawn(walkers.thing, { pos = vec(1) })
    world:tick(1)
    local later, me = reopened(world, { watcher { added = eyes, eyes = eyes }, walkers.thing })
    assert.equal(2, me.noticed)
    later:tick(1)
    assert.equal(3, me.noticed)
    assert.equal(later:agents()[2], later:near(vec(1), 0.5)[1])
  end)

  it("know whose scent it is when a brain with no agents is left out", function()
    local world, brain = wits.world(), watcher { nose = wits.smell { tag = "fox" } }
    local fox = wits.brain { name = "fox", tags = "fox", blackboard = { pos = vec() } }
    world:despawn(world:spawn(walkers.thing))
    world:spawn(fox):leave_scent(vec(), 50)
    world:spawn(brain)
    local later = reopened(world, { brain, fox })
    later:tick(1)
    assert.equal(1, later:agents()[2].noticed)
  end)

  it("keep their heat under a new half-life, and lose it with other cells", function()
    local function maps(half_life, cell)
      return { own = wits.heat_map { half_life = half_life, cell = cell },
        ours = wits.heat_map { half_life = half_life, cell = cell, shared = true } }
    end
    local world = wits.world()
    local me = world:spawn(watcher(nil, maps(1, 1)))
    me:add_heat("own", vec(), 8)
    me:add_heat("ours", vec(), 16)
    world:tick(1)
    local later, again = reopened(world, watcher(nil, maps(4, 1)))
    later:tick(4)
    assert.same({ 2, 4 }, { again:heat "own", again:heat "ours" })
    again = select(2, reopened(world, watcher(nil, maps(1, 2))))
    assert.same({ 0, 0 }, { again:heat "own", again:heat "ours" })
  end)

  it("go with one agent, as old as they were, but for its team's heat", function()
    local brain = watcher(nil, { own = wits.heat_map { half_life = 2 },
      ours = wits.heat_map { shared = true } })
    local world, there = wits.world(), wits.world()
    local me = world:spawn(brain)
    me:remember(vec(3), "well")
    me:add_heat("own", vec(), 8)
    me:add_heat("ours", vec(), 8)
    world:tick(2)
    there:tick(100)
    me = assert(there:load_agent(world:save_agent(me), brain))
    assert.same({ 4, 0 }, { me:heat "own", me:heat "ours" })
    local well = me:recall("well")[1]
    assert.same({ vec(3), 2 }, { well.place, well.age })
    there:tick(8)
    assert.same({}, me:recall())
  end)
end)

describe("a saved squad", function()
  it("is found again by name, with its members, leader and keys", function()
    local world = wits.world()
    local men = { world:spawn(walkers.thing), world:spawn(walkers.thing) }
    world:squad { name = "blue" }
    local red = world:squad { name = "red", members = men, blackboard = { plan = "hold" } }
    red.leader, red.formation = men[2], "wedge"
    local later = reopened(world, walkers.thing)
    red = later:find_squad "red"
    assert.same(later:agents(), red:members())
    assert.same({ later:agents()[2], "wedge", "hold" }, { red.leader, red.formation, red.plan })
    assert.is_nil(later:find_squad "green")
  end)

  it("keeps its handle in its own world, where a later one is disbanded", function()
    local world = wits.world()
    local red = world:squad { name = "red", members = { world:spawn(walkers.thing) } }
    local bytes = world:save()
    local blue = world:squad()
    assert(world:load(bytes))
    assert.is_true(rawequal(red, world:agents()[1]:squad()))
    assert.is_false(blue:alive())
  end)

  it("frees the token of an act that has been edited out, for the next in the queue", function()
    local function user(name, root)
      return walkers.brain(root, { done = false }, { name = name })
    end
    local waiter = user("waiter", wits.token("t", 1, wits.set "done = true", { wait = true }))
    local world = wits.world()
    world:spawn(user("holder", wits.token("t", 1, wits.wait(99))))
    world:spawn(waiter)
    world:tick(1)
    local later = reopened(world, { user("holder", wits.wait(99)), waiter })
    assert.is_false(later:agents()[2].done)
    later:tick(1)
    assert.is_true(later:agents()[2].done)
  end)

  it("takes no token along with one agent, which asks again", function()
    local brain = walkers.brain(wits.token("t", 1, wits.wait(99), { wait = true }))
    local world, there = wits.world(), wits.world()
    local bob = world:spawn(brain)
    there:spawn(brain)
    world:tick(1)
    there:tick(1)
    bob = assert(there:load_agent(world:save_agent(bob), brain))
    there:tick(1)
    walkers.says(bob, "is held by agent 1, and it is number 1 in the queue")
  end)
end)

describe("the outpost's fixture of format 1", function()
  it("opens, and its searches come to an end", function()
    local file <close> = assert(io.open("tests/spec/fixtures/format-1-outpost.save", "rb"))
    local world = outpost.empty()
    local _, report = assert(world:load(file:read "a", outpost.brains))
    assert.same({ restarted = {}, dropped = {} }, report)
    local first, second, drifter = table.unpack(world:agents())
    assert.same({ first, second }, world:find_squad("watch"):members())
    assert.same({ vec(5, 2), 4 }, { first:recall("well")[1].place, drifter:heat("danger", vec()) })
    walkers.says(first, "waits for a path")
    walkers.says(second, "number 1 in the queue")
    outpost.play(world, 600)
    walkers.is_at(second, 0, 4)
    walkers.is_at(drifter, 7, 4)
  end)
end)
