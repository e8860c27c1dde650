local stage = require "tests.spec.support.stage"
local wits = require "wits"

local idle = wits.wait(math.huge)

-- Its key `busy` is true while it runs, which is for `seconds`.
local function strike(seconds)
  return wits.act("strike", function(self)
    self.busy = true
    self:defer(function() self.busy = false end)
    self:wait(seconds)
  end)
end

local function fighter(root)
  return wits.brain { blackboard = { busy = false, stop = false, slots = 1 }, root = root }
end

-- The agents that are striking, as "1 3".
local function striking(world)
  local ids = {}
  for _, agent in ipairs(world:agents()) do
    ids[#ids + 1] = agent.busy and agent:id() or nil
  end
  return table.concat(ids, " ")
end

local function turns(world, count)
  local seen = {}
  for i = 1, count do
    world:tick(1)
    seen[i] = striking(world)
  end
  return seen
end

for _, path in ipairs(stage.paths) do
  describe("a token, on the path " .. path, function()
    local function fight(count, root, alone)
      local world = wits.world { tick_path = path, on_error = function() end }
      local men = stage.crowd(world, fighter(root), count)
      return world, men, not alone and world:squad { members = men }
    end

    local attack = wits.token("attack", 1, strike(99))

    it("is shared within a squad, and by all who have none", function()
      local world, men = fight(9, wits.token("attack", 2, strike(99)), true)
      world:squad { members = { men[1], men[2], men[3] } }
      world:squad { members = { men[4], men[5], men[6] } }
      assert.same({ "1 2 4 5 7 8" }, turns(world, 1))
    end)

    for _, alone in ipairs { false, true } do
      it("goes to a sleeper in the tick in which it is given back", function()
        local world, men = fight(2,
          wits.priority { wits.guard("not stop", attack), idle }, alone)
        assert.same({ "1", "1", "1" }, turns(world, 3))
        men[1].stop = true
        assert.same({ "2", "2", "2" }, turns(world, 3))
        men[1].stop = false
        stage.run(world, 3)
        world:despawn(men[2])
        assert.same({ "1" }, turns(world, 1))
      end)

      it("goes round in the order of asking, to those who wait", function()
        local world = fight(3, wits.token("attack", 1, strike(1), { wait = true }), alone)
        assert.same({ "1", "2", "3", "", "1", "2", "3" }, turns(world, 7))
      end)
    end

    it("is given back after an error, and after a swap", function()
      local world, men = fight(3, wits.token("attack", 1, wits.parallel {
        strike(99),
        wits.act("trip", function(self)
          self:await "stop"
          error "tripped"
        end),
      }))
      stage.run(world, 2)
      men[1].stop = true
      assert.same({ "2" }, turns(world, 1))
      men[1].stop = false
      men[2]:swap(fighter(idle))
      assert.same({ "1" }, turns(world, 1))
    end)

    it("is given back during a suspension, and must be won again", function()
      local world, men = fight(2, wits.priority {
        wits.guard("stop", idle),
        wits.resumable(wits.token("attack", 1, idle:named "strike")),
        idle,
      })
      stage.run(world, 2)
      men[1].stop = true
      world:tick(1)
      stage.mentions(men[2]:why(), "strike runs")
      men[1].stop = false
      world:tick(1)
      stage.mentions(men[1]:why(), 'the token "attack" is held by agent 2')
    end)

    it("stays with the squad when its holder leaves", function()
      local world, men, squad = fight(3, attack)
      squad:dismiss(men[3])
      assert.same({ "1 3", "1 3" }, turns(world, 2))
      squad:dismiss(men[1])
      assert.same({ "2 3" }, turns(world, 1))
      squad:disband()
      assert.same({ "3" }, turns(world, 1))
    end)

    it("counts an agent once, however many of its acts hold it", function()
      local world = fight(2, wits.token("attack", 1, attack))
      assert.same({ "1", "1" }, turns(world, 2))
    end)

    it("follows a limit that changes, and takes none back", function()
      local world, _, squad = fight(4, wits.token("attack", "squad.size // 2", strike(99)))
      assert.same({ "1 2", "1 2" }, turns(world, 2))
      local extra = stage.crowd(world, fighter(idle), 2)
      squad:add(extra[1])
      squad:add(extra[2])
      assert.same({ "1 2 3" }, turns(world, 1))
      world:despawn(extra[1])
      assert.same({ "1 2 3" }, turns(world, 1))
    end)

    it("names its holders in why()", function()
      local world, men = fight(4, wits.token("attack", 2, strike(99), { wait = true }))
      world:tick(1)
      stage.mentions(men[4]:why(),
        'the token "attack" is held by agent 1 and agent 2, and it is number 2 in the queue')
      world, men = fight(1, wits.token("attack", "slots - 1", idle))
      world:tick(1)
      stage.mentions(men[1]:why(), "was not free, with a limit of slots (1) - 1")
    end)
  end)
end

describe("wits.token", function()
  it("refuses bad arguments", function()
    stage.refuses(function() wits.token(2, idle) end, "the name must be a name")
    stage.refuses(function() wits.token("a", -1, idle) end, "the limit must be a whole number")
    stage.refuses(function() wits.token("a", 1) end, "the child must be an act")
    stage.refuses(function() wits.token("a", 1, idle, { wiat = true }) end, 'did you mean "wait"?')
    stage.refuses(function() fighter(wits.token("a", "busy", idle)) end, "not a boolean")
    local play = stage.once(wits.token("a", function() return "two" end, idle))
    play:tick()
    play:reported("a token's limit must be a number, not a string")
  end)

  -- The count of those who hold is kept by the leaf, which knows nothing of tokens. The rest of
  -- each brain is native, so that agents sleep.
  local function skirmish(seed, path)
    local world = wits.world { seed = seed, tick_path = path }
    local dice, limit = world:spawn(wits.brain {}), seed % 3 + 1
    local in_use, hashes = {}, {}
    local use = wits.act("use", function(self)
      in_use[self] = true
      self:defer(function() in_use[self] = nil end)
      self:wait(self.patience)
    end)
    local function brain(root)
      return wits.brain {
        blackboard = { scared = false, patience = 2 },
        root = wits.priority { wits.guard("scared", idle), root, idle },
      }
    end
    local grab = wits.token("t", limit, use)
    local queue = wits.token("t", limit, use, { wait = true })
    local brains = {
      brain(grab), brain(queue), brain(wits.timeout(3, queue)), brain(wits.token("t", limit, grab)),
      brain(wits.sequence { wits.token("t", limit, "squad.size > 2"), wits.cooldown(2, grab) }),
      brain(wits.token("t", limit, wits.resumable(wits.wait(3)))),
      brain(wits.resumable(wits.token("t", limit, wits.wait(3), { wait = true }))),
    }
    local men, squads = {}, { world:squad(), world:squad() }
    local function recruit(i) men[i] = world:spawn(brains[dice:random(#brains)]) end
    for i = 1, 14 do
      recruit(i)
    end
    local mishaps = {
      function(i) men[i].scared = not men[i].scared end,
      function(i) men[i].patience = dice:random(0, 5) end,
      function(i, k) squads[k]:add(men[i]) end,
      function(i, k) squads[k]:add(men[i]) end,
      function(i, k) squads[k]:dismiss(men[i]) end,
      function(i) men[i]:swap(brains[dice:random(#brains)]) end,
      function(i)
        world:despawn(men[i])
        recruit(i)
      end,
      function(i, k) squads[k] = i > 3 and squads[k] or squads[k]:disband() or world:squad() end,
    }
    local function holders()
      local counts = {}
      for agent in pairs(in_use) do
        local group = agent:squad() or world
        counts[group] = (counts[group] or 0) + 1
        assert(counts[group] <= limit, "too many hold the token with the seed " .. seed)
      end
      return counts
    end
    for tick = 1, 80 do
      for _ = 1, dice:random(-1, 2) do
        mishaps[dice:random(#mishaps)](dice:random(#men), dice:random(2))
      end
      world:tick(1)
      holders()
      hashes[tick] = world:hash()
    end
    -- When all stand down, newcomers must find every token.
    for _, man in ipairs(men) do
      man.scared = true
    end
    world:tick(1)
    for i = 1, 12 do
      local newcomer = world:spawn(brains[1])
      if i <= 8 then
        squads[i % 2 + 1]:add(newcomer)
      end
    end
    world:tick(1)
    local counts = holders()
    assert.same({ limit, limit, limit }, { counts[squads[1]], counts[squads[2]], counts[world] })
    return hashes
  end

  it("is never over-held or lost, and gives one hash on every path", function()
    local first, last = stage.seeds(25)
    for seed = first, last do
      assert.same(skirmish(seed, "plain"), skirmish(seed, "tuned"), "seed " .. seed)
    end
  end)
end)
