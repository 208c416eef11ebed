# The settings of the agent harness. This file is yours: no install changes it.
version: 1

# What `headwater guard` runs when no guard is named, as in the commit hook and in CI.
guards: [map, ledger, plan, reach, hazards, local]
