-- The amalgamation's merging of files that were written to be compiled apart.

package.path = "build-aux/amalgamate/?.lua;" .. package.path
local merge = require "merge"
local tokens = require "tokens"

local function merged(...)
  local files = {}
  for index, text in ipairs { ... } do
    local path = ("file%d.c"):format(index)
    files[index] = { path = path, sees = {}, tokens = tokens.read(text, path) }
  end
  return table.concat(merge(files, function(name) return name == "main" end))
end

---What a program prints, or what the compiler says of it.
local function output_of(source)
  local path = os.tmpname()
  local stream = assert(io.open(path, "w"))
  assert(stream:write(source))
  stream:close()
  local command = "(${CC:-cc} -Wall -Werror -x c -o @.out @ && @.out; rm -f @ @.out) 2>&1"
  local pipe <close> = assert(io.popen((command:gsub("@", { ["@"] = "'" .. path .. "'" }))))
  return pipe:read "a"
end

local MAIN = [[
#include <stdio.h>
int main(void) { printf("%d %d", one(), two()); return 0; }
]]

describe("merging", function()
  it("keeps apart the variables that C would silently make one", function()
    local file = "static int count;\nint NAME(void) { return ++count; }\n"
    assert.equal("1 1", output_of(merged(file:gsub("NAME", "one"), file:gsub("NAME", "two"), MAIN)))
  end)

  it("keeps apart functions, types, tags, enumerators and macros, and leaves members", function()
    local file = [[
#define SCALE @
enum { BASE = @ };
typedef struct item { char pad[@]; int size; } item;
static int size(const struct item *it) { return it->size + (int)sizeof it->pad; }
int NAME(void) { item it = {.size = BASE}; return size(&it) * SCALE + (int)sizeof "size"; }
]]
    -- (2 + 2) * 2 + 5, and (3 + 3) * 3 + 5
    assert.equal("13 23", output_of(merged(file:gsub("@", "2"):gsub("NAME", "one"),
      file:gsub("@", "3"):gsub("NAME", "two"), MAIN)))
  end)

  it("keeps a file's own function apart from that of a header which another includes", function()
    assert.equal("1 2", output_of(merged("#include <unistd.h>\nint one(void) { return 1; }\n",
      "static int write(void) { return 2; }\nint two(void) { return write(); }\n", MAIN)))
  end)

  it("leaves a function of Windows external", function()
    local text = "__declspec(dllimport) int __stdcall Beep(int, int);\n"
    assert.equal(text, merged(text))
  end)

  it("names both files that define one external function", function()
    assert.has_error(function() merged("int f(void) {}", "int f(void) {}") end,
      "file1.c and file2.c both define f; rename one, or make it static")
  end)

  it("names the file and the place that it cannot read", function()
    local _, problem = pcall(merged, "int a;", "int b;\nint f(void) {\n")
    assert.matches("^file2%.c:2: a bracket is not closed", problem)
  end)
end)
