-- `wits graph`

local brains = require "wits.cli.brains"
local diagram = require "wits.cli.graph.diagram"
local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local formats = require "wits.cli.graph.formats"
local options = require "wits.options"
local output = require "wits.cli.output"
local plot_curves = require "wits.cli.graph.curves"

local BY_EXTENSION = { dot = "dot", gv = "dot", mmd = "mermaid", mermaid = "mermaid", svg = "svg" }

local FLAGS = {
  {
    name = "--format",
    wants = "dot, mermaid or svg",
    read = function(text) return BY_EXTENSION[text:lower()] end,
  },
  flags.word("--brain", "a brain's name"), flags.switch "--curves", flags.word("--out", "a file"),
}

---@param given table<string, any> the flags
---@return "dot"|"mermaid"|"svg"
local function choose_format(given)
  local extension = given.out and given.out:lower():match "%.(%w+)$"
  local format = given.format or BY_EXTENSION[extension]
  if extension == "lua" then
    exit.refuse("--out %s is named like a script; end it in .dot, .mmd or .svg", given.out)
  elseif extension and not format then
    exit.refuse("--out %s: end it in .dot, .mmd or .svg, or add --format", given.out)
  elseif given.curves and (format or "svg") ~= "svg" then
    exit.refuse("--curves writes SVG, not %s", format)
  end
  return format or "dot"
end

---Unless one is named: those that a script returns, or else all that have a root, or else all.
---@param found wits.cli.FoundBrain[]
---@param name string?
---@param of_scene boolean
---@return wits.cli.FoundBrain[]
local function choose_brains(found, name, of_scene)
  local named, returned, rooted, names = {}, {}, {}, {}
  for i, each in ipairs(found) do
    names[i] = each.label
    named[#named + 1] = (each.name == name or each.label == name) and each or nil
    returned[#returned + 1] = each.returned and not of_scene and each or nil
    rooted[#rooted + 1] = each.root and each
  end
  if name and not named[1] then
    exit.refuse('no brain "%s"%s', name, options.suggest(name, names))
  end
  return name and named or returned[1] and returned or rooted[1] and rooted or found
end

---@param words string[]
---@return integer status
local function main(words)
  local given, paths, arguments = flags.read("graph", words, FLAGS)
  if #paths ~= 1 then
    exit.refuse("graph needs one script or folder, as in `wits graph guard.lua`")
  elseif given.out then
    flags.check_destination("--out", given.out)
  end
  local format = choose_format(given)
  local found, file, scene = brains.find(paths[1], arguments)
  if not found[1] then
    exit.refuse("%s makes no brain, and returns no act", file)
  end
  local chosen = choose_brains(found, given.brain, scene ~= nil)
  if given.curves then
    local sheet = plot_curves(chosen)
    if not sheet then
      exit.now(exit.NO, ("wits: %s has no curves to plot"):format(given.brain or file))
    end
    output(sheet --[[@as string]], given.out, { file })
  else
    output(formats[format](diagram(chosen)), given.out, { file })
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "FILE|FOLDER [--format dot|mermaid|svg] [--brain NAME] [--curves] [--out FILE] [-- ARGS]",
  summary = "draws a script's brains, or plots their curves",
  help = [[
Draws the brains that a script returns, or else all that it makes. A scene is not played.

  --format F    dot (the default), mermaid, or svg, which needs Graphviz
  --brain NAME  draws only that brain
  --curves      plots the curve of each consideration instead, as SVG
  --out FILE    writes there, not to stdout; .dot, .gv, .mmd or .svg sets the format
  -- ARGS       go to the script, as `arg` and `...`]],
  main = main,
}
