-- Programs written against a release keep working: fixtures/promised.txt lists what they may use.
-- A line there is an owner, a colon, and its parts. A released part is never changed or removed.
local surface = require "tests.spec.support.surface"

local PROMISED = surface.ROOT .. "tests/spec/fixtures/promised.txt"

local function current()
  local all, members, parameters = surface.c(), surface.lua()
  for prefix, lists in pairs { class = members, call = parameters, command = surface.commands() } do
    for owner, parts in pairs(lists) do
      all[prefix .. " " .. owner] = parts
    end
  end
  return all
end

local function promised()
  local all = {}
  for line in io.lines(PROMISED) do
    local owner, parts = line:match "^([^:]+):(.*)$"
    all[owner] = {}
    for part in parts:gmatch " ([^;]+)" do
      table.insert(all[owner], part)
    end
  end
  return all
end

-- What only `these` has, as lines for the file.
local function only_in(these, others)
  local lines = {}
  for owner, parts in pairs(these) do
    local known, extra = {}, {}
    for _, part in ipairs(others[owner] or {}) do
      known[part] = true
    end
    for _, part in ipairs(parts) do
      extra[#extra + 1] = not known[part] and part or nil
    end
    if #extra > 0 or not others[owner] then
      lines[#lines + 1] = (owner .. ": " .. table.concat(extra, "; ")):gsub(" $", "")
    end
  end
  table.sort(lines)
  return table.concat(lines, "\n")
end

describe("the public surface", function()
  local now, listed = current(), promised()

  it("keeps every name, type, layout and flag that has been promised", function()
    local lost = only_in(listed, now)
    assert(lost == "", "these are gone or changed, which breaks programs:\n" .. lost)
  end)

  it("gains nothing by accident", function()
    local added = only_in(now, listed)
    assert(added == "", "if these are to be public for good, add them to promised.txt:\n" .. added)
  end)

  it("has the Lua API's names in the LuaJIT wrapper, but for what only a host needs", function()
    local wrapper = {}
    for owner, parts in pairs(now) do
      local twin, renamed = owner:gsub("^(%l+ wits)_ffi", "%1")
      if renamed > 0 and (now[twin] or owner:find "^class") then
        wrapper[twin] = parts
      end
    end
    local own = {}
    for line in only_in(wrapper, now):gmatch "[^\n]+" do
      local owner, parts = line:match "^(.-): (.*)$"
      local names = {}
      for name in parts:gmatch "[^; ]+" do
        names[#names + 1] = name
      end
      table.sort(names)
      own[owner] = table.concat(names, " ")
    end
    assert.same({
      ["class wits"] = "TABLE open",
      ["class wits.Command"] = "agent args host_id id kind name reason resumed",
      ["class wits.World"] = "commands complete load_file load_string reload_file reload_string",
      ["class wits.WorldOptions"] = "memory_limit on_print scripts",
    }, own)
  end)

  it("is read as it is written", function()
    assert.same({ "wits_status (wits_world *, double)" }, now["function wits_tick"])
    assert.same({ "1 double x, y, z", "no more than 1" }, now["struct wits_vec"])
    assert.same({ "WITS_RUNNING = 0", "WITS_SUCCESS = 1", "WITS_FAILURE = 2" },
      now["enum wits_outcome"])
    assert.same({ "1 seconds" }, now["call wits.wait"])
    assert.same({ "--fast", "--time-limit=", "--memory-limit=", "--action-limit=" },
      now["command plan"])
  end)
end)
