# The settings of the agent harness. This file is yours: no install changes it.
version: 1

# What `headwater guard` runs when no guard is named, as in the commit hook and in CI.
guards: [map, ledger, plan, reach, hazards, local]

# Every turn reads it, so it stays this short.
constitution: { path: .headwater/constitution.md, rules: 10, bytes: 2400 }

# What needs no row in a ledger. An author matches by a part of the name or the address.
exempt:
  authors: ["[bot]"]
  reverts: true
  paths: []
