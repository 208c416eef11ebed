#!/bin/sh
# Around an edit: refuses a document that is written by hand, and says what the edit touches.
# shellcheck source-path=SCRIPTDIR source=host.sh
. "${0%/*}/host.sh"

# Cursor and Copilot take advice only after the tool has run.
case $event in
    PreToolUse) explain free,impact ;;
    PostToolUse) explain suspect; advise ;;
    preToolUse) explain free ;;
    *) explain impact,suspect; advise ;;
esac && advise

case $host in
    cursor) reply '{"permission":"deny","agent_message":' '}' ;;
    copilot) reply '{"permissionDecision":"deny","permissionDecisionReason":' '}' ;;
    *) reply '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":' '}}' ;;
esac
