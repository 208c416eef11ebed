//! What follows for a passage from what the change did. Each rule prepares once for all pages.

mod deprecated;
mod paths;
mod quotations;
mod removed;
mod sets;
mod values;
mod versions;

use headwater_engine::Db;
use headwater_engine::changes::Changes;
use headwater_engine::mentions::Vocabulary;

pub(super) use paths::Gone;

use super::codebase::Codebase;
use super::delta::{self, Delta, Removal};
use super::page::Page;

trait Rule {
    /// False only if [`Rule::apply`] would find nothing in a page that has these words.
    fn may_concern(&self, words: &Vocabulary) -> bool;
    fn apply(&self, page: &mut Page<'_>);
}

pub(super) struct Rules<'a>(Vec<Box<dyn Rule + 'a>>);

impl<'a> Rules<'a> {
    pub(super) fn of_change<'db>(
        before: &'db dyn Db,
        codebase: &'a Codebase<'db>,
        changes: &Changes,
    ) -> Self {
        let pairs = delta::pairs(before, codebase.db, changes);
        let Delta { removals, additions, new_values, deprecations } = Delta::new(&pairs);
        Rules(vec![
            Box::new(removed::Removed::new(codebase, removals)),
            Box::new(paths::Paths::new(codebase, Gone::of_change(codebase.db, changes))),
            Box::new(versions::Versions::new(codebase, &new_values)),
            Box::new(values::Values::new(codebase, new_values)),
            Box::new(deprecated::Deprecated::new(codebase, deprecations)),
            Box::new(sets::Sets::new(codebase, additions)),
            Box::new(quotations::Quotations::new(pairs)),
        ])
    }

    pub(super) fn of_history<'db>(
        codebase: &'a Codebase<'db>,
        removals: Vec<Removal<'db>>,
        gone: Vec<Gone>,
    ) -> Self {
        Rules(vec![
            Box::new(removed::Removed::new(codebase, removals)),
            Box::new(paths::Paths::new(codebase, gone)),
        ])
    }

    pub(super) fn may_concern(&self, words: &Vocabulary) -> bool {
        self.0.iter().any(|it| it.may_concern(words))
    }

    pub(super) fn apply(&self, page: &mut Page<'_>) {
        let words = headwater_engine::mentions::vocabulary(page.db, page.file);
        self.0.iter().filter(|it| it.may_concern(words)).for_each(|it| it.apply(page));
    }
}

/// How a message names a definition, such as "the parameter `retries` of `Client.send`".
fn describe(definition: &headwater_code::Definition) -> String {
    use headwater_code::Kind;
    let name = &definition.name;
    match definition.kind {
        Kind::Parameter => format!("the parameter `{name}` of `{}`", definition.owner_name()),
        Kind::Script => format!("the script `{name}`"),
        Kind::Dependency => format!("the dependency `{name}`"),
        Kind::Type | Kind::Function | Kind::Value => format!("`{}`", definition.full_name()),
        _ => format!("`{name}`"),
    }
}
