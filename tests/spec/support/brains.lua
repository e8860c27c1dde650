-- Seeded random games. A game is Lua source, so that any implementation of `wits` can play it and a
-- failure can show it. To cover a new kind of act, add a choice to `rules`.
local grammar = require "tests.spec.support.grammar"

local brains = {}

-- A brain with no script, host act, "world writes" or "others" is one that can run in batches.
brains.features = { "scripts", "world writes", "others", "chance", "hosts", "events", "errors",
  "hooks", "churn", "slots", "rates", "budget" }
table.insert(brains.features, "networks")
table.move({ "beliefs", "desires" }, 1, 2, #brains.features + 1, brains.features)
table.insert(brains.features, "plans")

local rules = {
  key = { "a", "b", "c" },
  small = { "0", "1", "2", "3" },
  count = { "1", "2", "3" },
  seconds = { "0", "0.25", "0.5", "0.75", "1", "2", "4" },
  flag = { "true", "true", "false" },
  event = { '"ping"', '"pong"' },
  policy = { '"all"', '"any"', "1", "2" },
  need = { "thirst", "fuel", "age(seen)", "age(sure)" },
  order = { "<", "<=", ">", ">=", "==", "~=" },

  test = {
    { "$key $order $small", weight = 8 }, { "on", weight = 2 }, "not on", "$key $order $key",
    "on or $key == $small", "$key < 2 and mood ~= 'sad'", "world.level $order $small",
    "now % 4 < 2", "(spare or 1) $order $small",
    { "$need $order $small", needs = "beliefs", weight = 6 },
    { "$key $order $need", needs = "beliefs" }, { "$need * 2 > fuel", needs = "beliefs" },
    { "seen $order $small", needs = "beliefs", weight = 2 },
    { "pal and pal.a $order $small", needs = "others", weight = 3 },
  },
  condition = {
    { '"$test"', weight = 12 },
    { "function(self) return self.$key $order $small end", needs = "scripts", weight = 2 },
    { "function(self) return assert(self.$key ~= 3) end", needs = "script errors" },
  },
  assignment = {
    { "$key = ($key + 1) % 4", weight = 3 }, { "$key = $small", weight = 3 }, "on = not on",
    "mood = on and 'sad' or 'glad'", "spare = on and $small or nil", "$key = $key; on = $test",
    { "thirst = $small", needs = "beliefs" }, { "fuel = fuel + $small", needs = "beliefs" },
    { "seen = $small", needs = "beliefs" }, { "sure = on", needs = "beliefs" },
    { "clock = clock + dt", needs = "rates" },
    { "$key = spare + 0", needs = "errors" },
    { "world.level = (world.level + 1) % 4", needs = "world writes", weight = 2 },
    { "pal.b = $small", needs = "others" },
  },

  -- What a script does at once, and what a coroutine does.
  deed = {
    { "note(self, $#)", weight = 2 }, { "self.$key = $small", weight = 3 }, "self.on = not self.on",
    { "self:world().level = $small", needs = "world writes" },
    { "self.$key = self:random(0, 3)", needs = "chance" },
    { "someone(self).$key = $small", needs = "others" },
    { "self.pal = someone(self)", needs = "others" },
    { "someone(self):send($event, $small)", needs = "events" },
    { "self:after($seconds, $event, $small)", needs = "events" },
    { "self:every($count, $event)", needs = "events" },
    { "self:stop_timer($event)", needs = "events" },
    { "self:emit($event, self.$key)", needs = "hosts" },
    { "note(self, wits.game.twice(self.$key))", needs = "hosts" },
    { "assert(self.$key ~= $small)", needs = "script errors" },
    { "self:set_rate($small); note(self, self:dt())", needs = "rates" },
    { "if self:random(8) == 1 then $upheaval end", needs = "churn", weight = 2 },
  },
  upheaval = {
    "self:world():despawn(self)", "self:world():despawn(someone(self))",
    "self:world():spawn(brains[$count])", "someone(self):swap(brains[$count])",
    "self:swap(brains[$count])", { "grant(self, items[$small])", needs = "slots" },
  },
  step = {
    { "$deed", weight = 3 }, "self:yield()", { "self:wait($seconds)", weight = 2 },
    "self:await($condition)", { "note(self, (self:run($act)))", weight = 2 },
    "self:defer(function(reason) note(self, reason); $deed end)",
    { "note(self, self:receive($event, $seconds))", needs = "events" },
    { "note(self, self:receive($event))", needs = "events" },
  },

  leaf = {
    { 'wits.wait($seconds):named "wait$#"', weight = 6 },
    { 'wits.set "$assignment"', weight = 3 },
    { "wits.check($condition)", weight = 3 },
    { 'wits.host "job$count" ($small)', needs = "hosts" },
    { 'action("action$#", $count, $flag, function(self) $deed end)',
      needs = "scripts", weight = 3 },
    { 'wits.action { name = "instant$#", instant = true,\n'
      .. "start = function(self) $deed; return $flag end }", needs = "scripts" },
  },
  acts = { "$act", { "$act,\n$act", weight = 4 }, { "$act,\n$act,\n$act", weight = 3 } },
  act = {
    nests = true,
    { "$leaf", weight = 6 },
    { 'wits.act("script$#", function(self)\n$step; $step; $step; return $flag end)',
      needs = "coroutines", weight = 5 },
    { "wits.sequence { $acts }", weight = 4 },
    { "wits.select { $acts }", weight = 2 },
    { "wits.sequence { reactive = true, $acts }", weight = 2 },
    { "wits.priority { $acts }", weight = 2 },
    { "wits.priority { wits.guard($condition, $act),\n$lesser }", weight = 4 },
    { "wits.priority { wits.sequence { reactive = true, wits.check($condition), $lesser },\n"
      .. "$lesser }", weight = 4 },
    { "wits.parallel { success = $policy, failure = $policy, $act,\n$acts }", weight = 3 },
    { "wits.random { weights = { $small, $count }, $act,\n$act }", needs = "chance", weight = 2 },
    { "wits.random { $acts }", needs = "chance" },
    { "$quiet", weight = 3 },
    'wits.switch("$key", { [0] = $lesser,\n$lesser,\ndefault = $act })',
    "wits.switch($condition, { [true] = $lesser })",
    { "wits.guard($condition, $act)", weight = 3 },
    "wits.invert($act)", "wits.succeed($act)", "wits.fail($act)",
    "wits.loop($act)", "wits.loop($count, $act)", "wits.until_fail($act)",
    "wits.retry($count, $act)",
    "wits.cooldown($seconds, $act)", 'wits.cooldown($seconds, $act, { from = "start" })',
    'wits.cooldown($seconds, $act, { name = "shared" })',
    "wits.timeout($seconds, $act)", "wits.delay($seconds, $act)", "wits.once($act)",
    "wits.resumable($act)", "wits.uninterruptible($seconds, $act)",
    { "$machine", weight = 5 },
    { "wits.utility { $manner $manner $choice,\n$choice,\n$choice }", weight = 5 },
    "wits.scope({ $key = $small }, $act)",
    { "wits.scope({ thirst = wits.need { rate = 1, max = 3 } }, $act)", needs = "beliefs" },
    { "$network", needs = "networks", weight = 8 },
    { "$planner", needs = "plans", weight = 10 },
    { "wits.desires { $desire,\n$desire,\n$desire }", needs = "desires", weight = 8 },
    { 'wits.slot("slot$#", $act)', needs = "slots" },
    { "wits.learner { table = $qtable, state = $aspects, reward = $reward, $episode_end\n"
      .. "choices = { this = $act,\nthat = $lesser } }", needs = "chance", weight = 4 },
  },
  machine = {
    'wits.machine { initial = "p", history = not $flag, any = { $anyways }, states = {\n'
      .. "p = { $state },\nq = { $state },\nr = { $hooks $way },\n"
      .. 'won = { $hook final = "success" }, lost = { final = "failure" } } }',
  },
  state = {
    { "run = $lesser, $hooks $way $way", weight = 2 }, "run = $quiet, $way $way",
    { 'run = $act, $hooks { to = $next, done = $ending },\n$way', weight = 2 },
    "keys = { $key = $small }, run = $act, $hooks $way",
  },
  hook = {
    "", { "enter = $reaction,", needs = "scripts" }, { "exit = $reaction,", needs = "scripts" },
  },
  hooks = {
    "$hook", "$hook",
    { "enter = $reaction, update = $reaction,\nexit = $reaction,", needs = "scripts" },
  },
  anyways = { "", "$way", "$way $way", "{ to = $next, reenter = true, $opening },",
    "{ to = $next, done = $ending }" },
  way = {
    { "{ to = $next, $opening },", weight = 4 }, "{ to = $next, priority = $small, $opening },",
    { "{ to = $next, weight = $count, $opening }, { to = $next, weight = '$key' },",
      needs = "chance" },
    { "{ to = $next, weight = 1, every = $seconds }, { to = $next, weight = '$key', $opening },",
      needs = "chance" },
  },
  opening = {
    { "when = $condition", weight = 3 }, { "when = $condition, held = $seconds", weight = 2 },
    "after = $seconds", "after = $seconds, when = $condition", 'when = "state_time > $seconds"',
    { "on = $event", needs = "mail", weight = 2 }, { 'on = $event, into = "$key"', needs = "mail" },
    { "on = $event, after = $seconds, when = $condition", needs = "mail" },
    { 'on = $event, into = "mood"', needs = "errors" },
  },
  next = { { '"p"', weight = 2 }, { '"q"', weight = 3 }, '"r"', '"won"', '"lost"' },
  ending = { '"success"', '"failure"', '"any"' },
  desire = {
    '{ name = "desire$#", $wish, run = $lesser }', '{ name = "desire$#", $wish, run = $act }',
  },
  planner = {
    { "wits.planner { $temper goals = { $goal, $goal }, domain = wits.domain { $ban\n"
      .. 'facts = { "on", lit = $condition }, counters = { a = { max = 3 }, b = { max = 2 } },\n'
      .. 'actions = { { name = "p", $operator },\n{ name = "q", $operator },\n'
      .. '{ name = "r", gives = "$effect", writes = true, run = wits.wait($seconds) },\n'
      .. '{ name = "s", gives = "a + 1, b = 0", writes = true } } } }', weight = 4 },
    { 'wits.planner { $temper goal = "at(n$small)", domain = wits.domain {\n'
      .. 'objects = { spot = { "n0", "n1", "n2", "n3" } }, predicates = { "at(spot)" },\n'
      .. 'sense = function(self) return { "at(n" .. self.$key % 4 .. ")" } end,\n'
      .. 'actions = { { name = "go(x: spot, y: spot)", needs = "at(x), x ~= y",\n'
      .. 'gives = "at(y), not at(x)", cost = function(s, x, y) return x < y and s.b or 2 end,\n'
      .. 'run = wits.act("walk$#", function(self, _, to)\n'
      .. "$step; self.$key = tonumber(to:sub(2)); return $flag end) } } } }",
      needs = "coroutines" },
  },
  temper = { "", "tries = 1, set_aside = $seconds,", "patience = $seconds, back_off = 0.5,",
    "fast = true,", "node_limit = $count," },
  ban = { "", "", 'forbid = { "$aim, $aim" },', 'forbid = { { action = "p", when = "$aim" } },' },
  aim = { "on", "not on", "lit", "a >= $count", "a == $small", "b < 1", "b == 2" },
  effect = { "on", "not on", "lit", "a - 1", "a = $small", "b + 1", "on, b = 2" },
  goal = { '{ goal = "$aim" }', '{ goal = "$aim, $aim", priority = $small }',
    '{ goal = "$aim", when = $condition, score = "$key" }' },
  operator = {
    'gives = "$effect", writes = $flag, watch = $flag, needs = "$aim", run = $lesser',
    'gives = "$effect", writes = $flag, cost = "$key", available = $condition, run = $act',
    { 'gives = "$effect", cost = "spare", run = $act', needs = "errors" },
  },
  idle_desire = { '{ name = "desire$#", $wish, run = $quiet }' },
  wish = {
    'when = "$test", priority = $small', 'when = "$test", go_on = "$test"', 'go_on = "$test"',
    'when = "$test", go_on = "$test", score = "$key"', 'score = $small, reads = { "$test" }',
    { 'when = "$test", score = "thirst"', needs = "beliefs" },
    { 'when = "$test", score = "spare"', needs = "errors" },
    { 'when = $condition, go_on = $condition, reads = { "$key", "$test" }', needs = "scripts" },
  },
  manner = {
    { "", weight = 2 }, "threshold = 0.5,", "threshold = 0,", "inertia = 0.5,", "every = $seconds,",
    "min_time = $seconds,", "compensate = false,", { 'pick = "weighted",', needs = "chance" },
    { "top = $count,", needs = "chance" },
  },
  choice = {
    { '{ name = "option$#", run = $lesser, $standing $factor }', weight = 3 },
    '{ name = "option$#", run = $act, $standing $factor, $factor }',
    '{ name = "option$#", run = $quiet, $standing $factor }',
    { '{ run = $lesser, into = "$key", each = function(self) return { self.a, $small, 2 } end,\n'
      .. "$standing $factor, $factor }", needs = "targets" },
    { '{ run = $lesser, into = "pal", { input = "pal.a", range = { 0, 3 } },\n'
      .. "each = function(self) return { someone(self), self.pal } end }", needs = "targets" },
  },
  standing = {
    { "", weight = 3 }, "weight = 0.5,", "weight = 2,", "priority = 1,", "min_time = 1,",
  },
  factor = {
    { '{ input = "$key", range = { 0, 4 }, curve = $curve }', weight = 6 },
    '{ input = "$test" }', '{ input = "(spare or 1) / 2 + world.level / 8" }',
    { "{ input = function(self) return self.$key / 4 end }", needs = "scripts" },
    { '{ input = "$key / 4", curve = function(x) return 1 - x end }', needs = "scripts" },
    { '{ input = "$key / $key" }', needs = "errors" },
    { '{ input = "spare / 4" }', needs = "errors" },
    { '{ input = "on and mood or a" }', needs = "errors" },
  },
  curve = {
    "nil", "wits.curve.linear(-1, 1)", "wits.curve.power($count)", "wits.curve.step(0.5)",
    { "wits.curve.logistic(8, 0.4)", needs = "chance" },
    { "wits.curve.points { { 0.1, 1 }, { 0.5, 0 }, { 0.7, 0.6 } }", needs = "chance" },
  },
  qtable = { { "items.steady", weight = 2 }, "items.fickle" },
  aspects = { '"$key"', '{ "$key", "on" }', '{ "mood", "spare", "$test" }', "{ $condition }" },
  reward = {
    { '"$key - $small"', weight = 3 }, { '"spare"', needs = "errors" },
    { "function(self) $deed; return self.$key end", needs = "scripts" },
  },
  episode_end = { "", "terminal = $condition,", "max_steps = $count,",
    "terminal = $condition, max_steps = 5," },
  -- Acts with no effect, over which an agent may fall asleep.
  quiet = {
    nests = true,
    { 'wits.check "$test"', weight = 4 }, "wits.delay($seconds, $quiet)", "wits.loop($quiet)",
    "wits.until_fail($quiet)", "wits.timeout($seconds, $quiet)", "wits.resumable($quiet)",
    "wits.uninterruptible($seconds, $quiet)", "wits.cooldown($seconds, $quiet)",
    { "wits.desires { $idle_desire, $idle_desire }", needs = "desires", weight = 4 },
    "wits.once($quiet)", "wits.retry($count, $quiet)", "wits.sequence { $quiet, $quiet }",
    { "wits.priority { $quiet, $quiet }", weight = 2 }, 'wits.switch("$key", { $quiet, $quiet })',
    { "wits.parallel { success = $policy, failure = $policy, $quiet, $quiet }", weight = 2 },
    { 'wits.utility { $manner { name = "option$#", run = $quiet, $standing $factor },\n'
      .. '{ name = "option$#", run = $quiet, $factor } }', weight = 2 },
  },
  -- What is likely to be running when something else takes over.
  lasting = { "$act", 'wits.sequence { $act,\nwits.wait(2):named "wait$#" }', "wits.loop($act)" },
  lesser = {
    { "$lasting", weight = 2 }, { "wits.resumable($lasting)", weight = 3 },
    { "wits.uninterruptible($seconds, $lasting)", weight = 2 },
    { "wits.resumable($lasting, { suspend = $reaction, resume = $reaction })", needs = "hooks" },
  },

  network = {
    'wits.htn { root = "p", depth_limit = 4, tasks = { p = { $method, $method }, q = $compound,\n'
      .. "x = $step_task,\ny = $step_task,\nz = $quiet } }",
  },
  compound = { "{ later = $flag, $method, $method }" },
  method = { "{ when = $condition, $task }", "{ when = $condition, $task, $task }",
    "{ $task, $task }",
    '{ when = "$test" }' },
  task = { '"p"', { '"q"', weight = 2 }, { '"x"', weight = 3 }, { '"y"', weight = 3 }, '"z"' },
  step_task = { "$act", '{ run = $act, effect = "$assignment" }',
    '{ run = $act, when = $condition, expect = "$assignment" }' },

  reaction = { "function(self, value) note(self, value); $deed end" },
  option = {
    { "", weight = 4 },
    { 'sensors = { eye = { every = $seconds, into = "seen", sense = glance } },',
      needs = "beliefs" },
    { "sensors = { ear = { every = $seconds, sense = $reaction } },", needs = "beliefs" },
    { "on = { ping = $reaction },", needs = "events", weight = 2 },
    { "watch = { $key = $reaction },", needs = "events", weight = 2 },
  },
  rate = { { "0", weight = 2 }, { "$count", needs = "rates", weight = 4 } },
  restart = { { "true", weight = 9 }, "false" },
  root = { { "$act", weight = 4 }, "$quiet", { "$forks", needs = "forks", weight = 40 } },
  -- Conditions that pick a leaf, as the top of many a tree does.
  forks = {
    "wits.priority { $branch,\n$branch,\n$branch,\n$target }",
    "wits.priority { $branch,\n$branch }",
  },
  branch = {
    nests = true,
    { 'wits.guard("$test", $target)', weight = 5 }, 'wits.guard("$test", $branch)',
    'wits.guard("$test", wits.priority { $branch, $branch })', "wits.priority { $branch, $branch }",
  },
  target = {
    { "$leaf", weight = 3 }, "$lesser",
    {
      'action("action$#", $count, $flag, function(self) $deed end)', needs = "scripts", weight = 4,
    },
    { 'action("action$#", 9, true, function(self) $deed end)', needs = "scripts", weight = 3 },
    { 'wits.act("script$#", function(self)\n$step; $step; return $flag end)',
      needs = "coroutines" },
  },
  brain = {
    "wits.brain { blackboard = keys, rate = $rate, restart = $restart, $option\nroot = $root }",
  },
  item = { '"true"', { "$act", needs = "slots", weight = 9 } },
  job = {
    'wits.wait($seconds):named "job"', 'wits.sequence { wits.set "$assignment", wits.wait(1) }',
    { "function(self, n) $deed; self:wait(n); return $flag end", needs = "coroutines" },
  },
}

local game = [[
local wits, note, someone, grant = ...
local keys = { a = 0, b = 1, c = wits.key("integer", 2), on = false, mood = "glad", clock = 0,
  spare = wits.key "number", pal = wits.key "agent" }
if wits.belief then
  keys.thirst, keys.fuel = wits.need { rate = 0.4, max = 3 }, wits.need { rate = -0.5, max = 3 }
  keys.seen, keys.sure = wits.belief("number", nil, { expires = 2.5 }), wits.belief("boolean", true)
end
local function glance(self) return self.on and self.a or nil end
local function action(name, ticks, result, deed)
  return wits.action { name = name, start = function(self) self:memory().left = ticks end,
    update = function(self)
      self:memory().left = self:memory().left - 1
      return self:memory().left > 0 and wits.RUNNING or result
    end,
    stop = function(self, reason) note(self, name, reason); deed(self) end }
end
local brains, items = {}, {}
for _, name in ipairs(wits.qtable and { "steady", "fickle" } or {}) do
  items[name] = wits.qtable { choices = { "this", "that" }, exploration = 0.5, decay = 0.99 }
  items[name]:learn(1, "that", 1, 2)
  items[name]:freeze(name == "steady")
end
items[1], items[2], items[3] = $item,
$item,
$item
brains[1] = $brain
brains[2] = $brain
brains[3] = $brain
return brains, items, { $job, $job, $job }]]

-- The same rules, with coroutines written in steps, so that they resume exactly after a load.
local rules_in_steps = {}
for name, choices in pairs(rules) do
  rules_in_steps[name] = choices
end
rules_in_steps.step = {}
for i, choice in ipairs(rules.step) do
  choice = type(choice) == "table" and choice or { choice }
  local form = choice[1]:find "^self:defer" and "%s" or 'self:step("step$#", function() %s end)'
  rules_in_steps.step[i] = { form:format(choice[1]), weight = choice.weight, needs = choice.needs }
end
rules_in_steps.job = { rules.job[1], rules.job[2],
  { "function(self, n) $step; self:wait(n); return $flag end", needs = "coroutines" } }

-- The source of a game with these features, which is a set.
function brains.source(seed, features)
  features.mail = features.mail or features.events -- from the host; "events" has scripts' too
  features.coroutines = features.scripts and not features["no coroutines"]
  features.targets = features.scripts and features.others
  features["script errors"] = features.scripts and features.errors
  local chosen = features["in steps"] and rules_in_steps or rules
  return grammar.writer(chosen, grammar.dice(seed), features)(game, 2 + seed % 3)
end

local Run = {}
Run.__index = Run

local function slots_of(act, found)
  found[#found + 1] = act.kind == "slot" and act.name or nil
  for _, child in ipairs(act.kind == "slot" and {} or act.kind ~= "act" and act.children or {}) do
    slots_of(child, found)
  end
  return found
end

local function grant(agent, item)
  local slots = slots_of(agent:inspect().root, {})
  if #slots > 0 then
    agent:swap(slots[agent:random(#slots)], item)
  end
end

local function someone(self)
  local agents = self:world():agents()
  return agents[self:random(#agents)]
end

-- Sets a game up in one implementation of `wits`. `setting` has the game's `seed`, `features` and
-- `source`, and a `crowd`: how many agents each brain starts with.
function brains.start(wits, setting, path)
  local run = setmetatable({ dice = grammar.dice(-setting.seed), log = {} }, Run)
  local function note(agent, ...)
    local words = table.pack(agent:id(), ...)
    for i = 1, words.n do
      words[i] = tostring(words[i])
    end
    table.insert(run.log, table.concat(words, " "))
  end
  local features, jobs = setting.features
  run.features = features
  run.arguments = { wits, note, someone, grant }
  run.brains, run.items, jobs = assert(load(setting.source, "=game"))(table.unpack(run.arguments))
  run.world = wits.world {
    seed = setting.seed, tick_path = path, trace = not features.forks, blackboard = { level = 0 },
    turn_budget = features.budget and run.dice:roll(60) or nil,
    plan_budget = features.plans and run.dice:pick { 0, 300, 3000 } or nil,
    on_error = function(err) note(err.agent, "error", err.path) end,
  }
  if features.hosts then
    run.world:provide("twice", function(n) return 2 * n end)
    for i, job in ipairs(jobs) do
      run.world:provide("job" .. i, job)
    end
  end
  for i, count in ipairs(setting.crowd) do
    for _ = 1, count do
      run:spawn(run.brains[i])
    end
  end
  return run
end

-- The brains of a source, made anew for this run. They learn in the run's own tables.
function Run:compile(source)
  local tables, library = { self.items.steady, self.items.fickle }, self.arguments[1]
  local function lend() return table.remove(tables, 1) end
  local lent = source:gsub("\n  items%[name%]:[^\n]*", "\n")
  return (assert(load(lent, "=game"))(setmetatable({ qtable = lend }, { __index = library }),
    table.unpack(self.arguments, 2)))
end

function Run:spawn(brain)
  local dice = self.dice
  local agent = self.world:spawn(brain, { a = dice:roll(4) - 1, b = dice:roll(4) - 1,
    c = dice:roll(4) - 1, on = dice:roll(2) == 1 })
  if self.features.others then
    agent.pal = dice:pick(self.world:agents())
  end
end

-- What the host does to an agent between ticks, besides writing a number.
local meddling = {
  { function(_, agent) agent.on = not agent.on end },
  { function(run, agent) agent.spare = ({ 0, 2 })[run.dice:roll(3)] end },
  { function(run, agent) agent:send(run.dice:pick { "ping", "pong" }, 1) end, needs = "mail" },
  { function(_, agent) agent:send("ping", 2); agent:send("pong", 3) end, needs = "mail" },
  { function(run, agent) agent:set_rate(run.dice:roll(4) - 1) end, needs = "rates" },
  { function(run, agent) agent[run.dice:pick { "thirst", "fuel", "seen" }] = run.dice:roll(4) end,
    needs = "beliefs" },
  { function(run, agent) run.world:despawn(agent) end, needs = "churn" },
  { function(run, agent) run:spawn(agent:brain()) end, needs = "churn" },
  { function(run, agent) agent:swap(run.dice:pick(run.brains)) end, needs = "churn" },
  { function(run, agent) grant(agent, run.items[run.dice:roll(4)]) end, needs = "slots" },
}

-- The host leaves most agents alone, so that they can sleep, and ticks.
function Run:tick()
  local dice = self.dice
  for _, agent in ipairs(self.world:agents()) do
    if dice:roll(3) == 1 and agent:alive() then
      agent[dice:pick(rules.key)] = dice:roll(4) - 1
    end
    local deed = dice:roll(6) == 1 and dice:pick(meddling)
    if deed and agent:alive() and (not deed.needs or self.features[deed.needs]) then
      deed[1](self, agent)
    end
  end
  if dice:roll(8) == 1 then
    self.world.level = dice:roll(4) - 1
  end
  if self.features.chance and dice:roll(5) == 1 then
    self.items.fickle:freeze(dice:roll(2) == 1)
  end
  self.world:tick(dice:pick { 0.25, 0.25, 0.25, 0.25, 0.5, 0, 1 })
end

-- Takes the lines that scripts and errors have left, and adds each agent's keys.
function Run:lines()
  local lines = self.log
  self.log = {}
  for _, agent in ipairs(self.world:agents()) do
    lines[#lines + 1] = ("%d has %s %s %s %s %s %s %s"):format(agent:id(), agent.a, agent.b,
      agent.c, agent.on, agent.mood, agent.spare, agent.clock)
  end
  return lines
end

return brains
