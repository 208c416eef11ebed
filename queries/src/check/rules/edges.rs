//! Entries that make no edge, bind to nothing, or lead back to their own page.

use headwater_engine::files::nearest_path;
use headwater_engine::graph::{Half, Target, Unbound, nearest_id, outgoing};
use headwater_engine::page::{declared_entries, outline};
use headwater_engine::taxonomy::{End, Family};
use headwater_engine::{Db, glob};
use rustc_hash::FxHashSet;

use super::{Document, Finding, Rule, label};
use crate::meant::broken_holder;
use crate::wording::offer;

pub(super) fn check_declarations(document: &Document<'_>, found: &mut Vec<Finding>) {
    let has_id = document.fields.get("id").is_some_and(|it| it.scalar().is_some());
    if has_id && document.taxonomy.is_endpoint(document.kind) {
        let faults = declared_entries(document.taxonomy, document.fields).faults;
        found.extend(
            faults
                .iter()
                .map(|it| Finding::from_fault(Rule::DeclarationUnusable, document.path(), it)),
        );
    }
}

pub(super) fn check_cardinality(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { db, taxonomy, page, .. } = *document;
    let mut seen = FxHashSet::default();
    for half in outgoing(db, page) {
        let entry = half.entry(db);
        let takes_one = entry.declaration(taxonomy).cardinality.as_deref() == Some("one");
        if takes_one && entry.end == End::From && !entry.is_implied && !seen.insert(&entry.relation)
        {
            let message = format!("`{}` takes one target, and this is another", entry.relation);
            let remedy = "keep one of them, or declare `cardinality: many`";
            found.push(document.finding(Rule::CardinalityExceeded, half.span(db), message, remedy));
        }
    }
}

pub(super) fn check_target(db: &dyn Db, half: Half, found: &mut Vec<Finding>) {
    let (path, entry, target) = (half.writer.path(db), half.entry(db), half.target(db));
    // A retired record is history, and the code that it spoke of may go.
    let is_history = |why: &Unbound| {
        matches!(
            why,
            Unbound::Missing(_)
                | Unbound::MatchesNothing(_)
                | Unbound::NoSymbol(_)
                | Unbound::NotCited(_)
        ) && entry.identifier(db.taxonomy()).is_none()
            && outline(db, half.writer).is_retired(db.taxonomy())
    };
    if let Target::Unbound(why) = target
        && !is_history(why)
    {
        let (message, remedy) = describe(db, half, why);
        found.push(Finding::new(Rule::TargetUnresolved, path, half.span(db), message, remedy));
    }
    let is_itself =
        target.node() == Some(half.writer) || target.tree_patterns().is_some_and(|it| it == [path]);
    if is_itself && entry.declaration(db.taxonomy()).family != Family::Association {
        let message = format!("this document names itself under `{}`", entry.key(db.taxonomy()));
        let remedy = "name the target that was meant, or remove the entry";
        found.push(Finding::new(Rule::TargetIsSource, path, half.span(db), message, remedy));
    }
}

fn describe(db: &dyn Db, half: Half, why: &Unbound) -> (String, String) {
    let entry = half.entry(db);
    let (written, writer) = (entry.written_target(), label(db, half.writer));
    let near_id = || entry.identifier(db.taxonomy()).and_then(|it| nearest_id(db, it));
    match why {
        _ if written.trim().is_empty() => (
            format!("an entry under `{}` is empty", entry.key(db.taxonomy())),
            "name a target, or remove it".to_owned(),
        ),
        _ if written.starts_with('!') => (
            format!("`{written}` is read as a path"),
            "to leave files out, list them under `exclude:` beside the edge's `to:`".to_owned(),
        ),
        Unbound::UnknownId | Unbound::Missing(_) if let Some(it) = broken_holder(db, &written) => {
            it
        }
        Unbound::UnknownId => (
            format!("no document has the identifier `{written}`"),
            offer(near_id(), "use the `id` of an existing document, or remove the entry"),
        ),
        Unbound::UntypedHolder(page) => (
            format!("`{written}` is held by {}, which has no kind", page.path(db)),
            "move that file onto a shelf, or give it a kind of its shelf".to_owned(),
        ),
        Unbound::PathOfNode(page) => (
            format!("`{written}` is a document, and a relation names one by its identifier"),
            format!("write `{}`", label(db, *page)),
        ),
        Unbound::Outside(path, why) => {
            (format!("`{path}` {why}"), "write the path from the repository root".to_owned())
        }
        Unbound::Missing(path) => (
            match entry.identifier(db.taxonomy()) {
                Some(_) => format!("`{path}` is neither an identifier nor a path that exists"),
                None => format!("`{path}` does not exist"),
            },
            offer(
                near_id().or_else(|| nearest_path(db, path)),
                "write the path that it has now, or remove the entry",
            ),
        ),
        Unbound::StartsWithWildcard(pattern) => (
            format!("`{pattern}` starts with a wildcard"),
            "start it with a folder, as in `src/**`".to_owned(),
        ),
        Unbound::MatchesNothing(pattern) => {
            let folder = glob::literal_prefix(pattern);
            let near = nearest_path(db, folder).filter(|it| *it != folder);
            let near = near.map(|near| pattern.replacen(folder, near, 1));
            let otherwise = "`*` and `?` match within one name, `**` across folders, and nothing else is special";
            (format!("`{pattern}` matches no file"), offer(near.as_deref(), otherwise))
        }
        Unbound::NoSymbol(symbol) => (
            format!("`{}` defines no `{}`", symbol.path, symbol.name),
            offer(
                headwater_engine::suggest::nearest(
                    &symbol.name,
                    symbol.alternatives(db).iter().map(String::as_str),
                ),
                "write the name that it has now, or remove the entry",
            ),
        ),
        Unbound::NotCited(path) => (
            format!("no comment in `{path}` cites `{writer}`"),
            format!("add a comment such as `// {writer}` there, or remove the entry"),
        ),
        Unbound::Unclaimed => (
            format!("a comment can cite `{writer}` only once it has a claim"),
            "create its claim file under `.headwater/ids/`".to_owned(),
        ),
        Unbound::UnknownResolver(name) => (
            format!("`{written}` needs the resolver `{name}`, which this engine lacks"),
            "give the anchor the resolver `source-tree` or `comment-scan`".to_owned(),
        ),
        Unbound::SeveralAnchorKinds => (
            format!("more than one anchor kind accepts `{written}`"),
            format!("leave one anchor kind at that end of `{}`", entry.relation),
        ),
    }
}
