-- Seeded days of hauling, with deaths, cancellations, alarms and hunger.
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local LOGS, NAILS, TICKS = 12, 30, 60

local log = wits.brain { name = "log", tags = { "log" }, blackboard = { pos = wits.vec() } }

---Keeps its own account of who is using what, so that it does not rely on the engine's.
local function using(day, what, amount)
  local function count(self, change)
    local name = what(self)
    day.used[name] = (day.used[name] or 0) + change * amount
    assert(day.used[name] <= (name == "nails" and self:world().nails or 1), "held twice")
  end
  local function take(self)
    self:memory().has = true
    count(self, 1)
  end
  local function leave(self)
    if self:memory().has then
      self:memory().has = false
      count(self, -1)
    end
  end
  return wits.action {
    name = "use", start = take, resume = take, suspend = leave, stop = leave,
    update = function(self) return self:random() < 0.6 and wits.RUNNING or self:random() < 0.9 end,
  }
end

local function make_kinds(day)
  local function on_end(job)
    assert(not day.ended[job.id], "ended twice")
    day.ended[job.id] = true
  end
  local function kind(name, run)
    return wits.job { name = name, run = run, on_end = on_end, retry = { longest = 2 } }
  end
  local fetch = wits.reserve_nearest("log", "item", wits.sequence {
    wits.wait(1), using(day, function(self) return self.item:id() end, 1),
  })
  return {
    kind("haul", fetch),
    kind("stack", wits.resumable(fetch)),
    kind("nail", wits.resumable(wits.act("nail", function(self)
      return self:reserve("nails", 12) and self:run(day.nailing) or false
    end))),
    kind("forge", wits.reserve(wits.vec(1, 1), wits.uninterruptible(9,
      using(day, function() return "anvil" end, 1)), { wait = true })),
    kind("lift", wits.wait(2)),
  }
end

local function make_dwarf(kinds)
  local eat = wits.job { name = "eat", run = wits.delay(1, wits.set "hunger = 0") }
  return wits.brain {
    blackboard = {
      pos = wits.vec(), item = wits.key "agent", alarm = false, hunger = wits.need { rate = 3 },
    },
    root = wits.priority {
      wits.guard("alarm", wits.delay(2, wits.set "alarm = false")),
      wits.resumable(wits.worker {
        jobs = kinds,
        needs = { { job = eat, key = "hunger", low = 40, urgent = 70 } },
        idle = { wits.guard("hunger < 20", wits.wait(3)), { run = "false", weight = 2 } },
      }),
    },
  }
end

local function check_books(world, logs)
  local doing = {}
  for _, agent in ipairs(world:agents()) do
    local job = agent:job()
    if job and job.state == "running" then
      doing[job] = (doing[job] or 0) + 1
      assert(doing[job] <= job.crew, "a job is done twice at once")
    end
  end
  for _, item in ipairs(logs) do
    local holders = world:reserved_by(item)
    assert(#holders <= 1 and (not holders[1] or holders[1]:job() and holders[1].item == item))
  end
end

---Returns the hash after each tick.
local function play(seed, path)
  local day = { used = {}, ended = {} }
  day.nailing = using(day, function() return "nails" end, 12)
  local world <close> = wits.world { seed = seed, tick_path = path, blackboard = { nails = NAILS } }
  local kinds, board, dice = make_kinds(day), world:board(), world:spawn(wits.brain {})
  local dwarf, logs, posted, hashes = make_dwarf(kinds), {}, {}, {}
  local dwarves = stage.crowd(world, dwarf, 6)
  for i = 1, LOGS // (seed % 4 + 1) do
    logs[i] = world:spawn(log, { pos = wits.vec(dice:random(20), 0) })
  end
  local function any(list) return list[dice:random(#list)] end
  for tick = 1, TICKS do
    local kind, roll, someone = any(kinds), dice:random(12), dice:random(#dwarves)
    posted[tick] = board:post(kind, {}, {
      priority = any { "low", "normal", "high", "urgent" }, crew = kind.name == "lift" and 2 or 1,
    })
    local victim = any(posted)
    if roll == 1 then
      world:despawn(dwarves[someone])
      dwarves[someone] = world:spawn(dwarf)
    elseif roll == 2 then
      dwarves[someone]:swap(make_dwarf(kinds))
    elseif roll <= 4 then
      dwarves[someone].alarm = true
    elseif roll <= 6 and board:job(victim.id) then
      board:cancel(victim)
    end
    world:tick(1)
    check_books(world, logs)
    hashes[tick] = world:hash()
  end
  stage.run(world, 150)
  hashes[#hashes + 1] = world:hash()
  for _, job in ipairs(posted) do
    assert(day.ended[job.id], day.ended[job.id] or board:why(job))
  end
  assert.equal(NAILS, world:unreserved "nails")
  for _, thing in ipairs { wits.vec(1, 1), table.unpack(logs) } do
    assert.equal(1, world:unreserved(thing))
  end
  return hashes
end

describe("a random day's work", function()
  local first, last = stage.seeds(20)
  for seed = first, last do
    it("loses nothing, holds nothing twice, and is the same on each path: seed " .. seed, function()
      assert.same(play(seed, "plain"), play(seed, "tuned"))
    end)
  end
end)
