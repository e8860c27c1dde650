-- The files that a scene reads, by which an edit is told. Those in the script's folder go by their
-- names from there, so the folder may be elsewhere on another machine. A file that it looks for in
-- vain counts too, as its coming is an edit.

local native = require "wits.native"
local options = require "wits.options"
local script = require "wits.cli.script"
local system = require "wits.cli.system"

local sources = {}

local open = io.open

local ABSENT = 0

---@alias wits.sweep.Sources table<string, integer> hashes, by name

---@param file string the script
---@return string folder with a "/" at its end
function sources.folder(file)
  return (native.file_to_replace(file) or file):match "^.*/" or ""
end

---@param folder string
---@param path any
---@return string? name nil for what is no ordinary file
function sources.name(folder, path)
  local real = type(path) == "string" and native.file_to_replace(path) or nil
  return real and (real:sub(1, #folder) == folder and real:sub(#folder + 1) or real)
end

---A file that is not there has no real path. Unless it is plainly beside the script, its name is
---that from the current folder, with "./" before it.
---@param file string the script
---@param path string
---@return string name
local function name_of_absent(file, path)
  local beside, plain = file:gsub("^%./+", ""):match "^.*/" or "", path:gsub("^%./+", "")
  if plain:sub(1, #beside) == beside then
    return plain:sub(#beside + 1)
  end
  return plain:find "^/" and plain or "./" .. plain
end

---Files that claim to be empty, as those of /proc do, all hash alike.
---@param folder string
---@param name string
---@return integer
local function hash(folder, name)
  local stream <close> = open(name:find "^%.?/" and name or folder .. name, "rb")
  if not stream then
    return ABSENT
  end
  local size = stream:seek "end" or 0
  stream:seek "set"
  return system.hash(size > 0 and stream:read "a" or "")
end

---Has `notice` hear of each path that Lua's libraries are given. It hears twice of one that is
---written, as the file may be new.
---@param notice fun(path: any, is_written: boolean?)
local function spy_on_libraries(notice)
  local function noting_write(path, ...)
    notice(path, true)
    return ...
  end
  local function spy(library, name, is_written, place)
    local real = library[name]
    library[name] = function(...)
      local path = select(place or 1, ...)
      if not (is_written and is_written(...)) then
        notice(path)
        return real(...)
      end
      notice(path, true)
      return noting_write(path, real(...))
    end
  end
  local function always() return true end
  spy(io, "open", function(_, mode) return type(mode) == "string" and mode:find "[wa+]" end)
  spy(io, "output", always)
  spy(os, "rename", always, 2)
  spy(io, "input")
  spy(io, "lines")
  spy(_G, "loadfile")
  spy(_G, "dofile")
  table.insert(package.searchers, 2, function(name)
    local found, first = script.find_module(name)
    notice(first)
    notice(found or (package.searchpath(name, package.cpath)))
  end)
end

---From now on, tells of each file that this process reads or writes.
---@param file string the script
---@param tell fun(message: table)
function sources.watch(file, tell)
  local folder, told = sources.folder(file), {}
  spy_on_libraries(function(path, is_written)
    local is_absent = type(path) == "string" and not system.kind(path)
    local name = is_absent and name_of_absent(file, path) or sources.name(folder, path)
    if name and is_written then
      tell { wrote = name }
    elseif name and not told[name] then
      told[name] = true
      tell { read = name, hash = hash(folder, name) }
    end
  end)
end

---What a process has read, but for the files that it also wrote.
---@param messages table[]
---@return wits.sweep.Sources
function sources.gather(messages)
  local found, written = {}, {}
  for _, message in ipairs(messages) do
    if message.wrote then
      found[message.wrote], written[message.wrote] = nil, true
    elseif message.read and not written[message.read] then
      found[message.read] = message.hash
    end
  end
  return found
end

---@param folder string
---@param known wits.sweep.Sources
---@return string? name the first of them that has changed, come or gone
function sources.edited(folder, known)
  for _, name in ipairs(options.names(known)) do
    if hash(folder, name) ~= known[name] then
      return name
    end
  end
end

---@param some wits.sweep.Sources
---@param others wits.sweep.Sources
---@return string? name the first that both have, with different contents
function sources.difference(some, others)
  for _, name in ipairs(options.names(some)) do
    if others[name] and others[name] ~= some[name] then
      return name
    end
  end
end

return sources
