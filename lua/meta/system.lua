---@meta wits.cli.system

---What the command needs and Lua's libraries lack. Not public.
local system = {}

---Anything that exists and is no folder counts as a file.
---@param path string
---@return "file"|"folder"|nil kind
---@return string? problem with the path in it
function system.kind(path) end

---The names in a folder, in no order; none if it cannot be read.
---@param path string
---@return string[]
function system.list(path) end

---A text that changes whenever the file is written or replaced; nil if there is no such file.
---@param path string
---@return string?
function system.stamp(path) end

---@param path string in a folder that exists
---@return true? done
---@return string? problem with the path in it
function system.make_folder(path) end

---Writes a file, unless anything has that name: even a link that leads nowhere.
---@param path string
---@param bytes string
---@return true? done
---@return string? problem with the path in it
function system.create(path, bytes) end

---Opens a file for writing, unless anything has that name. It may be renamed while it is open.
---@param path string
---@return file*?
---@return string? problem with the path in it
function system.open_new(path) end

---The same on every platform. It tells accidents, and is no proof against forgery.
---@param bytes string
---@return integer
function system.hash(bytes) end

---@param stream? "stdout"|"stderr" default "stdout"
---@return boolean
function system.is_terminal(stream) end

---Seconds of real time since some moment.
---@return number
function system.clock() end

---Does nothing for a time of 0 or less.
---@param seconds number
function system.sleep(seconds) end

---Takes the terminal for drawing, or gives it back. A signal or an exit gives it back too.
---@param wanted boolean
function system.take_terminal(wanted) end

---@return integer columns
---@return integer rows
function system.terminal_size() end

---The worlds that scripts make from now on share a pool of threads. Raises if it cannot be had.
---@param count integer with the calling thread
function system.start_threads(count) end

return system
