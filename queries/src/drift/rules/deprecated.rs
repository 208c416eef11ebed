//! The passage teaches what is now deprecated.

use headwater_code::Kind;
use headwater_engine::mentions::{Role, Vocabulary, is_distinctive};

use super::{Rule, describe};
use crate::drift::binding::{Binding, Index, bind};
use crate::drift::codebase::Codebase;
use crate::drift::delta::Defined;
use crate::drift::model::{Cause, Reason};
use crate::drift::page::Page;

pub(super) struct Deprecated<'a, 'db> {
    codebase: &'a Codebase<'db>,
    names: Vec<&'db str>,
    index: Index<[Defined<'db>; 2]>,
}

impl<'a, 'db> Deprecated<'a, 'db> {
    pub(super) fn new(codebase: &'a Codebase<'db>, deprecations: Vec<[Defined<'db>; 2]>) -> Self {
        let names: Vec<_> = deprecations.iter().map(|it| it[1].definition.name.as_str()).collect();
        Deprecated { codebase, index: Index::new(names.iter().copied().zip(deprecations)), names }
    }

    /// Whether everything else of its name is deprecated too.
    fn is_alone(&self, new: Defined<'_>) -> bool {
        let name = &new.definition.name;
        let mut namesakes = self
            .codebase
            .definitions_near(name)
            .filter(|it| it.1.name == *name && it.1.kind == new.definition.kind);
        namesakes.all(|it| it.1.is_deprecated)
    }
}

impl Rule for Deprecated<'_, '_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.names.iter().any(|it| words.may_have(it))
    }

    fn apply(&self, page: &mut Page<'_>) {
        for mention in &page.facts.mentions {
            let is_meant = |[_, new]: &&[Defined<'_>; 2]| {
                let is_telling = new.definition.kind == Kind::Flag
                    || is_distinctive(&mention.name)
                    || mention.role == Role::Member;
                match bind(self.codebase, page.facts, mention, new.definition, new.version.path()) {
                    Some(Binding::ByName) => is_telling && self.is_alone(*new),
                    binding => binding == Some(Binding::ByOwner),
                }
            };
            let Some([old, new]) = self.index.get(mention).find(is_meant) else { continue };
            let (passage, end) = (mention.passage, page.end_of_section(mention.passage));
            let heading = page.facts.passage_of(mention).heading;
            if !(passage..=end)
                .chain(heading)
                .any(|it| page.text_of(it).to_lowercase().contains("deprecat"))
            {
                let reason = page.reason(
                    Cause::Deprecated,
                    mention,
                    format!("{} is now deprecated", describe(new.definition)),
                );
                page.report_over(
                    passage,
                    end,
                    Reason { old: Some(old.code()), new: Some(new.code()), ..reason },
                );
            }
        }
    }
}
