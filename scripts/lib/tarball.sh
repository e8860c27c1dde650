# shellcheck shell=bash
# The tarball of `make dist`, built as docs/installing.md says, outside the source tree.

: "${root:?}" "${scratch:?}" "${cores:?}" "${build_root:?}"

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

stage_tarball() {
    need toolchain lua busted groff zsh
    rm -f "$build_root/${usual:?}"/wits-*.tar.gz
    built "$usual" dist amalgamation || return 0
    check_tarball "$build_root/$usual"/wits-*.tar.gz "$build_root/$usual/amalgamation"
}

stage_distcheck() {
    need toolchain check
    check "make distcheck" build dist distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0 \
        TESTS=tests/unit/api_world_test
}
