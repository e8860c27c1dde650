-- `wits sweep`: its rows, its means and its page.
local command = require "tests.spec.support.command"
local sweeps = require "tests.spec.support.sweeps"

local has = command.has

describe("wits sweep", function()
  local at = sweeps.extend(command.folder())
  before_each(function() at.write("sums.lua", sweeps.scene()) end)

  it("writes a row for each combination, with the seed changing fastest", function()
    local result = at.wits "sweep sums.lua --seeds 7,1..2 --set gain=-2,0.5 --set hard=TRUE"
    assert.same({ 0, "" }, { result.status, result.err })
    assert.equal([[
seed,gain,hard,score,ticks,hash,status,error
1,-2,true,-2,2,#,ok,
2,-2,true,-4,2,#,ok,
7,-2,true,-14,2,#,ok,
1,0.5,true,0.5,2,#,ok,
2,0.5,true,1,2,#,ok,
7,0.5,true,3.5,2,#,ok,
]], at.rows "sums.csv")
  end)

  it("writes JSON Lines, with null for what is missing or not finite", function()
    at.write("sums.lua", sweeps.scene("", [[odd = play.seed == 1 or nil, nan = 0 / 0,
      third = 1 / 3, text = '="é"\\\n\xFF']]))
    at.wits "sweep sums.lua --seeds 1..2 --ticks 5 --out runs.jsonl"
    local row = [[{"seed":%d,"nan":null,"odd":%s,"score":%d,"text":"=\"é\"\\\n?",]]
      .. '"third":0.3333333333333333,"ticks":5,"hash":"#","status":"ok","error":null}\n'
    assert.equal(row:format(1, "true", 1) .. row:format(2, "null", 2), at.rows "runs.jsonl")
  end)

  it("keeps text as text in a spreadsheet, and numbers as numbers", function()
    at.write("sums.lua", sweeps.scene("", '["=A1"] = -3, ticks = "a;b"'))
    at.wits [[sweep sums.lua --seeds -1 --set 'label==1+1,@x,-5,007,1-2,true,a\,"b",3 axes']]
    local lines = { "seed,label,'=A1,score,results.ticks,ticks,hash,status,error\n" }
    local cells = { "'=1+1", "'@x", "'-5", "'007", "'1-2", "'true", '"a,""b"""', "3 axes" }
    for _, cell in ipairs(cells) do
      lines[#lines + 1] = ('-1,%s,-3,-1,"a;b",2,#,ok,\n'):format(cell)
    end
    assert.equal(table.concat(lines), at.rows "sums.csv")
  end)

  it("marks sums of money, dates, times and error values, but not other words", function()
    at.wits "sweep sums.lua --seeds 1 --set 'label=$5,5 €,(5),1E3,Mar-1,MARCH1,5 pm,\z
      2024-01-02T03:04,#N/A,May,e2,Mars 1,a-1'"
    local cells = {}
    for cell in at.read "sums.csv":gmatch "\n1,([^,]*)" do
      cells[#cells + 1] = cell
    end
    assert.equal(
      "'$5|'5 €|'(5)|'1E3|'Mar-1|'MARCH1|'5 pm|'2024-01-02T03:04|'#N/A|May|e2|Mars 1|a-1",
      table.concat(cells, "|"))
  end)

  it("gives the agents, the world's keys and the summary of a scene with no results", function()
    at.write("plain.lua", [[local wits = require "wits"
      return wits.scene { ticks = 3, blackboard = { gold = 0 },
        setup = function(world) world:spawn(wits.brain { root = wits.wait(9) }) end,
        step = function(world) world.gold = world.gold + 2 end,
        summary = function() return "All\n is well" end }]])
    at.wits "sweep plain.lua --seeds 1"
    assert.equal("seed,agents,gold,summary,ticks,hash,status,error\n1,1,6,All is well,3,#,ok,\n",
      at.rows "plain.csv")
  end)

  -- Seeds 1 to 5 have a variance of 2.5, so the margin is 2.7764 * sqrt(2.5 / 5) = 1.9632.
  it("prints each mean with its 95% interval, and counts true as 1", function()
    at.write("sums.lua", sweeps.scene("", "big = play.seed > 3"))
    assert.equal([[
Sums: 10 runs in sums.csv

result  gain  runs   mean     95% interval
big     1        5  0.400  -0.280 to 1.080
        10       5  0.400  -0.280 to 1.080
score   1        5    3.0       1.0 to 5.0
        10       5   30.0     10.4 to 49.6
]], at.wits "sweep sums.lua --seeds 1..5 --set gain=1,10".out)
  end)

  it("has the quantiles of Student's t that scipy.stats.t.ppf gives", function()
    at.write("t.lua", [[for _, freedom in ipairs { 1, 2, 3, 4, 9, 30, 300, 301, 100000 } do
      io.write(("%.8f "):format(require "wits.cli.sweep.statistics".t(freedom))) end]])
    assert.equal("12.70620474 4.30265273 3.18244631 2.77644511 2.26215716 2.04227246 1.96790301 "
      .. "1.96787653 1.95998771 ", at.wits "run t.lua".out)
  end)

  it("starts each run afresh, just as `wits run` does", function()
    at.write("sums.lua", "EARLY, RUNS = math.random(1000), (RUNS or 0) + 1 print 'noise'\n"
      .. sweeps.scene("", "runs = RUNS, early = EARLY, late = math.random(1000), arg = arg[1]"))
    local swept = at.wits "sweep sums.lua --seeds 1..3 --set gain=2,3 --jobs 1 -- word"
    local early, late = at.rows "sums.csv":match "\n3,3,word,(%d+),(%d+),1,9,"
    has(at.wits "run sums.lua --seed 3 --set gain=3 -- word".out,
      ("Results: arg = word, early = %s, late = %s, runs = 1, score = 9\n"):format(early, late))
    assert.is_nil(swept.out:find "noise")
  end)

  it("records each kind of failure in its row, and plays the rest", function()
    at.write("game/main.lua", sweeps.scene [[
      if play.seed == 1 then error("no " .. tostring {}) end
      if play.seed == 2 then os.exit(0) end
      if play.seed == 3 then os.execute "kill -9 $PPID" end
      if play.seed == 4 then
        world:spawn(wits.brain { root = wits.act("fall", function() error "ouch" end) })
      end]])
    local result = at.wits "sweep game --seeds 1..5 --set 'label=a b'"
    local rows = at.rows "game.csv"
    has(rows, "\n1,a b,,,,error,main.lua:5: no table\n"
      .. "2,a b,,,,crash,its process exited with status 0\n"
      .. "3,a b,,,,crash,its process was ended by signal 9\n4,a b,4,2,#,error,")
    assert.matches("ouch[^\n]*\n5,a b,5,2,#,ok,\n$", rows)
    assert.matches("score +a b +1 +5 +%-", result.out)
    has(result.err, "4 of 5 runs failed")
    has(result.err, "wits run game --seed 3 --set 'label=a b'")
    assert.equal(1, result.status)
  end)

  it("ends a run that loops, or is blocked", function()
    at.write("sums.lua", sweeps.scene [[
      while play.seed == 1 do pcall(error) end
      require "wits.cli.system".sleep(1000)]])
    at.wits "sweep sums.lua --seeds 1..2 --time-limit 0.05"
    local row = ",,,timeout,it ran past the time limit of 0.05 s\n"
    assert.equal("seed,ticks,hash,status,error\n1" .. row .. "2" .. row, at.rows "sums.csv")
  end)

  it("plays a run on each core at once", function()
    local runs = math.min(tonumber((at.shell "nproc")) or 1, 4)
    at.write("sums.lua", sweeps.scene [[
      local system = require "wits.cli.system"
      io.open("began" .. play.seed, "w"):close()
      while not system.kind("began" .. arg[1]) do system.sleep(0.01) end]])
    local result = at.wits(("sweep sums.lua --seeds 1..%d --time-limit 5 -- %d"):format(runs, runs))
    assert.same({ 0, "" }, { result.status, result.err })
  end)

  it("draws a progress bar on a terminal", function()
    has(at.shell(("TERM=xterm script -qec \"'%s' sweep sums.lua --seeds 1..3\" /dev/null")
      :format(command.WITS)), "/3")
  end)

  it("writes a page of plots, in which the scene's text stays text", function()
    at.write("sums.lua", sweeps.scene("", '["<b>"] = 1, huge = play.seed * -1e307'))
    local result = at.wits "sweep sums.lua --seeds 1..5 --set gain=1,10 --set 'label=<i>,&' \z
      --plot p.html"
    assert.same({ 0, "" }, { result.status, result.err })
    local page = at.read "p.html"
    for _, part in ipairs { "<h2>&lt;b&gt;</h2>", "gain=10 label=&lt;i&gt;", "30.0 ± 19.6" } do
      has(page, part)
    end
    assert.is_nil(page:find "<[bi]>" or page:find "<script" or page:find "http")
  end)

  it("says so when a mean leaves out the runs that gave nil", function()
    at.write("sums.lua", sweeps.scene("", [[won = play.seed == 1 or nil, sure = true,
      fair = play.seed == 1, late = play.seed > 2 and 1 or nil]]))
    local out = at.wits "sweep sums.lua --seeds 1..4 --plot p.html".out
    assert.equal('"won" is true or nil', out:match '".*" is true or nil')
    local counts = {}
    for count in at.read "p.html":gmatch "%(n = (%d+)%)" do
      counts[#counts + 1] = count
    end
    assert.same({ "2", "1" }, counts)
  end)

  it("refuses bad usage before it writes anything", function()
    at.write("none.lua", "return 1")
    at.write("gone.lua", "os.exit(3)")
    for words, message in pairs {
      ["sums.lua --set gian=1"] = 'no parameter "gian"; did you mean "gain"?',
      ["sums.lua --set gain=1,x"] = '--set gain needs a number, not "x"',
      ["sums.lua --set gain=0.5..2"] = "a range goes up in whole numbers",
      ["sums.lua --merge sums.csv.shard-1-of-1"] = "leave out the scene, sums.lua",
      ["sums.lua --set gain=1..3,2.0"] = '--set gain has "2.0" twice',
      ["sums.lua --set gain=1 --set gain=2"] = "--set gain is given twice",
      ["sums.lua --set hard=yes"] = "needs true or false",
      ["sums.lua --set gain"] = "--set needs NAME=VALUE",
      ["sums.lua --seeds 9..1"] = "--seeds needs whole numbers",
      ["sums.lua --seeds 1..5,5"] = "--seeds has 5 twice",
      ["sums.lua --seeds -9223372036854775807..9223372036854775807"] = "at most 10000000 runs",
      ["sums.lua --seeds 1..9999999 --set gain=1,2"] = "at most 10000000 runs",
      ["sums.lua --shard 0/4"] = "I from 1 to N",
      ["sums.lua --out sums.lua"] = "end the name of sums.lua with .csv or .jsonl",
      ["none.lua"] = "none.lua returns no wits.scene",
      ["gone.lua"] = "gone.lua did not load: its process exited with status 3",
    } do
      at.refuses("sweep " .. words, message)
    end
    assert.equal("gone.lua\nnone.lua\nsums.lua\n", (at.shell "ls"))
  end)
end)

describe("a scene's parameters", function()
  local wits = require "wits"
  local at = command.folder()

  it("have defaults, which a play may change, and reach the map", function()
    local scene = wits.scene {
      parameters = { width = 2, name = "a" }, setup = function() end,
      map = function(_, chosen) return wits.grid { ("."):rep(chosen.width) } end,
      results = function(world, play)
        local path = world:map():path(wits.vec(), wits.vec(4))
        return { name = play.parameters.name, wide = path ~= nil }
      end,
    }
    assert.same({ name = "a", wide = true }, scene:play { parameters = { width = 5 } }:results())
    assert.same({ width = 2, name = "a" }, scene:start().parameters)
    assert.error_matches(function() scene:start { parameters = { widht = 1 } } end,
      'did you mean "width"')
    assert.error_matches(function() scene:start { parameters = { width = "1" } } end,
      "parameters.width must be a number")
  end)

  it("and its results are numbers, strings and booleans", function()
    assert.error_matches(function() wits.scene { setup = print, parameters = { at = {} } } end,
      "parameters.at must be a number, a string or a boolean, not a table")
    local scene = wits.scene { setup = function() end, results = function() return { 1 } end }
    assert.error_matches(function() scene:start():results() end, "write name = value")
  end)

  it("are kept in a save and in a recording", function()
    at.write("sums.lua", sweeps.scene(
      "for _ = 1, play.parameters.gain // 1 do world:spawn(wits.brain { root = wits.wait(9) }) end",
      "hard = play.parameters.hard, label = play.parameters.label"))
    at.wits "run sums.lua --seed 2 --set gain=2.5 --set hard=true --set label=a,b --ticks 1 \z
      --save s.save --record r.rec"
    has(at.wits "run sums.lua --load s.save".out, "Results: hard = true, label = a,b, score = 5\n")
    assert.equal(0, at.wits "replay r.rec".status)
    at.refuses("run sums.lua --load s.save --set gain=1", "a save has its own parameters")
    at.refuses("run sums.lua --set lable=1", 'did you mean "label"?')
  end)
end)
