//! Finds the names in today's pages that the code once defined, and no longer does.
//!
//! To read every commit would take minutes. So a few revisions are searched for the names that
//! today's code lacks, and bisection finds the commit that took each.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use headwater_code::Kind;
use headwater_code::words;
use headwater_engine::changes::{Changes, Difference, all_changes, find_renames};
use headwater_engine::files::{EntryKind, entry_kind, walk};
use headwater_engine::mentions::{Mentions, Place, Role, mentions};
use headwater_engine::site::{self, Resolution};
use headwater_engine::{Database, Db, Fault, Source, Tree, code, foreign, git, path};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codebase::{Codebase, is_product_code};
use super::delta::{self, Delta, Removal};
use super::model::{Commit, Drift};
use super::page::{Page, occurrences};
use super::present_pages;
use super::rules::{Gone, Rules};

/// How many revisions are searched. A name that lived only between two of them is missed.
const SAMPLES: usize = 24;
/// How often a name is followed into another file.
const MOST_MOVES: usize = 6;

/// The working tree, and then the commits of the main line from the newest on.
struct History<'db> {
    now: &'db Database,
    commits: Vec<(String, String)>,
    trees: Vec<OnceCell<Database>>,
}

impl<'db> History<'db> {
    fn at(&self, age: usize) -> Result<&Database, Fault> {
        let Some(index) = age.checked_sub(1) else { return Ok(self.now) };
        match self.trees[index].get() {
            Some(db) => Ok(db),
            None => self.open(age).map(|db| self.trees[index].get_or_init(|| db)),
        }
    }

    /// For one look, after which its texts are freed.
    fn open(&self, age: usize) -> Result<Database, Fault> {
        let now: &dyn Db = self.now;
        Ok(now.beside(Tree::revision(now.root(), &self.commits[age - 1].0)?))
    }

    /// An age at which something held, and after which it did not. It must hold at `oldest`.
    fn bisect(&self, oldest: usize, holds: impl Fn(&Database) -> bool) -> Result<usize, Fault> {
        let (mut newer, mut older) = (0, oldest);
        while older - newer > 1 {
            let middle = newer.midpoint(older);
            *(if holds(self.at(middle)?) { &mut older } else { &mut newer }) = middle;
        }
        Ok(older)
    }

    /// The change that ended an age, and its commit unless it is not committed yet.
    fn step(&self, age: usize) -> Result<(Changes, Option<Commit>), Fault> {
        let (before, after) = (self.at(age)?, self.at(age - 1)?);
        let mut changes = all_changes(before, after)?;
        find_renames(before, after, &mut changes);
        let commit = age.checked_sub(2).map(|it| self.commits[it].clone());
        Ok((changes, commit.map(|(id, subject)| Commit { id, subject })))
    }
}

