-- Plots the curves of considerations on one SVG sheet. The engine itself works the scores out.

local exit = require "wits.cli.exit"
local formats = require "wits.cli.graph.formats"
local labels = require "wits.cli.graph.labels"
local native = require "wits.native"
local options = require "wits.options"
local terminal = require "wits.cli.terminal"
local wits = require "wits"

local SAMPLES = 200
local COLUMNS, CELL_WIDTH, CELL_HEIGHT = 4, 270, 200
local LEFT, TOP, WIDTH, HEIGHT = 36, 46, 200, 110
local CHARACTERS = 38

---@class wits.graph.Curve
---@field owner string the brain and the option
---@field spec wits.Spec

---An act that is used in several places is listed once.
---@param spec wits.Spec
---@param brain string
---@param owner string
---@param found { [integer]: wits.graph.Curve, [wits.Spec]: true }
local function gather(spec, brain, owner, found)
  if found[spec] then
    return
  end
  found[spec] = true
  if spec.kind == "consideration" then
    found[#found + 1] = { owner = brain .. ": " .. owner, spec = spec }
  end
  for _, child in ipairs(spec) do
    gather(assert(native.unseal(child)), brain,
      spec.name or spec.kind == "option" and owner or spec.kind, found)
  end
end

---The score at even steps over the range, by way of a utility with this one consideration.
---@param spec wits.Spec
---@return number[]
local function sample(spec)
  local utility = options.copy(assert(native.unseal(wits.utility { { run = "true" } })))
  local option = options.copy(assert(native.unseal(utility[1])))
  local consideration = options.copy(spec, { input = "x", low = 0, high = 1 })
  consideration[1] = nil
  option[2] = native.seal(consideration)
  utility[1] = native.seal(option)
  local problem
  local world <close> = wits.world { on_error = function(err) problem = err.cause end }
  local agent = world:spawn(wits.brain { blackboard = { x = 0 }, root = native.seal(utility) })
  local scores = {}
  for i = 0, SAMPLES do
    agent.x = i / SAMPLES
    world:tick(1)
    if problem then
      exit.refuse("%s: the curve fails at %g: %s", spec.where, agent.x, problem)
    end
    scores[i + 1] = agent:inspect().root.children[1].children[2].reasons[1].score
  end
  return scores
end

---@param x number
---@param y number
---@param attributes string
---@param words string
---@return string
local function text(x, y, attributes, words)
  return ('<text x="%g" y="%g" %s>%s</text>'):format(x, y, attributes,
    terminal.markup(formats.plain(words, CHARACTERS)))
end

---@param curve wits.graph.Curve
---@return string
local function plot(curve)
  local spec, points = curve.spec, {}
  for i, score in ipairs(sample(spec)) do
    points[i] = ("%g,%.1f"):format((i - 1) * WIDTH / SAMPLES, HEIGHT * (1 - score))
  end
  local out = {
    text(0, -26, 'font-weight="bold"', curve.owner),
    text(0, -10, "", spec.name or labels.show(spec.input)),
    ('<path d="M0 0H%dV%dH0ZM%d 0V%dM0 %dH%d" fill="none" stroke="#d5dae0"/>')
      :format(WIDTH, HEIGHT, WIDTH // 2, HEIGHT, HEIGHT // 2, WIDTH),
    ('<polyline points="%s" fill="none" stroke="#1f6fd0" stroke-width="2"/>')
      :format(table.concat(points, " ")),
    text(WIDTH / 2, HEIGHT + 31, 'text-anchor="middle" fill="#66707a"', labels.curve(spec)),
  }
  for _, share in ipairs { 0, 0.5, 1 } do
    out[#out + 1] = text(share * WIDTH, HEIGHT + 15, 'text-anchor="middle"',
      ("%.6g"):format(spec.low + share * (spec.high - spec.low)))
    out[#out + 1] = text(-6, HEIGHT * (1 - share) + 4, 'text-anchor="end"', labels.show(share))
  end
  return table.concat(out, "\n")
end

---@param chosen wits.cli.FoundBrain[]
---@return string? svg nil if they have no curves
return function(chosen)
  local curves = {}
  for _, found in ipairs(chosen) do
    if found.root then
      gather(assert(native.unseal(found.root)), found.label, "", curves)
    end
  end
  local width = math.min(#curves, COLUMNS) * CELL_WIDTH
  local height = (#curves + COLUMNS - 1) // COLUMNS * CELL_HEIGHT
  local out = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" '
      .. 'font-family="Helvetica, Arial, sans-serif" font-size="11" fill="#1c2127">')
      :format(width, height, width, height),
    '<rect width="100%" height="100%" fill="white"/>',
  }
  for i, curve in ipairs(curves) do
    out[#out + 1] = ('<g transform="translate(%d %d)">\n%s\n</g>'):format(
      (i - 1) % COLUMNS * CELL_WIDTH + LEFT, (i - 1) // COLUMNS * CELL_HEIGHT + TOP, plot(curve))
  end
  return curves[1] and table.concat(out, "\n") .. "\n</svg>\n"
end
