-- Plays a scene with no film, and prints a line of JSON for each tick: what agent:inspect() says of
-- each agent, and the trace. Values are in the forms of web/film/types.js.
--   wits run tests/web/inspections.lua -- SCENE TICKS
local native = require "wits.native"
local path, ticks = ...

local function quote(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

local function number(n)
  return math.abs(n) == math.huge and (n > 0 and "1e999" or "-1e999") or ("%.17g"):format(n)
end

local function join(open, items, write, close)
  local parts = {}
  for key, item in (open == "[" and ipairs or pairs)(items) do
    parts[#parts + 1] = write(item, key)
  end
  return open .. table.concat(parts, ",") .. close
end

local function id_of(agent)
  return tostring(agent):match "%d+"
end

local function value(of)
  local kind = native.type(of)
  if kind == "vec" then
    return ('{"vec":%s}'):format(join("[", { of.x, of.y, of.z }, number, "]"))
  elseif kind == "agent" then
    return of:alive() and ('{"agent":%s}'):format(id_of(of)) or "null"
  elseif kind == "table" then
    return join('{"table":[', of, function(item, key)
      return ("[%s,%s]"):format(value(key), value(item))
    end, "]}")
  end
  return kind == "number" and number(of) or kind == "boolean" and tostring(of)
    or kind == "string" and (of:find "[\0-\8]" and '"packed"' or quote(of))
    or ('{"other":"%s"}'):format(kind == "function" and "a function" or "an object")
end

local function record(fields, special)
  return join("{", fields, function(item, name)
    return quote(name) .. ":" .. (special and special[name] or value)(item)
  end, "}")
end

local FORMS = { keys = record, state = record, values = record }
local function form(of) return record(of, FORMS) end
local function list(of) return join("[", of, form, "]") end
FORMS.root, FORMS.children, FORMS.reasons, FORMS.agents, FORMS.trace = form, list, list, list, list
FORMS.agent = id_of

local scene = require "wits.cli.script".run(path, {})
math.randomseed(scene.seed)
local play =
  scene:start { ticks = tonumber(ticks), world = { trace = true, on_error = function() end } }
local world = play.world
repeat
  local agents = {}
  for i, agent in ipairs(world:agents()) do
    agents[i] = agent:inspect()
    agents[i].running = nil
  end
  print(form { tick = play.ticks, time = world:now(), agents = agents, trace = world:trace() })
until not play:tick()
