# shellcheck shell=bash
# The hosts in C and C++, each copied out of the checkout and built against the installation.

: "${root:?}" "${scratch:?}"

# The copies keep their places, so that the test's includes hold.
hosts=$scratch/hosts/examples/hosts
host_flags="-O0 -Wall -Wextra -Werror"

# in_host NAME COMMAND...
in_host() {
    within "$hosts/$1" "${@:2}"
}

# ends_with STATUS TEXT COMMAND...
ends_with() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    echo "$output"
    [[ $status == "$1" && $output == *"$2"* ]]
}

# with_edit FILE SED-SCRIPT COMMAND...
with_edit() {
    local status=0
    cp "$1" "$1.kept" && sed "$2" "$1.kept" >"$1" || return
    "${@:3}" || status=$?
    mv "$1.kept" "$1"
    return "$status"
}

# SDL turns the signal into the event of a closed window.
sneak_opens_and_closes() {
    local line
    mkfifo log
    ./sneak 2>log &
    while read -r line; do
        echo "$line"
        [[ $line != *"Take the gems"* ]] || kill -TERM $!
    done <log
    wait $!
}

build_sneak_test() {
    local words
    read -ra words <<<"${CC:-cc} $host_flags -o sneak_test ../../../tests/hosts/sneak_test.c \
        app.c game.c ai.c draw.c font.c $(pkg-config --cflags --libs wits sdl2 check) -lm"
    "${words[@]}"
}

check_sneak() {
    local -x SDL_VIDEODRIVER=dummy SDL_RENDER_DRIVER=software
    check "sneak builds" in_host sneak make "CFLAGS=$host_flags"
    check "sneak opens and closes" in_host sneak sneak_opens_and_closes
    check "sneak names the mistake in a script that it cannot start with" in_host sneak \
        with_edit brains.lua 's/^local vec = /local vec == /' ends_with 1 "brains.lua:4:" ./sneak
    check "sneak's test builds" in_host sneak build_sneak_test
    cd "$hosts/sneak" || return
    cp brains.lua shipped.lua
    tap "sneak is played" env CK_VERBOSITY=silent CK_TAP_LOG_FILE_NAME=- ./sneak_test
    cd "$root" || return
}

# The stall has one loaf at 2, and cheese at 3. Each shopper has 5, and sets out in the first tick.
attach_story='1.5 s  Ann: I have bread, and 3 gold left
2.5 s  Bo: I have cheese, and 2 gold left
3.5 s  Cy: Oh, there is no bread left
Sold: bread, cheese'

check_attach() {
    check "attach builds" in_host attach make "CXXFLAGS=$host_flags" "LUA_PC=$(lua_package)"
    check "attach plays its day" in_host attach ends_with 0 "$attach_story" ./attach
    check "attach reports a mistake in a brain" in_host attach \
        with_edit shopper.lua 's/gold > 0/glod > 0/' ends_with 1 'did you mean "gold"?' ./attach
    check "attach's binding refuses what is no agent" in_host attach \
        with_edit shopper.lua 's/say(self,/say({},/' ends_with 1 "a living agent expected" ./attach
    check "attach names the function that an event lacks" in_host attach \
        with_edit shopper.lua 's/"bought"/"paid"/' ends_with 1 "no function on_paid" ./attach
    check "attach stops an endless loop in a brain" in_host attach \
        with_edit shopper.lua 's/return paid/while true do end/' ends_with 1 "budget" ./attach
}

stage_hosts() {
    need toolchain c++ sdl2 check
    installed || return 0
    mkdir -p "$hosts" "$scratch/hosts/tests/unit"
    cp -R "$root"/examples/hosts/{sneak,attach} "$hosts"
    cp -R "$root/tests/hosts" "$scratch/hosts/tests"
    cp "$root/tests/unit/suite.h" "$scratch/hosts/tests/unit"
    check_sneak
    check_attach
}
