-- `wits new`

local FILES = require "wits.cli.starter"
local code = require "wits.behavior3.code"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local USUAL_ANNOTATIONS = "/usr/local/share/wits/meta"

local NEXT = [[

Next:
  cd $folder
  $wits run .     # plays the scene, and tells why each agent does what it does
  $wits test      # runs the spec
  $wits check .   # looks for mistakes in the brains
  $wits view .    # writes a page that shows every tick
  $wits sweep . --seeds 1..20 --set sight=1,3,5   # how often is the thief caught?]]

---@param text string
---@return string
local function for_json(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

---The command's own file, found as the shell found it.
---@param program string
---@return string
local function own_path(program)
  local name = program
  for folder in (name:find "/" and "" or os.getenv "PATH" or ""):gmatch "[^:]+" do
    if system.kind(folder .. "/" .. name) == "file" then
      name = folder .. "/" .. name
      break
    end
  end
  return native.file_to_replace(name) or name
end

---The annotations that came with the command, and how the user calls it from another folder.
---@param program string
---@return string? annotations
---@return string command
local function origin(program)
  local path, checkout = own_path(program), os.getenv "WITS_CHECKOUT"
  local command = program:find "/" and path or program
  local folder = path:match "^(.*)/[^/]+/[^/]+$"
  if folder and system.kind(folder .. "/share/wits/meta/wits.lua") then
    return folder .. "/share/wits/meta", command
  elseif checkout then
    return checkout .. "/lua", checkout .. "/scripts/wits"
  end
  local above = ""
  for part in path:gmatch "[^/]*/" do -- a build in a clone
    above = above .. part
    if system.kind(above .. "lua/meta/wits.lua") then
      return above .. "lua", command
    end
  end
  return nil, command
end

---Makes the folders that lead to a file, and then the file.
---@param path string
---@param text string
---@param made string[] gains what is made
---@return string? problem
local function create(path, text, made)
  for slash in path:gmatch "[^/]()/" do
    local folder = path:sub(1, slash - 1)
    if system.kind(folder) == "file" then
      return folder .. " is a file, and a folder is needed there"
    elseif not system.kind(folder) then
      local done, problem = system.make_folder(folder)
      if not done then
        return problem
      end
      made[#made + 1] = folder
    end
  end
  local done, problem = system.create(path, text)
  made[#made + 1] = done and path
  return problem
end

---Writes all of the files, or none.
---@param folder string with its last slash
---@param values table<string, string>
local function write_project(folder, values)
  for _, file in ipairs(FILES) do
    if system.kind(folder .. file.path) then
      exit.refuse("%s%s is there already; name another folder", folder, file.path)
    end
  end
  local made = {}
  for _, file in ipairs(FILES) do
    local problem = create(folder .. file.path, (file.text:gsub("%$(%a+)", values)), made)
    if problem then
      for index = #made, 1, -1 do
        os.remove(made[index])
      end
      exit.refuse("%s", problem)
    end
  end
end

---@param words string[] with the program at 0
---@return integer status
local function main(words)
  local _, operands, rest = flags.read("new", words, {})
  table.move(rest, 1, #rest, #operands + 1, operands)
  if #operands ~= 1 or operands[1] == "" then
    exit.refuse("new takes one folder, as in `wits new my-game`")
  end
  local given = operands[1]
  local folder, name = given:gsub("/*$", "/", 1), given:match "([^/]*)/*$"
  local annotations, command = origin(words[0])
  write_project(folder, {
    name = code.quote(name:find "^%.*$" and "A night's watch" or name),
    annotations = for_json(annotations or USUAL_ANNOTATIONS),
  })
  for _, file in ipairs(FILES) do
    terminal.print(("%s%-21s %s"):format(folder, file.path, file.holds))
  end
  terminal.print((NEXT:gsub("%$(%a+)",
    { folder = terminal.quote((given:gsub("^%-", "./-"))), wits = terminal.quote(command) })))
  if not annotations then
    io.stdout:flush()
    io.stderr:write("wits: cannot find its annotations; put their folder in .luarc.json\n")
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "FOLDER",
  summary = "starts a project: a brain, a scene, a spec and the editor's settings",
  help = [[
Writes a brain, a scene that plays it, a spec, and settings for the Lua Language Server.
Makes the folder if there is none. If one of the files is there already, nothing is written.]],
  main = main,
}
