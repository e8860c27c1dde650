local command = require "tests.spec.support.command"

local at = command.folder()
local has, write, wits, refuses = command.has, at.write, at.wits, at.refuses

local function shell(line)
  local pipe <close> = assert(io.popen(("cd '%s' && %s"):format(at.path, line)))
  return pipe:read "a"
end

describe("wits new", function()
  it("starts a project for which each step that it suggests succeeds", function()
    local result = wits "new games/tower/"
    assert.equal(0, result.status)
    local steps = result.out:match "Next:\n(.*)":gsub(" +#[^\n]*", ""):gsub("\n", " && ")
    local out = shell(steps .. ("'%s' test --shake && echo all done"):format(command.WITS))
    has(out, "tower, seed 0")
    has(out, "The sentry has caught the thief.")
    has(out, "2 successes / 0 failures")
    has(out, "60 runs in tower.csv")
    local short, long = out:match "\ncaught +1 +20 +([%d.]+).-\n +5 +20 +([%d.]+)"
    assert.is_true(tonumber(short) < tonumber(long))
    has(out, "changed no test")
    has(out, "all done")
  end)

  it("starts a project whose spec passes from a folder above it", function()
    wits "new games/tower"
    write("sentry.lua", 'error "this is of another project"')
    has(wits "test games/tower".out, "2 successes / 0 failures")
    has(wits "test games/tower/spec/sentry_spec.lua".out, "2 successes / 0 failures")
  end)

  it("starts a project whose spec passes from inside its folder spec", function()
    wits "new tower"
    for _, words in ipairs { "", "sentry_spec.lua", "../spec" } do
      has(shell(("cd tower/spec && '%s' test %s"):format(command.WITS, words)),
        "2 successes / 0 failures")
    end
  end)

  it("starts a project that finds its modules whatever its folder is called", function()
    wits "new 'why?; so'"
    has(wits "run 'why?; so'".out, "caught = true")
    has(wits "test 'why?; so'".out, "2 successes / 0 failures")
    has(wits "sweep 'why?; so' --seeds 1 --out a.csv".out, "1 run in a.csv")
    write("why?; so/sentry.lua", "return return")
    has(wits "run 'why?; so'".err, "why?; so/sentry.lua:1:")
  end)

  it("adds to a folder that has other files", function()
    write("notes.txt", "mine")
    assert.equal(0, wits "new .".status)
    assert.equal("mine", shell "cat notes.txt")
    assert.equal(0, wits "run .".status)
  end)

  for _, name in ipairs { "main.lua", "spec/sentry_spec.lua", ".luarc.json", "spec" } do
    it("writes nothing beside a file called " .. name, function()
      write("game/" .. name, "mine")
      refuses("new game", "game/" .. name .. " is ")
      assert.equal("game/" .. name .. "\nmine", shell("find game -type f; cat game/" .. name))
    end)
  end

  it("does not write through a link that leads nowhere", function()
    shell "mkdir game && ln -s ../target game/.luarc.json"
    refuses("new game", "game/.luarc.json: ")
    assert.equal("game\n.luarc.json\n", shell "ls; ls -A game")
  end)

  it("keeps an odd name as text, in the scene and in the next step", function()
    local name = [[-"a'b\ $name %1 ]=] $(touch x) é]]
    write("name", name)
    local cd = wits 'new -- "$(cat name)"'.out:match "\n  (cd [^\n]*)"
    has(shell(("%s && '%s' run ."):format(cd, command.WITS)), name .. ", seed 0")
    assert.equal("", shell "find . -name x")
  end)

  it("refuses bad usage", function()
    refuses("new", "new takes one folder")
    refuses("new ''", "new takes one folder")
    refuses("new a b", "new takes one folder")
    write("file", "")
    refuses("new file/game", "file is a file")
  end)
end)
