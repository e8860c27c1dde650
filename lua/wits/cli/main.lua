-- Finds the command, runs it, and turns its errors into a message and a status.

local COMMANDS = require "wits.cli.commands"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"

---The module "wits.cli.NAME".
---@class wits.cli.Command
---@field usage string what follows its name
---@field summary string
---@field help string
---@field main fun(words: string[]): integer takes the words after its name; gives the status

---@return string
local function overview()
  local lines = { "Usage: wits COMMAND [ARGUMENTS]", "" }
  for _, name in ipairs(COMMANDS) do
    lines[#lines + 1] = ("  %-6s %s"):format(name, require("wits.cli." .. name).summary)
  end
  lines[#lines + 1] = [[

`wits COMMAND --help` tells more, and `wits --version` prints the version.
Exit status: 0 done, 1 the answer is no (a failed test, no plan), 2 bad usage or input.]]
  return table.concat(lines, "\n")
end

---@param words string[]
---@return boolean
local function asks_for_help(words)
  for _, word in ipairs(words) do
    if word == "--" or word == "--help" or word == "-h" then
      return word ~= "--"
    end
  end
  return false
end

---@param name string
---@return wits.cli.Command
local function find(name)
  for _, known in ipairs(COMMANDS) do
    if name == known then
      return (require("wits.cli." .. name))
    end
  end
  if name:find("^%-") then
    flags.unknown("flag", name, { "--help", "--version" }, "wits --help")
  elseif name:lower():find("%.lua$") then
    exit.refuse('no command "%s"; did you mean `wits run %s`?', name, name)
  end
  return flags.unknown("command", name, COMMANDS, "wits --help") --[[@as any]]
end

---@param words string[] with the program at 0
---@return integer status
local function dispatch(words)
  local name = table.remove(words, 1) or exit.now(exit.BAD_INPUT, overview())
  if name == "help" then
    name, words = words[1] or "--help", { "--help" }
  end

  if name == "--version" then
    print("wits " .. native.version)
  elseif asks_for_help { name } then
    print(overview())
  elseif asks_for_help(words) then
    local command = find(name)
    print(("Usage: wits %s %s\n\n%s"):format(name, command.usage, command.help))
  else
    return find(name).main(words)
  end
  return exit.DONE
end

---@param words string[] with the program at 0
---@return integer status
return function(words)
  local ok, result = xpcall(dispatch, exit.explain, words)
  if ok then
    return result
  end
  -- Lua calls no handler when it runs out of memory.
  local ending = type(result) == "table" and result or exit.explain(result)
  if ending.message then
    io.stdout:flush()
    io.stderr:write(require "wits.cli.terminal".safe(ending.message), "\n")
  end
  return ending.status
end
