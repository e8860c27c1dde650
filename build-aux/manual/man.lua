-- The man page.

local PAGE = [[
.TH WITS 1 "" "Wits $version" "User Commands"
.nh
.ad l
.SH NAME
wits \- run, test and inspect the behaviours of game agents
.SH SYNOPSIS
\fBwits\fP \fICOMMAND\fP [\fIARGUMENTS\fP]
.br
\fBwits\fP [\fICOMMAND\fP] \fB\-\-help\fP
.br
\fBwits \-\-version\fP
.SH DESCRIPTION
Wits is a game AI engine: a C library that runs behaviours written in Lua 5.4.
This command works on those behaviours without the game.
A flag's value is the next word, or follows an "=".
$summaries
.SH COMMANDS
$sections
.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
The answer is no: a test failed, no plan was found, or a replay differs.
.TP
.B 2
Bad usage or input.
.SH EXAMPLES
Start a project, play its scene, and run its spec:
.PP
.RS
.nf
wits new tower
cd tower
wits run .
wits test
.fi
.RE
.SH SEE ALSO
\fBlua\fP(1), \fBbusted\fP(1), and the manual in the folder \fIdocs\fP of Wits's source.
]]

local function escape(text)
  text = text:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("`(.-)`", "\\fB%1\\fP"):gsub("'", "\\(aq")
  return (text:gsub("^%.", "\\&."))
end

---Flags in bold, and what stands for a value in italics.
local function styled(usage)
  return (usage:gsub("[%w'-]+", function(word)
    return ("\\f%s%s\\fP"):format(word:find "^%u" and "I" or "B", escape(word))
  end))
end

local function section(command, lines)
  local usage = styled(command.usage):gsub("%b[]", function(group)
    return (group:gsub(" ", "\\ "))
  end)
  lines[#lines + 1] = (".SS wits %s\n.HP\n\\fBwits %s\\fP %s")
    :format(command.name, command.name, usage)
  local in_paragraph = false
  for _, part in ipairs(command.parts) do
    if part.term then
      lines[#lines + 1] = (".TP\n%s\n%s"):format(styled(part.term), escape(part.text))
    elseif part ~= "" then
      lines[#lines + 1] = (in_paragraph and "" or ".PP\n") .. escape(part)
    end
    in_paragraph = not part.term and part ~= ""
  end
end

return function(commands)
  local summaries, sections = {}, {}
  for index, command in ipairs(commands) do
    summaries[index] = (".TP 8\n.B %s\n%s"):format(command.name, escape(command.summary))
    section(command, sections)
  end
  return (PAGE:gsub("%$(%a+)", {
    version = require "wits".version,
    summaries = table.concat(summaries, "\n"),
    sections = table.concat(sections, "\n"),
  }))
end
