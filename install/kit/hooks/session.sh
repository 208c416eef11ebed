#!/bin/sh
# At the start of a session: the rule files that are stale or over budget.
# shellcheck source-path=SCRIPTDIR source=host.sh
. "${0%/*}/host.sh"

ask generate --check --rule-files
advise
