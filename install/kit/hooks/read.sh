#!/bin/sh
# On a read: the documents that govern the file.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

# Cursor takes no context with a prompt, so the pointers have waited for its first tool.
[ "$event" = postToolUse ] && [ -f "$waiting" ] && text=$(cat "$waiting") && rm -f "$waiting"

set -f --
# By the tool's name, since VS Code runs an entry whatever its matcher says.
case ${tool:-Read}:$host:$event in
    Read:claude-code:* | Read:*:[pP]ost* | view:*:[pP]ost* | read_file:*:Post*) [ -z "$file" ] || set -- "$file" ;;
    # A word of a command that names a file counts as a read. Codex has no other way to read.
    [bB]ash:*:[pP]ost* | Shell:*:[pP]ost* | powershell:*:[pP]ost* | run_in_terminal:*:Post*)
        IFS=" 	;|&()<>'\"
"
        for word in $command; do
            [ $# -lt 20 ] && [ -f "$word" ] && absolute "$word" && set -- "$@" "$path"
        done
        unset IFS
        ;;
esac
[ $# = 0 ] || ask explain --only governing ${once:+"$once"} -- "$@"
advise
