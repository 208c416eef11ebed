//! The report of `explain --only`: a few lines on each path, and none if there is nothing to say.

use std::collections::BTreeSet;

use headwater_engine::shell_word;
use headwater_queries::explain::{Governs, Related, Touched};

use crate::{Palette, count, generated, one_line, pointer, route};

/// The most entries of one list.
const LISTED: usize = 20;

/// What to say of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Governing,
    Impact,
    Suspect,
    Free,
}

impl Aspect {
    pub const ALL: &[Aspect] = &[Aspect::Governing, Aspect::Impact, Aspect::Suspect, Aspect::Free];
}

/// One line for each path where a document is still to be written.
pub fn free(paths: &[Touched<'_>]) -> String {
    let line = |it: &Touched<'_>| {
        let kinds = it.free_for()?;
        let kind = if let [only] = &kinds[..] { only } else { "KIND" };
        Some(one_line(&format!(
            "`{}` would be a new document. Run `headwater new {kind} --title TITLE`, which fills \
             in its identifier, facets and sections, then edit that file. `headwater taxonomy \
             kinds` lists the kinds, and `headwater mv` moves a document.",
            it.path()
        )))
    };
    bounded(paths.iter().filter_map(line))
}

/// Whether a document, an edge or a path is still to be told of. It is asked once for each.
pub type IsNews<'a> = &'a dyn Fn(&str) -> bool;

pub fn text(
    paths: &[Touched<'_>],
    aspects: &[Aspect],
    is_news: IsNews<'_>,
    palette: Palette,
) -> String {
    let mut lines = Vec::new();
    if aspects.contains(&Aspect::Suspect) {
        lines.extend(suspect(paths).into_iter().filter(|it| is_news(it)));
    }
    for it in paths {
        if aspects.contains(&Aspect::Impact) {
            lines.extend(impact(it, is_news, palette));
        } else if aspects.contains(&Aspect::Governing) {
            lines.extend(governing(it, is_news, palette));
        }
    }
    bounded(lines)
}

fn governing(it: &Touched<'_>, is_news: IsNews<'_>, palette: Palette) -> Vec<String> {
    let governors = it.governors();
    let pointers = governors.iter().filter(|it| is_news(&it.path));
    list(it, "is governed by", pointers.map(|it| pointer::text(it, palette)).collect())
}

fn impact(it: &Touched<'_>, is_news: IsNews<'_>, palette: Palette) -> Vec<String> {
    if let Some(command) = it.rebuilt_by() {
        return vec![generated::rebuild(it.path(), command)];
    }
    let related = it.related();
    let inbound = related.iter().filter(|it| it.is_inbound && it.governs != Governs::OtherEnd);
    let inbound: BTreeSet<_> =
        inbound.filter_map(|it| Some(pointer::text(it.pointer.as_ref()?, palette))).collect();
    let mut rest = Vec::from_iter(it.ungoverned().iter().flat_map(route::ungoverned));
    rest.extend(list(it, "governs", governed(&related)));
    rest.extend(list(it, "is pointed at by", inbound.into_iter().collect()));
    let mut lines = governing(it, is_news, palette);
    if !rest.is_empty() && is_news(&rest.concat()) {
        lines.extend(rest);
    }
    lines
}

/// Each path, or past the bound each pattern with its count.
fn governed(related: &[Related]) -> Vec<String> {
    let edges = related.iter().filter(|it| !it.is_inbound && it.governs == Governs::ThisDocument);
    let members = edges.filter_map(|it| it.reach.as_ref()).flat_map(|it| &it.members);
    let is_few = members.clone().map(|(_, paths)| paths.len()).sum::<usize>() <= LISTED;
    let mut entries = BTreeSet::new();
    for (pattern, paths) in members {
        if is_few || paths.len() == 1 {
            entries.extend(paths.iter().cloned());
        } else {
            entries.insert(format!("{pattern} ({})", count(paths.len(), "file")));
        }
    }
    entries.iter().map(|it| one_line(it)).collect()
}

fn suspect(paths: &[Touched<'_>]) -> BTreeSet<String> {
    let edges = paths.iter().flat_map(Touched::suspects);
    let line = |(document, target): (String, String)| {
        one_line(&format!(
            "The edge from {document} to {target} is suspect, and `headwater check` reports it. \
             Once the document is true of the code, run `headwater verify {}`.",
            shell_word(&document)
        ))
    };
    edges.map(|(document, it)| line((document, it.target))).collect()
}

fn list(subject: &Touched<'_>, verb: &str, entries: Vec<String>) -> Vec<String> {
    let title = (!entries.is_empty()).then(|| format!("{} {verb}:", one_line(subject.path())));
    let more = (entries.len() > LISTED).then(|| format!("and {} more", entries.len() - LISTED));
    let entries = entries.into_iter().take(LISTED).chain(more).map(|it| format!("  {it}"));
    title.into_iter().chain(entries).collect()
}

fn bounded(lines: impl IntoIterator<Item = String>) -> String {
    let text = lines.into_iter().map(|it| it + "\n").collect();
    crate::bounded(text, crate::HOOK_BYTES, "`headwater explain PATH` has all of it")
}
