#!/bin/sh
# The guards at a commit, written by `headwater install harness`. Run it inside the governed folder.
# It refuses whenever they do not pass. Without the engine it warns, and leaves the verdict to CI.

if ! command -v headwater >/dev/null 2>&1; then
    echo "headwater is not on the PATH, so the guards did not run." >&2
    exit 0
fi
report=$(headwater guard --no-color 2>&1 </dev/null) && exit 0
printf '%s\n' "$report"
exit 1
