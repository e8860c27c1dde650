# shellcheck shell=bash
# Builds out of tree, in one folder of the build root for each variant. Only stderr is written to.

: "${root:?}" "${build_root:?}"
# shellcheck source=scripts/lib/arm.sh
. "$root/scripts/lib/arm.sh"
cores=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    say "$output"
    return 1
}

# Leaves nothing for make to regenerate in the source tree, which all builds share.
generate_build_system() {
    cd "$root" || return
    if [[ ! -f configure || ! -f Makefile.in || ! -f aclocal.m4 || ! -d build-aux/autotools ||
        configure.ac -nt configure ]]; then
        say "Generating the build system"
        quietly autoreconf --install --force
    elif [[ Makefile.am -nt Makefile.in || sources.am -nt Makefile.in ]]; then
        quietly automake
    fi
}

# Configures the cwd for a variant, unless it already is, with the same settings.
configure_variant() {
    local configure=$root/configure options=(--quiet) settings
    [[ $build_root != "$root/build" || -L $build_root ]] || configure=../../configure
    case $1 in
    sanitize) options+=(--enable-sanitizers "CFLAGS=-O1 -g1") ;;
    fuzz) options+=(--disable-shared --enable-sanitizers CC=clang
        "CFLAGS=-O1 -g1 -fsanitize=fuzzer-no-link") ;;
    tsan) options+=(--disable-shared "CFLAGS=-O1 -g1 -fsanitize=thread") ;;
    coverage) options+=(--disable-shared CC=gcc "CFLAGS=-O0 --coverage") ;;
    strict) options+=(--enable-werror CFLAGS=-O2) ;;
    gcc-O? | clang-O?) options+=(--disable-shared "CC=${1%-*}" "CFLAGS=-${1#*-}") ;;
    no-hooks) options+=("CPPFLAGS=${CPPFLAGS-} -DWITS_NO_HOOKS") ;;
    lua-source) options+=(--disable-static CFLAGS=-O0 "--with-lua-source=${lua_source:?}") ;;
    arm) options+=("${arm_options[@]}") ;;
    # WITS_PLAIN_C takes the branches that MSVC would. Having it here spares a build.
    lua-5.*) options+=(--disable-static CFLAGS=-O0 CPPFLAGS=-DWITS_PLAIN_C LUA_PC=lua
        "PKG_CONFIG_PATH=$build_root/tools/$1/lib/pkgconfig"
        "LDFLAGS=-Wl,-rpath,$build_root/tools/$1/lib") ;;
    # The stack is as small as MSVC's. The last setting keeps libtool from starting Wine.
    windows) options+=(--build="$MACHTYPE" --host=x86_64-w64-mingw32 --disable-static CFLAGS=-O1
        "LDFLAGS=-Wl,--stack,1048576" "--with-lua-source=${lua_source:?}"
        lt_cv_to_host_file_cmd=func_convert_file_noop) ;;
    # WebAssembly lets a misaligned access pass, so the compiler is asked to trap it.
    wasm) options+=(--build="$MACHTYPE" --host=wasm32-unknown-emscripten --disable-shared CC=emcc
        AR=emar RANLIB=emranlib NM=emnm "--with-lua-source=${lua_source:?}"
        "CFLAGS=-O1 -fsanitize=alignment -fsanitize-trap=alignment") ;;
    esac
    settings="$configure ${options[*]} ${CC-} ${CFLAGS-} ${CPPFLAGS-} ${LDFLAGS-} ${LUA_PC-}"
    ! is_present check || settings+=" with Check"
    ! is_present jansson || settings+=" with Jansson"

    [[ ! -f Makefile || ! -f settings || $(<settings) != "$settings" ||
        $configure -nt Makefile ]] || return 0
    say "Configuring $PWD"
    [[ ! -f Makefile ]] || make -s -o Makefile clean >/dev/null 2>&1 || true
    rm -f settings
    quietly "$configure" "${options[@]}" && echo "$settings" >settings
}

make_variant() {
    cd "$build_root/$1" && configure_variant "$1" || return
    shift
    make -s -j"$cores" --no-print-directory LIBTOOLFLAGS=--silent "$@"
}

# build VARIANT MAKE-ARGUMENT...: the variants are default, sanitize, strict, dist, arm, fuzz,
# tsan, coverage, no-hooks, lua-source, windows, wasm, and those such as clang-O2 and lua-5.5.0.
build() {
    mkdir -p "$build_root/$1"
    {
        locked "$root" generate_build_system && locked "$build_root/$1" make_variant "$@"
    } >&2 </dev/null && return
    "$root/scripts/list-sources" --check || true
    return 1
}
