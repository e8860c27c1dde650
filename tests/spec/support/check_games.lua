-- Usage: wits run check_games.lua -- ROOT GAMES
-- Checks seeded random games, plays them, and fails if an act that was called unreachable starts.
-- Prints how many such acts there were. It writes game.lua in the current folder.
local root, games = ...
package.path = root .. "/?.lua;" .. package.path

local Scripts = require "wits.cli.check.scripts"
local brains = require "tests.spec.support.brains"
local examine = require "wits.cli.check.examine"
local grammar = require "tests.spec.support.grammar"
local native = require "wits.native"
local wits = require "wits"

local TICKS = 40

-- An error is no way to fail, as far as the checks go.
local function setting_of(seed)
  local dice, features = grammar.dice(seed * 7), {}
  for _, feature in ipairs(brains.features) do
    features[feature] = feature ~= "errors" and feature ~= "churn" and dice:roll(3) == 1 or nil
  end
  features.slots = not features.plans and features.slots or nil -- a planner renames its slots
  local source = brains.source(seed, features)
  -- Conditions bear on each other more often when most of them test one key.
  source = seed % 2 == 0 and source:gsub('"[bc] ([<>=~]+ )', '"a %1') or source
  return { seed = seed, features = features, source = source, crowd = { 8, 8, 8 } }
end

-- The acts that are said never to start, as "brain path", with their findings.
local function claims_about(run, source)
  local file = assert(io.open("game.lua", "w"))
  file:write(source):close()
  local found, claims = {}, {}
  for i, brain in ipairs(run.brains) do
    found[i] = { brain = brain }
  end
  local others = { worlds = {}, kinds = {} }
  for _, finding in ipairs((examine(found, others, Scripts.around "game.lua"))) do
    claims[#claims + 1] = finding.never and finding
  end
  return claims
end

local count = 0
for seed = 1, tonumber(games) do
  local setting = setting_of(seed)
  native.cover()
  local run = brains.start(wits, setting)
  local claims, started = claims_about(run, setting.source), {}
  for _ = 1, TICKS do
    run:tick()
  end
  for _, tally in ipairs(native.coverage()) do
    local id = tally.where .. " " .. tally.path
    started[id] = started[id] == nil and tally.starts > 0 or started[id] and tally.starts > 0
  end
  for _, claim in ipairs(table.concat(run.log, "\n"):find " error " and {} or claims) do
    local act = claim.never
    if started[act.spec.where .. " " .. act.path] then
      error(("seed %d: %s starts, but %s: %s"):format(seed, act.path, claim.place, claim.message))
    end
    count = count + 1
  end
  run.world:close()
end
print(count)
