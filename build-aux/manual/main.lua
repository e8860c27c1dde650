-- Usage: wits run build-aux/manual -- man|bash|zsh
-- Prints the man page, or a shell's completion, of the command that runs it.

local read_help = require "help"

local commands = {}
for index, name in ipairs(require "wits.cli.commands") do
  local command = require("wits.cli." .. name)
  local parts, flags = read_help(command), {}
  for _, part in ipairs(parts) do
    flags[#flags + 1] = part.name ~= "--" and part.name and part or nil
    if part.value then
      part.takes_file = part.value:find "FILE" or part.value:find "PATH"
        or part.value:find "FOLDER" or part.value:find "RECORDING"
    end
  end
  flags[#flags + 1] = { name = "--help", text = "prints the usage", choices = {} }
  commands[index] =
    { name = name, usage = command.usage, summary = command.summary, parts = parts, flags = flags }
end

io.write(require(arg[1])(commands))
