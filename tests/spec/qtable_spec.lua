local lfs = require "lfs"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local FIXTURE = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$" .. "fixtures/format-1.qtable"

local function new(options)
  options = options or {}
  options.choices = options.choices or { "left", "right", "sit down" }
  return wits.qtable(options)
end

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

-- How often each choice comes up in 3000, and how many of those explored.
local function tally(values, state)
  local counts = { left = 0, right = 0, ["sit down"] = 0, explored = 0 }
  for _ = 1, 3000 do
    local choice, explored = values:choose(state)
    counts[choice] = counts[choice] + 1
    counts.explored = counts.explored + (explored and 1 or 0)
  end
  return counts
end

describe("a qtable", function()
  it("learns at a rate of 0.1, with a discount of 0.9", function()
    local values = new()
    values:learn("b", "right", 10, nil, true)
    values:learn("a", "left", 2, "b") -- 0.1 * (2 + 0.9 * 1)
    assert.near(0.29, values:values "a".left, 1e-15)
    values:learn("a", "left", 2, "b") -- 0.29 + 0.1 * (2.9 - 0.29)
    assert.near(0.551, values:values "a".left, 1e-15)
    assert.same({ "right", 1 }, { values:best "b" })
    assert.same({ name = "qtable", choices = { "left", "right", "sit down" }, states = 2, steps = 3,
      episodes = 1, reward = 14, exploration = 0.1, frozen = false }, values:info())
  end)

  it("counts nothing beyond a terminal state, and `initial` for what is untried", function()
    local values = new { rate = 0.5, discount = 0.5, initial = 8 }
    values:learn("a", "left", 2, "b")
    values:learn("a", "right", 2, "b", true)
    assert.same({ left = 7, right = 5, ["sit down"] = 8 }, values:values "a")
    assert.same({ "left", 8 }, { values:best "b" })
    assert.equal(1, values:info().states)
  end)

  it("explores as often as it is told to, among all the choices", function()
    local values = new { exploration = 0.3 }
    values:learn(1, "right", 1, 2)
    local counts = tally(values, 1)
    assert.near(900, counts.explored, 100)
    assert.near(300, counts.left, 70)
    assert.near(2400, counts.right, 90)
  end)

  it("draws evenly among the best, by its seed or from an agent's stream", function()
    local values = new { exploration = 0 }
    values:learn(1, "right", -1, 2)
    local counts = tally(values, 1)
    assert.same({ 0, 0 }, { counts.right, counts.explored })
    assert.near(1500, counts.left, 110)
    assert.near(1000, tally(values, "unseen").right, 110)

    local function draws(seed, world_seed)
      local drawing, found = new { seed = seed }, {}
      local agent = world_seed and wits.world { seed = world_seed }:spawn(wits.brain {})
      for i = 1, 30 do
        found[i] = drawing:choose(0, agent)
      end
      return found
    end
    assert.same(draws(1), draws(1))
    assert.are_not.same(draws(1), draws(2))
    assert.same(draws(1, 7), draws(2, 7))
    assert.are_not.same(draws(1, 7), draws(1, 8))
  end)

  it("explores less after each episode, down to a floor", function()
    local values, seen = new { exploration = 0.8, decay = 0.5, min_exploration = 0.15 }, {}
    for i = 1, 4 do
      seen[i] = values:info().exploration
      values:end_episode()
    end
    assert.same({ 0.8, 0.4, 0.2, 0.15 }, seen)
  end)

  it("neither learns nor explores while it is frozen", function()
    local values = new { rate = 1, exploration = 1 }
    values:learn(1, "right", 1, 2)
    local before = values:save()
    values:freeze()
    values:learn(1, "left", 5, nil, true)
    values:end_episode()
    assert.equal(3000, tally(values, 1).right)
    assert.equal(before, values:save())
    values:freeze(false)
    values:learn(1, "left", 5, nil, true)
    assert.same({ "left", 5 }, { values:best(1) })
  end)

  it("knows a state by its parts", function()
    local function same(a, b)
      local values = new { rate = 1 }
      values:learn(a, "right", 1, nil, true)
      return values:best(b) == "right"
    end
    assert.is_true(same({ 3, 4.0 }, "3,4"))
    assert.is_true(same({ wits.vec(1, 0.1), true }, "1,0.1,0,true"))
    assert.is_true(same(-0.0, { 0 }))
    assert.is_true(same(2 ^ 60, 1 << 60))
    assert.is_false(same(0.3, 0.1 + 0.2))
    assert.is_false(same({ 1, 23 }, { 12, 3 }))
    assert.is_false(same({ "a,b", "c" }, { "a", "b,c" }))
    assert.is_false(same({ "a\\", "b,c" }, { "a,b\\", "c" }))
  end)

  it("refuses bad options", function()
    for words, options in pairs {
      ['needs the option "choices"'] = {},
      ["a list of names"] = { choices = {} },
      ['"a" is there twice'] = { choices = { "a", "a" } },
      ["item 2 must be a name"] = { choices = { "a", 2 } },
      ["rate must be a number from 0 to 1"] = { choices = { "a" }, rate = 1.5 },
      ["not NaN"] = { choices = { "a" }, discount = 0 / 0 },
      ['did you mean "discount"?'] = { choices = { "a" }, dicsount = 1 },
      ["is above exploration (0.1)"] = { choices = { "a" }, min_exploration = 0.5 },
    } do
      stage.refuses(function() wits.qtable(options) end, words)
    end
  end)

  it("refuses a bad step, and learns nothing from it", function()
    local values = new { rate = 1, discount = 1, state_limit = 1 }
    values:learn(1, "left", 1e308, 2)
    local before = values:save()
    stage.refuses(function() values:learn(1, "lfet", 1, 2) end, 'did you mean "left"?')
    stage.refuses(function() values:learn(1, "left", 0 / 0, 2) end, "finite number, not nan")
    stage.refuses(function() values:learn(1, "left", "1", 2) end, "the reward must be a number")
    stage.refuses(function() values:learn(1, "left", 1e308, 1) end, "overflow")
    stage.refuses(function() values:learn(1, "left", 1) end, "the next state must be", "not nil")
    stage.refuses(function() values:learn(1, "left", 1, 2, 0) end, "must be a boolean")
    stage.refuses(function() values:learn(2, "left", 1, 1) end, "full at 1 state,", "state_limit")
    stage.refuses(function() values:choose { x = 1 } end, "names or gaps")
    stage.refuses(function() values:choose {} end, "nothing in it")
    stage.refuses(function() values:choose { 1, 0 / 0 } end, "part 2 of the state is NaN")
    stage.refuses(function() values:choose { {} } end, "part 1 of the state is a table")
    stage.refuses(function() values:choose(("x"):rep(1001)) end, "longer than 1000 bytes")
    stage.refuses(function() values:choose(1, 2) end, "must be an agent")
    stage.refuses(function() values.choose(1) end, "write a colon")
    stage.refuses(function() values.save_file "a" end, "with a colon")
    stage.refuses(function() values:load_file() end, "needs the path of a file")
    assert.equal(before, values:save())
  end)
end)

