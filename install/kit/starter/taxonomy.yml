# Headwater's starter taxonomy. Change it through ../../overlay.yml, and then run
# `headwater taxonomy resolve`.
taxonomy: starter
version: 1.0.0

purposes:
  rationale:
    intent: Record a choice, its reasons and what it rules out.
    answers: [why is it this way, why was it decided, which alternatives were rejected]
  behavior:
    intent: State what a part of the system does.
    answers: [what does it do, what is the contract]
  constraint:
    intent: Set a rule that code has to keep.
    answers: [what must I follow, which convention applies, what is forbidden]
  instruction:
    intent: Lead someone through a task.
    answers: [how do I do it, where do I begin]
  operation:
    intent: Keep the system running, or bring it back.
    answers: [how do I recover, what do I do in an outage, who is paged for an incident]

# No facet is required, so that a record which states no status or date is typed without one.
facets:
  title: {role: name, type: string, volatility: mutable}
  summary: {role: scent, type: string, volatility: mutable}
  status:
    role: state
    volatility: mutable
    values:
      - {value: draft, role: initial}
      - {value: proposed, role: initial}
      - {value: accepted, role: live}
      - {value: superseded, role: terminal-retained}
      - {value: deprecated, role: terminal-retained}
      - {value: rejected, role: terminal-retained}
    guidance:
      draft: Still being written.
      proposed: Ready for review.
      accepted: In force.
      superseded: Replaced by a later document.
      deprecated: No longer in force, with nothing in its place.
      rejected: Considered, and turned down.
  status_since: {role: state_entered, type: date, volatility: mutable}
  date: {role: created, type: date, volatility: stable}
  last_verified: {role: freshness, type: date, volatility: mutable, stale_after_days: 365}

regimes:
  lifecycle:
    standard:
      initial: draft
      transitions:
        draft: [proposed, accepted, superseded, deprecated, rejected]
        proposed: [draft, accepted, superseded, deprecated, rejected]
        accepted: [superseded, deprecated, rejected]
      retain_terminal: true

identifier_schemes:
  decision: {pattern: "{namespace}-{seq:04d}", namespace: ADR, allocation: reconcile-first}
  specification: {pattern: "{namespace}-{slug}", namespace: SPEC, allocation: minted-once}
  standard: {pattern: "{namespace}-{slug}", namespace: STD, allocation: minted-once}
  guide: {pattern: "{namespace}-{slug}", namespace: GUIDE, allocation: minted-once}
  runbook: {pattern: "{namespace}-{slug}", namespace: RUN, allocation: minted-once}

kinds:
  document:
    abstract: true
    lifecycle: standard
    facets:
      optional: [title, summary, status, status_since, date, last_verified]
  decision:
    is_a: document
    purpose: rationale
    write_when: A choice would be costly to reverse, or somebody will ask why it was made.
    identifier: {scheme: decision}
    sections: {optional: [Context, Decision, Consequences]}
  specification:
    is_a: document
    purpose: behavior
    write_when: Others rely on what a part of the system does.
    identifier: {scheme: specification}
    sections: {optional: [Behavior]}
  standard:
    is_a: document
    purpose: constraint
    write_when: The same rule keeps coming up in review.
    identifier: {scheme: standard}
    sections: {optional: [Rule]}
  guide:
    is_a: document
    purpose: instruction
    write_when: A task has been explained twice.
    identifier: {scheme: guide}
  runbook:
    is_a: document
    purpose: operation
    write_when: Somebody will need these steps under pressure.
    identifier: {scheme: runbook}
    sections: {optional: [Steps]}

shelves:
  decision: {title: Decisions, path: docs/decisions/**, homogeneous: true, kind: decision, layout: "{seq:04d}-{slug}.md"}
  specification: {title: Specifications, path: docs/specifications/**, homogeneous: true, kind: specification}
  standard: {title: Standards, path: docs/standards/**, homogeneous: true, kind: standard}
  guide: {title: Guides, path: docs/guides/**, homogeneous: true, kind: guide}
  runbook: {title: Runbooks, path: docs/runbooks/**, homogeneous: true, kind: runbook}

anchors:
  code: {resolver: source-tree}

relations:
  governs:
    family: governance
    from: [document]
    to: [code]
    created_by: agent
    attributes:
      verified_revision: {owner: edge, type: string}
  supersedes:
    family: succession
    from: [document]
    to: [document]
    inverse: superseded_by
    reciprocal: required
    on_target: {set_state: superseded}
    created_by: agent
  amends:
    family: association
    from: [document]
    to: [document]
    inverse: amended_by
    reciprocal: optional
    created_by: agent
  implements:
    family: derivation
    from: [document]
    to: [document]
    inverse: implemented_by
    reciprocal: optional
    nucleus: to
    lifecycle_sensitive: true
    created_by: agent
  overrides:
    family: derivation
    from: [document]
    to: [document]
    inverse: overridden_by
    reciprocal: optional
    nucleus: from
    created_by: author
  conflicts_with:
    family: association
    from: [document]
    to: [document]
    reciprocal: symmetric
    created_by: agent
  see_also:
    family: association
    from: [document]
    to: [document]
    created_by: agent
    attributes:
      cue: {owner: edge, type: string}
