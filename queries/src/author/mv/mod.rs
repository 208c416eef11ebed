//! `mv`: a rename, and the edits that keep whatever named the old path true.

mod anchors;
mod heading;
mod identifiers;
mod links;
mod placement;

use headwater_engine::OWN_FOLDER;
use headwater_engine::claims::{claimant, claims};
use headwater_engine::corpus::{page_at, pages};
use headwater_engine::edit::TextEdit;
use headwater_engine::files::{EntryKind, entry_kind, nearest_path, walk};
use headwater_engine::graph::holders;
use headwater_engine::page::Heading;
use headwater_engine::plan::Rename;
use headwater_engine::taxonomy::LOCK_PATH;
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Db, Fault, Lines, Source, glob, path, site};

pub use heading::title_range;

use super::rewrite::Rewrite;
use crate::check::HELD_PATH;
use crate::wording::offer;
use crate::{meant, target};

/// `old` is an identifier or a path from the root. `new` is a free path, or a folder to move into.
/// With `#anchor` after `old`, it is the new title of that heading.
pub fn propose(db: &dyn Db, old: &str, new: &str) -> Result<Rewrite, Fault> {
    let Some((page, anchor)) = heading_operand(db, old) else {
        return propose_all(db, &[(old.to_owned(), new.to_owned())]);
    };
    let page = Source::at(db, &page);
    retitle(db, page, &heading::heading_named(db, page, anchor)?, new)
}

/// The page and the anchor that an operand names, unless it names a file with a `#`.
pub fn heading_operand<'a>(db: &dyn Db, written: &'a str) -> Option<(String, &'a str)> {
    let (page, anchor) = written.rsplit_once('#').filter(|_| existing(db, written).is_err())?;
    Some((existing(db, page).ok().filter(|it| path::is_markdown(it))?, anchor))
}

/// Gives a heading a new title, and each link to it the new anchor.
pub fn retitle(
    db: &dyn Db,
    page: Source,
    heading: &Heading,
    title: &str,
) -> Result<Rewrite, Fault> {
    let mut rewrite = heading::retitle(db, page, heading, title, &markdown_files(db))?;
    anchors::follow(db, &mut rewrite);
    Ok(rewrite)
}

/// Several moves at once, so that links between what moves stay right.
pub fn propose_all(db: &dyn Db, moves: &[(String, String)]) -> Result<Rewrite, Fault> {
    let mut rewrite = Rewrite::default();
    for (old, new) in moves {
        let from = existing(db, old)?;
        rewrite.renames.push(rename(db, &from, &destination(db, &from, new)?)?);
    }
    identifiers::follow(db, &markdown_files(db), &mut rewrite);
    for claim in claims(db) {
        let path = claimant(db, claim.file);
        let keeps_id = page_at(db, path).is_none_or(|it| !rewrite.new_ids.contains_key(&it));
        if let Some(holder) = rewrite.moved(path).filter(|_| keeps_id) {
            let line = Lines::new(claim.file.text(db).unwrap_or_default()).range(1);
            rewrite.edit(claim.file.path(db), TextEdit::new(line, holder));
        }
    }
    follow(db, &mut rewrite);
    Ok(rewrite)
}

/// Makes links, anchors and stamps follow the renames. Stamps cover edits, so this comes last.
pub(super) fn follow(db: &dyn Db, rewrite: &mut Rewrite) {
    for file in markdown_files(db).into_iter().chain(site::navigation_files(db)) {
        links::follow(db, file, rewrite);
    }
    follow_tasks(db, rewrite);
    placement::warn(db, rewrite);
    anchors::follow(db, rewrite);
}

/// An adoption task holds findings by their paths, which lie outside the lock's digest.
fn follow_tasks(db: &dyn Db, rewrite: &mut Rewrite) {
    let tasks = db.lock().adoption.iter().filter_map(|it| it.get("tasks"));
    let pairs = tasks.flat_map(Node::one_or_many).filter_map(|it| it.get("pairs"));
    for path in pairs.flat_map(Node::one_or_many).filter_map(|it| it.get("path")) {
        if let Some(new) = path.text().and_then(|it| rewrite.moved(it)) {
            rewrite.set(db, Source::at(db, LOCK_PATH), path, &new);
        }
    }
    let file = Source::at(db, HELD_PATH);
    let held = file.text(db).ok().and_then(|it| yaml::parse(it).ok());
    let findings = held.iter().flat_map(Node::members).flat_map(|it| it.value.one_or_many());
    for path in findings.filter_map(|it| it.get("path")) {
        if let Some(new) = path.text().and_then(|it| rewrite.moved(it)) {
            rewrite.set(db, file, path, &new);
        }
    }
}

