---@meta

---@class wits.Sense

---@class wits.Filter
---@field tag? string|string[] any one of them will do
---@field team? string a team's name, "own" or "other"

---@class wits.SenseOptions: wits.Filter
---@field every? number seconds between runs; default 0: every tick
---@field unless? wits.Formula turns it off
---@field into? string an agent key or a vec key, for the nearest, loudest or strongest
---@field place_into? string a vec key, which keeps the last such place
---@field count_into? string a number key
---@field noticed? string|false the event's name; default "noticed"

---@class wits.SightOptions: wits.SenseOptions
---@field range number|wits.Formula
---@field cone? number its whole width, in degrees; default 360
---@field distance_into? string a number key
---@field lost? string|false the event's name; default "lost"

---@class wits.HearingOptions: wits.SenseOptions
---@field falloff? number the loudness lost over a unit of distance; default 1
---@field muffle? number the share of the loudness lost behind a wall; default 0
---@field threshold? number the least strength that it hears; default 0
---@field kind? string only noises of this kind
---@field strength_into? string a number key
---@field kind_into? string a string key

---@class wits.SmellOptions: wits.SenseOptions
---@field range? number|wits.Formula how far it sniffs for a lead, up to 16; default 2
---@field threshold? number the least strength that it smells; default 0
---@field kind? string only scents of this kind
---@field strength_into? string a number key
---@field kind_into? string a string key
---@field lost? string|false the event's name; default "lost"

---@class wits.ScentOptions
---@field strength number|wits.Formula up to 100
---@field kind? string
---@field fade? number strength lost in a second; default 1
---@field spread? number cells covered in a second; default 4
---@field every? number seconds between marks; default 0.25
---@field unless? wits.Formula stops it
