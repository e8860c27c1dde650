-- Completion for zsh.

local quote = require "wits.cli.terminal".quote

local SCRIPT = [[
#compdef wits
# Generated from the command's help.

local -a names=(
@names
)

if ((CURRENT == 2)); then
  _describe command names || compadd -- --help --version
  return
fi

shift words
((CURRENT--))
case $words[1] in
  help) _describe command names ;;
@cases
esac
]]

local function specification(flag)
  local text = ("[%s]"):format((flag.text:gsub("[][\\:]", "\\%0")))
  if not flag.value then
    return flag.name .. text
  end
  local action = flag.choices[1] and ("(%s)"):format(table.concat(flag.choices, " "))
    or flag.takes_file and "_files" or " "
  -- The star lets a flag be given again.
  return ("*%s%s%s:%s:%s"):format(flag.name, flag.name:find "^%-%-" and "=" or "", text,
    flag.value:gsub(":", "\\:"), action)
end

return function(commands)
  local names, cases = {}, {}
  for index, command in ipairs(commands) do
    names[index] = "  " .. quote(command.name .. ":" .. command.summary)
    local words = { ("  %s) _arguments -S '*:file:_files'"):format(command.name) }
    for _, flag in ipairs(command.flags) do
      words[#words + 1] = quote(specification(flag))
    end
    cases[index] = table.concat(words, " \\\n    ") .. " ;;"
  end
  return (SCRIPT:gsub("@(%a+)",
    { names = table.concat(names, "\n"), cases = table.concat(cases, "\n") }))
end