describe("a saved qtable", function()
  -- Written from the format's description, with zlib's CRC-32. It must load for good.
  local fixture = read(FIXTURE):gsub("\r", "")

  local function restored(text, options)
    local values = new(options)
    assert(values:load(text))
    return values
  end

  local function refused(text, ...)
    local values = restored(fixture)
    local done, problem = values:load(text, "a.qtable")
    assert.is_nil(done)
    stage.mentions(problem, ...)
    assert.equal(fixture, values:save())
  end

  -- The fixture with one change, and checksums that agree with it.
  local function forged(old, replacement)
    local crc = 0xffffffff
    return (fixture:gsub(old, replacement, 1):gsub("\n%x+ ([^\n]*)", function(words)
      for _, byte in ipairs { (words .. "\n"):byte(1, -1) } do
        crc = crc ~ byte
        for _ = 1, 8 do
          crc = crc >> 1 ~ (crc & 1) * 0xedb88320
        end
      end
      return ("\n%08x %s"):format(crc ~ 0xffffffff, words)
    end))
  end

  it("of the first format loads, and is written back byte for byte", function()
    local values = new()
    assert.is_true(values:load_file(FIXTURE))
    assert.same({ left = 0, right = 1, ["sit down"] = -2 }, values:values "")
    assert.same({ left = 0.1, right = -(0.1 + 0.2), ["sit down"] = 1e100 }, values:values { 0, 0 })
    assert.same({ left = 0x1.fffffffffffffp1023, right = 0x1p-1074, ["sit down"] = -0x1p-1022 },
      values:values 'caf\u{e9}\n"%\0')
    assert.same({ 12, 345 }, { values:info().episodes, values:info().steps })
    assert.equal(fixture, values:save())
  end)

  it("keeps every bit of any value, and every byte of any state", function()
    local values, wanted = new { rate = 1 }, {}
    for i = 1, 2000 do
      local bits = i * 0x9e3779b97f4a7c15
      local number = string.unpack("d", string.pack("i8", bits))
      if number - number == 0 then
        wanted[string.pack("i8", bits)] = number
        values:learn(string.pack("i8", bits), "left", number, nil, true)
      end
    end
    values = restored(values:save())
    for state, number in pairs(wanted) do
      assert.equal(number, values:values(state).left)
    end
  end)

  it("goes on as if training had never stopped", function()
    local function train(values)
      for i = 1, 50 do
        values:learn(i % 3, values:choose(i % 3), i % 5, (i + 1) % 3, i % 7 == 0)
      end
      return values
    end
    local unbroken = train(new { decay = 0.9, exploration = 1 })
    local resumed = restored(unbroken:save(), { decay = 0.9, exploration = 1, seed = 5 })
    assert.equal(train(unbroken):save(), train(resumed):save())
  end)

  it("reads the same with other line ends, a BOM and more blanks", function()
    for _, text in ipairs {
      (fixture:gsub("\n", "\r\n")), (fixture:gsub("\n", "\r")), "\u{FEFF}" .. fixture,
      "\n" .. fixture:gsub("\n", " \n\t\n  "), (fixture:gsub(" ", " \t")), fixture:sub(1, -2),
    } do
      assert.equal(fixture, restored(text):save())
    end
  end)

  it("matches choices by name", function()
    local values = restored(fixture, { choices = { "sit down", "left", "right" } })
    assert.same({ left = 0, right = 1, ["sit down"] = -2 }, values:values "")
    refused(new { choices = { "left", "right" } }:save(), "a.qtable:2:",
      'has the choice "sit down", and the file has not')
    refused(new { choices = { "left", "jump" } }:save(),
      'a.qtable:2: the file has the choice "jump"')
  end)

  it("is refused at the very line if any byte is changed, and if it is cut anywhere", function()
    for at = 1, #fixture do
      local before = fixture:sub(1, at - 1)
      local line = select(2, before:gsub("\n", "")) + 1
      refused(before .. string.char(fixture:byte(at) ~ 1) .. fixture:sub(at + 1),
        ("a.qtable:%d: "):format(line))
      if at < #fixture then
        refused(before, "a.qtable:")
      end
    end
  end)

  it("is refused with the cause", function()
    refused("", "a.qtable:1: the file is empty")
    refused("return {}", "a.qtable:1: this is no saved qtable")
    refused("\xFF\xFE" .. fixture:gsub(".", "%0\0"), "UTF-16")
    refused("wits-qtable 2 and more\n\0", "a.qtable:1: the table is in format 2", "a newer Wits")
    refused(fixture:gsub("[^\n]*0,0[^\n]*\n", ""), "a.qtable:7: the checksum is wrong")
    refused(fixture:gsub("\n", "\r\n\r\n"):gsub("345", "346"), "a.qtable:7: the checksum")
    refused(fixture:gsub("%x+ end\n", ""), "cut short")
    refused(fixture .. fixture, 'a.qtable:10: there is more after "end"')
    refused(forged("1e%+100", "1e999"), 'a.qtable:7: "1e999" is no finite number')
    refused(forged("0%.1", "0,1"), '"0,1" is no finite number')
    refused(forged(" %-2\n", "\n"), "a.qtable:6: a state needs 3 values")
    refused(forged(" %-2\n", " 3 4\n"), "a.qtable:6: a state needs 3 values")
    refused(forged('"0,0"', '""'), 'a.qtable:7: the state "" is there twice')
    refused(forged('"right"', '"left"'), 'the choice "left" is there twice')
    refused(forged('"0,0"', '"%%2"'), "expected a name in quotes")
    refused(forged("episodes", "epochs"), 'a.qtable:3: expected the "episodes" line')
    refused(forged("615", "616"), 'a.qtable:5: "random" needs one whole number')
    stage.mentions(select(2, new { state_limit = 2 }:load_file(FIXTURE)), ".qtable:8:",
      "state_limit")
  end)

  describe("on disk", function()
    local folder, path

    local function files()
      local names = {}
      for name in lfs.dir(folder) do
        names[#names + 1] = name:match "^[^.].*"
      end
      return names
    end

    before_each(function()
      folder = os.tmpname()
      path = folder .. "/a.qtable"
      assert(os.remove(folder) and lfs.mkdir(folder) and restored(fixture):save_file(path))
    end)

    after_each(function()
      for _, name in ipairs(files()) do
        os.remove(folder .. "/" .. name)
      end
      os.remove(folder)
    end)

    it("replaces the old file, through a link too", function()
      assert(lfs.link(path, folder .. "/link", true))
      assert.is_true(new():save_file(folder .. "/link"))
      assert.equal(new():save(), read(path))
      assert.equal(2, #files())
    end)

    it("leaves the old file whole when a write fails", function()
      local open = io.open
      local full = stub(io, "open", function(...)
        local file = assert(open(...))
        return {
          write = function(_, bytes) return file:write(bytes:sub(1, 20)) end,
          close = function() return not file:close() or nil, "No space left on device" end,
        }
      end)
      local done, problem = new():save_file(path)
      full:revert()
      assert.same({ nil, path .. ": not saved: No space left on device" }, { done, problem })
      assert.same({ "a.qtable" }, files())
      assert.equal(fixture, read(path))
    end)

    it("replaces the old file only once the new one is on the disk", function()
      local native = require "wits.native"
      local sync, drafted = native.sync_file, nil
      local broken = stub(native, "sync_file", function(file)
        assert(sync(file))
        for _, name in ipairs(files()) do
          drafted = name ~= "a.qtable" and read(folder .. "/" .. name) or drafted
        end
        return nil, "Input/output error"
      end)
      local done, problem = new():save_file(path)
      broken:revert()
      assert.same({ nil, path .. ": not saved: Input/output error" }, { done, problem })
      assert.same({ new():save(), fixture, 1 }, { drafted, read(path), #files() })
    end)

    it("names a path that will not do", function()
      stage.mentions(select(2, new():save_file(folder)), folder .. ": not saved: it is a folder")
      stage.mentions(select(2, new():save_file(folder .. "/no/a")),
        "/no/a: not saved: No such file")
      stage.mentions(select(2, new():load_file(folder .. "/b")), folder .. "/b: No such file")
      stage.mentions(select(2, new():load_file(folder)), folder .. ": ")
    end)
  end)
end)