pub fn audit(db: &Database, paths: &[String]) -> Result<Drift, Fault> {
    let commits = git::first_parents(<dyn Db>::root(db))?;
    let history =
        History { now: db, trees: commits.iter().map(|_| OnceCell::new()).collect(), commits };
    let (pages, codebase) = (present_pages(db), Codebase::new(db, &Changes::new()));
    let (names, places) = sample(&history, lacking(&codebase, &pages))?;

    let mut ends = BTreeMap::<usize, BTreeSet<Key>>::new();
    for (name, (age, files)) in names {
        ends.entry(end_of_name(&history, name, age, files)?).or_default().insert(name);
    }
    for (place, age) in places {
        ends.entry(history.bisect(age, |db| entry_kind(db, &place).is_some())?)
            .or_default()
            .insert(Key::of(&place));
    }
    let (mut removals, mut gone, mut ages) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (age, wanted) in ends {
        let ((mut changes, commit), before) = (history.step(age)?, history.at(age)?);
        ages.insert(commit.as_ref().map(|it| it.id.clone()), age);
        for mut it in Gone::of_change(history.at(age - 1)?, &changes)
            .into_iter()
            .filter(|it| wanted.contains(&Key::of(&it.path)))
        {
            it.moved_to.take_if(|it| entry_kind(db, it).is_none());
            gone.push(Gone { commit: commit.clone(), ..it });
        }
        let had_one =
            |path: &str| is_product_code(path) && wanted.iter().any(|it| has(before, path, *it));
        changes.retain(|path, it| it.earlier_path(path).is_some_and(had_one));
        // Over years, a string or a package comes to be named for other reasons.
        let is_wanted = |it: &Removal<'_>| {
            let old = it.old.definition;
            !matches!(old.kind, Kind::Dependency | Kind::Item | Kind::Literal)
                && wanted.contains(&Key::of(&old.name))
        };
        let pairs = delta::pairs(before, history.at(age - 1)?, &changes);
        for mut it in Delta::new(&pairs).removals.into_iter().filter(is_wanted) {
            it.arrivals.retain(|it| codebase.uses(&it.definition.name));
            (it.commit, it.is_plain) = (commit.clone(), it.old.definition.kind == Kind::Script);
            removals.push(it);
        }
    }

    let (rules, mut drift) = (Rules::of_history(&codebase, removals, gone), Drift::default());
    for file in pages {
        let mut page = Page::new(db, file, None);
        rules.apply(&mut page);
        drift.passages.extend(page.into_passages());
    }
    drift.keep_within(paths);
    drift.passages.retain_mut(|passage| {
        let page = Source::at(db, &passage.path);
        let text = page.text(db).unwrap_or_default();
        passage
            .because
            .retain(|it| !is_illustration(mentions(db, page), text, it.span.range().start));
        passage.because.retain(|it| {
            let before = history.at(ages[&it.commit.as_ref().map(|it| it.id.clone())]);
            before.is_ok_and(|before| was_written_in(before, text, it.span.range()))
        });
        !passage.because.is_empty()
    });
    drift.rank();
    let mut trees = history.trees.iter().filter_map(OnceCell::get).chain([db]);
    trees.try_for_each(|it| <dyn Db>::ensure_readable(it)).map(|()| drift)
}

/// Whether a name stands in the output of a sample session, or is a key of an object in sample
/// code. Years on, such a key is as likely another library's.
fn is_illustration(page: &Mentions, text: &str, start: usize) -> bool {
    let Some(mention) =
        page.mentions.iter().find(|it| it.range().contains(&start) && it.place == Place::Example)
    else {
        return false;
    };
    let (before, after) =
        (&text[page.passage_of(mention).range().start.min(start)..start], &text[start..]);
    let (above, line_start) = before.rsplit_once('\n').unwrap_or(("", before));
    let is_prompt = |line: &str| line.trim_start().starts_with("$ ");
    match mention.role {
        Role::Path => {
            above.lines().any(is_prompt) && !is_prompt(line_start) && !above.ends_with('\\')
        }
        Role::Key => {
            let line = after.lines().next().unwrap_or_default().trim_end();
            line.starts_with(&format!("{}:", mention.name)) && line.ends_with([',', '{'])
        }
        _ => false,
    }
}

/// Whether some page of a tree has a name beside a word that it has today. Whoever wrote it
/// after the name went meant something else by it.
fn was_written_in(db: &dyn Db, today: &str, name: Range<usize>) -> bool {
    fn neighbors(text: &str, name: Range<usize>) -> [Option<&str>; 2] {
        let before =
            text[..name.start].rsplit(|c| !words::is_word_char(c)).find(|it| !it.is_empty());
        [before, words::split(&text[name.end..]).next().map(|it| it.1)]
    }
    let Some(word) = today.get(name.clone()) else { return false };
    let now = neighbors(today, name);
    let is_page = |it: &str| path::is_markdown(it) || it.ends_with(".rst") || it.ends_with(".adoc");
    let pages = walk(db, "", |path, kind| {
        if kind == EntryKind::Folder { !foreign::is_dependency(path) } else { is_page(path) }
    });
    pages.iter().any(|(path, _)| {
        let text = Source::at(db, path).text(db).unwrap_or_default();
        occurrences(text, word)
            .any(|it| neighbors(text, it).iter().zip(now).any(|(then, now)| *then == now))
    })
}

/// A hash of a name that ignores its case and its separators.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key(u64);

impl Key {
    fn of(name: &str) -> Key {
        let bytes = name.bytes().filter(|it| !b"-_".contains(it)).map(|it| it.to_ascii_lowercase());
        Key(bytes.fold(0xcbf2_9ce4_8422_2325, |hash, it| {
            (hash ^ u64::from(it)).wrapping_mul(0x0100_0000_01b3)
        }))
    }
}

/// Every name in a text, in no particular spelling.
fn keys(text: &str) -> impl Iterator<Item = Key> {
    words::spellings(text).map(Key::of)
}

