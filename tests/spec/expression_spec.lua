local grammar = require "tests.spec.support.grammar"
local stage = require "tests.spec.support.stage"
local wits = require "wits"

local refuses, vec = stage.refuses, wits.vec

local keys = {
  n = 7, zero = 0, count = wits.key("integer", 3), yes = true, no = false, mood = "calm",
  pos = vec(1, 2, 3), home = vec(4, 6, 3), bag = {},
  pal = wits.key "agent", foe = wits.key "agent",
  unset = wits.key "number", blank = wits.key "string", maybe = wits.key "boolean",
  nowhere = wits.key "vec",
}

local function play_of(root)
  local play = stage.once(root, keys, { blackboard = { alarm = true, level = 2 } })
  play.agent.pal = play.world:spawn(wits.brain { blackboard = { health = 40, pos = vec(1, 2, 5) } })
  return play
end

local function all_are(expected, conditions)
  for _, condition in ipairs(conditions) do
    local play = play_of(condition)
    assert.equal(expected and "=> success" or "=> failure", play:tick(nil, 0.5), condition)
    assert.same({}, play.errors)
  end
end

describe("an expression", function()
  it("has Lua's precedence, numerals and strings", function()
    all_are(true, {
      "1 + 2 * 3 == 7", "-2 ^ 2 == -4", "2 ^ 3 ^ 2 == 512", "2 ^ -1 == 0.5", "10 - 3 - 2 == 5",
      "-7 // 2 == -4", "-7 % 3 == 2", "7 % -3 == -2", "yes or no and no", "not no == true",
      "0x10 == 16 and 1e2 == 100 and .5 == 0.5 and 3. == 3", [[mood == "calm" and mood ~= 'sad']],
      "0xA.8 == 10.5 and 0x1p-1 == 0.5 and 0x1e+1 == 31", "n\r\n  >\t1",
    })
  end)

  it("is computed in doubles", function()
    all_are(true, { "count / 2 == 1.5", "n // zero > 1e308", "9007199254740993 == 2 ^ 53" })
  end)

  it("takes all but false and nil for true, and gives the operands of and and or", function()
    all_are(true, { "zero", "mood", "pos", "bag", "pal", "not foe", "not unset", "not maybe",
      "(unset or 5) == 5", "(yes and n or 0) == 7", "(no and n or 0) == 0",
      "(blank or mood) == 'calm'" })
  end)

  it("knows now, dt and its functions", function()
    all_are(true, { "now == 0.5 and dt == 0.5", "min(n, 9, 3) == 3", "max(n, 9) == 9",
      "abs(-n) == 7", "clamp(n, 0, 5) == 5 and clamp(n, 8, 9) == 8 and clamp(n, 0, 9) == 7",
      "distance(pos, home) == 5" })
  end)

  it("works with vecs", function()
    all_are(true, { "pos.x + pos.y + pos.z == 6", "pos ~= home", "(home - pos).y == 4",
      "pos + pos == pos * 2", "(-pos / 2).y == -1" })
  end)

  it("reads the keys of the world and of other agents", function()
    all_are(true, { "world.alarm and world.level == 2", "pal.health / 100 == 0.4",
      "distance(pos, pal.pos) == 2", "pal.pos.z == 5", "pal ~= foe" })
  end)

  it("finds any ordering against an unset key false, after arithmetic too", function()
    all_are(false, { "unset < 1", "unset >= 1", "1 > unset", "unset <= unset", "unset + 1 > 0",
      "min(unset, 1) < 5", "max(1, unset) > 0", "clamp(unset, 0, 1) >= 0", "foe.health < 50",
      "distance(pos, nowhere) >= 0", "nowhere.x < 1", "distance(pos, foe.pos) >= 0" })
  end)

  it("finds an unset key equal to nil and to another unset key, and to nothing else", function()
    all_are(true, { "unset == nil", "foe == nil", "unset == unset", "blank == blank", "unset ~= 0",
      "maybe ~= false", "blank ~= ''", "foe.health == nil", "n ~= nil" })
  end)

  it("reads the undeclared keys of an open brain", function()
    local play = stage.brain { open = true, restart = true,
      root = wits.guard("luck > 3", wits.set "prize = luck * 2") }
    play:ticks(2)
    play:tick { luck = 4 }
    assert.equal(8, play.agent.prize)
  end)

  it("wakes a sleeper when anything that it reads changes", function()
    for condition, change in pairs {
      ["n < 0"] = function(bob) bob.n = -1 end,
      ["count > 3"] = function(bob) bob.count = 4 end,
      ["no"] = function(bob) bob.no = true end,
      ["mood == 'sad'"] = function(bob) bob.mood = "sad" end,
      ["pos.x > 1"] = function(bob) bob.pos = vec(2) end,
      ["not bag"] = function(bob) bob:clear() end,
      ["world.level > 2"] = function(bob) bob:world().level = 3 end,
      ["pal.health < 10"] = function(bob) bob.pal.health = 5 end,
      ["not pal"] = function(bob) bob:world():despawn(bob.pal) end,
      ["now >= 4"] = function() end,
    } do
      local play = play_of(wits.priority { condition, wits.wait(99) })
      assert.same({ "", "", "" }, play:ticks(3))
      change(play.agent)
      assert.equal("=> success", play:tick(), condition)
    end
  end)

  it("is checked when the brain is made", function()
    for source, words in pairs {
      [""] = "", ["n >"] = "", ["(n > 1"] = ")", ["n 1"] = "1", ["mood == 'calm"] = "string",
      ["n = 1"] = "==", ["n != 1"] = "~=", ["yes && no"] = "and", ["!yes"] = "not",
      ["mood .. 'x'"] = "..", ["#bag > 0"] = "#", ["n & 1"] = "&", ["n << 1"] = "<<",
      ["bag.size > 0"] = "table", ["mood + 1"] = "string", ["yes < 1"] = "boolean",
      ["pos.w"] = "w", ["abs(1, 2)"] = "abs", ["clam(1, 2, 3)"] = "clamp",
      ["distance(self, pos)"] = "self is an agent, not a vec", ["distance(pos, self)"] = ".pos",
      ["distance(n, pos)"] = "vec", ["modo == 'calm'"] = '"mood"',
    } do
      refuses(function() wits.brain { blackboard = keys, root = wits.check(source) } end,
        source, words)
    end
  end)

  it("is checked against another agent's keys when it reads them", function()
    local play = play_of(wits.check "pal.helth > 0")
    assert.equal("=> failure", play:tick())
    play:reported("expression_spec.lua:", '"helth"', '"health"')
  end)

  it("nests at most 200 deep", function()
    all_are(true, { ("("):rep(190) .. "yes" .. (")"):rep(190), ("n + "):rep(150) .. "n == 1057" })
    for _, source in ipairs {
      ("("):rep(201) .. "n" .. (")"):rep(201), ("not "):rep(1e5) .. "n", ("n ^ "):rep(1e5) .. "n",
    } do
      refuses(function() wits.brain { blackboard = keys, root = wits.check(source) } end, "200")
    end
  end)

  it("is at most 1,000 terms long in a row", function()
    for _, source in ipairs { ("n + "):rep(1e5) .. "n", "pal" .. (".pal"):rep(1e5) } do
      refuses(function() wits.brain { blackboard = keys, root = wits.check(source) } end, "1000")
    end
  end)
end)

