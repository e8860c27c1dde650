std = "lua54"
max_line_length = 100
self = false

files["**/*_spec.lua"] = { std = "+busted" }

-- Annotations declare names and parameters that nothing uses.
files["lua/meta"] = { unused = false, unused_args = false, ignore = { "241" } }

-- These run in LuaJIT, but for the game's brains.
files["lua/wits_ffi"] = { std = "luajit" }
files["examples/hosts/love/*.lua"] = { std = "luajit+love" }
files["tests/love"] = { std = "luajit+love+busted", ignore = { "122" } }
