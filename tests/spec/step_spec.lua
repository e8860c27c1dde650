local native = require "wits.native"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local log, note
before_each(function() log, note = stage.log() end)

local function script(fn, keys)
  return stage.once(wits.act("a", fn), keys)
end

-- Carries a play on in a new world, with the act `edited` in place of its own.
local function reopen(play, edited, keys)
  local next_play = edited and script(edited, keys) or stage.once(nil)
  assert(next_play.world:load(play.world:save(), edited and next_play.brain or play.brain))
  next_play.agent = next_play.world:agents()[1]
  return next_play
end

describe("a step", function()
  it("runs its function, which may wait, and returns all its results", function()
    local play = script(function(self)
      note(self:step("look", function()
        self:wait(1)
        return 1, nil, self:step("inner", function() return "x" end), nil
      end))
    end)
    assert.same({ 2 }, play:when("=> success", 3))
    assert.same({ "1 nil x nil" }, log)
  end)

  it("runs again in the act's next run", function()
    local act = wits.act("a", function(self) self:step("s", function() note "ran" end) end)
    stage.forever(act):ticks(2)
    assert.same({ "ran", "ran" }, log)
  end)

  it("is over once an error has left it", function()
    script(function(self)
      pcall(self.step, self, "s", error)
      self:defer(note)
    end):tick()
    assert.same({ "success" }, log)
  end)

  it("is refused when it is misused", function()
    local function nothing() end
    for words, misuse in pairs {
      ['"s" is used twice'] = function(self) self:step("s", nothing) self:step("s", nothing) end,
      ['"t" is used twice'] = function(self)
        self:step("t", function() self:step("t", nothing) end)
      end,
      ['inside the step "s"'] = function(self)
        self:step("s", function() self:defer(nothing) end)
      end,
      ["name must be a string"] = function(self) self:step(1, nothing) end,
      ["must be a function"] = function(self) self:step("s") end,
      ["no arguments"] = function(self) self:step("s", nothing, 1) end,
      ["script's own"] = function(self) coroutine.wrap(self.step)(self, "s", nothing) end,
    } do
      local play = script(misuse)
      play:tick()
      play:reported(words)
    end
    local agent = script(nothing).agent
    stage.refuses(function() agent:step("s", nothing) end, "only inside a coroutine act")
  end)

  it("is refused by a save, by its name, if a result is not plain data", function()
    local play = script(function(self)
      self:step("choose", function() return print end)
      self:wait(5)
    end)
    play:tick()
    stage.refuses(function() play.world:save() end, "a: steps.choose[1]", "function")
  end)
end)

