-- wits.pddl: a planning problem from PDDL texts.
local native = require "wits.native"
local options = require "wits.options"

local NAMES = { domain = "name", problem = "name" }
local OPTIONS = {
  fast = "boolean",
  action_limit = "count",
  node_limit = "count",
  memory_limit = "count",
  progress = "function",
}
local DEFAULTS = { action_limit = 2000000, memory_limit = 2048 << 20 }

---@param where string
---@param domain any
---@param problem any
---@param names any
---@return wits.Pddl?
---@return string? problem
return function(where, domain, problem, names)
  options.check(where, "wits.pddl: the domain's text", domain, "string")
  options.check(where, "wits.pddl: the problem's text", problem, "string")
  names = options.optional(where, "wits.pddl: names", names, NAMES)
  local domain_name, problem_name = names.domain or "domain", names.problem or "problem"
  local read, why = native.pddl(domain, problem, domain_name, problem_name)
  if not read then
    return nil, why
  end

  local pddl = {}
  pddl.plan = native.located(function(from, self, given)
    if self ~= pddl then
      options.refuse(from, "write a colon, as in pddl:plan()")
    end
    local chosen = options.optional(from, "pddl:plan", given, OPTIONS)
    return native.pddl(domain, problem, domain_name, problem_name, options.copy(DEFAULTS, chosen))
  end)
  return pddl
end
