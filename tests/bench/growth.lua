-- How much more ten times the input costs, for each shape of input and each thing done with it:
--   wits run tests/bench/growth.lua -- [SHAPE...]
-- It prints the ratios of processor time. One that looks quadratic has a "*" if docs/limits.md
-- lists it, and else a "!".

local films = require "wits.cli.films"
local wits = require "wits"

local SMALL, TIMES = 1000, 10

-- Sorting and cache misses take a linear cost past 10. A quadratic one is near 100.
local MOST_RATIO = 30

-- Some systems count processor time in steps of 4 ms, so a shorter stage is not judged.
local LEAST_SECONDS = 0.05

local EXCEPTIONS = {
  members = { tick = true, load = true, reload = true, close = true },
  ranks = { load = true, reload = true, close = true },
  lost_options = { tick = true },
  lost_desires = { tick = true },
}

local function list(count, make)
  local made = {}
  for i = 1, count do
    made[i] = make(i)
  end
  return made
end

local function named(count, make)
  local made = {}
  for i = 1, count do
    made["k" .. i] = make(i)
  end
  return made
end

local function zero() return 0 end
local function never() return wits.check "n > 0" end
local function rest() return wits.wait(9) end

local function brain(root, options)
  options = options or {}
  options.blackboard, options.root = options.blackboard or { n = 0, pos = wits.vec() }, root
  return wits.brain(options)
end

