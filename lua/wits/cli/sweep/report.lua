-- What a finished sweep writes and prints. It replaces no file but its own.

local exit = require "wits.cli.exit"
local files = require "wits.files"
local flags = require "wits.cli.flags"
local means = require "wits.cli.sweep.means"
local page = require "wits.cli.sweep.page"
local parameters = require "wits.cli.parameters"
local plan = require "wits.cli.sweep.plan"
local sheet = require "wits.cli.sweep.sheet"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local report = {}

local MAX_FAILURES = 5

---@param path string
---@return string contents "" if there is no such file
local function contents(path)
  return system.kind(path) and flags.contents(path, "plain") or ""
end

---Rows may be replaced only if the journal beside them gives every byte of them again.
---@param path string
---@param journal wits.sweep.Journal?
function report.check_rows(path, journal)
  local there = contents(path)
  local whole = there ~= "" and journal and journal:is_finished()
    and sheet.write(journal, sheet.columns(journal), assert(sheet.format(path))) or ""
  if whole:sub(1, #there) ~= there then
    exit.refuse("%s is there already, and %s; move it away, or choose another --out", path,
      whole ~= "" and "has been changed since the sweep wrote it"
      or "no finished journal beside it shows that a sweep wrote it")
  end
end

---@param path string
function report.check_page(path)
  flags.check_destination("--plot", path)
  if not path:lower():find "%.html?$" then
    exit.refuse("--plot writes a web page; end the name of %s with .html", path)
  end
  local there = contents(path)
  if there ~= "" and there:sub(1, #page.OPENING) ~= page.OPENING then
    exit.refuse("%s is there already, and is no sweep's page; choose another --plot", path)
  end
end

---The command that plays one run again.
---@param sweep wits.sweep.Plan
---@param scene string
---@param index integer
---@return string
local function command_of(sweep, scene, index)
  local seed, values = plan.run(sweep, index)
  local words = { "wits run", terminal.quote(scene), "--seed", seed }
  words[#words + 1] = sweep.ticks and "--ticks " .. sweep.ticks
  for i, axis in ipairs(sweep.axes) do
    words[#words + 1] = "--set " .. terminal.quote(axis.name .. "=" .. parameters.text(values[i]))
  end
  for i, argument in ipairs(sweep.arguments) do
    words[#words + 1] = (i == 1 and "-- " or "") .. terminal.quote(argument)
  end
  return table.concat(words, " ")
end

---@param findings wits.sweep.Findings
---@param scene string
local function tell_failures(findings, scene)
  local out = { ("wits: %d of %d runs failed, and are left out of the means")
    :format(findings.failed, plan.size(findings.plan)) }
  for i = 1, math.min(#findings.failures, MAX_FAILURES) do
    local failure = findings.failures[i]
    out[#out + 1] = ("  %d: %s\n    %s"):format(failure.count, failure.row.error,
      command_of(findings.plan, scene, failure.row.index))
  end
  if #findings.failures > MAX_FAILURES then
    out[#out + 1] = ("  and %d other errors, in the rows"):format(#findings.failures - MAX_FAILURES)
  end
  io.stdout:flush()
  io.stderr:write(terminal.safe(table.concat(out, "\n")), "\n")
end

---@param path string
---@param text string
local function save(path, text)
  local saved, problem = files.replace(path, text)
  if not saved then
    exit.refuse("%s", problem)
  end
end

---The files are checked again, as a sweep may have taken hours.
---@param journal wits.sweep.Journal finished
---@param out string
---@param plot string?
---@param scene string? as the command was given it
---@return integer status
function report.write(journal, out, plot, scene)
  local columns, size = sheet.columns(journal), plan.size(journal.plan)
  report.check_rows(out, journal)
  save(out, sheet.write(journal, columns, assert(sheet.format(out))))
  local findings = means.find(journal, columns)
  if plot then
    report.check_page(plot)
    save(plot, page.write(findings))
  end
  terminal.print(("%s: %d run%s in %s%s"):format(journal.plan.name, size, size == 1 and "" or "s",
    out, plot and ", and plots in " .. plot or ""))
  means.print(findings)
  if findings.failed > 0 then
    tell_failures(findings, scene or journal.plan.script)
  end
  return findings.failed > 0 and exit.NO or exit.DONE
end

return report
