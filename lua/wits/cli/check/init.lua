-- wits check: finds mistakes in brains without playing the game.
local Scripts = require "wits.cli.check.scripts"
local brains = require "wits.cli.brains"
local examine = require "wits.cli.check.examine"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"
local tuned = require "wits.cli.check.tuned"

local check = {
  usage = "FILE|FOLDER... [--tuned] [-- ARGS]",
  summary = "finds mistakes in brains, without playing the game",
  help = [[
Runs each script for the brains that it makes, and prints a line `file:line: message` for each
state, branch, transition, option, desire, task or goal that can never come into play, each act or
root that would start over, and each key that is never read or that hides a method.

  --tuned   also says, in notes, which acts keep each brain off the tuned path, and why
  -- ARGS   go to the scripts, as `arg` and `...`

The comment `-- wits: ignore` silences its line, or if it stands alone, the next.
Exit status: 0 with no findings, 1 with some, 2 if a script does not load or none has a brain.]],
}

local FOLDER_DEPTH = 8 -- a link may lead in a circle

---@class wits.check.Run
---@field arguments string[]
---@field tuned boolean?
---@field lines table<string, wits.check.Finding> by their text
---@field status integer
---@field brains integer how many have been checked

---@param run wits.check.Run
---@param finding wits.check.Finding
local function add_line(run, finding)
  run.lines[finding.place .. ": " .. finding.message:gsub("%s*\n%s*", " ")] = finding
end

---@param run wits.check.Run
---@param path string
local function check_script(run, path)
  local found, file, _, others = brains.find(path, run.arguments)
  local scripts = Scripts.around(file)
  local findings, described = examine(found, others, scripts)
  run.brains = run.brains + #found
  for _, finding in ipairs(findings) do
    local written, line = scripts:locate(finding.place)
    if not (written and written.ignored[line]) then
      add_line(run, finding)
      run.status = math.max(run.status, exit.NO)
    end
  end
  for _, brain in ipairs(run.tuned and described or {}) do
    for _, note in ipairs(tuned(brain)) do
      add_line(run, note)
    end
  end
end

---Reports an error and goes on, so that one bad script does not hide the findings of the others.
---@param run wits.check.Run
---@param body fun()
local function attempt(run, body)
  local ok, ending = xpcall(body, exit.explain)
  if not ok then
    ending = type(ending) == "table" and ending or exit.explain(ending)
    io.stderr:write(terminal.safe(ending.message or "wits: failed"), "\n")
    run.status = exit.BAD_INPUT
  end
end

---Whether it is the game's side of a LÖVE game, which only LuaJIT runs.
---@param text string
---@return boolean
local function is_for_love(text)
  return (text:find "require[%s(]*.wits_ffi" or text:find "function love%.") ~= nil
end

---Lists a folder's scripts. In a game's folder those are its main.lua, and the files beside that
---which call wits.brain; in any other, all that name Wits, and those of the folders in it.
---@param folder string with its last slash
---@param depth integer
---@param list string[]
---@return string[] list
local function scripts_in(folder, depth, list)
  local is_game = system.kind(folder .. "main.lua") == "file"
    and not is_for_love(flags.contents(folder .. "main.lua", "Lua"))
  for _, name in ipairs(Scripts.list(folder)) do
    local path = folder .. name
    local kind = system.kind(path)
    if kind == "folder" and not is_game and name ~= "wits_ffi" and depth < FOLDER_DEPTH then
      scripts_in(path .. "/", depth + 1, list)
    elseif kind == "file" and name:lower():find "%.lua$" then
      local text = flags.contents(path, "Lua")
      local is_wanted = name == "main.lua"
        or text:find(is_game and "wits%.brain%s*[{(]" or "%f[%w_]wits%f[^%w_]")
      list[#list + 1] = is_wanted and not is_for_love(text) and path or nil
    end
  end
  return list
end

---@param run wits.check.Run
---@param operand string
local function check_operand(run, operand)
  local kind = system.kind(operand)
  local paths = kind == "folder" and scripts_in(operand:gsub("/*$", "/", 1), 0, {}) or { operand }
  for _, path in ipairs(paths) do
    if not (kind and path:lower():find "_spec%.lua$") then -- a spec runs only under busted
      attempt(run, function() check_script(run, path) end)
    end
  end
end

---@param lines table<string, wits.check.Finding>
---@return string[]
local function in_file_order(lines)
  local texts, files, numbers = {}, {}, {}
  for text, finding in next, lines do
    local file, number = finding.place:match "^(.-):?(%d*)$"
    texts[#texts + 1], files[text], numbers[text] = text, file, tonumber(number) or 0
  end
  table.sort(texts, function(a, b)
    if files[a] ~= files[b] then
      return native.before(files[a], files[b])
    end
    return numbers[a] < numbers[b] or numbers[a] == numbers[b] and native.before(a, b)
  end)
  return texts
end

---@param words string[]
---@return integer
function check.main(words)
  local given, operands, arguments = flags.read("check", words, { flags.switch "--tuned" })
  if not operands[1] then
    exit.refuse("check needs a script or a folder; see `wits check --help`")
  end
  local run = { arguments = arguments, tuned = given.tuned, lines = {}, status = exit.DONE,
    brains = 0 }
  for _, operand in ipairs(operands) do
    attempt(run, function() check_operand(run, operand) end)
  end
  if run.brains == 0 and run.status == exit.DONE then
    exit.refuse("%s no brain; name a script that calls wits.brain, or returns an act",
      operands[2] and "these make" or operands[1] .. " makes")
  end
  for _, text in ipairs(in_file_order(run.lines)) do
    io.stdout:write(terminal.safe(text), "\n")
  end
  return run.status
end

return check
