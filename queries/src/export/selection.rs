//! What a profile lets out. This is the one place where a filter is applied: an export reads it,
//! and all else reads the view that is made from it.

use std::borrow::Cow;

use headwater_engine::corpus::pages;
use headwater_engine::graph::{Half, Target, outgoing};
use headwater_engine::page::{
    FrontMatter, declared_entries, fields, fields_or_empty, front_matter, outline,
};
use headwater_engine::taxonomy::{Profile, Role, Tombstone};
use headwater_engine::yaml::{self, Member, Node, Value};
use headwater_engine::{Db, Fault, Source};
use indexmap::IndexMap;

use super::filter;
use super::names::Names;

pub(super) struct Selection<'a> {
    db: &'a dyn Db,
    profile: &'a Profile,
    /// Every page that has a kind, by path.
    pub(super) documents: Vec<Source>,
    /// Each with its rule, by path.
    pub(super) withheld: IndexMap<Source, String>,
    pub(super) names: Names,
}

impl<'a> Selection<'a> {
    pub(super) fn new(db: &'a dyn Db, profile: &'a Profile) -> Result<Selection<'a>, Fault> {
        filter::validate(db, &profile.filter)?;
        let (mut documents, mut withheld) = (Vec::new(), IndexMap::new());
        let mut names = Names::default();
        for &page in pages(db) {
            let outline = outline(db, page);
            documents.extend(outline.kind.is_some().then_some(page));
            if profile.filter.is_empty() {
                continue;
            }
            let is_judged = outline.kind.is_some() || fields(db, page).is_some();
            let by_prose = || profile.filter.withholds(&with_implied_state(db, page)?);
            let clause = profile.filter.withholds(fields_or_empty(db, page)).or_else(by_prose);
            let clause = clause.filter(|_| is_judged);
            // Front matter that does not load may be the very one that says `secret`.
            let is_broken = matches!(front_matter(db, page), FrontMatter::Broken(_));
            names.add(page.path(db), outline.id.as_deref(), clause.is_none() && !is_broken);
            if let Some(clause) = clause.filter(|_| outline.kind.is_some()) {
                withheld.insert(page, format!("{}.{clause}", profile.name));
            }
        }
        Ok(Selection { db, profile, documents, withheld, names })
    }

    pub(super) fn is_filtered(&self) -> bool {
        !self.profile.filter.is_empty()
    }

    /// Whether a reader may learn how much is withheld.
    pub(super) fn is_counted(&self) -> bool {
        self.is_filtered() && self.profile.tombstone == Tombstone::Counted
    }

    pub(super) fn kept(&self) -> impl Iterator<Item = Source> {
        self.documents.iter().copied().filter(|it| !self.withheld.contains_key(it))
    }

    pub(super) fn kept_halves(&self) -> impl Iterator<Item = Half> {
        self.kept().flat_map(|it| outgoing(self.db, it)).filter(|&it| self.keeps(it))
    }

    /// The rule that withholds either end of a half.
    pub(super) fn rule_of(&self, half: Half) -> Option<&String> {
        let target = || self.withheld.get(&half.target(self.db).node()?);
        self.withheld.get(&half.writer).or_else(target)
    }

    pub(super) fn keeps(&self, half: Half) -> bool {
        let is_named = |text: &String| self.names.is_withheld_in(text);
        !self.is_filtered()
            || (self.rule_of(half).is_none()
                // What binds to nothing may be the misspelt name of a withheld document.
                && !matches!(half.target(self.db), Target::Unbound(_))
                && !half.entry(self.db).targets.iter().any(is_named))
    }

    /// The front matter of a kept document, less each value that tells of a withheld one.
    pub(super) fn fields(&self, page: Source) -> Cow<'a, Node> {
        let all = fields_or_empty(self.db, page);
        if !self.is_filtered() {
            return Cow::Borrowed(all);
        }
        let members = all.members().iter().filter_map(|it| match it.key.as_str() {
            "relations" => Some(with_value(it, self.relations(page, all)?)),
            _ => self.member(it),
        });
        Cow::Owned(Node { value: Value::Map(members.collect()), span: all.span })
    }

    /// Built up from the kept halves, so that attributes and whatever is no edge stay behind.
    fn relations(&self, page: Source, all: &Node) -> Option<Node> {
        let taxonomy = self.db.taxonomy();
        let items = declared_entries(taxonomy, all).entries;
        let mut by_key = IndexMap::<_, Vec<_>>::new();
        for half in outgoing(self.db, page).filter(|&it| self.keeps(it)) {
            // An edge that the prose implies has no item.
            let Some(&(_, item)) = items.get(half.index) else { continue };
            let target = item.get("to").unwrap_or(item).clone();
            by_key.entry(half.entry(self.db).key(taxonomy)).or_default().push(target);
        }
        let node = |value| Node { value, span: all.span };
        let members: Vec<_> = (by_key.into_iter())
            .map(|(key, targets)| Member {
                key: key.to_owned(),
                key_span: all.span,
                value: node(Value::List(targets)),
            })
            .collect();
        (!members.is_empty()).then(|| node(Value::Map(members)))
    }

    fn member(&self, member: &Member) -> Option<Member> {
        let value = self.value(&member.value).filter(|_| !self.names.is_withheld_in(&member.key));
        Some(with_value(member, value?))
    }

    /// A list or a mapping that loses all it had goes too, because the gap would tell.
    fn value(&self, node: &Node) -> Option<Node> {
        let value = match &node.value {
            Value::Scalar { text, .. } => {
                (!self.names.is_withheld_in(text)).then(|| node.value.clone())
            }
            Value::List(items) => remains(items, |it| self.value(it)).map(Value::List),
            Value::Map(members) => remains(members, |it| self.member(it)).map(Value::Map),
        };
        Some(Node { value: value?, span: node.span })
    }
}

/// The front matter with the page's state added, if only the prose gives that.
fn with_implied_state(db: &dyn Db, page: Source) -> Option<Node> {
    let (all, key) = (fields_or_empty(db, page), db.taxonomy().key_of(Role::State)?);
    let state = outline(db, page).state.as_deref().filter(|_| all.get(key).is_none())?;
    let value = yaml::parse(&yaml::quote(state)).ok()?;
    let member = Member { key: key.to_owned(), key_span: all.span, value };
    let members = all.members().iter().cloned().chain([member]);
    Some(Node { value: Value::Map(members.collect()), span: all.span })
}

fn remains<T>(items: &[T], keep: impl Fn(&T) -> Option<T>) -> Option<Vec<T>> {
    let kept: Vec<_> = items.iter().filter_map(keep).collect();
    (items.is_empty() || !kept.is_empty()).then_some(kept)
}

fn with_value(member: &Member, value: Node) -> Member {
    Member { key: member.key.clone(), key_span: member.key_span, value }
}
