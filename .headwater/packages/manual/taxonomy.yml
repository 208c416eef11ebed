taxonomy: manual
version: 1.0.0

purposes:
  reference:
    intent: Describe one part of Headwater as it is today.
    answers: [how does it work, how do I use it, what are its limits]

facets:
  title: {role: name, type: string, required: true, volatility: stable}
  summary: {role: scent, type: string, required: true, volatility: mutable}
  status:
    role: state
    required: true
    volatility: mutable
    values:
      - {value: draft, role: initial}
      - {value: active, role: live}
      - {value: retired, role: terminal-retained}
    guidance:
      draft: Not yet true of the code.
      active: True of the code that it governs.
      retired: Its subject is gone.

regimes:
  lifecycle:
    page:
      initial: draft
      transitions:
        draft: [active]
        active: [retired]

identifier_schemes:
  page: {pattern: "{namespace}-DOC-{slug}", namespace: HW, allocation: minted-once}

kinds:
  page:
    purpose: reference
    write_when: A topic needs looking up, and no page covers it.
    identifier: {scheme: page}
    lifecycle: page

shelves:
  manual: {path: docs/**, homogeneous: true, kind: page, title: Manual}

anchors:
  code:
    resolver: source-tree
    scope: [cli/src/**, engine/src/**, harness/src/**, install/src/**, lsp/src/**, mcp/src/**, probe/src/**, queries/src/**, report/src/**]

relations:
  governs:
    family: governance
    from: [page]
    to: [code]
    created_by: author
    attributes:
      verified_revision: {owner: edge, type: string}
