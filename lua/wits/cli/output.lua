-- Where a command's one result goes: to stdout, or to the file of --out.

local exit = require "wits.cli.exit"
local files = require "wits.files"
local native = require "wits.native"

---@param text string
---@param path string?
---@param inputs string[] the files that it was made from, which are never replaced
return function(text, path, inputs)
  if not path then
    io.stdout:write(text)
    return
  end
  for _, input in ipairs(inputs) do
    if native.file_to_replace(input) == native.file_to_replace(path) then
      exit.refuse("--out %s would replace the input; name another file", path)
    end
  end
  local saved, problem = files.replace(path, text)
  if not saved then
    exit.refuse("%s", problem)
  end
end
