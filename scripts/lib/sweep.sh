# shellcheck shell=bash
# Sweeps by an installed command, under other people's launchers, on this machine alone.

: "${root:?}" "${scratch:?}"

sweep_words=(sweep guards --seeds 1..10 --set "thief_health=100,300" --set "sight=3,10")

# sweep_in FOLDER COMMAND...: runs it in a new folder that has a copy of the game.
sweep_in() (
    mkdir "$scratch/sweep-$1" && cd "$scratch/sweep-$1" && cp -R "$root/examples/guards" . &&
        "${@:2}"
)

sweep_alone() {
    wits "${sweep_words[@]}" --jobs 1 --plot guards.html && (($(wc -l <guards.csv) == 41))
}

# merges_alike SHARDS
merges_alike() {
    [[ -f guards.csv.shard-$1-of-$1 && ! -e guards.csv ]] &&
        wits sweep --merge guards.csv.shard-* --plot guards.html &&
        cmp guards.csv ../sweep-alone/guards.csv && cmp guards.html ../sweep-alone/guards.html
}

# on_loopback COMMAND...: runs it in a network of its own, which has no other interface.
on_loopback() {
    PATH=$PATH:/usr/sbin:/sbin unshare --user --map-root-user --net \
        sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# mpirun listens on every interface, even if it is told to use only one. Its hwloc would try to
# connect to ten X displays.
sweep_by_mpirun() {
    HWLOC_COMPONENTS=-gl on_loopback mpirun --allow-run-as-root --host localhost:3 \
        --bind-to none --mca plm isolated --mca btl self --mca oob_tcp_if_include lo \
        --mca orte_tmpdir_base "$PWD" -n 3 wits "${sweep_words[@]}" && merges_alike 3
}

sweep_by_parallel() {
    seq 4 | PARALLEL_HOME=$PWD parallel wits "${sweep_words[@]}" --jobs 1 --shard '{}/4' &&
        merges_alike 4
}

stage_sweep() {
    need mpirun parallel
    [[ $OSTYPE != linux* ]] || need ip
    installed || return 0
    check "a sweep in one process" sweep_in alone sweep_alone
    check "its shards under GNU parallel merge into the same bytes" \
        sweep_in parallel sweep_by_parallel
    if on_loopback true 2>/dev/null; then
        check "its shards under mpirun do too" sweep_in mpirun sweep_by_mpirun
    else
        skipped=$((skipped + 1))
        echo "skipped: a sweep under mpirun, as this system gives it no network namespace"
    fi
}
