-- Stands between a scene and what lies outside the process: clocks, files, pipes, the environment
-- and fresh random seeds. A scene's own code is run again in a replay, so these are all its inputs.
-- Outside `outside.enter`, each function is as Lua has it.

local outside = {}

---@class wits.cli.Gate
---@field ask fun(question: string, real: function, ...): ... answers in place of `real(...)`
---@field quiet boolean? nothing reaches stdout

local gate ---@type any a wits.cli.Gate, or nil

-- By the first letter of a type.
local FORMATS = { i = "<i8", f = "<d", s = "<s4", t = "<s4" }
local CONSTANTS = { y = true, n = false }
local DATE = { "year", "month", "day", "hour", "min", "sec", "wday", "yday", "isdst" }
local SYSTEM = { "clock", "date", "execute", "getenv", "remove", "rename", "time", "tmpname" }

---Results, as bytes. The only table among them is a date.
---@param ... any
---@return string
function outside.pack(...)
  local parts = {}
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local kind = math.type(value) or type(value)
    if kind == "table" then
      local fields = {}
      for _, name in ipairs(DATE) do
        fields[#fields + 1] = outside.pack(name, value[name])
      end
      value = table.concat(fields)
    end
    local tag = kind:sub(1, 1)
    parts[i] = FORMATS[tag] and tag .. FORMATS[tag]:pack(value)
      or value and "y" or value == false and "n" or "-"
  end
  return table.concat(parts)
end

---@param bytes string
---@return table results as from table.pack
function outside.unpack(bytes)
  local results, at = { n = 0 }, 1
  while at <= #bytes do
    local tag = bytes:sub(at, at)
    local value = CONSTANTS[tag] --[[@as any]]
    at = at + 1
    if FORMATS[tag] then
      value, at = FORMATS[tag]:unpack(bytes, at)
    end
    if tag == "t" then
      local fields = outside.unpack(value)
      value = {}
      for i = 1, fields.n, 2 do
        value[fields[i]] = fields[i + 1]
      end
    end
    results.n = results.n + 1
    results[results.n] = value
  end
  return results
end

---@param name string
---@param ... any
---@return string
local function question(name, ...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    name = (type(value) == "string" or math.type(value)) and name .. " " .. value or name
  end
  return name
end

---Puts `replacement(real, ...)` in place of a function, while there is a gate.
---@param library table
---@param name string
---@param replacement fun(real: function, ...): ...
local function replace(library, name, replacement)
  local real = library[name]
  library[name] = function(...)
    if gate then
      return replacement(real, ...)
    end
    return real(...)
  end
end

local function guard_system()
  for _, name in ipairs(SYSTEM) do
    replace(os, name, function(real, ...)
      return gate.ask(question("os." .. name, ...), real, ...)
    end)
  end
  replace(math, "randomseed", function(real, ...)
    if select("#", ...) > 0 then
      return real(...)
    end
    return real(gate.ask("math.randomseed", real))
  end)
  replace(os, "exit", function(real, ...)
    if gate.quiet then
      error("the scene calls os.exit, where the recording goes on", 2)
    end
    return real(...)
  end)
end

---A file that a replay is told was opened is a temporary one, so what is written to it is lost.
local function guard_files()
  local methods, paths = getmetatable(io.stdout).__index, setmetatable({}, { __mode = "k" })
  for _, name in ipairs { "open", "popen" } do
    replace(io, name, function(real, path, mode)
      local file
      local opened, problem, code = gate.ask(question("io." .. name, path, mode), function()
        local results = table.pack(real(path, mode))
        file = results[1]
        return file and true, table.unpack(results, 2, results.n)
      end)
      if not opened then
        return nil, problem, code
      end
      file = file or assert(io.tmpfile())
      paths[file] = path
      return file
    end)
  end
  for _, name in ipairs { "read", "seek", "close" } do
    replace(methods, name, function(real, file, ...)
      local results = table.pack(gate.ask(question(name, paths[file], ...), real, file, ...))
      if name == "close" and io.type(file) == "file" then
        real(file)
      end
      return table.unpack(results, 1, results.n)
    end)
  end
  replace(methods, "lines", function(_, file, ...)
    local formats = table.pack(...)
    return function() return file:read(table.unpack(formats, 1, formats.n)) end
  end)
  replace(methods, "write", function(real, file, ...)
    if gate.quiet and file == io.stdout then
      return file
    end
    return real(file, ...)
  end)
end

---The rest of `io` goes through those.
local function guard_default_files()
  for name, mode in pairs { input = "r", output = "w" } do
    replace(io, name, function(real, file)
      return real(type(file) == "string" and assert(io.open(file, mode)) or file)
    end)
  end
  replace(io, "read", function(_, ...) return io.input():read(...) end)
  replace(io, "write", function(_, ...) return io.output():write(...) end)
  replace(io, "close", function(_, file) return (file or io.output()):close() end)
  replace(io, "lines", function(_, path, ...)
    local file = path and assert(io.open(path)) or io.input()
    return file:lines(...), nil, nil, path and file
  end)
  replace(_G, "print", function(real, ...)
    if not gate.quiet then
      real(...)
    end
  end)
end

local installed = false

function outside.leave()
  gate = nil
end

local leave = setmetatable({}, { __close = outside.leave })

---The gate stands until the result is closed, or until `outside.leave`.
---@param given wits.cli.Gate
---@return table
function outside.enter(given)
  if not installed then
    installed = true
    guard_system()
    guard_files()
    guard_default_files()
  end
  gate = given
  return leave
end

---Makes a `tick` for the play that runs behind a gate which has been entered before. That is
---quicker than `outside.enter`, but an error leaves the gate standing.
---@param given wits.cli.Gate
---@param play wits.Play
---@param ticked fun() follows each tick
---@param ended fun() follows in its place once the play is over
---@return fun(): boolean
function outside.gated(given, play, ticked, ended)
  local tick = play.tick
  return function()
    gate = given
    local going = tick(play)
    gate = nil
    local follow = going and ticked or ended
    follow()
    return going
  end
end

return outside
