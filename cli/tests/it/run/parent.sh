#!/bin/sh
# Plays a parent and its six stages. It remembers nothing: the run says what comes next.
# 1 and 2 overlap and conflict, 3 is refused, 4 fails once, 5 fails thrice, and 6 is vetoed.
set -eu
run() { "$HEADWATER" run "$@"; }

# With KILLS set, each named point kills the run the first time that it is reached.
crash() {
    [ -n "$KILLS" ] && [ ! -e "$DESK/killed-$1" ] || return 0
    : >"$DESK/killed-$1"
    # shellcheck disable=SC2046 # There are one or two ids.
    kill -9 $(cat "$DESK"/*.pid) $$
}

case ${1-} in
crash) crash "$2" && exit ;;
integrate) echo $$ >"$DESK/integrate.pid" && exec "$HEADWATER" run integrate ;;
esac
rm -f "$DESK/integrate.pid"
echo $PPID >"$DESK/supervisor.pid"

report() {
    kind=$1
    shift
    crash "before-$kind"
    printf '%s\n' "$@" | run report "$kind" --issue "$issue"
    crash "after-$kind"
}

build() {
    case $issue in 1 | 2) file=src/a ;; *) file=src/$issue ;; esac
    run claim --issue "$issue" --branch "b$issue" "$file"
    [ "$(run handover --issue "$issue" --show)" = "Build $issue." ]
    tree=$DESK/tree$issue
    [ -d "$tree" ] || git worktree add -q --detach "$tree"
    git -C "$tree" checkout -q -f -B "b$issue" main
    (cd "$tree" && echo "$issue $fails" >>"$file" && git add -A && git commit -qm Work)
    pr=$(cd "$tree" && run board propose --issue "$issue" --branch "b$issue")
    report build "BRANCH: b$issue" "PR: $pr" 'FIXTURE: t' "PUSHED: $(git rev-parse "b$issue")" 'EXPLORE: none'
}

step() {
    case $stage:$issue:$fails in
    queued:3:*) report adjudicate 'VERDICT: REFUSE stale' 'FOOTPRINT: none' 'DERIVED: none' 'FIXTURE: none' ;;
    queued:*)
        echo "Build $issue." | run handover --issue "$issue"
        report adjudicate 'VERDICT: BUILD' 'FOOTPRINT: src' 'DERIVED: none' 'FIXTURE: t' ;;
    adjudicated:* | failed:*) build ;;
    built:*)
        case $issue:$fails in 4:fails=0 | 5:*) verdict=FAIL fired=t ;; *) verdict=PASS fired=none ;; esac
        report verify "VERDICT: $verdict" "COMMIT: $(git rev-parse "b$issue")" 'RAN: t' "FIRED: $fired" 'UNCHECKED: none' ;;
    verified:*) report iterate 'VERDICT: PASS' "BRANCH: b$issue" 'PR: local' 'ROUNDS: 1' 'UNCHECKED: none' 'EXPLORE: none' ;;
    passed:6:fails=0) run rule --issue "$issue" veto --reason thin ;;
    passed:*) run rule --issue "$issue" merge ;;
    ejected:*) run rule --issue "$issue" retry ;;
    *) run rule --issue "$issue" drop ;;
    esac
    crash "after-$stage"
}

if run start | grep -q '^No queue'; then
    crash before-queue
    printf 'QUEUE: %s\nNOTES: none\n' "$(run board list | cut -d ' ' -f 1)" | run report queue
fi
while status=$(run status) && line=$(echo "$status" | grep '^#' | grep -v next=none); do
    if echo "$status" | grep -q '^#4 failed' && [ ! -e "$DESK/drained" ]; then
        echo '{"type":"assistant","parent_tool_use_id":null,"message":{"usage":{"cache_read_input_tokens":140000}}}'
        run wait -- test -e .git/headwater-runs/0001/drain
        : >"$DESK/drained"
        break
    elif line=$(echo "$line" | grep -v next=integrate); then
        read -r issue stage _ fails _ <<LINE
$line
LINE
        issue=${issue#?}
        step
    else
        sh "$0" integrate
        rm "$DESK/integrate.pid"
        crash after-integrate
    fi
done
echo '{"type":"result","total_cost_usd":0.25}'
