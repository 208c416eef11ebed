#!/bin/sh
# Starts the MCP server from the copy of Headwater that this project installs.
# shellcheck source-path=SCRIPTDIR source=find.sh
. "${0%/*}/find.sh"
find_headwater "$PWD"
exec headwater mcp --watch
