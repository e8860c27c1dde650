-- Checks the blocks that are not part of their page's Lua program, in the current folder.
-- Each check gives a message if it fails.

local compare = require "compare"
local lfs = require "lfs"

local blocks = {}

local function shell(command)
  local pipe = assert(io.popen(("(%s) 2>&1 </dev/null"):format(command)))
  return pipe:read("a"), select(3, pipe:close())
end

local function expect_status(command, expected)
  local output, status = shell(command)
  if status ~= expected then
    return ("`%s` ended with status %d:\n%s"):format(command, status, output)
  end
end

local function write(name, text)
  for slash in name:gmatch("()/") do
    lfs.mkdir(name:sub(1, slash))
  end
  local stream <close> = assert(io.open(name, "w"))
  assert(stream:write(text))
end

local function check_lua(block, page)
  local _, problem = load(("\n"):rep(block.line) .. block.text, "@" .. page.path)
  if problem or not (block.file or ""):find("_spec%.lua$") then
    return not block.fails and problem or nil
  end
  return expect_status('"$WITS" test ' .. block.file, block.fails and 1 or 0)
end

local function check_c(block)
  if not block.text:find("%f[%w_]main%s*%(") then
    return 'a C block needs a main, or the word "fragment" after its language'
  end
  write("example.c", block.text)
  local package = block.text:find("<wits/inspect.h>", 1, true) and "wits-inspect" or "wits"
  return expect_status("${CC:-cc} -std=c11 -Wall -Werror example.c -o example "
    .. ("$(pkg-config --cflags --libs %s) -lm && ./example"):format(package), 0)
end

-- The block's `wits` commands, each with the lines under it.
local function commands(block)
  local all, current = {}, {}
  for _, line in ipairs(block.lines) do
    if line:find("^%$ ") then
      local rest = line:match("^%$ wits( .*)") or line:match("^%$ scripts/wits( .*)")
      current = { command = rest and '"$WITS"' .. rest }
      all[#all + 1] = rest and current
    else
      table.insert(current, line)
    end
  end
  return all
end

-- A command with no output shown only has to succeed.
local function check_console(block)
  for _, shown in ipairs(commands(block)) do
    local text = table.concat(shown, "\n")
    local problem
    if text:find("%S") then
      problem = compare(text, (shell(shown.command)))
    else
      problem = expect_status(shown.command, 0)
    end
    if problem then
      return problem
    end
  end
end

-- Writes the block's file, if it is one. Gives whether it was checked, and what is wrong.
function blocks.check(block, page)
  if block.file then
    write(block.file, block.text)
  end
  if block.language == "lua" then
    return true, check_lua(block, page)
  elseif block.language == "c" and not block.fragment then
    return true, check_c(block)
  elseif block.language == "console" and not block.fragment and #commands(block) > 0 then
    return true, check_console(block)
  end
  return false
end

return blocks
