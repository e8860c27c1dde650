-- A sweep's findings as one page of plots, in SVG. It has no script, and loads nothing.

local means = require "wits.cli.sweep.means"
local parameters = require "wits.cli.parameters"
local plan = require "wits.cli.sweep.plan"
local terminal = require "wits.cli.terminal"

local page = {}

page.OPENING = '<!doctype html>\n<meta name="generator" content="wits sweep">'

local MAX_LINES, MAX_ROWS, MAX_LABEL, BINS = 8, 200, 80, 40
local ROW, CHARACTER = 28, 7

local STYLE = [[
:root { color-scheme: light dark; --back: #f4f5f7; --card: #fff; --text: #1c2127; --dim: #5f6b7a;
  --grid: #e1e5ea; --c1: #1f6fd0; --c2: #c85a00; --c3: #12855b; --c4: #b03a9b; --c5: #8a7400;
  --c6: #0b8494; --c7: #cc3340; --c8: #6b57d6 }
@media (prefers-color-scheme: dark) { :root { --back: #14171b; --card: #1e2329; --text: #e4e8ed;
  --dim: #9aa5b3; --grid: #333b45; --c1: #6aaeff; --c2: #ffa45c; --c3: #4fd1a0; --c4: #ee8bdc;
  --c5: #dcc54d; --c6: #55cfe0; --c7: #ff7f88; --c8: #ab9cff } }
body { margin: 24px auto; padding: 0 16px; max-width: 1180px; background: var(--back);
  color: var(--text); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
section { margin: 16px 0; padding: 12px 16px; border-radius: 8px; background: var(--card) }
section > div { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: flex-start }
h1, h2, figure { margin: 0 } h2 { font-size: 16px } p, figcaption { color: var(--dim) }
figure { max-width: 100% } figcaption { max-width: 440px; font-size: 12px }
figcaption span { display: inline-block; margin-left: 12px }
svg { max-width: 100%; height: auto; overflow: visible; font-size: 12px; fill: var(--text) }
.grid { stroke: var(--grid) } .dim { fill: var(--dim) } .bar { fill: currentColor; opacity: .3 }
.mark { fill: currentColor; stroke: currentColor; stroke-width: 1.5 }
polyline { fill: none; stroke: currentColor; stroke-width: 2 }]]

---@param text string
---@return string
local function escape(text)
  return terminal.markup(terminal.safe(text))
end

---@param x number
---@param y number
---@param anchor "start"|"middle"|"end"
---@param words string
---@param class? string
---@return string
local function label(x, y, anchor, words, class)
  local safe = terminal.safe(words)
  local cut = utf8.len(safe) > MAX_LABEL and safe:sub(1, utf8.offset(safe, MAX_LABEL) - 1) .. "…"
  return ('<text x="%.1f" y="%.1f" text-anchor="%s" class="%s">%s</text>'):format(x, y, anchor,
    class or "", cut and ("%s<title>%s</title>"):format(escape(cut), escape(safe)) or escape(safe))
end

---Maps a span, widened to round numbers, onto pixels.
---@param low number
---@param high number
---@param from number
---@param to number
---@return fun(value: number): number place
---@return number[] ticks
local function scale(low, high, from, to)
  local least = math.max(math.abs(low), math.abs(high)) * 1e-9
  if high - low <= least then
    low, high = low - math.max(least * 1e8, 1), high + math.max(least * 1e8, 1)
  end
  local rough = math.min(high / 5 - low / 5, 1e307)
  local unit = 10 ^ math.floor(math.log(math.max(rough, 1e-300), 10))
  local step = unit * (rough > 5 * unit and 10 or rough > 2 * unit and 5 or rough > unit and 2 or 1)
  local first, ticks = math.max(low, -1e308) // step * step, {}
  repeat
    ticks[#ticks + 1] = (first / step + #ticks) * step + 0.0
  until #ticks > 1 and ticks[#ticks] >= high or #ticks > 10
  return function(value) return from + (to - from) * (value - first) / (ticks[#ticks] - first) end,
    ticks
end

---@param measure wits.sweep.Measure
---@param with_runs boolean
---@return number low
---@return number high
local function extent(measure, with_runs)
  local low, high = math.huge, -math.huge
  for _, sample in ipairs(measure) do
    local margin = sample.margin or 0
    if sample.mean then
      low, high = math.min(low, sample.mean - margin), math.max(high, sample.mean + margin)
    end
    for _, value in ipairs(with_runs and sample or {}) do
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  return low, high
end

---@param axes wits.sweep.Axis[]
---@param sample wits.sweep.Sample
---@param but integer? an axis to leave out
---@return string
local function name_of(axes, sample, but)
  local parts = {}
  for i, axis in ipairs(axes) do
    if i ~= but and #axis.values > 1 then
      parts[#parts + 1] = axis.name .. "=" .. parameters.text(sample.settings[i])
    end
  end
  return table.concat(parts, " ")
end

---A mean, with its interval from one point to another.
---@param x number
---@param y number
---@param ... number the two points
---@return string
local function mark(x, y, ...)
  return ('<circle class="mark" cx="%.1f" cy="%.1f" r="2.5"/>'):format(x, y)
    .. ('<path class="mark" d="M%.1f %.1fL%.1f %.1f"/>'):format(...)
end

---@param width number
---@param height number
---@param parts string[]
---@param caption string HTML
---@return string
local function figure(width, height, parts, caption)
  return ('<figure><svg role="img" width="%g" height="%g" viewBox="0 0 %g %g">\n%s\n</svg>'
    .. "<figcaption>%s</figcaption></figure>")
    :format(width, height, width, height, table.concat(parts, "\n"), caption)
end

---@param sample wits.sweep.Sample
---@param place fun(value: number): number
---@param width number of a bin, in pixels
---@param base number
---@return string
local function histogram(sample, place, width, base)
  local counts, most, bars = {}, 0, {}
  for _, value in ipairs(sample) do
    local bin = (place(value) / width + 0.5) // 1
    if bin == bin then
      counts[bin] = (counts[bin] or 0) + 1
      most = math.max(most, counts[bin])
    end
  end
  for bin = 0, BINS do
    if counts[bin] then
      local height = math.max(1, (ROW - 6) * counts[bin] / most)
      bars[#bars + 1] = ("M%.1f %gv%.1fh%.1fV%gz")
        :format((bin - 0.5) * width, base, -height, width - 1, base)
    end
  end
  return ('<path class="bar" d="%s"/>'):format(table.concat(bars))
end

---A row for each combination: how its runs are spread, and their mean.
---@param axes wits.sweep.Axis[]
---@param measure wits.sweep.Measure
---@param seeds integer a mean of fewer runs says so
---@return string
local function spreads(axes, measure, seeds)
  local count, left, right, width = math.min(#measure, MAX_ROWS), 0, 124, 320
  for i = 1, count do
    left = math.max(left, math.min(#name_of(axes, measure[i]), MAX_LABEL) * CHARACTER)
  end
  local low, high = extent(measure, true)
  local place, ticks = scale(low, high, 0, width)
  local show = means.formatter(measure)
  local out = { ('<g transform="translate(%d 6)" style="color: var(--c1)">'):format(left + 32) }
  for _, tick in ipairs(ticks) do
    out[#out + 1] = ('<path class="grid" d="M%.1f 0v%d"/>'):format(place(tick), count * ROW)
      .. label(place(tick), count * ROW + 16, "middle", ("%.10g"):format(tick), "dim")
  end
  for i = 1, count do
    local sample, y = measure[i], (i - 0.5) * ROW
    local mean, margin = sample.mean, sample.margin or 0
    local text = mean and show(mean) .. (sample.margin and " ± " .. show(margin) or "")
      .. (#sample < seeds and (" (n = %d)"):format(#sample) or "") or "no runs"
    right = math.max(right, #text * CHARACTER)
    out[#out + 1] = label(-12, y + 4, "end", name_of(axes, sample))
      .. histogram(sample, place, width / BINS, i * ROW - 3)
      .. (mean and mark(place(mean), y, place(mean - margin), y, place(mean + margin), y) or "")
      .. label(width + 14, y + 4, "start", text)
  end
  out[#out + 1] = "</g>"
  return figure(left + width + 46 + right, count * ROW + 30, out, "How the runs are spread"
    .. (count < #measure and (", in the first %d combinations"):format(count) or ""))
end

---Numbers are placed by their size, and other values at even steps.
---@param axis wits.sweep.Axis
---@param from number
---@param to number
---@return table<wits.Scalar, number>
local function places_along(axis, from, to)
  local keys, low, high, places = {}, math.huge, -math.huge, {}
  for i, value in ipairs(axis.values) do
    keys[i] = type(value) == "number" and value + 0.0 or i
    low, high = math.min(low, keys[i]), math.max(high, keys[i])
  end
  for i, value in ipairs(axis.values) do
    places[value] = from + (to - from) * (keys[i] - low) / (high - low)
  end
  return places
end

---The samples that have a mean, in a list for each combination of the other parameters.
---@param axes wits.sweep.Axis[]
---@param along integer
---@param measure wits.sweep.Measure
---@return { name: string, [integer]: wits.sweep.Sample }[]
local function series_of(axes, along, measure)
  local series, by_name = {}, {}
  for _, sample in ipairs(measure) do
    local name = name_of(axes, sample, along)
    if not by_name[name] then
      by_name[name] = { name = name }
      series[#series + 1] = by_name[name]
    end
    by_name[name][#by_name[name] + 1] = sample.mean and sample
  end
  return series
end

---The means against one parameter.
---@param axes wits.sweep.Axis[]
---@param along integer
---@param measure wits.sweep.Measure
---@return string
local function trends(axes, along, measure)
  local low, high = extent(measure, false)
  local place, ticks = scale(low, high, 180, 12)
  local xs, out, legend = places_along(axes[along], 90, 400), {}, {}
  for _, tick in ipairs(ticks) do
    out[#out + 1] = ('<path class="grid" d="M66 %.1fH424"/>'):format(place(tick))
      .. label(60, place(tick) + 4, "end", ("%.10g"):format(tick), "dim")
  end
  local values, free = table.move(axes[along].values, 1, #axes[along].values, 1, {}), -math.huge
  table.sort(values, function(a, b) return xs[a] < xs[b] end)
  for _, value in ipairs(values) do
    local text = parameters.text(value)
    if xs[value] - #text * CHARACTER / 2 > free then
      out[#out + 1] = label(xs[value], 198, "middle", text, "dim")
      free = xs[value] + (#text / 2 + 1) * CHARACTER
    end
  end
  local all = series_of(axes, along, measure)
  for i, series in ipairs(all) do
    local points, marks, colour = {}, {}, ('style="color: var(--c%d)"'):format(i)
    table.sort(series, function(a, b) return xs[a.settings[along]] < xs[b.settings[along]] end)
    for j, sample in ipairs(series) do
      local x, margin = xs[sample.settings[along]] + 4 * (i - (#all + 1) / 2), sample.margin or 0
      points[j] = ("%.1f,%.1f"):format(x, place(sample.mean))
      marks[j] = mark(x, place(sample.mean), x, place(sample.mean - margin), x,
        place(sample.mean + margin))
    end
    out[#out + 1] = ('<g %s><polyline points="%s"/>%s</g>'):format(colour,
      type(values[1]) == "number" and table.concat(points, " ") or "", table.concat(marks))
    legend[i] = #all > 1 and ("<span %s>● %s</span>"):format(colour, escape(series.name)) or nil
  end
  return figure(440, 206, out, "The mean by " .. escape(axes[along].name) .. table.concat(legend))
end

---The parameter with the most values, if the others leave few enough lines to tell apart.
---@param sweep wits.sweep.Plan
---@return integer?
local function main_axis(sweep)
  local best, most = nil, 1
  for i, axis in ipairs(sweep.axes) do
    if #axis.values > most then
      best, most = i, #axis.values
    end
  end
  return plan.size(sweep) // plan.seed_count(sweep) // most <= MAX_LINES and best or nil
end

---@param findings wits.sweep.Findings
---@return string
function page.write(findings)
  local sweep, fixed = findings.plan, {}
  for _, axis in ipairs(sweep.axes) do
    if #axis.values == 1 then
      fixed[axis.name] = axis.values[1]
    end
  end
  local with = next(fixed) and (" With %s."):format(escape(parameters.list(fixed))) or ""
  local out, along = {
    page.OPENING, '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    ("<title>%s</title>\n<style>\n%s\n</style>"):format(escape(sweep.name), STYLE),
    ("<h1>%s</h1>"):format(escape(sweep.name)),
    ("<p>Runs: %d. Seeds: %d. Failed, and left out: %d.%s A dot is a mean, and its line is the "
      .. "95%% confidence interval.</p>"):format(plan.size(sweep), plan.seed_count(sweep),
        findings.failed, with),
  }, main_axis(sweep)
  for _, measure in ipairs(findings.measures) do
    out[#out + 1] = ("<section><h2>%s</h2><div>\n%s\n%s\n</div></section>"):format(
      escape(measure.title), along and trends(sweep.axes, along, measure) or "",
      spreads(sweep.axes, measure, plan.seed_count(sweep)))
  end
  return table.concat(out, "\n") .. "\n"
end

return page
