#!/bin/sh
# The guards at a commit, written by `headwater install harness`. Run it inside the governed folder.
# It refuses whenever they do not pass. Without the engine it leaves the verdict to CI.
# shellcheck source-path=SCRIPTDIR source=find.sh
. "${0%/*}/find.sh"

find_headwater "$PWD" || { say_missing "$PWD" git >&2; exit 0; }
report=$(headwater guard --no-color 2>&1 </dev/null) && exit 0
printf '%s\n' "$report"
exit 1
