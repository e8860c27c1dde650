# shellcheck shell=bash
# The stages that build for other compilers, systems and versions of Lua, and compare the results.

: "${root:?}" "${build_root:?}" "${scratch:?}"

# Mono and Gecko are off, so that Wine offers no download, and so is its window for a crash.
wine=(env "WINEPREFIX=$build_root/tools/wine" WINEDEBUG=-all DISPLAY= WAYLAND_DISPLAY=
    "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
    "WINEPATH=$build_root/windows/.libs;/usr/x86_64-w64-mingw32/lib" wine)

# command_for VARIANT PROGRAM: sets the array `command` to what runs a program of that build.
command_for() {
    local program=$build_root/$1/$2
    case $1 in
    arm) command=("${arm_runner[@]:?}" "$program") ;;
    windows) command=("${wine[@]}" "${program%/*}/.libs/${program##*/}.exe") ;;
    wasm) command=(node "$program") ;;
    *) command=("$program") ;;
    esac
}

# games VARIANT THREADS ARGUMENT...: see tests/determinism/main.lua.
games() {
    local command
    command_for "$1" wits
    tap "the games $3 to their pinned hashes ($1, threads: $2)" \
        "${command[@]}" run tests/determinism --threads "$2" -- "${@:3}"
}

# check_pins VARIANT...: each plays, and trades saves with all that have played before it.
pinned=()
check_pins() {
    local variant earlier saves=$scratch/saves
    for variant; do
        [[ ! -d $saves/$variant ]] || continue
        built "$variant" "wits$([[ $variant != windows ]] || echo .exe)" || continue
        mkdir -p "$saves/$variant"
        games "$variant" 1 play "$saves/$variant"
        [[ $variant == wasm ]] || games "$variant" 2 play "$saves/$variant"
        games "$variant" 1 load "$saves"/*
        for earlier in ${pinned[@]+"${pinned[@]}"}; do
            games "$earlier" 1 load "$saves/$variant"
        done
        pinned+=("$variant")
    done
}

stage_compilers() {
    need toolchain clang arm-cc qemu-aarch64
    check "Lua for Arm" fetch_arm_lua
    check_pins gcc-O0 gcc-O2 clang-O0 clang-O2 arm
}

# ---- Windows and WebAssembly ----

dll_exports_exactly() {
    diff <(sort <<<"$1") <(x86_64-w64-mingw32-objdump -p "$2" |
        sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' | sort)
}

dll_needs_only() {
    local headers
    headers=$(x86_64-w64-mingw32-objdump -p "$2") &&
        ! grep 'DLL Name' <<<"$headers" | grep -Eiv "$1"
}

dll_host_runs() {
    x86_64-w64-mingw32-gcc -std=c11 -Wall -Werror -Isrc/include -o "$scratch/host.exe" \
        tests/install/host.c "-L$build_root/windows/.libs" -lwits &&
        "${wine[@]}" "$scratch/host.exe" "$("$build_root/windows/config.status" --version |
            awk 'NR == 1 { print $NF }')"
}

stage_windows() {
    local dll=$build_root/windows/.libs/libwits-0.dll
    need toolchain mingw wine
    need_lua_source
    mkdir -p "$build_root/tools/wine"
    built windows all || return 0
    check "the DLL exports the public API and no more" \
        dll_exports_exactly "$(exported_names src/include)" "$dll"
    check "the DLL needs only the system" dll_needs_only 'kernel32|msvcrt' "$dll"
    check "a C host runs with the DLL" dll_host_runs
    run_suites windows
    check_pins "${usual:?}" windows
    check "the command works with files on Windows" command_works windows
}

stage_wasm() {
    need toolchain emcc node
    need_lua_source
    # Emscripten writes CommonJS, and Node would go by the project's own package.json.
    mkdir -p "$build_root/wasm" && echo '{ "type": "commonjs" }' >"$build_root/wasm/package.json"
    run_suites wasm
    check_pins "$usual" wasm
}

# command_works VARIANT: each file is written twice, as Windows renames nothing onto an old one.
command_works() {
    local command _
    command_for "$1" wits
    for _ in 1 2; do
        "${command[@]}" run examples/guards --ticks 50 --record "$scratch/$1.rec" &&
            "${command[@]}" view examples/guards --ticks 50 --out "$scratch/$1.html" &&
            "${command[@]}" run tests/platforms/files.lua -- "$scratch/$1.qtable" || return
    done
    "${command[@]}" replay "$scratch/$1.rec" && "$build_root/$usual/wits" replay "$scratch/$1.rec" &&
        "${command[@]}" new "$scratch/$1-project" &&
        "${command[@]}" check 'examples\guards\main.lua'
}

# ---- Other versions of Lua ----

# fetch_lua VERSION: conda-forge's, in the build folder.
fetch_lua() {
    local home=$build_root/tools/lua-$1
    [[ -x $home/bin/lua ]] ||
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge "lua=$1"
}

# port_busted PREFIX: Debian has no busted for Lua 5.5, so this makes one from its busted for 5.4.
# Of the module "system", it needs only clocks.
port_busted() (
    local modules=$1/lib/lua/5.5 compile=(cc -shared -fPIC -w "-I$1/include") archive
    [[ ! -d $1/share/lua/5.5/busted ]] || return 0
    download_sources "$1/sources" lua-filesystem lua-term || return
    for archive in *.orig.tar.*; do
        mkdir -p "${archive%%_*}" && tar -xf "$archive" -C "${archive%%_*}" --strip-components 1
    done
    sed -i 's/LUA_VERSION_NUM <= 504/LUA_VERSION_NUM <= 505/' lua-filesystem/src/lfs.c
    mkdir -p "$modules/term" "$1/share/lua/5.5" &&
        "${compile[@]}" -o "$modules/lfs.so" lua-filesystem/src/lfs.c &&
        "${compile[@]}" -o "$modules/term/core.so" lua-term/core.c &&
        cp -RL /usr/share/lua/5.4/. "$1/share/lua/5.5" &&
        echo 'return { gettime = os.time, monotime = os.clock }' >"$1/share/lua/5.5/system.lua" &&
        find "$1/share/lua/5.5" -name '*.lua' -exec "$1/bin/lua" "$root/tests/platforms/port.lua" {} +
)

# module_loads VERSION: from the folder that an installation puts it in.
module_loads() {
    build "lua-$1" install "prefix=$scratch/lua-$1" &&
        LUA_CPATH="$scratch/lua-$1/lib/lua/${1%.*}/?.so" LUA_PATH='' \
            "$build_root/tools/lua-$1/bin/lua" tests/install/script.lua
}

# check_lua VERSION MODULES C-MODULES
check_lua() {
    local -x "LUA_PATH=$2/?.lua;$2/?/init.lua;./?.lua;./?/init.lua" "LUA_CPATH=$3/?.so"
    run_suites "lua-$1"
    run_specs "lua-$1"
    check "Lua $1 loads the installed module" module_loads "$1"
    check_pins "$usual" "lua-$1"
}

stage_luas() {
    local newest=$build_root/tools/lua-5.5.0
    need toolchain busted
    have micromamba || die "this stage gets Lua from conda-forge; install micromamba first"
    check "Lua 5.4.8" fetch_lua 5.4.8
    check "Lua 5.5.0" fetch_lua 5.5.0
    check "busted for Lua 5.5" port_busted "$newest"
    check_lua 5.5.0 "$newest/share/lua/5.5" "$newest/lib/lua/5.5"
    check_lua 5.4.8 /usr/share/lua/5.4 "/usr/lib/$(cc -print-multiarch)/lua/5.4"
}
