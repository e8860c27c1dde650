-- The LuaJIT wrapper. It runs under luajit, not under `wits test`; see scripts/lib/love.sh.
local ffi = require "ffi"
local wits = require "wits_ffi"
local vec = wits.vec

local KEYS = [[
  pos = wits.vec(), count = 0, big = wits.key("integer", 0), name = "bob", awake = true,
  foe = wits.key "agent", bag = {}, way = wits.key "path", got = wits.key "string" ]]

local function script(fields)
  return ('local wits = require "wits"; return wits.brain { name = "b", %s, blackboard = { %s } }')
    :format(fields, KEYS)
end

-- A world, and an agent whose brain has these fields.
local function start(fields, options)
  local world = wits.world(options)
  world:load_string("b.lua", script(fields or "root = wits.wait(9)"))
  return world, world:spawn "b"
end

local function coroutine_of(body)
  return ('restart = false, root = wits.act("work", function(self) %s end)'):format(body)
end

local function raises(part, action)
  local fine, message = pcall(action)
  assert.is_false(fine)
  assert.matches(part, message, 1, true)
  return message
end

describe("a vec", function()
  it("has the arithmetic of the Lua API's", function()
    local v = vec(3, 4)
    assert.same({ 5, 11, 13 }, { v:length(), v:dot(vec(1, 2, 7)), v:distance(vec(0, 0, 12)) })
    assert.is_true(2 * v - v / 2 + -v == vec(1.5, 2) and v * 2 == vec(6, 8))
    assert.is_true(v:normalized() == vec(0.6, 0.8) and vec():normalized() == vec())
    assert.is_true(vec():towards(v, 2.5) == vec(1.5, 2) and vec():towards(v, 9) == v)
    assert.equal("(-3, -4, 0)", tostring(-v))
  end)

  it("refuses other operands, at the game's line", function()
    local v = vec()
    assert.matches("ffi_spec.lua:%d+: ", raises("a vec, not number", function() return v + 1 end))
    raises("a vec, not table", function() return v:distance { x = 1, y = 2 } end)
    raises("factor must be a number", function() return v * v end)
    raises("divisor must be a number", function() return 1 / v end)
  end)
end)

