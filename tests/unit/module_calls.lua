-- The calls of the Lua module, for allocation_test.c, which gives `step` and `report`. A step that
-- runs out of memory must say so and change nothing, and is then taken again.
-- luacheck: globals hash recover, read globals step report
local wits = require "wits"
local vec = wits.vec

local world, closed, brains, saved

-- For a step that may leave something: its work, if only the result or a report was lost; an empty
-- heat map; a squad's number.
local SOME = true

function hash()
  return world and not closed and world:hash() or 0
end

function recover()
  if world and not closed then
    world:tick(1)
    assert(world:load(world:save(), brains))
    world:tick(1)
  end
end

local function tick(times)
  for _ = 1, times do
    step(function() world:tick(1) end, SOME)
  end
end

-- Maps
local grid = step(function()
  return wits.grid { "......", ".##~..", "......", legend = { ["~"] = 3 } }
end)
local cave = step(function() return wits.voxels { size = vec(4, 4, 3) } end)
local roads = step(function()
  return wits.waypoints { nodes = { vec(), vec(3) }, links = { { 1, 2 } } }
end)
local climber = step(function() return wits.mover { jump = 2, fall = 1 } end)
step(function() cave:fill(vec(1), vec(1, 3), "solid", 2) end)
step(function() return roads:add(vec(3, 2)) end)
step(function() roads:link(2, 3, { cost = 4 }) end)
for _, map in ipairs { grid, cave, roads } do
  step(function() assert(map:path(vec(), { vec(3, 2) }, { smooth = true, mover = climber })) end)
  step(function() assert(map:flow(vec(), vec(3, 2), climber)) end)
  step(function() assert(map:connects(vec(), vec(3, 2), climber)) end)
end

-- Planning and learning with no agent
local trip = step(function()
  return wits.domain {
    objects = { place = { "home", "mine" } }, predicates = { "at(place)" }, facts = { "rich" },
    actions = {
      { name = "go(from: place, to: place)", needs = "at(from)", gives = "at(to) and not at(from)",
        run = wits.wait(1) },
      { name = "dig", needs = "at(mine)", gives = "rich", run = wits.wait(1) },
      { name = "beg", gives = "rich", cost = 9, run = wits.wait(1) },
    },
  }
end)
step(function() assert(assert(trip:plan({ "at(home)" }, "rich")).cost == 2) end)
step(function()
  local why = trip:why_not({ "at(home)" }, "rich", "beg")
  assert(why:find "costs 2", why)
end)
local pddl = step(function()
  return assert(wits.pddl(
    "(define (domain d) (:predicates (lit ?x)) (:action light :parameters (?x) :effect (lit ?x)))",
    "(define (problem p) (:domain d) (:objects a b) (:goal (and (lit a) (lit b))))"))
end)
step(function() assert(assert(pddl:plan()).cost == 2) end)
step(function() assert(select(2, wits.assign { { 1, 2 }, { 3, math.huge } }) == 5) end)
local values = step(function() return wits.qtable { choices = { "left", "right" } } end)
step(function() values:learn("here", "right", 1, "there") end)
step(function() assert(values:load(values:save())) end)
step(function() assert(values:values("here").right > 0 and values:info().states > 0) end)

-- A world
local chore = step(function()
  return wits.job { name = "chore", args = { at = vec(2), note = "" }, run = wits.host "sweep" }
end)
local function make_brain(pause)
  return wits.brain {
    name = "hand", open = true, tags = { "hand" }, remembers = { size = 4 },
    blackboard = { pos = vec(), team = "red", bag = { 1, { 2 } } },
    heat_maps = { fear = wits.heat_map { radius = 1 } },
    root = wits.parallel {
      wits.worker { jobs = { chore } },
      wits.slot "hobby",
      wits.act("potter", function(self)
        self:defer(function() self.bag = { "empty" } end)
        self:emit("ready", { self:step("ask", function() return wits.game.name(self) end) })
        self:reserve("broom", { capacity = 2 })
        self:run(wits.wait(pause))
        self:release()
        self:await(function() return false end)
      end),
      failure = "all",
    },
  }
end
local hand = step(function() return make_brain(4) end)
brains = { hand }
step(function()
  world = wits.world { blackboard = { news = { "none" } }, map = grid, trace = true,
    on_error = report }
end)
step(function() world:provide("name", function(self) return "number " .. self:id() end) end)
step(function() world:provide("sweep", function(self) self:wait(1) end) end)
local ann = step(function() return world:spawn(hand, { team = "blue", bag = { 3 } }) end)
local bob = step(function() return world:spawn(hand) end)
step(function() ann.title = "the first" end)
step(function() ann.bag = { vec(1), bob } end)
step(function() world.news = { "some" } end)
step(function() ann:send("hello", { "from", bob }) end)
step(function() ann:every(2, "bell", { loud = true }) end)
step(function() ann:swap("hobby", wits.loop(wits.wait(1))) end)
step(function() ann:remember(vec(4), "well") end)
step(function() ann:add_heat("fear", vec(1), 3) end, SOME)
step(function() ann:make_noise(vec(1), 3, "shout") end)
step(function() world:leave_scent(vec(1), 3, "musk") end)
local board = step(function() return world:board() end, SOME)
local job = step(function()
  return board:post(chore, { note = "first" }, { notify = ann })
end, SOME)
local later = step(function() return board:post("chore", {}, { after = { job } }) end, SOME)
step(function() board:change(later, { args = { note = "second" }, priority = "high" }) end)
local squad = step(function()
  return world:squad { name = "pair", members = { ann }, blackboard = { plan = { 1 } },
    rank = "pos.x" }
end, SOME)
step(function() squad:add(bob) end)
step(function() squad:send("hello", { 1 }) end)
tick(1)

-- Questions
step(function() return world:emitted(), world:trace() end, SOME)
step(function() assert(ann:why { bars = true }:find "potter") end)
step(function() assert(ann:inspect().root.children[3].name == "potter") end)
step(function() assert(#ann:recall() == 1 and ann:hottest("fear", 5)) end)
step(function() assert(#world:agents() == 2 and #world:near(vec(), 9, { tag = "hand" }) == 2) end)
step(function() assert(#world:reserved_by "broom" == 2 and #world:overlay() > 0) end)
step(function() assert(#board:jobs() == 2 and job.workers and board:why(later)) end)
step(function() assert(#squad:members() == 2 and world:squads()[1] == squad) end)
step(function() assert(not world:compare(world)) end)
step(function() grid:set(vec(5, 2), "#") end)
tick(2)

-- Saves and reloads
step(function() saved = world:save_agent(ann) end)
step(function() assert(world:load_agent(saved, brains)) end, SOME)
step(function() saved = world:save() end)
step(function() assert(world:load(saved, brains, { migrate = function() end })) end, SOME)
tick(1)
local edited = step(function() return make_brain(2) end)
step(function() assert(world:reload(edited)) end, SOME)
brains = { edited }
tick(1)
step(function() world:set_map(roads) end)
step(function() world:despawn(world:agents()[1]) end, SOME)
step(function() world:squads()[1]:disband() end, SOME)
step(function()
  world:close()
  closed = true
end, SOME)
