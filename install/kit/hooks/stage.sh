#!/bin/sh
# Before a shell command: refuses what is not for this stage of a run to do.
# shellcheck source-path=SCRIPTDIR source=host.sh disable=SC2154 # The payload sets variables.
. "${0%/*}/host.sh"

case $agent_type in hw-* | headwater-product-owner | headwater-maintainer) ;; *) exit 0 ;; esac
ask run permit "$agent_type" <<COMMAND || deny
$command
COMMAND
