-- The files that the commands write, and those that they leave alone.
local command = require "tests.spec.support.command"

local SCENE = [[
  local wits = require "wits"
  print "loaded"
  local brain = wits.brain { root = wits.wait(1):named "rest" }
  return wits.scene { ticks = 2, setup = function(world) world:spawn(brain) end }]]

local TREE = '{ "title": "a", "root": "1", "nodes": { "1": { "id": "1", "name": "Succeeder" } } }'

local WRITERS = {
  save = "run a.lua --save",
  recording = "run a.lua --record",
  profile = "run a.lua --profile",
  qtable = ("train '%s/examples/grid' --episodes 1 --out"):format(command.ROOT),
  ["imported script"] = "import tree.json --out",
}

describe("a file that a command writes", function()
  local at = command.folder()
  before_each(function()
    at.write("a.lua", SCENE)
    at.write("tree.json", TREE)
  end)

  local function read(name)
    local stream <close> = assert(io.open(at.path .. "/" .. name, "rb"))
    return stream:read "a"
  end

  for kind, words in pairs(WRITERS) do
    it("replaces an empty file or its like, and no other: " .. kind, function()
      at.write("mine.json", TREE)
      at.refuses(words .. " mine.json", "mine.json is there already, and is no " .. kind)
      assert.equal(TREE, read "mine.json")
      at.write("out.json", "")
      for _ = 1, 2 do
        assert.equal(0, at.wits(words .. " out.json").status)
        assert.is_true(#read "out.json" > 0)
      end
    end)

    it("is refused before the work if it cannot be made: " .. kind, function()
      at.refuses(("%s %s.json"):format(words, ("x"):rep(300)), "cannot be written: ")
    end)
  end

  it("is not a script, a dash, or another flag's", function()
    at.refuses("run a.lua --save a.lua", "a.lua is there already, and is no save")
    at.refuses("graph a.lua --out -", '"-" does not stand for stdout')
    at.refuses("run a.lua --save b --record ./b", "--save and --record both name ./b")
  end)

  it("is named for what it is when it is given as a script", function()
    at.wits "run a.lua --save b --record c"
    at.refuses("run b", "b is a save, not a script")
    at.refuses("run c", "c is a recording, not a script")
  end)

  it("is named by default for the scene's folder, however that is written", function()
    at.write("v1.2/main.lua", SCENE)
    command.has(at.wits "view v1.2/.".out, "v1.2.html: 2 ticks")
  end)

  it("takes nothing of what is printed when stdout is closed", function()
    at.wits "run a.lua --record a.rec >&-"
    command.has(at.wits "replay a.rec".out, "All 2 ticks match")
  end)
end)
