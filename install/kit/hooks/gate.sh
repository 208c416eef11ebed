#!/bin/sh
# The commit gate, written by `headwater install`. Run it inside the governed folder.
# If the commit introduces an error, it prints a refusal and exits 1. Otherwise it exits 0, with a
# warning if there was no verdict.
# shellcheck source-path=SCRIPTDIR source=find.sh
. "${0%/*}/find.sh"

find_headwater "$PWD" || { say_missing "$PWD" git >&2; exit 0; }
said=$(headwater check --gate --no-color "$@" 2>&1 </dev/null)
case $? in
    0)
        # Suspect documents and drift are advice, and never refuse a commit.
        [ -z "$said" ] || printf '%s\n' "$said" >&2
        [ $# != 0 ] || headwater drift --staged --quiet >&2 2>/dev/null </dev/null || :
        ;;
    3) printf '%s\n' "$said" && exit 1 ;;
    *)
        [ -f .headwater/taxonomy.lock ] || exit 0
        printf '%s\nHeadwater gave no verdict, so nothing was checked.\n' "$said" >&2
        ;;
esac
