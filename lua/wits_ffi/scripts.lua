-- Lends the library its scripts, and takes their prints and errors.
local HERE = (...):match "^.*%."
local ffi = require "ffi"
local arguments = require(HERE .. "arguments")
local handles = require(HERE .. "handles")

local fail, text, sorted_names = arguments.fail, arguments.text, arguments.sorted_names
local C = require(HERE .. "library").C
local state_of, last_error = handles.state_of, handles.last_error

local love = rawget(_G, "love")

-- Call it last: a handler may do anything, even close the world.
local function deliver_log(w)
  local box, first = w.box, nil
  if box.log_used == 0 then return end
  local log = ffi.string(box.log, box.log_used)
  for level, what in ipairs { "prints", "errors" } do
    if box.lost[level - 1] > 0 then
      log = log .. string.char(level - 1) .. box.lost[level - 1] .. " more " .. what .. "\0"
    end
  end
  box.log_used, box.lost[0], box.lost[1] = 0, 0, 0
  for level, message in log:gmatch "(.)(%Z*)%z" do
    if level:byte() == C.WITS_LOG_PRINT then
      (w.on_print or print)(message)
    elseif w.on_error then
      w.on_error { message = message }
    else
      first = first or message
    end
  end
  if first then error(first, 0) end
end

local function scripts_hint(scripts)
  if not scripts then return ', and this one has none: make it with, say, { scripts = "ai" }' end
  if type(scripts) == "table" then return "" end
  return scripts == "" and ", by their paths in the game"
    or (', by paths that begin with "%s/"'):format(scripts)
end

-- Ends a call that may have run scripts: true, or nil and the message.
local function outcome(w, status)
  local message = status ~= C.WITS_OK and last_error(w)
  deliver_log(w)
  if not message then return true end
  if message:find "cannot read" then
    message = message .. "; a world reads only its `scripts`" .. scripts_hint(w.scripts)
  end
  return nil, message
end

local function finish(w, status)
  local done, message = outcome(w, status)
  if not done then fail("%s", message) end
end

local function read_folder(folder, into)
  for _, name in ipairs(love.filesystem.getDirectoryItems(folder)) do
    local path = folder == "" and name or folder .. "/" .. name
    if name:find "^[^.]" and love.filesystem.getInfo(path, "directory") then
      read_folder(path, into)
    elseif name:find "^[^.]" then
      into[path] = love.filesystem.read(path)
    end
  end
  return into
end

-- Hands the library the scripts as they are now, and returns the world's state.
local function with_scripts(world)
  local w = state_of(world)
  local scripts = type(w.scripts) == "string" and read_folder(w.scripts, {}) or w.scripts
  local paths, texts = sorted_names(scripts), {}
  local files = ffi.new("wits_private_file[?]", #paths)
  for i, path in ipairs(paths) do
    texts[i] = scripts[path]
    if type(texts[i]) ~= "string" then fail('scripts["%s"] must be a string', path) end
    files[i - 1] = { path, texts[i], #texts[i] }
  end
  w.lent.files = { files, paths, texts }
  w.box.files, w.box.file_count, w.keys = files, #paths, {}
  return w
end

local function brain_named(w, name)
  local brain = C.wits_find_brain(w.handle, text(name, "a brain's name"))
  return brain ~= 0 and brain or fail("%s", last_error(w))
end

local function checked_scripts(scripts)
  if scripts == nil or type(scripts) == "table" then return scripts end
  local folder = text(scripts, "`scripts`"):gsub("^%.?/", ""):gsub("/$", ""):gsub("^%.$", "")
  if not (love and love.filesystem) then
    fail "without love.filesystem, `scripts` must be a table of texts by path"
  elseif not love.filesystem.getInfo(folder, "directory") then
    fail('`scripts`: the game has no folder "%s"', folder)
  end
  return folder
end

return {
  deliver_log = deliver_log, outcome = outcome, finish = finish, with_scripts = with_scripts,
  brain_named = brain_named, checked_scripts = checked_scripts,
}
