local stage = require "tests.spec.support.stage"
local wits = require "wits"

local function busy(name, seconds)
  return wits.wait(seconds):named(name)
end

local function kind(name, run, more)
  more = more or {}
  more.name, more.run = name, run
  return wits.job(more)
end

local mine, fight = kind("mine", busy("dig", 3)), kind("fight", busy("hit", 1))
local carve = kind("carve", wits.resumable(busy("chip", 3)))
local stroll = busy("stroll", 99)

local function keys()
  return { hunger = wits.need { rate = 10 }, fear = 0, alarm = false, item = wits.key "agent" }
end

---One dwarf. Its story leaves out the jobs themselves, and tells of their acts.
local function hire(worker, around)
  local act = wits.worker(worker)
  local play = stage.forever(around and around(act) or act, keys())
  play.board = play.world:board()
  function play.story()
    local steps = {}
    for _, entry in ipairs(play.world:trace()) do
      if entry.name and entry.kind ~= "job" and entry.agent == play.agent then
        steps[#steps + 1] = entry.step .. " " .. entry.name
      end
    end
    return table.concat(steps, ", ")
  end
  play.first = play:tick()
  return play
end

describe("a worker", function()
  it("idles until there is a job, and again in the tick that the job ends", function()
    local play = hire { jobs = { mine }, idle = { stroll } }
    assert.equal("start stroll", play.first)
    assert.equal("stroll runs: it has no job", play.agent:why():match "^[^;]*")
    local job = play.board:post(mine)
    assert.equal("cancelled stroll, start dig", play:tick())
    assert.equal(job, play.agent:job())
    stage.mentions(play.agent:why(), "mine/dig runs: its job is mine #1 (normal), from the board")
    assert.same({ "", "", "success dig, start stroll" }, play:ticks(3))
    assert.same({ "done" }, { job.state, play.agent:job() })
  end)

  it("goes from one job to the next in the same tick, the higher priority first", function()
    local play = hire { jobs = { mine, fight }, idle = { stroll } }
    play.board:post(mine, {}, { worker = play.agent })
    play.board:post(fight, {}, { worker = play.agent, priority = "high" })
    assert.same({ "cancelled stroll, start hit", "success hit, start dig" }, play:ticks(2))
  end)

  it("is never without an act, even while the board chooses its next job", function()
    local play = hire { jobs = { fight }, idle = { stroll } }
    for _ = 1, 20 do
      play.board:post(fight)
    end
    for _ = 1, 45 do
      play:tick()
      local running = play.agent:why():match "^%S+"
      assert(running == "fight/hit" or running == "stroll", running)
    end
    assert.same({}, play.board:jobs())
  end)

  it("does not go on for ever with jobs that end at once", function()
    local nod = kind("nod", wits.set "fear = fear + 1")
    local play = hire { needs = { { job = nod, key = "fear", normal = 0 } }, idle = { stroll } }
    assert.equal("start stroll", play.first)
    assert.equal(8, play.agent.fear)
    play:tick()
    assert.equal(16, play.agent.fear)
  end)

  it("leaves a job for a higher priority only, and goes back to it", function()
    local play = hire { jobs = { mine, fight } }
    play.board:post(mine)
    play:tick()
    local skirmish = play.board:post(fight)
    assert.equal("", play:tick())
    play.board:change(skirmish, { priority = "urgent" })
    assert.same({ "cancelled dig, start hit", "success hit, start dig" }, play:ticks(2))
  end)

  it("suspends a resumable job, and picks it up where it was", function()
    local play = hire { jobs = { carve, fight } }
    play.board:post(carve)
    play:ticks(2)
    play.board:post(fight, {}, { priority = "urgent" })
    assert.equal("suspend chip, start hit", play:tick())
    stage.mentions(play.agent:why(), "fight #2 (urgent)", "carve #1 (normal) is suspended")
    assert.same({ "success hit, resume chip", "success chip" }, play:ticks(2))
  end)

  it("keeps a suspended job's progress when the job is changed", function()
    local play = hire { jobs = { carve, fight } }
    local job = play.board:post(carve)
    play:ticks(2)
    play.board:post(fight, {}, { priority = "urgent" })
    play:tick()
    play.board:change(job, { priority = "high" })
    assert.equal("success hit, resume chip", play:tick())
  end)

  it("never resumes one job in the name of another", function()
    local stopped, note = stage.log()
    local paint = kind("paint", wits.resumable(wits.act("daub", function(self)
      self:defer(function() note(self:job().wall) end)
      self:wait(2)
    end)), { args = { wall = "" } })
    local play = hire { jobs = { paint } }
    play.board:post(paint, { wall = "north" })
    play:tick()
    play.board:post(paint, { wall = "south" }, { priority = "high" })
    assert.equal("suspend daub, cancelled daub, start daub", play:tick())
    play:ticks(5)
    assert.same({ "north", "south", "north" }, stopped)
  end)

  it("cleans up a suspended job that is cancelled", function()
    local play = hire { jobs = { carve, mine } }
    local statue = play.board:post(carve)
    play:tick()
    play.board:post(mine, {}, { priority = "high" })
    play:tick()
    play.board:cancel(statue)
    assert.equal("cancelled chip", play:tick())
  end)

  it("finishes what is uninterruptible first", function()
    local pour = kind("pour", wits.sequence { wits.uninterruptible(9, busy("tilt", 2)), stroll })
    local play = hire { jobs = { pour, fight } }
    play.board:post(pour)
    play:tick()
    play.board:post(fight, {}, { priority = "urgent" })
    assert.same({ "", "success tilt, start stroll", "cancelled stroll, start hit" }, play:ticks(3))
  end)

  it("holds off no longer than the uninterruptible's limit", function()
    local play = hire { jobs = { kind("pour", wits.uninterruptible(3, stroll)), fight } }
    play.board:post "pour"
    play:tick()
    play.board:post(fight, {}, { priority = "urgent" })
    assert.same({ 4 }, play:when("cancelled stroll, start hit", 4))
  end)

  it("ends the act of a job that is cancelled, or no longer wanted", function()
    local watch = kind("watch", busy("look", 9), { wanted = "fear == 0" })
    local play = hire { jobs = { mine, watch }, idle = { stroll } }
    local job = play.board:post(mine)
    play:tick()
    play.board:cancel(job)
    assert.equal("cancelled dig, start stroll", play:tick())
    job = play.board:post(watch)
    play:tick()
    assert.equal("cancelled look, start stroll", play:tick { fear = 1 })
    assert.equal("cancelled", job.state)
  end)

  it("tells the board why a job failed, or what its error was, and carries on", function()
    local pry = kind("pry", wits.act("lever", function() return false, "the lid is stuck" end))
    local jinx = kind("jinx", wits.act("curse", function() error "the pick broke" end))
    local play = hire { jobs = { pry, jinx }, idle = { stroll } }
    for words, job in pairs { ["the lid is stuck"] = pry, ["the pick broke"] = jinx } do
      local posted = play.board:post(job)
      stage.mentions(play:tick(), "start stroll")
      stage.mentions(play.board:why(posted), words)
      play.board:cancel(posted)
    end
    play:reported "the pick broke"
  end)
end)

describe("a worker that stops", function()
  local haul = kind("haul", wits.resumable(wits.reserve("job.load", busy("carry", 9))),
    { args = { load = wits.key "agent" } })
  local function under_alarm(act)
    return wits.priority { wits.guard("alarm", busy("hide", 99)), act }
  end
  local function alarm(play) play:tick { alarm = true } end

  for how, case in pairs {
    ["is pre-empted"] = { under_alarm, alarm },
    ["is suspended"] = { function(act) return under_alarm(wits.resumable(act)) end, alarm },
    ["is cancelled"] = { function(act) return wits.guard("not alarm", act) end, alarm },
    dies = { nil, function(play) play.world:despawn(play.agent) end },
    ["swaps brains"] = { nil, function(play) play.agent:swap(wits.brain {}) end },
  } do
    it("frees its job and its item at once when it " .. how, function()
      local play = hire({ jobs = { haul } }, case[1])
      local load = play.world:spawn(wits.brain {})
      local job = play.board:post(haul, { load = load })
      play:tick()
      assert.same({ "running", 0 }, { job.state, play.world:unreserved(load) })
      local bob = play.world:spawn(wits.brain { root = wits.worker { jobs = { haul } } })
      play:tick()
      case[2](play)
      assert.same({ "waiting", 1 }, { job.state, play.world:unreserved(load) })
      play.world:tick(1)
      assert.equal(job, bob:job())
      assert.same({ bob }, play.world:reserved_by(load))
    end)
  end

  it("frees the item of a job that a higher priority pre-empts", function()
    local play = hire { jobs = { haul, fight } }
    local load = play.world:spawn(wits.brain {})
    play.board:post(haul, { load = load })
    play:tick()
    play.board:post(fight, {}, { priority = "urgent" })
    play:tick()
    assert.equal(1, play.world:unreserved(load))
    play:tick()
    assert.same({ play.agent }, play.world:reserved_by(load))
  end)

  it("takes work again when it resumes", function()
    local play = hire({ jobs = { mine } },
      function(act) return under_alarm(wits.resumable(act)) end)
    play.board:post(mine)
    play:tick()
    play:tick { alarm = true }
    assert.same({ "cancelled hide", "start dig" }, { play:tick { alarm = false }, play:tick() })
  end)
end)

describe("a crew", function()
  local lift = kind("lift", busy("heave", 3))

  local function site(count)
    local world = wits.world { trace = true }
    local crew = stage.crowd(world, wits.brain { root = wits.worker { jobs = { lift } } }, count)
    world:tick(1)
    return world, crew, world:board():post(lift, {}, { crew = 3 })
  end

  ---Who starts to heave and who stops in each of the next ticks, leaving out those with no news.
  local function heaves(world, ticks)
    local news = {}
    for _ = 1, ticks do
      world:tick(1)
      local steps = {}
      for _, entry in ipairs(world:trace()) do
        steps[#steps + 1] = entry.name == "heave" and entry.step or nil
      end
      news[#news + 1] = steps[1] and table.concat(steps, " ")
    end
    return news
  end

  it("starts in one tick", function()
    local world, crew, job = site(3)
    world:tick(1)
    stage.mentions(crew[1]:why(), "it waits for the crew to gather")
    assert.same({ "start start start", "success success success" }, heaves(world, 9))
    assert.equal("done", job.state)
  end)

  it("stops when a member drops out, and starts again with another", function()
    local world, crew, job = site(4)
    heaves(world, 3)
    world:despawn(crew[1]:job() and crew[1] or crew[2])
    world:trace()
    assert.same({ "cancelled cancelled", "start start start", "success success success" },
      heaves(world, 12))
    assert.equal("done", job.state)
  end)
end)

describe("a need", function()
  local eat = kind("eat", wits.sequence { busy("chew", 1), wits.set "hunger = 0", busy("burp", 1) })
  local hunger = { job = eat, key = "hunger", low = 30, urgent = 60 }
  local toil = kind("toil", busy("sweat", 99))

  it("makes a job at its level, which runs to its end", function()
    local play = hire { needs = { hunger }, idle = { stroll } }
    assert.same({ "", "cancelled stroll, start chew" }, play:ticks(2))
    stage.mentions(play.agent:why(), "its job is eat #1 (low), as hunger (30) >= 30 is true")
    assert.same({ "success chew, start burp", "success burp, start stroll" }, play:ticks(2))
  end)

  it("waits behind better work until it has grown more urgent", function()
    local play = hire { jobs = { toil }, needs = { hunger } }
    play.board:post(toil)
    assert.same({ 5 }, play:when("cancelled sweat, start chew", 5))
    assert.same({ "success chew, start burp", "success burp, start sweat" }, play:ticks(2))
  end)

  it("withdraws a job that has not begun when it is met some other way", function()
    local play = hire { jobs = { toil }, needs = { hunger } }
    play.board:post(toil)
    play:ticks(3)
    assert.equal(2, #play.board:jobs())
    play:tick { hunger = 0 }
    assert.equal(1, #play.board:jobs())
  end)

  it("with `met`, keeps its job and its priority until that level, and no longer", function()
    local hide = kind("hide", busy("cower", 99))
    local play = hire {
      jobs = { toil }, needs = { { job = hide, key = "fear", urgent = 50, low = 30, met = 10 } },
    }
    play.board:post(toil)
    assert.equal("start cower", play:tick { fear = 50 })
    assert.equal("", play:tick { fear = 11 })
    stage.mentions(play.agent:why(), "(urgent), begun when fear >= 50")
    assert.equal("cancelled cower", play:tick { fear = 10 }:match "^[^,]*")
  end)

  it("may be a key that falls", function()
    local play = hire { needs = { { job = mine, key = "fear", normal = -1.5, below = true } } }
    assert.same({ "", "start dig" }, { play:tick { fear = -1 }, play:tick { fear = -1.5 } })
  end)

  it("costs no turns while it grows", function()
    local world = wits.world { turn_budget = 1 }
    stage.crowd(world, wits.brain {
      rate = 99, blackboard = keys(), root = wits.worker { needs = { hunger }, idle = { stroll } },
    }, 3)
    local clock = world:spawn(wits.brain { rate = 99, blackboard = { turns = 0 },
      root = wits.set "turns = turns + 1" })
    stage.run(world, 10, 0.1)
    clock.turns = 0
    stage.run(world, 15, 0.1)
    assert.equal(15, clock.turns, "it has had every turn of the budget")
  end)
end)

describe("idling", function()
  it("draws by weight", function()
    local play = hire { idle = {
      { run = busy("wander", 1), weight = 3 }, busy("play", 1), { run = stroll, weight = "fear" },
    } }
    local wanders = #play:when("start wander", 400)
    assert.is_true(wanders > 265 and wanders < 335, "300, within four standard deviations")
    play.agent.fear = 1e9
    stage.mentions(play:tick(), "start stroll")
  end)

  it("passes over an act that ends at once, and waits if all do", function()
    local play = hire { idle = { wits.guard("alarm", stroll), wits.guard("fear > 0", stroll) } }
    stage.mentions(play.agent:why(), "it has no job", "alarm (false) is false", "fear (0) > 0")
    assert.equal("start stroll", play:tick { fear = 1 })
  end)

  it("finishes an uninterruptible act, and then takes the job", function()
    local play = hire { jobs = { mine }, idle = { wits.uninterruptible(9, busy("juggle", 2)) } }
    play.board:post(mine)
    assert.equal("", play:tick())
    stage.mentions(play.agent:why(), "mine #1 (normal) waits for an uninterruptible act")
    assert.equal("success juggle, start dig", play:tick())
  end)

  it("counts a weight of NaN as 0, and reports it", function()
    local play = hire { idle = { { run = busy("play", 1), weight = "fear / fear" }, stroll } }
    assert.equal("start stroll", play.first)
    play:reported "counts as 0"
  end)
end)

describe("a bad worker", function()
  local function need(given)
    given.job, given.key = mine, given.key or "hunger"
    return { needs = { given } }
  end

  for words, given in pairs {
    ["must be a kind of job"] = { jobs = { stroll } },
    ['two kinds of job are named "mine"'] = { jobs = { mine, kind("mine", stroll) } },
    ['did you mean "mining"'] = {
      jobs = { kind("dig", stroll, { category = "mining" }) }, allow = { "minig" },
    },
    ["in a table of its own"] = { idle = { run = stroll } },
    ["weight must be a number, not a boolean"] = { idle = { { run = stroll, weight = "alarm" } } },
    ["at least one priority"] = need { met = 1 },
    ["urgent (5) must be above normal (9)"] = need { normal = 9, urgent = 5 },
    ["normal (9) must be above met (9)"] = need { normal = 9, met = 9 },
    ['did you mean "hunger"'] = need { key = "hungr", normal = 9 },
  } do
    it("is refused: " .. words, function()
      stage.refuses(function() wits.brain { blackboard = keys(), root = wits.worker(given) } end,
        words)
    end)
  end

  it("is refused if another of its brain has a kind of the same name", function()
    local function with(other)
      return { blackboard = keys(),
        root = wits.select { wits.worker { jobs = { mine } }, wits.worker { jobs = { other } } } }
    end
    stage.refuses(function() wits.brain(with(kind("mine", stroll))) end,
      'two kinds of job are named "mine"')
    assert.equal("brain", wits.brain(with(mine)).name)
  end)
end)
