-- Reads the public surface from the headers, the annotations and the command's help. Each function
-- gives lists of parts by their owner, such as the fields of a struct.
local lfs = require "lfs"

local surface = { ROOT = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$") .. "../../../" }

local function read(path)
  local file <close> = assert(io.open(surface.ROOT .. path))
  return file:read "a"
end

local function add(lists, owner, part)
  lists[owner] = lists[owner] or {}
  table.insert(lists[owner], part)
end

local function tidy(text)
  return (text:gsub("%s+", " "):match("^ ?(.-) ?$"))
end

-- ---- C ----

-- Parameters' names are no part of the promise.
local function signature(result, parameters)
  local types = parameters == "(void)" and parameters or parameters:gsub(" ?[%w_]+([,)])", "%1")
  return tidy(result) .. " " .. tidy(types)
end

-- A struct that begins with its size may gain fields at its end. Any other is closed.
local function read_struct(found, name, body)
  local place = 0
  for declaration in body:gsub("%b{}", function(inner) return inner:gsub(";", ",") end)
    :gmatch "[^;]+;" do
    place = place + 1
    add(found, "struct " .. name, place .. " " .. tidy(declaration:sub(1, -2)))
  end
  if found["struct " .. name][1] ~= "1 size_t size" then
    add(found, "struct " .. name, "no more than " .. place)
  end
end

local function read_enum(found, name, body)
  local value = -1
  for constant, given in body:gmatch "([%w_]+) *=?([^,]*)" do
    value = given:find "%d" and load("return " .. given)() or value + 1
    add(found, "enum " .. name, constant .. " = " .. value)
  end
end

local function read_header(found, path)
  local text = read(path):gsub("/%*.-%*/", "")
  for name, value in text:gmatch "\n#define (WITS_[%w_]+) ([^\n]+)" do
    if name ~= "WITS_API" and name ~= "WITS_VERSION" then
      add(found, "macro " .. name, value)
    end
  end
  for kind, name, body in text:gmatch "\ntypedef (%l+) ([%w_]+) (%b{})" do
    (kind == "enum" and read_enum or read_struct)(found, name, body:sub(2, -2))
  end
  for base, name in text:gmatch "\ntypedef ([%w_ ]+) (wits_[%w_]+);" do
    add(found, "type " .. name, base)
  end
  for _, start in ipairs { "typedef", "WITS_API", "static inline" } do
    local pattern = "\n" .. start .. " ([%w_ *]-)(wits_[%w_]+)(%b())"
    for result, name, parameters in text:gmatch(pattern) do
      add(found, (start == "typedef" and "type " or "function ") .. name,
        signature(result, parameters))
    end
  end
end

function surface.c()
  local found = {}
  for file in lfs.dir(surface.ROOT .. "src/include/wits") do
    if file:find "%.h$" then
      read_header(found, "src/include/wits/" .. file)
    end
  end
  return found
end

-- ---- Lua ----

local function read_annotations(text, members, parameters)
  local class, class_of_local = nil, {}
  for line in text:gmatch "[^\n]+" do
    class = line:match("^%-%-%-@class ([%w_.]+)") or class
    local field = line:match("^%-%-%-@field ([%a_][%w_]*)")
    local owner, method, listed = line:match("^function ([%w_]+)[.:](%a[%w_]*)(%b())")
    if not owner then
      owner, method = line:match("^([%w_]+)%.(%a[%w_]*) = ")
    end
    local holder = line:match("^local ([%w_]+) = {")
    if field and field ~= "package" then
      add(members, class, field)
    elseif method then
      add(members, class_of_local[owner], method)
      local name = class_of_local[owner] .. "." .. method
      for parameter in (listed or ""):gmatch "[%w_.]+" do
        add(parameters, name, #(parameters[name] or {}) + 1 .. " " .. parameter)
      end
    elseif holder then
      class_of_local[holder] = class
    end
  end
end

-- The members of each public class, and the parameters of each function.
function surface.lua()
  local members, parameters = {}, {}
  for file in lfs.dir(surface.ROOT .. "lua/meta") do
    local text = file:find "%.lua$" and read("lua/meta/" .. file)
    if text and not text:find "Not public%." then
      read_annotations(text, members, parameters)
    end
  end
  read_annotations(read "lua/wits/kit.lua", members, parameters)
  for file in lfs.dir(surface.ROOT .. "lua/wits_ffi") do
    if file:find "%.lua$" then
      read_annotations(read("lua/wits_ffi/" .. file), members, parameters)
    end
  end
  members["wits.kit.Request"] = nil -- the kit's own
  return members, parameters
end

-- ---- The command ----

local function help(words)
  local pipe <close> = assert(io.popen(("'%s' %s --help"):format(os.getenv "WITS", words)))
  return pipe:read "a"
end

-- Each flag is followed by "=" if it takes a value.
function surface.commands()
  local found = {}
  for command in help(""):gmatch "\n  (%l+) " do
    found[command] = {}
    for flag, rest in help(command):gmatch "\n  (%-%-[%l-]+)( ?%S?)" do
      add(found, command, flag .. (rest:find "^ %S" and "=" or ""))
    end
  end
  return found
end

return surface
