-- `wits view` as a command. tests/web/film.test.mjs has what the page holds.
local command = require "tests.spec.support.command"

local has = command.has

local SCENE = [[
local wits = require "wits"
local brain = wits.brain { name = "cat", blackboard = { n = 0 }, root = wits.set "n = n + 1" }
return wits.scene { ticks = 5,
  setup = function(world) world:spawn(brain) end,
  step = function(_, play) assert(arg[1] ~= "fail" or play.ticks < 3, "the lamp is out") end }
]]

describe("wits view", function()
  local at = command.folder()
  before_each(function() at.write("game/main.lua", SCENE) end)

  local function contents(name)
    local stream <close> = assert(io.open(at.path .. "/" .. name, "rb"))
    return stream:read "a"
  end

  it("names the page after the scene, and writes over an older one", function()
    has(at.wits "view game/".out, "game.html: 5 ticks")
    local result = at.wits "view game --ticks 1"
    has(result.out, "game.html: 1 tick,")
    assert.equal(0, result.status)
    assert.matches('id="film">%s*%d+ [rz] [%w+/=]+\n', contents "game.html")
  end)

  it("knows a recording whatever its name, and says where a replay differs", function()
    at.wits "run game --record play"
    assert.equal(0, at.wits "view play --ticks 2".status)
    at.write("edited.lua", (SCENE:gsub("n %+ 1", "n + 2")))
    local result = at.wits "view play --scripts edited.lua"
    has(result.err, "the replay differs from the recording by tick 1")
    has(result.out, "play.html: 5 ticks")
    assert.equal(1, result.status)
  end)

  it("keeps what was played before the scene failed", function()
    local result = at.wits "view game -- fail"
    has(result.err, "the scene fails after tick 3")
    has(result.err, "the lamp is out")
    has(result.out, "game.html: 3 ticks")
    assert.equal(2, result.status)
  end)

  it("writes over nothing but a page", function()
    at.refuses("view game --out game/main.lua", "main.lua is there already, and is no web page")
    assert.equal(SCENE, contents "game/main.lua")
  end)

  it("refuses what it cannot play", function()
    at.write("brain.lua", "return require 'wits'.brain {}")
    at.write("bad.rec", "nonsense")
    at.refuses("view", "view takes one scene or recording")
    at.refuses("view brain.lua", "brain.lua returns no scene")
    at.refuses("view bad.rec", "bad.rec: ")
    at.refuses("view bad.rec --seed 1", "leave out --seed")
    at.refuses("view game --scripts game", "--scripts is for a recording")
    at.refuses("view game --out nowhere/a.html", "there is no folder nowhere/")
  end)
end)
