-- Writes a diagram as DOT, Mermaid or SVG. Scripts' text appears only in labels, and stays text.

local exit = require "wits.cli.exit"
local terminal = require "wits.cli.terminal"

local formats = {}

local WIDTH, MOST_CHARACTERS = 40, 400

---On one line, with only the characters that XML allows, and cut to a length.
---@param text string
---@param most integer
---@return string
function formats.plain(text, most)
  text = terminal.safe(text):gsub("\xEF\xBF[\xBE\xBF]", "?"):gsub("[ \t\n]+", " ")
  return utf8.len(text) > most and text:sub(1, utf8.offset(text, most - 2) - 1) .. "..." or text
end

---Breaks long lines between words, and escapes each.
---@param lines string[]
---@param escape fun(text: string): string
---@param separator string
---@return string
local function label(lines, escape, separator)
  local rows = {}
  for _, line in ipairs(lines) do
    local row
    for word in formats.plain(line, MOST_CHARACTERS):gmatch "[^ ]+" do
      if row and utf8.len(row) + utf8.len(word) >= WIDTH then
        rows[#rows + 1], row = escape(row), nil
      end
      row = row and row .. " " .. word or word
    end
    rows[#rows + 1] = row and escape(row)
  end
  return table.concat(rows, separator)
end

---For each style of box: its fill, its attributes in DOT, and its brackets in Mermaid.
local STYLES = {
  brain = { "#cfd8e3", "shape=tab", "[[", "]]" },
  branch = { "#dbe9fb", "ordering=out", "[", "]" },
  leaf = { "#dff3df", 'style="filled,rounded"', "(", ")" },
  test = { "#fdf2cc", "shape=box", "{{", "}}" },
  part = { "#ece2f7", "ordering=out", "[", "]" },
  detail = { "#f4f4f4", "shape=note", ">", "]" },
  state = { "#fde3cf", 'style="filled,rounded"', "(", ")" },
  final = { "#fde3cf", 'style="filled,rounded", peripheries=2', "([", "])" },
}

---For each style of arrow: its attributes in DOT, and its sign in Mermaid.
local ARROWS = {
  child = { "", "-->" },
  transition = { ', color="#b4530a", fontcolor="#8a3f08"', "==>" },
  aside = { ", style=dashed, arrowhead=none", "-.-" },
}

---Graphviz reads entities in a label, as well as backslashes.
---@param text string
---@return string
local function for_dot(text)
  return (text:gsub('[\\"]', "\\%0"):gsub("&", "&amp;"))
end

---@param diagram wits.graph.Diagram
---@return string
function formats.dot(diagram)
  local out = {
    "digraph brains {",
    '  graph [rankdir=LR, nodesep=0.15, ranksep=0.35, style=rounded, color="#b4530a"]',
    '  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, color="#66707a", height=0]',
    '  edge [fontname=Helvetica, fontsize=10, color="#66707a", arrowsize=0.7]',
  }
  local function add(boxes, indent)
    for _, box in ipairs(boxes) do
      local style = STYLES[box.style]
      out[#out + 1] = ('%s%s [label="%s", %s, fillcolor="%s"]'):format(indent, box.id,
        label(box.lines, for_dot, "\\n"), style[2], style[1])
    end
  end
  add(diagram.boxes, "  ")
  for i, boxes in ipairs(diagram.machines) do
    out[#out + 1] = ("  subgraph cluster_%d {"):format(i)
    add(boxes, "    ")
    out[#out + 1] = "  }"
  end
  for _, arrow in ipairs(diagram.arrows) do
    out[#out + 1] = ('  %s -> %s [label="%s"%s]'):format(arrow.from.id, arrow.to.id,
      label(arrow.lines, for_dot, "\\n"), ARROWS[arrow.style][1])
  end
  return table.concat(out, "\n") .. "\n}\n"
end

---@param character string
---@return string
local function entity(character)
  return ("#%d;"):format(utf8.codepoint(character))
end

---Even in quotes, Mermaid reads HTML, Markdown, entities, comments and the word "direction". It
---marks entities with U+FB02 and U+00B6 while it parses.
---@param text string
---@return string
local function for_mermaid(text)
  return (text:gsub("[!-&*:;<>@[-^`{-~]", entity):gsub("%f[%w_]_+", function(run)
    return (run:gsub("_", entity))
  end):gsub("\u{FB02}", entity):gsub("\u{B6}", entity):gsub("^[-+=]", entity)
    :gsub("^(%d+)([.)] )", function(number, mark) return number .. entity(mark) .. " " end)
    :gsub("direction", "directio#110;"))
end

---@param diagram wits.graph.Diagram
---@return string
function formats.mermaid(diagram)
  local out, used = { "flowchart LR" }, {}
  local function add(boxes, indent)
    for _, box in ipairs(boxes) do
      local style, text = STYLES[box.style], label(box.lines, for_mermaid, "<br>")
      out[#out + 1] = ('%s%s%s"%s"%s:::%s'):format(indent, box.id, style[3],
        text == "" and " " or text, style[4], box.style)
      if not used[box.style] then
        used[box.style] = true
        used[#used + 1] = ("  classDef %s fill:%s,stroke:#66707a,color:#111"):format(box.style,
          style[1])
      end
    end
  end
  add(diagram.boxes, "  ")
  for i, boxes in ipairs(diagram.machines) do
    out[#out + 1] = ('  subgraph m%d[" "]'):format(i)
    add(boxes, "    ")
    out[#out + 1] = "  end"
  end
  for _, arrow in ipairs(diagram.arrows) do
    local text = label(arrow.lines, for_mermaid, "<br>")
    out[#out + 1] = ("  %s %s%s %s"):format(arrow.from.id, ARROWS[arrow.style][2],
      text == "" and "" or '|"' .. text .. '"|', arrow.to.id)
  end
  return table.concat(table.move(used, 1, #used, #out + 1, out), "\n") .. "\n"
end

local NOT_FOUND = 127

---The shell sees only the name of a temporary file, which is the system's choice.
---@param diagram wits.graph.Diagram
---@return string
function formats.svg(diagram)
  local source, path = formats.dot(diagram), os.tmpname()
  local _ <close> = setmetatable({}, { __close = function() os.remove(path) end })
  local file = assert(io.open(path, "wb"))
  assert(file:write(source))
  assert(file:close())
  local pipe = assert(io.popen(("command -v dot >/dev/null || exit %d; dot -Tsvg <'%s'")
    :format(NOT_FOUND, path)))
  local svg, done, _, status = pipe:read "a", pipe:close()
  if status == NOT_FOUND then
    exit.refuse("SVG needs Graphviz, and its `dot` is not on the PATH; install the package "
      .. "graphviz, or use --format dot or --format mermaid")
  elseif not done then
    exit.refuse("Graphviz's dot failed, with status %s", status)
  end
  return svg
end

return formats
