local command = require "tests.spec.support.command"
local wits = require "wits"

local has = command.has

local function read(path)
  local stream <close> = assert(io.open(path, "rb"))
  return stream:read "a"
end

-- Tom gets one hungrier in each tick of a second, and eats for two seconds once he is past `limit`.
local function cat(changes)
  local parts = { limit = "3", meal = "2", greed = "1", ticks = "12", step = "" }
  for name, text in pairs(changes or {}) do
    parts[name] = text
  end
  return (([[
    local wits = require "wits"
    local eat = wits.act("eat", function(self) self:wait($meal) self.hunger = 0 end)
    local cat = wits.brain { name = "cat", blackboard = { name = "Tom", hunger = 0, mood = 0 },
      root = wits.priority { wits.guard("hunger > $limit", eat),
                             wits.set "hunger = hunger + $greed" } }
    local first = ...
    return wits.scene { dt = 1, ticks = $ticks,
      setup = function(world)
        world:spawn(wits.brain { name = "bowl" })
        return { tom = world:spawn(cat, { name = first }) }
      end,
      step = function(game, play) $step end }]]):gsub("%$(%a+)", parts))
end

describe("a scene's recording", function()
  local at = command.folder()

  local function record(changes, flags)
    at.write("cat.lua", cat(changes))
    local result = at.wits("run cat.lua --record cat.rec " .. (flags or ""))
    assert.same({ 0, "" }, { result.status, result.err })
    return result
  end

  local function replay_with(changes)
    at.write("cat.lua", cat(changes))
    local result = at.wits "replay cat.rec"
    assert.equal(1, result.status)
    return result.out
  end

  it("changes nothing in the play, and replays", function()
    assert.equal(record().out, at.wits "run cat.lua".out)
    assert.same({ out = "All 12 ticks match.\n", err = "", status = 0 }, at.wits "replay cat.rec")
  end)

  it("names the first tick, agent and key that an edit changes", function()
    record()
    assert.equal('The replay differs in tick 1: agent 2 (Tom): key "hunger" is 1.5 in the replay, '
      .. "but is 1 in the recording\n", replay_with { greed = "1.5" })
    has(replay_with { limit = "4" }, 'in tick 5: agent 2 (Tom): key "hunger" is 5 in the replay, '
      .. "but is unchanged in the recording\n"
      .. "  agent 2 (Tom): act priority/guard[1]/eat does not run")
    has(replay_with { step = "if play.ticks == 8 then play.world:despawn(game.tom) end" },
      'in tick 9: agent 2, of brain "cat", is not there in the replay, but is there')
    has(replay_with { step = "game.tom:random()" }, "in tick 1: agent 2 (Tom): its random stream")
    has(replay_with { ticks = "7" }, "in tick 8: the scene has ended in the replay, but goes on")
    has(replay_with { ticks = "13" }, "after tick 12: the scene goes on in the replay")
  end)

  it("sees any one key change in a quiet block, however many keys and agents it has", function()
    local function quiet(agents, change)
      at.write("quiet.lua", ([[
        local wits = require "wits"
        local keys = { at = wits.vec(), flag = false, word = "a" }
        for i = 1, 70 do keys["k" .. i] = 0 end
        local stone = wits.brain { name = "stone", blackboard = keys }
        return wits.scene { ticks = 4,
          setup = function(world)
            for _ = 2, %d do world:spawn(stone) end
            return world:spawn(stone)
          end,
          step = function(last, play) if play.ticks == 2 then %s end end }]])
          :format(agents, change))
    end
    local changes = { at = "wits.vec(0, 0, 1)", flag = "true", word = "'b'", k1 = "1", k9 = "1" }
    for _, agents in ipairs { 1, 8, 9 } do
      quiet(agents, "")
      assert.equal(0, at.wits "run quiet.lua --record quiet.rec".status)
      for key, value in pairs(changes) do
        quiet(agents, ("last.%s = %s"):format(key, value))
        has(at.wits "replay quiet.rec".out,
          ('tick 3: agent %d (stone): key "%s"'):format(agents, key))
      end
    end
  end)

  it("finds a changed timer by its hash, and tells where it shows", function()
    record({}, "--hash-every 1")
    local out = replay_with { meal = "3" }
    has(out, "differs by tick 5: agent 2 (Tom): the state of act priority/guard[1]/eat differs")
    has(out, 'It first shows in tick 7: agent 2 (Tom): key "hunger" is unchanged in the replay')
  end)

  it("keeps the seed, the number of ticks and the script's arguments", function()
    record({ step = "game.tom.mood = math.random() + game.tom:random()" },
      "--seed 7 --ticks 4 -- Kit")
    assert.equal("All 4 ticks match.\n", at.wits "replay cat.rec".out)
    has(at.wits "why cat.rec --agent kit".out, "Tick 4 (4 s), agent 2 (Kit)")
  end)

  it("holds what came from clocks, files, pipes and seeds, and touches none again", function()
    at.write("moods", "3\n4\n")
    record { step = [[
      math.randomseed()
      local sum = os.clock() + os.time() + os.date("*t").sec + math.random() + #os.getenv "PWD"
      for line in io.lines "moods" do sum = sum + tonumber(line) end
      local pipe <close> = io.popen "echo $$"
      game.tom.mood = sum + pipe:read "n" + (io.open "missing" and 1 or 0)
      assert(io.open("diary", "a")):write "purr":close()
      print "purr" io.write "purr\n"]] }
    assert(os.remove(at.path .. "/moods") and os.remove(at.path .. "/diary"))
    at.write("missing", "")
    assert.same({ out = "All 12 ticks match.\n", err = "", status = 0 }, at.wits "replay cat.rec")
    assert.is_nil(io.open(at.path .. "/diary"))
  end)

  it("holds the save that it began from", function()
    record({}, "--ticks 5 --save cat.save")
    assert.equal(0, at.wits "run cat.lua --load cat.save --record cat.rec".status)
    assert(os.remove(at.path .. "/cat.save"))
    assert.equal("All 7 ticks match.\n", at.wits "replay cat.rec".out)
  end)

  it("keeps every tick before a crash or an error", function()
    at.write("cat.lua", cat { step = "if play.ticks == 6 then os.exit(3) end" })
    assert.equal(3, at.wits "run cat.lua --record cat.rec".status)
    assert.same({ out = "All 6 ticks match.\nThe recording is cut short after tick 6.\n", err = "",
      status = 0 }, at.wits "replay cat.rec")
    at.refuses("why cat.rec --agent 2 --tick 7", "is cut short after tick 6, so it has no tick 7")
    at.write("cat.lua", cat { step = "assert(play.ticks < 3)" })
    assert.equal(2, at.wits "run cat.lua --record cat.rec".status)
    assert.equal("All 3 ticks match.\n", at.wits "replay cat.rec".out)
  end)

  for _, signal in ipairs { "TERM", "ABRT" } do
    it("keeps every tick before SIG" .. signal, function()
      at.write("cat.lua", cat { step = ([[if play.ticks == 6 then
        io.popen("kill -%s $PPID"):read "a" end]]):format(signal) })
      assert.not_equal(0, at.wits "run cat.lua --record cat.rec".status)
      has(at.wits "replay cat.rec".out, "All 6 ticks match.")
    end)
  end

  it("keeps every slow tick before a kill that cannot be caught", function()
    at.write("cat.lua", cat { step = [[if play.ticks == 5 then os.execute "sleep 0.02"
      elseif play.ticks == 6 then os.execute "kill -KILL $PPID" end]] })
    assert.not_equal(0, at.wits "run cat.lua --record cat.rec".status)
    has(at.wits "replay cat.rec".out, "All 6 ticks match.")
  end)

  it("explains any moment, inside a coroutine too", function()
    record()
    local out = at.wits "why cat.rec --tick 6 --agent Tom".out
    has(out, "Tick 6 (6 s), agent 2 (Tom): eat runs: hunger (4) > 3 is true")
    has(out, '\n  hunger = 4\n  mood = 0\n  name = "Tom"\n')
    assert.equal(out, at.wits "why cat.rec --tick=6 --agent=2".out)
    has(at.wits "why cat.rec --tick 0 --agent cat".out, "hunger = 0")
    at.refuses("why cat.rec --agent Jerry",
      'no agent "Jerry" at tick 12; there are 1 (bowl), 2 (Tom)')
    at.write("cat.lua", cat { limit = "4" })
    local edited = at.wits "why cat.rec --tick 6 --agent Tom"
    has(edited.err, "differs from the recording by tick 5")
    has(edited.out, "hunger = 5")
    assert.equal(1, edited.status)
  end)

  it("finds its scene from another folder, or is told where it is", function()
    at.write("game/cat.lua", cat())
    at.write("out/.keep", "")
    at.wits "run game/cat.lua --record out/cat.rec"
    assert(os.execute(("cd '%s' && mkdir moved && mv game out moved"):format(at.path)))
    assert.equal(0, at.wits "replay moved/out/cat.rec".status)
    assert(os.rename(at.path .. "/moved/game", at.path .. "/other"))
    at.refuses("replay moved/out/cat.rec", "the scene game/cat.lua, which is not there")
    assert.equal(0, at.wits "replay moved/out/cat.rec --scripts other/cat.lua".status)
  end)

  it("is compared with another", function()
    record()
    at.write("fat.lua", cat { limit = "4" })
    at.wits "run cat.lua --record short.rec --ticks 9 --hash-every 2"
    at.wits "run fat.lua --record fat.rec"
    assert.equal("All 9 ticks match.\ncat.rec goes on to tick 12.\n",
      at.wits "replay short.rec --against cat.rec".out)
    local result = at.wits "replay cat.rec --against fat.rec"
    has(result.out, 'differ in tick 5: agent 2: key "hunger" is unchanged in the first, but is 5')
    assert.equal(1, result.status)
  end)

  it("is refused when it is damaged, newer or something else", function()
    record()
    local bytes = read(at.path .. "/cat.rec")
    for message, damaged in pairs {
      ["this is not a Wits recording"] = "return 1",
      ["is cut short before it begins"] = bytes:sub(1, 30),
      ["in format 2, from a newer version"] = bytes:sub(1, 8) .. "\2" .. bytes:sub(10),
      ["fails its checksum"] = bytes:sub(1, 300) .. "?" .. bytes:sub(301),
      ["is damaged"] = bytes .. "x",
    } do
      at.write("bad.rec", damaged)
      at.refuses("replay bad.rec", message)
    end
    at.refuses("replay none.rec", "none.rec: No such file")
  end)

  it("is not begun by a mistake, which leaves the old one whole", function()
    record()
    at.write("none.lua", "return 1")
    at.refuses("run none.lua --record cat.rec", "--record needs a scene")
    at.refuses("run cat.lua --record cat.lua", "would write over cat.lua")
    at.refuses("run cat.lua --record no/cat.rec", "there is no folder")
    at.refuses("run cat.lua --record cat.rec --watch", "--watch")
    at.refuses("why cat.rec", "why takes a recording and an agent")
    assert.equal(0, at.wits "replay cat.rec".status)
  end)

  for _, game in ipairs { "guards -- nested", "survival -- scored", "ecosystem", "colony" } do
    it("replays the example " .. game, function()
      local name, arguments = game:match "^(%a+)(.*)"
      at.wits(("run '%s/examples/%s' --ticks 130 --record a.rec%s")
        :format(command.ROOT, name, arguments))
      assert.equal("All 130 ticks match.\n", at.wits "replay a.rec".out)
    end)
  end
end)

