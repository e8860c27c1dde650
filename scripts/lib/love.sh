# shellcheck shell=bash
# The LuaJIT wrapper and the LÖVE game, with an ordinary libwits and with one that has Lua inside.

: "${root:?}" "${scratch:?}" "${build_root:?}"

wrapper_path() {
    echo "${prefix:?}/share/lua/5.1/?.lua;$prefix/share/lua/5.1/?/init.lua;;"
}

# wrapper_specs NAME LIBRARY. Debian's busted is pure Lua but for modules that every Lua has.
wrapper_specs() {
    tap "the LuaJIT wrapper ($1)" env -u LUA_CPATH -C "$root/tests/love" "WITS_LIBRARY=$2" \
        "LUA_PATH=$(wrapper_path)" luajit "$(command -v busted)" -o TAP ffi_spec.lua
}

# opening_says TEXT LUA-CODE: after the code, wits.open refuses with this text.
opening_says() {
    LUA_PATH=$(wrapper_path) luajit -e "local ffi = require 'ffi'; $2" \
        -e "print(require 'wits_ffi'.open())" | tee /dev/stderr | grep -q "^nil.*$1"
}

# prepare_game FOLDER PLAYER: adds the wrapper as a user would, and a player in place of main.lua.
prepare_game() {
    cp -R "$(pkg-config --variable=prefix wits)/share/lua/5.1/wits_ffi" "$1"
    mv "$1/main.lua" "$1/real_main.lua"
    cp "$root/tests/love/$2" "$1/main.lua"
}

# write_first_game FOLDER: the files that docs/love.md shows.
write_first_game() {
    mkdir -p "$1/ai"
    awk -v folder="$1" '/^```/ { file = sub(/^```lua file=/, "") ? folder "/" $0 : ""; next }
        file { print >file }' "$root/docs/love.md"
}

# play_game NAME COMMAND...: on a virtual screen, with no sound. Leaves the last hash in
# $scratch/NAME.hash.
play_game() {
    tap "the LÖVE game ($1)" "${at_own_home[@]:?}" env -u LUA_CPATH -C "$scratch" \
        "XDG_DATA_HOME=$scratch/$1.home" ALSOFT_DRIVERS=null SDL_AUDIODRIVER=dummy \
        SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -a "${@:2}"
    grep '^# hash' "$scratch/output" >"$scratch/$1.hash" || echo "$1" >"$scratch/$1.hash"
}

refuses_to_attach() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs "$(lua_package)")"
    "${CC:-cc}" -o "$scratch/refused" "$root/tests/love/refused.c" "-I${prefix:?}/include" "$1" \
        "${flags[@]}" && LD_LIBRARY_PATH=${1%/*} "$scratch/refused"
}

# configure is reached by a link, as it refuses a path with a space.
refuses_lua_source() {
    mkdir "$scratch/configure" && cd "$scratch/configure" && ln -s "$root" source &&
        ! source/configure --quiet "--with-lua-source=$scratch" 2>errors && grep 'no lua.h' errors
}

check_ordinary_library() {
    wrapper_specs "the system's Lua" ""
    check "the wrapper refuses a library that LuaJIT has captured" \
        opening_says "would reach the game's LuaJIT" "early = ffi.load 'wits'"
    check "the wrapper refuses a Lua that LuaJIT has captured" \
        opening_says "would reach the game's LuaJIT" "early = ffi.load 'liblua5.4.so.0'"
    WITS_LIBRARY=$scratch/none.so check "the wrapper names a missing library" \
        opening_says "cannot use $scratch/none.so" ""
    write_first_game "$scratch/dog"
    prepare_game "$scratch/dog" first_game.lua
    play_game docs love "$scratch/dog"
    cp -R "$root/examples/hosts/love" "$scratch/shepherd"
    prepare_game "$scratch/shepherd" play.lua
    play_game installed love "$scratch/shepherd"
}

# The game is shipped as docs/love.md says: one executable, and the library beside it.
check_library_with_lua() {
    local shipped=$scratch/shipped library=$scratch/shipped/libwits.so.0
    mkdir "$shipped" && cp "$build_root/lua-source/.libs/libwits.so.0" "$library"
    check "with Lua inside, libwits needs only libm and libc" needs_only 'lib[mc]\.|ld-' "$library"
    check "it exports what an ordinary one does" defines_exactly \
        "$(nm -D --defined-only "${prefix:?}/lib/libwits.so" | awk '{ print $3 }')" -D "$library"
    check "it refuses to attach to another Lua" refuses_to_attach "$library"
    wrapper_specs "Lua inside" "$library"
    (cd "$scratch/shepherd" && zip -qr ../shepherd.love .)
    cat "$(command -v love)" "$scratch/shepherd.love" >"$shipped/shepherd"
    chmod +x "$shipped/shepherd"
    play_game shipped env -u LD_LIBRARY_PATH "$shipped/shepherd"
    check "both games end with one hash" cmp "$scratch/installed.hash" "$scratch/shipped.hash"
}

lua_version_in() {
    echo LUA_VERSION_RELEASE_NUM | "${CC:-cc}" -E -P "$@" -include lua.h - | tail -n 1
}

# Spares a second build of the engine. With the same release of Lua, only the files that ask whether
# it is hidden compile differently.
borrow_objects() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags "$(lua_package)")"
    [[ $(lua_version_in "${flags[@]}") == "$(lua_version_in "-I${lua_source:?}")" ]] || return 0
    cd "$build_root/${usual:?}" || return
    # The objects depend on automake's stamps, which must be the older.
    find src \( -name 'libengine_la-*.lo' -o -name 'libengine_la-*.o' -o -name .dirstamp \) |
        grep -vFf <(grep -rl --include='*.c' compat_lua_is_hidden "$root/src" |
            sed -E 's|.*/(src/.*)/(.*)c$|\1/libengine_la-\2\n\1/.libs/libengine_la-\2|') |
        tar -c -T - | tar -x -C "$build_root/lua-source"
}

stage_love() {
    need toolchain busted luajit love xvfb-run xauth mesa zip
    need_lua_source
    installed || return 0
    check_ordinary_library
    built lua-source Makefile || return 0
    locked "$build_root/lua-source" borrow_objects
    built lua-source libwits.la || return 0
    check_library_with_lua
    check "configure refuses a folder with no Lua" within "$scratch" refuses_lua_source
}
