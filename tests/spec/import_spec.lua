-- `wits import`
local command = require "tests.spec.support.command"
local wits = require "wits"

local has = command.has

local TREE = [[
{ "title": "guard", "root": "a", "nodes": {
  "a": { "name": "Sequence", "children": ["b", "c"] },
  "b": { "name": "Near", "category": "condition", "properties": { "range": 2.5, "why": null } },
  "c": { "name": "Error", "child": null } } }
]]

-- The script may use nothing but these.
local function brain_of(script)
  local known = { require = require, math = math, table = table, pairs = pairs, ipairs = ipairs }
  return assert(load(script, "=script", "t", known))()
end

describe("wits import", function()
  local at = command.folder()

  it("prints a script, and names what is lost on stderr and in a comment", function()
    at.write("a.json", TREE)
    local result = at.wits "import a.json"
    assert.equal(0, result.status)
    assert.equal("guard", brain_of(result.out).name)
    has(result.out, 'host("Near", { range = 2.5 }),\n    -- NOT KEPT: Wits has no ERROR')
    assert.matches('^a.json: node "c" %(Error%): [^\n]*\n$', result.err)
  end)

  it("writes helpers that wits check does not blame for what their children cannot do", function()
    at.write("a.json", [[{ "title": "guard", "root": "a", "nodes": {
      "a": { "name": "Limiter", "properties": { "maxLoop": 2 }, "child": "b" },
      "b": { "name": "Wait", "properties": { "milliseconds": 500 } } } }]])
    at.wits "import a.json --out limited.lua"
    assert.same({ out = "", err = "", status = 0 }, at.wits "check limited.lua")
  end)

  it("reads a BOM and CRLF, and never writes over its input", function()
    at.write("a.json", TREE)
    at.write("b.json", "\u{FEFF}" .. TREE:gsub("\n", "\r\n"))
    assert.equal("", at.wits("import b.json --out b.lua").out)
    local file <close> = assert(io.open(at.path .. "/b.lua"))
    assert.equal(at.wits("import a.json").out, file:read "a")
    at.refuses("import a.json --out ./a.json", "a.json is there already, and is no imported script")
    assert.equal(0, at.wits "import a.json --out b.lua".status)
  end)

  it("finds subtrees from the workspace, and writes each once", function()
    at.write("trees/main.json", [[{ "name": "main", "root": { "id": 1, "name": "Sequence",
      "children": [{ "id": 2, "path": "parts/rest.json" }, { "id": 3, "path": "parts/rest.json" },
        { "id": 4, "name": "Not", "path": "built.json", "children": [{ "name": "Idle" }] }] } }]])
    at.refuses("import trees/main.json", 'trees/main.json: node 2: no subtree "parts/rest.json"')
    at.write("parts/rest.json", '{ "root": { "id": 1, "name": "Wait", "args": { "time": 3 } } }')
    local script = at.wits("import trees/main.json").out
    has(script, "tree.rest = wits.wait(3)\n")
    has(script, 'wits.sequence { tree.rest, tree.rest, wits.invert(host "Idle") }')
  end)

  it("keeps names, comments and properties as text", function()
    local text = '"]] ) --[[ \\ \r\nerror() \1 é'
    local json = '"\\"]] ) --[[ \\\\ \\r\\nerror() \\u0001 é"'
    at.write("a.json", (([[{ "title": @, "description": @, "root": @, "properties": { @: @ },
      "nodes": { @: { "name": "Sequence", "title": @, "description": @, "children": ["b"] },
        "b": { "name": @, "title": @, "properties": { @: [@], "end": 1 } },
        "c": { "name": @ } } }]])
      :gsub("@", function() return json end)))
    local world <close> = wits.world()
    local got
    world:provide(text, function(_, properties) got = properties end)
    world:spawn(brain_of(at.wits("import a.json").out))
    world:tick(1)
    assert.same({ [text] = { text }, ["end"] = 1 }, got)
  end)

  it("gives the place of a mistake", function()
    for text, message in pairs {
      ['{\r\n  "root": 1,\r\n  }'] = "a.json:3:3: string or '}' expected",
      ['{ "a": 1, "a": 2 }'] = "a.json:1:13: duplicate object key",
      [("["):rep(5000)] = "maximum parsing depth",
      ["[1]"] = "a.json: this is no behavior3 tree",
      ['{ "root": null, "nodes": {} }'] = 'the tree "tree" has no root',
      ["\xFF\xFE{\0"] = "a.json is in UTF-16",
    } do
      at.write("a.json", text)
      at.refuses("import a.json", message)
    end
  end)
end)
