//! `renumber`: documents that took one identifier on different branches get one each.

mod mentions;
mod rivals;

use std::collections::BTreeMap;
use std::ops::Range;

use headwater_engine::claims::{claim_path, claimant, claims};
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::graph::{holders, shared_ids};
use headwater_engine::lineage::Lineage;
use headwater_engine::page::{body, fields, outline};
use headwater_engine::taxonomy::{IdPattern, Piece, Placement, Role};
use headwater_engine::{Db, Fault, Id, Source, corpus, path};
use serde::Serialize;

use super::mv;
use super::number::{next_number, number_in_name};
use super::rewrite::Rewrite;
use rivals::Rivals;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Renumbering {
    pub documents: Vec<Renumbered>,
    pub rewrite: Rewrite,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Renumbered {
    pub old_id: String,
    pub new_id: String,
    pub old_path: String,
    pub new_path: String,
    #[serde(skip)]
    numbers: (u64, u64),
}

/// Renumbers one document, or else each that came later to a shared identifier. This runs git, so
/// no query may call it.
pub fn propose(db: &dyn Db, document: Option<&str>) -> Result<Renumbering, Fault> {
    let lineage = Lineage::open(db.root())?;
    let chosen = document.map(|it| chosen(db, it)).transpose()?;
    let is_wanted = |id: &&Id| chosen.is_none_or(|it| outline(db, it).id.as_ref() == Some(id));
    let (mut all, mut taken) = (Renumbering::default(), BTreeMap::new());
    let markdown = mv::markdown_files(db);
    for id in shared_ids(db).iter().filter(is_wanted) {
        let rivals = Rivals::of(db, &lineage, id)?;
        let (scheme, pattern, number) = numbering(db, rivals.pages[0], id)?;
        let keeper = if chosen.is_some() { None } else { Some(rivals.first()?) };
        let (going, staying): (Vec<_>, Vec<_>) = rivals
            .pages
            .iter()
            .partition(|&&it| chosen.map_or(Some(it) != keeper, |one| it == one));
        let mut renumbered = BTreeMap::<_, Renumbered>::new();
        for page in going {
            numbering(db, page, id)?;
            let renumber = |new| Renumbered::new(db, page, id, &pattern, (number, new));
            let own = own_number(db, page).and_then(|it| renumber(it).ok()).filter(|own| {
                let mut others = all.documents.iter().chain(renumbered.values());
                own.is_free(db, scheme) && others.all(|it| it.new_id != own.new_id)
            });
            let document = match own {
                Some(own) => own,
                None => {
                    let kind = outline(db, page).kind.as_deref().unwrap_or_default();
                    let free = next_number(db, kind)?;
                    renumber(
                        *taken
                            .entry(scheme)
                            .and_modify(|it| *it = free.max(*it + 1))
                            .or_insert(free),
                    )?
                }
            };
            document.rewrite_own(db, page, scheme, &mut all.rewrite)?;
            renumbered.insert(page, document);
        }
        if let [keeper] = staying[..] {
            claim(db, scheme, id, keeper, keeper.path(db), &mut all.rewrite);
        }
        mentions::follow(&rivals, &renumbered, &markdown, &mut all.rewrite)?;
        all.documents.extend(renumbered.into_values());
    }
    if !all.documents.is_empty() {
        mv::follow(db, &mut all.rewrite);
    }
    Ok(all)
}

fn chosen(db: &dyn Db, written: &str) -> Result<Source, Fault> {
    let page = corpus::page_at(db, &mv::existing(db, written)?);
    let is_shared =
        |it: &Source| outline(db, *it).id.as_ref().is_some_and(|id| holders(db, id).len() > 1);
    page.filter(is_shared).ok_or_else(|| {
        let message = format!("`{written}` shares no identifier with another document");
        Fault::new(message, "leave it as it is, or rename its file with `headwater mv`")
    })
}

/// The number in the name of its file. A copy often has a new one there, and the old `id` inside.
fn own_number(db: &dyn Db, page: Source) -> Option<u64> {
    let Placement::Shelf(_, shelf) = db.taxonomy().placement(page.path(db)) else { return None };
    number_in_name(shelf, "seq", page.path(db))
}

/// The scheme of a page, its pattern, and the number in the identifier.
fn numbering<'db>(
    db: &'db dyn Db,
    page: Source,
    id: &str,
) -> Result<(&'db str, IdPattern, u64), Fault> {
    let found = outline(db, page).kind.as_deref().and_then(|kind| {
        let (name, scheme) = db.taxonomy().scheme_of(kind)?;
        let pattern = scheme.id_pattern().ok()?;
        pattern.number_in(id).map(|number| (name, pattern, number))
    });
    found.ok_or_else(|| {
        let message =
            format!("`{id}` is shared, but is no numbered identifier of this document's kind");
        Fault::new(message, "give one of its holders another `id` by hand").in_file(page.path(db))
    })
}

