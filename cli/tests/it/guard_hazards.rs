//! The hazards guard.

use crate::guard::{HAZARDS, branched, fails, passes, resave};

#[test]
fn a_row_has_its_cost_and_its_check_or_says_none() {
    let repo = branched();
    let text = repo.read(HAZARDS);
    let with = |row| repo.write(HAZARDS, &text).append(HAZARDS, row);
    resave(with("| Drift | A day | none yet |\n| Skew | An hour | `git status` |\n"), HAZARDS);
    passes(&repo, "hazards");
    fails(with("| Drift | - | None |\n"), "hazards", "has no cost");
    fails(with("| Drift | A day |\n"), "hazards", "has no check");
    fails(with("| Drift | A day | Take care |\n"), "hazards", "has no check");
    fails(with("| A | A day | None |\n\n| B | | None |\n"), "hazards", "has no cost");
    fails(with("\nText.\n\n| B | | None |\n"), "hazards", "outside the table");
    fails(with("").replace(HAZARDS, "Cost", "Price"), "hazards", "no table has the columns");
    fails(repo.remove(HAZARDS), "hazards", "cannot run");
}

#[test]
fn its_commands_exist() {
    let repo = branched();
    let text = repo.read(HAZARDS);
    repo.write("bin/a.sh", "").write("package.json", r#"{"scripts": {"lint": "x"}}"#);
    let with = |code| repo.write(HAZARDS, format!("{text}| Drift | A day | `{code}` |\n"));
    for code in [
        "A=1 bin/a.sh",
        "cd bin && sh -x a.sh",
        "headwater guard plan",
        "headwater check --strict",
        "sh -c true",
        "npm run build -w app",
        "sh -o errexit bin/a.sh",
    ] {
        passes(with(code), "hazards");
    }
    for (code, expected) in [
        ("bin/b.sh", "no file `bin/b.sh`"),
        ("sh bin/b.sh", "no script `bin/b.sh`"),
        ("sh -o errexit bin/b.sh", "no script `bin/b.sh`"),
        ("git log \\| no-such-program", "`no-such-program` is not on the PATH"),
        ("headwater guard plans", "no guard is called `plans`"),
        ("headwater chekc", "no verb `chekc`"),
        ("npm run lints", "no script `lints`"),
        ("make lint", "no target `lint`"),
    ] {
        fails(with(code), "hazards", expected);
    }
}

#[test]
fn its_links_resolve() {
    let repo = branched();
    let text = repo.read(HAZARDS);
    let with = |to| repo.write(HAZARDS, format!("{text}| [Drift]({to}) | A day | None |\n"));
    passes(with("masters/pay.md#design"), "hazards");
    fails(with("masters/pay.md#designs"), "hazards", "does not resolve");
    fails(with("../src/gone.rs"), "hazards", "does not resolve");
}
