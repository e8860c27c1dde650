-- Plays a scene and prints it: the story, a count of the named acts, the picture and the summary.
-- However long the play and however large its crowd, that stays within a screen or two.

local native = require "wits.native"
local pace = require "wits.cli.pace"
local system = require "wits.cli.system"
local terminal = require "wits.cli.terminal"

local print = terminal.print

local MAX_FOLLOWED, MAX_LINES, MAX_NOTES, MAX_ROWS, MAX_ERRORS = 4, 40, 20, 20, 5
local WHY_INDENT, WHY_WIDTH = (" "):rep(24), 78
local MAX_WHY_LINES, NAME_WIDTH, HEAD_WIDTH = 3, 6, 15
local BREAKS = { "(;) ", "(,) ", "(%S) " } -- after a reason, an item of a list, or a word

local LEAVES = { act = true, action = true, host = true }
local BEGINS = { start = true, resume = true }
local COLUMNS =
  { start = 1, success = 2, failure = 3, error = 3, cancelled = 4, despawned = 4, reloaded = 4 }

---@class wits.cli.Followed
---@field agent wits.Agent
---@field depth integer how many named acts it is in
---@field doing string? the outermost that it last began
---@field told string? `doing`, as last printed

---@class wits.cli.Story
---@field followed wits.cli.Followed[]
---@field counts table<string, { [integer]: integer, of_part: boolean }> by name, as in COLUMNS
---@field lines integer that there were to print
---@field notes integer that there were
---@field late_notes integer those of them that were printed after the last of the other lines
---@field errors integer
---@field name_width integer that of the widest agent's name so far
---@field crowded boolean? some agent was not followed
local Story = {}
Story.__index = Story

---@param time number
---@param text string
---@param is_note? boolean
function Story:tell(time, text, is_note)
  self.lines, self.notes = self.lines + 1, self.notes + (is_note and 1 or 0)
  local is_late = self.lines > MAX_LINES
  if not is_late or is_note and self.notes <= MAX_NOTES then
    self.late_notes = self.late_notes + (is_late and 1 or 0)
    print(("%5.1f s  %s"):format(time, text))
  end
end