describe("a scene's recording in format 1", function()
  local at = command.folder()

  it("replays, with what the scene asked of the system", function()
    at.write("old.rec", read(command.ROOT .. "/tests/spec/fixtures/format-1-scene.rec"))
    at.write("cat.lua", cat { step = "if os.time() < 0 or math.random() > 2 then play:stop() end" })
    assert.same({ out = "All 12 ticks match.\n", err = "", status = 0 }, at.wits "replay old.rec")
    has(at.wits "why old.rec --tick 5 --agent Tom".out, "eat runs: hunger (4) > 3 is true")
  end)
end)

-- tests/unit/recording_test.c made it: two guards, and an intruder who comes a metre nearer in each
-- tick, to be 4 from Ada in tick 7.
describe("a game's recording in format 1", function()
  local at = command.folder()
  local bytes = read(command.ROOT .. "/tests/spec/fixtures/format-1.rec")
  local script = bytes:match "local wits = require 'wits' .-return guard"

  before_each(function() at.write("game.rec", bytes) end)

  it("replays with nothing else at hand", function()
    assert.same({ out = "All 12 ticks match.\n", err = "", status = 0 }, at.wits "replay game.rec")
    local out = at.wits "why game.rec --tick 8 --agent Ada".out
    has(out, "walk runs: dist (3) < 5 is true")
    has(out, "steps = 2")
    has(at.wits "why game.rec --tick 7 --agent Bram".out, "rest/play runs: dist (6) < 5 is false")
    at.refuses("why game.rec --agent guard", '"guard" may be any of 1 (Ada), 2 (Bram)')
  end)

  local function replay_with(old, new)
    at.write("edited/guard.lua", (script:gsub(old, new)))
    return at.wits "replay game.rec --scripts edited"
  end

  it("names the first key or call of the host that edited scripts change", function()
    assert.equal(0, replay_with("self.luck =", "print 'more' %0").status)
    has(replay_with("random%(9%)", "%0 + 1").out, 'in tick 1: agent 1 (Ada): key "luck"')
    has(replay_with("roll%(6", "roll(8").out, "in tick 1: agent 1 (Ada): the replay calls the host "
      .. 'function "roll" with other arguments than the recording')
    has(replay_with("< 5", "< 6").out,
      'in tick 6: agent 1 (Ada): the replay updates the host act "walk"')
    has(replay_with("dist", "gap").out,
      "before the first tick: the game's call of wits_set_numbers fails")
  end)

  it("refuses edited scripts that do not load, or are not there", function()
    at.write("edited/guard.lua", "return (")
    at.refuses("replay game.rec --scripts edited", "guard.lua:1:")
    at.refuses("replay game.rec --scripts .", "has none of the scripts")
  end)

  it("runs its scripts in the sandbox", function()
    has(replay_with("^", "os.remove 'game.rec' ").err, "os")
    assert.equal(bytes, read(at.path .. "/game.rec"))
  end)
end)

