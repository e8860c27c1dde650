local wits = require "wits"
local kit = require "wits.kit"

local KEYS = { aiming = false, ammo = 6, hunger = wits.need { rate = 1, default = 0 } }

local function complaint(act, how, keys)
  how = how or {}
  how.dt = how.dt or 1
  local passed, message = pcall(kit.check_cancels, act, keys or KEYS, how)
  assert.is_false(passed)
  return (message:match "^[^:]*cancel_check_spec.lua:%d+: kit.check_cancels:? (.*)")
end

local aim = wits.act("aim", function(self)
  self.aiming = true
  self:defer(function() self.aiming = false end)
  self:wait(3)
end)

describe("kit.check_cancels", function()
  it("cancels an act after each tick that it lasts, and counts those", function()
    assert.equal(3, kit.check_cancels(aim, KEYS, { dt = 1 }))
    assert.equal(0, kit.check_cancels(wits.set "ammo = 0", KEYS))
    assert.equal(4, kit.check_cancels(wits.host "walk", nil, { dt = 0.5, limit = 2 }))
  end)

  it("names the first tick that leaves a key changed", function()
    local careless = wits.sequence {
      wits.wait(2), wits.set "aiming = true", wits.wait(1), wits.set "aiming = false",
    }
    assert.equal("cancelled after tick 3, at 3 s: aiming is true, not false", complaint(careless))
  end)

  it("looks only at the keys that it is given", function()
    local shoot = wits.sequence { wits.set "ammo = ammo - 1", aim }
    assert.equal("cancelled after tick 1, at 1 s: ammo is 5, not 6", complaint(shoot))
    assert.equal(3, kit.check_cancels(shoot, KEYS, { dt = 1, restores = { "aiming" } }))
    assert.equal('restores: item 1: no key "aimng"; did you mean "aiming"?',
      complaint(shoot, { restores = { "aimng" } }))
  end)

  it("sees into tables, and the world's keys", function()
    local borrow = wits.act("borrow", function(self)
      self.bag[1], self:world().lent = "saw", true
      self:wait(1)
    end)
    assert.equal('cancelled after tick 1, at 1 s: bag is {[1] = "saw"}, not {}; '
      .. "world.lent is true, not false",
      complaint(borrow, { world = { blackboard = { lent = false } } }, { bag = {} }))
  end)

  it("finds a timer that is left, and passes what the engine releases", function()
    local function cook(tidy)
      return wits.token("oven", 1, wits.act("cook", function(self)
        self:reserve("flour", { capacity = 1 })
        self:after(5, "bell")
        self:defer(function() return tidy and self:stop_timer "bell" end)
        self:run(wits.host "stir")
      end))
    end
    assert.equal('cancelled after tick 1, at 1 s: it still has the timer "bell"', complaint(cook()))
    local held
    local function step(sim, tick, runs)
      held = runs and tick == 2 and require "wits.native".holdings(sim.agent) or held
    end
    assert.equal(2, kit.check_cancels(cook(true), KEYS, { dt = 1, limit = 2, step = step }))
    assert.same({ ['the timer "bell"'] = true, ['the token "oven"'] = true,
      ['a reservation of "flour"'] = true }, held)
  end)

  it("takes a brain for the keys, and lets the test play the game's part", function()
    local errand = wits.sequence { wits.host "walk", wits.set "ammo = 0", wits.wait(1) }
    local function step(sim, tick, runs)
      sim.agent.aiming = true
      return runs and tick == 4 and sim:finish "walk"
    end
    assert.equal("cancelled after tick 4, at 4 s: ammo is 0, not 6",
      complaint(errand, { step = step }, wits.brain { blackboard = KEYS }))
  end)

  it("asks the test's own check", function()
    local function check(sim, tick)
      assert.same({ "start aim", "cancelled aim" }, sim:story())
      return tick < 2, "the music plays on"
    end
    assert.equal("cancelled after tick 2, at 2 s: the music plays on",
      complaint(aim, { check = check }))
    assert.matches("tick 1, at 1 s: .*broken",
      complaint(aim, { check = function() error "broken" end }))
  end)

  it("refuses what it cannot check", function()
    assert.equal("takes an act, and a dt above 0; it has a dt of 0", complaint(aim, { dt = 0 }))
    assert.equal("takes an act, and a dt above 0; it has a brain", complaint(wits.brain {}))
  end)
end)
