-- A sweep's progress bar, on stderr if that is a terminal.

local system = require "wits.cli.system"

local EVERY, WIDTH = 0.1, 20

---@class wits.sweep.Progress
---@field shown boolean
---@field before integer the runs that were done already
---@field done integer
---@field total integer
---@field failed integer
---@field began number
---@field drawn number when
local Progress = {}
Progress.__index = Progress

---@param failed boolean
function Progress:advance(failed)
  self.done, self.failed = self.done + 1, self.failed + (failed and 1 or 0)
end

function Progress:draw()
  local now = system.clock()
  if not self.shown or now < self.drawn + EVERY then
    return
  end
  self.drawn = now
  local filled = WIDTH * self.done // self.total
  local text = ("[%s%s] %d/%d"):format(("#"):rep(filled), ("."):rep(WIDTH - filled), self.done,
    self.total)
  if self.failed > 0 then
    text = ("%s, %d failed"):format(text, self.failed)
  end
  if self.done > self.before then
    local each = (now - self.began) / (self.done - self.before)
    local left = math.ceil(each * (self.total - self.done))
    text = ("%s, %d:%02d left"):format(text, left // 60, left % 60)
  end
  self:write(text .. " (Ctrl-C keeps what is done)")
end

---Writes over the line with spaces, so it takes no escape code.
---@param text string
function Progress:write(text)
  local room = math.min(system.terminal_size(), 100) - 1
  io.stderr:write("\r" .. (text .. (" "):rep(room)):sub(1, room) .. "\r")
end

function Progress:__close()
  if self.drawn > -math.huge then
    self:write ""
  end
end

---@param done integer
---@param total integer
---@return wits.sweep.Progress
return function(done, total)
  return setmetatable({
    shown = system.is_terminal "stderr" and os.getenv "TERM" ~= "dumb",
    before = done, done = done, total = total, failed = 0,
    began = system.clock(), drawn = -math.huge,
  }, Progress)
end
