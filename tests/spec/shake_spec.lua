local command = require "tests.spec.support.command"

local at, has = command.folder(), command.has

-- The body of the coroutine begins on line 3.
local function shake(body, test, flags)
  at.write("a_spec.lua", [[
local wits, kit, calls = require "wits", require "wits.kit", 0
local shoot = wits.act("shoot", function(self)
]] .. body .. [[

end)
describe("a sentry", function()
  it("shoots", function()
]] .. (test or [[
    local sim = kit.simulate(shoot, { ammo = 6 }, { dt = 1 })
    repeat sim:tick() until sim:status() == "success"
    assert.same({ "start shoot", "success shoot" }, sim:story())
]]) .. "end) end)")
  return at.wits("test a_spec.lua --shake " .. (flags or ""))
end

local function passes(result, line)
  has(result.out, "\nShake: " .. line .. " changed no test.\n")
  assert.same({ 0, "" }, { result.status, result.err })
end

describe("wits test --shake", function()
  it("names the coroutine and the wait that an effect comes before", function()
    local result = shake "self.ammo = self.ammo - 1\nself:wait(2)"
    has(result.out, "1 success / 0 failures")
    has(result.out, '\na_spec.lua:4: the coroutine "shoot" does not resume in self:wait\n')
    has(result.out, "Put each effect that comes before the wait in self:step")
    has(result.out, 'In "a sentry shoots" (a_spec.lua:7), the story changes at tick 2')
    assert.equal(1, result.status)
  end)

  it("passes it once the effect is in a step, or after the wait", function()
    passes(shake 'self:step("fire", function() self.ammo = self.ammo - 1 end)\nself:wait(2)',
      "3 loads and 3 reloads")
    passes(shake "self:wait(2)\nself.ammo = self.ammo - 1", "3 loads and 3 reloads")
  end)

  it("finds an event that is emitted again, and a second wait", function()
    has(shake 'self:emit "bang"\nself:wait(2)'.out, "repeats an effect")
    local out = shake "self:wait(1)\nself:wait(1)".out
    has(out, 'a_spec.lua:4: the coroutine "shoot"')
    has(out, "does not come back to this wait")
  end)

  it("finds a loop that loses its count, though the test would then never end", function()
    local out = shake "for _ = 1, 2 do\nself:wait(1)\nend".out
    has(out, 'a_spec.lua:4: the coroutine "shoot"')
    has(out, "Put each turn of a loop in self:step")
  end)

  it("finds an effect that only an assertion sees", function()
    local out = shake("calls = calls + 1\nself:wait(2)",
      "kit.simulate(shoot, {}, { dt = 1 }):tick(3) assert.equal(1, calls)").out
    has(out, 'a_spec.lua:4: the coroutine "shoot"')
    has(out, "it fails: a_spec.lua:8: Expected objects to be equal")
  end)

  it("keeps a test's handles, tables and host acts, and runs no clean-up of its own", function()
    passes(shake("self:defer(function() calls = calls + 1 end)\nself:run(wits.host 'walk')", [[
      local map, bag = wits.grid { "...", "..." }, { math.random() }
      local sim = kit.simulate(shoot, { bag = {} }, { world = { map = map } })
      local squad, board = sim.world:squad { members = { sim.agent } }, sim.world:board()
      sim.agent.bag = bag
      sim:tick(3)
      assert(sim.agent.bag == bag and sim.agent:squad() == squad and sim.world:map() == map)
      assert(squad.leader == sim.agent and #board:jobs() == 0 and calls == 0)
      sim:finish "walk"
      sim:tick()
      assert.same({ "start shoot", "start walk", "success walk", "success shoot" }, sim:story())
      assert.equal(1, calls)
    ]]), "4 loads and 4 reloads")
  end)

  it("shakes a plain world, and says which it could not", function()
    local result = shake("self:wait(2)", [[
      local plain, odd = wits.world(), wits.world { blackboard = { tools = {} } }
      plain:spawn(wits.brain { root = shoot })
      odd.tools.saw = print
      plain:tick(1) plain:tick(1) odd:tick(1)
    ]])
    passes(result, "2 loads and 3 reloads")
    has(result.out, "Not shaken: cannot save the world: tools.saw is a function")
  end)

  it("blames no coroutine for a test that never plays the same way twice", function()
    local result = shake("self:wait(2)", [[
      local file <close> = io.open("runs", "a")
      file:write "x"
      kit.simulate(shoot, { run = file:seek() }):tick(2)
    ]])
    has(result.out, "No coroutine is at fault")
    assert.equal(1, result.status)
  end)

  it("leaves busted's output as it was, and a failing test unshaken", function()
    local result = shake("self:wait(2)", nil, "-o TAP")
    assert.same({ "ok 1 - a sentry shoots\n1..1\n", 0 }, { result.out, result.status })
    has(result.err, "3 loads")
    result = shake("self:wait(2)", "kit.simulate(shoot):tick() assert(false)")
    has(result.out, "0 successes / 1 failure")
    has(result.out, "0 loads")
    assert.equal(1, result.status)
  end)

  for _, example in ipairs { "troll", "castaway", "hosts", "market" } do
    it("passes the specs of the example " .. example, function()
      local result = at.wits(("test --shake '%s/examples/%s'"):format(command.ROOT, example))
      has(result.out, "changed no test")
      assert.equal(0, result.status)
    end)
  end
end)
