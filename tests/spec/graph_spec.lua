-- `wits graph`
local command = require "tests.spec.support.command"

local has = command.has

local function script(body)
  return 'local wits = require "wits"\n' .. body
end

-- Each arrow of some DOT as "from -label-> to", by the first lines of the boxes.
local function arrows(dot)
  local titles, list = {}, {}
  for id, label in dot:gmatch '\n +(n%d+) %[label="(.-)",' do
    titles[id] = label:gsub("\\n.*", "")
  end
  for from, to, label in dot:gmatch '(n%d+) %-> (n%d+) %[label="(.-)"' do
    list[#list + 1] = ("%s -%s-> %s"):format(titles[from], label, titles[to])
  end
  table.sort(list)
  return list
end

describe("wits graph", function()
  local at = command.folder()

  local function graph(body, flags)
    at.write("a.lua", script(body))
    local result = at.wits("graph a.lua " .. (flags or ""))
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  it("draws a tree, with the order of children and the cases of a switch", function()
    assert.same({
      "b --> priority", "priority -1-> host: flee", "priority -2-> switch",
      "switch -3-> wait", "switch -default-> check",
    }, arrows(graph [[return wits.brain { name = "b", blackboard = { n = 0 }, root = wits.priority {
      wits.host "flee", wits.switch("n", { [3] = wits.wait(1), default = "n > 1" }) } }]]))
  end)

  it("draws a machine as states and transitions", function()
    assert.same({
      "a -after 2 s-> b", "a -runs-> invert", "any state -on bell-> a", "b -n > 1\\nfor 3 s-> a",
      "invert --> check", "machine -initial-> b",
    }, arrows(graph [[return wits.machine { initial = "b", any = { { to = "a", on = "bell" } },
      states = { a = { run = wits.invert "true", { to = "b", after = 2 } },
        b = { { to = "a", when = "n > 1", held = 3 } } } }]]))
  end)

  it("draws each task of a network once, even one that calls itself", function()
    assert.same({
      "htn --> task: go", "method --> step: rest", "method: on -1-> step: rest",
      "method: on -2-> task: go", "task: go -1-> method: on", "task: go -2-> method",
    }, arrows(graph [[return wits.htn { root = "go", tasks = { rest = wits.wait(1),
      go = { { name = "on", "rest", "go" }, { "rest" } } } }]]))
  end)

  it("shows a planner's actions, a worker's needs, and a kind that it does not know", function()
    has(graph [[return wits.planner { goal = "fed", domain = wits.domain {
      facts = { "fed", "food" },
      actions = { { name = "eat", needs = "food", gives = "fed", cost = 2, writes = true } } } }]],
      "plan action: eat\\nneeds food\\ngives fed\\ncost 2")
    assert.same({ "job: eat --> wait", "need --> job: eat", "worker --> need" },
      arrows(graph [[return wits.worker { needs = {
        { job = wits.job { name = "eat", run = wits.wait(1) }, key = "hunger", normal = 5 } } }]]))
    has(graph [[return require "wits.native".seal { kind = "dance", steps = 3, wits.wait(1) }]],
      '"dance\\nsteps: 3"')
  end)

  it("draws the examples through Graphviz", function()
    for _, name in ipairs { "colony", "ecosystem", "grid", "survival", "guards -- nested" } do
      local result = at.wits(("graph --format svg '%s'/examples/%s"):format(command.ROOT, name))
      assert.same({ 0, "" }, { result.status, result.err })
      has(result.out, "</svg>")
    end
  end)

  it("sets a scene up without playing it, and drops what it prints", function()
    local scene = [[print "hello" io.write "there"
      return wits.scene { step = error, setup = function(world)
        world:spawn(wits.brain { name = "a", root = wits.wait(1) })
        world:spawn(wits.brain { name = "b", root = wits.host "go" })
      end }]]
    assert.same({ "a --> wait", "b --> host: go" }, arrows(graph(scene)))
    assert.matches("^digraph", graph(scene))
    assert.same({ "b --> host: go" }, arrows(graph(scene, "--brain b")))
    at.refuses("graph a.lua --brain zebra", 'no brain "zebra"; the choices are a, b')
  end)

  it("prefers the brains that are returned, and outlives os.exit", function()
    local base = 'local base = wits.brain { name = "base", root = wits.wait(1) }\n'
    assert.same({ "own --> wait" },
      arrows(graph(base .. 'return { x = wits.brain { name = "own", extends = base } }')))
    assert.same({ "base --> wait" }, arrows(graph(base .. "os.exit(3)")))
  end)

  it("keeps names as text", function()
    local hostile = [[return wits.wait(1):named 'a"]\\N <b>&lt; #1; %%\nend\255']]
    has(graph(hostile), [[label="wait: a\"]\\N <b>&amp;lt; #1; %% end?\n1 s"]])
    has(graph(hostile, "--format mermaid"),
      '("wait#58; a#34;#93;#92;N #60;b#62;#38;lt#59; #35;1#59; #37;#37; end?<br>1 s")')
    has(graph(hostile, "--format svg"), ">wait: a&quot;]\\N &lt;b&gt;&amp;lt; #1; %% end?<")
  end)

  it("plots the scores of each curve", function()
    local svg = graph([[return wits.utility { { name = "<rest>", run = wits.wait(1),
      { input = "a", range = { 10, 30 }, curve = wits.curve.power(2) },
      { input = "b", curve = function(x) return 1 - x end } } }]], "--curves")
    local square, falling = svg:match 'points="(.-)".*points="(.-)"'
    assert.matches("^0,110.0 .* 100,82.5 .* 200,0.0$", square)
    assert.matches("^0,0.0 .* 50,27.5 .* 200,110.0$", falling)
    has(svg, "&lt;rest&gt;<")
    has(svg, ">20<")
    at.write("b.lua", script "return wits.wait(1)")
    assert.equal(1, at.wits("graph b.lua --curves").status)
  end)

  it("takes the format from --out, whatever else is in the name", function()
    for name, start in pairs { ["$(x) ;.SVG"] = "<?xml", ["a.mmd"] = "flowchart", a = "digraph" } do
      assert.equal("", graph("return wits.wait(1)", ("--out '%s'"):format(name)))
      local file <close> = assert(io.open(at.path .. "/" .. name))
      assert.equal(start, file:read(#start))
    end
    at.refuses("graph a.lua --out a.png", "end it in .dot, .mmd or .svg")
    at.refuses("graph a.lua --format dot --out a.lua", "is named like a script")
  end)

  it("says what to install when Graphviz is missing", function()
    at.write("a.lua", script "return wits.wait(1)")
    local pipe <close> = assert(io.popen(("PATH='%s' '%s' graph '%s/a.lua' --format svg 2>&1")
      :format(at.path, command.WITS, at.path)))
    has(pipe:read "a", "install the package graphviz")
  end)

  it("refuses a script that fails, or has nothing to draw", function()
    at.write("a.lua", "return 1")
    at.refuses("graph a.lua", "a.lua makes no brain")
    at.write("a.lua", "\nerror 'no'")
    at.refuses("graph a.lua", "a.lua:2: no")
  end)
end)
