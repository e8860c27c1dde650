-- Profiles of plays, and `wits run --profile`

local exit = require "wits.cli.exit"
local files = require "wits.files"
local profiles = require "wits.cli.profiles"
local terminal = require "wits.cli.terminal"

local MAX_ROWS, MAX_NAME_WIDTH = 15, 36

local profile = {}

---Makes the scene's step a part of each tick, whenever the play's world has a profile.
---@param play wits.Play
function profile.count_step(play)
  local scene = (play --[[@as wits.PlayPrivate]])._scene
  local step = scene._given.step
  if not step or scene._step_is_profiled then
    return
  end
  local about = debug.getinfo(step, "S")
  local where = ("%s:%d"):format(about.short_src, about.linedefined)
  scene._step_is_profiled = true
  function scene._given.step(game, stepping)
    profiles.step(stepping.world, where)
    step(game, stepping)
    profiles.step(stepping.world)
  end
end

---Times the play from now on.
---@param play wits.Play
function profile.start(play)
  profiles.start(play.world)
  profile.count_step(play)
end

---@param nanoseconds number
---@return string
local function duration(nanoseconds)
  return nanoseconds < 1e6 and ("%.1f us"):format(nanoseconds / 1e3)
    or nanoseconds < 1e9 and ("%.2f ms"):format(nanoseconds / 1e6)
    or ("%.2f s"):format(nanoseconds / 1e9)
end

---@param totals wits.cli.ProfileTotals
local function print_parts(totals)
  table.sort(totals, function(a, b) return a.own > b.own end)
  local width, rest = #"name", totals.time
  for i = 1, math.min(#totals, MAX_ROWS) do
    width = math.min(MAX_NAME_WIDTH, math.max(width, #totals[i].name))
  end
  local function row(...)
    local line = ("%6s  %9s  %9s  %9s  %-8s  %-" .. width .. "s  %s"):format(...)
    print(terminal.safe((line:gsub(" +$", ""))))
  end
  local function share(own) return ("%.1f%%"):format(100 * own / math.max(totals.time, 1)) end
  row("share", "own", "total", "calls", "kind", "name", "where")
  for i = 1, math.min(#totals, MAX_ROWS) do
    local part = totals[i]
    rest = rest - part.own
    row(share(part.own), duration(part.own), duration(part.total), part.calls, part.kind, part.name,
      part.where or "")
  end
  if #totals > MAX_ROWS then
    row(share(rest), duration(rest), "", "", "", ("(%d more)"):format(#totals - MAX_ROWS), "")
  end
end

---Writes the trace, and prints the parts that took the most time.
---@param play wits.Play
---@param title string
---@param file string
function profile.report(play, title, file)
  local written, problem = files.replace(file, profiles.trace(play.world, title))
  if not written then
    exit.refuse("--profile: %s", problem)
  end
  local totals = profiles.totals(play.world)
  if totals.ticks == 0 then
    print "\nprofile: no ticks"
    return
  end
  print(("\nprofile: %d tick%s in %s, %s each; the slowest is tick %d, with %s\n"):format(
    totals.ticks, totals.ticks == 1 and "" or "s", duration(totals.time),
    duration(totals.time / totals.ticks), totals.slowest, duration(totals.slowest_time)))
  print_parts(totals)
  if totals.unplaced > 0 then
    print(("(%d calls found no room, and count as their callers' own time)")
      :format(totals.unplaced))
  end
  print(("\n%s has %s in detail; open it in https://ui.perfetto.dev"):format(terminal.safe(file),
    totals.detailed == totals.ticks and "every tick"
      or ("the slowest %d ticks"):format(totals.detailed)))
end

return profile
