-- What the inspector's page costs to make, for ten minutes of examples/colony:
--   wits run tests/bench/inspector.lua -- PAGE [DWARVES [TICKS]]
-- inspector.mjs then opens the page.

package.path = arg[0]:gsub("[^/]*$", "", 1) .. "../../examples/colony/?.lua;" .. package.path
local colony = require "colony"
local files = require "wits.files"
local films = require "wits.cli.films"

local DWARVES_A_HOLD, TICKS_A_TURN = 5, 20
local file, dwarves, ticks = arg[1], tonumber(arg[2] or 200), tonumber(arg[3] or 6000)

-- Two plays take turns. The second is filmed and profiled, as by `wits view`.
local plain = colony(dwarves // DWARVES_A_HOLD):start { ticks = ticks }
local filmed = colony(dwarves // DWARVES_A_HOLD):start { ticks = ticks }
local page <close> = films.begin(filmed.world, "Colony")
page:shoot(0)

local function turn(play, after)
  local began = os.clock()
  for _ = 1, TICKS_A_TURN do
    if play:tick() and after then
      after:shoot(play.ticks)
    end
  end
  return os.clock() - began
end

local plain_seconds, filmed_seconds = 0, 0
while plain.ticks < ticks do
  plain_seconds = plain_seconds + turn(plain)
  filmed_seconds = filmed_seconds + turn(filmed, page)
end
local began = os.clock()
local html = page:finish "Colony"
filmed_seconds = filmed_seconds + os.clock() - began
assert(plain.world:hash() == filmed.world:hash(), "filming has changed the play")
assert(files.replace(file, html))

print(("%d dwarves among %d agents, %d ticks: played in %.1f s, filmed in %.1f s, %.1f x; %.1f MB")
  :format(dwarves, #plain.world:agents(), ticks, plain_seconds, filmed_seconds,
    filmed_seconds / plain_seconds, #html / 1e6))
