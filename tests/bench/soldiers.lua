-- A brain of the size that games ship, with no Lua function in it: reflexes over a machine, whose
-- states hold trees, timers, a second machine and two utilities. The host sets `dist` and `noise`.
local wits = require "wits"
local curve, guard, sequence, set, wait = wits.curve, wits.guard, wits.sequence, wits.set, wits.wait

local function gesture(seconds, effect)
  return sequence { set "poses = poses + 1", wait(seconds), set(effect) }
end

local function shot(damage)
  return sequence { "ammo > 0", wait(0.15), set("ammo = ammo - 1; dealt = dealt + " .. damage) }
end

local reload = wits.uninterruptible(1, gesture(0.8, "ammo = 12"))
local falling = curve.linear(-1, 1)

local fight = wits.utility {
  every = 0.25, inertia = 0.2,
  { name = "burst", run = wits.loop(3, shot(4)),
    { input = "ammo", range = { 0, 4 } },
    { input = "dist", range = { 0, 20 }, curve = falling } },
  { name = "snipe", run = wits.cooldown(2, wits.delay(0.6, shot(15))),
    { input = "ammo > 0" },
    { input = "dist", range = { 4, 16 }, curve = curve.logistic(8, 0.5) } },
  { name = "grenade", weight = 0.8,
    run = wits.cooldown(6, gesture(0.5, "dealt = dealt + 30; health = health - 4")),
    { input = "dist", range = { 0, 12 },
      curve = curve.points { { 0, 0 }, { 0.5, 1 }, { 1, 0 } } } },
  { name = "stab", run = gesture(0.3, "dealt = dealt + 9; health = health - 12"),
    { input = "dist < 2" },
    { input = "health", range = { 0, 100 }, curve = curve.power(2) } },
  { name = "reload", run = reload, { input = "ammo", range = { 0, 6 }, curve = falling } },
  { name = "cover", run = wits.timeout(2, wits.loop(gesture(0.4, "health = health + 1"))),
    { input = "health", range = { 20, 80 }, curve = falling } },
}

local pastimes = wits.utility {
  every = 1,
  { name = "eat", run = gesture(2, "hunger = 0"),
    { input = "hunger", range = { 20, 100 }, curve = curve.power(2) } },
  { name = "nap", run = wits.resumable(gesture(4, "tiredness = 0")),
    { input = "tiredness", range = { 0, 100 }, curve = curve.logistic(10, 0.7) } },
  { name = "idle", weight = 0.2,
    run = wits.random { gesture(1, "poses = 0"), gesture(1.5, "ammo = 12"), wait(2) } },
}

local search = wits.machine {
  initial = "listen",
  states = {
    listen = { { to = "sweep", after = 0.5 } },
    sweep = {
      run = wits.retry(3, sequence { gesture(0.4, "steps = steps + 2"), "noise > 0.5" }),
      { to = "report", done = "success" },
      { to = "lost", done = "failure" },
    },
    report = { run = gesture(0.3, "alarms = alarms + 1"), { to = "found", done = "any" } },
    found = { final = "success" },
    lost = { final = "failure" },
  },
}

local march = wits.parallel {
  wits.loop(6, gesture(0.5, "steps = steps + 1")),
  wits.succeed(wits.select { guard("ammo < 6", reload), wits.once(gesture(1, "alarms = 0")) }),
}

local duty = wits.machine {
  initial = "patrol",
  states = {
    patrol = { run = march,
      { to = "fight", when = "dist <= 10" },
      { to = "search", when = "noise > 0.995" },
      { to = "rest", done = "any" } },
    search = { run = search,
      { to = "fight", when = "dist <= 12" },
      { to = "patrol", done = "any" } },
    fight = { run = wits.loop(fight), { to = "search", when = "dist > 16", held = 1 } },
    rest = { run = wits.loop(pastimes),
      { to = "fight", when = "dist <= 6" },
      { to = "patrol", after = 8 } },
  },
}

return wits.brain {
  name = "soldier",
  blackboard = {
    dist = 30, noise = 0, health = 100, ammo = 12, dealt = 0, steps = 0, poses = 0, alarms = 0,
    hunger = wits.need { rate = 2 }, tiredness = wits.need { rate = 1.5 },
  },
  root = wits.priority {
    guard("health <= 0", gesture(3, "health = 100")),
    guard("health < 25 and dist < 8",
      wits.timeout(3, wits.loop(gesture(0.2, "steps = steps + 3")))),
    guard("health < 50 and dist > 20", wits.cooldown(5, gesture(1.5, "health = health + 30"))),
    duty,
  },
}
