#!/bin/sh
# On a prompt: the documents to read first, or nothing.
# shellcheck disable=SC2154 # The payload sets variables.
payload=$(cat)
# shellcheck source-path=SCRIPTDIR source=host.sh
. "${0%/*}/host.sh"

# Whether this user turned the shadow log on. Built-ins only, so that a log that is off is free.
is_logging() {
    [ -z "$HEADWATER_PROBE" ] || return 1
    [ -z "$HEADWATER_SHADOW_LOG_DIR" ] || return 0
    top=$PWD
    until [ -e "$top/.git" ]; do
        case $top in */*) top=${top%/*} ;; *) return 1 ;; esac
    done
    git=$top/.git
    if [ -f "$git" ]; then
        read -r _ git <"$top/.git"
        case $git in /* | ?:/*) ;; *) git=$top/$git ;; esac
        [ -f "$git/commondir" ] && git=$git/../..
    fi
    [ -f "$git/headwater-shadow-log/enabled" ]
}

# The writer outlives the hook. It holds none of the host's streams, or the host would wait for it.
# shellcheck disable=SC2317,SC2329 # A trap calls it.
log() {
    # The recorder ends the writer with the session, which may be before it has written.
    if [ -n "${HEADWATER_PROBE_SESSION:-}" ] && [ -d "${HEADWATER_SHADOW_LOG_DIR:-}" ]; then
        (: >>"$HEADWATER_SHADOW_LOG_DIR/hook-ran") 2>/dev/null
    fi
    (
        exec </dev/null >/dev/null
        trap '' HUP
        printf %s "$payload" | nice headwater shadow append --injected "$replied"
    ) &
}

# A prompt that the host wrote is no task, and Copilot's command line drops what this event says.
[ "$source" = system ] || [ -z "$prompt" ] || [ "$event" = userPromptSubmitted ] && exit 0
is_logging && trap log EXIT
# What is wrong by now is not the agent's doing, so the end of the turn will leave it out.
if [ -z "$HEADWATER_PROBE" ]; then
    headwater check --mark="${session:-unnamed}" >/dev/null </dev/null &
    drift turn >/dev/null </dev/null &
fi
# On standard input, because a prompt may be too long for an argument.
ask route --quiet ${once:+"$once"} - <<PROMPT
$prompt
PROMPT
wait

case $host in
    cursor)
        rm -f "$waiting"
        [ -n "$text" ] && make_cache "$project" && printf %s "$text" >"$waiting" && replied=true
        ;;
    copilot)
        [ -n "$text" ] && [ -n "$transformed" ] || exit 0
        quoted=$(printf '%s\n\n%s' "$transformed" "$text" | headwater json quote) &&
            printf '{"modifiedTransformedPrompt":%s}\n' "$quoted" && replied=true
        ;;
    *) advise ;;
esac
exit 0
