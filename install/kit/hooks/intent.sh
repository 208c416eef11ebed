#!/bin/sh
# On a prompt: the documents to read first, or nothing.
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

# A prompt that the host wrote is no task.
field source && [ "$value" = system ] && exit 0
field prompt || exit 0
is_logging && trap log EXIT
# What is wrong by now is not the agent's doing, so the end of the turn will leave it out.
[ -n "$HEADWATER_PROBE" ] || { session && headwater check --mark="$value"; drift turn; } >/dev/null </dev/null &
# On standard input, because a prompt may be too long for an argument.
ask route - <<PROMPT
$value
PROMPT
wait
case $text in 'Read first:'*) ;; *) exit 0 ;; esac

[ "$host" = copilot ] || advise
field transformedPrompt || exit 0
text="$value

$text"
reply '{"modifiedTransformedPrompt":' '}'
