//! The passage lists most of a set, or shows a signature, and lacks what has joined it.

use std::collections::BTreeMap;

use headwater_code::Kind;
use headwater_code::words::fold;
use headwater_engine::mentions::{
    Form, Mention, Place, Role, Vocabulary, is_distinctive, vocabulary,
};

use super::{Rule, describe};
use crate::drift::binding::{Binding, Index, bind};
use crate::drift::codebase::Codebase;
use crate::drift::delta::Addition;
use crate::drift::model::{Cause, Reason};
use crate::drift::page::{Page, has_word};

/// A list with more lines is reported only around the place of the new entry.
const LONGEST: u32 = 30;

pub(super) struct Sets<'a, 'db> {
    codebase: &'a Codebase<'db>,
    additions: Vec<Addition<'db>>,
}

/// What holds the names of a set together on a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Signature(u32),
    Block(u32),
    /// Each has a heading of its own, under this one.
    Headings(Option<u32>),
}

impl<'a, 'db> Sets<'a, 'db> {
    pub(super) fn new(codebase: &'a Codebase<'db>, additions: Vec<Addition<'db>>) -> Self {
        Sets { codebase, additions }
    }

    /// For each group, the first mention of each member, by its place in the set.
    fn groups<'p>(
        &self,
        page: &Page<'p>,
        addition: &Addition<'_>,
    ) -> BTreeMap<Group, BTreeMap<usize, &'p Mention>> {
        let index =
            Index::new(addition.others.iter().map(|it| it.definition.name.as_str()).zip(0..));
        let mut groups = BTreeMap::<_, BTreeMap<_, _>>::new();
        for mention in &page.facts.mentions {
            for &member in index.get(mention) {
                let (other, passage) = (addition.others[member], page.facts.passage_of(mention));
                let Some(binding) = bind(
                    self.codebase,
                    page.facts,
                    mention,
                    other.definition,
                    other.version.path(),
                ) else {
                    continue;
                };
                let group = match (mention.role, passage.form) {
                    (Role::Parameter, _) if binding == Binding::ByOwner => {
                        Group::Signature(mention.passage)
                    }
                    (Role::Parameter | Role::Argument, _) => continue,
                    (_, Form::Heading) if other.definition.kind == Kind::Item => continue,
                    (_, Form::Heading) => Group::Headings(passage.heading),
                    // An example uses what it needs, and only its lists of strings or keys are lists.
                    (Role::Name | Role::Member | Role::Flag | Role::Script, _)
                        if mention.place == Place::Example =>
                    {
                        continue;
                    }
                    // An entry of a list is about the name that it starts with.
                    (_, Form::Item)
                        if page
                            .facts
                            .within(mention.passage)
                            .iter()
                            .take(2)
                            .all(|it| it.start != mention.start) =>
                    {
                        continue;
                    }
                    (_, Form::Example) if other.definition.kind == Kind::Parameter => continue,
                    _ => Group::Block(passage.block),
                };
                groups.entry(group).or_default().entry(member).or_insert(mention);
            }
        }
        groups
    }

    fn judge(
        &self,
        page: &mut Page<'_>,
        addition: &Addition<'_>,
        group: Group,
        listed: &BTreeMap<usize, &Mention>,
    ) {
        let (new, size) = (addition.new.definition, addition.others.len());
        let is_listed = match group {
            Group::Signature(passage) => {
                let shown = page
                    .facts
                    .within(passage)
                    .iter()
                    .filter(|it| it.role == Role::Parameter)
                    .count();
                is_most(listed.len(), size)
                    && is_most(listed.len(), shown)
                    && !has_word(page.text_of(passage), &new.name)
                    && !page.text_of(passage).contains("...)")
            }
            _ => {
                // Sets share names such as `host` and `port`, so common words need their owner.
                let names_owner = || {
                    page.facts.mentions.iter().any(|it| it.name == new.owner_name())
                        || listed.values().all(|it| !it.owner.is_empty())
                };
                let is_telling = |it: &&Mention| is_distinctive(&it.name.replace('-', "_"));
                let is_ours = match new.kind {
                    Kind::Item | Kind::Flag | Kind::Script => true,
                    Kind::Parameter => names_owner(),
                    _ => {
                        2 * listed.values().copied().filter(is_telling).count() > listed.len()
                            || names_owner()
                    }
                };
                listed.len() >= 3 && is_most(listed.len(), size) && is_ours && !has(page, &new.name)
            }
        };
        let Some(neighbor) = neighbor(addition, listed).filter(|_| is_listed) else { return };
        let line = |passage: u32| page.facts.passages[passage as usize].line;
        let near = listed
            .values()
            .map(|it| it.passage)
            .filter(|&it| line(it).abs_diff(line(neighbor.passage)) <= LONGEST / 2);
        let (first, last) = match group {
            Group::Block(_) => (
                near.clone().min().unwrap_or(neighbor.passage),
                near.max().unwrap_or(neighbor.passage),
            ),
            Group::Signature(_) => (neighbor.passage, neighbor.passage),
            // The new section belongs between the end of this one and the next heading.
            Group::Headings(_) => {
                let end = page.end_of_section(neighbor.passage);
                let first = (neighbor.passage..end)
                    .find(|&it| line(end) - line(it) <= LONGEST / 2)
                    .unwrap_or(end);
                (first, (end + 1).min(page.facts.passages.len() as u32 - 1))
            }
        };
        let (cause, message) = match group {
            Group::Signature(_) => {
                (Cause::Signature, format!("it shows a signature without {}", describe(new)))
            }
            _ => (
                Cause::Incomplete,
                format!(
                    "it lists {} of {size} like it, but not {}, which is new",
                    listed.len(),
                    describe(new)
                ),
            ),
        };
        let reason = Reason::new(cause, &new.name, page.span(neighbor.range()), message);
        page.report_over(first, last, Reason { new: Some(addition.new.code()), ..reason });
    }
}

