-- Scenes and their plays, as lua/meta/scene.lua declares them. Nothing here prints.

local native = require "wits.native"
local options = require "wits.options"
local picture = require "wits.picture"
local scene_save = require "wits.scene_save"

local SCENE_OPTIONS = {
  name = "string",
  setup = "function!",
  step = "function",
  picture = "function",
  summary = "function",
  parameters = "table",
  results = "function",
  live = "boolean",
  brains = "table",
  blackboard = "table",
  map = "any",
  ticks = "count",
  dt = "amount",
  seed = "integer",
}

local PLAY_OPTIONS = {
  ticks = "count", seed = "integer", from = "string", on_note = "function", world = "table",
  parameters = "table",
}

local SCALARS = { number = true, string = true, boolean = true }

---A checked copy of a table of named numbers, strings and booleans.
---@param where string
---@param what string
---@param given any
---@return table<string, wits.Scalar>
local function read_scalars(where, what, given)
  local read, names = options.map(where, what, given, "any")
  for _, name in ipairs(names) do
    if not SCALARS[type(read[name])] then
      options.refuse(where, "%s.%s must be a number, a string or a boolean, not %s", what, name,
        options.show(read[name]))
    end
  end
  return read
end

---@class wits.ScenePrivate: wits.Scene
---@field _given wits.SceneOptions
---@field _where string
---@field _step_is_profiled boolean?
local Scene = { __name = "wits.scene" }
Scene.__index = Scene

---@class wits.PlayPrivate: wits.Play
---@field _scene wits.ScenePrivate
---@field _last integer the number of ticks at which it is over
---@field _stopped boolean?
---@field _unfinished "setup"|"step"|nil the scene's function that is under way
---@field _on_note function?
local Play = { __name = "wits.play" }
Play.__index = Play

function Play:tick()
  local step = self._scene._given.step
  if step and self.ticks < self._last and not self._stopped then
    self._unfinished = "step"
    step(self.game, self)
    self._unfinished = nil
  end
  if self.ticks >= self._last or self._stopped then
    return false
  end
  self.ticks = self.ticks + 1
  self.world:tick(self.dt)
  return true
end

function Play:stop()
  self._stopped = true
end

Play.save = native.located(function(where, play)
  if getmetatable(play) ~= Play then
    options.refuse(where, "call a play's methods with a colon, as in play:save()")
  elseif play._unfinished then
    options.refuse(where, "a play is saved between ticks, and its %s has not finished",
      play._unfinished)
  end
  return scene_save.write(play)
end)

function Play:note(text)
  if self._on_note then
    self._on_note(tostring(text), self)
  end
end

function Play:lines()
  local draw = self._scene._given.picture
  return draw and picture.read(self._scene._where, draw(self.game, self))
end

function Play:picture()
  local lines = self:lines()
  return lines and picture.text(lines)
end

function Play:summary()
  local sum_up = self._scene._given.summary
  local text = sum_up and sum_up(self.game, self)
  if sum_up and type(text) ~= "string" then
    options.refuse(self._scene._where, "wits.scene: summary must return a string, not %s",
      options.show(text))
  end
  return text
end

function Play:results()
  local measure = self._scene._given.results
  return measure
    and read_scalars(self._scene._where, "wits.scene: results", measure(self.game, self))
end

---@param where string
---@param scene wits.ScenePrivate
---@param chosen table<string, wits.Scalar>
---@return table<string, wits.Scalar>
local function with_defaults(where, scene, chosen)
  local read, names = options.map(where, "playing a scene: parameters", chosen, "any")
  for _, name in ipairs(names) do
    if scene.parameters[name] == nil then
      options.refuse(where, 'the scene has no parameter "%s"%s', name,
        options.suggest(name, options.names(scene.parameters)))
    end
    options.check(where, "playing a scene: parameters." .. name, read[name],
      type(scene.parameters[name]))
  end
  return options.copy(scene.parameters, read)
