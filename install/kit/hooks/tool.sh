#!/bin/sh
# Around a tool call: the documents that govern what is read, and what an edit touches.
# It goes by the tool's name, since VS Code runs an entry whatever its matcher says.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

on_read() {
    [ $# = 0 ] || ask explain --only governing ${once:+"$once"} -- "$@"
}

# A word of a command that names a file counts as a read, since Codex has no other way to read.
on_command() {
    IFS=" 	;|&()<>'\"
"
    for word in $command; do
        [ $# -lt 20 ] && [ -f "$word" ] && set -- "$@" "$(absolute "$word")"
    done
    unset IFS
    on_read "$@"
    case $command in *git*merge* | *git*rebase* | *git*pull* | *git*cherry-pick* | *git*revert* | *git*stash*) on_merge ;; esac
}

on_merge() {
    [ -z "$HEADWATER_PROBE" ] || ask route probe
    top=$(git rev-parse --show-toplevel) || return
    rebuilds=$(git diff --name-only --no-relative --diff-filter=U -z | tr '\0' '\n' |
        while IFS= read -r path; do headwater derived -- "$top/$path" </dev/null; done)
    [ -z "$rebuilds" ] || text="${text:+$text
}Do not resolve these conflicts by hand. Resolve the others, then rebuild:
$rebuilds"
}

on_write() {
    if [ -n "$file" ]; then
        case $file in /* | ?:[/\\]*) set -- "$file" ;; *) set -- "$PWD/$file" ;; esac
    else
        IFS='
'
        for path in $(printf '%s\n' "$command" | sed -nE 's/^\*\*\* ((Add|Update|Delete) File|Move to): //p'); do
            set -- "$@" "$(absolute "$path")"
        done
        unset IFS
    fi
    [ $# != 0 ] || return
    case $host:$event in
        # Only these two take advice before the tool has run.
        claude-code:PreToolUse | codex:PreToolUse) ask explain --only free,impact ${once:+"$once"} -- "$@" || deny ;;
        *:[pP]reToolUse) ask explain --only free -- "$@" || deny ;;
        claude-code:* | codex:*) ask explain --only suspect ${once:+"$once"} -- "$@" && drift edit -- "$@" ;;
        *) ask explain --only impact,suspect ${once:+"$once"} -- "$@" && drift edit -- "$@" ;;
    esac
}

absolute() {
    case $1 in /* | ?:[/\\]*) printf %s "$1" ;; *) printf %s "$PWD/$1" ;; esac
}

deny() {
    quote
    case $host in
        cursor) printf '{"permission":"deny","agent_message":%s}\n' "$quoted" ;;
        copilot) printf '{"permissionDecision":"deny","permissionDecisionReason":%s}\n' "$quoted" ;;
        *) printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%s}}\n' "$quoted" ;;
    esac
    exit 0
}

set -f
# Cursor takes no context with a prompt, so the pointers have waited for its first tool.
[ "$event" = postToolUse ] && [ -f "$waiting" ] && text=$(cat "$waiting") && rm -f "$waiting"

case $tool:$host:$event in
    Read:claude-code:* | Read:*:[pP]ost* | view:*:[pP]ost* | read_file:*:Post*) on_read ${file:+"$file"} ;;
    [bB]ash:*:[pP]ost* | Shell:*:[pP]ost* | powershell:*:[pP]ost* | run_in_terminal:*:Post*) on_command ;;
    Write:* | *Edit:* | Delete:* | create:* | edit:* | apply_patch:* | create_file:* | \
        replace_string_in_file:* | insert_edit_into_file:* | edit_notebook_file:*) on_write ;;
esac
advise
