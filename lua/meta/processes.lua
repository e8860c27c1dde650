---@meta wits.cli.processes

---Copies of the command, for a sweep's runs. It has no functions on Windows. Not public.
local processes = {}

---Calls `body` in a copy of this process, which then ends. Its stdin and stdout lead nowhere.
---@param body fun(send: fun(bytes: string))
---@param seconds number of processor time, after which it is ended
---@return integer? id
---@return any channel what `listen` takes; or else the problem
function processes.start(body, seconds) end

---Waits until some of up to 1,024 channels have news, or the time is up.
---@param channels integer[]
---@param seconds number
---@return table<integer, string> bytes by channel; "" when its process has ended
function processes.listen(channels, seconds) end

---Closes the channel, and waits for the process.
---@param id integer
---@param channel integer
---@param kill? boolean
---@return "exit"|"signal"|"timeout" how
---@return integer number the status, or the signal
function processes.finish(id, channel, kill) end

---@return integer allowed those that this process may use
---@return integer online
function processes.cores() end

---The lock lasts until this process closes the file, by any handle. A file system that has no locks
---always grants it.
---@param file file* open for writing
---@return boolean granted
function processes.lock(file) end

---From now on, Ctrl-C writes the text on stderr before it ends this process.
---@param text string of up to 255 bytes
function processes.on_interrupt(text) end

return processes
