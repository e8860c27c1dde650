local colony = require "colony"
local creatures = require "creatures"
local hold = require "hold"
local land = require "land"
local wits = require "wits"
local work = require "work"

local vec = wits.vec
local GEM = land.find(vec(), "$")[1]

-- A colony of one hold: its world, its board, the hold and the dwarves.
local function start(seed, path)
  local play = colony(1):start { seed = seed, world = { tick_path = path } }
  local home = play.game[1]
  return play.world, play.world:board(), home, play.world:near(home, 99, { tag = "dwarf" })
end

local function run(world, seconds, each)
  for _ = 1, seconds * 10 do
    world:tick(0.1)
    if each then each() end
  end
end

local function run_until(world, seconds, holds)
  for _ = 1, seconds * 10 do
    world:tick(0.1)
    local found = holds()
    if found then return found end
  end
  error("it did not happen in time")
end

local function withdraw_orders(world)
  run(world, 0.1)
  for _, job in ipairs(world:board():jobs()) do
    world:board():cancel(job)
  end
end

local function first(list, fits)
  for _, item in ipairs(list) do
    if fits(item) then return item end
  end
end

local function is_doing(dwarf, act)
  return dwarf:why():find("^[%w_/]*" .. act .. " runs") ~= nil
end

describe("the colony", function()
  it("gets every order done, shares the work, and leaves no dwarf without an act", function()
    for seed = 1, 3 do
      local world, board, home, dwarves = start(seed)
      run(world, 120, function()
        for _, dwarf in ipairs(dwarves) do
          assert(dwarf:why():find "^[%w_/]+ runs", dwarf:why())
        end
      end)
      for _, at in ipairs((land.find(vec(), "xot$"))) do
        assert.equal("air", (world:map():get(at)))
      end
      assert.is_nil(first(board:jobs(), function(job) return job.kind == "mine" end))
      assert.same({}, world:near(home, 99, { tag = { "goblin", "lump" } }))
      -- The plan has 9 cells of ore, and 38 in all to mine; the cave-in adds one.
      assert.same({ 9, 2, 2, 5 }, { home.ore, home.traps, home.axes, home.iron })
      assert.equal(39 + 9 + 2 + 2 + 3, home.done)
      for _, dwarf in ipairs(dwarves) do
        assert(dwarf.dug >= 2 and dwarf.dug <= 39 / 2, dwarf.name .. " dug " .. dwarf.dug)
      end
    end
  end)

  it("has dwarves that walk, jump, climb and fall, a bat that flies, and five needs", function()
    local world, _, home, dwarves = start(1)
    local all, seen = { world:near(home, 99, { tag = "bat" })[1], table.unpack(dwarves) }, {}
    run(world, 120, function()
      for _, agent in ipairs(all) do
        local why = agent:why()
        seen[agent:brain().name .. " " .. (why:match "by a (%a+)" or "")] = true
        seen[why:match ", as (%a+)" or why:match "(%a+) runs: it has no job" or ""] = true
      end
    end)
    for _, wanted in ipairs { "dwarf walk", "dwarf jump", "dwarf climb", "dwarf fall", "bat flight",
      "hunger", "tiredness", "fear", "boredom", "loneliness", "wander", "play" } do
      assert(seen[wanted], "never seen: " .. wanted)
    end
  end)

  it("sends a miner that a raid has interrupted back to its job", function()
    local world, board, home, dwarves = start(1)
    local miner = run_until(world, 20, function()
      return first(dwarves, function(dwarf) return is_doing(dwarf, "dig") end)
    end)
    local job = miner:job()
    local foe = world:spawn(creatures.goblin, { pos = miner.pos, home = home, health = 20 })
    board:post(work.guard, { foe = foe, hold = home }, { priority = "urgent" })
    run(world, 0.1)
    assert.equal("guard", miner:job().kind)
    run_until(world, 30, function() return job.state == "done" end)
    assert.equal(miner, job.worker)
    assert.is_false(foe:alive())
  end)

  it("lets a gem that is walled in sink, and mines it once a tunnel reaches it", function()
    local world, board, _, dwarves = start(1)
    run(world, 0.1)
    local gem = first(board:jobs(), function(job) return job.at == GEM end)
    assert.equal("high", gem.priority)
    run(world, 69, function()
      assert.is_nil(first(dwarves, function(dwarf) return dwarf:job() == gem end))
    end)
    assert.matches("eventually, down from high; %d+ times the cost", board:why(gem))
    run_until(world, 50, function() return gem.state == "running" end)
    assert.equal("high", gem.priority)
    run_until(world, 20, function() return world:map():get(GEM) == "air" end)
  end)

  it("turns a builder back when its iron is taken away", function()
    local world, _, _, dwarves = start(1)
    local builder = run_until(world, 60, function()
      return first(dwarves, function(dwarf)
        return dwarf.iron > 0 and dwarf:job() and dwarf:job().kind == "build"
      end)
    end)
    builder.home.iron, builder.iron = builder.home.iron + 1, 0
    run(world, 0.1)
    assert.matches("^build/fetch_iron", builder:why())
  end)

  it("has a builder put its iron back when the order is withdrawn", function()
    local world, board, home, dwarves = start(1)
    withdraw_orders(world)
    home.iron = 1
    local order = board:post(work.build, { at = land.find(vec(), "T")[1], hold = home })
    run_until(world, 20, function() return order.worker and order.worker.iron == 1 end)
    board:cancel(order)
    run_until(world, 20, function() return home.iron == 1 end)
    assert.is_nil(first(dwarves, function(dwarf) return dwarf.iron > 0 end))
  end)

  for how, interrupt in pairs {
    dies = function(dwarf) creatures.kill(dwarf) end,
    ["is pre-empted"] = function(dwarf)
      dwarf.fear = 100
      dwarf:world():tick(0.1)
    end,
  } do
    it("frees a hauler's job and its lump in the tick in which it " .. how, function()
      local world, board, _, dwarves = start(1)
      local hauler = run_until(world, 60, function()
        return first(dwarves, function(dwarf) return is_doing(dwarf, "pick_up") end)
      end)
      local job = hauler:job()
      assert.same({ hauler }, world:reserved_by(job.item))
      interrupt(hauler)
      assert.same({}, world:reserved_by(job.item))
      assert.not_equal("running", job.state)
      run_until(world, 90, function() return not board:job(job) end)
      assert.equal("done", job.state)
    end)
  end

  it("does one reachable order as soon as ever, among hundreds that are not", function()
    local function seconds_with(buried)
      local world, board, home = start(1)
      withdraw_orders(world)
      for i = 1, buried do
        board:post(work.mine, { at = vec(i % 10 + 1, 0, 0), hold = home }, { priority = "urgent" })
      end
      local job = board:post(work.mine, { at = vec(10, 0, 7), hold = home }, { priority = "low" })
      run_until(world, 20, function() return job.state == "done" end)
      return world:now()
    end
    assert.equal(seconds_with(0), seconds_with(500))
  end)

  it("plays the same on the plain and the tuned path", function()
    local plain, tuned = start(2, "plain"), start(2, "tuned")
    run(plain, 120, function()
      tuned:tick(0.1)
      assert(plain:hash() == tuned:hash(), "they part at " .. plain:now())
    end)
  end)

  it("fits a terminal of 80 by 24, with room for notes", function()
    local play = colony(1):start()
    for _ = 1, 12 do
      run(play.world, 10)
      assert.is_true(#play:lines() <= 20)
      for line in play:picture():gmatch "[^\n]+" do
        assert(#line <= 80, line)
      end
    end
  end)
end)

describe("the colony, with deaths, cancellations and cave-ins,", function()
  local DT, TROUBLE_ENDS, LATEST = 0.5, 100, 400
  local ORDERS = { mine = true, haul = true, build = true, craft = true, guard = true }

  local function make_trouble(game)
    local draw, dwarves = game.dice:random(40), game.dwarves
    local dwarf, jobs = dwarves[game.dice:random(#dwarves)], draw <= 3 and game.board:jobs() or {}
    local job = jobs[game.dice:random(math.max(1, #jobs))]
    if draw == 4 and #dwarves > 2 and game.dice:random(2) == 1 then
      creatures.kill(dwarf)
    elseif draw == 5 and #dwarves > 2 then
      hold.cave_in(game.home, dwarf.pos + vec(game.dice:random(-3, 3), 0, 0))
    elseif draw == 1 and job or draw == 2 and dwarf:job() then
      job = draw == 2 and dwarf:job() or job
      game.cancelled[job] = game.board:cancel(job)
    end
  end

  -- Each lump and each job has one holder at most, and all the iron that was mined is somewhere.
  local function audit(game)
    local world, home = game.world, game.home
    local lumps, held = world:near(home, 99, { tag = "lump" }), {}
    local iron = #lumps + home.iron + home.traps + home.axes
    game.dwarves = world:near(home, 99, { tag = "dwarf" })
    for _, dwarf in ipairs(game.dwarves) do
      local job = dwarf:job()
      assert(not held[job] and dwarf.iron >= 0, "a job is held twice")
      held[job or dwarf], iron = true, iron + dwarf.iron
    end
    for _, lump in ipairs(lumps) do
      local holders = world:reserved_by(lump)
      assert(#holders == 0 or #holders == 1 and holders[1]:job().item == lump, "a stray claim")
    end
    assert(home.iron >= 0 and iron == home.ore, "iron was lost or made")
    -- Ids count from 1, so no job goes unseen.
    for job in function() return (game.board:job(#game.seen + 1)) end do
      game.seen[#game.seen + 1] = { job = job, kind = job.kind }
    end
  end

  -- By searches of its own, and not by asking the board.
  local function can_be_done(game, job)
    local function leads(dwarf, place, next_to)
      return not place
        or game.world:map():path(dwarf, place, { mover = creatures.LEGS, next_to = next_to })
    end
    return first(game.dwarves, function(dwarf)
      if job.kind == "build" or job.kind == "craft" then
        local gets_iron = dwarf.iron > 0 or game.home.iron > 0 and leads(dwarf, game.home)
        return gets_iron and leads(dwarf, job.at)
      elseif job.kind == "haul" then
        return leads(dwarf, job.item, true) and leads(dwarf, game.home)
      end
      return leads(dwarf, job.kind == "mine" and job.at or job.kind == "guard" and job.foe, true)
    end)
  end

  local function undone(game)
    return first(game.board:jobs(), function(job)
      return ORDERS[job.kind] and can_be_done(game, job)
    end)
  end

  local function play(seed)
    local game = { seen = {}, cancelled = {} }
    game.world, game.board, game.home, game.dwarves = start(seed)
    game.dice = game.world:spawn(wits.brain {})
    local world = game.world
    repeat
      if world:now() < TROUBLE_ENDS and #game.dwarves > 0 then make_trouble(game) end
      world:tick(DT)
      audit(game)
      if world:now() >= LATEST and undone(game) then error(game.board:why(undone(game))) end
    until world:now() > TROUBLE_ENDS and world:now() % 10 == 0 and not undone(game)
    local done = 0
    for _, seen in ipairs(game.seen) do
      local state = ORDERS[seen.kind] and seen.job.state
      assert(state ~= "failed" and (state ~= "cancelled" or game.cancelled[seen.job]), "a lost job")
      done = done + (state == "done" and 1 or 0)
    end
    assert(done == game.home.done and #game.seen >= 32, "the orders do not add up")
    world:close()
  end

  it("loses no job or iron, holds none twice, and ends every job that can be reached", function()
    for seed = 1, tonumber(os.getenv "WITS_SEEDS" or os.getenv "WITS_SANITIZED" and 10 or 200) do
      local fine, problem = pcall(play, seed)
      assert(fine, ("seed %d: %s"):format(seed, problem))
    end
  end)
end)
