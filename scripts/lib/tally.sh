# shellcheck shell=bash
# Runs a script's stages and counts their results. Stage NAME is the function stage_NAME.

passed=0 failed=0 skipped=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The start of a command that would keep caches or settings in the user's home.
mkdir "$scratch/home"
at_own_home=(env -u XDG_CACHE_HOME -u XDG_CONFIG_HOME -u XDG_DATA_HOME "HOME=$scratch/home")
export at_own_home

fail() {
    failed=$((failed + 1))
    echo "FAILED: $*"
}

# check NAME COMMAND...: one result. The command's output is shown if it fails.
check() {
    local name=$1
    shift
    if "$@" >"$scratch/output" 2>&1 </dev/null; then
        passed=$((passed + 1))
        echo "ok: $name"
    else
        cat "$scratch/output"
        fail "$name"
    fi
}

# tap NAME COMMAND...: one result for each test in the command's TAP output. A bad status, a
# sanitizer's report or a run that is cut short is a failure even if every test says "ok".
tap() {
    local name=$1 log=$scratch/output status=0 good bad skips planned problem=""
    shift
    ! have timeout || set -- timeout --foreground 900 "$@"
    "$@" >"$log" 2>&1 </dev/null || status=$?
    read -r good bad skips planned < <(awk '
        /^ok( |$)/ { if (toupper($0) ~ /# *SKIP/) skips++; else good++ }
        /^not ok( |$)/ { bad++ }
        /^1\.\.[0-9]+/ { planned = substr($1, 4) }
        END { print good + 0, bad + 0, skips + 0, planned + 0 }' "$log")
    passed=$((passed + good)) failed=$((failed + bad)) skipped=$((skipped + skips))

    if ((bad)); then
        :
    elif ((status)); then
        problem="exit status $status"
    elif grep -Eq 'ERROR: [A-Za-z]+Sanitizer|:[0-9]+:[0-9]+: runtime error: ' "$log"; then
        problem="a sanitizer's report"
    elif ((planned == 0 || planned != good + skips)); then
        problem="$((good + skips)) tests ran, $planned were planned"
    else
        echo "ok: $name ($good)"
        grep -Ei '^ok .*# *SKIP' "$log" || true
        return
    fi
    grep -av '^ok ' "$log" || true
    if ((bad)); then
        echo "FAILED: $name ($bad of $((good + bad)))"
    else
        fail "$name: $problem"
    fi
}

# aside NAME COMMAND...: starts a script that ends with its totals, beside the work that follows.
# Without the trap it would ignore Ctrl-C, as all that runs in the background does.
aside() {
    (trap - INT && exec "${@:2}") >"$scratch/aside-$1" 2>&1 </dev/null &
}

# count_in FILE: adds the totals on its last line.
totals='^([0-9]+) passed, ([0-9]+) failed$'
count_in() {
    if [[ $(tail -n 1 "$1") =~ $totals ]]; then
        passed=$((passed + BASH_REMATCH[1])) failed=$((failed + BASH_REMATCH[2]))
    else
        fail "${1##*/} stopped early"
    fi
}

# Waits for what was set aside, shows its output, and counts it in.
gather() {
    local log
    wait
    for log in "$scratch"/aside-*; do
        [[ -f $log ]] || continue
        grep -aEv "$totals" "$log" || true
        count_in "$log"
    done
}

# What a stage does to the search paths ends with it.
run_stage() {
    local PATH=$PATH LUA_CPATH=${LUA_CPATH-}
    local PKG_CONFIG_PATH=${PKG_CONFIG_PATH-} LD_LIBRARY_PATH=${LD_LIBRARY_PATH-}
    echo "== $1"
    "stage_$1"
}

# run_stages "ALL STAGES" [STAGE...]: ends with the totals, and fails if any result did.
run_stages() {
    local all=$1 stage chosen
    shift
    for stage; do
        [[ " $all " == *" $stage "* ]] || die "no stage \"$stage\"; the stages are: $all"
    done
    read -ra chosen <<<"${*:-$all}"
    for stage in "${chosen[@]}"; do
        run_stage "$stage"
    done
    gather
    ((skipped == 0)) || echo "$skipped skipped"
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