describe("set", function()
  it("makes its assignments in order, to keys of any type and any owner", function()
    local play = play_of(wits.set [[n = n + 1; count = n * 2; no = n > 7; mood = "glad";
      pos = home * 2; foe = pal; yes = nil; world.level = count; pal.health = pal.health - n]])
    assert.equal("=> success", play:tick())
    local bob = play.agent
    assert.same({ 8, 16, true, "glad", vec(8, 12, 6), bob.pal, false, 16, 32 }, { bob.n, bob.count,
      bob.no, bob.mood, bob.pos, bob.foe, bob:has "yes", play.world.level, bob.pal.health })
  end)

  it("is in error if the value does not fit, and leaves the key as it was", function()
    for source, words in pairs {
      ["n = unset + 1"] = "NaN", ["n = zero / zero"] = "NaN", ["count = n / 2"] = "integer",
      ["n = pal.pos"] = "vec", ["foe.health = 1"] = "foe",
    } do
      local play = play_of(wits.set(source))
      assert.equal("=> failure", play:tick())
      play:reported("expression_spec.lua:", words)
      assert.same({ 7, 3 }, { play.agent.n, play.agent.count })
    end
  end)

  it("is checked when the brain is made", function()
    for source, words in pairs {
      ["n == 1"] = "=", ["n ="] = "", ["cuont = 1"] = '"count"', ["n = mood"] = "string",
      ["now = 1"] = "now", ["n + 1 = 2"] = "",
    } do
      refuses(function() wits.brain { blackboard = keys, root = wits.set(source) } end, words)
    end
  end)
end)

