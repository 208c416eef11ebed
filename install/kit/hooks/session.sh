#!/bin/sh
# At the start of a session: the rule files that are stale or over budget.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

# The model has lost what it was told.
case $source in clear | compact) [ -z "$once" ] || ask explain --only governing "$once" --afresh . ;; esac
ask generate --check --rule-files
# Codex loads no rule by its path, so it gets them all now.
if [ "$host" = codex ] && [ "$source" != resume ]; then
    rules=$(sed -e '/^---$/d' -e '/^$/d' -e '/^"headwater:/d' -e 's|](\.\./\.\./|](|' "$project"/.codex/standards/headwater-*.md)
    [ -z "$rules" ] || text="${text:+$text
}The standards of this repository, from .codex/standards:
$rules"
fi
advise
