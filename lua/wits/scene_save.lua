-- A play's save is that of its world, with a note, the game, and the events that the game has yet
-- to read. The note can be read first, since a play's world is made from its seed.

local native = require "wits.native"
local options = require "wits.options"

local NOTE = "<i8i8Bs4" -- the seed, the ticks, whether it is stopped, and the scene's name

-- Parameters follow the note, each as its name, a letter for its type, and its value.
local VALUES = { i = "<i8", f = "<d", s = "<s4", b = "<B" }

local scene_save = {}

---@param play wits.PlayPrivate
---@return string
local function pack_parameters(play)
  local parts = {}
  for _, name in ipairs(options.names(play._scene.parameters)) do
    local value = play.parameters[name]
    if type(value) == type(play._scene.parameters[name]) then
      local letter = (math.type(value) or type(value)):sub(1, 1)
      parts[#parts + 1] = ("<s4c1"):pack(name, letter)
        .. VALUES[letter]:pack(value == true and 1 or value or 0)
    end
  end
  return table.concat(parts)
end

---Those that the scene still has. Raises if they are damaged.
---@param scene wits.Scene
---@param note string
---@param at integer
---@return table<string, wits.Scalar>
local function unpack_parameters(scene, note, at)
  local parameters = {}
  while at <= #note do
    local name, letter, value
    name, letter, at = ("<s4c1"):unpack(note, at)
    value, at = VALUES[letter]:unpack(note, at)
    if letter == "b" then
      value = value ~= 0
    end
    if type(value) == type(scene.parameters[name]) then
      parameters[name] = value
    end
  end
  return parameters
end

---The world and qtables are saved by the world, so the fields that hold them stay as they are.
---@param play wits.PlayPrivate
---@param game table
---@return table kept what has been taken out of `game`, until it is closed
local function take_out_kept(play, game)
  local kept = {}
  for field, value in next, game do
    if value == play.world or native.type(value) == "qtable" then
      kept[field], game[field] = value, nil
    end
  end
  return setmetatable(kept, {
    __close = function()
      for field, value in next, kept do
        rawset(game, field, value)
      end
    end,
  })
end

---A game that is no table is saved inside one.
---@param play wits.PlayPrivate
---@return table
local function table_of(play)
  return type(play.game) == "table" and play.game or { play.game }
end

---@param play wits.PlayPrivate
---@return string
function scene_save.write(play)
  local game = table_of(play)
  local _ <close> = take_out_kept(play, game)
  local note = NOTE:pack(play.seed, play.ticks, play._stopped and 1 or 0, play._scene.name)
    .. pack_parameters(play)
  return native.save_play(play.world, note, game, native.unread(play.world))
end

---@class wits.PlayNote
---@field seed integer
---@field ticks integer
---@field stopped boolean
---@field parameters table<string, wits.Scalar>

---@param scene wits.Scene
---@param bytes string
---@return wits.PlayNote?
---@return string? problem
function scene_save.read_note(scene, bytes)
  local scratch <close> = native.world {}
  local note, problem = native.play_note(scratch, bytes)
  if not note then
    return nil, problem
  end
  local sound, seed, ticks, stopped, name, at = pcall(string.unpack, NOTE, note)
  local whole, parameters = pcall(unpack_parameters, scene, note, at)
  if not (sound and whole) or ticks < 0 then
    return nil, "the save is damaged: its play is not sound"
  elseif name ~= scene.name then
    return nil, ("the save is of the scene %s, not of %s")
      :format(options.show(name), options.show(scene.name))
  end
  return { seed = seed, ticks = ticks, stopped = stopped ~= 0, parameters = parameters }
end

---Puts a save in place of what `setup` has just made. After a failure the play is of no use.
---@param play wits.PlayPrivate
---@param bytes string
---@return wits.LoadReport?
---@return string? problem
function scene_save.load(play, bytes)
  local brains, listed = options.copy(play._scene._given.brains or {}), {}
  for _, agent in ipairs(play.world:agents()) do
    local brain = native.agent_methods.brain(agent)
    brains[#brains + 1], listed[brain] = not listed[brain] and brain or nil, true
  end

  local game, unread = table_of(play), {}
  local loaded, report
  do
    local _ <close> = take_out_kept(play, game)
    for field in next, game do
      game[field] = nil
    end
    loaded, report = native.load_play(play.world, bytes, brains, nil, game, unread)
  end
  if not loaded then
    return nil, report
  end
  play.game = type(play.game) == "table" and game or game[1]
  native.restore_unread(play.world, unread)
  return report
end

return scene_save
