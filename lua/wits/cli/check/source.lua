-- A Lua file as tokens. An act knows only the line of its constructor's call; this finds the lines
-- of the items in that call's tables. The file has been compiled, or else is only searched.

---@class wits.check.Source
---@field path string
---@field text string
---@field words string[] the tokens; each string is a lone quote
---@field strings table<integer, string> what is between the quotes, by token
---@field lines integer[] by token
---@field closers table<integer, integer> of each bracket and block
---@field calls table<integer|string, integer[]> the brackets after a name, by line and "name:line"
---@field assignments table<string, integer[]> where each name is declared, or set as a field
---@field ignored table<integer, true> lines whose findings are silenced
---@field lists table<integer, table> the items in each bracket, once they are asked for

---The first token of a value, or of the item that has it.
---@class wits.check.Spot
---@field source wits.check.Source
---@field at integer
---@field line integer

local source = {}

local OPENS = { ["("] = 1, ["{"] = 1, ["["] = 1, ["function"] = 1, ["if"] = 1, ["do"] = 1,
  ["repeat"] = 1 }
local CLOSES = { [")"] = 1, ["}"] = 1, ["]"] = 1, ["end"] = 1, ["until"] = 1 }
local ALIAS_LIMIT = 4

---@param text string
---@param at integer
---@return integer? last of the long bracket that opens here
---@return string inside
local function long_bracket(text, at)
  local level, first = text:match("^%[(=*)%[()", at)
  if not level then
    return nil, ""
  end
  local from, last = text:find("]" .. level .. "]", first, true)
  return last or #text, text:sub(first, (from or 0) - 1)
end

---@param text string
---@param at integer
---@return integer last
---@return string? word nil for a comment
---@return string? inside of a string or a comment
local function token_at(text, at)
  local first = text:sub(at, at)
  if text:find("^%-%-", at) then
    local last = long_bracket(text, at + 2) or select(2, text:find("^[^\n]*", at))
    return last, nil, text:sub(at, last)
  elseif first == '"' or first == "'" then
    local last = at
    repeat
      last = text:find("[\\" .. first .. "]", last + 1) or #text + 1
      local escapes = text:sub(last, last) == "\\"
      last = escapes and last + 1 or last
    until not escapes
    return last, '"', text:sub(at + 1, last - 1)
  end
  local last, inside = long_bracket(text, at)
  if last then
    return last, '"', inside
  end
  local word = text:match("^%d[%w_.]*", at) or text:match("^[%w_]+", at)
    or text:match("^[=~<>]=", at) or text:match("^%.+", at) or first
  return at + #word - 1, word
end

---@param lists table<any, integer[]>
---@param key any
---@param at integer
local function list_under(lists, key, at)
  lists[key] = lists[key] or {}
  table.insert(lists[key], at)
end

