# shellcheck shell=sh
# What the hooks share: reading a host's payload, and answering in its form.
# A hook gets the host and its event as arguments. Where it cannot decide, it exits 0 in silence.
exec 2>/dev/null
export NO_COLOR=1
host=$1 event=$2 replied=false
payload=$(cat)

# Sets $value to a scalar of the payload. The pattern spares a process when the key is absent.
field() {
    for key; do :; done
    case $key in [0-9]) key=$1 ;; esac
    case $payload in *"\"$key\""*) ;; *) return 1 ;; esac
    value=$(printf %s "$payload" | headwater json field "$@") && [ -n "$value" ]
}

# Cursor and Copilot run Claude Code's entries too. If they have their own, those answer.
if [ "$host" = claude-code ]; then
    project=${0%/*}/../..
    if field conversation_id; then
        grep -qF .headwater/hooks/ "$project/.cursor/hooks.json" && exit 0
    elif field timestamp || field sessionId; then
        grep -qF .headwater/hooks/ "$project/.github/hooks/headwater.json" && exit 0
    fi
fi

# The session may have moved into another worktree than the one that holds this script.
# shellcheck disable=SC2034
case $0 in /*) hooks=${0%/*} ;; *) hooks=$PWD/${0%/*} ;; esac
field cwd || field workspace_roots 0 || exit 0
CDPATH='' cd -P -- "$value" || exit 0

# Sets $value to the session's name, which the hosts spell in three ways.
session() {
    field session_id || field sessionId || field conversation_id || value=unnamed
}

# Sets $text to what a verb prints, and returns its status.
ask() {
    text=$(headwater "$@")
    status=$?
    if [ -n "$HEADWATER_PROBE" ]; then
        if [ $status = 0 ] || [ -n "$text" ]; then echo 'headwater answered'; fi
        exit 0
    fi
    return $status
}

# Asks `explain` for some aspects of the paths that the tool call names. After an edit, `drift` too.
explain() {
    aspects=$1 input=tool_input patch=''
    case $payload in *'"toolArgs"'*) input=toolArgs ;; esac
    # Copilot may send the arguments as a string, which holds JSON or a bare patch.
    if [ $input = toolArgs ] && field toolArgs; then
        case $value in '{'*) payload="{\"toolArgs\":$value}" ;; *) patch=$value ;; esac
    fi
    set --
    if [ -z "$patch" ] && { field $input file_path || field $input path || field $input notebook_path; }; then
        set -- "$value"
    else
        if [ -z "$patch" ]; then
            field $input command || field $input input || field $input patch || field $input || exit 0
            patch=$value
        fi
        paths=$(printf '%s\n' "$patch" | sed -nE 's/^\*\*\* ((Add|Update|Delete) File|Move to): //p')
        set -f
        IFS='
'
        # shellcheck disable=SC2086 # One path a line.
        set -- $paths
        unset IFS
    fi
    for path; do
        shift
        case $path in /*) set -- "$@" "$path" ;; *) set -- "$@" "$PWD/$path" ;; esac
    done
    ask explain --only "$aspects" -- "$@" && answered=true || answered=false
    case $aspects in *suspect) drift edit -- "$@" ;; esac
    $answered
}

# Adds to $text the passages that have drifted since the last commit, each once for this moment.
drift() {
    moment=$1
    shift
    session
    passages=$(headwater drift --base HEAD --quiet --once="$moment $value" "$@")
    [ -z "$passages" ] || text="${text:+$text
}$passages"
}

# Prints $text as a JSON string between two halves of an object, and ends the hook.
# shellcheck disable=SC2034 # The intent hook logs $replied.
reply() {
    [ -n "$text" ] && quoted=$(printf %s "$text" | headwater json quote) &&
        printf '%s%s%s\n' "$1" "$quoted" "$2" && replied=true
    exit 0
}

advise() {
    case $host in
        cursor) reply '{"additional_context":' '}' ;;
        copilot) reply '{"additionalContext":' '}' ;;
        *) reply '{"hookSpecificOutput":{"hookEventName":"'"$event"'","additionalContext":' '}}' ;;
    esac
}
