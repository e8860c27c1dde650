-- Usage: lua build-aux/amalgamate/main.lua FOLDER [--module]
-- Writes the library as wits.c and wits.h in a folder that exists. With --module, writes only a
-- wits.c that needs no header, and exports nothing but the Lua module's entry points.

local here = arg[0]:match "^.*[/\\]" or "./"
package.path = here .. "?.lua;" .. package.path

local merge = require "merge"
local tokens = require "tokens"

local PUBLIC = { "wits/wits.h", "wits/lua.h" }
local INCLUDE = '\n#include ([<"])([^>"]+)[>"]'

local folder, is_module = arg[1], arg[2] == "--module"
if not folder or arg[2] and not is_module then
  io.stderr:write("usage: lua ", arg[0], " FOLDER [--module]\n")
  os.exit(2)
end

local function read(path)
  local stream = assert(io.open(here .. "../../" .. path, "rb"))
  local text = assert(stream:read "a")
  stream:close()
  return (text:gsub("\r\n", "\n"))
end

local function write(name, parts)
  local stream = assert(io.open(folder .. "/" .. name, "wb"))
  assert(stream:write("/* Wits, a game AI engine. Generated from its sources: edit those.\n\n",
    read "LICENSE", "*/\n\n", table.concat(parts, "\n")))
  assert(stream:close())
end

---Iterates over a list of files in sources.am.
local function listed(variable)
  return read "sources.am":gsub("\\\n", ""):match("\n" .. variable .. " =([^\n]*)"):gmatch "%S+"
end

---What build-aux/embed-lua makes, with no need of a shell.
local function embedded_library()
  local arrays, rows = { '#include "bind/embedded.h"\n' }, {}
  for path in listed "library_lua" do
    local bytes = read(path)
    local numbers = bytes:gsub(".", function(byte) return byte:byte() .. "," end)
    local name = path:match "^lua/(.*)%.lua$":gsub("/", ".")
    rows[#rows + 1] = ('    {"%s", file_%d, %d},\n'):format(name, #arrays, #bytes)
    arrays[#arrays + 1] = ("static const unsigned char file_%d[] = {\n%s0};\n")
      :format(#arrays, (numbers:gsub(("."):rep(95) .. "%d*,", "%0\n")))
  end
  return ("%sconst embedded_file embedded_library[] = {\n%s    {NULL, NULL, 0}};\n")
    :format(table.concat(arrays), table.concat(rows))
end

local files, headers, sources = {}, {}, {}

---Takes a file's own includes out, and lists those headers before it. A header with no guard is
---meant to be included again, so it stays in place.
local function load_file(path, text)
  local file = { path = path, sees = {}, is_header = path:find "%.h$" ~= nil }
  local function include(opening, name)
    local is_public = name:find "^wits/"
    if opening == "<" and not is_public then
      return nil
    elseif not headers[name] then
      local source = read((is_public and "src/include/" or "src/") .. name)
      if not source:find "\n#ifndef [%w_]+_H\n" then
        return (("\n" .. source):gsub(INCLUDE, include))
      end
      headers[name] = load_file(name, source)
    end
    file.sees[headers[name]] = true
    for header in pairs(headers[name].sees) do
      file.sees[header] = true
    end
    return "\n" -- so that errors have the right lines
  end
  file.text = ("\n" .. text):gsub(INCLUDE, include)
    :gsub("\n#define _[%u_]+_SOURCE [^\n]*", "\n"):sub(2)
  -- The public headers are C++ too.
  file.tokens = tokens.read(file.text:gsub("\n#ifdef __cplusplus\n.-\n#endif", ""), path)
  table.insert(file.is_header and files or sources, file)
  return file
end

for _, name in ipairs(PUBLIC) do
  headers[name] = load_file(name, read("src/include/" .. name))
end
for path in listed "library_sources" do
  if path:find "%.c$" then
    load_file(path:sub(#"src/" + 1), read(path))
  end
end
load_file("bind/module.c", read "src/bind/module.c")
load_file("library.c", embedded_library())
table.move(sources, 1, #sources, #files + 1, files)

local texts = merge(files, function(name)
  return name:find "^luaopen_" ~= nil
    or not is_module and (files[1].names[name] or files[2].names[name]) ~= nil
end)

local header, source = {}, { read "build-aux/amalgamate/prologue.h" }
for index, file in ipairs(files) do
  if index <= #PUBLIC and not is_module then
    header[index], source[2] = file.text, '#include "wits.h"\n'
  else
    source[#source + 1] = ("/* ======== %s ======== */\n%s")
      :format(file.path, (texts[index]:gsub("\n\n\n+", "\n\n")))
  end
end
write("wits.c", source)
if not is_module then
  write("wits.h", header)
end
