local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec

local function brain(root, speed)
  return wits.brain {
    blackboard = { pos = vec(), facing = vec(1, 0), speed = speed, goal = wits.key "vec" },
    root = root,
  }
end

local soldier = brain(wits.priority {
  wits.keep_formation { speed = 3 },
  wits.move_to "goal",
  wits.wait(math.huge),
}, 1)

local function wedge(world, count, pos)
  local men = {}
  for i = 1, count do
    men[i] = world:spawn(soldier, { pos = pos })
  end
  return men, world:squad { members = men, formation = "wedge" }
end

describe("a place on a map", function()
  local corridor = {
    ".....#####.....",
    "...............",
    ".....#####.....",
  }

  it("falls back into a column where the formation does not fit", function()
    local men, squad = wedge(wits.world { map = wits.grid(corridor) }, 3, vec(3, 1))
    assert.same({ vec(2, 2), vec(2, 0) }, { squad:place(men[2]), squad:place(men[3]) })
    men[1].pos = vec(8, 1)
    assert.same({ vec(7, 1), vec(6, 1) }, { squad:place(men[2]), squad:place(men[3]) })
  end)

  it("is drawn in rather than put in a wall, or behind one", function()
    local men, squad = wedge(wits.world { map = wits.grid { "..#..." } }, 3, vec(4, 0))
    squad.formation, squad.spacing = "column", 2
    for i = 2, 3 do
      assert.near(2.75, squad:place(men[i]).x, 0.25)
    end
  end)

  it("follows the ground in voxels", function()
    local map = wits.voxels { size = vec(4, 1, 5) }
    map:fill(vec(0, 0, 0), vec(3, 0, 0), "solid")
    map:set(vec(3, 0, 1), "solid")
    local men, squad = wedge(wits.world { map = map }, 2, vec(3, 0, 2))
    squad.formation = "column"
    assert.equal(vec(2, 0, 1), squad:place(men[2]))
  end)

  it("leads a wedge through a corridor, the same on every path", function()
    local hashes = {}
    for _, path in ipairs(stage.paths) do
      local map = wits.grid(corridor)
      local world = wits.world { map = map, tick_path = path }
      local men = wedge(world, 3, vec(1, 1))
      men[1].goal = vec(13, 1)
      for _ = 1, 64 do
        world:tick(0.25)
        assert.is_true(map:connects(men[2].pos, men[3].pos))
      end
      assert.same({ vec(13, 1), vec(12, 2), vec(12, 0) }, { men[1].pos, men[2].pos, men[3].pos })
      hashes[path] = world:hash()
    end
    assert.same({ hashes.plain, hashes.plain }, { hashes.portable, hashes.tuned })
  end)
end)

describe("wits.keep_formation", function()
  it("takes a follower to its place, where it faces as the leader does", function()
    local world = wits.world()
    local men, squad = wedge(world, 2, vec())
    squad.formation, squad.spacing, men[1].facing = "line", 6, vec(0, 1)
    world:tick(1)
    assert.equal(vec(-3, 0), men[2].pos)
    stage.mentions(men[2]:why(), "keep_formation runs", "going to (-6, 0, 0), 3 away")
    stage.run(world, 2)
    assert.same({ vec(-6, 0), vec(0, 1) }, { men[2].pos, men[2].facing })
  end)

  it("fails for the leader, so that a successor takes up the march", function()
    local world = wits.world()
    local men = wedge(world, 3, vec())
    stage.run(world, 2)
    stage.mentions(men[1]:why(), "it is the leader")
    men[2].goal = vec(9, 1)
    world:despawn(men[1])
    stage.run(world, 12)
    assert.same({ vec(9, 1), vec(8, 2) }, { men[2].pos, men[3].pos })
  end)

  it("fails with no squad, and under a leader that is nowhere", function()
    local world = wits.world()
    local loner = world:spawn(soldier)
    world:tick(1)
    stage.mentions(loner:why(), "it has no squad")
    world:squad { members = { world:spawn(wits.brain {}), loner } }
    world:tick(1)
    stage.mentions(loner:why(), "its leader has no pos")
  end)

  it("refuses an unknown option, and a brain with no pos", function()
    stage.refuses(function() wits.keep_formation { witin = 1 } end, 'did you mean "within"?')
    stage.refuses(function() wits.brain { root = wits.keep_formation() } end, "pos")
  end)
end)

describe("a leader with infinite keys", function()
  it("gives no places while it is nowhere", function()
    local men, squad = wedge(wits.world(), 2, vec(math.huge, 0))
    assert.equal(nil, squad:place(men[2]))
  end)

  it("does not pass on an infinite facing", function()
    local world = wits.world()
    local men = wedge(world, 2, vec(-1, 1))
    men[1].pos, men[1].facing = vec(), vec(math.huge, 0)
    world:tick(1)
    assert.equal(vec(1, 0), men[2].facing)
  end)
end)