describe("the C API", function()
  -- These only read, or make or end a world or a recording.
  local UNRECORDED = [[
    init_world_def version world_create world_destroy last_error now hash brain_tick_path alive
    agents
    host_id why get get_number get_numbers get_vecs squad_of squad_members squad_get formation_place
    init_job_def get_job_def job_of why_job next_job_ending reserved_by unreserved save_qtable near
    find_domain find_squad find_fact make_plan assign get_path start_recording stop_recording
    compare overlay]]

  it("has an entry in recordings for each function that changes a world", function()
    local kinds, missing = read(command.ROOT .. "/src/persist/tape.h"), {}
    local header = read(command.ROOT .. "/src/include/wits/wits.h")
    for name in header:gmatch "\nWITS_API [^(]*wits_([%w_]+)%(" do
      local word = name .. "%f[^%w_]"
      missing[#missing + 1] =
        not (kinds:find("wits_" .. word) or UNRECORDED:find("%s" .. word)) and name or nil
    end
    assert.same({}, missing)
  end)
end)

describe("world:compare", function()
  local guard = wits.brain { name = "guard", open = true,
    blackboard = { health = 100, pos = wits.vec(), bag = {}, alert = false },
    root = wits.priority { wits.guard("alert", wits.wait(5):named "search"),
                           wits.wait(9):named "rest" } }

  -- Two worlds of two guards, the second on the plain path. `change` is done to the second.
  local function compare(change)
    local worlds = {}
    for i, path in ipairs { "tuned", "plain" } do
      worlds[i] = wits.world { tick_path = path, blackboard = { alarm = false } }
      worlds[i]:squad { members = { worlds[i]:spawn(guard), worlds[i]:spawn(guard) } }
      worlds[i]:tick(1)
    end
    change(worlds[2], worlds[2]:agents()[2], worlds[1])
    local difference = worlds[1]:compare(worlds[2])
    assert.equal(worlds[1]:hash() == worlds[2]:hash(), difference == nil)
    return difference
  end

  it("finds nothing in worlds that are alike", function()
    assert.is_nil(compare(function(_, agent) agent.health = 100.0 end))
  end)

  it("names the agent and the key", function()
    assert.same({ agent = 2, key = "health", count = 1, others = {},
      message = 'agent 2 (guard): key "health" is 100 in this world, but is 30 in the other' },
      compare(function(_, agent) agent.health = 30 end))
    assert.equal("bag", compare(function(_, agent) agent.bag.gold = 1 end).key)
    has(compare(function(_, agent) agent.title = "sir" end).message,
      'is unset in this world, but is "sir"')
    has(compare(function(_, agent, first)
      first:agents()[2].health, agent.health = 0.3, 0.1 + 0.2
    end).message, "0.30000000000000004")
  end)

  it("names an act where no key differs", function()
    local difference = compare(function(world, agent, first)
      agent.alert = true
      world:tick(1)
      first:tick(1)
      agent.alert = false
    end)
    assert.same({ 2, "priority/guard[1]/search" }, { difference.agent, difference.path })
  end)

  it("finds all else that a hash covers", function()
    has(compare(function(world) world.alarm = true end).message, 'the world\'s key "alarm"')
    has(compare(function(world) world:squads()[1].spacing = 9 end).message,
      'squad 1: key "spacing"')
    has(compare(function(world) world:tick(1) end).message, "the time is 1 in this world, but is 2")
    has(compare(function(world) world:spawn(guard) end).message, "agent 3")
    has(compare(function(_, agent) agent:send "hi" end).message, "events on their way")
    assert.is_true(compare(function(world) world:set_map(wits.grid { "." }) end).hashed)
  end)

  it("refuses what is no world", function()
    assert.error_matches(function() wits.world():compare(1 --[[@as any]]) end, "must be a world")
  end)
end)
