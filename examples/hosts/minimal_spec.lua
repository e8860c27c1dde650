-- Runs the compiled minimal.c, which scripts/test builds into the folder $WITS_HOSTS.
local folder = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$"
local hosts = os.getenv "WITS_HOSTS"

local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local function run(script)
  local pipe = assert(io.popen(quoted(hosts .. "/minimal") .. " " .. quoted(script) .. " 2>&1"))
  local output = pipe:read "a"
  return output, select(3, pipe:close())
end

describe("the minimal C host", function()
  local it = hosts and it or pending

  it("idles, shoots twice once the intruder is near, then reloads", function()
    local output, status = run(folder .. "minimal.lua")
    local story, why = output:match "^(.*\n)(.-)\n$"
    assert.equal(0, status)
    assert.equal(table.concat {
      " 1 s: play idle\n",
      " 5 s: play idle\n",
      " 6 s: stop idle\n",
      " 6 s: shot, 1 left\n",
      " 8 s: shot, 0 left\n",
      "10 s: play reload\n",
    }, story)
    assert.matches("ammo (0) > 0 is false", why, 1, true)
  end)

  it("names a script that it cannot read", function()
    assert.same({ "nowhere.lua: cannot read the file: No such file or directory\n", 1 },
      { run "nowhere.lua" })
  end)
end)
