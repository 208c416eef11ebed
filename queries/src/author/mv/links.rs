//! Links whose page or target moves, spelled again in the style that they had.

use std::ops::Range;

use headwater_engine::edit::TextEdit;
use headwater_engine::files::entry_kind;
use headwater_engine::page::{Link, LinkForm, definitions, link_path_range, links};
use headwater_engine::{Db, Source, Span, path};

use crate::author::rewrite::Rewrite;
use crate::markdown;

pub(super) fn follow(db: &dyn Db, file: Source, rewrite: &mut Rewrite) {
    let page = file.path(db);
    let Ok(text) = file.text(db) else {
        let message = "this file cannot be read as text, so its links stay as they are";
        return rewrite.warn(page, Span::WHOLE_FILE, message, "look at them by hand");
    };
    let new_page = rewrite.after(page);
    let mut mend = |link: &Link, place: &dyn Fn() -> Option<Range<usize>>| {
        let Some(target) = new_target(db, link, page, &new_page, rewrite) else { return };
        let way = way(link.written_path(), &new_page, &target);
        let Some(range) = place() else {
            let message = "this link is spelled in a way that cannot be edited safely";
            return rewrite.warn(page, link.span, message, format!("point it to `{way}`"));
        };
        let is_angled = link.form != LinkForm::Html && text[..range.start].ends_with('<');
        // A text that shows the path would else show the old one.
        let shown = [(Some(link.written_path()), &way), (link.path.as_deref(), &target)];
        if let Some((_, new)) = shown.iter().find(|(old, _)| *old == Some(&link.text))
            && link.span.range().contains(&range.start)
            && !new.contains(['[', ']', '`', '<', '|'])
            && let Some(at) = text[link.span.start as usize..range.start].find(&link.text)
        {
            let at = link.span.start as usize + at;
            rewrite.edit(page, TextEdit::new(at..at + link.text.len(), *new));
        }
        rewrite.edit(page, TextEdit::new(range, encode(&way, link, is_angled)));
    };
    for link in links(db, file) {
        mend(link, &|| link_path_range(db, file, link));
    }
    for (link, range) in definitions(db, file) {
        mend(&link, &|| range.clone());
    }
}

/// The path that a link has to name afterwards, unless its present words will do.
fn new_target(
    db: &dyn Db,
    link: &Link,
    page: &str,
    new_page: &str,
    rewrite: &Rewrite,
) -> Option<String> {
    let exists = |path: &str| entry_kind(db, path).is_some();
    let old = link.target(db)?;
    let new = if exists(old) {
        rewrite.after(old)
    } else {
        // Site generators take a link without its extension. Any other dead link has no target to follow.
        let page = Some(format!("{old}.md")).filter(|it| exists(it))?;
        let page = rewrite.after(&page);
        page.strip_suffix(".md").unwrap_or(&page).to_owned()
    };
    if link.written_path().trim().is_empty() || (new == old && page == new_page) {
        return None;
    }
    let then = link.seen_from(new_page);
    (![then.path, then.undecoded_path].iter().flatten().any(|it| *it == new)).then_some(new)
}

fn way(written: &str, page: &str, target: &str) -> String {
    let mut way = match path::relative(path::parent(page), target) {
        _ if written.starts_with('/') => format!("/{target}"),
        way if way.starts_with("../") => way,
        way if written.starts_with("./") || way.is_empty() => format!("./{way}"),
        way => way,
    };
    if written.ends_with('/') && !way.ends_with('/') {
        way.push('/');
    }
    way
}

/// Percent-encodes what would end or change the link, and what the link had encoded before.
fn encode(way: &str, link: &Link, is_angled: bool) -> String {
    let written = link.written_path();
    let encodes_letters = written.is_ascii()
        && ["%C", "%D", "%E", "%F"].iter().any(|it| written.to_uppercase().contains(it));
    let must_encode = |c: char| match c {
        '%' | '#' | '?' | '<' | '>' | '"' | '&' | '|' | ':' | '`' => true,
        '\'' => link.form == LinkForm::Html,
        ' ' => !is_angled || written.contains("%20"),
        '(' | ')' => !is_angled,
        _ => c.is_whitespace() || (encodes_letters && !c.is_ascii()),
    };
    markdown::percent_encoded(way, must_encode)
}
