-- `wits sweep`

local Journal = require "wits.cli.sweep.journal"
local check_shards = require "wits.cli.sweep.shards"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local launcher = require "wits.cli.sweep.launcher"
local lines = require "wits.cli.sweep.lines"
local native = require "wits.native"
local parameters = require "wits.cli.parameters"
local plan = require "wits.cli.sweep.plan"
local processes = require "wits.cli.processes"
local report = require "wits.cli.sweep.report"
local runs = require "wits.cli.sweep.runs"
local script = require "wits.cli.script"
local sheet = require "wits.cli.sweep.sheet"
local sources = require "wits.cli.sweep.sources"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local DEFAULT_SEEDS, DEFAULT_SECONDS, MAX_JOBS = { { 1, 100 } }, 60, 1024
local WHOLE = { index = 1, count = 1 }

local FLAGS = {
  { name = "--seeds", wants = "whole numbers such as 1..1000 or 3,7,9", read = plan.read_seeds },
  parameters.FLAG, flags.integer("--ticks", 0), flags.word("--out", "a file"),
  flags.word("--plot", "a file"), flags.integer("--jobs", 1), flags.seconds "--time-limit",
  flags.switch "--restart", launcher.SHARD, flags.switch "--merge",
}

---@param format string
---@param ... any
local function tell(format, ...)
  io.stderr:write(terminal.safe("wits: " .. format:format(...)) .. "\n")
end

---@param out string
---@param given table<string, any> the flags
local function check_destinations(out, given)
  if not sheet.format(out) then
    exit.refuse("--out writes CSV or JSON Lines; end the name of %s with .csv or .jsonl", out)
  end
  flags.check_destination("--out", out)
  if given.plot then
    report.check_page(given.plot)
  end
end

---The journal of a whole sweep, which vouches for the rows that are beside it. One that is to go on
---can do so only once it is finished.
---@param out string
---@param restart boolean?
---@return wits.sweep.Journal
local function open_whole(out, restart)
  local path = out .. ".journal"
  if not system.kind(path) then
    report.check_rows(out)
  end
  local journal = Journal.open(path, "write")
  if restart or not journal.plan or journal:is_finished() then
    report.check_rows(out, journal)
  end
  return journal
end

---Goes on with what a journal has if that is of the same sweep, or else begins it.
---@param journal wits.sweep.Journal
---@param sweep wits.sweep.Plan
---@param share wits.sweep.Share
---@param edited string? a file that is not as the journal knew it
---@param restart boolean?
---@param out string? the rows that it vouches for
local function take_up(journal, sweep, share, edited, restart, out)
  if restart or not journal.plan then
    if out and system.kind(out) then
      os.remove(native.file_to_replace(out) or out)
    end
    return journal:begin(sweep, share)
  end
  local same_share = journal.share.index == share.index and journal.share.count == share.count
  local difference = plan.difference(journal.plan, sweep) or not same_share and "another share"
  if difference or edited then
    exit.refuse("%s is of %s; add --restart to replace it, or choose another --out", journal.path,
      difference and "a different sweep, with " .. difference
      or ("the scene as it was before %s changed"):format(edited))
  end
end

---A shard may have been played again since an earlier merge, and with another outcome.
---@param journal wits.sweep.Journal
---@param shard wits.sweep.Journal
local function add_shard(journal, shard)
  for index = shard.share.index, plan.size(journal.plan), shard.share.count do
    local old, new = journal:row(index), assert(shard:row(index))
    if not old then
      journal:add(new)
    elseif lines.write(old) ~= lines.write(new) then
      exit.refuse("%s and %s differ on the run with seed %d; add --restart to take the shards' "
        .. "runs, or choose another --out", shard.path, journal.path, plan.run(journal.plan, index))
    end
  end
end

---@param paths string[]
---@param given table<string, any> the flags
---@return integer status
local function merge(paths, given)
  local sweep, known = check_shards(paths)
  local out = given.out or paths[1]:match "^(.+)%.shard%-%d+%-of%-%d+$"
    or exit.refuse("--merge needs --out, as %s is not named for its rows", paths[1])
  check_destinations(out, given)
  for _, path in ipairs(paths) do
    if native.file_to_replace(path) == native.file_to_replace(out .. ".journal") then
      exit.refuse("%s is the journal of %s, and no shard; leave it out", path, out)
    end
  end
  local journal <close> = open_whole(out, given.restart)
  take_up(journal, sweep, WHOLE, sources.difference(known, journal.sources), given.restart, out)
  journal:add_sources(known)
  for _, path in ipairs(paths) do
    local shard <close> = Journal.open(path, "read")
    add_shard(journal, shard)
  end
  return report.write(journal, out, given.plot)
end

---@param file string
---@param given table<string, any> the flags
---@param arguments string[]
---@return wits.sweep.Plan
---@return wits.sweep.Sources those that loading the script has read
local function read_plan(file, given, arguments)
  local seeds, seconds = given.seeds or DEFAULT_SEEDS, given["time-limit"] or DEFAULT_SECONDS
  local scene, found = runs.probe(file, arguments, seeds[1][1], math.max(seconds, DEFAULT_SECONDS))
  local sweep = {
    version = native.version, script = sources.name(sources.folder(file), file) or file,
    name = scene.name, arguments = arguments, seeds = seeds, ticks = given.ticks,
    axes = plan.read_axes(scene.parameters, given.set or {}), time_limit = seconds + 0.0,
  }
  plan.size(sweep)
  return sweep, found
