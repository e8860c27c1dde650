-- The source of what behavior3 has and Wits lacks. A converted tree gets the ones that it uses, so
-- it stands alone. `levels` is how deep one puts its children, and `acts` what it adds to each.

---@type table<string, { source: string, levels: integer?, acts: integer? }>
local helpers = {}

helpers.host = { source = [[
-- A custom node. A script that provides it gets its properties, and the names of its input and
-- output keys, in three tables. For a C host, the same follow as pairs of a name and a value.
local function host(name, properties, input, output)
  local arguments, names = { properties or {}, input or {}, output or {} }, {}
  for property in pairs(arguments[1]) do
    names[#names + 1] = property
  end
  table.sort(names)
  local function add(label, value)
    table.move({ label, value }, 1, 2, #arguments + 1, arguments)
  end
  for _, property in ipairs(names) do
    add(property, properties[property])
  end
  for place, label in ipairs { "input", "output" } do
    for _, key in ipairs(arguments[place + 1]) do
      add(label, key)
    end
  end
  return wits.host(name)(table.unpack(arguments))
end]] }

helpers.reticking_priority = { levels = 5, acts = 7, source = [[
-- Tries its children from the first on every tick. Unlike wits.priority, it lets the running child
-- go on when an earlier one runs a leaf and then fails at once.
local function reticking_priority(children)
  local tries, last = { success = "any", failure = "any" }, #children
  for i = 1, last - 1 do
    tries[i] = wits.retry(math.huge, wits.guard("tried >= " .. i - 1, wits.select {
      -- wits: ignore
      wits.fail(wits.set("tried = " .. i - 1)), children[i], wits.fail(wits.set("tried = " .. i)),
    }))
  end
  tries[last] = wits.sequence {
    reactive = true, wits.retry(math.huge, "tried == " .. last - 1), children[last],
  }
  return wits.scope({ tried = 0 }, wits.parallel(tries)):named(children.name or "Priority")
end]] }

helpers.reticking_sequence = { levels = 7, acts = 8, source = [[
-- Runs its children from the first on every tick. Unlike a reactive wits.sequence, it lets the
-- running child go on when an earlier one runs a leaf and then succeeds at once.
local function reticking_sequence(children)
  local inverted = { name = children.name or "Sequence" }
  for i, child in ipairs(children) do
    inverted[i] = wits.invert(child)
  end
  return wits.invert(reticking_priority(inverted))
end]] }

helpers.max_time = { levels = 3, acts = 4, source = [[
-- As wits.timeout, but the child still has the tick in which the time is up.
local function max_time(seconds, child)
  return wits.invert(wits.parallel { success = "any", wits.invert(child), wits.wait(seconds) })
end]] }

helpers.limiter = { levels = 3, acts = 6, source = [[
-- Fails once the child has ended that many times, which the key counts.
local function limiter(key, times, child)
  local count = wits.set(("%s = %s + 1"):format(key, key))
  return wits.guard(key .. " < " .. times,
    wits.select { wits.sequence { child, count }, wits.fail(count) }) -- wits: ignore
end]] }

helpers.repeater = { source = [[
-- Runs the child again in the tick in which it ends, until it ends as `last` says or has run that
-- many times. It ends as the child last did. With no limit, it pauses after 100 runs in one tick.
local repeater = wits.act("Repeater", function(self, times, last, child)
  local succeeded, runs, hurried = true, 0, 0
  while runs < times do
    local began = self:now()
    succeeded, runs = self:run(child), runs + 1
    if last == (succeeded and "success" or "failure") then
      break
    end
    hurried = self:now() == began and hurried + 1 or 0
    if times == math.huge and hurried == 100 then
      hurried = 0
      self:yield()
    end
  end
  return succeeded
end)]] }

helpers.if_else = { levels = 4, acts = 3, source = [[
-- Runs the first child, and then the second if that succeeded, or else the third.
local function if_else(children)
  return wits.scope({ if_passed = false }, wits.sequence {
    wits.succeed(wits.sequence { children[1], wits.set "if_passed = true" }),
    wits.switch("if_passed", { [true] = children[2], [false] = children[3] }),
  }):named(children.name or "IfElse")
end]] }

helpers.repeat_until = { source = [[
-- Succeeds when the child ends as wanted, and fails after that many runs. A run that takes no time
-- is followed by a pause of one tick.
local repeat_until = wits.act("RepeatUntil", function(self, wanted, times, key, child)
  for _ = 1, math.max(1, key and self[key] or times) do
    local began = self:now()
    if wanted == (self:run(child) and "success" or "failure") then
      return true
    elseif self:now() == began then
      self:yield()
    end
  end
  return false
end)]] }

helpers.repeat_times = { source = [[
-- Runs the child that many times, or as often as the key says, with no pause. Fails if it does.
local repeat_times = wits.act("Repeat", function(self, times, key, child)
  for _ = 1, key and self[key] or times do
    if not self:run(child) then
      return false
    end
  end
end)]] }

helpers.for_each = { source = [[
-- Runs the child with each of a list in the key `item`. Fails if it does.
local for_each = wits.act("ForEach", function(self, list, item, child)
  local succeeded = true
  for _, each in ipairs(self[list]) do
    self[item] = each
    succeeded = self:run(child)
    if not succeeded then
      break
    end
  end
  self[item] = nil
  return succeeded
end)]] }

helpers.filter = { source = [[
-- Keeps those of a list for which the child succeeds. Fails if there is nothing to choose from.
local filter = wits.act("Filter", function(self, list, item, into, child)
  local all, kept = self[list] or {}, {}
  for _, each in ipairs(all) do
    self[item] = each
    kept[#kept + 1] = self:run(child) and each or nil
  end
  self[item] = nil
  if into then
    self[into] = #all > 0 and kept or nil
  end
  return #all > 0
end)]] }

helpers.wait_ticks = { source = [[
local wait_ticks = wits.act("WaitForCount", function(self, ticks)
  for _ = 1, ticks do
    self:yield()
  end
end)]] }

helpers.fetch = { source = [[
-- Writes what `find` gives to a key, and fails if that is nothing.
local function fetch(name, key, find)
  return wits.action { name = name, instant = true, start = function(self)
    local value = find(self)
    if key then
      self[key] = value
    end
    return value ~= nil
  end }
end]] }

return helpers
