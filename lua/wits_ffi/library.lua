-- Finds libwits and opens it, apart from the game's own Lua.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local declarations = require(HERE .. "declarations")

local VERSION, DECLARATIONS = declarations.VERSION, declarations.DECLARATIONS
local text = require(HERE .. "arguments").text

if not pcall(ffi.typeof, "wits_private_mailbox") then
  ffi.cdef(DECLARATIONS .. [[
    void *witsffi_dlopen(const char *, int) __asm__("dlopen");
    void *witsffi_dlsym(void *, const char *) __asm__("dlsym");
    int witsffi_dlclose(void *) __asm__("dlclose");
    int witsffi_gettop(void *) __asm__("lua_gettop");
  ]])
end

local C = {} ---@type any stands for the library, once that is open
local love = rawget(_G, "love")

local FILE = ({ Windows = "libwits-0.dll", OSX = "libwits.0.dylib" })[ffi.os] or "libwits.so.0"
local NOW, NOLOAD, DEEPBIND = 2, 4, 8
local CAPTURED = "its calls of Lua 5.4 would reach the game's LuaJIT. Let nothing else load it, or "
  .. "Lua 5.4, first; or use a libwits that was configured --with-lua-source"

-- Has the library prefer its own Lua to the game's. It stays loaded for good.
local function bind_deeply(path)
  local function is_loaded(name)
    local handle = ffi.C.witsffi_dlopen(name, NOW + NOLOAD)
    return handle ~= nil and ffi.C.witsffi_dlclose(handle) == 0
  end
  local lua_came_first = is_loaded "liblua5.4.so.0" and not is_loaded(path)
  local handle = ffi.C.witsffi_dlopen(path, NOW + DEEPBIND)
  if handle ~= nil and lua_came_first and ffi.C.witsffi_dlsym(handle, "lua_gettop") ~= nil then
    ffi.C.witsffi_dlclose(handle)
    error(CAPTURED, 0)
  end
end

local function open_library(path)
  if ffi.os == "Linux" then bind_deeply(path) end
  local library = ffi.load(path)
  local version = ffi.string(library.wits_version())
  if version ~= VERSION then
    error(("it is version %s, and this wrapper is for %s"):format(version, VERSION), 0)
  end
  local found, gettop = pcall(function() return ffi.C.witsffi_gettop end)
  if found and ffi.cast("uintptr_t", gettop) == library.wits_private_lua_address() then
    error(CAPTURED, 0)
  end
  return library
end

-- The library in the game's folder, or beside its .love file or executable; else the system's.
local function default_library()
  local files = love and love.filesystem
  for _, folder in ipairs(files and { files.getSource(), files.getSourceBaseDirectory() } or {}) do
    local file = io.open(folder .. "/" .. FILE, "rb")
    if file and file:close() then return folder .. "/" .. FILE end
  end
  return FILE
end

local function open(path)
  if getmetatable(C) then return true end
  local chosen = os.getenv "WITS_LIBRARY"
  path = path and text(path, "the path") or chosen ~= "" and chosen or default_library()
  local opened, library = pcall(open_library, path)
  if not opened then
    return nil, ("cannot use %s: %s"):format(path, (library:gsub("^[^\n]-%.lua:%d+: ", "")))
  end
  setmetatable(C, { __index = library })
  return true
end

-- The words of an enum by their numbers, and the numbers by their words.
local function enum(name, prefix, words)
  local both = {}
  for word in words:gmatch "%S+" do
    local value = tonumber(ffi.new(name, prefix .. word:upper())) --[[@as integer]]
    both[word], both[value] = value, word
  end
  return both
end

return { C = C, open = open, enum = enum }
