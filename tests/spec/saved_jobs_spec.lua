local saves = require "tests.spec.support.saves"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local mentions, vec = stage.mentions, wits.vec

-- Days of work on two boards, with crews, needs, alarms, deaths and a host that changes its mind.
local day = { dt = 0.5 }
local kinds_of = setmetatable({}, { __mode = "k" })

local chancy = wits.action { name = "toil",
  update = function(self) return self:random() < 0.6 and wits.RUNNING or self:random() < 0.7 end }

local function day_kinds(world)
  local function kind(name, run, more)
    more = more or {}
    more.name, more.run, more.retry = name, run, { longest = 2, demote = 2, tries = 4 }
    more.args = { at = vec(), tools = { "pick" } }
    function more.on_end(job) world.ended = (world.ended * 31 + job.id) % 1000003 end
    return wits.job(more)
  end
  local fetch = wits.reserve_nearest("log", "item", wits.sequence { wits.wait(1), chancy })
  return {
    kind("haul", wits.sequence { fetch, wits.set "pos = job.at" }, { cares = { "rain" } }),
    kind("stack", wits.resumable(fetch), { can = "hunger < 60" }),
    kind("nail", wits.resumable(wits.reserve("'nails'", chancy, { amount = 12, wait = true }))),
    kind("forge", wits.reserve(vec(1, 1), wits.uninterruptible(9, chancy), { wait = true }),
      { can = function(self, job) return (self:id() + job.id) % 3 > 0 end }),
    kind("lift", wits.wait(2)),
  }
end

local function day_brain(kinds, eat, board)
  local work = wits.worker {
    jobs = kinds, board = board, idle = { wits.wait(3) },
    needs = { { job = eat, key = "hunger", low = 40, urgent = 70 } },
  }
  return wits.brain {
    name = board or "dwarf",
    blackboard = {
      pos = vec(), item = wits.key "agent", alarm = false, hunger = wits.need { rate = 8 },
    },
    root = wits.priority {
      wits.guard("alarm", wits.delay(2, wits.set "alarm = false")),
      wits.resumable(board and wits.act("serve", function(self) self:run(work) end) or work),
    },
  }
end

function day.make(seed)
  local world = wits.world { seed = seed, tick_path = stage.paths[seed % 3 + 1],
    job_budget = ({ 0, 4, 30, 1 })[seed % 4 + 1], blackboard = { nails = 30, ended = 0 },
    on_error = function() end }
  local kinds = day_kinds(world)
  kinds_of[world] = kinds
  local eat = wits.job { name = "eat", run = wits.delay(1, wits.set "hunger = 0") }
  return world, { day_brain(kinds, eat), day_brain(kinds, eat, "guild"),
    wits.brain { name = "log", tags = "log", blackboard = { pos = vec() } } }
end

