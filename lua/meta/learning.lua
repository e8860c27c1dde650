---@meta

---A list is its parts with commas between them, so `{ 3, 4 }` and `"3,4"` are one state.
---@alias wits.QState string|number|boolean|wits.Vec|(string|number|boolean|wits.Vec)[]

---@class wits.QTableOptions
---@field choices string[] the names of what can be chosen
---@field name? string by which `wits train` and a C host find it; default "qtable"
---@field rate? number how far a step moves a value, from 0 to 1; default 0.1
---@field discount? number what the future counts for, from 0 to 1; default 0.9
---@field exploration? number the chance of a random choice; default 0.1
---@field decay? number multiplies that chance after each episode; default 1
---@field min_exploration? number where the decay stops; default 0
---@field initial? number the value of what has not been tried; default 0
---@field state_limit? integer default 1,000,000
---@field seed? integer of the choices that no agent makes; default 0

---@class wits.QTableInfo
---@field name string
---@field choices string[]
---@field states integer how many it has learned about
---@field steps integer
---@field episodes integer
---@field reward number in all, since it was made or loaded
---@field exploration number as it stands; 0 while frozen
---@field frozen boolean

---The learned value of each choice in each state.
---@class wits.QTable
local QTable = {}

---Explores, or else draws among the best.
---@param state wits.QState
---@param agent? wits.Agent whose random stream to draw from, in place of the table's
---@return string choice
---@return boolean explored
function QTable:choose(state, agent) end

---The first choice of the highest value. Draws nothing.
---@param state wits.QState
---@return string choice
---@return number value
function QTable:best(state) end

---@param state wits.QState
---@return table<string, number>
function QTable:values(state) end

---Learns from one step.
---@param state wits.QState
---@param choice string
---@param reward number
---@param next_state wits.QState? not used if it is terminal
---@param terminal? boolean nothing follows, and the episode is over
function QTable:learn(state, choice, reward, next_state, terminal) end

---Counts an episode that has reached no terminal state.
function QTable:end_episode() end

---A frozen table neither learns nor explores.
---@param frozen? boolean default true
function QTable:freeze(frozen) end

---@return wits.QTableInfo
function QTable:info() end

---The text of a saved table.
---@return string
function QTable:save() end

---Replaces what it has learned, or changes nothing.
---@param text string
---@param name? string stands for the file in a message
---@return true? done
---@return string? problem
function QTable:load(text, name) end

---Replaces the file whole, or leaves it as it was.
---@param path string
---@return true? done
---@return string? problem
function QTable:save_file(path) end

---As `load`, from a file.
---@param path string
---@return true? done
---@return string? problem
function QTable:load_file(path) end

---@class wits.LearnerOptions
---@field table wits.QTable
---@field choices table<string, wits.Child> an act for each of the table's choices
---@field state wits.Formula|wits.Formula[]
---@field reward wits.Formula read on the turn after a choice has ended
---@field terminal? wits.Formula ends the episode, in success
---@field max_steps? integer after so many, the episode ends in failure
---@field name? string
