-- Machines: transitions that can never win, and states that cannot be reached.
local Walk = require "wits.cli.check.walk"
local acts = require "wits.cli.check.acts"
local logic = require "wits.cli.check.logic"
local terms = require "wits.cli.check.terms"
local values = require "wits.cli.check.values"

local SUCCESS, FAILURE, ANY = 1, 2, 3 -- as a spec's `done` and `final` have them
local RIVAL_LIMIT = 100 -- of the transitions above one, so that the work for each is bounded
local EARLY = 1e-5 -- `after` is due a little before state_time reaches it

---A round has one event, one time since the entry, and one ending of the state's act, or 0.
local EVENT = { id = "event", names = {}, can_be = values.ALL }
local ELAPSED = { id = "elapsed", names = {}, can_be = values.between(0, math.huge) }
local ENDING = { id = "ending", names = {}, can_be = values.between(0, FAILURE), whole = true }

---@param done integer
---@return wits.check.Values
local function endings_of(done)
  return done == ANY and values.between(SUCCESS, FAILURE) or values.only(done)
end

---The rounds of one state.
---@class wits.check.Rounds
---@field walk wits.check.Walk
---@field state wits.check.Act
---@field known wits.check.Cases
---@field clock wits.check.Variable state_time
---@field ranked wits.check.Act[] the transitions that are tried

---@param cases wits.check.Cases
---@param rounds wits.check.Rounds
---@param seconds number
---@return wits.check.Cases
local function at_least(cases, rounds, seconds)
  cases = logic.narrow(cases, true, ELAPSED, values.between(seconds, math.huge))
  return logic.narrow(cases, true, rounds.clock, values.between(seconds - EARLY, math.huge))
end

---The cases in which a transition may be open.
---@param rounds wits.check.Rounds
---@param way wits.check.Act
---@return wits.check.Cases
local function open(rounds, way)
  local spec, cases, run = way.spec, rounds.known, rounds.state[1]
  cases = spec.on and logic.narrow(cases, true, EVENT, values.only(spec.on)) or cases
  cases = spec.after and at_least(cases, rounds, spec.after) or cases
  if spec.held and way.parent == rounds.state then
    cases = at_least(cases, rounds, math.max(0, spec.held - EARLY))
  end
  if spec.done then
    cases = logic.narrow(cases, true, ENDING, endings_of(spec.done))
    if cases[1] and (spec.done == SUCCESS or not run.endings.failure[1]) then
      cases = at_least(cases, rounds, math.max(0, acts.least_time(run) - EARLY))
    end
  end
  return logic.assume(cases, way.formulas.when, true)
end

---Whether `rival` has held for long enough whenever `way` has.
---@param rival wits.check.Act
---@param way wits.check.Act
---@return boolean
local function held_as_long(rival, way)
  local counts_as_early = rival.parent.kind == "machine" or way.parent.kind == "state"
  return (way.spec.held or 0) >= rival.spec.held and counts_as_early and not logic.can_be(
    logic.assume(logic.ALWAYS, way.formulas.when, true), rival.formulas.when, false)
end

---Those of the cases in which `rival`, which ranks higher, may fail to keep `way` from winning.
---@param cases wits.check.Cases
---@param rounds wits.check.Rounds
---@param rival wits.check.Act
---@param way wits.check.Act
---@return wits.check.Cases
local function unopposed(cases, rounds, rival, way)
  local spec = rival.spec
  local drawn_together = way.spec.weight and (spec.priority or 0) == (way.spec.priority or 0)
  if drawn_together and rival.follows_draw or spec.weight and not rival.sure_to_draw
    or (spec.held or 0) > 0 and not held_as_long(rival, way) then
    return cases
  end
  local shut = logic.assume(cases, rival.formulas.when, false)
  if spec.on then
    shut = logic.either(shut, logic.narrow(cases, false, EVENT, values.only(spec.on)))
  end
  if spec.done then
    shut = logic.either(shut, logic.narrow(cases, false, ENDING, endings_of(spec.done)))
  end
  if spec.after then
    local later = values.between(spec.after, math.huge)
    shut = logic.either(shut,
      logic.narrow(logic.narrow(cases, false, ELAPSED, later), false, rounds.clock, later))
  end
  return shut
end

---@param way wits.check.Act
---@return string
local function label(way)
  return 'transition to "' .. way.spec.name:match "^.-to (.*)%[" .. '"'
end

---Why a transition is never open, whatever the others do.
---@param rounds wits.check.Rounds
---@param way wits.check.Act
---@return string?
local function why_shut(rounds, way)
  local spec, weight = way.spec, way.formulas.weight
  local cause, mend = rounds.walk:ruled_out(way, way.formulas.when, rounds.known)
  if cause then
    return cause .. "; " .. mend
  elseif weight and weight.term and select(2, terms.range(weight.term)) <= 0 then
    return "its weight is never above 0; raise that, or remove it"
  elseif spec.after == math.huge or spec.held == math.huge then
    return "its time never comes; give a finite one"
  elseif spec.done and not logic.narrow(rounds.known, true, ENDING, endings_of(spec.done))[1] then
    return ("%s never %s; correct done, or the act"):format(way.parent.kind == "state"
      and "the state's act" or "the act of a state", ({ "succeeds", "fails", "ends" })[spec.done])
  elseif not open(rounds, way)[1] then
    return "its when rules out the time that it waits for; correct one of them"
  end
