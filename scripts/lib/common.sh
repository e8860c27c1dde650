# shellcheck shell=bash
# What every script shares: where things are, and how to speak. Sourcing it leaves the cwd alone.

set -euo pipefail
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_root=${WITS_BUILD:-$root/build}
[[ $build_root == /* ]] || build_root=$PWD/$build_root

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "${0##*/}: $*"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# within FOLDER COMMAND...
within() {
    (cd "$1" && "${@:2}")
}

# locked FOLDER COMMAND...: runs a command while no other script works in the folder.
locked() {
    local folder=$1
    shift
    (
        if have flock && ! flock -n 9; then
            say "Waiting for other work in $folder"
            flock 9
        fi
        "$@" 9<&-
    ) 9<"$folder"
}

# shellcheck source=scripts/lib/packages.sh
. "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/lua_source.sh
. "$root/scripts/lib/lua_source.sh"
# shellcheck source=scripts/lib/build.sh
. "$root/scripts/lib/build.sh"