function day.step(world, brains, dice, tick)
  local function somewhere() return vec(dice:roll(20), dice:roll(3)) end
  local function priority() return dice:pick { "low", "normal", "high", "urgent" } end
  for i = 1, tick == 1 and 9 or 0 do
    world:spawn(brains[i <= 5 and 1 or i <= 7 and 2 or 3], { pos = somewhere() })
  end
  local board = world:board(dice:roll(4) == 1 and "guild" or nil)
  local someone, job = dice:pick(world:agents()), board:jobs()[dice:roll(#board:jobs() + 1)]
  local kind, roll = dice:pick(kinds_of[world]), dice:roll(12)
  board:post(kind, { at = somewhere() }, { priority = priority(), notify = someone,
    crew = kind.name == "lift" and dice:roll(3) or 1, after = { dice:roll(4) == 1 and job or nil },
    worker = kind.name ~= "lift" and dice:roll(6) == 1 and someone })
  if roll == 1 then
    world:despawn(someone)
    world:spawn(dice:pick(brains), { pos = somewhere() })
  elseif roll <= 3 then
    pcall(function() someone.alarm = true end)
  elseif roll == 4 then
    board:signal "rain"
  elseif roll == 5 and job then
    board:cancel(job)
  elseif roll <= 7 and job and job.kind ~= "eat" then
    board:change(job, { priority = priority(), args = roll == 6 and { at = somewhere() } or nil })
  end
end

function day.show(world)
  local lines = {}
  for _, board in ipairs { world:board(), world:board "guild" } do
    lines[#lines + 1] = board:stats().pairs
    for i, job in ipairs(board:jobs()) do
      lines[#lines + 1] = i % 3 == 1 and board:why(job) or job.state
    end
  end
  for _, agent in ipairs(world:agents()) do
    lines[#lines + 1] = agent:why()
  end
  return lines
end

local function worker(kinds, board)
  return wits.brain { name = "dwarf", root = wits.worker { jobs = kinds, board = board } }
end

local function takes(name, seconds, args)
  return wits.job { name = name, args = args, run = wits.wait(seconds) }
end

local function reopened(world, brain, options)
  local other = wits.world(options)
  local _, report = assert(other:load(world:save(), { brain }))
  return other, report
end

describe("saved job boards", function()
  it("go on to the same assignments, reasons and hash", function()
    local first, last = stage.seeds(4)
    for seed = first, last do
      assert.is_true(saves.goes_on_alike(day, seed, 40).ended > 0)
    end
  end)

  it("are refused, or run, whichever bytes are changed", function()
    local first, last = stage.seeds(2)
    for seed = first, last do
      saves.withstands_damage(day, seed, 14, "reservations", 80)
    end
  end)

  it("leave the handles of boards and jobs good in their own world", function()
    local saw, world = takes("saw", 3), wits.world()
    local board, brain = world:board "mill", worker({ saw }, "mill")
    world:spawn(brain)
    local job = board:post(saw)
    stage.run(world, 2)
    local bytes, later = world:save(), board:post(saw)
    assert(world:load(bytes))
    assert.equal(board, world:board "mill")
    assert.same({ job }, board:jobs())
    assert.same({ "running", "cancelled" }, { job.state, later.state })
    stage.run(world, 9)
    assert.equal("done", job.state)
    assert(world:load(wits.world():save()))
    assert.equal(1, board:post(saw).id)
  end)

  it("tell on_end of a job that had ended, but had not been told of", function()
    local told, world = {}, wits.world()
    local sweep = wits.job { name = "sweep", run = wits.wait(1),
      on_end = function(job, how) told[#told + 1] = job.id .. " " .. how end }
    world:board():cancel(world:board():post(sweep))
    local other = reopened(world, worker { sweep })
    other:tick(1)
    reopened(other, worker { sweep }):tick(1)
    assert.same({ "1 cancelled" }, told)
  end)

  it("cancel and report a job whose kind has gone, and those that wait for it", function()
    local world, plane = wits.world(), takes("plane", 1)
    local first = world:board():post(takes("rasp", 1))
    world:board():post(plane, {}, { after = { first } })
    world:board():post(plane)
    local bytes = world:save():gsub("rasp", "gone")
    local _, report = assert(world:load(saves.mend(bytes)))
    assert.same({ "gone #1", "its kind is no longer there" },
      { report.restarted[1].path, report.restarted[1].cause })
    mentions(world:board():why(2), "it waited for gone #1, which was cancelled")
    assert.equal(1, #world:board():jobs())
  end)

  it("match a job's arguments by name", function()
    local world = wits.world()
    world:board():post(takes("brew", 1, { barrels = 1, herb = "" }), { barrels = 4, herb = "mint" })
    local bytes = world:save()
    takes("brew", 1, { ale = "pale", barrels = 1 })
    local _, report = assert(world:load(bytes))
    local job = world:board():job(1)
    assert.same({ 4, "pale" }, { job.barrels, job.ale })
    assert.same({ "brew #1/job.herb", "mint" }, { report.dropped[1].key, report.dropped[1].value })
  end)

  it("never take a key of the worker for an argument", function()
    local world, mend = wits.world(), takes("mend", 1, { abc = 1 })
    world:spawn(wits.brain { name = "tinker", blackboard = { a = 0, b = 0, ["job_abc"] = 5 },
      root = wits.worker { jobs = { mend } } })
    world:board():post(mend, { abc = 2 })
    local _, report = assert(world:load(saves.mend((world:save():gsub("job%.abc", "job_abc")))))
    assert.same({ 1, 2 }, { world:board():job(1).abc, report.dropped[1].value })
  end)

  describe("under an edited worker", function()
    local function half_way(edit)
      local dig, world = takes("dig", 4), wits.world()
      world:spawn(worker { dig })
      world:board():post(dig)
      stage.run(world, 3)
      local other = reopened(world, edit(dig, takes("cook", 1)))
      stage.run(other, 3)
      return other:board():job(1).state, other:agents()[1]:why()
    end

    it("go on with the job when the worker has learnt another kind", function()
      assert.equal("done", (half_way(function(dig, cook) return worker { cook, dig } end)))
    end)

    it("take the job back from one who no longer does its kind", function()
      local state, why = half_way(function(_, cook) return worker { cook } end)
      assert.equal("waiting", state)
      mentions(why, "it has no job")
    end)

    it("follow a reload in the same ways", function()
      local dig, cook, world = takes("dig", 4), takes("cook", 1), wits.world()
      local bob, job = world:spawn(worker { dig }), world:board():post(dig)
      stage.run(world, 3)
      assert(world:reload(worker { cook, dig }))
      assert.equal(job, bob:job())
      assert(world:reload(worker({ dig }, "guild")))
      assert.same({ "waiting" }, { job.state, bob:job() })
      stage.run(world, 2)
      mentions(bob:why(), "it has no job")
    end)

    it("take it back from one who works for another board", function()
      local state, why = half_way(function(dig) return worker({ dig }, "guild") end)
      assert.equal("waiting", state)
      mentions(why, "it has no job")
    end)
  end)

  it("keep the job of a worker who goes to another world, where it begins afresh", function()
    local carve = wits.job { name = "carve", run = wits.reserve(vec(1, 1), wits.wait(4)) }
    local brain, world, other = worker { carve }, wits.world(), wits.world()
    local bob, job = world:spawn(brain), world:board():post(carve)
    stage.run(world, 3)
    local there = other:board():post(carve)
    assert(other:load_agent(world:save_agent(bob), { brain }))
    world:despawn(bob)
    assert.same({ "waiting", 1, 1 },
      { job.state, world:unreserved(vec(1, 1)), other:unreserved(vec(1, 1)) })
    stage.run(other, 4)
    assert.same({ "running", 0 }, { there.state, other:unreserved(vec(1, 1)) })
    stage.run(other, 3)
    assert.equal("done", there.state)
  end)
end)

describe("a saved reservation", function()
  local anvil = vec(1, 1)
  local forge = wits.reserve(anvil, wits.wait(3), { wait = true }):named "forge"

  local function smith(acts)
    return wits.brain { name = "smith", root = wits.select(acts) }
  end

  local function smithy()
    local world = wits.world()
    stage.crowd(world, smith { forge }, 2)
    world:tick(1)
    return world
  end

  local function holder(world)
    local found = world:reserved_by(anvil)[1]
    return found and found:id()
  end

  it("follows its act when that has moved, and then passes to the one who waits", function()
    local world = reopened(smithy(), smith { wits.check "false", forge })
    assert.equal(1, holder(world))
    stage.run(world, 3)
    assert.equal(2, holder(world))
  end)

  it("stays with an act that a coroutine runs", function()
    local world, brain = wits.world(), smith { wits.act("work", function(self)
      return self:run(forge)
    end) }
    stage.crowd(world, brain, 2)
    world:tick(1)
    world = reopened(world, brain)
    assert.equal(1, holder(world))
    stage.run(world, 3)
    assert.equal(2, holder(world))
  end)

  it("is let go when its act has gone", function()
    assert.is_nil(holder((reopened(smithy(), smith { wits.wait(9) }))))
  end)

  it("is asked for again by an agent that goes to another world", function()
    local world, other = smithy(), wits.world()
    local bob = assert(other:load_agent(world:save_agent(world:agents()[1]), { smith { forge } }))
    assert.is_nil(holder(other))
    other:tick(1)
    assert.equal(bob:id(), holder(other))
  end)
end)
