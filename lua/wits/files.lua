-- Data files. The sandbox reads them through the host's loader. Elsewhere they are reached through
-- the state's own `io` and `os`, so a host that takes those away is safe.
local native = require "wits.native"

local files = {}

---@param path string
---@param ending "qtable"|"map" the only one that the sandbox will then read
---@param otherwise string what to do in a Lua state that has no files
---@return string? bytes
---@return string? problem
function files.read(path, ending, otherwise)
  if native.read_data then
    return native.read_data(path, ending)
  elseif not io then
    return nil, path .. ": this Lua state has no io; " .. otherwise
  end
  local file <close>, problem = io.open(path, "rb")
  if not file then
    return nil, problem
  end
  local bytes, why = file:read "a"
  return bytes, why and path .. ": " .. why
end

---Opens a new file beside `target`, to take its name later.
---@param target string
---@param open fun(path: string, mode: string): file*?, string?
---@return file*? file
---@return string draft its path; or with no file, the cause
function files.open_draft(target, open)
  local draft = ("%s.%p.tmp"):format(target, {})
  os.remove(draft) -- a run that was killed may have left it
  local file, problem = open(draft, "wb")
  return file, file and draft or assert(problem):sub(#draft + #": " + 1)
end

---Gives a draft its target's name, unless there has been a problem. On any problem it is removed.
---@param draft string
---@param target string
---@param problem string?
---@return string? problem
function files.settle_draft(draft, target, problem)
  problem = problem or select(2, (native.rename or os.rename)(draft, target))
  if problem then
    os.remove(draft)
  end
  return problem
end

---@param path string
---@param bytes string
---@return string? problem
local function write_beside(path, bytes)
  local target = native.file_to_replace(path)
  if not target then
    return "it is a folder or a device; name a file"
  end
  local file, draft = files.open_draft(target, io.open)
  if not file then
    return draft
  end
  local problem = select(2, file:write(bytes)) or select(2, native.sync_file(file))
  local unflushed = select(2, file:close())
  return files.settle_draft(draft, target, problem or unflushed)
end

---Writes a new file beside the old one, which stays whole until the new one is on the disk and
---takes its name. So a power cut leaves one or the other.
---@param path string
---@param bytes string
---@param otherwise? string what to do in a Lua state that has no files
---@return true? done
---@return string? problem
function files.replace(path, bytes, otherwise)
  local problem = not (io and os and native.file_to_replace)
    and ("scripts here cannot write files; %s"):format(otherwise) or write_beside(path, bytes)
  if problem then
    return nil, ("%s: not saved: %s"):format(path, problem)
  end
  return true
end

return files
