-- The library, its annotations and the Lua reference name the same things.
local kit = require "wits.kit"
local lfs = require "lfs"
local surface = require "tests.spec.support.surface"
local wits = require "wits"

local function add(types, class, name)
  types[class] = types[class] or {}
  types[class][name] = true
end

-- The LuaJIT wrapper has a page of its own.
local function annotated()
  local types = {}
  for class, members in pairs((surface.lua())) do
    for _, name in ipairs(class:find "^wits_ffi" and {} or members) do
      add(types, class, name)
    end
  end
  return types
end

-- A table's first cell names a type, or else members of the type above. After a type, the members
-- are in the second cell.
local function documented()
  local types, class = {}, nil
  for line in io.lines(surface.ROOT .. "docs/lua-api.md") do
    local first, second = line:match("^|%s*(.-)%s*|(.-)|")
    local named = first and first:match("^`(wits[%w.]*)`$")
    if named and (not class or named:find("^wits%.%u%l")) then
      class, first = named, second
    end
    class = first and class
    for name in (class and first or ""):gmatch("`([%w_.:]+)[^`]*`") do
      add(types, class, name:match("[%w_]+$"))
    end
  end
  return types
end

local function names_in(module)
  local names = {}
  for name in pairs(module) do
    names[name] = true
  end
  return names
end

-- Lists what only one side has, so that a failure names it.
local function differences(a, a_name, b, b_name)
  local found = {}
  for _, side in ipairs { { a, b, a_name }, { b, a, b_name } } do
    for class, members in pairs(side[1]) do
      for name in pairs(members) do
        if not (side[2][class] or {})[name] then
          found[#found + 1] = ("%s.%s is only in %s"):format(class, name, side[3])
        end
      end
    end
  end
  table.sort(found)
  return table.concat(found, "\n")
end

describe("the command's page", function()
  local function read(page)
    local stream <close> = assert(io.open(surface.ROOT .. "docs/" .. page))
    return stream:read "a"
  end

  it("links each command to a page that has all its flags", function()
    for command, flags in pairs(surface.commands()) do
      local page = read "command.md":match("\n| %[`wits " .. command .. " .-`%]%(([%l.]*)")
      local text = read(assert(page, command) == "" and "command.md" or page)
      for _, flag in ipairs(flags) do
        local name = flag:gsub("=$", "")
        assert(text:find(name, 1, true), ("no word of wits %s %s"):format(command, name))
      end
    end
  end)
end)

describe("the Lua reference", function()
  local declared = annotated()

  it("lists what the annotations declare, type by type", function()
    assert.equal("", differences(declared, "the annotations", documented(), "docs/lua-api.md"))
  end)

  it("declares what the modules hold", function()
    assert.equal("", differences(
      { wits = declared.wits, ["wits.kit"] = declared["wits.kit"] }, "the annotations",
      { wits = names_in(wits), ["wits.kit"] = names_in(kit) }, "the module"))
  end)

  local function objects()
    local world, brain = wits.world(), wits.brain {}
    local scene = wits.scene { setup = function() end }
    return {
      ["wits.Act"] = wits.wait(1),
      ["wits.Agent"] = world:spawn(brain),
      ["wits.Board"] = world:board(),
      ["wits.Brain"] = brain,
      ["wits.Curves"] = wits.curve,
      ["wits.Domain"] = wits.domain { actions = {} },
      ["wits.Map"] = wits.grid { "." },
      ["wits.Play"] = scene:start(),
      ["wits.QTable"] = wits.qtable { choices = { "go" } },
      ["wits.Scene"] = scene,
      ["wits.Simulation"] = kit.simulate(brain),
      ["wits.Squad"] = world:squad { members = { world:spawn(brain) } },
      ["wits.Vec"] = wits.vec(),
      ["wits.World"] = world,
    }
  end

  it("declares only members that the objects have", function()
    for class, object in pairs(objects()) do
      for name in pairs(declared[class]) do
        assert.is_not_nil(object[name], class .. "." .. name)
      end
    end
  end)

  -- A handle's members cannot be listed, so it is asked for each name that its source could give.
  it("declares all that the objects have", function()
    local names, found = {}, {}
    for folder, pattern in pairs {
      ["src/bind/"] = '{"(%l[%l_]*)",', ["lua/wits/"] = "[.:](%l[%l_]*)",
    } do
      for file in lfs.dir(surface.ROOT .. folder) do
        local stream <close> = file:find "%w%.%a+$" and io.open(surface.ROOT .. folder .. file)
        for name in (stream and stream:read "a" or ""):gmatch(pattern) do
          names[name] = true
        end
      end
    end
    for class, object in pairs(objects()) do
      for name in pairs(names) do
        local has, member = pcall(function() return object[name] end)
        if has and member ~= nil then
          add(found, class, name)
        end
      end
    end
    assert.is_true(found["wits.Agent"].hottest and found["wits.Play"].summary)
    for class, members in pairs(found) do
      for name in pairs(members) do
        assert(declared[class][name], class .. "." .. name .. " is not declared")
      end
    end
  end)
end)