---@param file wits.check.Source
local function scan(file)
  local text, words, open = file.text, file.words, {}
  local line, line_end, at = 0, 0, text:find "%S"
  while at do
    while line_end < at do
      line, line_end = line + 1, text:find("\n", line_end + 1, true) or math.huge
    end
    local last, word, inside = token_at(text, at)
    if word then
      local count = #words + 1
      words[count], file.strings[count], file.lines[count] = word, inside, line
      if (word == "(" or word == "{") and (words[count - 1] or ""):find "^[%a_]" then
        list_under(file.calls, line, count)
        list_under(file.calls, words[count - 1] .. ":" .. line, count)
      elseif word == "=" and (words[count - 2] == "local" or words[count - 2] == ".") then
        list_under(file.assignments, words[count - 1], count - 1)
      end
      open[#open + 1] = OPENS[word] and count
      if CLOSES[word] and open[1] then
        file.closers[table.remove(open)] = count
      end
    elseif inside and inside:lower():find "wits:%s*ignore%f[%W]" then
      file.ignored[file.lines[#words] == line and line or line + 1] = true
    end
    at = text:find("%S", last + 1)
  end
end

---@param path string
---@param text string
---@return wits.check.Source
function source.read(path, text)
  local file = { path = path, text = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gsub("^#[^\n]*",
    ""), words = {}, strings = {}, lines = {}, closers = {}, calls = {}, assignments = {},
    ignored = {}, lists = {} }
  scan(file)
  return file
end

---The spots of the items in a bracket, by position or by key. A key in square brackets is "[...]".
---@param file wits.check.Source
---@param open integer
---@return table<any, wits.check.Spot>
local function items_in(file, open)
  local words, items, at = file.words, {}, open + 1
  while at < (file.closers[open] or 0) do
    ---@type integer|string, integer
    local key, value = #items + 1, at
    if words[at + 1] == "=" then
      key, value = words[at], at + 2
    elseif words[at] == "[" and words[at + 3] == "=" then
      key, value = file.strings[at + 1] or ("[%s]"):format(words[at + 1]), at + 4
    elseif words[at] == "[" then
      key = "[]"
    end
    items[key] = { source = file, at = value, line = file.lines[at] }
    while at < file.closers[open] and words[at] ~= "," and words[at] ~= ";" do
      at = (file.closers[at] or at) + 1
    end
    at = at + 1
  end
  return items
end

---The last name of the `a.b.c` that begins at a token.
---@param file wits.check.Source
---@param at integer
---@return integer
local function last_name(file, at)
  while file.words[at + 1] == "." do
    at = at + 2
  end
  return at
end

---The bracket that a value opens with, or that of the one thing that is assigned to its name.
---@param file wits.check.Source
---@param at integer
---@return integer?
local function bracket_of(file, at)
  local words = file.words
  for _ = 1, ALIAS_LIMIT do
    if words[at] == "{" or words[at] == "(" then
      return at
    end
    local name = last_name(file, at)
    local is_called = words[name + 1] == "(" or words[name + 1] == "{"
    local first, second = table.unpack(file.assignments[words[name]] or {}, 1, 2)
    if is_called or (first or at) >= at or (second or at) < at then
      return nil
    end
    at = first + 2
  end
end

---The item of a table or of a call's arguments that these keys lead to, if it is written out.
---@param spot wits.check.Spot?
---@param key any
---@param ... any
---@return wits.check.Spot?
function source.item(spot, key, ...)
  if not spot or key == nil then
    return spot
  end
  local file = spot.source
  local open = bracket_of(file, spot.at)
  if open then
    file.lists[open] = file.lists[open] or items_in(file, open)
  end
  return source.item(open and file.lists[open][key], ...)
end

---The first item with this name in any table of the file.
---@param file wits.check.Source
---@param name string
---@return wits.check.Spot?
function source.field(file, name)
  local words = file.words
  for at, word in ipairs(words) do
    if word == name and words[at + 1] == "=" and (words[at - 1] == "{" or words[at - 1] == ",") then
      return { source = file, at = at + 2, line = file.lines[at] }
    end
  end
end

---The table that is the first argument of a call, in parentheses or not.
---@param call wits.check.Spot?
---@return wits.check.Spot?
function source.options(call)
  return call and call.source.words[call.at] == "(" and source.item(call, 1) or call
end

---The arguments of the call of `name` on a line, if there is no doubt which call that is.
---@param file wits.check.Source
---@param line integer
---@param name string
---@param near wits.check.Spot? where the call may well begin
---@return wits.check.Spot?
function source.call(file, line, name, near)
  local expected = near and near.source == file and last_name(file, near.at) + 1
  local words, all = file.words, file.calls[line] or {}
  local named = file.calls[name .. ":" .. line] or {}
  local is_expected = expected and file.lines[expected] == line and words[expected - 1] == name
    and (words[expected] == "(" or words[expected] == "{")
  local found = is_expected and expected or #named == 1 and named[1] or #all == 1 and all[1]
  return found and { source = file, at = found, line = line } or nil
end

return source