/// Writes the whole claim, so that the markers of a conflict go too.
fn claim(db: &dyn Db, scheme: &str, id: &str, page: Source, holder: &str, rewrite: &mut Rewrite) {
    let Some(path) = claim_path(scheme, id) else { return };
    let old = Source::at(db, &path).text(db).ok();
    let is_needed = outline(db, page).kind.as_ref().is_some_and(|it| db.taxonomy().needs_claim(it));
    if old.map_or(is_needed, |it| it.trim() != holder) {
        rewrite.edit(&path, TextEdit::new(0..old.map_or(0, str::len), format!("{holder}\n")));
    }
}

impl Renumbered {
    fn new(
        db: &dyn Db,
        page: Source,
        id: &str,
        pattern: &IdPattern,
        numbers: (u64, u64),
    ) -> Result<Renumbered, Fault> {
        let old_path = page.path(db).to_owned();
        let before = pattern.pieces.iter().map_while(|it| match it {
            Piece::Literal(text) => Some(text.len()),
            _ => None,
        });
        let (start, rest) = id.split_at(before.sum());
        let new_id = start.to_owned() + &with_number(rest, numbers);
        if pattern.number_in(&new_id) != Some(numbers.1) || !pattern.matches(&new_id) {
            let message = format!("`{pattern}` has no room for the number {}", numbers.1);
            return Err(Fault::new(message, "widen `{seq}` in the scheme").in_file(old_path));
        }
        let name = path::file_name(&old_path);
        let name = if name.contains(id) {
            name.replacen(id, &new_id, 1)
        } else {
            with_number(name, numbers)
        };
        let new_path = path::join(path::parent(&old_path), &name);
        Ok(Renumbered { old_id: id.to_owned(), new_id, old_path, new_path, numbers })
    }

    /// Whether no other file holds or claims the new identifier.
    fn is_free(&self, db: &dyn Db, scheme: &str) -> bool {
        let mut claims = claims(db).iter().filter(|it| it.scheme == scheme && it.id == self.new_id);
        holders(db, &self.new_id).is_empty()
            && claims.all(|it| claimant(db, it.file) == self.old_path)
    }

    /// The identifier, the file name, the claim, and the number in the title and the first heading.
    fn rewrite_own(
        &self,
        db: &dyn Db,
        page: Source,
        scheme: &str,
        rewrite: &mut Rewrite,
    ) -> Result<(), Fault> {
        if self.new_path != self.old_path {
            rewrite.renames.push(mv::rename(db, &self.old_path, &self.new_path)?);
        }
        claim(db, scheme, &self.new_id, page, &self.new_path, rewrite);
        rewrite.new_ids.insert(page, self.new_id.clone());
        let field = |key| fields(db, page)?.get(key);
        let follows_path = outline(db, page).is_id_implied && self.new_path != self.old_path;
        if !follows_path && !field("id").is_some_and(|it| rewrite.set(db, page, it, &self.new_id)) {
            let fault = Fault::new("the `id` cannot be edited safely", "write it as plain text");
            return Err(fault.in_file(&self.old_path));
        }
        let text = page.text(db).unwrap_or_default();
        let title = db.taxonomy().key_of(Role::Name).and_then(field).map(|it| it.span);
        let heading = body(db, page).headings.first().filter(|it| it.level == 1).map(|it| it.span);
        for span in title.into_iter().chain(heading) {
            if let Some(edit) = self.label(text, span.range()) {
                rewrite.edit(&self.old_path, edit);
            }
        }
        Ok(())
    }

    /// Renumbers a label such as `3. Title`, `ADR-3` or `decision 0003`, but not `Allow 3 loans`.
    fn label(&self, text: &str, within: Range<usize>) -> Option<TextEdit> {
        const NOUNS: [&str; 6] = ["adr", "decision", "record", "rfc", "proposal", "no"];
        let words = &text[within.clone()];
        let TextEdit { range, replacement } = number_edit(words, self.numbers)?;
        let (before, after) = (&words[..range.start], &words[range.end..]);
        let noun = before.trim_matches(|c: char| !c.is_alphanumeric());
        let is_set_off = after.is_empty()
            || [". ", ":", ")", "]", " -", " –", " —"].iter().any(|it| after.starts_with(it));
        let is_label = words[range.clone()].starts_with('0')
            || (noun.is_empty() && is_set_off)
            || NOUNS.iter().any(|it| noun.eq_ignore_ascii_case(it))
            || (!noun.is_empty() && self.old_id.split('-').any(|it| noun.eq_ignore_ascii_case(it)));
        (is_label && !words.contains(&self.old_id)).then(|| {
            TextEdit::new(within.start + range.start..within.start + range.end, replacement)
        })
    }
}

fn with_number(text: &str, numbers: (u64, u64)) -> String {
    edit::apply(text, &number_edit(text, numbers))
}

/// Replaces the first run of digits, in its width, if that is the old number.
fn number_edit(text: &str, (old, new): (u64, u64)) -> Option<TextEdit> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let width = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let range = start..start + width;
    (text[range.clone()].parse() == Ok(old)).then(|| TextEdit::new(range, format!("{new:0width$}")))
}
