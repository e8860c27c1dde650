-- Makes files fit to share one translation unit: a name that two of them define is renamed, and
-- all that is not exported becomes static.
--
-- A file has its `path`, its `tokens`, and `sees`, the set of the headers that it includes, at any
-- depth. A name that a file shares with one of those is one thing, and belongs to the header.

local declarations = require "declarations"
local macros = require "macros"
local tokens = require "tokens"

-- Plain words that a system's header, included by some other file, may declare.
local SYSTEM_NAMES = {}
for name in ("access close dup eof index link open read rindex tell unlink write"):gmatch "%S+" do
  SYSTEM_NAMES[name] = true
end

local function add_macros(known, file)
  for _, token in ipairs(file.tokens) do
    local macro = macros.defined_by(token)
    if macro then
      known[macro.name], file.macros[#file.macros + 1] = macro, macro.name
    end
  end
end

---Fills in a file's `macros`, those `known` to it, its `declarations` and its set of `names`.
local function survey(file, shared_macros)
  file.macros, file.names, file.externs = {}, {}, {}
  file.known = file.is_header and shared_macros or setmetatable({}, { __index = shared_macros })
  add_macros(file.known, file)
  file.declarations = declarations.of(file.tokens, file.known)
  for _, declaration in ipairs(file.declarations) do
    for _, name in ipairs(declarations.names(file.tokens, declaration)) do
      file.names[name] = true
    end
    for _, at in ipairs(declaration.is_local and {} or declaration.names) do
      file.externs[file.tokens[at].text] = true
    end
  end
  for _, name in ipairs(file.macros) do
    file.names[name] = shared_macros[name] and true or file.names[name] -- a source's own are undone
  end
  file.tags = {} -- a header may name a struct that a source defines
  for at = 1, file.is_header and #file.tokens or 0 do
    local name = declarations.name_at(file.tokens, at)
    file.tags[name] = name:find " " ~= nil
  end
end

local function refuse_second_definitions(files)
  local definers = {}
  for _, file in ipairs(files) do
    for _, declaration in ipairs(file.declarations) do
      local at = declaration.body and not declaration.is_local and declaration.names[1]
      if at then
        local name = file.tokens[at].text
        if (definers[name] or file) ~= file then
          error(("%s and %s both define %s; rename one, or make it static")
            :format(definers[name].path, file.path, name), 0)
        end
        definers[name] = file
      end
    end
  end
end

local function is_inherited(file, name)
  for header in pairs(file.sees) do
    if header.names[name] or header.tags[name] then
      return true
    end
  end
  return false
end

local function are_seen_together(files, one, other)
  for _, file in ipairs(files) do
    if file.sees[one] and file.sees[other] then
      return true
    end
  end
  return false
end

---Fills in each file's `renamed`. Every source gives up a name that clashes, so that a use which
---is missed does not compile. Of the headers, one keeps it: that of an extern, or the first.
local function choose_names(files)
  local owners = {}
  for _, file in ipairs(files) do
    file.renamed = {}
    for name in pairs(file.names) do
      owners[name] = owners[name] or {}
      if not is_inherited(file, name) then
        table.insert(owners[name], file.externs[name] and 1 or #owners[name] + 1, file)
      end
    end
  end
  for name, list in pairs(owners) do
    for _, file in ipairs((list[2] or SYSTEM_NAMES[name]) and list or {}) do
      local keeps = file.externs[name]
        or file.is_header and (file == list[1] or are_seen_together(files, file, list[1]))
      if not keeps then
        local place = file.path:gsub("%.c$", ""):gsub("%W", "_")
        file.renamed[name] = name:match "%S+$" .. "_in_" .. place
      end
    end
  end
end

local function rename(list, names, known)
  local spelled = macros.spelled(list, known)
  declarations.add_members(spelled, list, known)
  for at, token in ipairs(list) do
    if token.words and macros.defined_by(token) then
      rename(token.words, names, known)
    elseif not spelled[token] then
      token.text = names[declarations.name_at(list, at)] or token.text
    end
  end
end

---C has no static array of an unknown length, so the first declaration needs the definition's.
local function lengths_of_arrays(files)
  local lengths = {}
  for _, file in ipairs(files) do
    for _, declaration in ipairs(file.declarations) do
      if declaration.values and not declaration.is_local then
        lengths[file.tokens[declaration.names[1]].text] = declaration.values
      end
    end
  end
  return lengths
end

---Whether it declares a function of Windows, to spare the file <windows.h>.
local function is_imported(list, declaration)
  for at = declaration.first, declaration.names[1] do
    if list[at].text == "dllimport" then
      return true
    end
  end
  return false
end

local function make_static(list, declaration, lengths)
  local first = list[declaration.first]
  for _, at in ipairs(declaration.names) do
    if list[at + 1].text == "[" and list[at + 2].text == "]" then
      if not lengths[list[at].text] then
        return -- only the command defines it
      end
      list[at + 2].before = tostring(lengths[list[at].text])
    end
  end
  local is_replaced = first.text == "extern" or first.text == "WITS_API"
  first.text = is_replaced and "static" or "static " .. first.text
end

---@param files table[] the headers, each after those that it sees, and then the sources
---@param is_exported fun(name: string): boolean
---@return string[] texts
return function(files, is_exported)
  local shared_macros, texts = {}, {}
  for _, file in ipairs(files) do
    survey(file, shared_macros)
  end
  refuse_second_definitions(files)
  choose_names(files)
  for _, file in ipairs(files) do
    for header in pairs(file.sees) do
      for name, new in pairs(header.renamed) do
        file.renamed[name] = new
      end
    end
    if next(file.renamed) then
      rename(file.tokens, file.renamed, file.known)
    end
  end
  local lengths = lengths_of_arrays(files)
  for index, file in ipairs(files) do
    for _, declaration in ipairs(file.declarations) do
      local name = declaration.names[1] and file.tokens[declaration.names[1]].text
      if name and not declaration.is_local and not is_exported(name)
        and not is_imported(file.tokens, declaration) then
        make_static(file.tokens, declaration, lengths)
      end
    end
    texts[index] = tokens.join(file.tokens)
    for _, name in ipairs(file.is_header and {} or file.macros) do
      texts[index] = ("%s#undef %s\n"):format(texts[index], file.renamed[name] or name)
    end
  end
  return texts
end
