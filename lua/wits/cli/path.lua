-- `wits path`

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"

---@param words string[]
---@return integer status
local function main(words)
  local _, paths, rest = flags.read("path", words, {})
  table.move(rest, 1, #rest, #paths + 1, paths)
  if #paths ~= 2 then
    exit.refuse("path needs two files, as in `wits path arena.map arena.map.scen`")
  end
  local map, queries = flags.contents(paths[1], ".map"), flags.contents(paths[2], ".scen")
  local lengths, mistake = native.path_lengths(map, queries, paths[1], paths[2])
  if not lengths then
    io.stderr:write(mistake, "\n")
    return exit.BAD_INPUT
  end
  for _, length in ipairs(lengths) do
    io.write(length < 0 and "-1" or ("%.8f"):format(length), "\n")
  end
  return exit.DONE
end

---@type wits.cli.Command
return {
  usage = "MAP SCEN",
  summary = "prints the shortest length of each query in Moving AI files",
  help = [[
Prints each query's shortest length, one a line, or -1 if it has no path.
There are 8 neighbours, a diagonal costs the square root of 2, and no corner is cut.
In the map, ".", "G" and "S" are ground, and "@", "O" and "T" are walls.
No step leads into or out of water, "W".]],
  main = main,
}
