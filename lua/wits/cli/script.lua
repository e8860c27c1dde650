-- Loads the user's scripts.

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local system = require "wits.cli.system"

local script = {}

---The value of `package.path` with which `require` finds the modules beside a file first.
---@param file string
---@param rest? string where to look next; by default, where it looks now
---@return string
function script.search_path(file, rest)
  local folder = file:gsub("^%./+", ""):match("^.*/") or ""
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
  return (flags.text(file, "Lua"):gsub("^#[^\r\n]*", ""))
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
