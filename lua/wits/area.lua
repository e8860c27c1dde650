-- The options that the acts of memory, heat and queries share. See src/space/area.h.
local act = require "wits.act"
local options = require "wits.options"
local senses = require "wits.senses"
local travel = require "wits.travel"

local area = {}

---The options that say which agents count, and which records.
area.of_agents = { tag = "any", team = "name" }
area.of_records = options.copy(area.of_agents, { sense = "name", max_age = "seconds" })

---A name, or a list of them, as a list.
---@param where string
---@param what string
---@param given any may be left out
---@return string[]
function area.names(where, what, given)
  local names = given == nil and {} or senses.read_tags(where, what, given)
  if given ~= nil and #names == 0 then
    options.refuse(where, "%s is an empty list; leave it out to allow any", what)
  end
  return names
end

---@param where string
---@param what string
---@param spec table
---@param ... string the options that cannot be 0
function area.no_zeros(where, what, spec, ...)
  for _, name in ipairs { ... } do
    if spec[name] == 0 then
      options.refuse(where, "%s: %s must be more than 0", what, name)
    end
  end
end

---@param where string
---@param what string
---@param size integer?
---@param limit integer
function area.at_most(where, what, size, limit)
  if size and size > limit then
    options.refuse(where, "%s: size must be at most %d, not %s", what, limit, size)
  end
end

---@param where string
---@param what string
---@param name string?
---@param known table<string, any> the brain's
function area.check_sense(where, what, name, known)
  if name and not known[name] then
    options.refuse(where, '%s: the brain has no sense "%s"%s', what, name,
      options.suggest(name, options.names(known)))
  end
end

---@param where string
---@param what string
---@param spec table
---@param radius string
function area.needs_place(where, what, spec, radius)
  if spec[radius] ~= nil and spec.at == nil then
    options.refuse(where, '%s: "%s" needs a place; give it at = "pos", say', what, radius)
  end
end

---Turns options that have been read into the parameters of an area.
---@param where string
---@param what string
---@param spec table
---@param place any may be left out
---@param radius? string the option that is its radius
---@return table spec
function area.fill(where, what, spec, place, radius)
  if place ~= nil then
    travel.place(where, what .. ": the place", place, spec)
  end
  if spec[radius] ~= nil then
    spec.radius = act.quantity(where, what .. ": " .. radius, spec[radius])
  end
  spec.tags, spec.max_age = area.names(where, what .. ": tag", spec.tag), spec.max_age or math.huge
  return spec
end

return area
