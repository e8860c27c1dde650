-- Loads the user's scripts.

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local system = require "wits.cli.system"

local script = {}

-- `package.path` has no way to write these in a folder's name, so other bytes stand for them.
local STAND_INS = { ["?"] = "\1", [";"] = "\2" }
local STOOD_FOR = { ["\1"] = "?", ["\2"] = ";" }

---The Lua file that `require` would load.
---@param name string
---@return string? file
---@return string first where it looks first
function script.find_module(name)
  local first
  for template in package.path:gmatch "[^;]+" do
    local file = template:gsub("%?", { ["?"] = (name:gsub("%.", "/")) }):gsub("[\1\2]", STOOD_FOR)
    first = first or file
    if system.kind(file) == "file" then
      return file, first
    end
  end
  return nil, first
end

---A searcher for the modules that Lua's own would miss.
---@param name string
---@return function? loader
---@return string? file
local function search_odd_folders(name)
  local file = package.path:find "[\1\2]" and script.find_module(name)
  if file then
    local chunk, problem = loadfile(file)
    return chunk or error(problem, 0), file
  end
end
table.insert(package.searchers, 2, search_odd_folders)

---The value of `package.path` with which `require` finds the modules beside a file first.
---@param file string
---@param rest? string where to look next; by default, where it looks now
---@return string
function script.search_path(file, rest)
  local folder = file:gsub("^%./+", ""):gsub("[?;]", STAND_INS):match("^.*/") or ""
  return ("%s?.lua;%s?/init.lua;%s"):format(folder, folder, rest or package.path)
end

---@param path string a file, or a folder with a main.lua
---@return string file
function script.locate(path)
  local kind, problem = system.kind(path)
  if kind == "folder" then
    local file = path:gsub("/*$", "", 1) .. "/main.lua"
    if not system.kind(file) then
      exit.refuse("the folder %s has no main.lua; name a script in it", path)
    end
    return file
  elseif not kind then
    local near = system.kind(path .. ".lua") and ('; did you mean "%s.lua"?'):format(path)
    exit.refuse("%s%s", problem, near or "")
  end
  return path
end

---Without a BOM or a "#!" line. Lua's own `loadfile` would skip a whole file whose lines end in CR.
---@param file string
---@return string
local function read_source(file)
  local text = flags.text(file, "Lua")
  if text:find("^" .. flags.FORMATS.recording.opening .. "%c") then
    exit.refuse("%s is a recording, not a script; give it to wits replay, why or view", file)
  elseif text:find("^" .. flags.FORMATS.save.opening) then
    exit.refuse("%s is a save, not a script; name its scene, and give the save to --load", file)
  end
  return (text:gsub("^#[^\r\n]*", ""))
end

---@param file string
---@return function
local function compile(file)
  local chunk, problem = load(read_source(file), "@" .. file, "t")
  if not problem then
    return chunk --[[@as function]]
  elseif problem:find("near '<\\[12]%d%d>'$") then
    problem = problem .. "; a character there is not ASCII: a curly quote or a no-break space?"
  elseif not problem:find(":%d+:") then
    problem = file .. ": " .. problem
  end
  return exit.now(exit.BAD_INPUT, problem) --[[@as any]]
end

---Runs a script as the `lua` command would, but for `package.path`.
---@param path string a file, or a folder with a main.lua
---@param arguments string[]
---@param enter? fun(file: string): table is called just before; its result is closed after
---@return any result
---@return string file
function script.run(path, arguments, enter)
  local file = script.locate(path)
  local chunk = compile(file)
  package.path = script.search_path(file)
  _G.arg = table.move(arguments, 1, #arguments, 1, { [0] = file })
  local _ <close> = enter and enter(file)
  return chunk(table.unpack(arguments)), file
end

---When the result is closed, the modules that scripts have loaded meanwhile are forgotten, as they
---may hold state, and so are their folders.
---@return table
function script.forgetting()
  local path, known = package.path, {}
  for name in pairs(package.loaded) do
    known[name] = true
  end
  return setmetatable({}, {
    __close = function()
      package.path = path
      for name in pairs(package.loaded) do
        if not known[name] and not package.preload[name] then
          package.loaded[name] = nil
        end
      end
    end,
  })
end

---@param result any
---@return boolean
function script.is_scene(result)
  local meta = getmetatable(result)
  return type(meta) == "table" and meta.__name == "wits.scene"
end

---Reads a script that has been run, and runs it again.
---@param file string
---@param arguments string[]
---@return any result
function script.rerun(file, arguments)
  return (compile(file)(table.unpack(arguments)))
end

return script
