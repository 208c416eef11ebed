//! Which edges of which documents the operands of `verify` mean.

use headwater_engine::graph::{self, Half, Target, anchored};
use headwater_engine::page::{VERIFIED_REVISION, is_excluded, outline};
use headwater_engine::readings::{Standing, standing};
use headwater_engine::symbol::Symbol;
use headwater_engine::{Db, Fault, Source, glob, path, suggest};

use crate::author::revise::Document;
use crate::target::{Located, from_root, locate};

pub(super) struct Selection<'db> {
    pub(super) document: Document<'db>,
    pub(super) halves: Vec<Half>,
    /// Whether the document itself was named, and no edge of it.
    pub(super) is_whole: bool,
}

pub(super) fn select<'db>(
    db: &'db dyn Db,
    operands: &[String],
) -> Result<Vec<Selection<'db>>, Fault> {
    let (mut documents, mut targets) = (Vec::<Document<'_>>::new(), Vec::new());
    for operand in operands {
        // A document may govern another, which is then its target.
        let is_target = documents.len() == 1
            && operands.len() == 2
            && !matching(db, &stampable(db, documents[0].page), operand).is_empty();
        match Document::named(db, operand) {
            Ok(document) if !is_target => {
                documents.extend(
                    documents.iter().all(|it| it.page != document.page).then_some(document),
                );
            }
            Err(fault) if !is_target && !is_path(db, operand, !documents.is_empty()) => {
                return Err(fault);
            }
            _ => targets.push(operand.as_str()),
        }
    }

    let mut halves = Vec::new();
    for document in &documents {
        if outline(db, document.page).is_retired(db.taxonomy()) {
            let message = format!("`{}` is retired, and governs nothing", document.id);
            return Err(Fault::new(message, "verify the document that took its place"));
        }
        halves.extend(stampable(db, document.page));
    }
    if documents.is_empty() {
        halves.extend(anchored(db).iter().filter(|&&it| takes_stamp(db, it)));
    } else if targets.is_empty() {
        let whole = |document: Document<'db>| Selection {
            document,
            halves: stampable(db, document.page),
            is_whole: true,
        };
        return Ok(documents.into_iter().map(whole).collect());
    }

    let mut chosen = Vec::new();
    for target in &targets {
        from_root(db, Symbol::split(target).0)?;
        let count = chosen.len();
        chosen.extend(
            halves.chunk_by(|a, b| a.writer == b.writer).flat_map(|it| matching(db, it, target)),
        );
        if chosen.len() == count {
            return Err(no_edge(db, &documents, &halves, target));
        }
    }
    if targets.is_empty() {
        chosen
            .extend(halves.iter().filter(|&&it| matches!(standing(db, it), Standing::Suspect(_))));
    }
    chosen.sort_by_key(|it| (it.writer.path(db), it.index));
    chosen.dedup();
    let selection = |halves: &[Half]| {
        let document = Document::named(db, halves[0].writer.path(db))?;
        Ok(Selection { document, halves: halves.to_vec(), is_whole: false })
    };
    chosen.chunk_by(|a, b| a.writer == b.writer).map(selection).collect()
}

/// Whether an operand that is no document can mean code. A mistyped identifier must not.
fn is_path(db: &dyn Db, operand: &str, follows_document: bool) -> bool {
    let file = Symbol::split(operand).0;
    let looks_like_one = file.contains(['/', '\\', '.', '*']) && !path::is_markdown(file);
    looks_like_one
        || matches!(locate(db, file), Ok(Located::Code(_)))
        || follows_document && file.contains('/')
}

fn stampable(db: &dyn Db, page: Source) -> Vec<Half> {
    graph::outgoing(db, page).filter(|&it| takes_stamp(db, it)).collect()
}

fn takes_stamp(db: &dyn Db, half: Half) -> bool {
    let (entry, taxonomy) = (half.entry(db), db.taxonomy());
    let to_files = half.target(db).tree_patterns().is_some()
        || matches!(half.target(db), Target::Unbound(_)) && entry.identifier(taxonomy).is_none();
    to_files
        && (entry.governs(taxonomy)
            || entry.verified_revision.is_some()
            || entry.declaration(taxonomy).attributes.contains_key(VERIFIED_REVISION))
}

/// The halves that list the target or, if none does, those that reach it or lie inside it.
fn matching(db: &dyn Db, halves: &[Half], operand: &str) -> Vec<Half> {
    let (target, symbol) = Symbol::split(operand);
    let Ok(target) = from_root(db, target) else { return Vec::new() };
    let having = |test: &dyn Fn(&str) -> bool| {
        let passes = |half: &Half| {
            let entry = half.entry(db);
            entry.targets.iter().any(|it| path::normalize(it).is_ok_and(|it| test(&it)))
                && symbol.is_none_or(|name| entry.symbols.iter().any(|it| it.name == name))
                && !is_excluded(&entry.excluded, &target)
        };
        Some(Vec::from_iter(halves.iter().copied().filter(passes))).filter(|it| !it.is_empty())
    };
    having(&|it| it == target || it.strip_suffix("/**") == Some(&target))
        .or_else(|| having(&|it| glob::matches(it, &target) || path::is_under(it, &target)))
        .unwrap_or_default()
}

fn no_edge(db: &dyn Db, documents: &[Document<'_>], halves: &[Half], target: &str) -> Fault {
    let written = halves.iter().flat_map(|it| &it.entry(db).targets).map(String::as_str);
    let remedy = match documents.is_empty() || halves.is_empty() {
        true => "declare one with `headwater link`".to_owned(),
        false => suggest::one_of(target, written),
    };
    match documents {
        [only] => Fault::new(format!("`{}` has no edge to `{target}`", only.id), remedy),
        _ => Fault::new(format!("no document has an edge to `{target}`"), remedy),
    }
}
