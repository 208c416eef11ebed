#!/bin/sh
# Around an edit: refuses a document that is written by hand, and says what the edit touches.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

# By the tool's name, since VS Code runs an entry whatever its matcher says.
case ${tool:-Write} in
    Write | *Edit | Delete | create | edit | apply_patch) ;;
    create_file | replace_string_in_file | insert_edit_into_file | edit_notebook_file) ;;
    *) exit 0 ;;
esac

set -f --
if [ -n "$file" ]; then
    absolute "$file" && set -- "$path"
else
    IFS='
'
    for file in $(printf '%s\n' "$command" | sed -nE 's/^\*\*\* ((Add|Update|Delete) File|Move to): //p'); do
        absolute "$file" && set -- "$@" "$path"
    done
    unset IFS
fi
[ $# != 0 ] || exit 0

# The two need nothing of each other, so they run side by side.
aftermath() {
    aspects=$1
    shift
    [ -z "$HEADWATER_PROBE" ] || ask explain --only "$aspects" -- "$@"
    text=$(
        headwater explain --only "$aspects" ${once:+"$once"} -- "$@" &
        drift edit -- "$@"
        wait
        printf %s "$text"
    )
}

case $host:$event in
    # Only these two take advice before the tool has run.
    claude-code:PreToolUse | codex:PreToolUse) ask explain --only free,impact ${once:+"$once"} -- "$@" || deny ;;
    *:[pP]reToolUse) ask explain --only free -- "$@" || deny ;;
    claude-code:* | codex:*) aftermath suspect "$@" ;;
    *) aftermath impact,suspect "$@" ;;
esac
advise
