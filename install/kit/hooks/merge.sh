#!/bin/sh
# After a shell command: how to rebuild each derived file on which a merge has stopped.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

case $event in [pP]re*) exit 0 ;; esac
case $command in *git*merge* | *git*rebase* | *git*pull* | *git*cherry-pick* | *git*revert* | *git*stash*) ;; *) exit 0 ;; esac
[ -z "$HEADWATER_PROBE" ] || ask route probe

top=$(git rev-parse --show-toplevel) || exit 0
text=$(git diff --name-only --no-relative --diff-filter=U -z | tr '\0' '\n' |
    while IFS= read -r path; do headwater derived -- "$top/$path" </dev/null; done)
[ -z "$text" ] || text="Do not resolve these conflicts by hand. Resolve the others, then rebuild:
$text"
advise