describe("a loaded coroutine", function()
  -- Each kind of wait, in and out of steps, with an inner coroutine and a host act.
  local function errand()
    local haggle = wits.act("haggle", function(self, offers)
      self:defer(function(reason) note("haggle", reason) end)
      for i = 1, offers do
        self:step("offer " .. i, function()
          self:wait(1.5)
          self.gold = self.gold - 1
        end)
      end
    end)
    return wits.brain {
      blackboard = { gold = 10, open = false },
      restart = false,
      root = wits.act("errand", function(self)
        local _ <close> = setmetatable({}, { __close = function() note "closed" end })
        local price, goods = self:step("ask", function()
          self:step("greet", function() note("hello", self:now()) self:after(4, "reply", 7) end)
          local heard = self:step("hear", function() return self:receive("reply", 9) end)
          return heard, { "egg" }
        end)
        self:defer(function(reason) note("errand", reason, self.gold) end)
        self:step("queue", function() self:await "open" end)
        self:step("pause", function() self:yield() end)
        self:step("buy", function()
          note(self:run(wits.sequence { wits.wait(2), haggle(2), wits.host "pay" (price) }))
        end)
        self:wait(2)
        note(goods[1], self:now())
      end),
    }
  end

  local function new_world(path)
    local world = wits.world { tick_path = path }
    world:provide("pay", wits.act("part", function(self, price)
      self:wait(2)
      self.gold = self.gold - price
    end))
    return world
  end

  local function advance(world, tick)
    world:agents()[1].open = tick >= 7
    world:tick(1)
  end

  -- The reply comes at 5, the shop opens at 7, buying begins at 8, and takes 2 + 2 * 2 + 2.
  local STORY =
    { "hello 1.0", "haggle success", "true", "egg 18.0", "closed", "errand success 1" }

  it("goes on to the same hash and story, whenever it is saved", function()
    for _, path in ipairs(stage.paths) do
      local world, hashes = new_world(path), {}
      log, note = stage.log()
      world:spawn(errand())
      for tick = 1, 20 do
        advance(world, tick)
        hashes[tick] = world:hash()
      end
      assert.same(STORY, log)

      log, note = stage.log()
      world = new_world(path)
      world:spawn(errand())
      for tick = 1, 20 do
        advance(world, tick)
        local bytes = world:save()
        assert.equal(hashes[tick], world:hash())
        for _ = 1, 2 do
          world = new_world(path)
          assert(world:load(bytes, errand()))
          assert.equal(hashes[tick], world:hash())
          assert.equal(bytes, world:save())
        end
      end
      assert.same(STORY, log)
    end
  end)

  it("cleans up once if it despawns before its next turn", function()
    for saved_at, expected in pairs {
      [2] = { "closed" },
      [6] = { "closed", "errand despawned 10" },
      [12] = { "haggle despawned", "closed", "errand despawned 9" },
    } do
      local world, loaded = new_world(), new_world()
      world:spawn(errand())
      for tick = 1, saved_at do
        advance(world, tick)
      end
      assert(loaded:load(world:save(), errand()))
      log, note = stage.log()
      loaded:despawn(loaded:agents()[1])
      loaded:tick(1)
      assert.same(expected, log)
    end
  end)

  it("cleans up once if its next turn cancels it", function()
    local play = stage.once(wits.timeout(1, wits.act("part", function(self)
      self:defer(note)
      self:wait(5)
    end)))
    play:tick()
    reopen(play):ticks(2)
    assert.same({ "cancelled" }, log)
  end)

  it("begins again at its top on the next tick, with its memory and its time left", function()
    local play = script(function(self)
      local memory = self:memory()
      memory.tops = (memory.tops or 0) + 1
      note(memory.tops)
      self:wait(4)
    end)
    play:ticks(2)
    local loaded = reopen(play)
    assert.equal(play.world:hash(), loaded.world:hash())
    assert.same({ "1" }, log)
    assert.same({ 3 }, loaded:when("=> success", 4))
    assert.same({ "1", "2" }, log)
  end)

  it("begins again only after the agents that the load replaces have cleaned up", function()
    local play = script(function(self)
      note "hum"
      self:defer(function() note "silence" end)
      self:run(wits.wait(5))
    end)
    play:tick()
    local bytes = play.world:save()
    assert.is_nil(play.world:load(bytes, play.brain, { migrate = error }))
    assert(play.world:load(bytes))
    assert.same({ "hum", "silence", "hum" }, log)
  end)

  it("starts a wait afresh if it is of another kind, or in another step", function()
    local play = script(function(self) self:step("nap", function() self:wait(2) end) end)
    play:tick()
    for ends_on, edited in pairs {
      [2] = function(self) self:step("nap", function() self:wait(7) end) end,
      [4] = function(self) self:step("doze", function() self:wait(3) end) end,
      [5] = function(self) self:step("nap", function() self:receive("bell", 4) end) end,
      [6] = function(self) self:step("nap", function() self:run(wits.wait(5)) end) end,
      [1] = function() end,
    } do
      assert.same({ ends_on }, reopen(play, edited):when("=> success", 8))
    end
  end)

  it("leaves behind an act that it no longer runs, and what that had reserved", function()
    local play = script(function(self)
      self:run(wits.act("part", function()
        assert(self:reserve(wits.vec(1, 2)))
        self:wait(9)
      end))
    end)
    play:tick()
    local loaded = reopen(play, function(self) self:wait(1) self:wait(9) end)
    loaded:tick()
    local other = wits.act("part", function(self) note(self:reserve(wits.vec(1, 2)) ~= nil) end)
    loaded.world:spawn(wits.brain { name = "other", root = other, restart = false })
    loaded:tick()
    assert.same({ "true" }, log)
  end)

  it("has an error on the way to its wait in its turn, with the traceback", function()
    local play = script(function(self) self:run(wits.wait(5)) end)
    play:tick()
    local loaded = reopen(play, function(self)
      self:defer(note)
      error "broken"
    end)
    assert.same({}, loaded.errors)
    assert.equal("error a => failure", loaded:tick())
    stage.mentions(loaded:reported("broken").traceback, "step_spec.lua")
    assert.same({ "error" }, log)
  end)

  it("still refuses the name of a step that ran inside a finished one", function()
    local play = script(function(self)
      self:step("outer", function() self:step("inner", os.clock) end)
      self:wait(1)
      self:step("inner", os.clock)
    end)
    play:tick()
    local loaded = reopen(play)
    loaded:tick()
    loaded:reported '"inner" is used twice'
  end)

  it("takes no turn of a budget to find its place", function()
    local brain = wits.brain {
      blackboard = { naps = 0 },
      root = wits.act("part", function(self)
        self:wait(self:id())
        self.naps = self.naps + 1
      end),
    }
    local world, loaded = wits.world { turn_budget = 2 }, wits.world { turn_budget = 2 }
    stage.crowd(world, brain, 6)
    stage.run(world, 4)
    assert(loaded:load(world:save(), brain))
    for _ = 1, 12 do
      world:tick(1)
      loaded:tick(1)
      assert.equal(world:hash(), loaded:hash())
    end
  end)
end)

describe("the log of rewinds", function()
  local function rewind_of(fn, ticks)
    local play = script(fn, { count = 0 })
    native.rewinds(play.world)
    play:ticks(ticks)
    assert(native.load_seamlessly(play.world))
    play:tick()
    local rewinds = native.rewinds(play.world)
    assert.same({ 1, 0 }, { #rewinds, #native.rewinds(play.world) })
    return rewinds[1]
  end

  local function line_of(fn, offset)
    local source = debug.getinfo(fn, "S")
    return source.short_src .. ":" .. source.linedefined + offset
  end

  it("finds no fault with effects in steps", function()
    local function tidy(self)
      self:step("count", function() self.count = self.count + 1 end)
      self:step("rest", function() self:run(wits.wait(5)) end)
    end
    local rewind = rewind_of(tidy, 1)
    assert.same({ method = "run", step = "rest", where = line_of(tidy, 2) }, rewind.saved)
    assert.same({ rewind.saved, false, false }, { rewind.reached, rewind.effects, rewind.strayed })
  end)

  it("tells of a key that is written, or an event that is emitted, again", function()
    assert.is_true(rewind_of(function(self) self.count = self:random() self:wait(5) end, 1).effects)
    assert.is_true(rewind_of(function(self) self:emit "shout" self:wait(5) end, 1).effects)
  end)

  it("names both lines when another wait is reached", function()
    local function two_waits(self)
      self:wait(1)
      self:wait(5)
    end
    local rewind = rewind_of(two_waits, 2)
    assert.same({ "a", line_of(two_waits, 2), line_of(two_waits, 1), true },
      { rewind.name, rewind.saved.where, rewind.reached.where, rewind.strayed })
  end)
end)
