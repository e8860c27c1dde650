local stage = require "tests.spec.support.stage"
local wits = require "wits"

local vec = wits.vec

local function keys()
  return {
    pos = vec(),
    facing = vec(1),
    team = wits.key "string",
    asleep = false,
    reach = 5,
    who = wits.key "agent",
    at = wits.key "vec",
    count = 0,
    measure = wits.key "number",
    kind = wits.key "string",
  }
end

local function thing(tags, scent)
  return wits.brain { tags = tags, scent = scent, blackboard = keys() }
end

local rock = thing()

-- One agent at the origin with this sense. `tick` moves on, and tells the events that it has had.
local function perceiver(sense, map)
  local play, told = { errors = {} }, {}
  local on = {}
  for _, event in ipairs { "noticed", "lost", "saw" } do
    on[event] = function(_, what)
      local words = what == nil and "nil" or tostring(what):match "^agent (%d+)"
      told[#told + 1] = event .. " " .. (words or ("%g,%g"):format(what.x, what.y))
    end
  end
  play.world = wits.world {
    map = map and wits.grid(map),
    on_error = function(err) table.insert(play.errors, err.message) end,
  }
  play.brain = wits.brain { blackboard = keys(), senses = { sense = sense }, on = on }
  function play.tick(dt)
    told = {}
    play.world:tick(dt or 1)
    return table.concat(told, ", ")
  end
  function play.put(x, y, brain, team)
    return play.world:spawn(brain or rock, { pos = vec(x, y), team = team })
  end
  return play, play.world:spawn(play.brain)
end

local function sight(given, map)
  given.range = given.range or 5
  given.into, given.place_into, given.count_into = "who", "at", "count"
  given.distance_into = "measure"
  return perceiver(wits.sight(given), map)
end

local function faint(make, given, map)
  given.into, given.place_into, given.count_into = "who", "at", "count"
  given.strength_into, given.kind_into = "measure", "kind"
  return perceiver(make(given), map)
end

describe("sight", function()
  it("notices once, nearest first, and writes its keys", function()
    local play, me = sight {}
    play.put(3, 4)
    local nearest = play.put(-2, 0)
    play.put(5, 1)
    assert.equal("noticed 3, noticed 2", play.tick())
    assert.same({ nearest, vec(-2), 2, 2 }, { me.who, me.at, me.count, me.measure })
    assert.equal("", play.tick())
  end)

  it("has a cone around its facing, edges included, and none with no facing", function()
    local play, me = sight { cone = 90 }
    for _, place in ipairs { { 1, 1 }, { 2, -2 }, { 1, 1.01 }, { -3, 0 }, { 0, 0 } } do
      play.put(table.unpack(place))
    end
    assert.equal("noticed 6, noticed 2, noticed 3", play.tick())
    me.facing = vec(-7)
    assert.equal("lost 2, lost 3, noticed 5", play.tick())
    me.facing = vec()
    assert.equal("noticed 2, noticed 4, noticed 3", play.tick())
  end)

  it("keeps the place where it last saw one who has stepped behind a wall", function()
    local play, me = sight({}, { "....", ".##.", "...." })
    local thief = play.put(3, 0)
    assert.equal("noticed 2", play.tick())
    thief.pos = vec(3, 2)
    assert.equal("lost 2", play.tick())
    assert.same({ at = vec(3, 0), count = 0 },
      { who = me.who, at = me.at, count = me.count, measure = me.measure })
  end)

  it("loses one who despawns, even if another takes its place", function()
    local play = sight {}
    local first = play.put(1, 0)
    play.tick()
    play.world:despawn(first)
    play.put(1, 0)
    assert.equal("lost nil, noticed 3", play.tick())
  end)

  it("filters by tag and by team", function()
    local play, me = sight { tag = { "wolf", "bear" }, team = "other" }
    me.team = "deer"
    play.put(1, 0, thing "wolf", "pack")
    play.put(2, 0, thing "bear", "deer")
    play.put(3, 0, thing "wolf")
    play.put(4, 0, thing "tree", "pack")
    assert.equal("noticed 2", play.tick())
    me.team = "pack"
    assert.equal("lost 2, noticed 3", play.tick())
  end)

  it("loses everything while it is off, and follows a range that changes", function()
    for _, given in ipairs {
      { unless = "asleep", range = "reach" },
      {
        unless = function(self) return self.asleep end,
        range = function(self) return self.reach end,
      },
    } do
      local play, me = sight(given)
      play.put(4, 0)
      assert.equal("noticed 2", play.tick())
      me.asleep = true
      assert.equal("lost 2", play.tick())
      me.asleep, me.reach = false, 3
      assert.equal("", play.tick())
      me.reach = 4
      assert.equal("noticed 2", play.tick())
    end
  end)

  it("looks at once, and then at its rate, with a crowd's looks spread over the ticks", function()
    local looks, world = 0, wits.world()
    stage.crowd(world, wits.brain { blackboard = keys(), senses = {
      eyes = wits.sight { every = 0.5, tag = "none", range = function() looks = looks + 1 end },
    } }, 100)
    world:tick(0.1)
    assert.equal(100, looks)
    for _ = 1, 10 do
      local before = looks
      world:tick(0.1)
      assert.near(20, looks - before, 3)
    end
    assert.equal(300, looks)
  end)

  it("can rename its events, or send none", function()
    local play = sight { noticed = "saw", lost = false }
    local other = play.put(1, 0)
    assert.equal("saw 2", play.tick())
    other.pos = vec(9)
    assert.equal("", play.tick())
  end)

  it("drives a machine, and lets its agent sleep while nothing changes", function()
    local world = wits.world { turn_budget = 1 }
    local guard = world:spawn(wits.brain {
      blackboard = keys(),
      senses = { eyes = wits.sight { range = 5, count_into = "count" } },
      root = wits.machine { initial = "idle", states = {
        idle = { { to = "chase", on = "noticed", into = "who" } },
        chase = { { to = "idle", when = "count == 0" } },
      } },
    })
    local busy = world:spawn(wits.brain { blackboard = { n = 0 }, root = wits.set "n = n + 1" })
    local thief = world:spawn(rock, { pos = vec(1) })
    stage.run(world, 6)
    assert.equal(thief, guard.who)
    local turns = busy.n
    stage.run(world, 10)
    assert.equal(turns + 10, busy.n)
  end)

  it("leaves a belief to expire", function()
    local world = wits.world()
    local me = world:spawn(wits.brain {
      blackboard = { pos = vec(), foe = wits.belief("agent", nil, { expires = 2 }) },
      senses = { eyes = wits.sight { range = 5, into = "foe" } },
    })
    local foe = world:spawn(rock)
    stage.run(world, 5)
    foe.pos = vec(9)
    world:tick(1)
    assert.same({ foe, 1 }, { me.foe, me:age "foe" })
    world:tick(1)
    assert.is_nil(me.foe)
  end)

  it("starts afresh after a swap, and in a place that another has left", function()
    local play, me = sight { every = 100 }
    play.put(1, 0)
    assert.equal("noticed 2", play.tick())
    me:swap(rock)
    me:swap(play.brain)
    assert.equal("noticed 2", play.tick())
    play.world:despawn(me)
    play.world:spawn(play.brain)
    assert.equal("noticed 2", play.tick())
  end)

  it("is merged by name when a brain extends another", function()
    local base = wits.brain { blackboard = keys(), senses = {
      eyes = wits.sight { range = 5, into = "who" },
      feelers = wits.sight { range = 5, count_into = "count" },
    } }
    local world = wits.world()
    local mole = world:spawn(wits.brain { extends = base, senses = { eyes = false } })
    world:spawn(rock)
    world:tick(1)
    assert.same({ count = 1 }, { who = mole.who, count = mole.count })
  end)

  it("asks a provided line_of_sight in place of the map", function()
    local play, me = sight({}, { ".#.", "..." })
    local hidden, asked = play.put(0, 1), {}
    play.put(2, 0)
    play.put(9, 0)
    play.world:provide("line_of_sight", function(...)
      asked[#asked + 1] = { ... }
      return select(4, ...) ~= hidden
    end)
    assert.equal("noticed 3", play.tick())
    assert.equal(2, #asked)
    assert.same({ vec(), vec(0, 1), me, hidden }, asked[1])
  end)

  it("reports a failing input or ray cast, and goes on", function()
    local play = sight { range = function() return "far" end }
    play.tick()
    stage.mentions(play.errors[1], 'sense "sense": range must be a number, not a string')
    play = sight {}
    play.put(1, 0)
    play.world:provide("line_of_sight", function() error "no physics" end)
    assert.equal("", play.tick())
    stage.mentions(play.errors[1], "no physics", "agent 1")
    play.world:provide("line_of_sight", function(_, _, viewer)
      play.world:despawn(viewer)
      return true
    end)
    assert.equal("", play.tick())
    assert.equal(1, #play.world:agents())
  end)

  it("reports an act that is provided for ray casts", function()
    local play = sight {}
    play.put(1, 0)
    play.world:provide("line_of_sight", wits.wait(1))
    assert.equal("", play.tick())
    stage.mentions(play.errors[1], "cannot cast rays; provide a function")
  end)
end)

describe("hearing", function()
  it("hears what is still over its threshold, once, and keeps the loudest", function()
    local play, me = faint(wits.hearing, { falloff = 2, threshold = 1 })
    local dog = play.put(3, 4)
    play.world:make_noise(vec(1), 3)
    play.world:make_noise(vec(2), 4.9)
    dog:make_noise(dog, 14, "bark")
    me:make_noise(me, 99)
    assert.equal("noticed 1,0, noticed 3,4", play.tick())
    assert.equal("", play.tick())
    assert.same({ dog, vec(3, 4), 2, 4, "bark" }, { me.who, me.at, me.count, me.measure, me.kind })
  end)

  it("misses nothing at a low rate, though it has moved away", function()
    local play, me = faint(wits.hearing, { every = 5 })
    local heard = {}
    for i = 1, 20 do
      if i <= 12 then
        play.world:make_noise(vec(i), 20)
      else
        me.pos = vec(999)
      end
      for x in play.tick():gmatch "noticed (%d+)" do
        heard[#heard + 1] = tonumber(x)
      end
    end
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, heard)
  end)

  it("is muffled by a wall", function()
    for muffle, expected in pairs { [0] = 8, [0.5] = 3, [0.9] = false, [1] = false } do
      local play, me = faint(wits.hearing, { muffle = muffle }, { ".#." })
      play.world:make_noise(vec(2), 10)
      play.tick()
      assert.equal(expected, me.measure or false)
    end
  end)

  it("filters by kind, and by what the source was; and is deaf while off", function()
    local play, me = faint(wits.hearing, { kind = "step", team = "other", unless = "asleep" })
    me.team = "red"
    local friend, foe = play.put(1, 0, rock, "red"), play.put(2, 0, rock, "blue")
    friend:make_noise(friend, 9, "step")
    foe:make_noise(foe, 9, "cough")
    foe:make_noise(foe, 9, "step")
    play.world:make_noise(vec(3), 9, "step")
    play.world:despawn(foe)
    assert.equal("noticed 2,0, noticed 3,0", play.tick())
    me.asleep = true
    play.world:make_noise(vec(3), 9, "step")
    play.tick()
    me.asleep = false
    assert.equal("", play.tick())
  end)
end)

describe("smell", function()
  it("gets a scent when it has spread that far, and loses it when it has faded", function()
    local play, me = faint(wits.smell, {})
    play.world:leave_scent(vec(3), 10, "meat", { spread = 1, fade = 1 })
    assert.same({ "", "", "noticed 2,0" }, { play.tick(), play.tick(), play.tick() })
    assert.same({ 10 - 3 - 3, "meat" }, { me.measure, me.kind })
    assert.same({ "", "lost nil" }, { play.tick(3), play.tick() })
    assert.same({ 0, vec(2) }, { me.measure, me.at })
  end)

  it("leads round a wall to the source, and does not pass a closed one", function()
    local play, me = faint(wits.smell, { range = 1 }, { ".#.#.", ".#.#.", "...#." })
    play.world:leave_scent(vec(2), 10, nil, { spread = math.huge, fade = 0 })
    play.world:leave_scent(vec(4), 99, nil, { spread = math.huge, fade = 0 })
    local way = {}
    for i = 1, 7 do
      play.tick()
      way[i] = ("%g:%g,%g"):format(me.measure, me.at.x, me.at.y)
      me.pos = me.at
    end
    assert.equal("4:0,1 5:0,2 6:1,2 7:2,2 8:2,1 9:2,0 10:2,0", table.concat(way, " "))
  end)

  it("follows the trail of an agent that has a scent", function()
    local play, me = faint(wits.smell, { tag = "deer" })
    local deer = play.put(0, 0, thing("deer", { strength = 3, fade = 0.1, every = 0 }))
    play.put(-1, 0, thing("skunk", { strength = 9 }))
    for step = 0, 8 do
      deer.pos = vec(step, step // 2)
      play.tick()
    end
    for _ = 1, 8 do
      me.pos = me.at
      play.tick()
    end
    assert.same({ vec(8, 4), deer }, { me.pos, me.who })
  end)

  it("does not smell its own scent, or another kind, or anything while off", function()
    local play, me = faint(wits.smell, { kind = "meat", unless = "asleep" })
    me:leave_scent(me, 9, "meat", { fade = 0 })
    play.world:leave_scent(me, 9, "rose")
    assert.equal("", play.tick())
    play.world:leave_scent(me, 5, "meat")
    assert.equal("noticed 0,0", play.tick())
    me.asleep = true
    assert.equal("lost nil", play.tick())
  end)
end)

describe("a memory", function()
  it("is fed by each sense, and renewed by each look", function()
    local world = wits.world()
    local me = world:spawn(wits.brain {
      blackboard = keys(),
      remembers = {},
      senses = { eyes = wits.sight { range = 5 }, ears = wits.hearing(), nose = wits.smell() },
    })
    local berry = world:spawn(thing "food", { pos = vec(2) })
    world:make_noise(vec(3), 9, "bang")
    world:leave_scent(vec(1), 9, "meat")
    stage.run(world, 3)
    local seen, heard, smelt = me:recall("food")[1], me:recall("bang")[1], me:recall("meat")[1]
    assert.same({ berry, 0 }, { seen.agent, seen.age })
    assert.same({ vec(3), 2, 6 }, { heard.place, heard.age, heard.strength })
    assert.same({ vec(1), 0 }, { smelt.place, smelt.age })
  end)
end)

describe("a random crowd", function()
  local size = 24

  -- Plays a seeded crowd, and calls `check(world, agents, noises)` after each tick.
  local function play(seed, path, senses, on, check)
    math.randomseed(seed)
    local rows = {}
    for y = 1, size do
      rows[y] = ("."):rep(size):gsub(".", function() return math.random(8) == 1 and "#" or "." end)
    end
    local world = wits.world { tick_path = path, map = wits.grid(rows) }
    local brain = wits.brain {
      blackboard = keys(),
      senses = senses,
      on = on,
      scent = { strength = 3, every = 1 },
      root = wits.guard("count > 1", wits.set "reach = 3 + (reach + 1) % 6"),
    }
    local function somewhere()
      return vec(math.random() * (size - 1), math.random() * (size - 1))
    end
    local agents = {}
    for _ = 1, 12 do
      local noises = {}
      for i = 1, 70 do
        if not agents[i] or math.random(30) == 1 then
          local old = agents[i]
          agents[i] = world:spawn(brain, { team = "t" .. i % 3, pos = somewhere() })
          local _ = old and world:despawn(old)
        elseif math.random(3) == 1 then
          agents[i].pos = somewhere()
        end
        agents[i].facing = vec(math.random() - 0.5, math.random() - 0.5)
        agents[i].asleep = math.random(10) == 1
      end
      for i = 1, 3 do
        noises[i] = { at = somewhere(), loudness = math.random() * 12 }
        world:make_noise(noises[i].at, noises[i].loudness)
      end
      world:tick(0.25)
      check(world, agents, noises)
    end
  end

  local first, last = stage.seeds(1)

  it("sees and hears what a test of every pair finds", function()
    for seed = first, last do
      local seen, heard = {}, {}
      local function add(list, self, item)
        list[self] = list[self] or {}
        list[self][item] = true
      end
      play(seed, "tuned", {
        eyes = wits.sight { range = 7, cone = 99, team = "other", unless = "asleep",
          into = "who" },
        ears = wits.hearing { muffle = 0.5, threshold = 1, noticed = "heard" },
      }, {
        noticed = function(self, other) add(seen, self, other) end,
        lost = function(self, other) seen[self][other or false] = nil end,
        heard = function(self, at) add(heard, self, at.x) end,
      }, function(world, agents, noises)
        local map = world:map()
        for _, me in ipairs(agents) do
          local from, facing, nearest, least = me.pos, me.facing, nil, math.huge
          for _, other in ipairs(agents) do
            local gap = other.pos - from
            local away = math.sqrt(gap.x ^ 2 + gap.y ^ 2)
            local turn = math.deg(math.atan(gap.y, gap.x) - math.atan(facing.y, facing.x))
            local sees = away <= 7 and math.abs((turn + 180) % 360 - 180) <= 99 / 2
              and not me.asleep and other.team ~= me.team and map:sees(from, other.pos)
            assert(sees == ((seen[me] or {})[other] or false), "seed " .. seed)
            if sees and away < least then
              nearest, least = other, away
            end
          end
          assert(nearest == me.who, "seed " .. seed)
          for _, noise in ipairs(noises) do
            local gap = noise.at - from
            local left = noise.loudness * (map:sees(from, noise.at) and 1 or 0.5)
              - math.sqrt(gap.x ^ 2 + gap.y ^ 2)
            assert((left >= 1) == ((heard[me] or {})[noise.at.x] or false), "seed " .. seed)
          end
        end
      end)
    end
  end)

  it("has the same hashes on every path, whoever else asks who is near", function()
    for seed = first, last do
      local hashes = {}
      for i, path in ipairs(stage.paths) do
        hashes[i] = {}
        play(seed, path, {
          eyes = wits.sight { range = "reach", cone = 200, every = 1 / 3, count_into = "count" },
          ears = wits.hearing { every = 1, into = "at", unless = "asleep" },
          nose = wits.smell { every = 0.5, strength_into = "measure", into = "who" },
        }, nil, function(world)
          for _ = 2, i * i * 9 - 8 do
            world:near(vec(), 0.01)
          end
          table.insert(hashes[i], world:hash())
        end)
        assert.same(hashes[1], hashes[i], "seed " .. seed)
      end
    end
  end)
end)

describe("a mistake in a sense", function()
  local function brain(sense, blackboard)
    return wits.brain { blackboard = blackboard or keys(), senses = { eyes = sense } }
  end

  it("is refused where it is written", function()
    stage.refuses(function() wits.sight {} end, 'needs the option "range"')
    stage.refuses(function() wits.sight { range = -1 } end, "range must be a number, 0 or more")
    stage.refuses(function() wits.sight { range = 1, cone = 400 } end, "from 0 to 360, not 400")
    stage.refuses(function() wits.sight { range = 1, tag = {} } end, "empty list")
    stage.refuses(function() wits.hearing { falloff = 0 } end, "more than 0")
    stage.refuses(function() wits.smell { range = 17 } end, "from 0 to 16")
    stage.refuses(function() wits.brain { scent = { strength = 101 } } end, "from 0 to 100")
  end)

  it("is refused with the brain, if it is about keys", function()
    for words, case in pairs {
      ["must be made with wits.sight"] = { { range = 1 } },
      ['needs the vec key "pos"'] = { wits.smell(), {} },
      ['needs the vec key "facing"'] = { wits.sight { range = 1, cone = 9 }, { pos = vec() } },
      ['needs the string key "team"'] = { wits.hearing { team = "own" }, { pos = vec() } },
      ['no key "whom" to write into; did you mean "who"?'] = { wits.smell { into = "whom" } },
      ['"count" is of type number, not agent or vec'] = { wits.smell { into = "count" } },
      ['did you mean "asleep"?'] = { wits.smell { unless = "aslep" } },
      ['"asleep" must be a number, not a boolean'] = { wits.sight { range = "asleep" } },
    } do
      stage.mentions(select(2, pcall(brain, table.unpack(case))), "eyes", words)
    end
    local night_eyes = brain(wits.sight { range = "world.light" })
    stage.mentions(select(2, pcall(wits.world().spawn, wits.world(), night_eyes)), "eyes", "light")
  end)

  it("is refused in a noise or a scent", function()
    local world = wits.world()
    stage.refuses(function() world:make_noise(vec(), -1) end, "loudness", "not -1")
    stage.refuses(function() world:make_noise(vec(math.huge), 1) end, "must be finite")
    stage.refuses(function() world:make_noise(vec(), 1, 2) end, "the kind")
    stage.refuses(function() world:leave_scent(vec(), 101) end, "from 0 to 100")
    stage.refuses(function() world:leave_scent(vec(1e9), 1) end, "within 8000000")
    stage.refuses(function() world:leave_scent(vec(), 1, nil, { fade = -1 }) end, "fade")
    stage.refuses(function() world:leave_scent(vec(), 1, nil, { speed = 1 }) end, '"speed"')
  end)
end)

describe("a likely slip", function()
  it("is told how to mend it", function()
    stage.refuses(function() wits.hearing { range = 5 } end, "as far as its loudness")
    stage.refuses(function() wits.brain { sensors = { ears = wits.hearing() } } end,
      'put it under "senses"')
  end)
end)

describe("an agent that is nowhere", function()
  it("leaves no trail, and that is no error", function()
    local play = stage.brain { scent = { strength = 3 }, blackboard = keys() }
    play:tick { pos = vec(math.huge, 0) }
    assert.same({}, play.errors)
  end)
end)

describe("the host's walls", function()
  local function duel(root)
    local world = wits.world()
    world:provide("line_of_sight", function(from, to) return (from.x < 2) == (to.x < 2) end)
    local victim = world:spawn(wits.brain { blackboard = { pos = wits.vec(3, 0), health = 10 } })
    local blackboard = { pos = wits.vec(), speed = 1, target = wits.key "agent" }
    return world, victim,
      world:spawn(wits.brain { blackboard = blackboard, root = root }, { target = victim })
  end

  it("stop an attack", function()
    local world, victim, bob = duel(wits.attack("target", { range = 5, damage = 4 }))
    world:tick(1)
    assert.equal(10, victim.health)
    bob.pos = wits.vec(2, 0)
    world:tick(1)
    assert.equal(6, victim.health)
  end)

  it("keep a chase going until the target is in sight", function()
    local world, _, bob = duel(wits.chase("target", { within = 5 }))
    for _ = 1, 5 do
      world:tick(1)
    end
    assert.equal(2, bob.pos.x)
  end)
end)
