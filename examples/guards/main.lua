-- One night in the yard, with the guards' brain in any of four forms.
--   wits run examples/guards [--ticks N] [--seed N] [-- tree|machine|nested|utility]
--   wits sweep examples/guards --set thief_health=100,200,300 --set sight=3,10

local FORMS = { tree = true, machine = true, nested = true, utility = true }

local form = ... or "tree"
if not FORMS[form] then
  error(('no form "%s"; the forms are tree, machine, nested and utility'):format(form))
end

local night = require "night"
return night(require(form))
