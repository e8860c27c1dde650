local wits = require "wits"
local vec = wits.vec

local function kind(fields)
  local given = { name = "dig", args = { at = wits.key "vec" }, run = wits.wait(100) }
  for name, value in pairs(fields or {}) do
    given[name] = value
  end
  return wits.job(given)
end

-- A world whose workers stand at these places on the x axis, and have enrolled.
local function colony(worker, places, options)
  local errors = {}
  options = options or {}
  options.on_error = function(err) errors[#errors + 1] = err.message end
  local world = wits.world(options)
  local brain = wits.brain {
    blackboard = { pos = vec(), pick = true, n = 0, job = "a key may have this name" },
    root = wits.worker(worker.name and { jobs = { worker } } or worker),
  }
  local staff = {}
  for n, x in ipairs(places) do
    staff[n] = world:spawn(brain, { pos = type(x) == "number" and vec(x, 0) or x, n = n })
  end
  world:tick(0)
  return world, world:board(), staff, errors
end

local function run(world, ticks, dt)
  for _ = 1, ticks do
    world:tick(dt or 1)
  end
end

local function at(x, y)
  return { at = vec(x, y or 0) }
end

local function refuses(part, action, ...)
  local fine, message = pcall(action, ...)
  assert.is_false(fine)
  assert.matches(part, message, 1, true)
end

describe("a kind of job", function()
  it("gives its arguments to expressions, scripts and acts chosen at run time", function()
    local seen
    local dig = kind {
      args = { at = wits.key "vec", depth = 2, tools = { "pick" } },
      run = wits.sequence {
        wits.set "n = job.depth + job.at.x",
        wits.act("go", function(self)
          seen = self:board():jobs(self)[1].tools[1]
          return self:run(wits.move_to "job.at")
        end),
      },
    }
    local world, board, staff = colony(dig, { 0 })
    local job = board:post(dig, at(3))
    run(world, 5)
    assert.same({ 5, "pick", "done" }, { staff[1].n, seen, job.state })
    assert.equal(vec(3, 0), staff[1].pos)
  end)

  it("has its mistakes named when the brain is made", function()
    local function brain(fields)
      return wits.brain { root = wits.worker { jobs = { kind(fields) } } }
    end
    refuses('no argument "job.ta" in "job.ta.x"; did you mean "job.at"?', brain,
      { cost = "job.ta.x" })
    refuses('cost must be a number, but "job.at" is a vec', brain, { cost = "job.at" })
    refuses("only a whole key can be assigned", brain, { run = wits.set "job.at = nil" })
    refuses("only a wits.job has those", wits.brain, { root = wits.check "job.at" })
    refuses('place must name a vec or an agent in args, not "site"', kind, { place = "site" })
    refuses("retry: growth must be 1 or more", kind, { retry = { growth = 0.5 } })
  end)
end)

describe("assignment", function()
  it("has the least total cost, where the nearest first would not", function()
    local dig = kind()
    local world, board, staff = colony(dig, { 0, 3 })
    local middle, far = board:post(dig, at(2)), board:post(dig, at(6))
    world:tick(1)
    assert.equal(staff[1], middle.worker)
    assert.equal(staff[2], far.worker)
  end)

  it("equals brute force on boards of any shape", function()
    for seed = 1, 30 do
      math.randomseed(seed)
      local rows, columns, costs, places = math.random(4), math.random(5), {}, {}
      for row = 1, rows do
        costs[row], places[row] = {}, 0
        for column = 1, columns do
          costs[row][column] = math.random(-20, 50)
        end
      end
      local function least(row, left, used)
        if left == 0 or row > rows then
          return left == 0 and 0 or math.huge
        end
        local best = least(row + 1, left, used)
        for column = 1, columns do
          if used & 1 << column == 0 then
            best = math.min(best, costs[row][column] + least(row + 1, left - 1, used | 1 << column))
          end
        end
        return best
      end
      local dig = kind { cost = function(self, job) return costs[self.n][job.id] end }
      local world, board = colony(dig, places)
      for _ = 1, columns do
        board:post(dig)
      end
      world:tick(1)
      local total = 0
      for _, job in ipairs(board:jobs()) do
        total = total + (job.state == "running" and costs[job.worker.n][job.id] or 0)
      end
      assert.equal(least(1, math.min(rows, columns), 0), total)
    end
  end)

  for _, budget in ipairs { 0, 3 } do
    it("goes by priority, then by cost, with a budget of " .. budget, function()
      local order = {}
      local function note(job) order[#order + 1] = job.at.x end
      local dig = kind { run = wits.wait(9), on_end = note }
      local quick = kind { name = "quick", run = wits.wait(1), on_end = note }
      local world, board = colony({ jobs = { dig, quick } }, { 0 }, { job_budget = budget })
      board:post(dig, at(0), { priority = "urgent" })
      for _, job in ipairs { { 1, "low" }, { 9, "high" }, { 5, "normal" }, { 4, "normal" },
        { 8, "high" }, { 3, "normal" }, { 2, "normal" } } do
        board:post(quick, at(job[1]), { priority = job[2] })
      end
      run(world, 40)
      assert.same({ 0, 8, 9, 2, 3, 4, 5, 1 }, order)
    end)

    it("shares out the work, with a budget of " .. budget, function()
      local done = { 0, 0, 0 }
      local dig = kind { run = wits.wait(5), on_end = function(job)
        done[job.worker.n] = done[job.worker.n] + 1
      end }
      local world, board = colony(dig, { 0, 50, 100 }, { job_budget = budget * 5 })
      for _ = 1, 12 do
        board:post(dig, at(0))
      end
      run(world, 40)
      assert.same({ 4, 4, 4 }, done)
    end)
  end

  it("queues by cost times load, and lets a free worker take from another's queue", function()
    local dig = kind { args = { at = wits.key "vec", long = true },
      run = wits.select { wits.guard("job.long", wits.wait(100)), wits.wait(3) } }
    local world, board, staff = colony(dig, { 0, 10 })
    board:post(dig, at(0))
    board:post(dig, { at = vec(10, 0), long = false })
    world:tick(1)
    -- (4.5 + 1) * 2 < (5.5 + 1) * 2 < (4.5 + 1) * 3
    local first, second = board:post(dig, at(4.5)), board:post(dig, at(4.5))
    world:tick(1)
    assert.same({ 1, 2 }, { first.worker.n, second.worker.n })
    board:cancel(second)
    run(world, 3)
    assert.same({ first }, board:jobs(staff[2]))
    assert.equal("running", first.state)
  end)

  it("does not let a worker idle while there are jobs for it", function()
    local dig = kind { run = wits.wait(1) }
    local world, board, staff = colony({ jobs = { dig }, idle = { wits.set "n = n + 1" } }, { 0 })
    for _ = 1, 9 do
      board:post(dig)
    end
    local idled = staff[1].n
    run(world, 9)
    assert.same({ 1, idled }, { board:stats().jobs, staff[1].n })
  end)

  for _, budget in ipairs { 0, 1 } do
    it("sends workers straight to the next in their queues, with a budget of " .. budget, function()
      local dig = kind { run = wits.wait(50) }
      local world, board, staff = colony({ jobs = { dig }, idle = { wits.set "n = 0" } },
        { 0, 100, 200 }, { job_budget = budget })
      for n = 0, 5 do
        board:post(dig, at(n % 3 * 100))
        run(world, n == 2 and 9 or 0)
      end
      run(world, 9)
      for _, worker in ipairs(staff) do
        worker.n = 7
      end
      run(world, 60)
      for _, worker in ipairs(staff) do
        assert.same({ 7, worker.pos }, { worker.n, board:jobs(worker)[1].at })
      end
    end)
  end

  it("multiplies a cost by the worker's load on a large board too", function()
    local dig = kind()
    local world, board, staff = colony(dig, { 0, 10 }, { job_budget = 3 })
    board:post(dig, at(0), { priority = "low" })
    run(world, 2)
    -- (4 + 1) * 2 > 6 + 1
    local job = board:post(dig, at(4))
    run(world, 2)
    assert.equal(staff[2], job.worker)
  end)

  it("gives a higher priority to a busy worker", function()
    local dig = kind()
    local world, board = colony(dig, { 0 })
    local low = board:post(dig, at(0))
    world:tick(1)
    local other = board:post(dig, at(9))
    world:tick(1)
    assert.same({ "running", "queued" }, { low.state, other.state })
    board:change(other, { priority = "high" })
    world:tick(1)
    assert.same({ "queued", "running" }, { low.state, other.state })
  end)

  it("heeds the categories that are allowed and preferred", function()
    local dig, haul = kind { category = "mining" }, kind { name = "haul", category = "hauling" }
    local world, board = colony({ jobs = { dig, haul }, prefer = { "hauling" } }, { 0 })
    local near, far = board:post(dig, at(2)), board:post(haul, at(6))
    world:tick(1)
    assert.same({ "queued", "running" }, { near.state, far.state })
    world, board = colony({ jobs = { dig, haul }, allow = { "hauling" } }, { 0 })
    near = board:post(dig, at(2))
    world:tick(1)
    assert.equal("dig #1 (normal) waits for a worker\n  agent 1 is not allowed mining",
      board:why(near))
  end)

  it("notices when a worker becomes able", function()
    for _, can in ipairs { "pick", "pick and job.at.x > 0", function(self) return self.pick end } do
      local dig = kind { can = can }
      local world, board, staff = colony(dig, { 0 })
      staff[1].pick = false
      local job = board:post(dig, at(1))
      run(world, 20)
      assert.equal("waiting", job.state)
      assert.matches(type(can) == "string" and "pick (false)" or "refused by the function for can",
        board:why(job), 1, true)
      staff[1].pick = true
      run(world, type(can) == "string" and 2 or 5)
      assert.equal("running", job.state)
    end
  end)

  it("frees a dead worker's jobs at once", function()
    local dig = kind()
    local world, board, staff = colony(dig, { 0 })
    local first, second = board:post(dig, at(1)), board:post(dig, at(2))
    world:tick(1)
    world:despawn(staff[1])
    assert.same({ "waiting", "waiting" }, { first.state, second.state })
    assert.same({}, first.workers)
  end)

  it("keeps boards apart", function()
    local dig = kind()
    local world, board, staff = colony({ jobs = { dig }, board = "mine" }, { 0 })
    local main, own = board:post(dig), staff[1]:board():post("dig")
    world:tick(1)
    assert.same({ "waiting", "running" }, { main.state, own.state })
    assert.equal(world:board "mine", staff[1]:board())
  end)
end)

describe("a large board", function()
  it("weighs few of its pairs, gives near jobs to all, and then rests", function()
    local dig, places = kind { cost = "distance(pos, job.at)" }, {}
    for n = 0, 499 do
      places[n + 1] = vec(n % 25 * 4, n // 25 * 5)
    end
    local world, board, staff = colony(dig, places)
    for n = 0, 9999 do
      board:post(dig, at(n % 100, n // 100))
    end
    world:tick(0.1)
    for _, worker in ipairs(staff) do
      assert.equal(worker.pos, board:jobs(worker)[1].at)
    end
    run(world, 3, 0.1)
    local pairs_weighed = board:stats().pairs
    assert.is_true(pairs_weighed < 40000)
    run(world, 50, 0.1)
    assert.same({ jobs = 10000, workers = 500, pairs = pairs_weighed }, board:stats())
  end)

  it("gives each new job to the nearest free worker, wherever that has moved", function()
    math.randomseed(1)
    local dig, places = kind(), {}
    for n = 1, 300 do
      places[n] = vec(math.random(-500, 500), math.random(-500, 500), math.random(0, 9))
    end
    local world, board, staff = colony(dig, places)
    for _ = 1, 60 do
      local place = vec(math.random() * 1000 - 500, math.random() * 1000 - 500)
      local nearest = math.huge
      staff[math.random(300)].pos = place + vec(math.random(40), 0)
      for _, worker in ipairs(staff) do
        local busy = board:jobs(worker)[1]
        nearest = math.min(nearest, busy and math.huge or worker.pos:distance(place))
      end
      local job = board:post(dig, { at = place })
      world:tick(1)
      assert.equal(nearest, job.worker.pos:distance(place))
      board:cancel(board:jobs()[math.random(20)] or 0)
      world:tick(0)
    end
  end)

  it("does not send its one free worker to a far job because that is new", function()
    local dig = kind { run = wits.wait(1) }
    local world, board, staff = colony(dig, { 0 }, { job_budget = 20 })
    for x = 1, 30 do
      board:post(dig, at(x))
    end
    repeat world:tick(1) until board:stats().jobs == 25
    board:post(dig, at(900))
    world:tick(1) -- ends the sixth
    assert.equal(7, board:jobs(staff[1])[1].at.x)
  end)

  it("asks again after refusals with a small part of its budget, and starves no job", function()
    local open = false
    local dig = kind { can = function() return open end }
    local sweep, places = kind { name = "sweep", run = "true" }, {}
    for n = 1, 30 do
      places[n] = n
    end
    local world, board = colony({ jobs = { dig, sweep } }, places, { job_budget = 640 })
    for x = 1, 100 do
      board:post(dig, at(x))
    end
    run(world, 20)
    local before, low = board:stats().pairs, board:post(sweep, at(0), { priority = "low" })
    run(world, 100)
    assert.equal("done", low.state)
    assert.is_true(board:stats().pairs - before <= 100 * 640 / 16)
    open = true
    run(world, 30 * 5 + 5) -- a search of 100 pairs is five ticks' share
    for _, worker in ipairs(world:agents()) do
      assert.equal("running", board:jobs(worker)[1].state)
    end
  end)

  it("counts handing out against the budget, even where each search is short", function()
    local dig, places = kind(), {}
    for n = 1, 100 do
      places[n] = n
    end
    local world, board = colony(dig, places, { job_budget = 1000 })
    local function running()
      local count = 0
      for _, job in ipairs(board:jobs()) do
        count = count + (job.state == "running" and 1 or 0)
      end
      return count
    end
    for x = 1, 200 do
      board:post(dig, at(x))
    end
    run(world, 1)
    assert.equal(31, running()) -- 1000 / (32 + 1), rounded up
    run(world, 3)
    assert.equal(100, running())
  end)

  it("finds the one job that fits behind hundreds that do not", function()
    local dig = kind { can = "job.at.x > 500" }
    local world, board = colony(dig, { 0, 0 }, { job_budget = 100 })
    for x = 1, 501 do
      board:post(dig, at(x))
    end
    run(world, 30)
    assert.equal("running", board:job(501).state)
  end)
end)

describe("a job for a named worker", function()
  it("waits for him alone, and goes with him", function()
    local dig = kind { can = "pick" }
    local world, board, staff = colony(dig, { 0, 50 })
    staff[2].pick = false
    local job = board:post(dig, at(0), { worker = staff[2] })
    run(world, 3)
    assert.equal("dig #1 (normal) waits for agent 2\n  agent 2 cannot: pick (false) is false",
      board:why(job))
    staff[2].pick = true
    run(world, 2)
    assert.same({ "running", 2 }, { job.state, job.worker.n })
    board:change(job, { worker = staff[1] })
    run(world, 2)
    assert.same({ "running", 1 }, { job.state, job.worker.n })
    world:despawn(staff[1])
    assert.equal("dig #1 (normal) has ended (cancelled): its worker has despawned", board:why(job))
  end)
end)

describe("a crew", function()
  it("never waits for another half-crew", function()
    local lift = kind { run = wits.wait(2) }
    local world, board = colony(lift, { 0, 10, 20 })
    local jobs = {}
    for n = 1, 4 do
      jobs[n] = board:post(lift, at(n % 2 * 20), { crew = 2 })
    end
    world:tick(1)
    assert.same({ 3, 2 }, { jobs[1].workers[1].n, jobs[1].workers[2].n })
    run(world, 16)
    assert.same({}, board:jobs())
  end)

  it("gathers among workers who are never free together", function()
    local dig = kind { run = wits.wait(4) }
    local world, board = colony(dig, { 0, 0 })
    board:post(dig)
    run(world, 2)
    for _ = 1, 20 do
      board:post(dig)
    end
    world:tick(1)
    local lift = board:post(dig, nil, { crew = 2 })
    run(world, 12)
    assert.equal("done", lift.state)
  end)

  it("is not passed over for a stream of long jobs", function()
    local dig = kind { run = wits.wait(40) }
    local world, board = colony(dig, { 0, 0 })
    for _ = 1, 2 do
      board:post(dig)
      run(world, 20)
    end
    local lift = board:post(dig, nil, { crew = 2 })
    for _ = 1, 40 do
      board:post(dig)
    end
    run(world, 160)
    assert.equal("done", lift.state)
  end)

  it("holds nobody if it can never be whole, and not for long if a member never comes", function()
    local dig = kind()
    local world, board, staff = colony(dig, { 0, 0 })
    local three, single = board:post(dig, nil, { crew = 3, priority = "high" }), board:post(dig)
    world:tick(1)
    assert.same({ "waiting", "running" }, { three.state, single.state })
    local two, other = board:post(dig, nil, { crew = 2 }), board:post(dig)
    run(world, 12)
    assert.same({ other }, board:jobs(staff[2]))
    assert.matches("its crew did not gather", board:why(two))
  end)
end)

describe("a job that comes after others", function()
  it("starts when they are done", function()
    local dig = kind { run = wits.wait(2) }
    local world, board = colony(dig, { 0, 0, 0 })
    local a = board:post(dig)
    local b = board:post(dig, nil, { after = { a } })
    local c = board:post(dig, nil, { after = { a, b.id, a } })
    assert.equal("dig #3 (normal) waits for dig #1, dig #2", board:why(c))
    run(world, 5)
    assert.same({ "done", "running", "blocked" }, { a.state, b.state, c.state })
    run(world, 9)
    assert.equal("waiting", board:post(dig, nil, { after = { a, c } }).state)
  end)

  it("is cancelled with them, however long the chain; and a cycle is refused", function()
    local dig = kind()
    local _, board = colony(dig, {})
    local first = board:post(dig)
    local last = first
    for _ = 1, 2000 do
      last = board:post(dig, nil, { after = { last } })
    end
    refuses("job 1 cannot come after job 2001: that would be a cycle", board.change, board, first,
      { after = { last } })
    refuses("a cycle", board.change, board, first, { after = { first } })
    board:change(board:job(2001), { after = { 1999 } })
    board:change(2000, { after = { last } })
    board:cancel(first)
    assert.equal(0, board:stats().jobs)
    assert.matches("it waited for dig #1999, which was cancelled", board:why(last))
    refuses("job 1 has ended", board.post, board, dig, nil, { after = { first } })
  end)
end)

describe("failures", function()
  local function failing(fields)
    local tries = {}
    fields.run = wits.act("try", function(self)
      tries[#tries + 1] = self:now()
      return false, "too hard"
    end)
    return kind(fields), tries
  end

  it("bring growing pauses, then a lower priority, and at the limit the end", function()
    local ending
    local dig, tries = failing {
      retry = { longest = 8, tries = 7 }, on_end = function(_, ...) ending = { ... } end,
    }
    local world, board = colony(dig, { 0 })
    local job = board:post(dig, at(1), { priority = "high" })
    run(world, 4)
    assert.same({ 3, "normal", "paused" }, { job.failures, job.priority, job.state })
    assert.matches("failure 3, 0 s ago, by agent 1: too hard", board:why(job))
    run(world, 40)
    assert.same({ 1, 2, 4, 8, 16, 24, 32 }, tries)
    assert.same({ "failed", "it failed 7 times: too hard" }, ending)
  end)

  it("are forgiven at a signal that the kind cares about", function()
    local dig, tries = failing { cares = { "tools" }, retry = { pause = 100, demote = 1 } }
    local world, board = colony(dig, { 0 })
    local job = board:post(dig)
    world:tick(1)
    board:signal "rain"
    assert.same({ "low", "paused" }, { job.priority, job.state })
    board:signal "tools"
    assert.same({ "normal", "waiting" }, { job.priority, job.state })
    world:tick(1)
    assert.same({ 1, 2 }, tries)
  end)

  it("are not forgiven at every dig", function()
    local dig, tries = failing {}
    local map = wits.grid { "...." }
    local world, board = colony(dig, { 0 }, { map = map })
    board:post(dig, at(1))
    for tick = 1, 600 do
      map:set(vec(3, 0), tick % 2 == 0 and "." or "#")
      world:tick(0.1)
    end
    assert.is_true(tries[2] < 0.5 and #tries <= 8)
  end)

  for _, early in ipairs { false, true } do
    it("keep unreachable jobs from workers who come " .. (early and "later" or "first"), function()
      local started = 0
      local dig = kind { run = wits.sequence {
        wits.act("count", function() started = started + 1 end),
        wits.move_to("job.at", { next_to = true }),
      } }
      local map = wits.grid { "........" .. ("#"):rep(400) }
      local world = wits.world { map = map }
      local board = world:board()
      world:spawn(wits.brain {
        blackboard = { pos = vec(7, 0) }, root = wits.worker { jobs = { dig } },
      })
      run(world, early and 0 or 1)
      for x = 9, 400 do
        board:post(dig, at(x), { priority = "high" })
      end
      local reachable = board:post(dig, at(0))
      run(world, early and 2 or 1, 0.01)
      assert.equal("running", reachable.state)
      for tick = 1, 40 do
        map:set(vec(405, 0), tick % 2 == 0 and "." or "#")
        world:tick(1)
      end
      local nearest = board:job(1)
      assert.same({ 1, "done", "low" }, { started, reachable.state, nearest.priority })
      map:set(vec(8, 0), ".")
      world:tick(1)
      assert.same({ 2, "running", "high" }, { started, nearest.state, nearest.priority })
      assert.equal("paused", board:job(2).state)
    end)
  end

  it("do not come from a worker who is walled off, while another can go", function()
    local dig = kind()
    local world, board = colony(dig, { 0, 9 }, { map = wits.grid { "..#......." } })
    local job = board:post(dig, at(4))
    world:tick(1)
    assert.same({ 2, 0 }, { job.worker.n, job.failures })
  end)
end)

describe("the end of a job", function()
  it("is told to its poster, who can still read it", function()
    local dig = kind { run = "job.at.x > 0", retry = { tries = 1 }, wanted = "job.at.x < 5" }
    local heard = {}
    local world, board = colony(dig, { 0 })
    local on = {}
    for _, event in ipairs { "job_done", "job_failed", "job_cancelled" } do
      on[event] = function(_, id) heard[event] = board:job(id).at.x end
    end
    world:spawn(wits.brain { on = on, restart = false, root = wits.act("order", function(self)
      for _, x in ipairs { 0, 1, 5 } do
        self:board():post(dig, at(x))
      end
    end) })
    run(world, 5)
    assert.same({ job_done = 1, job_failed = 0, job_cancelled = 5 }, heard)
  end)

  it("comes while it runs, once it is not wanted", function()
    local dig = kind { wanted = "world.open" }
    local world, board = colony(dig, { 0 }, { blackboard = { open = true } })
    local job = board:post(dig)
    run(world, 3)
    world.open = false
    world:tick(1)
    assert.matches("it is no longer wanted", board:why(job))
  end)

  it("leaves an id that says it is stale", function()
    local dig = kind()
    local world, board = colony(dig, { 0 })
    local job = board:post(dig)
    assert.is_true(board:cancel(job))
    run(world, 2)
    local stale = "job 1 has ended, so its id is stale"
    assert.same({ false, stale }, { board:cancel(job) })
    assert.same({ nil, stale }, { board:job(1) })
    assert.equal(stale, board:why(1))
    assert.equal("job 7 was never posted in this world", board:why(7))
    refuses(stale, board.change, board, job, {})
    refuses("only its id and its state are left", function() return job.at end)
  end)
end)

describe("bad input", function()
  for what, bad in pairs { NaN = function() return 0 / 0 end, boom = function() error "boom" end,
    ["a string"] = function() return "1" end } do
    it("in a cost rules out that pair, and is reported once: " .. what, function()
      local dig = kind { cost = function(self) return self.n == 1 and bad() or 9 end }
      local world, board, staff, errors = colony(dig, { 0, 0 })
      local job = board:post(dig)
      board:post(dig)
      run(world, 90)
      assert.same({ 2, 0, 1 }, { job.worker.n, #board:jobs(staff[1]), #errors })
      assert.matches(what, errors[1])
    end)
  end

  it("from a newcomer is told what to write instead", function()
    local dig, nap = kind(), kind { name = "nap" }
    local world, board = colony({ jobs = { dig }, needs = { { job = nap, key = "n", low = 9 } } },
      { 0 })
    local job = board:post(nap)
    refuses("priority is an option, not an argument", board.post, board, dig, { priority = "low" })
    refuses("write board:cancel(job)", function() job:cancel() end)
    refuses("args.id would hide the job's own id", kind, { args = { id = 0 } })
    assert.matches("only for its own needs", board:why(job))
    assert.matches('board "mien" has no workers', board:why(world:board("mien"):post(dig)))
  end)

  it("in on_end is reported", function()
    local dig = kind { run = "true", on_end = function() error "boom" end }
    local world, board, _, errors = colony(dig, { 0 })
    board:post(dig)
    run(world, 3)
    assert.equal(1, #errors)
    assert.matches("boom", errors[1])
  end)

  it("to post and change is refused, and changes nothing", function()
    local dig = kind()
    local world, board, staff = colony(dig, { 0 })
    local function post(...) return board:post(...) end
    refuses('job "dig" has no argument "att"; did you mean "at"?', post, dig, { att = 1 })
    refuses("holds a vec", post, dig, { at = 1 })
    refuses("NaN", post, dig, { at = 0 / 0 })
    refuses('did you mean "urgent"?', post, dig, nil, { priority = "urgnt" })
    refuses("cannot have a crew", post, dig, nil, { worker = staff[1], crew = 2 })
    refuses("1 to 1000 workers", post, dig, nil, { crew = 1 << 32 })
    refuses('no kind of job "digg"; did you mean "dig"?', post, "digg")
    refuses("must be a kind of job", post, wits.wait(1))
    refuses("a job of another world", post, dig, nil,
      { after = { wits.world():board():post(dig) } })
    local job = post(dig, at(1))
    refuses("never posted", board.change, board, job, { args = at(2), after = { 9 } })
    refuses("use board:change", function() job.at = vec() end)
    assert.same({ 1, 1 }, { job.id, job.at.x })
    world:close()
    refuses("closed", post, dig)
  end)
end)

describe("a board whose own tests post, change, cancel and despawn", function()
  local function play(seed, path, budget)
    math.randomseed(seed)
    local world, board, staff, errors, dig, meddling
    local endings, posted = {}, 0
    local function meddle()
      local draw, jobs = meddling and math.random(60) or 0, board:jobs()
      local job, other = jobs[math.random(#jobs + 1)], staff[math.random(#staff)]
      if draw >= 1 and draw <= 3 and posted < 60 then
        posted = posted + 1
        local named = draw == 1 and other:alive() and other
        board:post(dig, at(math.random(9)), { after = { draw == 2 and job or nil }, worker = named,
          crew = named and 1 or math.random(2), priority = draw == 3 and "high" or "normal" })
      elseif draw == 4 and job then
        board:cancel(job)
      elseif draw == 5 and job then
        board:change(job, { args = at(math.random(9)),
          priority = seed % 2 == 0 and "urgent" or "low" })
      elseif draw == 6 and other:alive() and other.n > 3 and math.random(4) == 1 then
        world:despawn(other)
      end
    end
    dig = kind {
      cost = function(self, job) meddle() return self.pos:distance(job.at) end,
      can = function() meddle() return true end,
      wanted = function() meddle() return true end,
      run = wits.resumable(wits.act("work", function(self)
        self:wait(self:random(0, 3))
        return self:random(4) > 1
      end)),
      retry = { longest = 2 },
      on_end = function(job) endings[job.id] = (endings[job.id] or 0) + 1 end,
    }
    world, board, staff, errors = colony(dig, { 0, 2, 4, 6, 8, 9 },
      { seed = seed, tick_path = path, job_budget = budget })
    for tick = 1, 400 do
      meddling = tick <= 40
      for _ = 1, meddling and 15 or 0 do
        meddle()
      end
      world:tick(1)
      local holders = {}
      for _, worker in ipairs(meddling and world:agents() or {}) do
        for _, job in ipairs(board:jobs(worker)) do
          holders[job] = (holders[job] or 0) + 1
          assert(holders[job] <= job.crew)
        end
      end
    end
    assert.same({}, errors)
    assert.same({}, board:jobs())
    for id = 1, posted do
      assert(endings[id] == 1)
    end
    return world:hash()
  end

  it("ends every job once, alike on every path", function()
    for seed = 1, tonumber(os.getenv "WITS_SEEDS") or 8 do
      local budget = ({ 0, 4, 30 })[seed % 3 + 1]
      assert.equal(play(seed, "plain", budget), play(seed, "tuned", budget))
    end
  end)
end)

describe("a kind with `within`", function()
  for name, budget in pairs { optimal = 40000, greedy = 1 } do
    it("goes only to a worker that near, on a board that is " .. name, function()
      local dig = kind { within = 10 }
      local world, board, staff = colony(dig, { 100, 200 }, { job_budget = budget })
      local near, far = board:post(dig, at(110)), board:post(dig, at(211))
      run(world, 9)
      assert.same({ "running", "waiting" }, { near.state, far.state })
      assert.matches("agent 2 is not within 10 of it", board:why(far), 1, true)
      staff[2].pos = vec(201, 0)
      run(world, 5)
      assert.equal(staff[2], far.worker)
    end)

    it("is no bar to a named job or one with no place, on a board that is " .. name, function()
      local dig = kind { within = 10 }
      local world, board, staff = colony(dig, { 100, 200 }, { job_budget = budget })
      local named, nowhere = board:post(dig, at(0), { worker = staff[1] }), board:post(dig)
      board:post(dig)
      board:post(dig)
      run(world, 9)
      assert.same({ staff[1], staff[2] }, { named.worker, nowhere.worker })
    end)
  end

  it("needs a place", function()
    refuses("within needs a place", kind, { args = {}, within = 1 })
  end)
end)
