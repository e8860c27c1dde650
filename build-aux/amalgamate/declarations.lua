-- Finds what a C file declares outside its functions.

local macros = require "macros"
local tokens = require "tokens"

local text = tokens.text

local declarations = {}

local TAGGED = { struct = true, union = true, enum = true }
local AFTER_NAME = { ["("] = true, ["["] = true, ["="] = true, [","] = true, [";"] = true }

---The name at a place. Tags are apart from other names, so they come as "struct NAME".
function declarations.name_at(list, at)
  return TAGGED[text(list, at - 1)] and "struct " .. list[at].text or list[at].text
end

local function is_attribute(word, known)
  return known[word] or word:find "^_[_%u]"
end

---Reads the declaration, or the function, that starts at `at`.
---@return table declaration with `names`, the places of what it declares, and `first` and `last`
local function read(list, at, known)
  local found, named, has_value = { first = at, names = {} }, false, false
  while list[at].text ~= ";" and list[at + 1] do
    local word, following = list[at].text, list[at + 1].text
    if word == "{" and named and not has_value then
      found.body, at = at, tokens.skip(list, at)
      break
    elseif word == "," then
      named, has_value = false, false
    elseif word == "=" then
      has_value, found.values = true, following == "{" and #tokens.items(list, at + 1) or nil
    elseif not named and following == "(" and text(list, at + 2) == "*" then
      named, found.names[#found.names + 1] = true, at + (text(list, at + 3) == "const" and 4 or 3)
    elseif not named and tokens.is_name(word) and AFTER_NAME[following]
      and not is_attribute(word, known) and not TAGGED[text(list, at - 1)] then
      named, found.names[#found.names + 1] = true, at
    end
    for _, token in ipairs(known[word] and known[word].body or { list[at] }) do
      found.is_local = found.is_local or token.text == "static" or token.text == "typedef"
    end
    at = tokens.skip(list, at) + 1
  end
  found.last = at
  return found
end

---Puts its expansion in the place of a call of a macro, so that what it declares can be seen.
local function expand(list, at, macro)
  local last = tokens.skip(list, at + 1)
  local expansion = tokens.read(macros.expand(macro, tokens.items(list, at + 1)), macro.name)
  expansion[1].before = list[at].before
  local rest = table.move(list, last + 1, #list, #expansion + 1, expansion)
  table.move(rest, 1, #rest + last - at, at, list)
end

---Lists a file's declarations, and expands the macros that make some.
function declarations.of(list, known)
  local found, at = {}, 1
  while list[at] do
    local macro = known[list[at].text]
    if list[at].words or list[at].text == "" then
      at = at + 1
    elseif macro and macro.parameters and text(macro.body, 1):find "^[^_]" then
      expand(list, at, macro)
    else
      found[#found + 1] = read(list, at, known)
      at = found[#found].last + 1
    end
  end
  return found
end

---The place of the brace that opens the struct, union or enum at `at`, if it has one.
local function brace_of(list, at)
  return TAGGED[list[at].text]
    and (text(list, at + 1) == "{" and at + 1 or text(list, at + 2) == "{" and at + 2)
end

---All the names that a declaration defines: its own, and its tags and enumerators.
function declarations.names(list, declaration)
  local names = {}
  for index, at in ipairs(declaration.names) do
    names[index] = list[at].text
  end
  for at = declaration.first, declaration.body or declaration.last do
    local brace = brace_of(list, at)
    names[#names + 1] = brace == at + 2 and declarations.name_at(list, at + 1) or nil
    for _, item in ipairs(brace and list[at].text == "enum" and tokens.items(list, brace) or {}) do
      names[#names + 1] = item[1].text
    end
  end
  return names
end

---Adds to a set the tokens that declare members of structs and unions.
function declarations.add_members(set, list, known)
  for at = 1, #list do
    local brace = list[at].text ~= "enum" and brace_of(list, at)
    local last = brace and tokens.skip(list, brace)
    while brace and brace + 1 < last do
      local member = read(list, brace + 1, known)
      for _, place in ipairs(member.names) do
        set[list[place]] = true
      end
      brace = member.last
    end
  end
end

return declarations
