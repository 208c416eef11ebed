#!/bin/sh
# On a read: the documents that govern the file.
# shellcheck source-path=SCRIPTDIR source=host.sh
. "${0%/*}/host.sh"

explain governing
advise
