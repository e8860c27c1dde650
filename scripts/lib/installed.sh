# shellcheck shell=bash
# Checks of an installation, made as its users would. The symbol checks read ELF files.

: "${root:?}" "${scratch:?}"

# The functions that these headers declare.
declared_names() {
    sed -n 's/^WITS_API[^(]*[ *]\(wits_[a-z0-9_]*\)(.*/\1/p' "$@"
}

# exported_names INCLUDE-FOLDER: those of libwits. A few are private, for libwits-inspect and wits_ffi.
exported_names() {
    declared_names "$1"/wits/{wits,lua}.h "$root"/src/api/{live,ffi}.h
}

# defines_exactly NAMES NM-ARGUMENT...
defines_exactly() {
    local names=$1
    shift
    diff <(sort <<<"$names") <(nm -g --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort)
}

# links_no PATTERN FILE
links_no() {
    local headers
    headers=$(objdump -p "$2") && ! grep "NEEDED.*$1" <<<"$headers"
}

# needs_only PATTERN FILE
needs_only() {
    local headers
    headers=$(objdump -p "$2") && ! grep NEEDED <<<"$headers" | grep -Ev "$1"
}

# host_runs PREFIX shared|static PACKAGE SOURCE-NAME
host_runs() {
    local prefix=$1 host=$scratch/host-$2 flags words
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    if [[ $2 == static ]]; then
        # Other people's libraries stay shared, so what they need in turn is left out.
        flags=$(pkg-config --static --cflags --libs wits) || return
        flags=${flags/-lwits/$prefix/lib/libwits.a}
        [[ $3 == wits ]] || flags="$prefix/lib/lib$3.a $flags $(pkg-config --libs libmicrohttpd)"
    else
        flags=$(pkg-config --cflags --libs "$3") || return
    fi
    read -ra words <<<"${CC:-cc} -std=c11 -Wall -Werror -o $host tests/install/$4.c $flags"
    within "$root" "${words[@]}" || return
    [[ $2 == shared ]] || links_no libwits "$host" || return
    LD_LIBRARY_PATH=$prefix/lib "$host" "$(pkg-config --modversion wits)"
}

# has_annotations PREFIX
has_annotations() {
    local expected=$scratch/annotations
    mkdir -p "$expected/wits" && cp "$root/lua/wits/kit.lua" "$expected/wits" &&
        grep -L 'Not public\.' "$root"/lua/meta/*.lua | while read -r file; do
            cp "$file" "$expected"
        done && diff -r "$expected" "$1/share/wits/meta"
}

# check_module NAME FILE
check_module() {
    check "$1 exports only its entry points" defines_exactly $'luaopen_wits\nluaopen_wits_kit' -D "$2"
    check "$1 links no Lua" links_no lua "$2"
    check "stock Lua loads $1" within "$scratch" env "LUA_CPATH=${2%/*}/?.so" LUA_PATH= \
        "$(stock_lua)" "$root/tests/install/script.lua"
}

check_inspector() {
    local prefix=$1 library=$1/lib/libwits-inspect public
    public=$(declared_names "$prefix/include/wits/inspect.h")
    check "libwits-inspect.so exports its API and no more" \
        defines_exactly "$public" -D "$library.so"
    check "libwits-inspect.a defines its API and no more" defines_exactly "$public" "$library.a"
    check "a host is inspected with the shared libraries" \
        host_runs "$prefix" shared wits-inspect inspected
    check "a host is inspected with the static libraries" \
        host_runs "$prefix" static wits-inspect inspected
}

check_installation() {
    local prefix=$1 public
    public=$(exported_names "$prefix/include")
    check "libwits.so exports the public API and no more" \
        defines_exactly "$public" -D "$prefix/lib/libwits.so"
    check "libwits.a defines the public API and no more" \
        defines_exactly "$public" "$prefix/lib/libwits.a"
    check "libwits.so needs only Lua, libm and libc" \
        needs_only 'lua|lib[mc]\.|ld-' "$prefix/lib/libwits.so"
    check "a C host runs with the shared library" host_runs "$prefix" shared wits host
    check "a C host runs with the static library" host_runs "$prefix" static wits host
    check_inspector "$prefix"
    check_module "the module" "$prefix/lib/lua/5.4/wits.so"
    check "the command runs a script" "$prefix/bin/wits" run "$root/tests/install/script.lua"
    check "the public annotations are installed, and no others" has_annotations "$prefix"
}
