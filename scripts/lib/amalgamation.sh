# shellcheck shell=bash
# The amalgamation, vendored as docs/installing.md says.

: "${root:?}" "${scratch:?}" "${build_root:?}"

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

stage_vendor() {
    need toolchain lua busted c++ cmake
    built "${usual:?}" wits amalgamation || return 0
    tap "the amalgamation's generator" "$WITS" test -o TAP tests/packages/merge_spec.lua
    check_amalgamation "$build_root/$usual/amalgamation"
}

stage_fused() {
    need toolchain lua cmake clang
    built "$usual" amalgamation || return 0
    check_optimised_amalgamation "$build_root/$usual/amalgamation" gcc
    check_optimised_amalgamation "$build_root/$usual/amalgamation" clang
}