end

---Why a transition never wins in this state; nil if it can.
---@param rounds wits.check.Rounds
---@param rank integer
---@return string?
local function why_lost(rounds, rank)
  local way = rounds.ranked[rank]
  local shut, cases = why_shut(rounds, way), open(rounds, way)
  local left = cases
  for higher = math.max(1, rank - RIVAL_LIMIT), shut and 0 or rank - 1 do
    local rival = rounds.ranked[higher]
    left = unopposed(left, rounds, rival, way)
    if not left[1] then
      local is_alone = not unopposed(cases, rounds, rival, way)[1]
      return ("%s %s%s (%s) is open whenever it is, and ranks higher; %s, or narrow the other")
        :format(is_alone and "the" or "an earlier one or the",
          rival.parent.kind == "machine" and "any " or "", label(rival), acts.line_of(rival, way),
          rival.parent == way.parent and rival.spec.priority == way.spec.priority and "put it first"
          or "give it a higher priority")
    end
  end
  return shut
end

---The transitions that are tried in a state, in the order of their rank.
---@param state wits.check.Act
---@param any wits.check.Act[]
---@return wits.check.Act[]
local function ranked_in(state, any)
  local ranked, tiers, priorities = table.move(any, 1, #any, 1, {}), {}, {}
  table.move(state, 1, #state, #ranked + 1, ranked)
  if state[1] and state[1].kind ~= "transition" then
    table.remove(ranked, #any + 1)
  end
  for _, way in ipairs(ranked) do
    local priority = way.spec.priority or 0
    if not tiers[priority] then
      tiers[priority], priorities[#priorities + 1] = {}, priority
    end
    local tier = tiers[priority]
    tier[#tier + 1], tier.waits = way, tier.waits or (way.spec.every or 0) > 0
  end
  table.sort(priorities)
  ranked = {}
  for i = #priorities, 1, -1 do
    local tier, draws = tiers[priorities[i]], false
    for _, way in ipairs(tier) do
      local weight = way.spec.weight
      draws = draws or weight ~= nil
      ranked[#ranked + 1], way.follows_draw = way, draws
      way.sure_to_draw = weight and (tonumber(weight) or 0) > 0 and not tier.waits
    end
  end
  return ranked
end

---Walks a state's act, and calls `each` for its transitions, with why each never wins.
---@param rounds wits.check.Rounds
---@param each fun(way: wits.check.Act, why: string?)
local function play(rounds, each)
  local run, can_end = rounds.state[1], values.only(0)
  if run and run.kind ~= "transition" then
    local ended = rounds.walk:visit(run, rounds.known, rounds.known)
    can_end = values.either(can_end, ended.success[1] and endings_of(SUCCESS) or {})
    can_end = values.either(can_end, ended.failure[1] and endings_of(FAILURE) or {})
  end
  rounds.known = logic.narrow(rounds.known, true, ENDING, can_end)
  for rank, way in ipairs(rounds.ranked) do
    if not way.wins then -- an `any` transition need win in only one state
      each(way, why_lost(rounds, rank))
    end
  end
end

---@param walk wits.check.Walk
---@param machine wits.check.Act
local function judge_states(walk, machine)
  local targeted = {}
  for _, part in ipairs(machine) do
    for _, way in ipairs(part.kind == "state" and part or { part }) do
      if way.kind == "transition" and machine[way.spec.to + 1] ~= part then
        targeted[machine[way.spec.to + 1]] = true
      end
    end
  end
  for _, state in ipairs(machine) do
    walk:judge(state, "reached", state.kind == "state" and not state.reached
      and ('state "%s" is unreachable: %s, or remove it'):format(state.spec.name, targeted[state]
        and "no transition to it is ever taken; mend those"
        or "no transition leads to it; add one"), state)
  end
end

---@type wits.check.Rule
local function machine(walk, act, start, again)
  local known = logic.forget(Walk.throughout(act, start, again), walk.brain.cleans_up or nil)
  local clock = terms.variable { op = "key", type = "number", key = act.keys[1] }
  local any, finals, queue = {}, {}, { act[act.spec.initial + 1] }
  for _, part in ipairs(act) do
    any[#any + 1] = part.kind == "transition" and part or nil
  end
  queue[1].reached = true
  for _, state in ipairs(queue) do
    if state.spec.final then
      finals[state.spec.final] = true
    else
      local rounds = { walk = walk, state = state, known = known, clock = clock,
        ranked = ranked_in(state, any) }
      play(rounds, function(way, why)
        local target = act[way.spec.to + 1]
        walk:judge(way, "wins", why and ("the %s can never win: %s"):format(label(way), why), way)
        way.wins = not why
        if not why and not target.reached then
          target.reached, queue[#queue + 1] = true, target
        end
      end)
    end
  end
  judge_states(walk, act)
  return Walk.endings(known, finals[SUCCESS], finals[FAILURE], true)
end

return { machine = machine }
