//! The plan guard.

use headwater_harness::guard::CONTRACT;

use crate::guard::{MASTER, OVERVIEW, branched, commit, fails, passes, resave};

const CHILD: &str = "docs/children/charge.md";

#[test]
fn a_catalog_is_frozen_once_the_base_has_it() {
    let repo = branched();
    let text = repo.read(MASTER);
    let with = |from, to| repo.write(MASTER, &text).replace(MASTER, from, to);
    fails(with("Refund |\n", "Refund |\n| PAY-3 | Tip |\n"), "plan", "`PAY-3` was added to");
    fails(with("Refund |\n", "Refund |\n\n| PAY-3 | Tip |\n"), "plan", "`PAY-3` was added to");
    fails(with("| PAY-2 | Refund |\n", ""), "plan", "`PAY-2` was removed from");
    fails(with("Refund", "Refund and tip"), "plan", "`PAY-2` was changed in");
    resave(with("Cents.", "Cents. PAY-1 landed."), MASTER);
    passes(&repo, "plan");
    fails(repo.remove(MASTER), "plan", "is gone");
    passes(repo.write("docs/masters/moved.md", &text), "plan");
    fails(repo.append("docs/masters/moved.md", "| PAY-3 | Tip |\n"), "plan", "was added to");
}

#[test]
fn a_new_master_may_grow_under_a_prefix_of_its_own() {
    const NEW: &str = "docs/masters/tip.md";
    let repo = branched();
    let text = repo.read(MASTER).replace("H-pay", "H-tip");
    fails(repo.write(NEW, &text), "plan", "is also that of");
    let text = text.replace("PAY", "TIP");
    commit(repo.write(NEW, &text));
    let with = |more| repo.write(NEW, &text).append(NEW, more);
    passes(with("| TIP-3 | More |\n"), "plan");
    fails(with("| TAX-3 | More |\n"), "plan", "does not have the prefix");
    fails(with("| tip-2 | More |\n"), "plan", "twice");
    fails(with("").replace(NEW, "## Catalog", "## List"), "plan", "has no catalog");
    fails(with("").replace(NEW, "Cents.", ""), "plan", "`## Design` is missing or empty");
}

#[test]
fn masters_and_overviews_have_no_todos_and_overviews_no_future() {
    let repo = branched();
    for path in [MASTER, OVERVIEW] {
        let text = repo.read(path);
        let with = |more| repo.write(path, &text).append(path, more);
        for todo in ["\n- [ ] Ship\n", "\n- A\n\n- [X] B\n", "\n## To do\n", "\nTodo: ship\n"] {
            fails(with(todo), "plan", "has a todo");
        }
        passes(with("\nThe todo list shows `TODO`.\n\n```\n- [ ] It will\n```\n"), "plan");
    }
    passes(repo.append(MASTER, "\nIt will pay.\n"), "plan");
    passes(repo.append(OVERVIEW, "\nGoodwill is spent at will on `will`.\n"), "plan");
    fails(repo.append(OVERVIEW, "\nIt WILL\nrefund.\n"), "plan", "speaks of the future");
}

#[test]
fn a_child_names_its_scope_restates_the_contract_and_ends_with_the_ledger() {
    let repo = branched();
    let text = format!(
        "---\nid: H-charge\nrelations:\n  cuts: [H-pay]\n---\n\n## Covers\n\n- PAY-1\n\n\
         ## Does not cover\n\nPAY-2.\n\n## Contract\n\n- {}\n\n## Todos\n\n\
         - [ ] Charge\n- [ ] Write the ledger\n  - in src\n",
        CONTRACT.join("\n- ")
    );
    let with = |from, to| repo.write(CHILD, &text).replace(CHILD, from, to);
    resave(with("one cut, and", "*One* cut\n  and"), CHILD);
    passes(&repo, "plan");
    fails(with("[H-pay]", "[H-src]"), "plan", "cuts no master");
    fails(with("- PAY-1", "Things."), "plan", "covers no identifier");
    fails(with("PAY-1", "PAY-1, PAY-9"), "plan", "`PAY-9` is not in the master's catalog");
    fails(with("PAY-2", "PAY-2 or PAY-1"), "plan", "both covered and not");
    fails(with("PAY-2", "Nothing"), "plan", "whether it covers `PAY-2`");
    fails(with("## Does not cover", "## Other"), "plan", "`## Does not cover` is missing");
    fails(with(CONTRACT[2], "Be good."), "plan", CONTRACT[2]);
    fails(with("in src\n", "in src\n- [ ] Polish\n"), "plan", "last todo is not the ledger");
}
