-- Maps as a script sees them: making, editing and asking.
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec, refuses = wits.vec, stage.refuses

local function shown(path)
  local words = {}
  for i, step in ipairs(path) do
    words[i] = ("%s %g,%g,%g"):format(step.move, step.to.x, step.to.y, step.to.z)
  end
  return table.concat(words, "; ")
end

describe("a grid", function()
  it("is drawn in rows, with a legend", function()
    local map = wits.grid { ".#~", "=%.", legend = {
      ["~"] = 3, ["="] = { cost = math.huge, opaque = false }, ["%"] = { opaque = true },
    } }
    assert.equal(vec(3, 2), map:size())
    assert.same({ 1, false }, { map:get(vec(0.4, -0.4)) })
    assert.same({ math.huge, true }, { map:get(vec(1, 0)) })
    assert.same({ 3, false }, { map:get(vec(2, 0)) })
    assert.same({ math.huge, false }, { map:get(vec(0, 1)) })
    assert.same({ 1, true }, { map:get(vec(1, 1)) })
    assert.is_nil(map:get(vec(3, 0)))
  end)

  it("reads a block of text as an editor saves it", function()
    local map = wits.grid { "\xEF\xBB\xBF  .#\r\n\r\n  ..\r\n  " }
    assert.equal(vec(2, 2), map:size())
    assert.is_false(map:admits(vec(1, 0)))
  end)

  it("is edited by letter, by cost and by the box", function()
    local map = wits.grid { width = 5, height = 3, neighbours = 4, legend = { ["~"] = 5 } }
    map:fill(vec(2, 2), vec(2, 0), "#")
    assert.is_false(map:connects(vec(0, 0), vec(4, 0)))
    assert.is_false(map:sees(vec(0, 0), vec(4, 0)))
    map:set(vec(2, 0), "~")
    assert.equal(1 + 3 + 3 + 1, map:path(vec(0, 0), vec(4, 0)).cost)
    map:set(vec(2, 0), 2)
    assert.equal(5, map:path(vec(0, 0), vec(4, 0)).cost)
    assert.is_true(map:sees(vec(0, 0), vec(4, 0)))
  end)

  it("comes from a Moving AI file", function()
    local path = os.tmpname()
    finally(function() os.remove(path) end)
    local function load(rows)
      assert(io.open(path, "wb")):write("type octile\nheight 2\nwidth 3\nmap\n", rows):close()
      return wits.grid { file = path }
    end
    assert.equal(4, load(".T.\n...\n"):path(vec(0, 0), vec(2, 0)).cost)
    assert.error_matches(function() load(".T.\n") end, path, 1, true)
    refuses(function() wits.grid { file = path .. ".map" } end, "wits.grid: " .. path)
  end)

  it("refuses what is no grid", function()
    refuses(function() wits.grid { "...", ".." } end, "row 2 has 2 cells, but row 1 has 3")
    refuses(function() wits.grid { "..", ".x" } end, 'row 2, column 2: no letter "x"')
    refuses(function() wits.grid { width = 4097, height = 1 } end, "4096")
    refuses(function() wits.grid { "" } end, "4096")
    refuses(function() wits.grid { width = 3 } end, "a width and a height")
    refuses(function() wits.grid { ".", neighbours = 6 } end, "4 or 8")
    refuses(function() wits.grid { ".", legend = { ab = 1 } } end, "not one ASCII letter")
    refuses(function() wits.grid { ".", legend = { a = 0 } } end, "0.01 to 1e6")
  end)

  it("refuses a bad edit or question", function()
    local map = wits.grid { "..", ".." }
    refuses(function() map:set(vec(2, 0), "#") end, "2, 0, 0 is outside the map, which is 2 by 2")
    refuses(function() map:set(vec(), 0 / 0) end, "not NaN")
    refuses(function() map:set(vec()) end, "not nil")
    refuses(function() map:get(vec(math.huge) * 0) end, "NaN")
    refuses(function() map:path(vec(), 3) end, "the goal must be a vec or a living agent")
    refuses(function() map:path(vec(), {}) end, "the list of goals is empty")
    refuses(function() map:path(vec(), vec(), { smoth = true }) end, 'did you mean "smooth"?')
    refuses(function() map:add(vec()) end, "map:add is for waypoints, and this map is a grid")
    refuses(function() map.size() end, "colon")
  end)
end)