end

---A launcher may end the other shards when one fails, so failed runs leave the status at 0.
---@param journal wits.sweep.Journal
---@param out string
---@return integer status
local function finish_shard(journal, out)
  local failed, share = 0, journal.share
  for index = share.index, plan.size(journal.plan), share.count do
    failed = failed + (assert(journal:row(index)).status == "ok" and 0 or 1)
  end
  terminal.print(("%s: shard %d/%d is done: %d of %d runs, %d failed. When all are done: "
    .. "wits sweep --merge %s*"):format(journal.plan.name, share.index, share.count,
      journal:count(), plan.size(journal.plan), failed, terminal.quote(out .. ".shard-")))
  return exit.DONE
end

---@param given table<string, any> the flags
---@return wits.sweep.Share?
local function choose_share(given)
  if given.shard then
    return given.shard
  end
  local share, name = launcher.share()
  if share then
    tell("taking shard %d/%d, by the rank that %s gave", share.index, share.count, name)
  end
  return share
end

---@param path string
---@param given table<string, any> the flags
---@param arguments string[]
---@return integer status
local function play(path, given, arguments)
  local file, share = script.locate(path), choose_share(given)
  local real = native.file_to_replace(file) or file
  local out = given.out or (real:match "([^/]+)/main%.lua$" or real:match "[^/]*$"
    :gsub("(.)%.%w*$", "%1")) .. ".csv"
  check_destinations(out, given)
  if share and share.count > 1 and given.plot then
    exit.refuse("a shard has too few of the runs to plot; give --plot to `wits sweep --merge`")
  end
  local sweep, found = read_plan(file, given, arguments)
  local shard = share and ("%s.shard-%d-of-%d"):format(out, share.index, share.count)
  local journal <close> = shard and Journal.open(shard, "write") or open_whole(out, given.restart)
  take_up(journal, sweep, share or WHOLE, sources.edited(sources.folder(file), journal.sources),
    given.restart, not shard and out or nil)
  journal:add_sources(found)
  local done, total = journal:count()
  if done > 0 then
    tell("%s has %d of the %d runs already", journal.path, done, total)
  end
  processes.on_interrupt(("\nwits: interrupted; the finished runs are kept. To go on, repeat the "
    .. "command%s\n"):format(given.restart and " without --restart" or ""))
  runs.play(file, journal, math.min(given.jobs or launcher.cores(), MAX_JOBS))
  if not share then
    return report.write(journal, out, given.plot, path)
  elseif share.count == 1 then
    return merge({ shard }, given)
  end
  return finish_shard(journal, out)
end

---@param words string[]
---@return integer status
local function main(words)
  local given, paths, arguments = flags.read("sweep", words, FLAGS)
  if given.merge then
    for _, name in ipairs { "seeds", "set", "ticks", "jobs", "time-limit", "shard" } do
      if given[name] then
        exit.refuse("--merge plays nothing; leave out --%s", name)
      end
    end
    if #paths == 0 then
      exit.refuse("--merge needs the shards, as in `wits sweep --merge game.csv.shard-*`")
    end
    for _, path in ipairs(paths) do
      if path:lower():find "%.lua$" or system.kind(path .. "/main.lua") then
        exit.refuse("--merge needs only the shards; leave out the scene, %s", path)
      end
    end
    return merge(paths, given)
  elseif #paths ~= 1 then
    exit.refuse("sweep needs one script or folder, as in `wits sweep game.lua --seeds 1..1000`")
  elseif not processes.start then
    exit.refuse("a sweep plays each run in a forked process, which this system cannot make; "
      .. "on Windows, run it under WSL")
  end
  return play(paths[1], given, arguments)
end

---@type wits.cli.Command
return {
  usage = "SCENE [--seeds A..B] [--set NAME=A,B,C]... [--out FILE] [--plot FILE] [FLAGS] [-- ARGS]",
  summary = "plays a scene over many seeds and parameters, and prints the mean results",
  help = [[
Plays a scene with every combination of seeds and parameters, on all cores. Writes a row for each
run, and prints each result's mean with its 95% confidence interval. If a run fails, its row says
why, and the status is 1. After an interruption, the same command goes on from where it was.

  --seeds A..B      the seeds, as in 1..1000 or 3,7,9; default 1..100
  --set NAME=A,B,C  the values of one of the scene's parameters; may be repeated
  --out FILE        the rows, as .csv or .jsonl; default: the scene's file name with .csv
  --plot FILE       also writes a page of plots, as .html
  --ticks N         plays N ticks in place of the scene's own number
  --time-limit S    ends a run after S seconds of processor time; default 60
  --jobs N          plays N runs at once; default: one for each core
  --restart         replaces an earlier sweep that has the same --out
  --shard I/N       plays only share I of N; under mpirun or srun, the rank gives it
  --merge           takes the files of all the shards in place of SCENE, and writes the rows
  -- ARGS           go to the script, as `arg` and `...`]],
  main = main,
}
