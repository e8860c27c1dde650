local command = require "tests.spec.support.command"

local at = command.folder()
local has, write, wits, refuses = command.has, at.write, at.wits, at.refuses

describe("wits", function()
  it("tells its version and its usage", function()
    local version = ("wits %s\n"):format(require "wits".version)
    assert.same({ out = version, err = "", status = 0 }, wits "--version")
    has(wits "--help".out, "Usage: wits COMMAND")
    has(wits "run --help".out, "--ticks N")
    has(wits "help test".out, "--coverage")
  end)

  it("refuses bad usage, and names what was meant", function()
    refuses("", "Usage: wits COMMAND")
    refuses("tset", 'did you mean "test"?')
    refuses("game.lua", "did you mean `wits run game.lua`?")
    refuses("--verison", 'did you mean "--version"?')
    refuses("run", "needs a script")
    refuses("run a.lua b", 'put that after "--"')
    refuses("run a.lua --tick 3", 'did you mean "--ticks"?')
    refuses("run a.lua --ticks", "--ticks needs a whole number")
    refuses("run a.lua --ticks=-1", 'not "-1"')
    refuses("run a.lua --seed 1.5", 'not "1.5"')
  end)
end)

describe("wits check", function()
  it("finds the scripts of a folder whose extension is in capitals", function()
    write("loud/A.LUA", 'return require "wits".brain { root = "true", blackboard = { idle = 1 } }')
    write("loud/a_spec.LUA", "it('passes', function() end)")
    local result = wits "check loud"
    has(result.out, 'loud/A.LUA:1: key "idle" is never read')
    assert.same({ 1, "" }, { result.status, result.err })
  end)
end)