describe("keys", function()
  it("carry each type both ways", function()
    local world, bob = start()
    local ann = world:spawn("b", { count = 1.5, name = "ann", awake = false, pos = { x = 1, y = 2 },
                                   foe = bob })
    assert.same({ 1.5, "ann", false }, { ann.count, ann.name, ann.awake })
    assert.is_true(ann.pos == vec(1, 2, 0) and ann.foe == bob and ann.bag == wits.TABLE)
    ann.name = nil
    world:despawn(bob)
    assert.same({}, { ann.name, ann.foe })
  end)

  it("name the nearest to a typo, at the game's line", function()
    local _, bob = start()
    local message = raises('did you mean "count"', function() bob.cuont = 1 end)
    assert.matches("ffi_spec.lua:%d+: ", message)
    raises('no key "cuont"', function() return bob.cuont end)
  end)

  it("refuse what does not fit", function()
    local _, bob = start()
    local _, stranger = start()
    raises('"count"', function() bob.count = "many" end)
    raises("NaN", function() bob.count = 0 / 0 end)
    raises("zero byte", function() bob.name = "a\0b" end)
    raises("a function cannot be passed", function() bob.name = print end)
    raises("unless it has x and y", function() bob.pos = { 1, 2 } end)
    raises("another world", function() bob.foe = stranger end)
    raises("constant", function() bob.pos.x = 1 end)
  end)

  it("leave no agent behind when a spawn's are wrong", function()
    local world = start()
    raises('no key "helth"', function() world:spawn("b", { helth = 1 }) end)
    raises('no brain "c"', function() world:spawn "c" end)
    assert.equal(1, #world:agents())
  end)

  it("of the world are shared with scripts", function()
    local world = start('root = wits.set "world.alarm = world.alarm + 0.5"',
      { blackboard = { alarm = 1, boss = wits.key "agent" } })
    world:tick(1)
    assert.same({ 1.5 }, { world.alarm, world.boss })
  end)

  it("win over methods, but in an open brain only once they are set", function()
    local _, bob = start "open = true"
    assert.is_true(bob:alive())
    bob.alive = "very"
    assert.equal("very", bob.alive)
  end)

  it("follow an agent to another brain", function()
    local world, bob = start()
    world:load_string("c.lua", 'return require "wits".brain { name = "c", '
      .. "blackboard = { count = 0, wings = 2 } }")
    bob.count = 4
    bob:swap "c"
    assert.same({ 4, 2 }, { bob.count, bob.wings })
  end)
end)

describe("64-bit integers", function()
  local function wide(type, high, low) return ffi.new(type, high) * 2 ^ 32 + low end

  it("reach scripts and come back exactly", function()
    local world, bob = start(coroutine_of "self:emit('next', self.big + 1)")
    bob.big = wide("int64_t", 2 ^ 30, 1)
    bob:set_host_id(wide("uint64_t", 2 ^ 32 - 1, 2 ^ 32 - 1))
    world:tick(1)
    local event = world:emitted()[1]
    assert.equal("4611686018427387906LL", tostring(event.payload))
    assert.equal("18446744073709551615ULL", tostring(event.host_id))
    assert.is_true(rawequal(event.host_id, bob:host_id()))
  end)

  it("are refused where a number would be rounded", function()
    local _, bob = start()
    for _, id in ipairs { -1, 0.5, 2 ^ 60, 0 / 0, "7" } do
      raises("whole number", function() bob:set_host_id(id) end)
    end
  end)

  it("give the hash of the same run in Wits's own Lua", function()
    local source = script(coroutine_of "self.count = self:random()")
    local file = os.tmpname()
    local out = assert(io.open(file, "w"))
    out:write(([[
      local world = require "wits".world { seed = 7 }
      world:spawn(load %q ())
      world:tick(0.25)
      io.write(("%%x"):format(world:hash()))]]):format(source))
    out:close()
    local expected = assert(io.popen("wits run " .. file)):read "*a"
    os.remove(file)
    local world = wits.world { seed = 7 }
    world:load_string("b.lua", source)
    world:spawn "b"
    world:tick(0.25)
    assert.equal(expected, (("%x"):format(world:hash())))
  end)
end)

describe("commands", function()
  it("carry arguments, and their result back", function()
    local world, bob = start(coroutine_of [[
      local done, result = self:run(wits.host "say" ("hi", 3, self.pos, self))
      self.got = tostring(done) .. " " .. result]])
    world:tick(1)
    local command = world:commands()[1]
    assert.same({ "start", "say", false, 4, "hi", 3 }, { command.kind, command.name,
      command.resumed, command.args.n, command.args[1], command.args[2] })
    assert.is_true(command.agent == bob and command.args[3] == vec() and command.args[4] == bob)
    assert.same({}, world:commands())
    world:complete(command.id, false, "hoarse")
    world:complete(command.id, true, "stale")
    world:tick(1)
    assert.equal("false hoarse", bob.got)
  end)

  it("are cancelled with a reason", function()
    local world, bob = start 'root = wits.host "dig"'
    bob:set_host_id(12)
    world:tick(1)
    world:despawn(bob)
    local begun, ended = unpack(world:commands())
    assert.same({ "cancel", "despawned", begun.id, 12 },
      { ended.kind, ended.reason, ended.id, ended.host_id })
    assert.is_true(ended.agent == bob)
  end)

  it("start again after a load", function()
    local world, bob = start 'root = wits.host "dig"'
    bob.count = 5
    world:tick(1)
    local other = start 'root = wits.host "dig"'
    assert.is_true(other:load(world:save()))
    other:tick(1)
    local command = table.remove(other:commands())
    assert.same({ "start", true, 5 }, { command.kind, command.resumed, command.agent.count })
  end)
end)

describe("a load", function()
  it("brings a saved agent back as the same object", function()
    local world, bob = start()
    local bytes = world:save()
    world:despawn(bob)
    assert.is_true(world:load(bytes))
    assert.is_true(bob:alive() and rawequal(bob, world:agents()[1]))
  end)
end)

describe("events", function()
  it("go in with whole numbers as integers, and come out in order", function()
    local world, bob = start(coroutine_of [[
      self:emit("heard", "x" .. self:receive "poke"); self:emit "done"]])
    bob:send("poke", 3)
    world:tick(1)
    assert.same({ { agent = bob, host_id = 0, name = "heard", payload = "x3" },
                  { agent = bob, host_id = 0, name = "done" } }, world:emitted())
  end)
end)

describe("scripts", function()
  it("require modules, even late, and read nothing else", function()
    local scripts = { ["ai/b.lua"] = script(coroutine_of 'self.count = require "late"'),
                      ["ai/late.lua"] = "\239\187\191return 7\r\n" }
    local world = wits.world { scripts = scripts }
    world:load_file "ai/b.lua"
    local bob = world:spawn "b"
    scripts["ai/late.lua"] = nil
    collectgarbage()
    world:tick(1)
    assert.equal(7, bob.count)
    raises("reads only its `scripts`", function() world:load_file "ffi_spec.lua" end)
    raises("this one has none", function() wits.world():load_file "ai/b.lua" end)
  end)

  it("are where brains are made, as the game is told", function()
    local message = raises('has no "brain"', function() return wits.brain {} end)
    assert.matches("ffi_spec.lua:%d+: ", message)
  end)

  it("reload under living agents, or say why not", function()
    local world, bob = start 'root = wits.set "count = count + 1"'
    world:tick(1)
    local reloaded, message = world:reload_string("b.lua", "\nreturn return")
    assert.is_nil(reloaded)
    assert.matches("b.lua:2:", message)
    assert.is_true(world:reload_string("b.lua",
      (script('root = wits.set "count = count + step"'):gsub("count = 0", "%0, step = 10"))))
    world:tick(1)
    assert.same({ 11, 10 }, { bob.count, bob.step })
  end)

  it("raise their first error once the tick is over", function()
    local world, bob = start(coroutine_of 'self.count = 1; error(self.name .. " trips")')
    local ann = world:spawn("b", { name = "ann" })
    raises("b.lua:1: bob trips", function() world:tick(1) end)
    assert.same({ 1, 1 }, { bob.count, ann.count })
  end)

  it("report each error and print, in order", function()
    local log = {}
    local world = start(coroutine_of 'print("I am", self.name); error "oops"', {
      on_print = function(message) log[#log + 1] = message end,
      on_error = function(err) log[#log + 1] = err.message:match "oops" end })
    world:spawn("b", { name = "ann" })
    world:tick(1)
    assert.same({ "I am\tbob", "I am\tann", "oops", "oops" }, log)
  end)

  it("cannot drown an error in prints", function()
    local prints, last = 0, nil
    local world = start(coroutine_of 'for _ = 1, 50000 do print "chatter" end; error "oops"',
      { on_print = function(message) prints, last = prints + 1, message end })
    raises("oops", function() world:tick(1) end)
    assert.equal(50000, prints - 1 + tonumber(last:match "^(%d+) more prints$"))
  end)

  it("have a very long print cut between two characters", function()
    local printed
    local world = start(coroutine_of 'print(("€"):rep(30000))',
      { on_print = function(message) printed = message end })
    world:tick(1)
    assert.is_true(printed == ("€"):rep(math.floor(2 ^ 16 / 3)))
  end)

  it("are stopped when they run away", function()
    local world = start(coroutine_of "while true do end", { instruction_budget = 10000 })
    raises("budget", function() world:tick(1) end)
  end)
end)

describe("a map", function()
  local ROWS = { "...", "#~.", "...", legend = { ["~"] = 9 }, neighbours = 4 }

  it("gives paths, and takes edits", function()
    local map = wits.world { map = wits.grid(ROWS) }:map()
    local path = map:path(vec(0, 0), vec(0, 2))
    assert.same({ 6, 6, "walk", false }, { #path, path.cost, path[1].move, path.partial })
    assert.is_true(path[3].to == vec(2, 1))
    map:fill(vec(1, 1), vec(2, 1), "#")
    local none, why = map:path(vec(0, 0), vec(0, 2))
    assert.same({ "nil", "string" }, { type(none), type(why) })
    assert.is_true(map:path(vec(0, 0), vec(0, 2), { partial = true }).partial)
  end)

  it("keeps a world that nobody holds until its path is read", function()
    local function long_path()
      return wits.world { map = { width = 4000, height = 1 } }:map():path(vec(0, 0), vec(3999, 0))
    end
    jit.off()
    debug.sethook(function() collectgarbage() end, "", 5000)
    local path = long_path()
    debug.sethook()
    jit.on()
    for x = 1, 3999 do
      assert.is_true(path[x].to == vec(x, 0))
    end
  end)

  it("serves scripts, whose paths the game can read", function()
    local world, bob = start('root = wits.find_path { to = wits.vec(0, 2), into = "way" }',
      { map = ROWS })
    for _ = 1, 3 do world:tick(1) end
    assert.equal(6, bob.way.cost)
  end)

  it("reads a file's text, with a BOM, CRLF, indents and blank lines", function()
    local text = "\239\187\191...\r\n\r\n  ##. \r\n...\r\n"
    local map = wits.world { map = { text, neighbours = 4 } }:map()
    assert.equal(6, map:path(vec(0, 0), vec(0, 2)).cost)
  end)

  it("keeps spaces that are in the legend", function()
    local map = wits.world { map = { " . ", legend = { [" "] = 4 } } }:map()
    assert.equal(2, #map:path(vec(0, 0), vec(2, 0)))
  end)

  it("is kept when a new one is refused", function()
    local world = wits.world { map = ROWS }
    raises("row 2 has 1 cells", function() world:set_map { "..", "." } end)
    raises('"x" is not in', function() world:set_map { ".x" } end)
    raises('" " is not in', function() world:set_map { ". ." } end)
    raises("ASCII", function() world:set_map { "é" } end)
    raises("`legend`", function() world:set_map { ".", legend = 3 } end)
    raises("cost", function() world:set_map { ".x", legend = { x = -1 } } end)
    assert.equal(6, world:map():path(vec(0, 0), vec(0, 2)).cost)
  end)
end)

describe("debugging", function()
  it("has why, and an overlay by layers", function()
    local world, bob = start
      'root = wits.guard("count < 1", wits.move_to(wits.vec(5, 0)):named "go")'
    world:tick(1)
    assert.matches("count (0) < 1 is true", bob:why(), 1, true)
    local label = world:overlay(bob, "label")
    assert.same({ 1, "label", "bob: go" }, { #label, label[1].layer, label[1].text })
    assert.is_true(label[1].from == vec(1, 0) and label[1].agent == bob)
    assert.is_true(world:overlay(nil, { "path" })[1].to == vec(5, 0))
    assert.equal(1 + #world:overlay(nil, "path"), #world:overlay())
    raises('no layer "paths"', function() world:overlay(nil, "paths") end)
  end)
end)

describe("a world", function()
  it("refuses bad options and calls", function()
    raises('no option "sed"', function() wits.world { sed = 1 } end)
    raises("love.filesystem", function() wits.world { scripts = "ai" } end)
    raises("memory", function() start(nil, { memory_limit = 1 }) end)
    local world = start()
    raises("dt must be a number", function() world:tick() end)
    raises("colon", function() world.tick(1) end)
    assert.is_nil((world:load "junk"))
  end)

  it("refuses everything once it is closed", function()
    local world, bob = start(nil, { map = { "." } })
    local map = world:map()
    world:close()
    world:close()
    assert.is_false(bob:alive())
    raises("closed", function() world:tick(1) end)
    raises("closed", function() return bob.count end)
    raises("closed", function() bob:why() end)
    raises("closed", function() map:set(vec(), "#") end)
  end)

  it("may be closed by its own handler", function()
    local world
    world = start(coroutine_of 'error "oops"', { on_error = function() world:close() end })
    world:tick(1)
    raises("closed", function() world:now() end)
  end)

  it("refuses the keys of a despawned agent", function()
    local world, bob = start()
    world:despawn(bob)
    world:despawn(bob)
    world:spawn "b"
    assert.is_false(bob:alive())
    raises("despawned", function() return bob.count end)
  end)

  it("lives as long as one of its agents is held, and no longer", function()
    local held, seen = {}, setmetatable({}, { __mode = "v" })
    local function make()
      local world
      world, held.bob = start(coroutine_of 'self:defer(function() print "bye" end); self:wait(9)',
        { on_print = function() return world end })
      world:tick(1)
      seen.world = world
    end
    make()
    for _ = 1, 3 do collectgarbage() end
    assert.equal("bob", held.bob.name)
    held.bob = nil
    for _ = 1, 3 do collectgarbage() end
    assert.is_nil(seen.world)
  end)

  it("runs in compiled loops while scripts print", function()
    local prints = 0
    local world, bob = start('root = wits.act("count", function(self) print(self.count) end)',
      { on_print = function() prints = prints + 1 end })
    for _ = 1, 2000 do
      bob.count = bob.count + 1
      world:tick(1)
    end
    assert.same({ 2000, 2000 }, { prints, bob.count })
  end)
end)
