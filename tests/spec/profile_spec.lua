local command = require "tests.spec.support.command"

local has = command.has

local CAT = [[
local wits = require "wits"
local function chew(self) self.bites = self.bites + 1 end
local eat = wits.act("eat <b>", function(self) chew(self) chew(self) end)
local cat = wits.brain { name = "cat", blackboard = { bites = 0 }, root = eat }
return wits.scene { name = 'the "cat"', ticks = 5,
  setup = function(world) world:spawn(cat) world:spawn(cat) end,
  step = function() end,
  summary = function(world) return "hash " .. world:hash() end }
]]

describe("wits run --profile", function()
  local at = command.folder()

  local function trace()
    local stream <close> = assert(io.open(at.path .. "/cat.json"))
    return stream:read "a"
  end

  it("prints the calls of acts, functions and the step, with their lines", function()
    at.write("cat.lua", CAT)
    local result = at.wits "run cat.lua --profile cat.json"
    assert.same({ 0, "" }, { result.status, result.err })
    has(result.out, "profile: 5 ticks in ")
    assert.matches(" 20  function  chew +cat.lua:2\n", result.out)
    assert.matches(" 10  function  eat <b>.body +cat.lua:3\n", result.out)
    assert.matches(" 10  act +eat <b> +cat.lua:3\n", result.out)
    assert.matches(" 5  scene +step +cat.lua:7\n", result.out)
    has(result.out, "cat.json has every tick in detail")
    assert.matches('^{"traceEvents":%[', trace())
    has(trace(), [[{"name":"the \"cat\""}]])
    assert.equal(20, select(2, trace():gsub('"name":"chew","ph":"X"', "")))
  end)

  it("leaves the story and the hash as they are, and a recording sound", function()
    at.write("cat.lua", CAT)
    local plain = at.wits "run cat.lua".out
    has(plain, "hash ")
    local profiled = at.wits "run cat.lua --profile cat.json --record cat.rec".out
    assert.equal(plain, profiled:sub(1, #plain))
    assert.equal("All 5 ticks match.\n", at.wits "replay cat.rec".out)
  end)

  for _, game in ipairs { "colony", "ecosystem", "guards", "survival" } do
    it("does not change a play of the " .. game, function()
      local run = ("run '%s/examples/%s' --ticks 200 "):format(command.ROOT, game)
      assert.equal(0, at.wits(run .. "--record game.rec --profile game.json").status)
      assert.matches("^All %d+ ticks match", at.wits "replay game.rec".out)
    end)
  end

  it("copes with a play of no ticks, and with a step that stops it", function()
    at.write("cat.lua", (CAT:gsub("step = function%(%)", "step = function(_, play) play:stop()")))
    has(at.wits "run cat.lua --profile cat.json".out, "profile: no ticks")
    has(trace(), '"wits":{"ticks":0,')
  end)

  it("refuses a script with no scene, and a file that is not for it", function()
    at.write("cat.lua", CAT)
    at.write("none.lua", "return 1")
    at.refuses("run none.lua --profile cat.json", "--profile needs a scene")
    at.refuses("run cat.lua --profile cat.lua", "end the name of cat.lua with .json")
    at.refuses("run cat.lua --profile missing/cat.json", "missing")
  end)
end)
