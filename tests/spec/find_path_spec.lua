-- find_path, and the path service behind it.
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec, refuses = wits.vec, stage.refuses

local function keys(more)
  local all = { pos = vec(), goal = wits.key "vec", path = wits.key "path" }
  for name, value in pairs(more or {}) do
    all[name] = value
  end
  return all
end

local function seeker(partial)
  return wits.brain {
    blackboard = keys { done = false },
    restart = false,
    root = wits.sequence {
      wits.succeed(wits.find_path { to = "goal", into = "path", partial = partial }),
      wits.set "done = true",
    },
  }
end

-- Corridors along y, joined at alternate ends. The last column is a corridor.
local function maze(side)
  local map = wits.grid { width = side, height = side, neighbours = 4 }
  for x = 1, side - 2, 2 do
    map:fill(vec(x, x % 4 // 2), vec(x, side - 2 + x % 4 // 2), "#")
  end
  return map
end

local function ticks_until_done(world, agent, each_tick)
  for tick = 1, 2000 do
    world:tick(1)
    if agent.done then
      return tick
    elseif each_tick then
      each_tick(tick)
    end
  end
  error "the search never ended"
end

describe("find_path", function()
  local function try(options, more, map)
    options.into = "path"
    local play = stage.once(wits.find_path(options), keys(more), { map = map })
    play:ticks(map and 2 or 1)
    return play
  end

  it("draws a straight line at once in a world with no map", function()
    assert.same({ { to = vec(3, 4), move = "walk" }, cost = 5, partial = false },
      try { to = { vec(9, 9), vec(3, 4) } }.agent.path)
    assert.equal(vec(6, 0), try { to = vec(8, 0), within = "1 + 1" }.agent.path[1].to)
    assert.equal(0, #try { to = vec(1, 0), next_to = true }.agent.path)
  end)

  it("takes the nearest of a list of vecs and agents", function()
    local play = stage.once(wits.find_path { to = "food", into = "path" }, keys { food = {} },
      { map = wits.grid { ".#.", "...", "...", neighbours = 4 } })
    local apple = play.world:spawn(wits.brain { blackboard = { pos = vec(1, 2) } })
    assert.same({ "", "=> success" }, { play:tick { food = { vec(2, 0), apple } }, play:tick() })
    assert.equal(vec(1, 2), play.agent.path[3].to)
  end)

  it("fails, unsets its key and says why", function()
    local map = wits.grid { "..#." }
    stage.mentions(try({ to = vec(9, 0) }, {}, map).agent:why(), "the goal is outside the map")
    stage.mentions(try({ to = vec() }, { pos = vec(2, 0) }, map).agent:why(), "start is in a wall")
    stage.mentions(try { to = "goal" }.agent:why(), "there is no place to go to")
    stage.mentions(try({ to = vec() }, { pos = wits.key "vec" }).agent:why(), "has no pos")
    local play = stage.once(wits.find_path { to = vec(3, 0), into = "path" }, keys(), { map = map })
    play:tick { path = { vec(1, 0) } }
    stage.mentions(play.agent:why(), "waiting for the search")
    assert.equal("=> failure", play:tick())
    assert.is_nil(play.agent.path)
  end)

  it("refuses mistakes as early as it can", function()
    refuses(function() wits.find_path { to = 3, into = "path" } end, "to must be a vec")
    refuses(function() wits.find_path { to = {}, into = "path" } end, "empty list")
    refuses(function() wits.find_path { to = "goal", into = "path", within = -1 } end, "within")
    refuses(function()
      wits.brain { blackboard = keys(), root = wits.find_path { to = "goal", into = "goal" } }
    end, 'declare it as wits.key "path"')
    refuses(function()
      wits.brain { open = true, root = wits.find_path { to = vec(), into = "path" } }
    end, '"pos"')
    try { to = function() return "home" end }:reported("`to` must be a vec", "not a string")
    try { to = function() return vec(math.huge) * 0 end }:reported("NaN")
    try { to = vec(), within = "0 - 1" }:reported("`within` must be a number, 0 or more")
  end)

  it("knows at once that a goal is walled in, and on request goes as near as it can", function()
    local map = wits.grid { width = 300, height = 300 }
    map:fill(vec(19, 0), vec(22, 1), "#")
    map:set(vec(20, 0), ".")
    local world <close> = wits.world { map = map, path_budget = 1000 }
    local strict = world:spawn(seeker(), { goal = vec(20, 0) })
    assert.equal(2, ticks_until_done(world, strict))
    assert.is_nil(strict.path)
    local keen = world:spawn(seeker(true), { goal = vec(20, 0) })
    ticks_until_done(world, keen)
    assert.same({ true, vec(18, 0) }, { keen.path.partial, keen.path[#keen.path].to })
  end)
end)

describe("the path budget", function()
  local brain, far = seeker(), vec(40, 40)
  -- 21 corridors of 40 steps, and 40 steps between them.
  local LENGTH = 21 * 40 + 40

  it("spreads searches over ticks, and each gives the path of one go", function()
    local hashes = {}
    for _, path in ipairs(stage.paths) do
      local map, agents = maze(41), {}
      local world <close> = wits.world { map = map, path_budget = 8000, tick_path = path }
      for i = 0, 20 do
        agents[i] = world:spawn(brain, { pos = vec(i * 2, i), goal = far })
      end
      assert.is_true(ticks_until_done(world, agents[0]) > 10)
      hashes[#hashes + 1] = world:hash()
      stage.run(world, 60)
      assert.equal(LENGTH, #agents[0].path)
      for _, agent in pairs(path == "tuned" and agents or {}) do
        assert.same(map:path(agent, far), agent.path)
      end
    end
    assert.same({ hashes[1], hashes[1], hashes[1] }, hashes)
  end)

  it("answers everything in the next tick when it is 0", function()
    local world <close> = wits.world { map = maze(41), path_budget = 0 }
    for _ = 1, 300 do
      world:spawn(brain, { goal = far })
    end
    stage.run(world, 2)
    for _, agent in ipairs(world:agents()) do
      assert.is_true(agent.done)
    end
  end)

  it("does not keep a short question behind a thousand long ones", function()
    local world <close> = wits.world { map = maze(41), path_budget = 16000 }
    for _ = 1, 1000 do
      world:spawn(brain, { goal = far })
    end
    stage.run(world, 3)
    assert.equal(2, ticks_until_done(world, world:spawn(brain, { goal = vec(0, 5) })))
  end)

  it("goes to the others when an asker despawns", function()
    local function ticks_after(leavers)
      local world <close> = wits.world { map = maze(41), path_budget = 2000 }
      for _ = 1, leavers do
        world:spawn(brain, { goal = far })
      end
      stage.run(world, 3)
      for _, agent in ipairs(world:agents()) do
        world:despawn(agent)
      end
      world:tick(1)
      return ticks_until_done(world, world:spawn(brain, { goal = far }))
    end
    assert.equal(ticks_after(0), ticks_after(50))
  end)

  describe("under edits", function()
    local function begun(map)
      local world = wits.world { map = map, path_budget = 2000 }
      local agent = world:spawn(brain, { goal = far })
      stage.run(world, 4)
      assert.is_false(agent.done)
      return world, agent
    end

    it("gives no path that an edit has broken", function()
      local map = maze(41)
      local world, agent = begun(map)
      map:set(vec(0, 5), "#")
      map:set(vec(1, 2), ".")
      ticks_until_done(world, agent)
      assert.same(map:path(agent, far), agent.path)
    end)

    it("does not say that there is no path when another has opened", function()
      local map = maze(41)
      local world, agent = begun(map)
      map:fill(vec(1, 0), vec(40, 0), ".")
      map:fill(vec(2, 1), vec(38, 40), "#")
      ticks_until_done(world, agent)
      assert.equal(80, #agent.path)
    end)

    it("ends though each tick spoils the search, or swaps the map", function()
      local map = maze(41)
      local world = wits.world { map = map, path_budget = 2000 }
      map:set(far, "#")
      local keen = world:spawn(seeker(true), { goal = far })
      ticks_until_done(world, keen, function(tick) map:set(vec(1, 1), { opaque = tick % 2 == 0,
        cost = math.huge }) end)
      assert.equal(LENGTH - 1, #keen.path)

      local agent = world:spawn(brain, { goal = far })
      world:set_map(maze(41))
      ticks_until_done(world, agent, function()
        world:set_map(maze(41))
        collectgarbage "step"
      end)
      assert.equal(LENGTH, #agent.path)
    end)

    it("heeds an edit between the search and the asker's turn", function()
      local world <close> = wits.world { map = wits.grid { ".#." } }
      world:spawn(wits.brain { root = wits.act("dig", function(self)
        self:yield()
        self:map():set(vec(1, 0), ".")
      end) })
      local agent = world:spawn(brain, { goal = vec(2, 0) })
      ticks_until_done(world, agent)
      assert.equal(2, #agent.path)
    end)

    it("draws a line when the map is taken away", function()
      local world, agent = begun(maze(41))
      world:set_map(nil)
      assert.equal(1, ticks_until_done(world, agent))
      assert.equal(1, #agent.path)
    end)
  end)
end)

describe("shared flow fields", function()
  local goal = vec(8, 8)
  local walker = wits.brain {
    blackboard = { pos = vec(), goal = goal, speed = 1 },
    restart = false,
    root = wits.move_to("goal", { flow = true }),
  }

  local function crowd(count, options)
    options.map = maze(9)
    local world = wits.world(options)
    stage.crowd(world, walker, count)
    return world
  end

  local function arrived(world)
    local count = 0
    for _, agent in ipairs(world:agents()) do
      count = count + (agent.pos == agent.goal and 1 or 0)
    end
    return count
  end

  -- The way is 48 steps long, and a search for it takes more than a tick's budget.
  it("serve a crowd for the work of one search", function()
    local world = crowd(100, { path_budget = 500 })
    stage.run(world, 48 + 8)
    assert.equal(100, arrived(world))
  end)

  it("are renewed after an edit, alike on every path, though edits never stop", function()
    local hashes = {}
    for i, path in ipairs(stage.paths) do
      local world = crowd(20, { path_budget = 500, tick_path = path })
      stage.run(world, 5)
      world:map():fill(vec(0, 8), vec(8, 8), ".")
      for tick = 1, 25 do
        world:map():set(vec(8, 0), 1 + tick % 2)
        world:tick(1)
        hashes[i] = (hashes[i] or 0) * 31 + world:hash()
      end
      assert.equal(20, arrived(world))
    end
    assert.same({ hashes[1], hashes[1], hashes[1] }, hashes)
  end)

  it("give way to plain searches when there are too many goals, and follow a new map", function()
    local world = crowd(40, {})
    for i, agent in ipairs(world:agents()) do
      agent.goal = vec(i % 5 * 2, i // 5)
    end
    stage.run(world, 3)
    world:set_map(wits.grid { width = 9, height = 9 })
    collectgarbage()
    stage.run(world, 12)
    for i = 1, 16 do -- the others keep to their paths, which still hold
      assert.equal(world:agents()[i].goal, world:agents()[i].pos)
    end
    stage.run(world, 48)
    assert.equal(40, arrived(world))
  end)
end)

describe("a stand-in for the host's navigation", function()
  local function hosted(stand_in, options)
    options = options or { to = vec(5, 0) }
    options.into = "path"
    local play = stage.once(wits.find_path(options), keys(), { map = wits.grid { "#" } })
    play.world:provide("find_path", stand_in)
    play:tick()
    stage.mentions(play.agent:why(), "waiting for the host's path")
    play:tick()
    return play
  end

  it("is asked in place of the map, with the nearest goal first", function()
    local asked
    local play = hosted(function(...)
      asked = { ... }
      return { vec(0, 1), vec(2, 0) }
    end, { to = { vec(7, 0), vec(2, 0) }, within = 0.5, partial = true })
    assert.same({ play.agent, vec(), vec(2, 0), 0.5, false, true, vec(7, 0) }, asked)
    assert.equal(vec(0, 1), play.agent.path[1].to)
  end)

  it("may say why there is no path", function()
    stage.mentions(hosted(function() return nil, "off the mesh" end).agent:why(), "off the mesh")
    stage.mentions(hosted(function() end).agent:why(), "there is no path")
    stage.mentions(hosted(function() return { vec(), partial = true } end).agent:why(), "no path")
  end)

  it("ends the act with its error", function()
    hosted(function() error "no mesh yet" end):reported("no mesh yet", "find_path")
    hosted(function() return 3 end):reported("must be a list, or nil")
    hosted(function() return { "north" } end):reported("step 1 of the path")
  end)

  it("is reported if it is an act", function()
    hosted(wits.wait(1)):reported("cannot give paths; provide a Lua function")
  end)
end)