/// Whether a file's code, outside its comments, has a name with this key.
fn has(db: &dyn Db, path: &str, wanted: Key) -> bool {
    let file = Source::at(db, path);
    let mut spellings =
        words::spellings(file.text(db).unwrap_or_default()).filter(|it| Key::of(it) == wanted);
    spellings.any(|it| code::facts(db, file).is_some_and(|facts| facts.uses(it)))
}

/// The keys of the names, and the paths, that the pages mention and the repository lacks.
fn lacking(codebase: &Codebase<'_>, pages: &[Source]) -> (FxHashSet<Key>, FxHashSet<String>) {
    let db = codebase.db;
    let (mut names, mut places) = (FxHashSet::default(), FxHashSet::default());
    for &page in pages {
        for it in &mentions(db, page).mentions {
            match it.role {
                Role::Path => {
                    let written = it
                        .name
                        .split_once("/blob/")
                        .and_then(|it| it.1.split(['#', '?']).next()?.split_once('/'))
                        .map_or(&*it.name, |it| it.1);
                    places.extend(
                        path::normalize(written)
                            .ok()
                            .into_iter()
                            .chain(path::resolve(page.path(db), written)),
                    );
                }
                _ => names.extend((it.name.len() > 3).then(|| Key::of(&it.name))),
            }
        }
        let dead =
            site::links(db, page).iter().filter_map(|it| match site::resolve(db, page, it) {
                Resolution::Missing(target, _) => Some(target.path),
                _ => None,
            });
        places.extend(dead);
    }
    for file in &codebase.files()[0] {
        keys(file.text(db).unwrap_or_default()).for_each(|it| _ = names.remove(&it));
    }
    places.retain(|it| entry_kind(db, it).is_none());
    (names, places)
}

/// For each name the newest sampled age that has it, with its files. For each path, that age.
type Sightings = (BTreeMap<Key, (usize, Vec<String>)>, BTreeMap<String, usize>);

fn sample(
    history: &History<'_>,
    (mut names, mut places): (FxHashSet<Key>, FxHashSet<String>),
) -> Result<Sightings, Fault> {
    let count = history.commits.len();
    // The recent past is sampled more densely.
    let ages: BTreeSet<_> = (0..=SAMPLES)
        .map(|it| 1 + count.saturating_sub(1) * it * it / (SAMPLES * SAMPLES))
        .filter(|&it| it <= count)
        .collect();
    let (mut sightings, mut newer) = (Sightings::default(), history.now.clone());
    for age in ages {
        let db = history.open(age)?;
        let mut seen = FxHashMap::<_, Vec<_>>::default();
        for (path, _) in all_changes(&newer, &db)?
            .into_iter()
            .filter(|it| it.1 != Difference::Removed && is_product_code(&it.0))
        {
            let text =
                Source::at(&db, &path).text(&db).ok().filter(|it| it.len() <= code::MOST_BYTES);
            let here: BTreeSet<_> =
                keys(text.unwrap_or_default()).filter(|it| names.contains(it)).collect();
            here.into_iter()
                .filter(|it| has(&db, &path, *it))
                .for_each(|it| seen.entry(it).or_default().push(path.clone()));
        }
        names.retain(|it| !seen.contains_key(it));
        sightings.0.extend(seen.into_iter().map(|(name, files)| (name, (age, files))));
        sightings
            .1
            .extend(places.extract_if(|it| entry_kind(&db, it).is_some()).map(|it| (it, age)));
        newer = db;
    }
    Ok(sightings)
}

/// The last age at which some code had a name.
fn end_of_name(
    history: &History<'_>,
    name: Key,
    mut age: usize,
    mut files: Vec<String>,
) -> Result<usize, Fault> {
    let is_written = |db: &Database, path: &String| {
        keys(Source::at(db, path).text(db).unwrap_or_default()).any(|it| it == name)
    };
    for _ in 0..MOST_MOVES {
        age = history.bisect(age, |db| files.iter().any(|it| is_written(db, it)))?;
        let (before, after) = (history.at(age)?, history.at(age - 1)?);
        files = all_changes(before, after)?
            .into_keys()
            .filter(|it| is_product_code(it) && is_written(after, it))
            .collect();
        if files.is_empty() || age == 1 {
            break;
        }
        age -= 1;
    }
    Ok(age)
}
