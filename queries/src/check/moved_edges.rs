//! Edges to what was moved without `headwater mv`, as by git or an editor. No query may ask this.

use std::collections::BTreeMap;

use headwater_engine::changes::Difference;
use headwater_engine::corpus::page_at;
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::files::{EntryKind, is_missing, walk};
use headwater_engine::graph::{Half, Target, Unbound, outgoing};
use headwater_engine::manifest::changed_pages;
use headwater_engine::page::{
    VERIFIED_REVISION, classify, declared_entries, fields, fields_or_empty, implied_id, outline,
};
use headwater_engine::readings::read_by;
use headwater_engine::revision::{reach, stamp_ahead};
use headwater_engine::symbol::Symbol;
use headwater_engine::yaml::Node;
use headwater_engine::{Database, Db, Logged, Source, Span, Tree, git, glob, path};

use super::{Finding, Fix, Rule};

/// An entry that binds to nothing.
pub(super) struct DeadEdge<'db> {
    half: Half,
    why: &'db Unbound,
}

/// The files of the last commit.
pub(super) fn head(db: &dyn Db) -> Option<Database> {
    git::top(db.root())?;
    Some(db.beside(Tree::revision(db.root(), "HEAD").logged()?))
}

/// The new identifier of each page whose path gave it one, and that has moved since a commit.
pub(super) fn renamed_ids(head: &dyn Db, db: &dyn Db) -> BTreeMap<String, String> {
    let rename = |(to, how): (String, Difference)| {
        let (Difference::Renamed(from), page) = (how, page_at(db, &to)?) else { return None };
        let new = outline(db, page).id.as_deref().filter(|_| outline(db, page).is_id_implied)?;
        let kind = classify(db.taxonomy(), &from, fields_or_empty(db, page)).ok()?;
        Some((implied_id(db.taxonomy(), kind, &from), new.to_owned()))
    };
    changed_pages(head, db).logged().into_iter().flatten().filter_map(rename).collect()
}

impl<'db> DeadEdge<'db> {
    pub(super) fn of(db: &'db dyn Db, finding: &Finding) -> Option<Self> {
        if finding.rule != Rule::TargetUnresolved || finding.escape.is_some() {
            return None;
        }
        let half =
            outgoing(db, page_at(db, &finding.path)?).find(|it| it.span(db) == finding.span)?;
        let Target::Unbound(why) = half.target(db) else { return None };
        Some(DeadEdge { half, why })
    }

    pub(super) fn is_to_document(&self) -> bool {
        *self.why == Unbound::UnknownId
    }

    /// The path that is gone: a file, or the folder at which a glob starts.
    fn lost(&self, db: &dyn Db) -> Option<&'db str> {
        match self.why {
            Unbound::Missing(path) => Some(path),
            Unbound::MatchesNothing(it) => {
                Some(glob::literal_prefix(it)).filter(|it| is_missing(db, it))
            }
            _ => None,
        }
    }

    /// The files that tell where it went, since git follows no folder.
    pub(super) fn witnesses(&self, db: &dyn Db, head: &dyn Db) -> Vec<String> {
        const ENOUGH: usize = 8;
        let Some(lost) = self.lost(db) else { return Vec::new() };
        let committed =
            walk(head, lost, |_, _| true).into_iter().filter(|it| it.1 == EntryKind::File);
        let read = read_by(db, self.half.writer).paths().filter(|it| path::is_under(it, lost));
        let inside = committed.map(|it| it.0).chain(read.map(str::to_owned));
        inside.take(ENOUGH).chain([lost.to_owned()]).collect()
    }

    /// Points the finding at the new identifier.
    pub(super) fn follow_id(
        &self,
        db: &dyn Db,
        ids: &BTreeMap<String, String>,
        finding: &mut Finding,
    ) -> Option<()> {
        let new = ids.get(self.half.entry(db).identifier(db.taxonomy())?)?;
        finding.remedy = format!("it has moved, so write `{new}`");
        finding.fix = Some(Fix::Replace { span: finding.span, with: edit::scalar(new) });
        Some(())
    }

    /// Points the finding at the new path. `moves` has the new paths of files, by their old ones.
    pub(super) fn follow_path(
        &self,
        db: &dyn Db,
        moves: &BTreeMap<String, String>,
        finding: &mut Finding,
    ) -> Option<()> {
        let (from, page) = (self.lost(db)?, self.half.writer);
        let moved = moves.iter().filter(|it| it.0 == from || path::is_under(it.0, from));
        let mut places = moved.map(|(old, new)| new.strip_suffix(&old[from.len()..]));
        let to = places.next()?.filter(|&first| places.all(|it| it == Some(first)))?;

        let item =
            declared_entries(db.taxonomy(), fields(db, page)?).entries.get(self.half.index)?.1;
        let mut targets = item.get("to").unwrap_or(item).one_or_many().iter();
        let (node, old, symbol) = targets.find_map(|node| {
            let (written, symbol) = Symbol::split(node.scalar()?);
            let old = path::normalize(written).ok()?;
            (old == from || path::is_under(&old, from)).then_some((node, old, symbol))
        })?;
        let pattern = [to, &old[from.len()..]].concat();
        let new = symbol.map_or(pattern.clone(), |it| format!("{pattern}#{it}"));
        let spelled = if new.contains([',', '[', ']', '{', '}']) {
            headwater_engine::yaml::quote(&new)
        } else {
            edit::scalar(&new)
        };
        let mut edits = vec![TextEdit::new(node.span.range(), spelled)];
        edits.extend(self.renewed_stamp(db, item, &pattern, (from, to)));
        edits.sort_by_key(|it| it.range.start);

        let text = page.text(db).ok()?;
        let TextEdit { range, replacement } = TextEdit::between(text, &edit::apply(text, &edits));
        let span = Span { start: range.start as u32, end: range.end as u32, ..node.span };
        finding.remedy = format!("it has moved to `{to}`, so write `{new}`");
        finding.fix =
            Some(Fix::Retarget { span, with: replacement, from: from.into(), to: to.into() });
        Some(())
    }

    /// A stamp covers the paths too. If it fits the files under their old ones, nothing else changed.
    fn renewed_stamp(
        &self,
        db: &dyn Db,
        item: &Node,
        pattern: &String,
        (from, to): (&str, &str),
    ) -> Option<TextEdit> {
        let (node, entry) = (item.get(VERIFIED_REVISION)?, self.half.entry(db));
        let symbols = Vec::from_iter(entry.symbols.iter().map(|it| Symbol::new(pattern, &it.name)));
        let stamp = |start: &str| {
            let file = |it: &String| ([start, &it[to.len()..]].concat(), Source::at(db, it), None);
            stamp_ahead(db, reach(db, pattern).iter().map(file).collect(), &symbols).to_string()
        };
        (node.scalar()?.trim() == stamp(from)).then(|| TextEdit::new(node.span.range(), stamp(to)))
    }
}
