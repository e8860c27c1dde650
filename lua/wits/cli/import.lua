-- `wits import`

local behavior3 = require "wits.behavior3"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local json = require "wits.cli.json"
local native = require "wits.native"
local output = require "wits.cli.output"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local FLAGS = { flags.word("--tree", "a tree's title"), flags.word("--out", "a file") }

---@param path string
---@return any
local function read(path)
  local value, problem = json.decode((flags.text(path, "JSON"):gsub("\r\n?", "\n")))
  if problem then
    exit.now(exit.BAD_INPUT, ("%s:%s"):format(path, problem))
  end
  return value
end

---A path begins at the editor's workspace, which is the file's folder or one above it.
---@param file string
---@param path string
---@return string? found
local function locate(file, path)
  local folder = (native.file_to_replace(file) or file):match "^.*/" or "./"
  while folder do
    local candidate = folder .. path:gsub("\\", "/")
    if system.kind(candidate) == "file" then
      return candidate
    end
    folder = folder:match "^(.*/)[^/]+/$"
  end
end

---@param words string[]
---@return integer status
local function main(words)
  local given, inputs, rest = flags.read("import", words, FLAGS)
  table.move(rest, 1, #rest, #inputs + 1, inputs)
  if #inputs ~= 1 then
    exit.refuse("import needs one file, as in `wits import guard.json`")
  elseif not json.decode then
    exit.refuse("import needs Jansson, and this wits was built without it; install it (Debian: "
      .. "libjansson-dev), and build again")
  elseif given.out then
    flags.check_destination("--out", given.out, flags.FORMATS.import)
  end
  local file = inputs[1]
  local conversion, mistake = behavior3.convert(read(file), {
    name = file,
    tree = given.tree,
    subtree = function(path)
      local found = path:lower():find "%.json$" and locate(file, path)
      if not found then
        return nil, "there is no such .json file beside this one, or in a folder above"
      end
      table.insert(inputs, found)
      return read(found), "it holds no object"
    end,
  })
  conversion = conversion or exit.now(exit.BAD_INPUT, mistake) --[[@as any]]
  output(conversion.script, given.out, inputs)
  io.stdout:flush()
  for _, note in ipairs(conversion.notes) do
    io.stderr:write(terminal.safe((note:gsub("%s", " "))), "\n")
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "FILE [--tree TITLE] [--out FILE]",
  summary = "turns a behavior3 tree into a Wits script",
  help = [[
Reads a tree or a project from behavior3editor, or a tree from behavior3lua's editor, as JSON.
Prints Lua that returns a brain. Custom nodes become host acts.
What cannot be kept is named on stderr, and in a comment.

  --tree TITLE  converts that tree of a project
  --out FILE    writes there, not to stdout]],
  main = main,
}
