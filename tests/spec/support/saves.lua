-- Damaging saves and editing scripts. The checksum is written here again, from docs/formats.md.
local grammar = require "tests.spec.support.grammar"

local saves = {}

local function mix(hash, word)
  local bits = hash * 0xff51afd7ed558ccd + word + 0x9e3779b97f4a7c15
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return bits ~ bits >> 31
end

-- The save with the checksum that its other bytes call for.
function saves.mend(bytes)
  local body = bytes:sub(1, -9)
  local padded, hash = body .. ("\0"):rep(7), mix(0, #body)
  for at = 1, #body, 8 do
    hash = mix(hash, (string.unpack("<i8", padded, at)))
  end
  return body .. string.pack("<i8", hash)
end

function saves.flip(bytes, at, bits)
  return bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ bits) .. bytes:sub(at + 1)
end

-- Loads a save of `world` into `into`, which must then be the same, byte for byte.
function saves.move(world, into, brains)
  local bytes = world:save()
  local _, report = assert(into:load(bytes, brains))
  assert(not report.restarted[1] and not report.dropped[1], "the load lost something")
  assert(into:hash() == world:hash(), "the load has another hash")
  assert(into:save() == bytes, "the same state gave other bytes")
  return into
end

-- Whether the world takes a damaged save, under a mended checksum. A refusal must change nothing.
function saves.takes_damaged(world, damaged, brains)
  local before = world:hash()
  local taken = world:load(saves.mend(damaged), brains)
  assert(taken or world:hash() == before, "a refused load changed the world")
  return taken
end

-- Plays a game twice, and now and then moves the second run into a world that is made anew.
-- `game.make(seed)` gives an empty world and its brains; `game.step(world, brains, dice, tick)` is
-- the host's part of a tick, and may keep nothing; `game.show(world)` gives lines to compare.
function saves.goes_on_alike(game, seed, ticks)
  local runs = {}
  for i = 1, 2 do
    runs[i] = { dice = grammar.dice(seed), game.make(seed) }
  end
  for tick = 1, ticks do
    local shown = {}
    for i, run in ipairs(runs) do
      game.step(run[1], run[2], run.dice, tick)
      if i == 2 and (tick + seed) % 3 == 0 then
        local world, brains = game.make(seed)
        saves.move(run[1], world, brains)
        run[1]:close()
        run[1], run[2] = world, brains
      end
      run[1]:tick(game.dt)
      shown[i] = table.concat(game.show(run[1]), "\n") .. "\nhash " .. run[1]:hash()
    end
    if shown[1] ~= shown[2] then
      error(("seed %d, tick %d:\n%s\nbut after a load:\n%s"):format(seed, tick, shown[1], shown[2]))
    end
  end
  runs[2][1]:close()
  return runs[1][1]
end

-- Changes bytes from the section of this name onwards. Each save is refused, or runs.
function saves.withstands_damage(game, seed, ticks, section, tries)
  local dice, world, brains = grammar.dice(seed), game.make(seed)
  for tick = 1, ticks do
    game.step(world, brains, dice, tick)
    world:tick(game.dt)
  end
  local bytes = world:save()
  local from = assert(bytes:find(section, 1, true))
  local span = assert(bytes:find("tables", from, true)) - from
  for _ = 1, tries do
    local damaged = bytes
    for _ = 1, dice:roll(2) do
      damaged = saves.flip(damaged, from + dice:roll(span), dice:pick { 1, 1, 2, 3, 4, 8, 64, 128 })
    end
    if saves.takes_damaged(world, damaged, brains) then
      for tick = ticks + 1, ticks + 3 do
        pcall(game.show, world)
        pcall(game.step, world, brains, dice, tick)
        pcall(world.tick, world, game.dt)
      end
    end
  end
  world:close()
end

local edits = {
  { ':named "wait', ':named "pause' },
  { "wits%.sequence { wits", 'wits.sequence { wits.wait(0.5):named "new", wits' },
  { "wits%.priority { wits", 'wits.priority { wits.guard("a == 3", wits.wait(1)), wits' },
  { "wits%.select {", "wits.sequence {" },
  { "reactive = true,", "" },
  { "wits%.invert%(", "wits.succeed(" },
  { 'name = "option', 'name = "other' },
  { 'name = "desire', 'name = "wish' },
  { 'name = "p", gives', 'name = "z", gives' },
  { "\np = {", "\na = { { to = 'p' } }, p = {" },
  { '"a <', '"a >' },
  { 'wits%.host "job%d"', 'wits.host "job1"' },
  { 'wits%.action { name = "instant', 'wits.action { name = "brief' },
}

-- The source of a random game, with some of its acts renamed, added and changed.
function saves.edit(source, seed)
  local dice = grammar.dice(seed)
  for _, edit in ipairs(edits) do
    source = source:gsub(edit[1], function() return dice:roll(3) == 1 and edit[2] end)
  end
  return source
end

return saves
