-- Plays behavior3 trees whose custom leaf "Do" follows a script.
local assert = require "luassert"
local wits = require "wits"

local behavior3 = {}

local LETTERS = { success = "S", failure = "F", running = "R" }

-- Each tick as the root's status and the leaves that were ticked, in capitals as they start.
-- A leaf's `does` has a letter for each tick that it ever gets; the last goes on for ever.
function behavior3.play(tree, ticks, keys)
  local world <close> = wits.world()
  local counts, ticked, story = {}, {}, {}
  world:provide("Do", wits.action {
    update = function(self, leaf)
      local memory = self:memory()
      counts[leaf.id] = math.min((counts[leaf.id] or 0) + 1, #leaf.does)
      ticked[#ticked + 1], memory.begun = memory.begun and leaf.id or leaf.id:upper(), true
      local letter = leaf.does:sub(counts[leaf.id], counts[leaf.id])
      return letter == "R" and wits.RUNNING or letter == "S"
    end,
  })
  local agent = world:spawn(assert(wits.behavior3(tree)), keys)
  for tick = 1, ticks do
    ticked = {}
    world:tick(0.1)
    story[tick] = LETTERS[agent:inspect().root.status] .. ":" .. table.concat(ticked)
  end
  return table.concat(story, " "), agent:inspect().keys
end

-- The flat form of { name, children..., property = value }.
function behavior3.classic(root)
  local nodes, count = {}, 0
  local function add(given)
    count = count + 1
    local id, node = "n" .. count, { name = given[1], properties = {}, children = {} }
    for name, value in pairs(given) do
      node.properties[name] = type(name) == "string" and value or nil
    end
    for i = 2, #given do
      node.children[i - 1] = add(given[i])
    end
    nodes[id] = node
    return id
  end
  return { root = add(root), nodes = nodes }
end

return behavior3
