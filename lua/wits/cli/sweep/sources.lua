-- The files that a scene reads, by which an edit is told. Those in the script's folder go by their
-- names from there, so the folder may be elsewhere on another machine.

local native = require "wits.native"
local options = require "wits.options"
local system = require "wits.cli.system"

local sources = {}

local open = io.open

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

---Files that claim to be empty, as those of /proc do, all hash alike.
---@param folder string
---@param name string
---@return integer?
local function hash(folder, name)
  local stream <close> = open(name:find "^/" and name or folder .. name, "rb")
  if not stream then
    return nil
  end
  local size = stream:seek "end" or 0
  stream:seek "set"
  return system.hash(size > 0 and stream:read "a" or "")
end

---From now on, tells of each file that Lua's libraries read or write in this process.
---@param folder string
---@param tell fun(message: table)
function sources.watch(folder, tell)
  local told = {}
  local function notice(path, mode)
    local name = sources.name(folder, path)
    if name and type(mode) == "string" and mode:find "[wa+]" then
      tell { wrote = name }
    elseif name and not told[name] then
      told[name] = true
      tell { read = name, hash = hash(folder, name) }
    end
  end
  local function spy(library, name, mode)
    local real = library[name]
    library[name] = function(...)
      notice(..., mode or select(2, ...))
      return real(...)
    end
  end
  spy(io, "open")
  spy(io, "output", "w")
  spy(io, "input", "r")
  spy(io, "lines", "r")
  spy(_G, "loadfile", "r")
  spy(_G, "dofile", "r")
  table.insert(package.searchers, 2, function(name)
    notice((package.searchpath(name, package.path) or package.searchpath(name, package.cpath)))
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
---@return string? name the first of them that has changed, or is gone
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