describe("random expressions", function()
  -- Every numeral is a float, so that Lua too computes in doubles. Powers are exact, and min and
  -- max get no NaN, as there Lua's answer depends on the C library and on the order.
  local rules = {
    atom = { "a", "b", "c", "i", "world.w", "pos.y", "(u or 2.0)", "0.0", "1.0", "2.5", "0x.8p3",
      "now", { "pal.a", needs = "others" } },
    number = { nests = true, "$atom", "$atom", { "$number $operator $number", weight = 5 },
      "($number)", "- $number", "abs($number)", "$atom ^ 2.0", "min($atom, $atom)",
      "max($atom, $atom, $atom)", "clamp($atom, -1.0, 2.5)",
      "(($truth) and $number or $number)" },
    operator = { "+", "-", "*", "/", "%", "//" },
    flag = { "p", "q", "u", "a < b", "s == 'x'", "u == nil", "true", "false", "q == p", "u ~= a" },
    truth = { nests = true, "$flag", { "$number $order $number", weight = 4 }, "$truth and $truth",
      "$truth or $truth", "not ($truth)", "not p", "($truth)" },
    order = { "<", "<=", ">", ">=", "==", "~=" },
  }
  local numbers = { -3.0, -0.75, 0.0, 0.5, 1.0, 2.0, 2.5, 7.0, 1e6 }
  local functions = {
    abs = math.abs, min = math.min, max = math.max, now = 1.0, world = { w = 1.5 },
    clamp = function(x, low, high) return math.min(math.max(x, low), high) end,
  }

  local function random_keys(dice)
    return {
      a = dice:pick(numbers), b = dice:pick(numbers), c = dice:pick(numbers),
      i = dice:roll(7) - 4.0, u = dice:pick(numbers) > 0 and dice:pick(numbers) or nil,
      p = dice:roll(2) == 1, q = ({ true, false })[dice:roll(3)], s = dice:pick { "x", "y" },
      pos = vec(0, dice:pick(numbers)),
    }
  end

  -- What the brain below should leave in `held` and `result`, by Lua.
  local function expected(truth, number, values)
    local scope = setmetatable({ pal = values, pos = { y = values.pos.y + 0.0 } }, {
      __index = function(_, name) return functions[name] or values[name] end,
    })
    local result = load("return " .. number, number, "t", scope)()
    return not not load("return " .. truth, truth, "t", scope)(), result == result and result or nil
  end

  local function brain_of(truth, number)
    return wits.brain {
      blackboard = {
        a = 0, b = 0, c = 0, i = wits.key "integer", u = wits.key "number", p = false,
        q = wits.key "boolean", s = "", pos = vec(), pal = wits.key "agent",
        held = false, result = wits.key "number",
      },
      root = wits.sequence {
        wits.succeed(wits.guard(truth, wits.set "held = true")), wits.set("result = " .. number),
      },
    }
  end

  for _, count in ipairs { 1, 7, 200 } do
    it("give what Lua gives, on every path, to a crowd of " .. count, function()
      local first, last = stage.seeds(count == 200 and 40 or 150)
      for seed = first, last do
        local dice = grammar.dice(seed * 1000 + count)
        local write = grammar.writer(rules, dice, { others = seed % 4 == 0 })
        local truth, number = write("$truth", 4), write("$number", 4)
        local brain, worlds, crowd = brain_of(truth, number), {}, {}
        for i = 1, count do
          crowd[i] = random_keys(dice)
        end
        for _, path in ipairs(stage.paths) do
          local world = wits.world
            { tick_path = path, blackboard = functions.world, on_error = type }
          for _, values in ipairs(crowd) do
            local agent = world:spawn(brain, values)
            agent.pal = agent
          end
          world:tick(1)
          worlds[path] = world:agents()
        end
        for i, values in ipairs(crowd) do
          local held, result = expected(truth, number, values)
          for path, agents in pairs(worlds) do
            if agents[i].held ~= held or agents[i].result ~= result then
              assert.same({ held, result }, { agents[i].held, agents[i].result },
                ("seed %d, %s path, agent %d: %s; %s"):format(seed, path, i, truth, number))
            end
          end
        end
      end
    end)
  end
end)
