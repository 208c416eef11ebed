# shellcheck shell=sh disable=SC2034,SC2154 # `json shell` sets variables, and the hooks read them.
# What the hooks share: reading a host's payload, and answering in its form.
# A hook gets the host and its event as arguments. Where it cannot decide, it exits 0 in silence.
exec 2>/dev/null
export NO_COLOR=1
host=$1 event=$2 replied=false text=''
case $0 in /*) hooks=${0%/*} ;; *) hooks=$PWD/${0%/*} ;; esac
project=$hooks/../..

# Prints a JSON string as context for the model.
print_context() {
    case $host in
        cursor) printf '{"additional_context":%s}\n' "$1" ;;
        copilot) printf '{"additionalContext":%s}\n' "$1" ;;
        *) printf '{"hookSpecificOutput":{"hookEventName":"%s","additionalContext":%s}}\n' "$event" "$1" ;;
    esac
}

# shellcheck source-path=SCRIPTDIR source=find.sh
. "$hooks/find.sh"
if ! find_headwater "$project"; then
    case $event in [sS]essionStart) text=$(say_missing "$project" agent) && print_context "\"$text\"" ;; esac
    exit 0
fi

read_payload() {
    headwater json shell cwd=cwd,workspace_roots.0 named_event=hook_event_name source=source \
        session=session_id,sessionId,conversation_id agent=agent_id agent_type=agent_type \
        cursor=conversation_id copilot=timestamp,sessionId \
        prompt=prompt transformed=transformedPrompt tool=tool_name,toolName \
        file=tool_input.file_path,tool_input.filePath,tool_input.path,tool_input.notebook_path,toolArgs.path,toolArgs.file_path \
        command=tool_input.command,tool_input.input,tool_input.patch,toolArgs.command,toolArgs.input,toolArgs.patch,tool_input,toolArgs \
        outcome=status stops=loop_count is_prolonged=stop_hook_active
}
# Only the intent hook needs the payload again, for the shadow log.
case $0 in
    *intent.sh) fields=$(printf %s "$payload" | read_payload) ;;
    *) fields=$(read_payload) ;;
esac || exit 0
eval "$fields"

# Cursor and Copilot run Claude Code's entries too. If they have their own, those answer.
if [ "$host" = claude-code ]; then
    [ -n "$cursor" ] && grep -qF .headwater/hooks/ "$project/.cursor/hooks.json" && exit 0
    [ -n "$copilot" ] && grep -qF .headwater/hooks/ "$project/.github/hooks/headwater.json" && exit 0
fi
# Copilot in VS Code reads the command line's entries, but speaks nearly as Claude Code does.
[ -n "$copilot" ] && [ -n "$named_event" ] && host=vscode event=$named_event

# The session may have moved into another worktree than the one that holds this script.
[ -n "$cwd" ] && CDPATH='' cd -P -- "$cwd" || exit 0

# A sub-agent has a context of its own. With no session to remember by, all is said each time.
once=${session:+"--once=$session $agent"}
case $session in '' | *[!A-Za-z0-9_-]*) waiting=/no/file ;; *) waiting=$hooks/../cache/intent-$session ;; esac

# Adds what a verb prints to $text, and returns its status.
ask() {
    said=$(headwater "$@")
    status=$?
    if [ -n "$HEADWATER_PROBE" ]; then
        if [ $status = 0 ] || [ -n "$said" ]; then echo 'headwater answered'; fi
        exit 0
    fi
    [ -z "$said" ] || text="${text:+$text
}$said"
    return $status
}

# Adds the passages that have drifted since the last commit, each once for this moment.
drift() {
    moment=$1
    shift
    ask drift --base HEAD --quiet --once="$moment ${session:-unnamed}" "$@"
}

# Sets $quoted to $text as a JSON string that every host takes whole, or else ends the hook.
quote() {
    [ -n "$text" ] && quoted=$(printf %s "$text" | headwater json quote --max-bytes 8500) || exit 0
    replied=true
}

advise() {
    quote
    print_context "$quoted"
    exit 0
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

# Sets $path to the absolute form of a path.
absolute() {
    case $1 in /* | ?:[/\\]*) path=$1 ;; *) path=$PWD/$1 ;; esac
}
