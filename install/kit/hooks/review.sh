#!/bin/sh
# At the end of a turn: the errors that the turn introduced, and the passages that it made untrue.
# shellcheck source-path=SCRIPTDIR source=host.sh
. "${0%/*}/host.sh"

# Only the first stop of a turn is refused. With no guard to read, none is, since it could loop.
if field conversation_id; then
    field status && [ "$value" != completed ] && exit 0
    field loop_count && [ "$value" = 0 ]
else
    field stop_hook_active && [ "$value" = false ]
fi || exit 0
[ -f "$hooks/gate.sh" ] || exit 0
[ -z "$HEADWATER_PROBE" ] || ask route probe

session
text=$(sh "$hooks/gate.sh" --since="$value")
[ $? = 1 ] || text=''
drift turn
[ "$host" != cursor ] || reply '{"followup_message":' '}'
reply '{"decision":"block","reason":' '}'
