-- The classic dialect of behavior3. The stories are worked by hand from behavior3js's rules.
local behavior3 = require "tests.spec.support.behavior3"
local wits = require "wits"

local classic = behavior3.classic

local function leaf(id, does)
  return { "Do", id = id, does = does }
end

local function plays(story, root)
  assert.equal(story, (behavior3.play(classic(root), select(2, story:gsub(":", "")))))
end

describe("a classic behavior3 tree", function()
  it("resumes a MemSequence and a MemPriority", function()
    plays("R:AB R:b S:b S:AB", { "MemSequence", leaf("a", "S"), leaf("b", "RRS") })
    plays("R:AB F:b", { "MemPriority", leaf("a", "F"), leaf("b", "RF") })
  end)

  it("ticks the earlier leaves of a Sequence again, and lets the running one go on", function()
    plays("R:AB R:Ab S:Ab", { "Sequence", leaf("a", "S"), leaf("b", "RRS") })
    plays("R:A R:A S:A", { "Sequence", leaf("a", "S"), { "Wait", milliseconds = 150 } })
    plays("R:AB R:Ab F:Ab", { "Priority", leaf("a", "F"), leaf("b", "RRF") })
  end)

  it("interrupts the running child when an earlier one settles or runs", function()
    plays("R:AB F:A R:AB R:A R:aB", { "Sequence", leaf("a", "SFSRS"), leaf("b", "R") })
    plays("R:ABC S:AB R:ABC", { "Priority", leaf("a", "F"), leaf("b", "FSF"), leaf("c", "R") })
  end)

  it("ends a Wait and a MaxTime when more than their time has passed", function()
    plays("R: R: R: S:", { "Wait", milliseconds = 200 })
    plays("R: S:", { "Wait" })
    plays("R:A R:a F:a", { "MaxTime", maxTime = "100", leaf("a", "RRS") })
    plays("R:A S:a", { "MaxTime", maxTime = 100, leaf("a", "RS") })
  end)

  it("repeats within a tick, and ends as the last run did", function()
    plays("R:AA F:aA", { "Repeater", maxLoop = 3, leaf("a", "SRSF") })
    plays("F:AAA", { "RepeatUntilFailure", maxLoop = -1, leaf("a", "SSF") })
    plays("S:AA", { "RepeatUntilFailure", maxLoop = 2, leaf("a", "S") })
    plays("F:AA S:AA", { "RepeatUntilSuccess", maxLoop = 2, leaf("a", "FFFS") })
  end)

  it("does not hang in an endless Repeater", function()
    plays("R:" .. ("A"):rep(100), { "Repeater", leaf("a", "S") })
    plays("R: R:", { "Repeater", { "Succeeder" } })
  end)

  it("counts a Limiter's endings, and has the constant leaves", function()
    plays("R:A S:a F:A F:", { "Limiter", maxLoop = 2, leaf("a", "RSFS") })
    plays("R:", { "Priority", { "Failer" }, { "Error" }, { "Inverter", { "Succeeder" } },
      { "Inverter" }, { "Runner" } })
  end)

  it("takes a project's top tree with its subtrees, or the one that is named", function()
    local main, part = classic { "MemSequence", { "T2" }, { "T2" } }, classic(leaf("a", "S"))
    main.id, main.title, part.id, part.title = "T1", "main", "T2", "end"
    local project = { selectedTree = "T2", trees = { part, main } }
    assert.equal("S:AA", (behavior3.play(project, 1)))
    assert.equal("main", wits.behavior3 { data = project }.name)
    local brain, notes = wits.behavior3(project, { tree = "end", name = "p" })
    assert.equal("end", brain.name)
    assert.same({ 'p: the tree "main" is no part of "end"; convert it by its name' }, notes)
    part.nodes.n1.name = "T1"
    assert.matches('the tree "end" is inside itself', select(2, wits.behavior3(project)))
  end)

  it("names what it cannot keep", function()
    local tree = classic { "Shuffle", bias = 2, { "Error" }, { "Runner" } }
    tree.nodes.lost = { name = "Wait" }
    local notes = table.concat(select(2, wits.behavior3(tree)), "\n")
    assert.matches('node "n2" %(Error%): Wits has no ERROR status', notes)
    assert.matches('node "n1" %(Shuffle%): the custom node .* without { bias = 2 }', notes)
    assert.matches('node "lost" %(Wait%) .* is not connected', notes)
  end)

  it("names the node that has a mistake", function()
    for mistake, node in pairs {
      ['(Sequence): there is no node "b"'] = { name = "Sequence", children = { "b" } },
      ['(Inverter): its child "a" is above it'] = { name = "Inverter", child = "a" },
      ['(Wait): "milliseconds" must be a number, not "soon"'] =
        { name = "Wait", properties = { milliseconds = "soon" } },
      ['(Sequence): "children" must be a list'] = { name = "Sequence", children = 3 },
    } do
      local brain, message = wits.behavior3 { root = "a", nodes = { a = node } }
      assert.is_nil(brain)
      assert.matches('behavior3: node "a" ' .. mistake, message, 1, true)
    end
  end)

  it("loads a tree as deep and as wide as a brain may be, and refuses a deeper one", function()
    local function tower(levels, width)
      local root = leaf("a", "S")
      for _ = 2, levels do
        local parent = { "MemSequence" }
        for i = 2, width do
          parent[i] = { "Succeeder" }
        end
        table.insert(parent, root)
        root = parent
      end
      return classic(root)
    end
    assert.equal("S:A", (behavior3.play(tower(190, 1), 1)))
    assert.equal("S:A", (behavior3.play(tower(12, 49), 1)))
    assert.matches('node "n201": the tree is too deep', select(2, wits.behavior3(tower(300, 1))))
  end)
end)
