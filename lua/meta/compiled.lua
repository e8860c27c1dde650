---@meta wits.cli.compiled

---A brain as the engine has compiled it, for `wits check`. Not public.
local compiled = {}

---There is one table for each declaration in a brain.
---@class wits.CompiledKey
---@field name string
---@field type string
---@field default boolean|number|string|nil
---@field kept boolean the engine alone writes it
---@field watched boolean
---@field least number? the bounds of one that moves with time
---@field most number?
---@field age_of wits.CompiledKey?

---@class wits.Term
---@field op string an operator as it is written, or "key", "constant", "field" and so on
---@field type string? nil if only its value can tell
---@field a wits.Term?
---@field b wits.Term?
---@field key wits.CompiledKey?
---@field name string? of a key that is not the agent's own
---@field value boolean|number|string|nil of a constant
---@field [string] any what the checks note for themselves

---That of a function has no fields.
---@class wits.CompiledFormula
---@field source string?
---@field term wits.Term?
---@field foreign boolean? it reads another agent, or writes more than its own keys

---Its list has its children.
---@class wits.CompiledAct
---@field kind string
---@field path string
---@field spec table
---@field formulas table<string, wits.CompiledFormula> assignments too
---@field keys wits.CompiledKey[] those that it declares
---@field claims boolean starting it displaces what runs
---@field instant boolean it never outlasts a tick
---@field singly "kind"|"use"|"world"|nil what about it keeps its brain from running in batches
---@field curve fun(input: number): number of a consideration

---@class wits.CompiledBrain
---@field name string
---@field where string
---@field restart boolean
---@field keys wits.CompiledKey[]
---@field root wits.CompiledAct?

---@param brain wits.Brain
---@param world wits.World in which it would run
---@return wits.CompiledBrain
function compiled.describe(brain, world) end

---An option's score.
---@param weight number
---@param factors number[]
---@param count number of the considerations to compensate for; infinite for none
---@return number
function compiled.score(weight, factors, count) end

---@param owner "agent"|"world"
---@param name string
---@return boolean
function compiled.is_method(owner, name) end

return compiled
