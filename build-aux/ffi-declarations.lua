-- Usage: lua build-aux/ffi-declarations.lua [--check]
-- Writes the C declarations of the LuaJIT wrapper: those of the headers that its code names, and
-- those that they need in turn. With --check, only says whether they are up to date.

local FOLDER, OUTPUT = "lua/wits_ffi", "lua/wits_ffi/declarations.lua"
local HEADERS = { "src/include/wits/wits.h", "src/api/ffi.h" }
local NAME, WIDTH = "%f[%w_][Ww][Ii][Tt][Ss]_[%w_]+", 100

local MODULE = [=[
-- Written from the C headers by build-aux/ffi-declarations.lua. Run that instead of editing this.
return { VERSION = %s, DECLARATIONS = [[
%s
]] }
]=]

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function die(message)
  io.stderr:write(FOLDER, ": ", message, "\n")
  os.exit(1)
end

-- The headers' declarations in order, each on one line. A numeric macro becomes a constant.
local function declarations_of(source)
  source = source:gsub("/%*.-%*/", ""):gsub("#ifdef __cplusplus.-#endif", "")
    :gsub("\n#define (WITS_[%w_]+) (%d%w*)", "\nstatic const uint32_t %1 = %2;")
    :gsub("\n#[^\n]*", ""):gsub("static inline[^{]*%b{}", ""):gsub("WITS_API ", "")
    :gsub("%b{}", function(body) return (body:gsub(";", "\0")) end)
  local list = {}
  for text in source:gmatch "%S[^;]*;" do
    list[#list + 1] = text:gsub("\0", ";"):gsub("%s+", " ")
  end
  return list
end

-- Marks the declaration that first has each name in `text`, and likewise for the names in that.
local function want(text, first_with, wanted)
  for name in text:gmatch(NAME) do
    local declaration = first_with[name]
    if declaration and not wanted[declaration] then
      wanted[declaration] = true
      want(declaration, first_with, wanted)
    end
  end
end

local function wrapped(text)
  local lines = {}
  for word in text:gmatch "%S+" do
    if #lines > 0 and #lines[#lines] + #word < WIDTH then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      lines[#lines + 1] = (#lines > 0 and "  " or "") .. word
    end
  end
  return table.concat(lines, "\n")
end

local function module_for(code)
  local source = read(HEADERS[1]) .. read(HEADERS[2])
  local all, first_with, wanted, kept = declarations_of(source), {}, {}, {}
  for _, declaration in ipairs(all) do
    for name in declaration:gmatch(NAME) do
      first_with[name] = first_with[name] or declaration
    end
  end
  for name in code:gmatch "%f[%w_]C%.([%w_]+)" do
    if name:find(NAME) and not first_with[name] then
      die("it uses " .. name .. ", which the headers do not declare")
    end
  end
  want(code, first_with, wanted)
  for _, declaration in ipairs(all) do
    kept[#kept + 1] = wanted[declaration] and wrapped(declaration) or nil
  end
  local version = source:match '#define WITS_VERSION (%b"")'
  return MODULE:format(version, table.concat(kept, "\n"))
end

local code = assert(io.popen("find " .. FOLDER .. " -name '*.lua' ! -path " .. OUTPUT
  .. " -exec cat {} +")):read "a"
local old, new = read(OUTPUT), module_for(code)
if new ~= old and arg[1] == "--check" then
  die "its C declarations differ from the headers'; run scripts/lint --fix"
elseif new ~= old then
  local file <close> = assert(io.open(OUTPUT, "wb"))
  assert(file:write(new))
end