describe("wits run", function()
  it("gives a script its arguments and the modules beside it", function()
    write("my game/main.lua", 'print(require "part", arg[0], #arg, ...)')
    write("my game/part.lua", 'return "part"')
    local out = "part\tmy game/main.lua\t2\ta b\t--help\n"
    assert.same({ out = out, err = "", status = 0 }, wits "run 'my game/' -- 'a b' --help")
  end)

  it("takes a brain or an act straight from require, which also returns a file name", function()
    write("rest.lua", 'return require "wits".wait(1):named "rest"')
    write("mind.lua", 'return require "wits".brain { name = "mind" }')
    write("a.lua", [[
      local wits = require "wits"
      local function fresh(name)
        package.loaded[name] = nil
        return require(name)
      end
      local world = wits.world()
      package.preload.kept = function() return wits.brain { name = "kept" } end
      print(world:spawn(fresh "mind"):brain().name, world:spawn(fresh "kept"):brain().name)
      local bob = world:spawn(wits.brain { root = wits.parallel {
        wits.guard("true", fresh "rest"),
        wits.cooldown(1, fresh "rest"),
        wits.resumable(fresh "rest"),
        wits.act("run", function(self) self:run(fresh "rest") end),
        fresh "rest",
      } })
      world:tick(0.1)
      print(#bob:inspect().root.children, #bob:inspect().running)]])
    assert.same({ out = "mind\tkept\n5\t5\n", err = "", status = 0 }, wits "run a.lua")
  end)

  it("reads a BOM, a #! line and any line ends", function()
    local text = "\u{FEFF}#!/usr/bin/env wits\nprint [[\nx\ny]]\nerror 'here'\n"
    for _, ending in ipairs { "\n", "\r\n", "\r" } do
      write("a.lua", (text:gsub("\n", ending)))
      assert.same({ out = "x\ny\n", err = "a.lua:5: here\n", status = 2 }, wits "run a.lua")
    end
  end)

  it("refuses what is no script", function()
    write("bad.lua", "\nlocal = 1")
    write("wide.lua", "\xFF\xFEx\0=\0001\0")
    write("binary.lua", string.dump(load ""))
    write("pasted.lua", "local\u{A0}x")
    refuses("run pasted.lua", "no-break space")
    refuses("run none.lua", "none.lua: No such file")
    refuses("run bad", 'did you mean "bad.lua"?')
    refuses("run .", "has no main.lua")
    refuses("run bad.lua", "bad.lua:2:")
    refuses("run wide.lua", "save it as UTF-8")
    refuses("run binary.lua", "binary chunk")
  end)

  it("traces an error through the user's files alone", function()
    write("a.lua", [[
      local wits = require "wits"
      local function make()
        local brain = wits.brain { blackboard = { ammo = 1 }, root = "amo > 0" }
        return brain
      end
      make()]])
    local result = wits "run a.lua"
    assert.matches('^a.lua:3: [^\n]*did you mean "ammo"%?\n  from a.lua:6\n$', result.err)
    assert.equal(2, result.status)
  end)

  it("tells of an endless recursion in one line", function()
    write("a.lua", "local function f() return 1 + f() end\nf()")
    assert.matches("^a.lua:1: stack overflow[^\n]*\n$", wits "run a.lua".err)
  end)

  it("lets a script choose the status", function()
    write("a.lua", "os.exit(1, true)")
    assert.equal(1, wits "run a.lua".status)
  end)

  it("plans the same, on the same ticks, with any number of threads", function()
    write("a.lua", [[
      local wits = require "wits"
      local counters, actions = {}, {}
      for _, name in ipairs { "a", "b", "c" } do
        counters[name] = { max = 12 }
        actions[#actions + 1] = { name = name, gives = name .. " + 1", run = wits.wait(0) }
      end
      local brain = wits.brain { blackboard = { a = 0, b = 0, c = 0 }, restart = false,
        root = wits.planner { goal = "a >= 12 and b >= 12 and c >= 12",
          domain = wits.domain { counters = counters, actions = actions, writes = true } } }
      local world, most_waiting, sum = wits.world { plan_budget = 5000 }, 0, 0
      for i = 0, 11 do
        world:spawn(brain, { a = i % 4, b = i // 4 })
      end
      for _ = 1, 400 do
        world:tick(1)
        most_waiting = math.max(most_waiting, world:plan_stats().waiting)
        print(world:hash())
      end
      for _, agent in ipairs(world:agents()) do
        sum = sum + agent.a + agent.b + agent.c
      end
      print(most_waiting > 8, sum)]])
    local alone = wits "run a.lua"
    has(alone.out, "true\t" .. 12 * 36)
    assert.same(alone, wits "run a.lua --threads 2")
    assert.same(alone, wits "run a.lua --threads 5")
    refuses("run a.lua --threads 65", "1 to 64 threads")
  end)

  it("seeds math.random on request", function()
    write("a.lua", "print(math.random(1 << 40))")
    assert.equal(wits "run a.lua --seed 3".out, wits "run a.lua --seed 3".out)
    assert.are_not.equal(wits "run a.lua --seed 3".out, wits "run a.lua --seed 4".out)
  end)
end)

describe("wits run, with a scene", function()
  before_each(function()
    write("scene.lua", [[
      local wits = require "wits"
      local crowd, faulty = tonumber(arg[1]) or 1, arg[2] == "faulty"
      local function busy(self) assert(not faulty, "tripped") self:wait(100) end
      local cat = wits.brain { name = "cat", blackboard = { tired = false }, root = wits.priority {
        wits.guard("tired", wits.act("nap", busy)), wits.act("hunt", busy) } }
      return wits.scene { name = "Cats", ticks = 4, dt = 1, seed = 5,
        setup = function(world) for _ = 1, crowd do world:spawn(cat) end end,
        step = function(world, play)
          for _, agent in ipairs(world:agents()) do agent.tired = play.ticks % 4 >= 2 end
          if play.ticks == tonumber(arg[3] or 2) then play:note("Dusk.") end
        end,
        picture = function() return "=^.^=" end,
        summary = function() return "All is well." end }]])
  end)

  it("prints what happened and why", function()
    assert.same({ err = "", status = 0, out = [[
Cats, seed 5

  1.0 s  cat 1  hunt    tired (false) is false
  2.0 s  Dusk.
  3.0 s  cat 1  nap     tired (true) is true

act   started  succeeded  failed  cancelled
hunt        1          0       0          1
nap         1          0       0          0

=^.^=

After 4 ticks (4 s): All is well.
]] }, wits "run scene.lua")
  end)

  it("keeps the why in its column after long names, and wraps a long reason", function()
    write("long.lua", [[
      local wits = require "wits"
      local cat = wits.brain { blackboard = { name = "Zoë", whiskers = 1 }, root = wits.sequence {
        wits.wait(1):named "nap",
        wits.guard(("whiskers > 0"):rep(5, " and "), wits.wait(9):named "chase_the_mouse") } }
      return wits.scene { ticks = 2, dt = 1, setup = function(world) world:spawn(cat) end }]])
    local out, column, whiskers = wits "run long.lua".out, "\n" .. (" "):rep(24), "whiskers (1) > 0"
    has(out, "\n  1.0 s  Zoë    nap     ")
    has(out, "\n  2.0 s  Zoë    chase_the_mouse" .. column .. whiskers:rep(3, " and ")
      .. " and whiskers (1) >" .. column .. "0 and " .. whiskers .. " is true")
  end)

  it("tells what led to a state, and not the ways out of it", function()
    write("door.lua", [[
      local wits = require "wits"
      local door = wits.brain { name = "door", root = wits.machine { initial = "shut", states = {
        shut = { run = wits.wait(9), { to = "open", when = "now >= 2" } },
        open = { { to = "shut", after = 5 }, { to = "shut", on = "slam" } } } } }
      return wits.scene { ticks = 2, dt = 1, setup = function(world) world:spawn(door) end }]])
    has(wits "run door.lua".out, [[
  1.0 s  door 1 shut    wait runs
  2.0 s  door 1 open    open came after shut when now >= 2

]])
  end)

  it("stays short for a crowd and a long play", function()
    local out = wits "run scene.lua --ticks 400 --seed 9 -- 50".out
    has(out, "Cats, seed 9")
    assert.matches("\nhunt +5000 +0 +0 +5000\n", out)
    has(out, "After 400 ticks")
    assert.is_true(select(2, out:gsub("\n", "")) < 60)
  end)

  it("prints a note even after the story has been cut short", function()
    has(wits "run scene.lua --ticks 40 -- 4 '' 39".out, " 39.0 s  Dusk.\n(and ")
  end)

  it("plays on after an agent's error, and says so in the end", function()
    local result = wits "run scene.lua -- 1 faulty"
    has(result.err, "scene.lua:3: tripped")
    has(result.out, "After 4 ticks")
    assert.equal(2, result.status)
  end)
end)

describe("wits test", function()
  local PRELUDE = 'local wits, kit = require "wits", require "wits.kit"\n'

  before_each(function()
    write("game/sentry.lua", [[
      local wits = require "wits"
      return wits.brain { blackboard = { dist = 5, health = 100 }, root = wits.priority {
        wits.guard("health < 30",
          wits.host "flee"),
        wits.guard("dist <= 10",
          wits.host "chase") } }]])
    write("game/a_spec.lua", PRELUDE .. [[
      local sim
      before_each(function() sim = kit.simulate(require "sentry") sim:tick() end)
      it("passes", function() assert.same({ "start chase" }, sim:story()) end)
      it("fails", function() assert.equal(1, sim.agent.dist) end)
      it("raises", function() error("plain") end)]])
  end)

  it("ends with 0 or 1, and passes flags on to busted", function()
    assert.same({ out = "ok 1 - passes\n1..1\n", err = "", status = 0 },
      wits "test game -o TAP --filter passes")
    local result = wits "test -o junit"
    has(result.out, "<testcase")
    assert.equal(1, result.status)
  end)

  it("tells why when a test fails, once for each", function()
    local why = "# why, at 0.0166667 s: chase runs: health (100) < 30 is false; dist (5) <= 10"
    write("game/b_spec.lua", 'it("is unrelated", function() assert(false) end)')
    local out = wits "test game -o TAP".out
    has(out, "plain\n" .. why)
    assert.equal(2, select(2, out:gsub(why:gsub("%p", "%%%0"), "")))
    assert.equal(2, select(2, out:gsub("why, at", "")))
    has(out, "1..4\n")
  end)

  it("runs a spec whose extension is in capitals", function()
    write("loud/a_spec.lua", "it('passes', function() end)")
    write("loud/b_spec.LUA", "it('fails', function() assert(false) end)")
    has(wits "test loud".out, "1 success / 1 failure")
    assert.equal(1, wits "test loud/b_spec.LUA".status)
  end)

  it("keeps the modules of two folders apart", function()
    for _, name in ipairs { "x", "y" } do
      write(name .. "/part.lua", ("return %q"):format(name))
      write(name .. "/a_spec.lua",
        ("it('finds its own', function() assert(require 'part' == %q) end)"):format(name))
    end
    assert.equal(0, wits "test x y".status)
  end)

  it("lists the acts that never ran or never failed, over all specs", function()
    write("game/b_spec.lua", PRELUDE .. [[
      it("passes afar", function()
        local sim = kit.simulate(require "sentry", { dist = 50 })
        sim:run_until("now > 0")
      end)]])
    local listing = [[

Coverage: 4 of 5 acts ran.
Never ran:
  game/sentry.lua:4: priority/guard[1]/flee
Never failed:
  game/sentry.lua:6: priority/guard[2]/chase
]]
    has(wits "test game --coverage --filter passes".out, listing)
    assert.same({ out = "ok 1 - passes\nok 2 - passes afar\n1..2\n", err = listing, status = 0 },
      wits "test game --coverage --filter passes -o TAP")
  end)

  it("lists the states never entered and the transitions never taken", function()
    write("door/a_spec.lua", [[
      local door = require "wits".machine { initial = "shut", states = {
        shut = { { to = "open", on = "knock" }, { to = "open", after = 9 } },
        open = {}, gone = {} }, any = { { to = "gone", on = "kick" } } }
      it("opens", function()
        local sim = require "wits.kit".simulate(door)
        sim.agent:send "knock"
        sim:tick()
        assert.same({ "enter shut", "exit shut", "enter open" }, sim:story())
      end)]])
    assert.equal([[

Coverage: 1 of 1 acts ran.
Never entered:
  door/a_spec.lua:1: machine/gone
Never taken:
  door/a_spec.lua:1: machine/any to gone[1]
  door/a_spec.lua:1: machine/shut/to open[2]
]], wits "test door --coverage -o TAP".err)
  end)

  it("lists the options never chosen", function()
    write("pet/a_spec.lua", [[
      local pet = require "wits".utility { { name = "nap", run = "true", { input = "1" } },
        { name = "play", run = require "wits".wait(1), weight = 0.5 } }
      it("naps", function() require "wits.kit".simulate(pet):tick() end)]])
    has(wits "test pet --coverage -o TAP".err, "Coverage: 2 of 3 acts ran.\nNever ran:\n"
      .. "  pet/a_spec.lua:2: utility/play/wait\nNever chosen:\n  pet/a_spec.lua:1: utility/play\n")
  end)

  it("counts and tells no part of a learner or of desires as an act", function()
    write("parts/a_spec.lua", [[
      local wits = require "wits"
      local mind = wits.desires { { name = "b", when = "false", run = wits.wait(1) },
        { name = "a", run = wits.learner { table = wits.qtable { choices = { "go" } },
          state = "1", reward = "1", choices = { go = wits.wait(9):named "go" } } } }
      it("goes", function()
        local sim = require "wits.kit".simulate(mind)
        sim:tick()
        assert.same({ "start go" }, sim:story())
      end)]])
    local result = wits "test parts --coverage -o TAP"
    has(result.out, "ok 1 - goes")
    assert.equal(0, result.status)
    has(result.err, "Coverage: 3 of 4 acts ran.")
    has(result.err, "Never chosen:\n  parts/a_spec.lua:2: desires/b\n")
  end)

  it("ends with 2 for bad usage or input", function()
    write("broken/a_spec.lua", "it(")
    write("empty/notes.txt", "")
    refuses("test nowhere", "nowhere: No such file")
    refuses("test --filtre x", 'did you mean "--filter"?')
    refuses("test --covrage", 'did you mean "--coverage"?')
    assert.equal(2, wits "test broken".status)
    assert.equal(2, wits "test empty".status)
  end)

  it("ends with 2 if no test runs, but not for one that is pending or listed", function()
    write("none/a_spec.lua", "describe('a', function() end)")
    write("few/a_spec.lua", "it('one', function() end) pending 'two'")
    for words, status in pairs {
      none = 2, ["few --filter three"] = 2, ["few --filter two"] = 0, ["few -l"] = 0,
    } do
      local result = wits("test " .. words)
      assert.same({ status, status == 2 }, { result.status, result.err:find "no test ran" ~= nil })
    end
  end)

  it("says how to get busted", function()
    local pipe = assert(io.popen(("LUA_PATH_5_4=none LUA_PATH_5_5=none '%s' test 2>&1")
      :format(command.WITS)))
    has(pipe:read("a"), "apt install lua-busted")
    assert.equal(2, select(3, pipe:close()))
  end)
end)

describe("a play's table of acts", function()
  it("counts a step and its act once when they share a name", function()
    write("a.lua", [[
      local wits = require "wits"
      local root = wits.htn { root = "nap", tasks = { nap = wits.wait(9):named "nap" } }
      return wits.scene { setup = function(world) world:spawn(wits.brain { root = root }) end }]])
    assert.equal("1", wits "run a.lua --ticks 2".out:match "\nnap +(%d+)")
  end)
end)

describe("the kit", function()
  it("works without busted", function()
    write("a.lua", [[
      package.path = ""
      local sim = require "wits.kit".simulate(require "wits".host "wave")
      sim:tick()
      print(sim:story()[1])]])
    assert.same({ out = "start wave\n", err = "", status = 0 }, wits "run a.lua")
  end)
end)

describe("wits train", function()
  -- Three steps at a reward of 2 make an episode, and a play has room for one.
  local game = [[
    local wits = require "wits"
    local function walker()
      local values = wits.qtable { name = "walk", choices = { "on" }, exploration = 1, decay = 0.5 }
      return wits.brain { blackboard = { x = 0 }, restart = false, root = wits.learner {
        table = values, choices = { on = wits.set "x = x + 1" }, state = "x", reward = "2",
        terminal = arg[1] or "x == 3" } }
    end
    local kept = arg[2] and walker()
    return wits.scene { ticks = 6, setup = function(world) world:spawn(kept or walker()) end }]]

  local function progress(words)
    local result = wits("train " .. words)
    assert.same({ 0, "" }, { result.status, result.err })
    return (result.out:gsub(" +", " "))
  end

  before_each(function() write("game.lua", game) end)

  it("shows its progress over many plays, saves, and goes on from a file", function()
    local first = " episodes steps reward exploration states\n 1 3.0 6.000 0.500 3\n"
      .. ' 2 3.0 6.000 0.250 3\nSaved qtable "walk" in a.qtable.\n'
    assert.equal(first, progress "game.lua --episodes 2 --out a.qtable")
    assert.equal(first, progress "game.lua --episodes 2 --out a.qtable -- 'x == 3' kept")
    has(progress "game.lua --episodes 1 --load a.qtable", " 3 3.0 6.000 0.125 3\nNothing was saved")
    assert.equal(12, select(2, progress "game.lua --episodes 95":gsub("\n", "")))
  end)

  it("counts a play as an episode when none ends in it", function()
    has(progress "game.lua --episodes 2 -- false", " 2 5.0 10.000 0.250 5\n")
    has(progress "game.lua --episodes 2 --ticks 4 -- false", " 2 3.0 6.000 0.250 3\n")
  end)

  it("refuses what it cannot train or save, before it trains", function()
    local scene = "local wits = require 'wits' %s return wits.scene { setup = function() end }"
    write("none.lua", scene:format "")
    write("two.lua", scene:format [[wits.qtable { name = "a", choices = { "on" } }
      wits.qtable { name = "b", choices = { "on" } }]])
    write("plain.lua", "")
    refuses("train", "needs one script")
    refuses("train plain.lua", "returns no wits.scene")
    refuses("train none.lua", "has made no wits.qtable")
    refuses("train two.lua", "--table: a, b")
    refuses("train two.lua --table a", 'qtable "a" learned nothing')
    refuses("train game.lua --table wakl", 'did you mean "walk"?')
    refuses("train game.lua --episodes 0", "from 1 up")
    refuses("train game.lua --load game.lua", "game.lua:1: this is no saved qtable")
    refuses("train game.lua --out no/a.qtable", "there is no folder no/")
    refuses("train game.lua --out .", "is a folder")
  end)
end)

describe("wits plan", function()
  local pddl = require "tests.spec.support.pddl"

  local function files(domain, problem)
    write("d.pddl", domain)
    write("p.pddl", problem)
  end

  it("prints a cheapest plan and nothing else", function()
    files(pddl.domain, pddl.problem)
    assert.same({ status = 0, err = "", out = [[
(go field stockpile)
(gather iron stockpile)
(go stockpile worksite)
(build trap iron worksite)
; cost = 21
]] }, wits "plan d.pddl p.pddl --time-limit 600 --memory-limit=64")
  end)

  it("says that a fast plan may not be the cheapest", function()
    files(pddl.domain, pddl.problem)
    local result = wits "plan --fast d.pddl p.pddl"
    assert.matches("%(build trap iron worksite%)\n; cost = %d+\n$", result.out)
    has(result.err, "may not be the cheapest")
  end)

  it("answers no with the reason, or with the limit that it met", function()
    local function fails(more, message)
      local result = wits("plan d.pddl p.pddl " .. more)
      has(result.err, message)
      assert.same({ 1, "" }, { result.status, result.out })
    end
    files(pddl.domain, pddl.with(pddl.problem, "(lies iron stockpile)", ""))
    fails("", "wits: no plan exists: nothing can bring about (lies iron ?place)")
    files(pddl.pigeons(30))
    fails("--time-limit 0.01", "wits: gave up at the time limit of 0.01 s: ")
    fails("--memory-limit 1", "wits: gave up: the search reached the memory limit")
    fails("--action-limit 9", 'the action "land" explodes')
  end)

  it("refuses bad usage and bad files", function()
    files(pddl.domain, pddl.with(pddl.problem, "(built trap)", "(or)"))
    refuses("plan d.pddl p.pddl", "p.pddl:5: disjunctions")
    refuses("plan p.pddl d.pddl", "give the domain, then the problem")
    refuses("plan d.pddl", "needs two files")
    refuses("plan d.pddl q.pddl", "q.pddl: No such file")
    refuses("plan d.pddl .", ". is a folder")
    refuses("plan d.pddl p.pddl --time-limit 0", "a number of seconds above 0")
    refuses("plan d.pddl p.pddl --fast=no", "--fast takes no value")
  end)
end)

describe("wits path", function()
  local HEADER = "type octile\nheight 3\nwidth 5\nmap\n"
  local MAP = HEADER .. ".@GT.\n.O.T.\n...T.\n"
  local SCEN = "version 1\n0\tyard.map\t5\t3\t0\t0\t2\t0\t6\n"
  local WORDS = "path a.map a.scen"

  local function lengths(map, scen)
    write("a.map", map)
    write("a.scen", scen)
    local result = wits(WORDS)
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  local function refuses_files(map, scen, message)
    write("a.map", map)
    write("a.scen", scen)
    refuses(WORDS, message)
  end

  local function queries(...)
    return "0 m 5 3 " .. table.concat({ ... }, " 0\n0 m 5 3 ") .. " 0\n"
  end

  it("cuts no corner, and takes diagonals elsewhere", function()
    assert.equal("6.00000000\n0.00000000\n", lengths(MAP, queries("0 0 2 0", "4 1 4 1")))
    assert.equal("4.82842712\n", lengths(HEADER .. (".....\n"):rep(3), queries "0 0 4 2"))
    assert.equal("", lengths(MAP, "version 1\n"))
  end)

  it("gives -1 for a goal out of reach, and for a start or a goal in a wall", function()
    local scen = queries("0 0 4 0", "1 0 0 0", "0 0 1 1", "3 0 3 0")
    assert.equal(("-1\n"):rep(4), lengths(MAP, scen))
  end)

  it("reads files as people save them", function()
    for _, ending in ipairs { "\r\n", "\r", " \t\n\n" } do
      local map, scen = MAP:gsub("\n", ending), SCEN:gsub("\n", ending)
      assert.equal("6.00000000\n", lengths("\u{FEFF}" .. map, "\u{FEFF}" .. scen))
    end
    local map = "Width\t5\nHEIGHT  3\nType Octile\nMap\n" .. MAP:sub(#HEADER + 1, -2)
    assert.equal("6.00000000\n", lengths(map, "0 my maps/level 2 5 3 0 0 2.0 0 6"))
    assert.equal("6.00000000\n", lengths(MAP, (SCEN:gsub("version 1", "Version 1.0"))))
  end)

  it("walks through swamps, and swims in water without leaving it", function()
    local marsh = HEADER .. ".SWWW\nS@W@W\nSs.@w\n"
    assert.equal("4.00000000\n5.00000000\n-1\n-1\n",
      lengths(marsh, queries("0 0 2 2", "2 1 4 2", "0 0 2 0", "2 1 2 2")))
  end)

  it("names a terrain whose rule it does not have", function()
    refuses_files(MAP:gsub("G", "x"), SCEN, 'a.map:5: the terrain "x" in column 3')
    refuses_files(MAP:gsub("G", "\0"), SCEN, "a.map:5: the byte 0x00 in column 3")
  end)

  it("refuses a bad map, with its line", function()
    for _, case in ipairs {
      { "", 'a.map:1: the file ends before the line "map"' },
      { MAP:sub(1, -7), "a.map:6: the file ends after 2 of 3 rows" },
      { MAP:sub(1, -3), "a.map:7: this row's length is 4, but the width is 5; is the file cut" },
      { MAP:gsub("G", "GG"), "a.map:5: this row's length is 6, but the width is 5" },
      { MAP .. ".....\n", "a.map:8: there are more rows than the height, 3" },
      { MAP:gsub("5", "4097"), "a.map:3: the width must be from 1 to 4096, not 4097" },
      { MAP:gsub("3", "1e30"), "a.map:2: the height, 1e30, is far too large" },
      { MAP:gsub("3", "NaN"), 'a.map:2: the height must be a whole number, not "NaN"' },
      { MAP:gsub("3", "3 3"), 'a.map:2: expected the line to end before "3"' },
      { MAP:gsub("width", "height"), "a.map:3: the height is given twice" },
      { MAP:gsub("width 5", ""), 'a.map:4: no width is given before "map"' },
      { MAP:gsub("map\n", ""), 'a.map:4: expected "type", "height", "width" or "map", not ".@' },
      { MAP:gsub("octile", "hex"), 'a.map:1: the type "hex" is not supported' },
      { MAP:gsub(".", "%0\0"), "a.map:1: this is in UTF-16" },
      { SCEN, "a.map:1: this is a .scen file" },
    } do
      refuses_files(case[1], SCEN, case[2])
    end
  end)

  it("refuses a bad query, with its line, before it prints any length", function()
    for _, case in ipairs {
      { "0 m 5 3 0 0 2", "but this line has 7; is the file cut short?" },
      { "0 m 3 5 0 0 2 0 6", "a.scen:3: this query is for a map of 3 by 5, but the map is 5 by 3" },
      { queries "5 0 0 0", "a.scen:3: the start (5, 0) is outside the map, which ends at (4, 2)" },
      { queries "0 0 0 -1", "a.scen:3: the goal (0, -1) is outside" },
      { queries "0 nan 0 0", [[a.scen:3: the start's y must be a whole number, not "nan"]] },
      { queries "0 0 0.5 0", [[a.scen:3: the goal's x must be a whole number, not "0.5"]] },
      { "version 2", 'a.scen:3: expected "version 1"' },
    } do
      refuses_files(MAP, SCEN .. case[1], case[2])
    end
    refuses_files(MAP, "", "a.scen:1: the file is empty")
    refuses_files(MAP, MAP, "a.scen:1: this is a .map file")
    refuses("path a.map", "needs two files")
    refuses("path a.map b.scen", "b.scen: No such file")
    refuses("path . a.scen", ". is a folder")
  end)

  local data = os.getenv "WITS_TEST_DATA"
  if not data then
    pending "skips the Moving AI benchmarks, as WITS_TEST_DATA is not set"
    return
  end

  it("gives every query of the Moving AI benchmarks its published length", function()
    local listing <close> = assert(io.popen(("cd '%s/movingai' && ls \"$PWD\"/*.map"):format(data)))
    local count = 0
    for map in listing:lines() do
      local printed = wits(("path '%s' '%s.scen'"):format(map, map)).out:gmatch "[^\n]+"
      for line in io.lines(map .. ".scen") do
        local published = line:match "%d%s+([%d.]+)%s*$"
        if published and math.abs(tonumber(printed()) - tonumber(published)) > 0.01 then
          error("another length for " .. line)
        end
        count = count + (published and 1 or 0)
      end
      assert.is_nil(printed())
    end
    assert.is_true(count > 0)
  end)
end)
