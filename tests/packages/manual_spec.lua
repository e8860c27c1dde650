-- The man page and the completion that are installed in $WITS_PREFIX. The commands and flags to
-- expect are the promised ones, which come from the parsers of flags and not from the help.

local share = assert(os.getenv "WITS_PREFIX", "set WITS_PREFIX") .. "/share"

local function output_of(...)
  local words = { ... }
  for index, word in ipairs(words) do
    words[index] = "'" .. word:gsub("'", "'\\''") .. "'"
  end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1"))
  local text = pipe:read "a"
  assert(pipe:close(), text)
  return text
end

local function set_of(text)
  local set = {}
  for word in text:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local promised = {}
for line in io.lines "tests/spec/fixtures/promised.txt" do
  local name, flags = line:match "^command (%l+):?(.*)"
  if name then
    promised[name] = set_of((flags:gsub("[=;]", "")))
  end
end
assert(promised.run["--ticks"])

local BASH = [[. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _wits; echo "${COMPREPLY[@]}"]]

local shells = {
  bash = function(...)
    return output_of("bash", "-c", BASH, share .. "/bash-completion/completions/wits", "wits", ...)
  end,
  zsh = function(...)
    return output_of("zsh", "-f", "tests/packages/complete.zsh", share .. "/zsh/site-functions",
      table.concat({ "wits", ... }, " "))
  end,
}

describe("the man page", function()
  local page = share .. "/man/man1/wits.1"

  it("draws no warning", function()
    assert.equal("", output_of("groff", "-man", "-Tutf8", "-ww", "-z", page))
  end)

  it("has an entry for each flag, under its command", function()
    local text = output_of("groff", "-man", "-Tascii", "-P-cbou", page)
    for name, flags in pairs(promised) do
      local section = assert(text:match("\n   wits " .. name .. "\n(.-)\n ? ? ?%a"), name)
      for flag in pairs(flags) do
        assert.matches("\n       " .. flag:gsub("%-", "%%-") .. "%s", section)
      end
    end
  end)
end)

for shell, complete in pairs(shells) do
  describe(shell, function()
    it("offers each command", function()
      local offers = set_of(complete "")
      for name in pairs(promised) do
        assert(offers[name], name)
      end
    end)

    it("offers each flag of a command", function()
      for name, flags in pairs(promised) do
        local offers = next(flags) and set_of(complete(name, "--"))
        for flag in pairs(flags) do
          assert(offers[flag], name .. " " .. flag)
        end
      end
    end)

    it("offers only what fits", function()
      assert.same(set_of "path plan", set_of(complete "p"))
      assert.same(set_of "--ticks --threads", set_of(complete("run", "--t")))
      assert.same(set_of "dot mermaid svg", set_of(complete("graph", "--format", "")))
      assert.same({}, set_of(complete("run", "--ticks", "")))
      assert.same({}, set_of(complete("sweep", "--set", "")))
    end)
  end)
end
