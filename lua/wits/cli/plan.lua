-- `wits plan`

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local system = require "wits.cli.system"
local wits = require "wits"

local FLAGS = {
  flags.switch "--fast",
  flags.seconds "--time-limit",
  flags.integer("--memory-limit", 1),
  flags.integer("--action-limit", 1),
}

local QUIET_SECONDS, REDRAW_SECONDS = 0.5, 0.2
local WIPE_LINE = "\r\27[K"
local MOST_MEBIBYTES = 1 << 40

---Plans within the time limit, showing progress on a terminal.
---@param pddl wits.Pddl
---@param given table<string, any> the flags
---@param began number
---@return wits.Plan? plan
---@return string? refusal
local function solve(pddl, given, began)
  local seconds, mebibytes = given["time-limit"], given["memory-limit"]
  local next_draw = system.is_terminal "stderr" and QUIET_SECONDS or math.huge
  local drawn, late = false, false
  local plan, why, kind = pddl:plan {
    fast = given.fast,
    action_limit = given["action-limit"],
    memory_limit = mebibytes and math.min(mebibytes, MOST_MEBIBYTES) << 20,
    progress = function(states, bound)
      local elapsed = system.clock() - began
      if elapsed >= next_draw then
        next_draw, drawn = elapsed + REDRAW_SECONDS, true
        io.stderr:write(WIPE_LINE, ("%.0f s: "):format(elapsed), states == 0 and "grounding"
          or ("%d states"):format(states), bound > 0 and (", cost at least %g"):format(bound) or "")
      end
      late = elapsed >= (seconds or math.huge)
      return not late
    end,
  }
  io.stderr:write(drawn and WIPE_LINE or "")
  if plan or kind == "impossible" then
    return plan, why and "no plan exists: " .. why
  end
  local when = late and (" at the time limit of %g s"):format(seconds) or ""
  return nil, ("gave up%s: %s"):format(when, why)
end

---@param words string[]
---@return integer status
local function main(words)
  local began = system.clock()
  local given, paths, rest = flags.read("plan", words, FLAGS)
  table.move(rest, 1, #rest, #paths + 1, paths)
  if #paths ~= 2 then
    exit.refuse("plan needs two files, as in `wits plan domain.pddl problem.pddl`")
  end
  local names = { domain = paths[1], problem = paths[2] }
  local domain, problem = flags.contents(paths[1], "PDDL"), flags.contents(paths[2], "PDDL")
  local pddl, mistake = wits.pddl(domain, problem, names)
  if not pddl then
    io.stderr:write(mistake, "\n")
    return exit.BAD_INPUT
  end
  local plan, refusal = solve(pddl, given, began)
  if not plan then
    io.stderr:write("wits: ", refusal, "\n")
    return exit.NO
  end

  for _, step in ipairs(plan) do
    io.write("(", step.action, step.args[1] and " " or "", table.concat(step.args, " "), ")\n")
  end
  io.write(("; cost = %.15g\n"):format(plan.cost))
  if given.fast then
    io.stdout:flush()
    io.stderr:write("wits: with --fast, this plan may not be the cheapest\n")
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "DOMAIN PROBLEM [--fast] [--time-limit S] [--memory-limit MIB] [--action-limit N]",
  summary = "prints a cheapest plan for two PDDL files",
  help = [[
Prints a cheapest plan, one "(action args)" a line, then "; cost = N".
With no plan, says why on stderr, and the exit status is 1.
Reads STRIPS with types, constants, equality, negative preconditions and action costs.

  --fast              takes any plan, which is usually found much sooner
  --time-limit S      gives up after S seconds
  --memory-limit MIB  gives up at so many mebibytes; default 2048
  --action-limit N    gives up when grounding makes more actions; default 2000000]],
  main = main,
}
