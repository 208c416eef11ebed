//! Where the path of a link is written, for the edits that change it.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::markdown::{OPTIONS, WrittenLink, is_external};
use super::{Link, LinkForm, front_matter, links};
use crate::{Db, Key, Lines, Source};

/// The bytes of a link's path, without query and fragment. Those of a reference link are in its
/// definition. `None` if the path is spelled with character references.
pub fn link_path_range(db: &dyn Db, file: Source, link: &Link) -> Option<std::ops::Range<usize>> {
    let ranges = path_ranges(db, file);
    let [_, start, end] = ranges[ranges.binary_search_by_key(&link.span.start, |it| it[0]).ok()?];
    Some(start as usize..end as usize)
}

/// Where each link starts, and where its path starts and ends. Sorted. It is stored, so that a page
/// with a mendable link is not parsed again by every check.
#[salsa::tracked(returns(deref))]
fn path_ranges(db: &dyn Db, file: Source) -> Vec<[u32; 3]> {
    Key::bytes(db, file).and_path().get_or_compute(|| {
        let (text, starts) = (file.text(db).unwrap_or_default(), destination_starts(db, file));
        let range = |link: &Link| {
            let at = link.span.start as usize;
            let start = match link.form {
                LinkForm::Html => at,
                _ => starts[starts.binary_search_by_key(&at, |it| it.0).ok()?].1,
            };
            let range = path_at(text, start, link)?;
            Some([at, range.start, range.end].map(|it| it as u32))
        };
        let mut ranges: Vec<_> = links(db, file).iter().filter_map(range).collect();
        ranges.sort_unstable();
        ranges
    })
}

/// Each reference definition as a link, whether or not it is used, with the bytes of its path.
pub fn definitions(db: &dyn Db, file: Source) -> Vec<(Link, Option<std::ops::Range<usize>>)> {
    let Some(text) = file.text(db).ok().filter(|it| it.contains("]:")) else { return Vec::new() };
    let (offset, lines) = (front_matter(db, file).body_start(text), Lines::new(text));
    let parser = Parser::new_ext(&text[offset..], OPTIONS);
    let local = parser.reference_definitions().iter().filter(|(_, it)| !is_external(&it.dest));
    let links = local.map(|(_, it)| {
        let span = lines.span(offset + it.span.start..offset + it.span.end);
        let (destination, form) = (it.dest.to_string(), LinkForm::Plain);
        let written = WrittenLink { destination, text: String::new(), form, span };
        let link = Link::new(file.path(db), &written);
        let start = start_after(text, span.start as usize, "]:");
        let range = start.and_then(|start| path_at(text, start, &link));
        (link, range)
    });
    links.collect()
}

/// Where a destination starts that follows the next `opener`.
fn start_after(text: &str, from: usize, opener: &str) -> Option<usize> {
    let rest = text[from..].split_once(opener)?.1.trim_start();
    Some(text.len() - rest.strip_prefix('<').unwrap_or(rest).len())
}

fn path_at(text: &str, start: usize, link: &Link) -> Option<std::ops::Range<usize>> {
    let rest = link.written_path().chars().try_fold(text.get(start..)?, |rest, c| {
        rest.strip_prefix(c).or_else(|| rest.strip_prefix('\\')?.strip_prefix(c))
    })?;
    Some(start..text.len() - rest.len())
}

/// Where each link or image starts, and where its destination does. Sorted.
fn destination_starts(db: &dyn Db, file: Source) -> Vec<(usize, usize)> {
    let text = file.text(db).unwrap_or_default();
    let offset = front_matter(db, file).body_start(text);
    let body = &text[offset..];
    let after = |from: usize, opener: &str| start_after(text, offset + from, opener);

    let mut events = Parser::new_ext(body, OPTIONS).into_offset_iter();
    let (mut starts, mut open, mut label_end) = (Vec::new(), Vec::new(), 0);
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                open.push((link_type, id));
                label_end = range.start;
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let destination = open.pop().and_then(|(link_type, id)| match link_type {
                    LinkType::Inline => after(label_end, "]("),
                    _ => after(events.reference_definitions().get(&id)?.span.start, "]:"),
                });
                starts.extend(destination.map(|it| (offset + range.start, it)));
            }
            _ => {}
        }
        label_end = range.end;
    }
    starts.sort_unstable();
    starts
}
