#!/bin/sh
# At the end of a turn: the errors that the turn introduced, and the passages that it made untrue.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

# Only the first stop of a turn is refused. With no guard to read, none is, since it could loop.
if [ -n "$cursor" ]; then
    [ "${outcome:-completed}" = completed ] && [ "$stops" = 0 ]
else
    [ "$is_prolonged" = false ]
fi || exit 0
[ -z "$HEADWATER_PROBE" ] || ask route probe

# The two need nothing of each other, so they run side by side.
text=$(
    { errors=$(headwater check --gate --since="${session:-unnamed}" 2>&1 </dev/null); [ $? != 3 ] || printf '%s\n' "$errors"; } &
    drift turn
    wait
    printf %s "$text"
)
quote
case $host in
    cursor) printf '{"followup_message":%s}\n' "$quoted" ;;
    vscode) printf '{"decision":"block","reason":%s,"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":%s}}\n' "$quoted" "$quoted" ;;
    *) printf '{"decision":"block","reason":%s}\n' "$quoted" ;;
esac
