-- The nested dialect of behavior3. The stories are worked by hand from behavior3lua's rules.
local behavior3 = require "tests.spec.support.behavior3"
local wits = require "wits"

local function node(name, given)
  return { name = name, args = given.args, input = given.input, output = given.output,
    children = { table.unpack(given) } }
end

local function leaf(id, does)
  return node("Do", { args = { id = id, does = does } })
end

local function plays(story, root, keys)
  local played, after = behavior3.play({ root = root }, select(2, story:gsub(":", "")), keys)
  assert.equal(story, played)
  return after
end

-- What a node leaves in "out" after one tick.
local function gives(status, name, args, input, keys)
  return plays(status .. ":", node(name, { args = args, input = input, output = { "out" } }), keys)
    .out
end

describe("a nested behavior3 tree", function()
  it("resumes its chains, and leaves disabled nodes out", function()
    local off = leaf("x", "F")
    off.disabled = true
    plays("R:AB S:b", node("Sequence", { leaf("a", "S"), off, leaf("b", "RS") }))
    plays("R:AB F:b", node("Selector", { leaf("a", "F"), leaf("b", "RF") }))
  end)

  it("waits for all of a Parallel, and succeeds", function()
    plays("R:AB R:ab S:b", node("Parallel", { leaf("a", "RF"), leaf("b", "RRF") }))
  end)

  it("takes one branch of an IfElse", function()
    plays("R:A R:aB F:b S:AC",
      node("IfElse", { leaf("a", "RSF"), leaf("b", "RF"), leaf("c", "S") }))
    plays("F:A", node("IfElse", { leaf("a", "F"), leaf("b", "S") }))
  end)

  it("has the decorators", function()
    plays("R:A S:a F:", node("Once", { leaf("a", "RF") }))
    plays("F:A S:A", node("Not", { leaf("a", "SF"), leaf("b", "S") }))
    plays("S:A", node("AlwaysSuccess", { leaf("a", "F") }))
    plays("F:A", node("AlwaysFail", { leaf("a", "S") }))
    plays("S:", node("Listen", { leaf("a", "F") }))
  end)

  it("repeats a tick after an instant run, and at once after a long one", function()
    plays("R:A R:A F:", node("RepeatUntilSuccess", { args = { maxLoop = 2 }, leaf("a", "F") }))
    plays("R:A S:aA", node("RepeatUntilFailure", { leaf("a", "RSF") }))
    plays("R:A F:a", node("RepeatUntilFailure", { input = { "n" }, leaf("a", "RS") }), { n = 1 })
  end)

  it("counts repeats with no pause", function()
    plays("S:AAA F:AA", node("Repeat", { args = { count = 3 }, leaf("a", "SSSSF") }))
    plays("S:ABAB", node("Loop", { input = { "n" }, leaf("a", "F"), leaf("b", "S") }), { n = 2 })
  end)

  it("waits for a time or a count, and at least a tick", function()
    plays("R: R: S:", node("Wait", { args = { time = 0.2 } }))
    plays("R: S:", node("Wait", { args = { time = 0 } }))
    plays("R: R: S:", node("WaitForCount", { args = { tick = 2 } }))
  end)

  it("goes through lists", function()
    local add = node("Calculate", { args = { value = "sum + x" }, output = { "sum" } })
    assert.same({ sum = 7, xs = { 1, 2, 4 } }, plays("S:",
      node("ForEach", { input = { "xs" }, output = { "x" }, add }), { sum = 0, xs = { 1, 2, 4 } }))
    plays("S:ABAB", node("ForEach", { input = { "xs" }, output = { "x" }, leaf("a", "F"),
      leaf("b", "S") }), { xs = { 1, 2 } })
    local filter = node("Filter", { input = { "xs" }, output = { "x", "big" },
      node("Cmp", { input = { "x" }, args = { ge = 2, lt = 0 } }) })
    assert.same({ 2, 4 }, plays("S:", filter, { xs = { 1, 2, 4 } }).big)
    plays("F:", filter, { xs = {} })
  end)

  it("has the nodes for values", function()
    local keys = { xs = { 5, 6 }, one = { 9 }, six = 6, box = { hp = 3 } }
    assert.equal(6, gives("S", "Index", { index = "1" }, { "xs" }, keys))
    assert.is_nil(gives("F", "Index", {}, { "xs", "six" }, keys))
    assert.equal(9, gives("S", "RandomIndex", {}, { "one" }, keys))
    assert.is_nil(gives("F", "RandomIndex", {}, { "none" }, keys))
    assert.equal(6, gives("S", "Random", { max = 7, floor = true }, { "six" }, keys))
    assert.same({ 5, 6, 9 }, gives("S", "Concat", {}, { "xs", "one" }, keys))
    assert.equal(3, gives("S", "GetField", { field = "hp" }, { "box", "" }, keys))
    assert.equal(6, gives("S", "Let", {}, { "six" }, keys))
    assert.same({ a = { 1 } }, gives("S", "Let", { value = { a = { 1 } } }, { "" }))
    assert.equal('x"; y = "1', gives("S", "Let", { value = 'x"; y = "1' }))
    assert.equal(0.1, gives("S", "Now"))
    assert.is_nil(gives("S", "Clear", {}, {}, { out = 1 }))
    gives("S", "Includes", {}, { "xs", "six" }, keys)
    gives("F", "Includes", {}, { "one", "six" }, keys)
    gives("F", "IsNull", {}, { "six" }, keys)
    gives("S", "NotNull", {}, { "six" }, keys)
    assert.same({ 9, 6 }, plays("S:", node("Push", { input = { "one", "six" } }), keys).one)
    assert.same({ hp = 6 }, plays("S:",
      node("SetField", { args = { field = "hp" }, input = { "box", "", "six" } }), keys).box)
  end)

  it("works expressions out as Lua does", function()
    for expression, value in pairs {
      ["a != 2 and not b"] = true, ["- -a ^ 2"] = 9, ["math.max(a, 1e1) // 4"] = 2,
      ["math.floor(box.hp / 2) + #xs + xs[2]"] = 11, ["'n' .. a"] = "n3", ["min + .5"] = 1.5,
    } do
      assert.equal(value, gives("S", "Calculate", { value = expression }, {},
        { a = 3, min = 1, box = { hp = 7 }, xs = { 5, 6 } }))
    end
    gives("F", "Check", { value = "a > 3" }, {}, { a = 3 })
    gives("S", "Cmp", { value = "a or 0", eq = 3 }, {}, { a = 3 })
  end)

  it("leaves to the host an expression that could do more", function()
    for _, value in ipairs { "os.exit()", "f 'x'", "a:b()", "1 end, x = function()", "a -- b",
      "(function() end)()", "1) or (2", "a = 1", "math.abs(1)(2)", "a[[b]]", "" } do
      local _, notes = wits.behavior3 { root = node("Check", { args = { value = value } }) }
      assert.matches("so this is a host act", notes[#notes])
    end
  end)

  it("renames a variable that a key could not be named after", function()
    local keys = plays("S:", node("Sequence", { node("Now", { output = { "now" } }),
      node("Calculate", { args = { value = "now * 10" }, output = { "a b" } }),
      node("Let", { args = { value = 2 }, output = { "a_b" } }) }))
    assert.same({ now_ = 0.1, a_b = 1, a_b_ = 2 }, keys)
  end)

  it("tells a custom node its args and its keys, in tables and in pairs", function()
    local world <close> = wits.world()
    local got
    world:provide("Aim", function(_, ...) got = { ... } end)
    world:spawn((wits.behavior3 { root = node("Aim",
      { args = { w = 2, fast = false }, input = { "foe" }, output = { "", "at" } }) }))
    world:tick(1)
    assert.same({ { w = 2, fast = false }, { "foe" }, { "", "at" },
      "fast", false, "w", 2, "input", "foe", "output", "", "output", "at" }, got)
  end)

  it("refuses cycles and missing subtrees", function()
    local looped = { id = 4, name = "Sequence" }
    looped.children = { looped }
    assert.matches("node 4 %(Sequence%): child 1 is above",
      select(2, wits.behavior3 { root = looped }))
    local tree = { root = { id = 1, name = "Sequence", path = "a.json" } }
    assert.matches('no subtree "a.json"', select(2, wits.behavior3(tree)))
    assert.matches('"a.json" is inside itself',
      select(2, wits.behavior3(tree, { subtree = function() return tree end })))
  end)
end)
