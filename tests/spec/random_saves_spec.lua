-- WITS_SEEDS=5000 plays that many games, and WITS_SEEDS=70-70 plays one again.
local brains = require "tests.spec.support.brains"
local games = require "tests.spec.support.games"
local saves = require "tests.spec.support.saves"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local TICKS = 20
local LASTING = [[act action host wait sequence select priority parallel random switch guard invert
  succeed fail loop until_fail retry cooldown timeout delay once resumable uninterruptible scope
  slot learner utility htn planner desires machine]]

local function features_with(...)
  local features = { always = { "in steps", ... } }
  for _, feature in ipairs(brains.features) do
    features[#features + 1] = feature ~= "plans" and feature or nil
  end
  return features
end

-- The game compiled anew, with nobody in its world.
local function empty(setting, path)
  return brains.start(wits, { seed = setting.seed, features = setting.features,
    source = setting.source, crowd = {} }, path)
end

local function offered(run)
  local all = { table.unpack(run.brains) }
  for _, item in ipairs(run.items) do
    all[#all + 1] = type(item) ~= "string" and item or nil
  end
  return all
end

local function reopened(run, setting, path)
  local bytes, again = run.world:save(), empty(setting, path)
  local _, report = assert(again.world:load(bytes, offered(again)))
  assert.same({ restarted = {}, dropped = {} }, report)
  assert.equal(run.world:hash(), again.world:hash())
  assert(again.world:save() == bytes, "the same state gave other bytes")
  again.dice = run.dice
  -- A table that no act of the world has used yet is no part of its save.
  for _, name in ipairs { "steady", "fickle" } do
    again.items[name]:load(run.items[name]:save())
    again.items[name]:freeze(run.items[name]:info().frozen)
  end
  return again
end

-- A loaded `self:await` explains itself only once it has tested its condition again.
local function shown(run, setting)
  local lines = games.all_that_shows(run)
  for _ = 1, setting.source:find "self:await" and #run.world:agents() or 0 do
    table.remove(lines, #lines - 1)
  end
  return lines
end

local function note_running(act, kinds)
  kinds[act.kind] = kinds[act.kind] or act.status == "running" or nil
  for _, child in ipairs(act.children or {}) do
    note_running(child, kinds)
  end
end

-- Adds to the set `kinds` those that were running in a save.
local function goes_on_alike(setting, kinds)
  local path = stage.paths[setting.seed % 3 + 1]
  local steady, shaken = brains.start(wits, setting, path), brains.start(wits, setting, path)
  for tick = 1, TICKS do
    steady:tick()
    shaken:tick()
    games.agree(shown(steady, setting), shown(shaken, setting), "tick " .. tick)
    if (tick + setting.seed) % 3 == 0 then
      for _, agent in ipairs(shaken.world:agents()) do
        note_running(agent:inspect().root, kinds)
      end
      shaken = reopened(shaken, setting, path)
    end
  end
end

local function played(setting, ticks)
  local run = brains.start(wits, setting)
  for _ = 1, ticks do
    run:tick()
  end
  return run
end

describe("random brains that are saved", function()
  it("go on in a new world to the same story and hash", function()
    local kinds = {}
    local function play(setting) goes_on_alike(setting, kinds) end
    games.for_games(15, features_with(), { 5, 3, 1 }, play)
    games.for_games(10, features_with("plans"), { 5, 3, 1 }, play)
    games.for_games(8, features_with("scripts", "slots", "hosts"), { 5, 3, 1 }, play)
    games.for_games(1, features_with("churn"), { 70, 7, 1 }, play)
    for kind in (os.getenv "WITS_SEEDS" and "" or LASTING):gmatch "%S+" do
      assert(kinds[kind], "no save has caught a running " .. kind)
    end
  end)

  it("go on in scripts that have been edited at random, alike on every path", function()
    games.for_games(10, features_with(), { 5, 3, 1 }, function(setting)
      local bytes, stories = played(setting, 6).world:save(), {}
      setting.source = saves.edit(setting.source, setting.seed)
      for i, path in ipairs { "plain", "tuned" } do
        local run = empty(setting, path)
        assert(run.world:load(bytes, offered(run)))
        stories[i] = {}
        for _ = 1, 8 do
          run:tick()
          local lines = games.all_that_shows(run)
          table.move(lines, 1, #lines, #stories[i] + 1, stories[i])
        end
      end
      games.agree(stories[1], stories[2], "plain and tuned")
    end)
  end)

  it("are refused, or run, whichever bytes are changed under a mended checksum", function()
    games.for_games(4, brains.features, { 2, 1, 1 }, function(setting)
      local run = played(setting, 6)
      local bytes = run.world:save()
      for _ = 1, 60 do
        local before = run.world:hash()
        local damaged = saves.flip(bytes, run.dice:roll(#bytes - 8), 1 << run.dice:roll(8) - 1)
        if run.world:load(saves.mend(damaged), offered(run)) then
          for _ = 1, 3 do
            pcall(run.tick, run)
            pcall(games.all_that_shows, run)
          end
        else
          assert.equal(before, run.world:hash())
        end
      end
    end)
  end)
end)