local function crowd(world, count, mind, each)
  for i = 1, count do
    local agent = world:spawn(mind, { pos = wits.vec(i % 100 * 4, i // 100 * 4) })
    if each then
      each(agent, i)
    end
  end
end

-- Each gives a brain of that size, or a small one and a function that fills a world, which has
-- one agent of it. Third may come the brains to load and reload, listed and by name.
local shapes = {}

function shapes.select(n) return brain(wits.select(list(n, never))) end
function shapes.random(n) return brain(wits.random(list(n, never))) end
function shapes.parallel(n) return brain(wits.parallel(list(n, rest))) end
function shapes.switch(n) return brain(wits.switch("n + 1", list(n, rest))) end

function shapes.names(n)
  return brain(wits.parallel(list(n, function(i) return rest():named("k" .. i) end)))
end

function shapes.priority(n)
  return brain(wits.priority(list(n, function(i) return wits.guard("n == " .. i, rest()) end)))
end

function shapes.slots(n)
  return brain(wits.parallel(list(n, function(i) return wits.slot("k" .. i, rest()) end))),
    function(_, agent)
      local act = wits.wait(5)
      for i = 1, n do
        agent:swap("k" .. i, act)
      end
    end
end

function shapes.cooldowns(n)
  return brain(wits.parallel(list(n, function(i)
    return wits.cooldown(9, "n == 0", { name = "k" .. i })
  end)))
end

function shapes.scopes(n)
  return brain(wits.parallel(list(n, function() return wits.scope({ m = 0 }, rest()) end)))
end

function shapes.coroutines(n)
  local work = wits.act("work", function(self, act) self:run(act) end)
  return brain(wits.parallel(list(n, function() return work(rest()) end)))
end

function shapes.steps(n)
  return brain(wits.act("work", function(self)
    for i = 1, n do
      self:step("k" .. i, zero)
    end
    self:wait(9)
  end))
end

function shapes.commands(n)
  return brain(wits.parallel(list(n, function(i) return wits.host("k" .. i) end))), function(world)
    for i = 1, n do
      world:provide("k" .. i, rest())
    end
  end
end

function shapes.states(n)
  return brain(wits.machine { initial = "k1", states = named(n, function(i)
    return { run = rest(), { to = "k" .. i % n + 1, after = 0.1 } }
  end) })
end

function shapes.transitions(n)
  return brain(wits.machine { initial = "a", states = { b = {}, a = list(n, function(i)
    return { to = "b", when = "n == " .. i, priority = i % 7 }
  end) } })
end

function shapes.options(n)
  return brain(wits.utility(list(n, function(i)
    return { name = "k" .. i, run = rest(), { input = "n + " .. i, range = { 0, n } } }
  end)))
end

function shapes.top_options(n)
  local options = list(n, function(i) return { run = rest(), weight = i } end)
  options.top = 3
  return brain(wits.utility(options))
end

function shapes.desires(n)
  return brain(wits.desires(list(n, function(i)
    return { name = "k" .. i, when = "n == 0", priority = i, run = rest() }
  end)))
end

function shapes.lost_options(n)
  return brain(wits.utility(list(n // 4, function(i) return { run = never(), weight = i } end)))
end

function shapes.lost_desires(n)
  return brain(wits.desires(list(n // 4, function(i)
    return { name = "k" .. i, when = "n == 0", priority = i, run = never() }
  end)))
end

function shapes.tasks(n)
  local tasks = named(n, rest)
  tasks.top = list(n, function(i) return { when = "n == " .. n - i, "k" .. i } end)
  return brain(wits.htn { root = "top", tasks = tasks, node_limit = 10 * n })
end

function shapes.actions(n)
  local domain = wits.domain {
    facts = list(n, function(i) return "k" .. i end),
    actions = list(n, function(i) return { name = "a" .. i, gives = "k" .. i, run = rest() } end),
  }
  return brain(wits.planner { domain = domain, goal = "k1" },
    { blackboard = named(n, function() return false end) })
end

function shapes.keys(n) return brain(rest(), { blackboard = named(n, zero) }) end

function shapes.open_keys(n)
  return brain(rest(), { open = true }), function(_, agent)
    for i = 1, n do
      agent["k" .. i] = i
    end
  end
end

function shapes.watchers(n)
  local watch = named(n, function() return zero end)
  return brain(rest(), { blackboard = named(n, zero), watch = watch }), function(_, agent)
    for i = 1, n do
      agent["k" .. i] = i
    end
  end
end

function shapes.sensors(n)
  return brain(rest(), { sensors = named(n, function()
    return { every = 0.1, into = "n", sense = zero }
  end) })
end

function shapes.table(n)
  return brain(rest(), { blackboard = { bag = {} } }), function(_, agent)
    agent.bag = named(n, function(i) return { i } end)
  end
end

function shapes.events(n)
  return brain(rest(), { on = named(n, function() return zero end) }), function(_, agent)
    for i = 1, n do
      agent:send("k" .. i, i)
    end
  end
end

function shapes.timers(n)
  return brain(rest()), function(_, agent)
    for i = 1, n do
      agent:every(0.1 + i % 2, "k" .. i)
    end
  end
end

function shapes.agents(n)
  local mind = brain(rest())
  return mind, function(world) crowd(world, n, mind) end
end

function shapes.brains(n)
  return brain(rest()), function(world)
    for i = 1, n do
      world:spawn(brain(rest(), { name = "k" .. i }))
    end
  end
end

function shapes.namesakes(n)
  return brain(rest()), function(world)
    for _ = 1, n do
      world:spawn(brain(rest(), { name = "twin" }))
    end
  end
end

function shapes.new_brains(n)
  local minds = {}
  for i = 1, n do
    minds[i] = brain(rest(), { name = "k" .. i })
    minds["k" .. i] = minds[i]
  end
  return minds[1], function(world)
    for i = 2, n do
      world:spawn(minds[i])
    end
  end, minds
end

function shapes.teams(n)
  local mind = brain(rest(), {
    blackboard = { pos = wits.vec(), team = "red" },
    heat_maps = { danger = wits.heat_map { half_life = 9, shared = true } },
  })
  return mind, function(world)
    crowd(world, n, mind, function(agent, i)
      agent.team = "k" .. i
      agent:add_heat("danger", agent.pos, 1)
    end)
  end
end

function shapes.squads(n)
  local mind = brain(rest())
  return mind, function(world)
    crowd(world, n, mind, function(agent) world:squad():add(agent) end)
  end
end

function shapes.members(n)
  local mind = brain(wits.token("turn", 3, rest(), { wait = true }))
  return mind, function(world)
    local squad = world:squad()
    crowd(world, n, mind, function(agent) squad:add(agent) end)
  end
end

function shapes.sharers(n)
  local mind = brain(wits.sequence {
    wits.check "squad.count >= 0", wits.set "squad.count = squad.count + 1", rest(),
  })
  return mind, function(world, first)
    local squad = world:squad { blackboard = { count = 0 } }
    squad:add(first)
    crowd(world, n, mind, function(agent) squad:add(agent) end)
  end
end

function shapes.ranks(n)
  local mind = brain(rest())
  return mind, function(world)
    local squad = world:squad { rank = "n" }
    crowd(world, n // 4, mind, function(agent) squad:add(agent) end)
  end
end

function shapes.jobs(n)
  local dig = wits.job { name = "dig", args = { at = wits.key "vec" }, run = rest() }
  local mind = brain(wits.worker { jobs = { dig } })
  return mind, function(world)
    crowd(world, n, mind, function(agent) world:board():post(dig, { at = agent.pos }) end)
  end
end

function shapes.reservations(n)
  local mind = brain(wits.reserve("pos", rest()))
  return mind, function(world) crowd(world, n, mind) end
end

function shapes.waypoints(n)
  return brain(rest()), function(world)
    world:set_map(wits.waypoints {
      nodes = list(n, function(i) return wits.vec(i, i % 2) end),
      links = list(n - 1, function(i) return { i, i + 1 } end),
    })
    assert(world:map():path(wits.vec(1, 1), wits.vec(n, 0)))
  end
end

local STAGES =
  { "build", "fill", "tick", "why", "inspect", "film", "hash", "save", "load", "reload", "close" }

local function measure(shape, size)
  local seconds, began = {}, 0
  local function lap()
    seconds[#seconds + 1] = os.clock() - began
    collectgarbage()
    began = os.clock()
  end
  collectgarbage()
  began = os.clock()
  local mind, fill, minds = shape(size)
  lap()
  local world = wits.world { on_error = error }
  local agent = world:spawn(mind)
  if fill then
    fill(world, agent)
  end
  lap()
  for _ = 1, 3 do
    world:tick(0.1)
  end
  lap()
  agent:why()
  lap()
  agent:inspect()
  lap()
  do
    local page <close> = films.begin(world, "Growth")
    page:shoot(3)
  end
  lap()
  world:hash()
  lap()
  local save = world:save()
  lap()
  assert(world:load(save, minds))
  lap()
  local edited = { shape(size) }
  assert(world:reload(edited[3] or edited[1]))
  lap()
  world:close()
  lap()
  return seconds
end

local function mean_of(tries, shape, size)
  local mean = {}
  for _ = 1, tries do
    for i, seconds in ipairs(measure(shape, size)) do
      mean[i] = (mean[i] or 0) + seconds / tries
    end
  end
  return mean
end

local function print_row(title, cells)
  print(("%-13s" .. ("%8s"):rep(#STAGES) .. "%10s"):format(title, table.unpack(cells)))
end

local names = { ... }
if #names == 0 then
  for name in pairs(shapes) do
    names[#names + 1] = name
  end
  table.sort(names)
end

print_row("", table.move(STAGES, 1, #STAGES, 1, { [#STAGES + 1] = "seconds" }))
for _, name in ipairs(names) do
  local shape = shapes[name] or error("no shape " .. name, 0)
  local small, large = mean_of(TIMES, shape, SMALL), measure(shape, SMALL * TIMES)
  local cells, total = {}, 0
  for i, seconds in ipairs(large) do
    local ratio = seconds >= LEAST_SECONDS and seconds / small[i]
    local mark = (EXCEPTIONS[name] or {})[STAGES[i]] and "*" or "!"
    cells[i] = ratio and ("%s%.0f"):format(ratio > MOST_RATIO and mark or "", ratio) or "-"
    total = total + seconds
  end
  cells[#cells + 1] = ("%.2f"):format(total)
  print_row(name, cells)
end
