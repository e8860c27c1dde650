local wits = require "wits"

local vec = wits.vec

-- Each shape in words, with its numbers to two places.
local function drawn(world, agent, layers)
  local function point(at)
    return ("%g,%g"):format((at.x * 100 + 0.5) // 1 / 100, (at.y * 100 + 0.5) // 1 / 100)
  end
  local lines = {}
  for i, shape in ipairs(world:overlay(agent, layers)) do
    lines[i] = point(shape.from) .. (shape.text and " " .. shape.text or " > " .. point(shape.to))
  end
  return lines
end

local function brain(options)
  options.name = options.name or "scout"
  options.blackboard = { pos = vec(), facing = vec(0, 2), name = "", team = "red", asleep = false }
  return wits.brain(options)
end

local rock = brain { name = "rock", tags = "stone" }

describe("the overlay", function()
  local world
  before_each(function() world = wits.world() end)
  after_each(function() world:close() end)

  it("labels an agent with its innermost named act, or else the innermost", function()
    local rest = wits.sequence { wits.wait(9) }
    local ann = world:spawn(brain { root = wits.loop(rest:named "rest") }, { name = "Ann" })
    world:spawn(brain { root = rest }, { pos = vec(3, 4) })
    world:spawn(rock)
    world:spawn(wits.brain { name = "nowhere", root = rest })
    world:tick(1)
    assert.same({ "0,0 Ann: rest", "3,4 scout 2: wait", "0,0 rock 3" }, drawn(world, nil, "label"))
    assert.same({ { layer = "facing", agent = ann, from = vec(), to = vec(0, 1) } },
      world:overlay(ann, { "facing" }))
  end)

  it("is up to date in the middle of a tick, for those that have had their turn", function()
    local first, seen
    local function idle(name)
      return wits.action { name = name, update = function(self)
        seen = self ~= first and drawn(world, first, "label") or nil
        return wits.RUNNING
      end }
    end
    local mind = brain { root = wits.priority { wits.guard("asleep", idle "doze"), idle "work" } }
    first = world:spawn(mind)
    for _ = 1, 7 do world:spawn(mind) end
    world:tick(1)
    assert.same({ "0,0 scout 1: work" }, seen)
    first.asleep = true
    world:tick(1)
    assert.same({ "0,0 scout 1: doze" }, seen)
  end)

  it("draws what is left of a path, also that of an act chosen at run time", function()
    world:set_map(wits.grid { "...", "##.", "..." })
    local go = wits.move_to(vec(0, 2))
    local scout = world:spawn(brain { root = wits.act("trip", function(self) self:run(go) end) })
    repeat world:tick(0.5) until scout.pos.x == 2 and scout.pos.y > 0
    assert.same({
      "2,0.5 > 2,2", "2,2 > 0,2", "-0.25,2 > 0.25,2", "0,1.75 > 0,2.25", "0,2 > 0,2",
    }, drawn(world, scout, "path"))
  end)

  it("leaves out the path of a suspended act", function()
    local scout = world:spawn(brain { root = wits.priority {
      wits.guard("asleep", wits.wait(9)), wits.resumable(wits.move_to(vec(9, 0))),
    } })
    world:tick(1)
    assert.equal("1,0 > 9,0", drawn(world, scout, "path")[1])
    scout.asleep = true
    world:tick(1)
    assert.same({}, drawn(world, scout, "path"))
  end)

  it("draws a cone as of its last look, and asks no script", function()
    local asked = 0
    local function range()
      asked = asked + 1
      return 2
    end
    local eyes = wits.sight { range = range, cone = 30, unless = "asleep" }
    local scout = world:spawn(brain { senses = { eyes = eyes } })
    world:spawn(rock, { pos = vec(0, 1) })
    world:tick(1)
    -- 2 sin 15 is 0.52, and 2 cos 15 is 1.93.
    assert.same({
      "0,0 > 0.52,1.93", "0.52,1.93 > 0,2", "0,2 > -0.52,1.93", "-0.52,1.93 > 0,0", "0,0 > 0,1",
    }, drawn(world, scout, "sight"))
    assert.equal(1, asked)
    scout.asleep = true
    world:tick(1)
    assert.same({}, drawn(world, scout, "sight"))
  end)

  it("draws sight that is all round as a circle", function()
    world:spawn(brain { senses = { eyes = wits.sight { range = 3 } } })
    world:tick(1)
    local shapes = world:overlay(nil, "sight")
    assert.equal(24, #shapes)
    for _, shape in ipairs(shapes) do
      assert.near(3, shape.from:length(), 1e-9)
    end
  end)

  it("shows memories, and a team's heat once, as it has faded", function()
    local seer = brain {
      senses = { eyes = wits.sight { range = 5, tag = "stone" } },
      remembers = { seconds = 9 },
      heat_maps = { fear = wits.heat_map { cell = 2, half_life = 1, shared = true } },
    }
    local scout = world:spawn(seer)
    world:spawn(seer, { pos = vec(50, 0) })
    world:spawn(rock, { pos = vec(0, 3) })
    scout:add_heat("fear", vec(4.2, -2), 8)
    world:tick(1)
    assert.same({ "4,-2 fear 4" }, drawn(world, nil, "heat"))
    assert.equal("0,3 stone", drawn(world, nil, "memory")[4])
    assert.equal(4, #drawn(world, nil, "memory"))
  end)

  it("joins members to their leader", function()
    world:squad { members = { world:spawn(rock), world:spawn(rock, { pos = vec(1, 2) }) } }
    assert.same({ "1,2 > 0,0" }, drawn(world, nil, "squad"))
  end)

  it("shows an agent's job, and for the whole world those that wait", function()
    world:set_map(wits.grid { "...###." })
    local dig = wits.job { name = "dig", args = { at = wits.key "vec" }, run = wits.wait(9) }
    local miner = world:spawn(brain { root = wits.worker { jobs = { dig } } })
    world:board():post(dig, { at = vec(2, 0) })
    world:board():post(dig, { at = vec(6, 0) }, { priority = "high" })
    for _ = 1, 3 do
      world:tick(0.1)
    end
    assert.same({ "0,0 > 2,0", "2,0 dig #1" }, drawn(world, miner, "job"))
    assert.same({ "0,0 > 2,0", "2,0 dig #1", "6,0 dig #2: unreachable" }, drawn(world, nil, "job"))
    local before = world:hash()
    world:overlay()
    assert.equal(before, world:hash())
  end)

  it("names what is wrong with a call", function()
    local gone = world:spawn(rock)
    world:despawn(gone)
    assert.error_matches(function() world:overlay(nil, { "paths" }) end,
      'no layer "paths"; did you mean "path"')
    assert.error_matches(function() world:overlay("path") end, "an agent, or nil for all")
    assert.error_matches(function() world:overlay(gone) end, "despawned")
    assert.error_matches(function() world:overlay(wits.world():spawn(rock)) end, "another world")
  end)
end)
