# shellcheck shell=bash
# The routes of docs/installing.md, each followed in a folder outside the source tree.

: "${root:?}" "${scratch:?}" "${cores:?}"

# within FOLDER COMMAND...
within() {
    (cd "$1" && "${@:2}")
}

# Prints a PATH that has all of this one's programs but the autotools and Lua.
bare_path() {
    local folder folders mirror
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        [[ $folder == /* && -d $folder ]] || continue
        mirror=$(mktemp -d "$scratch/path.XXXXXX")
        find "$folder/" -mindepth 1 -maxdepth 1 ! -name 'auto*' ! -name 'aclocal*' ! -name m4 \
            ! -name '*libtool*' ! -name 'lua*' -exec sh -c 'ln -s "$@" "$0"' "$mirror" {} +
        printf '%s:' "$mirror"
    done | sed 's/:$//'
}

# install_tarball TARBALL FOLDER PREFIX
install_tarball() {
    ! have autoconf && ! have automake && mkdir "$2" &&
        tar -xzf "$1" -C "$2" --strip-components=1 &&
        within "$2" ./configure --prefix="$3" CFLAGS=-O0 &&
        make -C "$2" -j"$cores" && make -C "$2" install
}

# starts_a_project COMMAND
starts_a_project() {
    within "$scratch" "$1" new tower && within "$scratch/tower" "$1" run . &&
        within "$scratch/tower" "$1" test && within "$scratch/tower" "$1" check . &&
        grep -F "${1%/bin/wits}/share/wits/meta" "$scratch/tower/.luarc.json"
}

# uninstalls FOLDER PREFIX
uninstalls() {
    make -C "$1" uninstall && ! find "$2" ! -type d | grep .
}

# check_tarball TARBALL AMALGAMATION: the second is what the first has to generate too.
check_tarball() {
    local source=$scratch/unpacked prefix
    prefix=$(cd "$scratch" && pwd -P)/from-tarball
    PATH=$(bare_path)
    check "the tarball builds and installs with no autotools" install_tarball "$1" "$source" "$prefix"
    check "its command starts a project that runs and passes" starts_a_project "$prefix/bin/wits"
    tap "its man page and completion" env "WITS_PREFIX=$prefix" \
        "$prefix/bin/wits" test -o TAP tests/packages/manual_spec.lua
    check "it holds a copy of the man page" cmp "$source/man/wits.1" "$prefix/share/man/man1/wits.1"
    check "it makes the amalgamation with no Lua interpreter" make -C "$source" amalgamation
    check "that is the same as the clone's" diff -rq "$source/amalgamation" "$2"
    check "make uninstall leaves no file" uninstalls "$source" "$prefix"
}

# vendor AMALGAMATION FOLDER CMAKE-ARGUMENT...: builds a game with the docs' CMakeLists.txt.
vendor() {
    mkdir -p "$2/vendor/wits" && cp "$1"/wits.[ch] "$2/vendor/wits" &&
        cp "$root/tests/install/vendored.c" "$2/main.c" &&
        awk '/^```/ { inside = /^```cmake/; next } inside' "$root/docs/installing.md" >"$2/CMakeLists.txt" &&
        cmake -S "$2" -B "$2/build" "${@:3}" && cmake --build "$2/build"
}

# plays_pins NAME COMMAND...: the command takes a Lua script and its arguments.
plays_pins() {
    tap "$1 plays the games to their pinned hashes" \
        "${@:2}" tests/determinism/main.lua play "$(mktemp -d "$scratch/saves.XXXXXX")"
}

# headers_compile COMPILER LANGUAGE STANDARD HEADER...
headers_compile() {
    local header
    for header in "${@:4}"; do
        "$1" -x "$2" -std="$3" -pedantic -Wall -Wextra -Werror -fsyntax-only \
            -I"$root/src/include" - <<<"#include \"$header\"" || return
    done
}

# has_no_fused_multiply_add FILE
has_no_fused_multiply_add() {
    objdump -d "$1" >"$scratch/code" && ! grep -E -m 5 '[[:space:]]v?fn?m(add|sub)' "$scratch/code"
}

# The start of the amalgamation, before one sum that an optimiser would fuse.
prologue_stops_fusing() {
    local flags=(-O2 -include "$root/build-aux/amalgamate/prologue.h")
    [[ $(uname -m) != x86_64 ]] || flags+=(-mfma)
    "${CC:-cc}" "${flags[@]}" -x c -c -o "$scratch/sum.o" - \
        <<<'double sum(double a, double b, double c) { return a * b + c; }' &&
        has_no_fused_multiply_add "$scratch/sum.o"
}

# refuses_fast_math AMALGAMATION
refuses_fast_math() {
    [[ $("${CC:-cc}" -ffast-math -E -o /dev/null "$1/wits.c" 2>&1) == *-fno-fast-math* ]]
}

# check_amalgamation FOLDER
check_amalgamation() {
    local game=$scratch/vendored headers=("$1/wits.h" "$root"/src/include/wits/*.h)
    check "the headers are C99" headers_compile "${CC:-cc}" c c99 "${headers[@]}"
    check "the headers are C++" headers_compile "${CXX:-c++}" c++ c++11 "${headers[@]}"
    check "the docs' CMake lines build the amalgamation, with no warning" \
        vendor "$1" "$game" "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"
    check "it defines the public API and no more" defines_exactly \
        "$(declared_names "$1/wits.h" && printf 'luaopen_%s\n' wits wits_kit)" \
        "$game/build/libwits.a"
    plays_pins "the amalgamation" "$game/build/game"
    check "its pragma stops fused multiply-adds" prologue_stops_fusing
    check "it refuses -ffast-math" refuses_fast_math "$1"
}

# check_optimised_amalgamation FOLDER COMPILER: with flags that invite fused multiply-adds.
check_optimised_amalgamation() {
    local game=$scratch/vendored-$2
    check "$2 builds the amalgamation for this processor" vendor "$1" "$game" \
        -DCMAKE_C_COMPILER="$2" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS=-march=native
    check "it has no fused multiply-add" has_no_fused_multiply_add "$game/build/libwits.a"
    plays_pins "that build" "$game/build/game"
}

# A repository of what the rock is built from, as it is now and with nothing generated.
make_repository() {
    mkdir -p "$1/build-aux" && cp -R "$root/build-aux/amalgamate" "$1/build-aux" &&
        cp -R "$root"/{src,lua,LICENSE,sources.am,wits-dev-1.rockspec} "$1" &&
        git -C "$1" init -q && git -C "$1" add . &&
        git -C "$1" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
            commit -qm "Copy the sources"
}

# rock_from_url REPOSITORY TREE
rock_from_url() {
    mkdir "$scratch/rockspec" && cd "$scratch/rockspec" &&
        luarocks new_version "$1/wits-dev-1.rockspec" dev "git+file://$1" &&
        luarocks --lua-version 5.4 --tree "$2" build wits-dev-*.rockspec CFLAGS=-O0
}

check_rock() {
    local clone=$scratch/clone/wits tree module
    # Inside a git hook these would lead git to the project's own repository.
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    check "the sources are copied to a repository" make_repository "$clone"
    check "luarocks make installs from a clone" within "$clone" \
        luarocks --lua-version 5.4 --tree "$scratch/rock-of-clone" make CFLAGS=-O0
    check "luarocks build installs from a git URL" within "$scratch" \
        rock_from_url "$clone" "$scratch/rock-of-url"
    for tree in rock-of-clone rock-of-url; do
        module=$scratch/$tree/lib/lua/5.4/wits.so
        check "$tree exports only its entry points" \
            defines_exactly $'luaopen_wits\nluaopen_wits_kit' -D "$module"
        check "stock Lua loads it" within "$scratch" env "LUA_CPATH=${module%/*}/?.so" LUA_PATH= \
            "$(stock_lua)" "$root/tests/install/script.lua"
    done
}
