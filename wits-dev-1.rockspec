-- In a clone: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "wits"
version = "dev-1"

-- `luarocks make` builds the folder that it is run in. docs/installing.md shows how to name a URL.
source = { url = "git+file://." }

description = {
  summary = "A game AI engine: trees, state machines, utility, planners and learners",
  license = "MIT",
  labels = { "ai", "game" },
}

dependencies = { "lua >= 5.4" }
supported_platforms = { "unix" }

build = {
  type = "command",
  build_command = [[
    mkdir -p build/rock && "$(LUA)" build-aux/amalgamate/main.lua build/rock --module &&
    $(CC) $(CFLAGS) -fPIC -I"$(LUA_INCDIR)" $(LIBFLAG) -o build/rock/wits.so build/rock/wits.c -lm]],
  install = { lib = { wits = "build/rock/wits.so" } },
}
