# The documents of the agent harness. The guards know these kinds by name. Change them through the
# overlay.
bundle: harness
add:
  purposes.orientation:
    intent: Show a newcomer what exists, and what has gone wrong before.
    answers:
      [
        what should I read first,
        which areas are there,
        which mistakes are known,
      ]
  purposes.doctrine:
    intent: State what an area is, and the design that is locked.
    answers: [what is this area for, when is work here done]
  purposes.record:
    intent: Record what landed, with its proof.
    answers: [what landed here, when did it land]
  purposes.scope:
    intent: Bound a body of work, and each cut of it.
    answers: [what is in scope, what does this cut cover]

  identifier_schemes.map:
    { pattern: "{namespace}-{slug}", namespace: MAP, allocation: minted-once }
  identifier_schemes.inventory:
    {
      pattern: "{namespace}-{slug}",
      namespace: INVENTORY,
      allocation: minted-once,
    }
  identifier_schemes.hazards:
    {
      pattern: "{namespace}-{slug}",
      namespace: HAZARDS,
      allocation: minted-once,
    }
  identifier_schemes.overview:
    { pattern: "{namespace}-{slug}", namespace: AREA, allocation: minted-once }
  identifier_schemes.ledger:
    {
      pattern: "{namespace}-{slug}",
      namespace: LEDGER,
      allocation: minted-once,
    }
  identifier_schemes.master_plan:
    {
      pattern: "{namespace}-{slug}",
      namespace: MASTER,
      allocation: minted-once,
    }
  identifier_schemes.child_plan:
    { pattern: "{namespace}-{slug}", namespace: CHILD, allocation: minted-once }

  kinds.map:
    is_a: document
    purpose: orientation
    write_when: Once. Every session reads it first.
    identifier: { scheme: map }
    sections: { require: [Orientation, Index] }
  kinds.inventory:
    is_a: document
    purpose: orientation
    write_when: Once. It says what the repository holds.
    identifier: { scheme: inventory }
    sections: { require: [Index] }
  kinds.hazards:
    is_a: document
    purpose: orientation
    write_when: Once. Add a row when a mistake has happened twice, or has cost over an hour.
    identifier: { scheme: hazards }
    sections: { require: [Known hazards] }
  kinds.overview:
    is_a: document
    purpose: doctrine
    write_when: A source folder has no owner.
    identifier: { scheme: overview }
    sections: { require: [What it is, What it is not, Design, Done] }
  kinds.ledger:
    is_a: document
    purpose: record
    write_when: An overview has no ledger beside it.
    identifier: { scheme: ledger }
    sections: { require: [History] }
  kinds.master_plan:
    is_a: document
    purpose: scope
    write_when: The work needs more than one pull request.
    identifier: { scheme: master_plan }
    sections: { require: [Design, Catalog] }
  kinds.child_plan:
    is_a: document
    purpose: scope
    write_when: You start one pull request of a master plan.
    identifier: { scheme: child_plan }
    sections: { require: [Covers, Does not cover, Contract, Todos] }

  shelves.map:
    { title: Map, path: "{docs}/harness/map.md", homogeneous: true, kind: map }
  shelves.inventory:
    {
      title: Inventory,
      path: "{docs}/harness/inventory.md",
      homogeneous: true,
      kind: inventory,
    }
  shelves.hazards:
    {
      title: Hazards,
      path: "{docs}/harness/hazards.md",
      homogeneous: true,
      kind: hazards,
    }
  shelves.overview:
    {
      title: Areas,
      path: "{docs}/harness/areas/*/overview.md",
      homogeneous: true,
      kind: overview,
    }
  shelves.ledger:
    {
      title: Ledgers,
      path: "{docs}/harness/areas/*/ledger.md",
      homogeneous: true,
      kind: ledger,
    }
  shelves.master_plan:
    {
      title: Master plans,
      path: "{docs}/harness/masters/**",
      homogeneous: true,
      kind: master_plan,
    }
  shelves.child_plan:
    {
      title: Child plans,
      path: "{docs}/harness/children/**",
      homogeneous: true,
      kind: child_plan,
    }

  relations.cuts:
    family: composition
    from: [child_plan]
    to: [master_plan]
    nucleus: to
    created_by: agent
