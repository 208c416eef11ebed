//! What the text under the cursor names.

use std::ops::Range;

use headwater_engine::corpus::page_at;
use headwater_engine::graph::{Target, holders, outgoing};
use headwater_engine::page::{Heading, fields};
use headwater_engine::site::{self, SiteId};
use headwater_engine::{Db, Source, Span, path};

use crate::view::Cursor;

pub(crate) struct Mention {
    pub(crate) range: Range<usize>,
    /// From the root. That of an anchor may be a glob.
    pub(crate) path: String,
    pub(crate) form: Form,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Form {
    Identifier,
    /// The site is the one by whose rules the fragment is read.
    Link {
        fragment: Option<String>,
        site: Option<SiteId>,
    },
    Anchor,
}

pub(crate) fn at(db: &dyn Db, cursor: &Cursor<'_>) -> Option<Mention> {
    link(db, cursor).or_else(|| entry(db, cursor)).or_else(|| identifier(db, cursor))
}

pub(crate) fn is_in_identifier(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn link(db: &dyn Db, cursor: &Cursor<'_>) -> Option<Mention> {
    let all = site::links(db, cursor.file).iter().chain(site::definitions(db, cursor.file));
    // An image may lie inside a link.
    let around = all.filter(|it| it.span.range().contains(&cursor.offset));
    let link = around.min_by_key(|it| it.span.range().len())?;
    let resolution = site::resolve(db, cursor.file, link);
    let target = resolution.target()?;
    let form = Form::Link { fragment: link.fragment(), site: target.site };
    Some(Mention { range: link.span.range(), path: target.path.clone(), form })
}

impl Mention {
    /// The heading that its fragment names.
    pub(crate) fn heading(&self, db: &dyn Db) -> Option<Heading> {
        let Form::Link { fragment: Some(fragment), site } = &self.form else { return None };
        let text =
            path::is_markdown(&self.path).then(|| Source::at(db, &self.path).text(db))?.ok()?;
        let mut headings = site::heading_anchors(db, *site, &self.path, text).into_iter();
        Some(headings.find(|it| it.1.to_lowercase() == fragment.to_lowercase())?.0)
    }
}

fn entry(db: &dyn Db, cursor: &Cursor<'_>) -> Option<Mention> {
    let touches = |span: Span| (span.start..=span.end).contains(&(cursor.offset as u32));
    let page = page_at(db, cursor.file.path(db))?;
    let half = outgoing(db, page).find(|it| touches(it.span(db)))?;
    match half.target(db) {
        Target::Node(node) => {
            let (range, path) = (half.span(db).range(), node.path(db).to_owned());
            Some(Mention { range, path, form: Form::Identifier })
        }
        // One entry may list several paths.
        Target::Anchor(_) => {
            let relations = fields(db, page)?.get("relations")?.members();
            let items = relations.iter().flat_map(|it| it.value.one_or_many());
            let mut paths = items.flat_map(|it| it.get("to").unwrap_or(it).one_or_many());
            let node = paths.find(|it| touches(it.span))?;
            let path = path::normalize(node.scalar()?).ok()?;
            Some(Mention { range: node.span.range(), path, form: Form::Anchor })
        }
        Target::Unbound(_) => None,
    }
}

fn identifier(db: &dyn Db, cursor: &Cursor<'_>) -> Option<Mention> {
    let (before, after) = cursor.halves();
    let start = cursor.offset - (before.len() - before.trim_end_matches(is_in_identifier).len());
    let end = cursor.offset + (after.len() - after.trim_start_matches(is_in_identifier).len());
    let is_punctuation = |c: char| !c.is_alphanumeric();
    let word = cursor.positions.lines.source()[start..end].trim_start_matches(is_punctuation);
    let (start, id) = (end - word.len(), word.trim_end_matches(is_punctuation));
    let path = holders(db, id).first()?.path(db).to_owned();
    Some(Mention { range: start..start + id.len(), path, form: Form::Identifier })
}
