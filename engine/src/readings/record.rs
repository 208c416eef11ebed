//! Plans new readings.

use std::collections::{BTreeMap, BTreeSet};

use super::content;
use super::format::{Content, Reading};
use super::scope::{Item, Scope, file_of};
use super::standing::{Departed, versions};
use super::{Read, files_of, folder_of, is_expected, name_of, read_by, reading};
use crate::files::entry_kind;
use crate::page::outline;
use crate::plan::Plan;
use crate::{Db, Digest, Source};

/// Of more files at once only the bytes are recorded, since parsing them would take minutes.
const MOST_PARSED: usize = 5000;

/// One reading of a page, while it is gathered.
pub struct Recording<'db> {
    db: &'db dyn Db,
    page: Source,
    read: &'db Read,
    files: BTreeMap<String, Option<Content>>,
    replaces: BTreeSet<String>,
}

impl<'db> Recording<'db> {
    pub fn new(db: &'db dyn Db, page: Source) -> Self {
        let read = read_by(db, page);
        Recording { db, page, read, files: BTreeMap::new(), replaces: BTreeSet::new() }
    }

    /// Adds what is news among the files of an edge.
    pub fn add(&mut self, scope: Scope<'_>) {
        let (db, read) = (self.db, self.read);
        let is_on_record = |item: &Item| {
            let seen = read.files.get(&item.key).filter(|it| it.len() == 1);
            seen.is_some_and(|it| item.unread_parts(db, &versions(it)).is_empty())
        };
        let mut news = scope.items(db);
        news.retain(|it| !is_on_record(it));
        let parses = news.len() <= MOST_PARSED;
        db.fork().warm(if parses { &news } else { &[] }, |db, it| _ = it.parts(db));
        let mut departed = std::cell::LazyCell::new(|| Departed::of(db, read));
        for item in news {
            let old_key = (!read.files.contains_key(&item.key)).then(|| departed.take(db, &item));
            self.files.extend(old_key.flatten().map(|it| (it.to_owned(), None)));
            let parts = if parses { item.parts(db) } else { "" }.to_owned();
            self.files.insert(item.key, Some(Content { digest: item.digest, parts }));
        }
        for (key, seen) in scope.lines(read).filter(|it| entry_kind(db, file_of(it.0)).is_none()) {
            self.files.extend((!versions(seen).is_empty()).then(|| (key.clone(), None)));
        }
    }

    /// For a file that no reading knows of, though one on another branch may.
    pub fn add_removal(&mut self, path: &str) {
        self.files.entry(path.to_owned()).or_default();
    }

    /// Has a stamp in the page count no longer, even if the files go back to what it covers.
    pub fn replace_stamp(&mut self, stamp: &str) {
        let stamp = stamp.trim();
        let is_news = !stamp.is_empty() && !self.read.replaced_stamps.contains(stamp);
        self.replaces.extend(is_news.then(|| stamp.to_owned()));
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.replaces.is_empty()
    }

    pub fn write(self, plan: &mut Plan) {
        let (db, page) = (self.db, self.page);
        let Some(id) = outline(db, page).id.as_deref() else { return };
        self.write_as(plan, id, page.path(db), db.today());
    }

    fn write_as(self, plan: &mut Plan, id: &str, path: &str, date: jiff::civil::Date) {
        let seen = self.files.keys().filter_map(|it| self.read.files.get(it)).flatten();
        let after: BTreeSet<_> = seen.map(|it| name_of(self.db, it.reading).to_owned()).collect();
        let reading = Reading {
            document: path.to_owned(),
            after: after.into_iter().collect(),
            replaces: self.replaces.into_iter().collect(),
            files: self.files.into_iter().collect(),
        };
        // Two branches that record the same thing write the same file, which is no conflict.
        let text = reading.to_string();
        let path = format!("{}/{date}-{}.txt", folder_of(id), content::short(Digest::of(&text)));
        if entry_kind(self.db, &path).is_none() {
            plan.change(&path, None, Some(text));
        }
    }
}

/// Keeps the readings of a page true when files move, or when it gets another identifier and path.
/// `after` gives the new path of a file that moves or is edited, and its new text if it has one.
pub fn carry(
    db: &dyn Db,
    plan: &mut Plan,
    page: Source,
    new_name: Option<(&str, &str)>,
    after: impl Fn(&str) -> Option<(String, Option<String>)>,
) {
    let mut recording = Recording::new(db, page);
    let (read, Some(id)) = (recording.read, outline(db, page).id.as_deref()) else { return };
    for (key, seen) in read.files.iter().filter(|it| is_expected(it.1)) {
        let (path, versions) = (file_of(key), versions(seen));
        let Some((new_path, text)) = after(path).or(new_name.map(|_| (path.to_owned(), None)))
        else {
            continue;
        };
        let now = Item::of_file(db, Source::at(db, path)).filter(|_| key == path);
        let content = match (now.filter(|it| it.unread_parts(db, &versions).is_empty()), text) {
            (None, _) => versions[0].clone(),
            (Some(it), None) => Content { parts: it.parts(db).to_owned(), digest: it.digest },
            (Some(_), Some(text)) => {
                let digest = content::short(Digest::of(text.replace("\r\n", "\n")));
                Content { digest, parts: String::new() }
            }
        };
        recording.files.entry(key.clone()).or_default();
        recording.files.insert(new_path + &key[path.len()..], Some(content));
    }
    recording.replaces.extend(new_name.into_iter().flat_map(|_| read.replaced_stamps.clone()));
    // Nobody has read anything, so the date stays.
    if let Some(date) = read.latest.filter(|_| new_name.is_some() || !recording.is_empty()) {
        let (id, path) = new_name.unwrap_or((id, page.path(db)));
        recording.write_as(plan, id, path, date);
    }
}

/// Removes the readings that a page has made at its present path.
pub fn forget(db: &dyn Db, plan: &mut Plan, page: Source) {
    for file in files_of(db, page) {
        if reading(db, file).as_ref().is_ok_and(|it| it.document == page.path(db)) {
            plan.change(file.path(db), file.text(db).ok().map(str::to_owned), None);
        }
    }
}
