//! Links whose page or target moves, spelled again in the style that they had.

use headwater_engine::edit::TextEdit;
use headwater_engine::files::entry_kind;
use headwater_engine::page::Link;
use headwater_engine::site::{self, Lack, Resolution, Target};
use headwater_engine::{Db, Source, Span};

use crate::author::rewrite::Rewrite;
use crate::spelling::path_edit;

pub(super) fn follow(db: &dyn Db, file: Source, rewrite: &mut Rewrite) {
    let page = file.path(db);
    let Ok(text) = file.text(db) else {
        let message = "this file cannot be read as text, so its links stay as they are";
        return rewrite.warn(page, Span::WHOLE_FILE, message, "look at them by hand");
    };
    for link in site::links(db, file).iter().chain(site::definitions(db, file)) {
        let Some(target) = target(db, file, link) else { continue };
        let new = rewrite.after(&target.path);
        if new != target.path
            && target.site.is_some_and(|it| it.get(db).loses(&target.path, &new))
            && !link.is_include()
        {
            let message = format!("`{new}` lies outside the site, so a build cannot follow this");
            rewrite.warn(page, link.span, message, "link to its full address, or remove this");
        }
        let Some(way) = site::respell(db, page, link, &target, |it| rewrite.after(it)) else {
            continue;
        };
        let Some(edit) = path_edit(text, link, &way) else {
            let message = "this link is spelled in a way that cannot be edited safely";
            rewrite.warn(page, link.span, message, format!("point it to `{way}`"));
            continue;
        };
        // A link whose text is its path gets the new path there too.
        let shown = [(link.written_path(), &way), (&*target.path, &new)];
        if let Some((_, new)) = shown.iter().find(|(old, _)| *old == link.text)
            && link.span.range().contains(&edit.range.start)
            && !new.contains(['[', ']', '`', '<', '|'])
            && let Some(at) = text[link.span.start as usize..edit.range.start].find(&link.text)
        {
            let at = link.span.start as usize + at;
            rewrite.edit(page, TextEdit::new(at..at + link.text.len(), *new));
        }
        rewrite.edit(page, edit);
    }
}

/// What a link has to follow. A dead one has nothing, unless its file is ignored by git or merely
/// lacks its extension.
fn target(db: &dyn Db, file: Source, link: &Link) -> Option<Target> {
    match site::resolve(db, file, link) {
        Resolution::Missing(mut target, Lack::File) => {
            let paths = [target.path.clone(), format!("{}.md", target.path)];
            target.path = paths.into_iter().find(|it| entry_kind(db, it).is_some())?;
            Some(target)
        }
        other => other.target().cloned(),
    }
}