describe("map:path and map:flow", function()
  local map = wits.grid {
    "......###",
    ".####.#.#",
    "......###",
    neighbours = 4,
  }

  it("goes to a point, into range, next to a wall, or to the nearest of many", function()
    assert.equal("walk 1,0,0; walk 2,0,0", shown(map:path(vec(0, 0), vec(2, 0))))
    assert.same({ cost = 0, partial = false }, map:path(vec(0, 0), vec(0, 0)))
    assert.equal(3, #map:path(vec(0, 0), vec(5, 0), { within = 2 }))
    assert.equal(3, #map:path(vec(0, 0), vec(3, 1), { next_to = true }))
    assert.equal(vec(5, 0), map:path(vec(2, 0), { vec(2, 2), vec(5, 0) })[3].to)
    assert.equal("walk 5,0,0", shown(map:path(vec(0, 0), vec(5, 0), { smooth = true })))
  end)

  it("says why there is no path", function()
    for why, ends in pairs {
      ["there is no path"] = { vec(0, 0), vec(7, 1) },
      ["the start is outside the map"] = { vec(-1, 0), vec(0, 0) },
      ["the start is in a wall"] = { vec(1, 1), vec(0, 0) },
      ["the goal is outside the map"] = { vec(0, 0), vec(0, math.huge) },
      ["the goal is in a wall"] = { vec(0, 0), vec(1, 1) },
    } do
      assert.same({ nil, why }, { map:path(ends[1], ends[2]) })
      assert.same({ nil, why }, { map:flow(ends[1], ends[2]) })
    end
  end)

  it("gives the next step of a flow, which follows edits", function()
    local ring = wits.grid { "...", ".#.", "...", neighbours = 4 }
    assert.same({ { to = vec(1, 0), move = "walk" }, 2 }, { ring:flow(vec(0, 0), vec(2, 0)) })
    ring:set(vec(1, 0), "#")
    assert.same({ { to = vec(0, 1), move = "walk" }, 6 }, { ring:flow(vec(0, 0), vec(2, 0)) })
    assert.equal(0, select(2, ring:flow(vec(0, 0), { vec(2, 0), vec(0, 0) })))
  end)

  it("counts against a script's instruction budget", function()
    local wide = wits.grid { width = 200, height = 200, neighbours = 4 }
    wide:fill(vec(100, 0), vec(100, 198), "#")
    local play = stage.once(wits.act("think", function(self)
      return self:map():path(vec(0, 0), vec(199, 0))
    end), {}, { map = wide, instruction_budget = 20000 })
    play:tick()
    play:reported("over the instruction budget")
    assert.equal(199 + 2 * 199, wide:path(vec(0, 0), vec(199, 0)).cost)
  end)
end)

describe("voxels", function()
  it("keep a kind and a material", function()
    local map = wits.voxels { size = vec(3, 2, 4) }
    map:fill(vec(0, 0, 0), vec(2, 1, 0), "solid", 7)
    assert.same({ "solid", 7 }, { map:get(vec(2, 1, 0)) })
    assert.same({ "air", 0 }, { map:get(vec(2, 1, 1)) })
    assert.equal(vec(3, 2, 4), map:size())
    refuses(function() map:set(vec(), "watre") end, 'did you mean "water"?')
    refuses(function() map:set(vec(), "solid", 256) end, "0 to 255")
    refuses(function() map:set(vec(0, 0, 4), "air") end, "3 by 2 by 4")
    refuses(function() wits.voxels { size = vec(3, 2) } end, "size 3, 2, 0")
    refuses(function() wits.voxels { size = vec(4096, 4096, 2) } end, "16777216")
  end)

  it("are crossed by the moves of the brain's mover, which a child brain inherits", function()
    local map = wits.voxels { size = vec(3, 1, 3) }
    map:set(vec(1, 0, 0), "solid")
    local walker = wits.brain {
      blackboard = { pos = vec(), path = wits.key "path" },
      root = wits.find_path { to = vec(2, 0, 0), into = "path" },
    }
    local dwarf = wits.brain { extends = walker, mover = wits.mover { jump = 2, fall = 1 } }
    local world <close> = wits.world { map = map }
    local plain, heir = world:spawn(walker), world:spawn(wits.brain { extends = dwarf })
    stage.run(world, 2)
    assert.is_nil(plain.path)
    assert.equal("jump 1,0,1; fall 2,0,0", shown(heir.path))
    assert.equal(2 * 2 + 2 * 1, heir.path.cost)
    refuses(function() wits.mover { jump = -1 } end, "wits.mover: jump")
    refuses(function() wits.brain { mover = { jump = 1 } } end, "must be a mover")
  end)
end)

describe("waypoints", function()
  it("are linked, unlinked, added and removed", function()
    local map = wits.waypoints {
      nodes = { vec(0, 0), vec(3, 0), vec(3, 4) },
      links = { { 1, 2 }, { 2, 3, cost = 10, one_way = true } },
    }
    assert.equal(13, map:path(vec(0.5, 0), vec(3, 5)).cost)
    assert.is_nil(map:path(vec(3, 4), vec(0, 0)))
    assert.equal(4, map:add(vec(0, 4.5)))
    map:link(1, 4)
    map:link(4, 3, { cost = 1 })
    assert.equal("walk 0,4.5,0; walk 3,4,0", shown(map:path(vec(0, 0), vec(3, 4))))
    map:unlink(4, 3)
    map:remove(2)
    assert.is_false(map:connects(vec(0, 0), vec(3, 4)))
    assert.same({ 1, vec(3, 4) }, { map:nearest(vec(2, 0)), map:node(3), map:node(2) })
    refuses(function() map:link(1, 2) end, "the map has no node 2")
    refuses(function() map:link(1, 1) end, "to itself")
    refuses(function() map:get(vec()) end, "this map is waypoints")
    refuses(function() wits.waypoints { nodes = { vec() }, links = { { 1, 2 } } } end, "1 to 1")
  end)
end)

describe("a world's map", function()
  it("is kept, shared, swapped and hashed", function()
    local a, b = wits.world { map = wits.grid { ".~", legend = { ["~"] = 2 } } }, wits.world()
    collectgarbage()
    local none = b:hash()
    b:set_map(a:map())
    assert.equal(a:map(), b:spawn(wits.brain {}):map())
    local before = a:hash()
    b:map():set(vec(0, 0), "~")
    assert.equal(2, a:map():get(vec(0, 0)))
    assert.not_equal(before, a:hash())
    a:set_map(nil)
    assert.is_nil(a:map())
    assert.equal(none, a:hash())
    refuses(function() a:set_map {} end, "must be a map")
  end)

  it("comes from its scene, anew for each play if that gives a function", function()
    local map, function_scene = wits.grid { "." }, wits.scene {
      map = function(seed) return wits.grid { width = seed, height = 1 } end,
      setup = function() end,
    }
    assert.equal(map, wits.scene { map = map, setup = function() end }:start().world:map())
    assert.equal(vec(7, 1), function_scene:start { seed = 7 }.world:map():size())
  end)
end)

describe("a path key", function()
  local brain = wits.brain { blackboard = { path = wits.key "path", copy = wits.key "path" } }

  it("takes a list of vecs or of steps, and gives a new list of steps", function()
    local agent = wits.world():spawn(brain, { path = { vec(0, 0), vec(-3, 4) } })
    assert.same({
      { to = vec(0, 0), move = "walk" }, { to = vec(-3, 4), move = "walk" },
      cost = 5, partial = false,
    }, agent.path)
    local written = { { to = vec(1, 2, 70000), move = "fly" }, cost = 0.5, partial = true }
    agent.path = written
    agent.copy = agent.path
    agent.path[1] = nil
    assert.same({ written, written }, { agent.path, agent.copy })
  end)

  it("refuses what is no path, and keeps what it had", function()
    local agent = wits.world():spawn(brain, { path = { vec(1, 1) } })
    refuses(function() agent.path = { vec(), 5 } end, 'key "path": step 2 of the path must be')
    refuses(function() agent.path = { vec(math.huge) } end, "not a finite point")
    refuses(function() agent.path = { { to = vec(), move = "jmup" } } end, 'did you mean "jump"?')
    refuses(function() agent.path = "north" end, "holds a path, not a string")
    refuses(function() wits.key("path", {}) end, "cannot be given for a path")
    assert.equal(vec(1, 1), agent.path[1].to)
  end)
end)
