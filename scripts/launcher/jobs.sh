# Runs steps side by side. Each keeps its output to itself, and it is shown whole if the step fails.

job_ids=()
job_titles=()

stop_jobs() {
    local id
    for id in "${job_ids[@]}"; do
        kill -- "-$id" 2>/dev/null || true
    done
    rm -rf "$job_logs"
}

# start_job TITLE COMMAND...
start_job() {
    if [ -z "${job_logs:-}" ]; then
        job_logs=$(mktemp -d "${TMPDIR:-/tmp}/antiphon-jobs.XXXXXX" 2>&1) ||
            fail "cannot make a temporary folder: $job_logs"
        trap stop_jobs EXIT
    fi
    # A process group of its own, so that whatever it has started can be stopped with it.
    set -m
    "${@:2}" >"$job_logs/${#job_titles[@]}" 2>&1 </dev/null &
    set +m
    job_ids[${#job_titles[@]}]=$!
    job_titles+=("$1")
}

# Waits for every job in the order of their starts, and exits at the first that failed.
await_jobs() {
    local i status
    for i in "${!job_ids[@]}"; do
        status=0
        wait "${job_ids[i]}" || status=$?
        unset "job_ids[i]"
        if [ "$status" != 0 ]; then
            grep -v '^\[INFO\]' "$job_logs/$i" >&2 || true
            fail "${job_titles[i]} failed"
        fi
    done
}