end

---@param where string
---@param scene wits.ScenePrivate
---@param chosen wits.PlayOptions
---@return wits.PlayPrivate
local function set_up(where, scene, chosen)
  local settings = { seed = chosen.seed or scene.seed, blackboard = scene._given.blackboard }
  for name, value in pairs(chosen.world or {}) do
    if name == "seed" or name == "blackboard" then
      options.refuse(where, "playing a scene: the scene sets its world's %s", name)
    end
    settings[name] = value
  end
  local map, parameters = scene._given.map, with_defaults(where, scene, chosen.parameters or {})
  settings.map = settings.map or type(map) == "function" and map(settings.seed, parameters) or map

  local play = setmetatable({
    world = require "wits".world(settings),
    seed = settings.seed,
    parameters = parameters,
    dt = scene.dt,
    ticks = 0,
    _scene = scene,
    _last = chosen.ticks or scene.ticks,
    _on_note = chosen.on_note,
    _unfinished = "setup",
  }, Play)
  play.game = scene._given.setup(play.world, play) or play.world
  play._unfinished = nil
  return play
end

---The notes of the set-up were told when the play first began.
---@param where string
---@param scene wits.ScenePrivate
---@param chosen wits.PlayOptions
---@return wits.Play?
---@return wits.LoadReport|string?
local function take_up(where, scene, chosen)
  if chosen.seed then
    options.refuse(where, "playing a scene: a save has its own seed; leave out `seed`")
  elseif chosen.parameters then
    options.refuse(where, "playing a scene: a save has its own parameters; leave out `parameters`")
  end
  local note, problem = scene_save.read_note(scene, chosen.from)
  if not note then
    return nil, problem
  end
  local play = set_up(where, scene,
    { seed = note.seed, parameters = note.parameters, ticks = chosen.ticks, world = chosen.world })
  local report, refusal = scene_save.load(play, chosen.from)
  if not report then
    play.world:close()
    return nil, refusal
  end
  play.ticks, play._stopped, play._on_note = note.ticks, note.stopped, chosen.on_note
  return play, report
end

---@param where string
---@param scene wits.ScenePrivate
---@param given? wits.PlayOptions
---@return wits.Play?
---@return wits.LoadReport|string?
local function start(where, scene, given)
  if getmetatable(scene) ~= Scene then
    options.refuse(where, "call a scene's methods with a colon, as in scene:play()")
  end
  local chosen = options.read(where, "playing a scene", given or {}, PLAY_OPTIONS)
  return (chosen.from and take_up or set_up)(where, scene, chosen)
end

Scene.start = native.located(start)

Scene.play = native.located(function(where, scene, given)
  local play, report = start(where, scene, given)
  repeat until not (play and play:tick())
  if report then
    return play, report
  end
  return play
end)

---@param where string
---@param given wits.SceneOptions
---@return wits.Scene
return function(where, given)
  given = options.read(where, "wits.scene", given, SCENE_OPTIONS)
  if given.map ~= nil and type(given.map) ~= "function" then
    options.check(where, "wits.scene: map", given.map, "map")
  end
  for _, brain in next, given.brains or {} do
    if native.type(brain) ~= "act" then
      options.check(where, "wits.scene: each of brains", brain, "brain")
    end
  end
  local parameters = read_scalars(where, "wits.scene: parameters", given.parameters or {})
  for _, name in ipairs(options.names(parameters)) do
    if not name:find "^[%a_][%w_]*$" then
      options.refuse(where, "wits.scene: the name of the parameter %s must be letters, digits "
        .. "and _, with no digit first", options.show(name))
    end
  end
  return setmetatable({
    name = given.name or "scene",
    ticks = given.ticks or 600,
    dt = given.dt or (1 / 60),
    seed = given.seed or 0,
    live = given.live or false,
    parameters = parameters,
    _given = given,
    _where = where,
  }, Scene)
end
