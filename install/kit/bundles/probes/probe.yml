# What a run of probes may cost, and what its sessions do not see.
version: 1

# These state the answers, so every arm removes them.
instrument: ["{docs}/probes", "{docs}/probe-runs", "{docs}/probe-results"]

# The amounts are only a start. Set `session_cost_cents` to what a session costs you.
tiers:
  # Watches for a change. With one arm, it shows no effect.
  regression:
    budget_cents: 500
    session_cost_cents: 25
    repetitions: 1
    every_days: 7
    max_turns: 30
    arms: [present]
  # Measures the hooks and instructions. Both arms keep the documents.
  campaign:
    budget_cents: 5000
    session_cost_cents: 25
    repetitions: 10
    max_turns: 30
    arms: [present, absent]
    ablation: [AGENTS.md, CLAUDE.md, .claude, .mcp.json, .headwater] # With every other host's files.
