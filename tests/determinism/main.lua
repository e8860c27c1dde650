-- Checks that each example game comes to its pinned hash, and prints TAP.
--   wits run tests/determinism -- play FOLDER      on each path; leaves a save from half way there
--   wits run tests/determinism -- load FOLDER...   from the saves that other builds have left
-- A change to a game, or to what the engine hashes, needs new pins; a failure shows the hash.

local GAMES = {
  { name = "guards", ticks = 200, hash = 0xe0394e9b8c8a3671 },
  { name = "survival", ticks = 1000, hash = 0x3c71098ebd86232c },
  { name = "ecosystem", ticks = 600, hash = 0xa7913e9d796d246b },
  { name = "colony", ticks = 600, hash = 0xa21df71605cdd5da },
}

local mode, folders, checks = arg[1], table.move(arg, 2, #arg, 1, {}), 0

-- The games' modules have names in common.
local function scene_of(game)
  local path, before = package.path, {}
  for name in pairs(package.loaded) do
    before[name] = true
  end
  package.path = ("examples/%s/?.lua;%s"):format(game.name, path)
  local scene = dofile(("examples/%s/main.lua"):format(game.name))
  for name in pairs(package.loaded) do
    if not before[name] and not name:find "^wits" then
      package.loaded[name] = nil
    end
  end
  package.path = path
  return scene
end

local function play_until(play, ticks)
  while play.ticks < ticks do
    assert(play:tick(), "the game has ended early")
  end
end

local function finish(game, play, how)
  play_until(play, game.ticks)
  local hash = play.world:hash()
  checks = checks + 1
  print(("%s %d - %s %s: 0x%016x")
    :format(hash == game.hash and "ok" or "not ok", checks, game.name, how, hash))
end

for _, game in ipairs(GAMES) do
  local scene = scene_of(game)
  for _, folder in ipairs(folders) do
    local file = ("%s/%s.save"):format(folder, game.name)
    if mode == "load" then
      local stream <close> = assert(io.open(file, "rb"))
      finish(game, assert(scene:start { from = stream:read "a" }), "from " .. file)
    else
      for _, path in ipairs { "plain", "portable", "tuned" } do
        local play = scene:start { world = { tick_path = path } }
        play_until(play, game.ticks // 2)
        local stream <close> = assert(io.open(file, "wb"))
        assert(stream:write(play:save()))
        finish(game, play, "on the " .. path .. " path")
      end
    end
  end
end
print("1.." .. checks)
