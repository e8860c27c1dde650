-- What a sweep found: for each result, its mean in each combination of parameters.

local parameters = require "wits.cli.parameters"
local plan = require "wits.cli.sweep.plan"
local sheet = require "wits.cli.sweep.sheet"
local statistics = require "wits.cli.sweep.statistics"
local terminal = require "wits.cli.terminal"

local means = {}

---One result of one combination, over the runs that went well and gave it. True counts as 1.
---@class wits.sweep.Sample
---@field [integer] number
---@field settings wits.Scalar[] the combination
---@field mean number?
---@field margin number?

---@class wits.sweep.Measure
---@field title string
---@field only_true boolean? some runs give true and the others nothing, so the mean is always 1
---@field [integer] wits.sweep.Sample in the order of the rows

---@class wits.sweep.Findings
---@field plan wits.sweep.Plan
---@field measures wits.sweep.Measure[]
---@field failed integer
---@field failures { row: wits.sweep.Row, count: integer }[] the first row with each error

---@param findings wits.sweep.Findings
---@param seen table<string, table>
---@param row wits.sweep.Row
local function count_failure(findings, seen, row)
  if not seen[row.error] then
    seen[row.error] = { row = row, count = 0 }
    table.insert(findings.failures, seen[row.error])
  end
  findings.failed, seen[row.error].count = findings.failed + 1, seen[row.error].count + 1
end

---@param sweep wits.sweep.Plan
---@param title string
---@param samples table<integer, wits.sweep.Sample> by combination, for those that have values
---@return wits.sweep.Measure
local function measure_of(sweep, title, samples)
  local measure, seeds = { title = title }, plan.seed_count(sweep)
  for group = 1, plan.size(sweep) // seeds do
    local sample = samples[group] or {}
    sample.settings = select(2, plan.run(sweep, group * seeds))
    sample.mean, sample.margin = statistics.mean(sample)
    measure[group] = sample
  end
  return measure
end

---The ticks are a measure if they vary, or if there is no other.
---@param journal wits.sweep.Journal
---@param columns wits.sweep.Column[]
---@return wits.sweep.Findings
function means.find(journal, columns)
  local findings = { plan = journal.plan, measures = {}, failures = {}, failed = 0 }
  local seeds, samples, errors, lengths = plan.seed_count(journal.plan), {}, {}, {}
  local missing, not_true = {}, {}
  for index = 1, plan.size(journal.plan) do
    local cells, row = sheet.cells(journal, columns, index)
    if row.status ~= "ok" then
      count_failure(findings, errors, row)
    else
      local group = (index - 1) // seeds + 1
      lengths[row.ticks] = true
      for i, column in ipairs(columns) do
        local cell, measured = cells[i], column.result or column.field == "ticks"
        missing[i] = missing[i] or cell == nil
        not_true[i] = not_true[i] or cell ~= nil and cell ~= true
        if measured and cell ~= nil and type(cell) ~= "string" then
          samples[i] = samples[i] or {}
          samples[i][group] = samples[i][group] or {}
          table.insert(samples[i][group], cell == true and 1 or cell or 0)
        end
      end
    end
  end
  local ticks_vary = next(lengths, (next(lengths))) ~= nil
  for i, column in ipairs(columns) do
    if samples[i] and (column.result or ticks_vary or not findings.measures[1]) then
      local measure = measure_of(journal.plan, column.title, samples[i])
      measure.only_true = missing[i] and not not_true[i]
      table.insert(findings.measures, measure)
    end
  end
  return findings
end

---The means of a measure have the same decimals: enough for three digits of its widest margin.
---@param measure wits.sweep.Measure
---@return fun(number: number): string
function means.formatter(measure)
  local widest = 0
  for _, sample in ipairs(measure) do
    widest = math.max(widest, sample.margin or 0)
  end
  local decimals = widest > 1e-6 and widest < 1e12 and 2 - math.floor(math.log(widest, 10))
  local format = decimals and ("%%.%df"):format(math.max(decimals, 0)) or "%.6g"
  return function(number) return format:format(number) end
end

---@param rows string[][]
---@param left integer how many columns are set to the left
local function print_table(rows, left)
  local widths = {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      row[i] = terminal.safe(cell):gsub("%s", " ")
      widths[i] = math.max(widths[i] or 0, utf8.len(row[i]))
    end
  end
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      local gap = (" "):rep(widths[i] - utf8.len(cell))
      row[i] = i <= left and cell .. gap or gap .. cell
    end
    print(table.concat(row, "  "))
  end
end

---@param findings wits.sweep.Findings
function means.print(findings)
  local titles = { "result" }
  for i, axis in ipairs(findings.plan.axes) do
    titles[i + 1] = axis.name
  end
  local rows, left = { titles }, #titles
  table.move({ "runs", "mean", "95% interval" }, 1, 3, left + 1, titles)
  for _, measure in ipairs(findings.measures) do
    local show = means.formatter(measure)
    for group, sample in ipairs(measure) do
      local row, mean, margin = { group == 1 and measure.title or "" }, sample.mean, sample.margin
      for i, value in ipairs(sample.settings) do
        row[i + 1] = parameters.text(value)
      end
      row[left + 1], row[left + 2] = tostring(#sample), mean and show(mean) or "-"
      row[left + 3] = margin and show(mean - margin) .. " to " .. show(mean + margin) or "-"
      rows[#rows + 1] = row
    end
  end
  if rows[2] then
    print ""
    print_table(rows, left)
  end
  for _, measure in ipairs(findings.measures) do
    if measure.only_true then
      terminal.print(('\n"%s" is true or nil, and its mean leaves nil out; '
        .. "give false to count those runs."):format(measure.title))
    end
  end
end

return means
