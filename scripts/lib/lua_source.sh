# shellcheck shell=bash
# Lua's own source, for the builds that compile it in. It is fetched, and never committed.

: "${build_root:?}"

# The folder that holds lua.h and lapi.c. WITS_LUA_SOURCE names one that is already there.
lua_source=${WITS_LUA_SOURCE:-$build_root/tools/lua-source/src}

# download_sources FOLDER PACKAGE...: Debian's source packages. apt's settings are left as they are.
download_sources() {
    local home=$1 apt
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$home/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$home/lists" -o "Dir::Cache=$home/cache")
    mkdir -p "$home/lists/partial" "$home/cache" && cd "$home" || return
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        'Identifier: Packages' 'Component: main' | sort -u >sources.list
    "${apt[@]}" update 2>/dev/null || true # Not every repository has sources.
    "${apt[@]}" source --download-only "${@:2}"
}

download_lua_source() {
    [[ ! -f $lua_source/lapi.c ]] || return 0
    download_sources "${lua_source%/src}" lua5.4 &&
        tar -xf lua5.4_*.orig.tar.* --strip-components 1
}

# Returns once $lua_source holds Lua's source, or ends the script.
need_lua_source() {
    [[ ! -f $lua_source/lapi.c ]] || return 0
    if [[ -n ${WITS_LUA_SOURCE-} ]] || ! have apt-get; then
        die "set WITS_LUA_SOURCE to the src folder of Lua 5.4, which lua.org has"
    fi
    mkdir -p "$build_root/tools"
    locked "$build_root/tools" quietly download_lua_source ||
        die "apt could not fetch Lua's source; set WITS_LUA_SOURCE to its src folder"
}
