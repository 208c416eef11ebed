# The taxonomy of a repository that has none. It needs no resolving, and it must not depend on any
# page, or each edit would change the key of every stored value.
purposes:
  rationale:
    intent: Record a choice, its reasons and what it rules out.
    answers: [why is it this way, why was it decided, which alternatives were rejected]
facets:
  title: {role: name}
  summary: {role: scent}
  date: {role: created}
  status:
    role: state
    values:
      - {value: draft, role: initial}
      - {value: proposed, role: initial}
      - {value: accepted, role: live}
      - {value: superseded, role: terminal-retained}
      - {value: deprecated, role: terminal-retained}
      - {value: rejected, role: terminal-retained}
kinds:
  document: {abstract: true}
  page: {is_a: document}
  decision: {is_a: document, purpose: rationale}
anchors:
  code: {resolver: source-tree}
relations:
  governs:
    family: governance
    from: [document]
    to: [code]
    attributes:
      verified_revision: {owner: edge, type: string}
  supersedes:
    family: succession
    from: [document]
    to: [document]
    inverse: superseded_by
    on_target: {set_state: superseded}
  amends: {family: association, from: [document], to: [document], inverse: amended_by}
