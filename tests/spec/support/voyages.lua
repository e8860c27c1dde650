-- Games that move to a new world in the middle of play, by a save.
--
-- A game is `function(seed)`, and gives { world, empty, brains, turn }: `empty()` makes a world to
-- load into, and `turn(world, tick)` plays one tick. It keeps no handles from turn to turn.
local assert = require "luassert"
local grammar = require "tests.spec.support.grammar"
local saves = require "tests.spec.support.saves"

local voyages = {}

---Plays a game twice. One stays in its world, and the other moves on after every `every` ticks.
function voyages.agree(game, seed, ticks, every)
  local steady, moving = game(seed), game(seed)
  local ok, problem = pcall(function()
    for tick = 1, ticks do
      steady.turn(steady.world, tick)
      moving.turn(moving.world, tick)
      assert(steady.world:hash() == moving.world:hash(), "the hashes differ in tick " .. tick)
      if tick % every == 0 then
        moving.world = saves.move(moving.world, moving.empty(), moving.brains)
      end
    end
  end)
  assert(ok, ("seed %d: %s"):format(seed, tostring(problem)))
end

-- The first and last byte of each section with one of these names, by docs/formats.md.
local function sections(bytes, names)
  local found, at = {}, 25
  while at < #bytes - 8 do
    local name, _, length, first = string.unpack("<s1BI4", bytes, at)
    at = first + length
    found[#found + 1] = names[name] and length > 0 and { first, at - 1 } or nil
  end
  return found
end

local SPACE = { maps = true, paths = true, senses = true, memories = true, heat = true,
  squads = true, acts = true }

---Changes bytes of a save under a mended checksum. Each is refused with no effect, or plays on.
function voyages.survive_damage(game, seed, ticks, tries)
  local run, dice = game(seed), grammar.dice(seed)
  for tick = 1, ticks do
    run.turn(run.world, tick)
  end
  local bytes = run.world:save()
  local parts = sections(bytes, SPACE)
  for _ = 1, tries do
    local world, damaged, part = run.empty(), bytes, dice:pick(parts)
    for _ = 1, dice:pick { 1, 1, 1, 2 } do
      damaged = saves.flip(damaged, part[1] + dice:roll(part[2] - part[1] + 1) - 1,
        dice:pick { 1, 1, 2, 4, 8, 16, 32, 64, 128, dice:roll(255) })
    end
    if saves.takes_damaged(world, damaged, run.brains) then
      for tick = 1, 5 do
        pcall(run.turn, world, ticks + tick)
      end
      for _, agent in ipairs(world:agents()) do
        agent:why()
      end
      assert(world:save())
    end
  end
end

return voyages