---@param agent wits.Agent
---@return wits.cli.Followed?
function Story:follow(agent)
  for _, followed in ipairs(self.followed) do
    if followed.agent == agent then
      return followed
    end
  end
  if #self.followed == MAX_FOLLOWED then
    self.crowded = true
    return nil
  end
  table.insert(self.followed, { agent = agent, depth = 0 })
  return self.followed[#self.followed]
end

---A state or an option is told only until a named act starts in it, and is not counted: the two
---often share a name.
---@param entry wits.TraceEntry of a state or an option
function Story:take_part(entry)
  local followed = self:follow(entry.agent)
  if followed and followed.depth == 0 and BEGINS[entry.step] then
    followed.doing = entry.name
  end
end

---@param entry wits.TraceEntry of a named act
function Story:take(entry)
  -- A part, such as a step, is counted only while no act has had its name.
  local counts, column = self.counts[entry.name], COLUMNS[entry.step]
  local is_part = native.role(entry.kind) ~= "act"
  if not counts or counts.of_part and not is_part then
    counts = { 0, 0, 0, 0, of_part = is_part }
    self.counts[entry.name] = counts
  end
  if column and counts.of_part == is_part then
    counts[column] = counts[column] + 1
  end

  -- A root with children is always running, so its name tells nothing. A desire starts before the
  -- one that it pre-empts has ended, so its intention speaks for it.
  local telling = LEAVES[entry.kind] or entry.kind ~= "desire" and entry.path:find("/", 1, true)
  local followed = telling and self:follow(entry.agent)
  if followed then
    followed.depth = math.max(0, followed.depth + (BEGINS[entry.step] and 1 or -1))
    if followed.depth == 1 and BEGINS[entry.step] then
      followed.doing = entry.name
    end
  end
end

---The columns that a text takes.
---@param text string
---@return integer
local function width_of(text)
  return utf8.len(text) or #text
end

---@param text string
---@param width integer
---@return string
local function pad(text, width)
  return text .. (" "):rep(width - width_of(text))
end

---Adds a text to the last line, or begins a new one. A text too long for any line is broken first.
---@param lines string[]
---@param text string
---@param level integer the first of BREAKS that is left to try
local function fill(lines, text, level)
  local last = lines[#lines]
  if width_of(text) > WHY_WIDTH and BREAKS[level] then
    for piece in text:gsub(BREAKS[level], "%1\n"):gmatch "[^\n]+" do
      fill(lines, piece, level + 1)
    end
  elseif last and width_of(last) + 1 + width_of(text) <= WHY_WIDTH then
    lines[#lines] = last .. " " .. text
  else
    lines[#lines + 1] = text
  end
end

---Wraps a long why, and cuts it short.
---@param why string
---@return string
local function fold(why)
  local lines = {}
  fill(lines, why, 1)
  return table.concat(lines, "\n" .. WHY_INDENT, 1, math.min(#lines, MAX_WHY_LINES))
    .. (#lines > MAX_WHY_LINES and " ..." or "")
end

---On a terminal, reasons with scores are shown one a line, with their bars.
---@param agent wits.Agent
---@return string?
local function bars_of(agent)
  local lines = system.is_terminal() and agent:why { bars = true } or ""
  local reasons = lines:find "\n  %[[#.]+%]" and lines:match "\n  (.*)"
  return reasons and (reasons:gsub("\n  ", "\n" .. WHY_INDENT))
end

---@param text string
---@return string pattern that matches just that text
local function literal(text)
  return (text:gsub("%p", "%%%0"))
end

---A story tells what led to a state, and leaves out the ways on from it.
---@param why string
---@param act wits.InspectedAct
---@return string
local function without_transitions(why, act)
  for _, reason in ipairs(act.kind == "transition" and act.reasons or {}) do
    why = (why .. "; "):gsub("([:;] )" .. literal(reason.text) .. "; ", "%1", 1):sub(1, -3)
  end
  for _, child in ipairs(act.children) do
    why = without_transitions(why, child)
  end
  return why
end

---The why keeps its column: after names that reach into that, it begins on the next line.
---@param followed wits.cli.Followed
---@return string
function Story:change_of(followed)
  local seen, opening = followed.agent:inspect(), "^" .. literal(followed.doing)
  local name = type(seen.keys.name) == "string" and seen.keys.name or seen.brain .. " " .. seen.id
  local why = seen.root and without_transitions(seen.why, seen.root) or seen.why
  why = why:gsub(opening .. " runs: ", ""):gsub(opening .. "/", "")
  self.name_width = math.max(self.name_width, width_of(name))
  local head = pad(name, self.name_width) .. " " .. followed.doing
  return (width_of(head) < HEAD_WIDTH and pad(head, HEAD_WIDTH) or head .. "\n" .. WHY_INDENT)
    .. (bars_of(followed.agent) or fold(why))
end

---@param world wits.World
function Story:after_tick(world)
  for _, entry in ipairs(world:trace()) do
    if entry.kind == "state" or entry.kind == "option" then
      self:take_part(entry)
    elseif entry.name then
      self:take(entry)
    end
  end
  for _, followed in ipairs(self.followed) do
    if followed.doing ~= followed.told and followed.agent:alive() then
      followed.told = followed.doing
      self:tell(world:now(), self.lines < MAX_LINES and self:change_of(followed) or "")
    end
  end
end

---@param err wits.Error
function Story:complain(err)
  self.errors = self.errors + 1
  if self.errors <= MAX_ERRORS then
    io.stdout:flush()
    io.stderr:write(terminal.safe(err.message), "\n")
  end
end

function Story:print_counts()
  local names, width = {}, #"act"
  for name in pairs(self.counts) do
    names[#names + 1], width = name, math.min(40, math.max(width, #name))
  end
  if #names == 0 then
    return
  end
  table.sort(names, native.before)
  local row = "%-" .. width .. "s  %7s  %9s  %6s  %9s"
  print("\n" .. row:format("act", "started", "succeeded", "failed", "cancelled"))
  for i = 1, math.min(#names, MAX_ROWS) do
    print(row:format(names[i], table.unpack(self.counts[names[i]])))
  end
  if #names > MAX_ROWS then
    print(("(and %d more acts)"):format(#names - MAX_ROWS))
  end
end

---@param play wits.Play
function Story:finish(play)
  if self.lines > MAX_LINES + self.late_notes then
    print(("(and %d more lines)"):format(self.lines - MAX_LINES - self.late_notes))
  end
  if self.crowded then
    print(("(the story follows the first %d agents to act)"):format(MAX_FOLLOWED))
  end
  self:print_counts()
  print ""
  terminal.print_ending(play)
end

---A watched story has no last line: its limit is for each tick. Errors count from the last reload.
---@param play wits.Play
---@param watch wits.cli.Watch
function Story:poll(play, watch)
  self.lines, self.notes, self.late_notes = 0, 0, 0
  local function tell(text) self:tell(play.world:now(), text, true) end
  local function warn(text) io.stderr:write("wits: ", terminal.safe(text), "\n") end
  if watch:poll(play.world, tell, warn) then
    self.errors = 0
  end
  io.stdout:flush()
end

---@param play wits.Play
---@param speed number
---@param watch wits.cli.Watch?
---@param inspect wits.cli.Inspect?
function Story:play(play, speed, watch, inspect)
  local _ <close> = inspect
  local wait = pace(play, speed, inspect)
  local function poll()
    if watch then
      self:poll(play, watch)
    end
    io.stdout:flush()
  end
  while (not inspect or inspect:hold(poll)) and play:tick() do
    self:after_tick(play.world)
    if watch or inspect then
      poll()
      wait()
    end
  end
end

---@param scene wits.Scene
---@param start wits.cli.Start
---@param speed number
---@param watch wits.cli.Watch? makes it keep to real time
---@param inspect wits.cli.Inspect? likewise
---@return wits.Play
---@return fun(): integer errors how many the agents' scripts have had
return function(scene, start, speed, watch, inspect)
  local story = setmetatable({
    followed = {}, counts = {}, lines = 0, notes = 0, late_notes = 0, errors = 0,
    name_width = NAME_WIDTH,
  }, Story)
  local titled = false
  local function title(play)
    if not titled then
      titled = true
      local from = play.ticks > 0 and (", from tick %d"):format(play.ticks) or ""
      print(("%s, seed %d%s\n"):format(scene.name, play.seed, from))
    end
  end
  local play = start {
    on_note = function(text, noting)
      title(noting)
      story:tell(noting.world:now(), text, true)
    end,
    world = { trace = true, on_error = function(err) story:complain(err) end },
  }
  title(play)
  if inspect then
    inspect:open(scene, play)
  end
  story:play(play, speed, watch, inspect)
  story:finish(play)
  return play, function() return story.errors end
end
