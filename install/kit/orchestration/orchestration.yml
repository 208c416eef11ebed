version: 1
# `local` needs only git. `github` uses gh, and the merge queue if there is one.
board: local
trunk: main
width: 3
# Shell commands. Without `test`, a branch lands untested.
# build: cargo build
# test: cargo test
# regenerate: headwater generate
supervise:
  host: claude-code
  context_tokens: 130000
  merges: 4
  budget_cents: 5000
