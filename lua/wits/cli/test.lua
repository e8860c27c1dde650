-- `wits test`: busted's own runner, in this process.

local exit = require "wits.cli.exit"
local flags = require "wits.cli.flags"
local native = require "wits.native"
local script = require "wits.cli.script"
local system = require "wits.cli.system"

local NO_BUSTED = [[
test needs busted for Lua %s, and cannot load it: %s
Install it with `apt install lua-busted` or `luarocks --lua-version %s install busted`.
If it is installed, put its folders in LUA_PATH and LUA_CPATH.]]

---@class wits.cli.TestRun
---@field settings table? busted's, once it has read them
---@field covering boolean?
---@field changed boolean? the shake has changed a test
---@field shaking boolean?
---@field shake wits.cli.Shake?
---@field started boolean?
---@field found boolean? there is a test, pending or not
---@field bad_input boolean? a spec did not load, or there was none

---@param name string
---@return any
local function need(name)
  local ok, module = pcall(require, name)
  local version = _VERSION:match "[%d.]+"
  return ok and module
    or exit.refuse(NO_BUSTED, version, tostring(module):match("^(.-):?\n") or module, version)
end

---@param parser table busted's
---@param problem string
local function refuse_usage(parser, problem)
  local flag = problem:match("unknown/bad %a+: ([^=;]+)")
  if flag then
    local known = { "--shake" }
    for name in select(2, parser:parse { "--help" }):gsub("%[no%-%]", ""):gmatch("%-%-%a[%a-]+") do
      known[#known + 1] = name
    end
    flags.unknown("flag", flag, known, "wits test --help")
  end
  exit.refuse("%s", (problem:gsub("^.-error: ", ""):gsub("; re%-run with.*", "")))
end

---Busted's default is the folder "spec". Where there is none, it is the current one.
---@param settings table
---@param words string[]
local function check_paths(settings, words)
  local named = {}
  for _, word in ipairs(words) do
    named[word] = true
  end
  for i, path in ipairs(settings.ROOT) do
    local kind, problem = system.kind(need("pl.path").join(settings.directory, path))
    if not kind and path == "spec" and not named.spec then
      settings.ROOT[i] = "."
    elseif not kind then
      exit.refuse("%s", (tostring(problem):gsub("^%./", "")))
    end
  end
end

---A spec's own folder comes first, then the project's: the one that holds its folder "spec".
---@param file string
---@return string
local function search_path(file)
  local project = ("./" .. file):match "^%./(.*)%f[^/]spec/"
    or (native.file_to_replace(file) or ""):match "^(.*/)spec/"
  return script.search_path(file, project and script.search_path(project))
end

---@param run wits.cli.TestRun
local function follow(run)
  local busted, outer_path = need "busted", nil
  local function on(channel, listener)
    busted.subscribe(channel, function(element)
      listener(element)
      return nil, true
    end)
  end
  on({ "suite", "start" }, function() run.started = true end)
  on({ "test", "start" }, function() run.found = true end)
  on({ "error" }, function() run.bad_input = run.bad_input or not run.started end)
  on({ "file", "start" }, function(file)
    outer_path, package.path = package.path, search_path(file.name)
  end)
  on({ "file", "end" }, function() package.path = outer_path end)
end

---The runner has no hook between reading its arguments and loading the specs, and it ends the
---process with one status for every kind of trouble. So its parser and its exit are replaced.
---@param run wits.cli.TestRun
local function adapt_busted(run)
  need("busted.compatibility").exit = function(code)
    local failed = run.started and not run.bad_input and exit.NO or exit.BAD_INPUT
    exit.now(code == 0 and exit.DONE or failed)
  end

  need("busted.modules.files.lua").match = function(_, file) return file:lower():find "%.lua$" end

  local new_parser = need "busted.modules.cli"
  package.loaded["busted.modules.cli"] = function(options)
    local parser = new_parser(options)
    local function parse(_, words)
      local settings, problem = parser:parse(words)
      if not settings then
        refuse_usage(parser, problem)
      elseif not settings.version then
        check_paths(settings, words)
      end
      follow(run)
      if run.shaking and not settings.list and not settings.version then
        run.shake = require "wits.cli.shake"(need "busted", settings)
      end
      run.settings = settings
      return settings
    end
    return setmetatable({ parse = parse }, { __index = parser })
  end
end

---@param run wits.cli.TestRun
local function report(run)
  if not run.started then
    return
  end
  local out = run.settings.output:find("Terminal$") and io.stdout or io.stderr
  if run.covering then
    require "wits.cli.coverage"(out)
  end
  run.changed = run.shake and not require "wits.cli.shake_report"(out, run.shake.tests)
end

---@param words string[]
---@return integer status
local function main(words)
  local passed = { [0] = words[0], "--ignore-lua" }
  local run = {} ---@type wits.cli.TestRun
  for _, word in ipairs(words) do
    if word == "--coverage" then
      run.covering = true
      native.cover()
    elseif word == "--shake" then
      run.shaking = true
    else
      passed[#passed + 1] = word
    end
  end

  adapt_busted(run)
  local runner = need "busted.runner"
  _G.arg = passed
  do
    local _ <close> = setmetatable({}, { __close = function() report(run) end })
    runner { standalone = false }
  end
  if run.started and not run.found and not run.settings.list then
    exit.refuse("no test ran: the specs have none, or the filters leave none")
  end
  return run.changed and exit.NO or exit.DONE
end

---@type wits.cli.Command
return {
  usage = "[PATH...] [--coverage] [--shake] [BUSTED'S FLAGS]",
  summary = "runs busted specs, with the engine and its test kit",
  help = [[
Runs the specs in each PATH: a file, or the *_spec.lua under a folder. The default is the
folder "spec", or else the current one. A spec can require the modules beside it, and those beside
its folder "spec".

  --coverage         lists the acts that never ran or never failed
  --shake            runs the specs again, saving and loading before every tick, and again,
                     reloading; names the coroutines that do not resume

Every other flag is busted's, such as:

  --filter PATTERN   runs the tests whose names match a Lua pattern
  -t TAGS            runs the tests with these #tags
  -o TAP, -o junit   prints results for a program to read
  -l                 lists the tests
  -v                 adds tracebacks]],
  main = main,
}
