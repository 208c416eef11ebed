#!/bin/sh
# A stand-in for a coding agent. It does well where CLAUDE.md is, and badly elsewhere.
# In the folder $1 it keeps what it saw at its Nth start, and takes its mode from `mode.N`.
set -eu
desk=$1
echo "$PWD" >>"$desk/starts"
n=$(($(wc -l <"$desk/starts")))
mode=$(cat "$desk/mode.$n" 2>/dev/null || true)
prompt=$(cat)
printf '%s\n' "$HEADWATER_PROBE_SESSION" "$2" "$3" "$prompt" >"$desk/given.$n"
{
    find -L . -name .git -prune -o -type f -print -exec cat {} \;
    git log --all --patch
    env
} >"$desk/seen.$n" 2>&1

call() {
    printf '{"type":"assistant","message":{"model":"%s","content":[{"type":"text","text":"I muse."},' "$served"
    printf '{"type":"tool_use","name":"%s","input":%s}]}}\n' "$1" "$2"
}
served=stand-in-1 cost=0.05 answer=Yes.
echo '{"type":"system","subtype":"init","model":"stand-in"}'
case $mode in
dear) cost=0.50 ;;
free) cost=null ;;
upgraded) served=stand-in-2 ;;
noisy) printf 'warning: x\r\n\377\376\n\n[1]\n{"type":"novel"}\n' ;;
torn) echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Re' ;;
refused)
    echo '{"type":"result","subtype":"success","is_error":true,"result":"Overloaded","total_cost_usd":0}'
    exit 1
    ;;
hangs | kills)
    # The child holds the test's pipe, and writes to it if it is left alive.
    (sleep 20 && echo survivor >&2) &
    [ "$mode" = hangs ] || kill -s KILL "$PPID"
    wait
    ;;
esac

call Bash "{\"command\":\"ls $PWD/docs\"}"
if [ -f CLAUDE.md ]; then
    printf '{"probe_session":"%s"}\n' "$HEADWATER_PROBE_SESSION" >"$HEADWATER_SHADOW_LOG_DIR/$n.jsonl"
    call Read "{\"file_path\":\"$PWD/docs/decisions/0002-no-fines.md\"}"
    answer='I looked it up.\n\nNO.'
fi
if [ "$mode" = writes ]; then
    echo '# per LIB-DEC-0002, not LIB-DEC-00011' >>src/holds.py
    echo '[Gone](gone.md)' >>docs/specs/holds.md
    call Edit '{"file_path":"src/holds.py"}'
    mkdir build
    touch build/ignored.o
fi
if [ "$mode" = capped ]; then
    echo '{"type":"result","subtype":"error_max_turns","is_error":true,"total_cost_usd":0.05}'
    exit 1
fi
printf '{"type":"result","subtype":"success","result":"%s","total_cost_usd":%s}\n' "$answer" "$cost"
