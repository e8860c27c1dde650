-- `wits sweep`: going on after an interruption, and shards.
local command = require "tests.spec.support.command"
local sweeps = require "tests.spec.support.sweeps"

local has = command.has

local SWEEP = "sweep sums.lua --seeds 1..3 --set gain=1,2"
local ROWS = "seed,gain,score,ticks,hash,status,error\n"
  .. "1,1,1,2,#,ok,\n2,1,2,2,#,ok,\n3,1,3,2,#,ok,\n1,2,2,2,#,ok,\n2,2,4,2,#,ok,\n3,2,6,2,#,ok,\n"

-- Each run adds a byte to `played`. With $HANG, the third says so in `hung`, and waits.
local SCENE = sweeps.scene [[
  require "late"
  io.open("played", "a"):write "x":close()
  if play.seed == 3 and os.getenv "HANG" then
    io.open("hung", "w"):close()
    require "wits.cli.system".sleep(100)
  end]]

local function folder()
  local at = sweeps.extend(command.folder())
  before_each(function()
    at.write("sums.lua", SCENE)
    at.write("late.lua", "return 1")
  end)
  return at
end

describe("a sweep that is repeated", function()
  local at = folder()

  for _, signal in ipairs { "TERM", "KILL" } do
    it("goes on after SIG" .. signal .. ", and keeps a second sweep out until then", function()
      local sweep = ("'%s' %s --jobs 1"):format(command.WITS, SWEEP)
      has(at.shell(("HANG=1 %s & first=$!\n\z
        while [ ! -e hung ] && kill -0 $first; do sleep 0.05; done; %s; kill -%s $first; wait")
        :format(sweep, sweep, signal)), "another sweep is writing sums.csv.journal")
      assert.is_nil(at.read "sums.csv")
      has(at.wits(SWEEP).err, "has 2 of the 6 runs already")
      assert.same({ ROWS, 7 }, { at.rows "sums.csv", #at.read "played" })
    end)
  end

  it("says once after Ctrl-C how to go on, and ends by that signal", function()
    at.write("late.lua", [[
      if os.getenv "SWEEP" and io.open "played" then
        os.execute "kill -INT $SWEEP $PPID"
        require "wits.cli.system".sleep(100)
      end]])
    for flag, hint in pairs { [""] = "", ["--restart"] = " without --restart" } do
      os.remove(at.path .. "/played")
      local out = at.shell(("sh -c 'SWEEP=$$ exec env --default-signal=INT \"$@\"' sh '%s' %s \z
        --jobs 1 %s; echo status $?"):format(command.WITS, SWEEP, flag))
      has(out, ("To go on, repeat the command%s\n"):format(hint))
      has(out, "status 130")
      assert.equal(1, select(2, out:gsub("interrupted", "")))
    end
    has(at.wits(SWEEP).err, "of the 6 runs already")
    assert.equal(ROWS, at.rows "sums.csv")
  end)

  it("comes to the same bytes wherever its journal was cut", function()
    at.wits(SWEEP .. " --jobs 3")
    local rows, journal = at.read "sums.csv", at.read "sums.csv.journal"
    for _, length in ipairs { 0, 9, 60, #journal // 2, #journal - 5, #journal - 1 } do
      at.write("cut.csv.journal", journal:sub(1, length))
      assert.equal(0, at.wits(SWEEP .. " --out cut.csv").status)
      assert.equal(rows, at.read "cut.csv")
      os.remove(at.path .. "/cut.csv")
    end
    at.write("sums.csv.journal", journal:sub(1, -5))
    assert.same({ 0, rows }, { at.wits(SWEEP).status, at.read "sums.csv" })
  end)

  it("plays only a damaged row again, from a journal with a BOM and CRLF", function()
    at.wits(SWEEP)
    at.write("new.csv.journal",
      "\u{FEFF}" .. at.read "sums.csv.journal":gsub("'score 6", "'score 7"):gsub("\n", " \r\n\r\n"))
    at.wits(SWEEP .. " --out new.csv")
    assert.same({ ROWS, 7 }, { at.rows "new.csv", #at.read "played" })
  end)

  it("plays nothing if it is finished, mends rows that are cut, and can plot", function()
    at.wits(SWEEP .. " --plot p.html")
    at.write("sums.csv", at.read "sums.csv":sub(1, 70))
    assert.equal(0, at.wits(SWEEP .. " --plot p.html").status)
    assert.same({ ROWS, 6 }, { at.rows "sums.csv", #at.read "played" })
  end)

  it("is refused if it is not the same, unless it restarts", function()
    at.wits(SWEEP)
    for words, difference in pairs {
      ["--seeds 1..4"] = "other seeds", ["--set hard=true"] = "other values of --set",
      ["--ticks 1"] = "another --ticks", ["-- word"] = "other arguments",
    } do
      at.refuses(SWEEP .. " " .. words, "is of a different sweep, with " .. difference)
    end
    at.write("late.lua", "return 2")
    at.refuses(SWEEP, "as it was before late.lua changed; add --restart")
    assert.equal(ROWS, at.rows "sums.csv")
    at.wits "sweep sums.lua --seeds 9 --restart"
    assert.equal("seed,score,ticks,hash,status,error\n9,9,2,#,ok,\n", at.rows "sums.csv")
  end)

  it("takes the coming of a file that the scene looked for as an edit", function()
    at.write("game/main.lua", sweeps.scene [[pcall(require, "mods.extra"); io.open "rules.txt"]])
    for _, name in ipairs { "game/mods/extra.lua", "rules.txt" } do
      assert.equal(0, at.wits "sweep game --seeds 1..2 --restart".status)
      assert.equal(0, at.wits "sweep game --seeds 1..2".status)
      at.write(name, "")
      at.refuses("sweep game --seeds 1..2", name:match "[^/]*$" .. " changed; add --restart")
    end
  end)

  it("does not take a file that each run makes and reads back for a source", function()
    at.write("game/main.lua", sweeps.scene [[
      io.open "game/a"
      io.open("game/a", "w"):write(play.seed):close()
      io.open("b.new", "w"):write(io.open "game/a":read "a"):close()
      os.rename("b.new", "b")
      io.open "b"
      os.remove "game/a"
      os.remove "b"]])
    for _ = 1, 2 do
      local swept = at.wits "sweep game --seeds 1..3 --jobs 1"
      assert.equal(0, swept.status, swept.err)
    end
  end)

  it("keeps a second sweep out after a restart", function()
    at.write("sums.lua", sweeps.scene [[os.execute(os.getenv "SECOND" or "")]])
    local sweep = ("'%s' sweep sums.lua --seeds 1"):format(command.WITS)
    at.shell(("%s; SECOND=\"SECOND= %s 2>second\" %s --restart"):format(sweep, sweep, sweep))
    has(at.read "second", "another sweep is writing")
  end)

  it("stops at an edit that is made while it runs", function()
    at.write("sums.lua", sweeps.scene [[require "late"
      if play.seed == 2 then os.execute "echo 'return 2' >late.lua" end]])
    at.refuses(SWEEP .. " --jobs 1", "late.lua changed during the sweep")
  end)

  it("never replaces what it did not write, even to restart", function()
    at.wits(SWEEP)
    local annotated = at.read "sums.csv" .. "my notes\n"
    for name, case in pairs {
      ["sums.csv"] = { "", annotated, "has been changed since the sweep wrote it" },
      ["a.csv"] = { "--out a.csv", "mine", "a.csv is there already" },
      ["b.csv.journal"] = { "--out b.csv", "mine", "is not a sweep's journal" },
      ["c.csv.shard-1-of-2"] = { "--out c.csv --shard 1/2", "mine", "is not a sweep's journal" },
      ["d.html"] = { "--out d.csv --plot d.html", "<!doctype html>mine", "is no sweep's page" },
    } do
      at.write(name, case[2])
      at.refuses(SWEEP .. " --restart " .. case[1], case[3])
      assert.equal(case[2], at.read(name))
    end
  end)
end)

describe("a sweep in shards", function()
  local at = folder()

  it("merges into the bytes of one process, from other folders and in any order", function()
    at.write("sums.lua",
      sweeps.scene('assert(play.seed ~= 2, "two")', "one = play.seed == 1 or nil"))
    local elsewhere = ("far/away/"):rep(9) .. "sums.lua"
    at.write(elsewhere, at.read "sums.lua")
    local whole = at.wits(SWEEP .. " --jobs 1 --out whole.csv --plot whole.html")
    for index = 1, 7 do
      local words = SWEEP:gsub("sums.lua", index % 2 == 0 and "%0" or elsewhere)
      assert.equal(0, at.wits(("%s --shard %d/7"):format(words, index)).status)
    end
    local merged = at.wits "sweep --merge $(ls -r sums.csv.shard-*) --plot sums.html"
    assert.same({ 1, at.read "whole.csv", at.read "whole.html", whole.out:match "\n.*" },
      { merged.status, at.read "sums.csv", at.read "sums.html", merged.out:match "\n.*" })
  end)

  it("names the shards that are foreign, doubled, unfinished or missing", function()
    for index = 2, 3 do
      at.wits(("%s --shard %d/5"):format(SWEEP, index))
    end
    at.wits(SWEEP .. " --shard 1/5 --ticks 1")
    at.wits(SWEEP .. " --shard 4/6")
    at.write("sums.csv.shard-copy", at.read "sums.csv.shard-2-of-5")
    at.write("sums.csv.shard-3-of-5", at.read "sums.csv.shard-3-of-5":sub(1, -9))
    at.write("late.lua", "return 2")
    at.wits(SWEEP .. " --shard 5/5")
    local other = "is of a different sweep from sums.csv.shard-2-of-5: it has "
    at.refuses("sweep --merge sums.csv.shard-*", table.concat({
      "sums.csv.shard-1-of-5 " .. other .. "another --ticks",
      "sums.csv.shard-3-of-5 has 0 of its 1 runs; run --shard 3/5 again",
      "sums.csv.shard-4-of-6 " .. other .. "6 shards, not 5",
      "sums.csv.shard-5-of-5 " .. other .. "another late.lua",
      "sums.csv.shard-copy is the same shard as sums.csv.shard-2-of-5",
      "shard 1/5 is missing", "shard 4/5 is missing", "shard 5/5 is missing",
    }, "\n  "))
    assert.is_nil(at.read "sums.csv")
  end)

  it("does not pass off an earlier merge for that of a shard that was played again", function()
    at.write("sums.lua", sweeps.scene [[if os.getenv "BAD_NODE" then os.exit(3) end]])
    at.wits(SWEEP .. " --shard 1/2")
    at.shell(("BAD_NODE=1 '%s' %s --shard 2/2"):format(command.WITS, SWEEP))
    assert.equal(1, at.wits "sweep --merge sums.csv.shard-*".status)
    at.wits(SWEEP .. " --shard 2/2 --restart")
    at.refuses("sweep --merge sums.csv.shard-*", "differ on the run with seed 2; add --restart")
    at.wits "sweep --merge sums.csv.shard-* --restart"
    assert.equal(ROWS, at.rows "sums.csv")
  end)

  it("takes its share from srun or mpirun, but not from a batch script", function()
    local function under(variables, words)
      return at.shell(("%s '%s' %s %s"):format(variables, command.WITS, SWEEP, words or ""))
    end
    local srun = "SLURM_PROCID=1 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=3"
    has(under(srun), "shard 2/3 is done: 2 of 6 runs")
    has(under(srun .. " OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2"), "shard 1/2 is done")
    has(under(srun, "--shard 6/6"), "shard 6/6 is done")
    has(under "SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=3", "make no share")
    under "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4"
    assert.equal(ROWS, at.rows "sums.csv")
    under("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", "--out one.csv")
    assert.equal(ROWS, at.rows "one.csv")
  end)
end)

describe("shards in format 1", function()
  local at = sweeps.extend(command.folder())

  it("merge into their rows", function()
    local stem = ("'%s/tests/spec/fixtures/format-1.shard-'"):format(command.ROOT)
    local merge = ("sweep --merge %s1-of-2 %s2-of-2 --out old.csv"):format(stem, stem)
    assert.equal(0, at.wits(merge).status)
    assert.equal(ROWS, at.rows "old.csv")
  end)
end)
