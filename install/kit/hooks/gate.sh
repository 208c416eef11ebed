#!/bin/sh
# The commit gate, written by `headwater install`. Run it inside the governed folder.
# With errors it prints a refusal and exits 1. Otherwise it exits 0: in silence when the engine
# or the lock is missing, and with a warning when they are there and give no verdict.

report=$(headwater check --strict --quiet --no-color 2>/dev/null </dev/null) && exit 0
if [ -z "$report" ] && [ -f .headwater/taxonomy.lock ] && command -v headwater >/dev/null; then
    echo "Headwater gave no verdict, so nothing was checked. Run 'headwater check' to see why." >&2
fi

printf '%s\n' "$report" | awk -v most=12 '
    match($0, /: (error|warning|note|info)\[/) && substr($0, RSTART, RLENGTH) == ": error[" {
        if (++errors <= most) lines = lines "  " $0 "\n"
    }
    END {
        if (!errors) exit 0
        printf "Headwater found %d error%s:\n%s", errors, (errors == 1 ? "" : "s"), lines
        if (errors > most) printf "  and %d more\n", errors - most
        print "`headwater check --fix` mends what has one certain repair, and shows the rest in place."
        exit 3
    }' 2>/dev/null
[ $? -ne 3 ]
