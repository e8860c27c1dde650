-- Keys that nothing reads, and keys that hide a method.
local acts = require "wits.cli.check.acts"
local compiled = require "wits.cli.compiled"
local source = require "wits.cli.check.source"
local terms = require "wits.cli.check.terms"

local keys = {}

---The engine reads these by name, if they are of these types, and writes the last for the game.
local ENGINE = { name = "string", pos = "vec", facing = "vec", speed = "number",
  team = "string", desired_velocity = "vec" }

---What the compiled acts of a script's brains do with keys.
---@class wits.check.Reads
---@field keys table<wits.CompiledKey, true>
---@field own table<string, true> names that an agent reads of itself
---@field others table<string, true> names that are read of any agent
---@field sources table<string, true> the strings that have been compiled

---@param act wits.check.Act
---@param reads wits.check.Reads
local function note_reads(act, reads)
  for _, formula in next, act.formulas do
    reads.sources[formula.source or ""] = true
    terms.each_key(formula.term, function(name, term, assigned)
      if not assigned and term.op == "key" then
        reads.keys[term.key.age_of or term.key], reads.own[name] = true, true
      elseif not assigned and term.op ~= "world" and term.op ~= "squad" then
        reads.others[name] = true
      end
    end)
  end
  if type(act.spec.key) == "string" then -- what an attack damages, or a reservation counts
    reads.others[act.spec.key] = true
  end
  if act.kind == "reserve" and act.spec.into then -- it holds the item that is reserved
    reads.others[act.spec.into] = true
  end
end

---Whether a brain's table is written out with this key in it, and no other brain builds on it.
---@param brain wits.check.Brain
---@param key wits.CompiledKey
---@param scripts wits.check.Scripts
---@return boolean
local function is_private(brain, key, scripts)
  local spot, call = source.item(brain.spot, "blackboard", key.name), brain.spot
  return spot ~= nil and call ~= nil and spot.at > call.at and brain.root ~= nil
    and not scripts:mention("extends", "swap")
end

---@param key wits.CompiledKey
---@param is_own boolean only its own brain's expressions can be meant for it
---@param reads wits.check.Reads
---@param scripts wits.check.Scripts
---@return boolean
local function is_read(key, is_own, reads, scripts)
  local name = key.name
  if key.kept or key.watched or reads.keys[key] or reads.others[name] or scripts.read[name]
    or scripts.reads_any or ENGINE[name] == key.type or not is_own and reads.own[name] then
    return true
  end
  local compiles_later = scripts:mention("await", "swap", "provide") or scripts.runs_acts
  for text in next, scripts.quoted[name] or {} do
    if not reads.sources[text] or compiles_later then
      return true
    end
  end
  return false
end

---Where a key is declared. One that a brain inherits is declared with its ancestor.
---@param brain wits.check.Brain
---@param name string
---@return string place
local function place_in(brain, name)
  local ancestor = brain
  while ancestor do
    local spot = source.item(ancestor.spot, "blackboard", name)
    if spot then
      return acts.place_of(spot) --[[@as string]]
    end
    ancestor = ancestor.base
  end
  return brain.place
end

---@param walk wits.check.Walk
---@param place string
---@param name string
---@param owner "agent"|"world"
local function check_name(walk, place, name, owner)
  if compiled.is_method(owner, name) then
    walk:report(place, 'key "%s" hides the method %s:%s(), which scripts then cannot call; rename '
      .. "the key", name, owner, name)
  end
end

---@param walk wits.check.Walk
---@param brains wits.check.Brain[] all that one script makes
function keys.check(walk, brains)
  local scripts, reads = walk.scripts, { keys = {}, own = {}, others = {}, sources = {} }
  local function check(key, place, is_own)
    check_name(walk, place, key.name, "agent")
    if not is_read(key, is_own, reads, scripts) then
      walk:report(place, 'key "%s" is never read by a script; remove it, or if the game reads it, '
        .. "mark its line with -- wits: ignore", key.name)
    end
  end
  for _, brain in ipairs(brains) do
    for _, act in ipairs(brain.acts) do
      note_reads(act, reads)
    end
  end
  for _, brain in ipairs(brains) do
    for _, key in ipairs(brain.is_bare and {} or brain.keys) do
      check(key, place_in(brain, key.name), is_private(brain, key, scripts))
    end
    for _, act in ipairs(brain.acts) do
      local is_state = act.kind == "state"
      for _, key in ipairs((is_state or act.kind == "scope") and act.keys or {}) do
        local spot = is_state and source.item(act.spot, "keys", key.name)
          or source.item(not is_state and act.call or nil, 1, key.name)
        check(key, acts.place_of(spot) or act.place, spot ~= nil and not scripts:mention "extends")
      end
    end
  end
end

---@param walk wits.check.Walk
---@param spec table what a world was made from
function keys.check_world(walk, spec)
  local call = acts.call_at(walk.scripts, spec.where, "world")
  for _, key in ipairs(spec.keys) do
    local spot = source.item(source.options(call), "blackboard", key.name)
    for _, file in ipairs(walk.scripts.files) do -- a scene's world has no call of its own
      spot = spot or source.field(file, key.name)
    end
    check_name(walk, acts.place_of(spot) or walk.scripts.files[1].path .. ":1", key.name, "world")
  end
end

return keys
