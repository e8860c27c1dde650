-- Checks that shards make up one whole sweep.

local Journal = require "wits.cli.sweep.journal"
local exit = require "wits.cli.exit"
local lines = require "wits.cli.sweep.lines"
local options = require "wits.options"
local plan = require "wits.cli.sweep.plan"
local sources = require "wits.cli.sweep.sources"

local MAX_NAMED = 20

---@class wits.sweep.Shard
---@field path string
---@field plan wits.sweep.Plan?
---@field share wits.sweep.Share
---@field sources wits.sweep.Sources
---@field done integer
---@field total integer

---They are read one at a time, as there may be more than a process can have open.
---@param path string
---@return wits.sweep.Shard
local function survey(path)
  local journal <close> = Journal.open(path, "read")
  local shard = {
    path = path, plan = journal.plan, share = journal.share, sources = journal.sources,
  }
  if journal.plan then
    shard.done, shard.total = journal:count()
  end
  return shard
end

---The first of the commonest kind, beside which the others are the foreign ones.
---@param shards wits.sweep.Shard[]
---@return wits.sweep.Shard
local function commonest(shards)
  local kinds, best = {}, nil
  for _, shard in ipairs(shards) do
    if shard.plan then
      local key = lines.write { shard.plan, shard.share.count, shard.sources }
      local kind = kinds[key] or { first = shard, count = 0 }
      kinds[key], kind.count = kind, kind.count + 1
      best = best and best.count >= kind.count and best or kind
    end
  end
  if not best then
    exit.refuse("%s is empty; run its shard again", shards[1].path)
  end
  return assert(best).first
end

---@param shard wits.sweep.Shard
---@param model wits.sweep.Shard
---@param known wits.sweep.Sources
---@return string? difference
local function foreign(shard, model, known)
  local edited = sources.difference(shard.sources, known)
  return plan.difference(shard.plan, model.plan) or edited and "another " .. edited
    or shard.share.count ~= model.share.count
    and ("%d shards, not %d"):format(shard.share.count, model.share.count) or nil
end

---@param problems string[]
local function refuse(problems)
  if #problems > MAX_NAMED then
    problems[MAX_NAMED + 1] = ("and %d more"):format(#problems - MAX_NAMED)
  end
  exit.refuse("the shards cannot be merged:\n  %s",
    table.concat(problems, "\n  ", 1, math.min(#problems, MAX_NAMED + 1)))
end

---Refuses, naming each shard that is foreign, doubled, unfinished or missing.
---@param paths string[]
---@return wits.sweep.Plan
---@return wits.sweep.Sources
return function(paths)
  local shards, problems, by_index = {}, {}, {}
  for i, path in ipairs(paths) do
    shards[i] = survey(path)
  end
  local model = commonest(shards)
  local known = model.sources
  for _, shard in ipairs(shards) do
    local difference = shard.plan and foreign(shard, model, known)
    local problem
    if not shard.plan then
      problem = "is empty"
    elseif difference then
      problem = ("is of a different sweep from %s: it has %s"):format(model.path, difference)
    elseif by_index[shard.share.index] then
      problem = "is the same shard as " .. by_index[shard.share.index].path
    else
      by_index[shard.share.index], known = shard, options.copy(known, shard.sources)
      problem = shard.done < shard.total and ("has %d of its %d runs; run --shard %d/%d again")
        :format(shard.done, shard.total, shard.share.index, shard.share.count)
    end
    problems[#problems + 1] = problem and shard.path .. " " .. problem or nil
  end
  for index = 1, model.share.count do
    if not by_index[index] then
      problems[#problems + 1] = ("shard %d/%d is missing"):format(index, model.share.count)
    end
  end
  if problems[1] then
    refuse(problems)
  end
  return assert(model.plan), known
end
