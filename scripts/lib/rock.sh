# shellcheck shell=bash
# The Lua module, installed by LuaRocks as docs/installing.md says.

: "${root:?}" "${scratch:?}"

rocks() {
    "${at_own_home[@]:?}" luarocks --lua-version 5.4 "$@"
}

# A repository of what the rock is built from, as it is now and with nothing generated.
make_repository() {
    mkdir -p "$1/build-aux" && cp -R "$root/build-aux/amalgamate" "$1/build-aux" &&
        cp -R "$root"/{src,lua,LICENSE,sources.am,wits-dev-1.rockspec} "$1" &&
        git -C "$1" init -q && git -C "$1" add . &&
        git -C "$1" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
            commit -qm "Copy the sources"
}

# rock_from_url REPOSITORY TREE: builds the rockspec by the name that the docs give it.
rock_from_url() {
    local written
    written=$(sed -n 's/^luarocks .* build //p' "$root/docs/installing.md")
    mkdir "$scratch/rockspec" && cd "$scratch/rockspec" &&
        rocks new_version "$1/wits-dev-1.rockspec" dev "git+file://$1" &&
        rocks --tree "$2" build "$written" CFLAGS=-O0
}

stage_rock() {
    local clone=$scratch/clone/wits
    need cc pkg-config lua lua-headers luarocks git
    # Inside a git hook these would lead git to the project's own repository.
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    check "the sources are copied to a repository" make_repository "$clone"
    check "luarocks make installs from a clone" within "$clone" \
        rocks --tree "$scratch/rock-of-clone" make CFLAGS=-O0
    check "luarocks build installs from a git URL" within "$scratch" \
        rock_from_url "$clone" "$scratch/rock-of-url"
    check_module "the clone's rock" "$scratch/rock-of-clone/lib/lua/5.4/wits.so"
    check_module "the URL's rock" "$scratch/rock-of-url/lib/lua/5.4/wits.so"
}
