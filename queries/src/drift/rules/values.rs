//! The passage states a default, a value or a return type that changed.

use std::ops::Range;

use headwater_code::Kind;
use headwater_engine::mentions::{Form, Mention, Place, Role, Vocabulary};

use super::{Rule, describe};
use crate::drift::binding::{Binding, Index, bind};
use crate::drift::codebase::Codebase;
use crate::drift::delta::Defined;
use crate::drift::model::{Cause, Reason};
use crate::drift::page::{Page, occurrences};

pub(super) struct Values<'a, 'db> {
    codebase: &'a Codebase<'db>,
    names: Vec<&'db str>,
    index: Index<[Defined<'db>; 2]>,
}

impl<'a, 'db> Values<'a, 'db> {
    pub(super) fn new(codebase: &'a Codebase<'db>, new_values: Vec<[Defined<'db>; 2]>) -> Self {
        let names: Vec<_> = new_values.iter().map(|it| it[1].definition.name.as_str()).collect();
        Values { codebase, index: Index::new(names.iter().copied().zip(new_values)), names }
    }

    /// Whether something else of its name still has the old value, and so may be what is meant.
    fn has_rival(&self, old: Defined<'_>) -> bool {
        let old = old.definition;
        self.codebase
            .definitions_near(&old.name)
            .any(|it| it.1.name == old.name && it.1.value == old.value)
    }

    fn judge(
        &self,
        page: &Page<'_>,
        mention: &Mention,
        passage: u32,
        [old, new]: [Defined<'_>; 2],
    ) -> Option<Reason> {
        let (from, to) = (old.definition.value.as_deref()?, new.definition.value.as_deref()?);
        let (text, start) =
            (page.text_of(passage), page.facts.passages[passage as usize].start as usize);
        let (form, kind) = (page.form_of(passage), new.definition.kind);
        let after_name = (mention.passage == passage).then(|| mention.range().end - start);
        // An example chooses its own values, unless it shows a signature or a constant.
        let is_constant = kind == Kind::Value && !mention.name.contains(char::is_lowercase);
        let is_shown = mention.role == Role::Parameter || is_constant;
        let within = match form {
            Form::Example if !is_shown => return None,
            Form::Example => {
                let at = after_name?;
                at..at + text.get(at..)?.split(['\n', ',']).next()?.len()
            }
            _ => 0..text.len(),
        };
        let found = stated(&text[within.clone()], from)
            .filter(|_| stated(&text[within.clone()], to).is_none())?;
        let says_default = |passage| page.text_of(passage).to_lowercase().contains("default");
        let head_of_table = page.facts.passages[passage as usize].block;
        let is_stated = match kind {
            Kind::Function => {
                mention.role == Role::Member
                    && form != Form::Paragraph
                    && after_name.is_some_and(|it| it < found.start)
            }
            _ => {
                is_shown
                    || says_default(passage)
                    || form == Form::Row && says_default(head_of_table)
            }
        };
        let (cause, verb) = match kind {
            Kind::Function => (Cause::Signature, "now returns"),
            Kind::Value if is_constant => (Cause::Value, "is now"),
            _ => (Cause::Value, "now defaults to"),
        };
        let message = format!("{} {verb} `{to}`, not `{from}`", describe(new.definition));
        let span = page.span(start + within.start + found.start..start + within.start + found.end);
        is_stated.then(|| Reason {
            old: Some(old.code()),
            new: Some(new.code()),
            ..Reason::new(cause, &mention.name, span, message)
        })
    }
}

impl Rule for Values<'_, '_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.names.iter().any(|it| words.may_have(it))
    }

    fn apply(&self, page: &mut Page<'_>) {
        for mention in &page.facts.mentions {
            for &pair @ [old, _] in self.index.get(mention) {
                let binding =
                    bind(self.codebase, page.facts, mention, old.definition, old.version.path());
                if binding.is_none_or(|it| {
                    it == Binding::Weak
                        && mention.place != Place::Span
                        && page.form_of(mention.passage) != Form::Heading
                }) {
                    continue;
                }
                // What stands under an option's heading speaks of that option.
                for passage in mention.passage..=page.end_of_section(mention.passage) {
                    let is_own = passage == mention.passage
                        || page.facts.passages[passage as usize].heading == Some(mention.passage);
                    let reason = self.judge(page, mention, passage, pair).filter(|_| is_own);
                    if let Some(reason) =
                        reason.filter(|_| binding == Some(Binding::ByOwner) || !self.has_rival(old))
                    {
                        page.report(passage, reason);
                    }
                }
            }
        }
    }
}

/// Where a text states a value. A list is stated if all of its items are.
fn stated(text: &str, value: &str) -> Option<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let find = |item: &str| {
        let item = item.to_ascii_lowercase();
        let is_number = item.parse::<f64>().is_ok();
        let short = item.strip_suffix(".0").filter(|_| is_number);
        // A unit may follow a number without a space.
        let with_unit = ["s", "ms", "m", "h"]
            .iter()
            .filter(|_| is_number)
            .map(|unit| format!("{}{unit}", short.unwrap_or(&item)));
        let spellings: Vec<_> =
            [item.clone()].into_iter().chain(short.map(str::to_owned)).chain(with_unit).collect();
        spellings.iter().find_map(|it| occurrences(&lower, it).next())
    };
    value.split(", ").map(find).collect::<Option<Vec<_>>>()?.into_iter().next()
}
