-- Reads the Lua expressions of behavior3lua's nodes. They are taken apart and written anew, so they
-- can read variables and call `math`, and do nothing else.
local code = require "wits.behavior3.code"
local wits = require "wits"

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local CONSTANTS, PREFIXES = set_of "true false nil", set_of "not - #"
local OPERATORS = set_of "and or < <= > >= == ~= != + - * / // % ^ .."
local FUNCTIONS =
  set_of "abs acos asin atan ceil cos exp floor fmod log max min random sin sqrt tan"
local SHARED = set_of "abs max min" -- which Wits' own expressions have too

---@param text string
---@return { kind: string, text: string }[]? tokens nil if there is something else in it
local function split(text)
  local tokens, at = {}, text:find "%S"
  while at do
    local word = text:match("^[A-Za-z_][A-Za-z0-9_]*", at)
    local number = text:match("^%d*%.?%d+[eE][-+]?%d+", at) or text:match("^%.?%d[%w.]*", at)
    local quoted = text:match('^"[^"\\\n]*"', at) or text:match("^'[^'\\\n]*'", at)
    local pair = text:sub(at, at + 1)
    local token = word or number or quoted or OPERATORS[pair] and pair or text:sub(at, at)
    if number and not tonumber(number) or pair == "--" or pair == "[[" then
      return nil
    end
    tokens[#tokens + 1] = {
      kind = quoted and "string" or (number or CONSTANTS[token]) and "constant"
        or code.is_name(token) and "name" or "sign",
      text = quoted and code.quote(quoted:sub(2, -2)) or token == "!=" and "~=" or token,
    }
    at = text:find("%S", at + #token)
  end
  return tokens
end

---@class wits.behavior3.Reading
---@field tokens { kind: string, text: string }[]
---@field at integer
---@field lua string[] the pieces of Lua, in which the agent is `self`
---@field plain string[] the same as an expression of Wits
---@field needs_lua boolean? `plain` would not mean the same
---@field closers string[] of the open brackets
---@field key fun(variable: string): string
local Reading = {}
Reading.__index = Reading

---@return { kind: string, text: string }
function Reading:take()
  self.at = self.at + 1
  return self.tokens[self.at] or { kind = "end", text = "" }
end

---@param lua string
---@param plain? string|false by default the same; false if there is none
---@return true
function Reading:put(lua, plain)
  table.insert(self.lua, lua)
  table.insert(self.plain, plain or lua)
  self.needs_lua = self.needs_lua or plain == false
  return true
end

---@return "operand"|"operator"|nil wanted what must follow; nil for a mistake
function Reading:math()
  local name = self:take().text == "." and self:take().text
  if name == "pi" or name == "huge" then
    return self:put("math." .. name, false) and "operator"
  elseif not FUNCTIONS[name] or self:take().text ~= "(" then
    return nil
  end
  table.insert(self.closers, ")")
  self:put(name == "random" and "self:random(" or "math." .. name .. "(",
    SHARED[name] and name .. "(" or false)
  local empty = (self.tokens[self.at + 1] or {}).text == ")"
  return empty and "operator" or "operand"
end

---@return "operand"|"operator"|nil wanted
function Reading:operand()
  local token = self:take()
  if token.text == "math" then
    return self:math()
  elseif token.kind == "name" then
    local key = self.key(token.text)
    return self:put("self." .. key, key) and "operator"
  elseif token.kind == "string" or token.kind == "constant" then
    return self:put(token.text) and "operator"
  elseif token.text == "(" then
    table.insert(self.closers, ")")
    return self:put "(" and "operand"
  end
  local spaced = token.text == "not" or self.lua[#self.lua] == "-"
  return PREFIXES[token.text]
    and self:put(token.text == "not" and "not " or (spaced and " " or "") .. token.text)
    and "operand" or nil
end

---A call is a mistake here, be it with brackets or with a string.
---@return "operand"|"operator"|nil wanted
function Reading:operator()
  local sign = self:take().text
  if OPERATORS[sign] or sign == "," and self.closers[1] then
    return self:put(sign == "," and ", " or " " .. sign .. " ") and "operand"
  elseif sign == "." then
    local field = self:take()
    return field.kind == "name" and self:put("." .. field.text, false) and "operator" or nil
  elseif sign == "[" then
    table.insert(self.closers, "]")
    return self:put(sign, false) and "operand"
  end
  return sign == table.remove(self.closers) and self:put(sign) and "operator" or nil
end

---@param text string
---@param key fun(variable: string): string gives a variable's key, which is a Lua name
---@return string? lua in which the agent is `self`; nil if the text is more than an expression
---@return string? plain the same as an expression of Wits, if it can be one
return function(text, key)
  local self = setmetatable({ tokens = split(text), at = 0, lua = {}, plain = {}, closers = {},
    key = key }, Reading)
  local wanted = self.tokens and "operand" ---@type string?
  while wanted and self.at < #self.tokens do
    wanted = (wanted == "operand" and Reading.operand or Reading.operator)(self)
  end
  local lua, plain = table.concat(self.lua), table.concat(self.plain)
  if wanted ~= "operator" or self.closers[1] or not load("return " .. lua, "=?", "t", {}) then
    return nil
  end
  return lua, not self.needs_lua and pcall(wits.brain, { open = true, root = plain }) and plain
    or nil
end
