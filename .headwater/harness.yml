version: 1
guards: [reach]
prove:
  build: cargo test --workspace --test it --no-run
  timeout: 1800
  guards: [map, ledger, plan, reach, hazards, local, orientation, snapshot]
  mutations:
    a-stale-map-passes:
      guard: map
      file: harness/src/guard/map.rs
      find: 'if !part.is_current() {'
      replace: 'if false {'
      witness: 'cargo test --workspace --test it guard_map::'
      witness_files: [cli/tests/it/guard_map.rs]
    a-touched-area-needs-no-row:
      guard: ledger
      file: harness/src/guard/ledger/mod.rs
      find: 'touched.filter(|_| new.is_empty())'
      replace: 'touched.filter(|_| false)'
      witness: 'cargo test --workspace --test it guard_ledger::'
      witness_files: [cli/tests/it/guard_ledger.rs]
    a-catalog-may-grow:
      guard: plan
      file: harness/src/guard/plan.rs
      find: 'None => changes.push((row.span, identifier(row), "added to")),'
      replace: 'None => {}'
      witness: 'cargo test --workspace --test it guard_plan::'
      witness_files: [cli/tests/it/guard_plan.rs]
    a-test-is-a-caller:
      guard: reach
      file: harness/src/guard/reach/graph.rs
      find: 'if visit.role != Role::Tested {'
      replace: 'if true {'
      witness: 'cargo test --workspace --test it guard_reach::'
      witness_files: [cli/tests/it/guard_reach.rs]
    a-dead-link-resolves:
      guard: hazards
      file: harness/src/guard/hazards/mod.rs
      find: 'site::resolve(db, page, link).is_missing()'
      replace: 'false'
      witness: 'cargo test --workspace --test it guard_hazards::'
      witness_files: [cli/tests/it/guard_hazards.rs]
    any-host-is-local:
      guard: local
      file: harness/src/guard/address.rs
      find: 'is_socket || is_loopback(name)'
      replace: 'true'
      witness: 'cargo test --workspace --test it guard_local::'
      witness_files: [cli/tests/it/guard_local.rs]
    the-gate-stays-open-across-branches:
      guard: orientation
      file: harness/src/orient/mod.rs
      find: 'record.branch == store.branch && event.action'
      replace: 'event.action'
      witness: 'cargo test --workspace --test it orient::'
      witness_files: [cli/tests/it/orient.rs]
    the-size-alone-proves-a-file-fresh:
      guard: snapshot
      file: engine/src/tree/disk.rs
      find: 'Address::of_metadata(path, stamp)'
      replace: 'Address::of_metadata(path, size)'
      witness: 'cargo test --workspace --test it an_edit_that_keeps_the_size'
      witness_files: [cli/tests/it/inputs/faults.rs]
