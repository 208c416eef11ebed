//! Binds the target of each entry to a node or to files.

use super::{holders, node};
use crate::claims::is_claimed;
use crate::comments::Syntax;
use crate::corpus::page_at;
use crate::files::{EntryKind, entry_kind, is_ignored_in_every_clone, is_missing, is_unavailable};
use crate::matches::glob_binds;
use crate::page::{Entry, outline};
use crate::path::{self, Outside};
use crate::symbol::Symbol;
use crate::taxonomy::{Anchor, End, Stage};
use crate::{Db, Key, Source, glob};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Node(Source),
    Anchor(AnchorTarget),
    Unbound(Unbound),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnchorTarget {
    pub kind: String,
    pub resolver: Resolver,
    /// Normalized, sorted and distinct.
    pub patterns: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolver {
    SourceTree,
    CommentScan,
}

/// Why an entry binds to nothing. A text is the normalized path at error, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unbound {
    UnknownId,
    /// The identifier is held by this page, which has no kind.
    UntypedHolder(Source),
    /// The path of this node was written, where its identifier has to be.
    PathOfNode(Source),
    /// The path is as written.
    Outside(String, Outside),
    Missing(String),
    StartsWithWildcard(String),
    MatchesNothing(String),
    NoSymbol(Symbol),
    NotCited(String),
    /// A comment can cite only an identifier that has a claim.
    Unclaimed,
    UnknownResolver(String),
    SeveralAnchorKinds,
}

/// The target of each entry of a page, in order.
#[salsa::tracked(returns(deref))]
pub fn targets(db: &dyn Db, page: Source) -> Vec<Target> {
    let outline = outline(db, page);
    let writer = outline.id.as_deref().unwrap_or_default();
    outline.entries.iter().map(|it| bind(db, writer, it).unwrap_or_else(Target::Unbound)).collect()
}

fn bind(db: &dyn Db, writer: &str, entry: &Entry) -> Result<Target, Unbound> {
    let taxonomy = db.taxonomy();
    if let Some(id) = entry.identifier(taxonomy) {
        // A new record may claim to supersede one that says it is in force. Only the two together do.
        let retires = entry.is_implied
            && entry.end == End::From
            && entry.declaration(taxonomy).sets_state().is_some();
        let agrees =
            |it: &Source| !retires || outline(db, *it).stage(taxonomy) == Some(Stage::Terminal);
        if let Some(node) = node(db, id).filter(agrees) {
            return Ok(Target::Node(node));
        }
        if let Some(&page) = holders(db, id).first() {
            return Err(Unbound::UntypedHolder(page));
        }
        let page = path::normalize(id).ok().and_then(|path| page_at(db, &path));
        if let Some(page) = page.filter(|&it| outline(db, it).is_node()) {
            return Err(Unbound::PathOfNode(page));
        }
    }

    let anchors =
        entry.far_kinds(taxonomy).iter().filter_map(|it| taxonomy.anchors.get_key_value(it));
    let (mut bound, mut refusal) = (None, None);
    for (kind, anchor) in anchors {
        match bind_anchor(db, writer, entry, kind, anchor) {
            Ok(_) if bound.is_some() => return Err(Unbound::SeveralAnchorKinds),
            Ok(target) => bound = Some(Target::Anchor(target)),
            Err(why) => refusal = refusal.or(Some(why)),
        }
    }
    bound.ok_or(refusal.unwrap_or(Unbound::UnknownId))
}

fn bind_anchor(
    db: &dyn Db,
    writer: &str,
    entry: &Entry,
    kind: &str,
    anchor: &Anchor,
) -> Result<AnchorTarget, Unbound> {
    let resolver = match anchor.resolver.as_str() {
        "source-tree" => Resolver::SourceTree,
        "comment-scan" => Resolver::CommentScan,
        other => return Err(Unbound::UnknownResolver(other.to_owned())),
    };
    let accept = |written: &String| {
        let path =
            path::normalize(written).map_err(|why| Unbound::Outside(written.clone(), why))?;
        match resolver {
            Resolver::SourceTree => accept_in_tree(db, path),
            Resolver::CommentScan => accept_citation(db, writer, anchor, path),
        }
    };
    let mut patterns = entry.targets.iter().map(accept).collect::<Result<Vec<_>, _>>()?;
    if let Some(symbol) = entry.symbols.iter().find(|it| it.is_missing(db)) {
        return Err(Unbound::NoSymbol(symbol.clone()));
    }
    patterns.sort();
    patterns.dedup();
    Ok(AnchorTarget { kind: kind.to_owned(), resolver, patterns })
}

fn accept_in_tree(db: &dyn Db, path: String) -> Result<String, Unbound> {
    if !glob::has_wildcard(&path) {
        // What a build makes is in some clones and not in others, and has to bind in all.
        let binds = !is_missing(db, &path) || is_ignored_in_every_clone(db, &path);
        if binds { Ok(path) } else { Err(Unbound::Missing(path)) }
    } else if glob::literal_prefix(&path).is_empty() {
        Err(Unbound::StartsWithWildcard(path))
    } else if glob_binds(db, &path) {
        Ok(path)
    } else {
        Err(Unbound::MatchesNothing(path))
    }
}

fn accept_citation(
    db: &dyn Db,
    id: &str,
    anchor: &Anchor,
    path: String,
) -> Result<String, Unbound> {
    if is_unavailable(db, &path) {
        return Ok(path);
    }
    if is_missing(db, &path) || !entry_kind(db, &path).is_some_and(EntryKind::is_file) {
        return Err(Unbound::Missing(path));
    }
    let is_cited = anchor.pattern.as_ref().is_none_or(|prefix| id.starts_with(prefix))
        && cited_in_comments(db, Source::at(db, &path)).iter().any(|token| token == id);
    if !is_cited {
        return Err(Unbound::NotCited(path));
    }
    let mut schemes = db.taxonomy().identifier_schemes.keys();
    if schemes.any(|scheme| is_claimed(db, scheme, id)) {
        Ok(path)
    } else {
        Err(Unbound::Unclaimed)
    }
}

/// The distinct tokens in comments that start with the pattern of some `comment-scan` anchor.
#[salsa::tracked(returns(deref))]
fn cited_in_comments(db: &dyn Db, file: Source) -> Vec<String> {
    Key::bytes(db, file).and_taxonomy().get_or_compute(|| {
        let anchors = db.taxonomy().anchors.values().filter(|it| it.resolver == "comment-scan");
        let prefixes: Vec<_> =
            anchors.map(|it| it.pattern.as_deref().unwrap_or_default()).collect();
        let code = file.text(db).unwrap_or_default();
        let mut tokens: Vec<_> = (Syntax::RUST.comments(code).into_iter())
            .flat_map(|it| code[it].split(|c: char| !c.is_ascii_alphanumeric() && c != '-'))
            .filter(|token| prefixes.iter().any(|prefix| token.starts_with(prefix)))
            .collect();
        tokens.sort_unstable();
        tokens.dedup();
        tokens.into_iter().map(str::to_owned).collect()
    })
}

impl Target {
    pub fn node(&self) -> Option<Source> {
        match self {
            Target::Node(page) => Some(*page),
            _ => None,
        }
    }

    /// The patterns of a target that has a revision.
    pub fn tree_patterns(&self) -> Option<&[String]> {
        match self {
            Target::Anchor(it) if it.resolver == Resolver::SourceTree => Some(&it.patterns),
            _ => None,
        }
    }
}
