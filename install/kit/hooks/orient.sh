#!/bin/sh
# The orientation gate. Usage: orient.sh HOST [EVENT], with the host's payload on standard input.
# Unlike the other hooks it fails closed: every host takes the status 2 for a denial.
[ "${HEADWATER_ORIENT-}" = off ] && exit 0

ask() {
    CDPATH='' cd -- "$(dirname -- "$0")/../.." || return
    # shellcheck source-path=SCRIPTDIR source=find.sh
    [ -f .headwater/hooks/find.sh ] && . .headwater/hooks/find.sh && find_headwater "$PWD"
    NO_COLOR=1 headwater orient hook "$@"
}

if answer=$(ask "$@"); then
    [ -z "$answer" ] || printf '%s\n' "$answer"
    exit 0
fi
echo 'Denied: the orientation gate got no answer from headwater, which is missing from PATH or has failed.' >&2
echo 'A person can fix that, or restart the agent host with HEADWATER_ORIENT=off in its environment.' >&2
exit 2