/// The entry that the new one should follow: in the alphabet if the page sorts so, else in the code.
fn neighbor<'p>(
    addition: &Addition<'_>,
    listed: &BTreeMap<usize, &'p Mention>,
) -> Option<&'p Mention> {
    let mut on_page: Vec<_> = listed.values().copied().collect();
    on_page.sort_by_key(|it| it.start);
    let rises = on_page.windows(2).filter(|it| fold(&it[0].name) <= fold(&it[1].name)).count();
    let new = addition.new.definition;
    let before = match on_page.len() > 4 && is_most(rises + 1, on_page.len()) {
        true => on_page
            .iter()
            .filter(|it| fold(&it.name) < fold(&new.name))
            .max_by_key(|it| fold(&it.name)),
        false => listed
            .iter()
            .rfind(|it| addition.others[*it.0].definition.line <= new.line)
            .map(|it| it.1),
    };
    before.or(on_page.first()).copied()
}

fn is_most(part: usize, whole: usize) -> bool {
    5 * part >= 4 * whole
}

/// Whether a page has a name, in any spelling.
fn has(page: &Page<'_>, name: &str) -> bool {
    let index = Index::new([(name, ())]);
    vocabulary(page.db, page.file).may_have(name)
        && page.facts.mentions.iter().any(|it| index.get(it).next().is_some())
}

fn may_list(words: &Vocabulary, addition: &Addition<'_>) -> bool {
    let (new, others) = (addition.new.definition, &addition.others);
    (others.len() >= 3 || new.kind == Kind::Parameter && words.may_have(new.owner_name()))
        && is_most(
            others.iter().filter(|it| words.may_have(&it.definition.name)).count(),
            others.len(),
        )
}

impl Rule for Sets<'_, '_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.additions.iter().any(|it| may_list(words, it))
    }

    fn apply(&self, page: &mut Page<'_>) {
        let words = vocabulary(page.db, page.file);
        for addition in self.additions.iter().filter(|it| may_list(words, it)) {
            for (group, listed) in self.groups(page, addition) {
                self.judge(page, addition, group, &listed);
            }
        }
    }
}
