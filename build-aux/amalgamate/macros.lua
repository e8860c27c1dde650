-- The little that has to be known about macros: which declarations they make, and which of their
-- arguments are not the names of things in scope.

local tokens = require "tokens"

local macros = {}

---The macro that a token defines, if any. One that takes arguments has `parameters`, which gives
---the place of each by its name.
function macros.defined_by(token)
  local words = token.words
  if not words or tokens.text(words, 1) ~= "define" then
    return nil
  end
  local macro, first = { name = words[2].text }, 3
  if words[3] and words[3].text == "(" and words[3].before == "" then
    macro.parameters, first = {}, tokens.skip(words, 3) + 1
    for place, item in ipairs(tokens.items(words, 3)) do
      macro.parameters[item[1].text] = place
    end
  end
  macro.body = table.move(words, first, #words, 1, {})
  return macro
end

---One step of expansion, as text.
function macros.expand(macro, arguments)
  local parts, body = {}, macro.body
  for at, token in ipairs(body) do
    local argument, previous = arguments[macro.parameters[token.text]], tokens.text(body, at - 1)
    local text = argument and tokens.join(argument):gsub("^%s+", "") or token.text
    if previous == "#" then
      parts[#parts + 1] = (" %q"):format(text)
    elseif token.text ~= "#" and token.text ~= "##" then
      parts[#parts + 1] = (previous == "##" and "" or token.before:gsub(" *\\\n", "\n")) .. text
    end
  end
  return table.concat(parts)
end

local SPELLS = { ["."] = true, ["->"] = true, ["#"] = true, ["##"] = true }

---The set of the tokens that are taken for their spelling: members, and what is pasted or quoted,
---here or in a macro that they are passed to.
function macros.spelled(list, known)
  local set = {}
  for at, token in ipairs(list) do
    local following, macro = tokens.text(list, at + 1), known[token.text]
    if following == "##" or SPELLS[tokens.text(list, at - 1)] and not list[at - 1].words then
      set[token] = true
    end
    if following == "(" and (token.text == "offsetof" or macro and macro.parameters) then
      local places = macro and macros.spelled_places(macro, known) or { [2] = true }
      for place, argument in ipairs(tokens.items(list, at + 1)) do
        set[argument[1]] = places[place] and (#argument == 1 or not macro) or nil
      end
    end
  end
  return set
end

---The places of the arguments that a macro only ever takes for their spelling.
function macros.spelled_places(macro, known)
  if not macro.places then
    macro.places = {}
    local set = macros.spelled(macro.body, known)
    for _, token in ipairs(macro.body) do
      local place = macro.parameters[token.text]
      if place then
        macro.places[place] = macro.places[place] ~= false and set[token] ~= nil
      end
    end
  end
  return macro.places
end

return macros