/// The pages, and all other Markdown that git does not ignore. Packages are not ours to edit.
pub(super) fn markdown_files(db: &dyn Db) -> Vec<Source> {
    let found = walk(db, "", |path, kind| match kind {
        EntryKind::Folder => path != OWN_FOLDER,
        EntryKind::File => path::is_markdown(path),
        _ => false,
    });
    let mut paths: Vec<_> = found.iter().map(|(path, _)| path.as_str()).collect();
    paths.extend(pages(db).iter().map(|it| it.path(db)));
    paths.sort_unstable();
    paths.dedup();
    Source::all(db, &paths)
}

/// The path of what an operand names.
pub(super) fn existing(db: &dyn Db, written: &str) -> Result<String, Fault> {
    match holders(db, written.trim()) {
        [] => {}
        [page] => return Ok(page.path(db).to_owned()),
        several => {
            let paths: Vec<_> = several.iter().map(|it| it.path(db)).collect();
            let remedy = format!("name one by its path: {}", paths.join(", "));
            return Err(Fault::new(format!("several documents hold `{written}`"), remedy));
        }
    }
    let path = inside(db, written)?;
    if !path.is_empty() && entry_kind(db, &path).is_some() {
        return Ok(path);
    }
    let near = nearest_path(db, &path).filter(|it| !it.is_empty());
    let near = near.or_else(|| meant::identifier(db, written.trim()));
    let remedy = offer(near, "give an identifier, or a path inside the repository");
    Err(Fault::new(format!("`{written}` names no document, file or folder to move"), remedy))
}

fn inside(db: &dyn Db, written: &str) -> Result<String, Fault> {
    match target::normalize(db, written) {
        Ok(path) => Ok(path),
        Err(path::Outside::Empty) if !written.trim().is_empty() => Ok(String::new()),
        Err(why) => {
            Err(Fault::new(format!("`{written}` {why}"), "name a path inside the repository"))
        }
    }
}

fn destination(db: &dyn Db, from: &str, written: &str) -> Result<String, Fault> {
    let to = inside(db, written)?;
    let is_folder = |path| entry_kind(db, path).is_some_and(EntryKind::is_folder);
    let goes_into = is_folder(&to) || (written.ends_with(['/', '\\']) && !is_folder(from));
    let to = if goes_into && to != from { path::join(&to, path::file_name(from)) } else { to };
    if to == from {
        Err(Fault::new(format!("`{from}` is there already"), "choose another path"))
    } else if page_at(db, from).is_some() && !path::file_name(&to).contains('.') {
        let message = format!("`{to}` has no extension, so it would be no document");
        Err(Fault::new(message, format!("did you mean `{to}.md`, or the folder `{to}/`?")))
    } else {
        Ok(to)
    }
}

/// A rename that overwrites nothing and stays inside the repository.
pub(super) fn rename(db: &dyn Db, from: &str, to: &str) -> Result<Rename, Fault> {
    let refuse = |message| Err(Fault::new(message, "choose another path"));
    for path in [from, to] {
        let is_reserved =
            |it: &str| [".git", OWN_FOLDER].iter().any(|name| it.eq_ignore_ascii_case(name));
        if path.split('/').any(is_reserved) {
            return refuse(format!("`{path}` belongs to git or to Headwater"));
        }
        for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
            match entry_kind(db, folder) {
                None | Some(EntryKind::Folder) => {}
                Some(EntryKind::LinkToFolder) => {
                    return refuse(format!(
                        "`{folder}` is a symbolic link, which may lead anywhere"
                    ));
                }
                Some(_) => return refuse(format!("`{folder}` is no folder")),
            }
        }
    }
    if entry_kind(db, to).is_some() {
        refuse(format!("`{to}` exists already, and is never overwritten"))
    } else if path::is_under(to, from) {
        refuse(format!("`{from}` cannot move into itself"))
    } else if glob::has_wildcard(to) || to.contains(char::is_control) {
        refuse(format!("{to:?} has a wildcard or a control character, so no anchor could name it"))
    } else {
        Ok(Rename::new(db, from, to))
    }
}
