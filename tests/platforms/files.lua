-- Saves a qtable in the file that is named, and reads it back.
local wits = require "wits"

local saved = wits.qtable { choices = { "left", "right" }, rate = 0.25 }
local loaded = wits.qtable { choices = { "left", "right" } }
saved:learn("hall", "right", 1, nil, true)
assert(saved:save_file(arg[1]))
assert(loaded:load_file(arg[1]))
assert(loaded:values "hall".right == 0.25)
