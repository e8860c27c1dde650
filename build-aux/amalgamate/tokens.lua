-- C as a list of tokens, which join to the same text again.
--
-- A token has its `text`, and the spaces and comments `before` it. A directive is one token, whose
-- `words` are the tokens after its "#".

local tokens = {}

local function after_blanks(text, at)
  while true do
    at = text:match("^%s*()", at)
    local past = text:match("^\\\n()", at) or text:match("^/%*.-%*/()", at)
      or text:match("^//[^\n]*()", at)
    if not past then
      return at
    end
    at = past
  end
end

local function after_token(text, at)
  local quote = text:match("^[\"']", at)
  if not quote then
    return text:match("^%d[%w.]*()", at) or text:match("^[%w_]+()", at) or text:match("^%->()", at)
      or text:match("^##()", at) or text:match("^%.%.%.()", at) or at + 1
  end
  repeat
    local found = text:find("[\\" .. quote .. "]", at + 1)
    if not found then
      return nil
    end
    at = text:sub(found, found) == quote and found or found + 1
  until at == found
  return at + 1
end

local function fail(token, message)
  local _, breaks = token.source.text:sub(1, token.start):gsub("\n", "")
  error(("%s:%d: %s"):format(token.source.name, breaks + 1, message), 0)
end

---The last token is empty, and holds the blanks that end the text.
---@param name string for errors
function tokens.read(text, name)
  local all, at, source = {}, 1, { text = text, name = name }
  local list = all
  repeat
    local start = after_blanks(text, at)
    local before = text:sub(at, start - 1)
    if start > #text or list ~= all and before:gsub("\\\n", ""):gsub("/%*.-%*/", ""):find "\n" then
      list = all
    end
    local token = { before = before, source = source, start = start }
    at = after_token(text, start) or fail(token, "a string does not end")
    token.text = text:sub(start, at - 1)
    list[#list + 1] = token
    if token.text == "#" and list == all then
      token.words = {}
      list = token.words
    end
  until token.text == ""
  return all
end

function tokens.join(list)
  local parts = {}
  for index, token in ipairs(list) do
    parts[index] = token.before .. token.text .. (token.words and tokens.join(token.words) or "")
  end
  return table.concat(parts)
end

function tokens.text(list, at)
  return list[at] and list[at].text or ""
end

function tokens.is_name(text)
  return text:find "^[%a_]" ~= nil
end

local NESTING = { ["("] = 1, ["["] = 1, ["{"] = 1, [")"] = -1, ["]"] = -1, ["}"] = -1 }

---The place of the bracket that closes one at `at`; for any other token, `at`.
function tokens.skip(list, at)
  local opening, depth = list[at], NESTING[list[at].text] or 0
  while depth > 0 do
    at = at + 1
    if not list[at] then
      fail(opening, "a bracket is not closed; do both branches of an #if open it?")
    end
    depth = depth + (NESTING[list[at].text] or 0)
  end
  return at
end

---What stands between the commas in the brackets that open at `at`, as lists of tokens.
function tokens.items(list, at)
  local items, first, last = {}, at + 1, tokens.skip(list, at)
  while at < last do
    at = at + 1
    if list[at].text == "," or at == last then
      items[#items + 1] = at > first and table.move(list, first, at - 1, 1, {}) or nil
      first = at + 1
    else
      at = tokens.skip(list, at)
    end
  end
  return items
end

return tokens
