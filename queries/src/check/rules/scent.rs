//! Scent: whether a summary or a cue helps a reader to choose among the ones beside it.

use headwater_engine::corpus::pages;
use headwater_engine::graph::{self, Half};
use headwater_engine::page::{fields, outline, role_value};
use headwater_engine::taxonomy::{Placement, Role};
use headwater_engine::{Db, Key, Source, Span};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::{Finding, Rule};
use crate::loaded;
use crate::settings::{Band, settings};
use crate::tokens::{self, Stem};

/// The distinct stems of a text, sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Stems(Vec<u64>);

impl Stems {
    fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Stems {
        let words = texts.into_iter().flat_map(tokens::words);
        // Ranking drops a lone digit, but "phase 1" and "phase 2" do differ to a reader.
        let stems = words
            .flat_map(|it| tokens::stems(it).chain(it.parse::<u8>().is_ok().then(|| Stem::of(it))));
        let mut stems: Vec<_> = stems.map(|it| it.0).collect();
        stems.sort_unstable();
        stems.dedup();
        Stems(stems)
    }

    fn adds_nothing_to(&self, other: &Stems) -> bool {
        !other.0.is_empty() && self.0.iter().all(|it| other.0.binary_search(it).is_ok())
    }
}

/// Why a text does not stand out among its rivals.
enum Likeness {
    /// The rival at this index has the very same terms.
    Twin(usize),
    /// Most rivals have each of its terms.
    Commonplace,
}

/// Counts each stem once, so that no two texts are ever compared with each other.
fn indistinct(texts: &[&Stems]) -> Vec<(usize, Likeness)> {
    let mut holders = FxHashMap::<u64, usize>::default();
    let mut twins = FxHashMap::<&Stems, (usize, usize)>::default();
    for (index, &text) in texts.iter().enumerate() {
        text.0.iter().for_each(|&stem| *holders.entry(stem).or_default() += 1);
        twins.entry(text).or_insert((index, index)).1 = index;
    }
    let rivals = texts.len().saturating_sub(1);
    let likeness = |index, text: &Stems| match twins[text] {
        (first, last) if first != last => {
            Some(Likeness::Twin(if first == index { last } else { first }))
        }
        _ => (rivals >= 2 && text.0.iter().all(|it| 2 * (holders[it] - 1) > rivals))
            .then_some(Likeness::Commonplace),
    };
    texts
        .iter()
        .enumerate()
        .filter_map(|(index, text)| Some((index, likeness(index, text)?)))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Summary {
    /// The index of the page's shelf.
    shelf: u32,
    stems: Stems,
    width: u32,
    restates_title: bool,
    span: Span,
}

#[salsa::tracked]
fn summary(db: &dyn Db, page: Source) -> Option<Summary> {
    Key::bytes(db, page).and_path().and_taxonomy().get_or_compute(|| {
        let (taxonomy, kind) = (
            db.taxonomy(),
            outline(db, page)
                .typed_kind()
                .filter(|it| !db.infers() || *it != headwater_engine::page::PAGE)?,
        );
        let written = fields(db, page)?.get(taxonomy.key_of(Role::Scent)?)?;
        let text = written.text().map(str::trim).filter(|it| !it.is_empty())?;
        let Placement::Shelf(shelf, _) = taxonomy.placement(page.path(db)) else { return None };
        let stems = Stems::of([text]);
        let title = role_value(db, page, Role::Name);
        Some(Summary {
            shelf: taxonomy.shelves.get_index_of(shelf)? as u32,
            width: text.width() as u32,
            span: written.span,
            restates_title: title
                .is_some_and(|title| stems.adds_nothing_to(&Stems::of([title, kind]))),
            stems,
        })
    })
}

pub(in crate::check) fn warm(db: &dyn Db, page: Source) {
    summary(db, page);
}

#[salsa::tracked(returns(deref))]
pub(in crate::check) fn summary_findings(db: &dyn Db) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut note = |rule, page: Source, message: String, remedy: &str| {
        let span = summary(db, page).as_ref().map_or(Span::WHOLE_FILE, |it| it.span);
        found.push(Finding::new(rule, page.path(db), span, message, remedy));
    };
    let Band { min, max } = settings(db).summary_length;
    let mut shelves = vec![(Vec::new(), Vec::new()); db.taxonomy().shelves.len()];
    for &page in pages(db) {
        let Some(Summary { shelf, stems, width, restates_title, .. }) = summary(db, page) else {
            continue;
        };
        shelves[*shelf as usize].extend([(page, stems)]);
        if *restates_title {
            let remedy = "say what a reader learns here that the title does not tell";
            note(Rule::SummaryRestates, page, "the summary only repeats the title".into(), remedy);
        } else if *width < min {
            let message =
                format!("the summary is too short to choose by: {width} characters, under {min}");
            note(
                Rule::SummaryLength,
                page,
                message,
                "say in one sentence what this document settles",
            );
        }
        if *width > max {
            let message =
                format!("the summary is too long to scan: {width} characters, over {max}");
            note(
                Rule::SummaryLength,
                page,
                message,
                "keep one sentence, and leave the rest to the body",
            );
        }
    }
    for (pages, stems) in &shelves {
        for (index, likeness) in indistinct(stems) {
            let message = match likeness {
                Likeness::Twin(other) => {
                    format!("the summary has the same terms as that of {}", pages[other].path(db))
                }
                Likeness::Commonplace => {
                    "the summary has no term that sets it apart on its shelf".into()
                }
            };
            note(
                Rule::SummaryIndistinct,
                pages[index],
                message,
                "name what is true of this document alone",
            );
        }
    }
    found
}

pub(super) fn check_cues(db: &dyn Db, page: Source, found: &mut Vec<Finding>) {
    let cue = |half: Half| Some((half, Stems::of([half.entry(db).cue.as_deref()?])));
    let (halves, cues): (Vec<_>, Vec<_>) = graph::outgoing(db, page).filter_map(cue).unzip();
    let mut note = |rule, half: Half, message: &str, remedy: &str| {
        found.push(Finding::new(rule, page.path(db), half.span(db), message, remedy));
    };
    for (index, _) in indistinct(&cues.iter().collect::<Vec<_>>()) {
        let message = "this cue does not set its edge apart from the others of the document";
        note(
            Rule::CueIndistinct,
            halves[index],
            message,
            "say when a reader should follow this one",
        );
    }
    for (&half, cue) in halves.iter().zip(&cues) {
        let Some(target) = half.target(db).node() else { continue };
        let fallback = [Role::Scent, Role::Name].map(|role| role_value(db, target, role));
        if cue.adds_nothing_to(&Stems::of(fallback.into_iter().flatten())) {
            let remedy =
                "say why it matters from here, or remove the cue, and the summary is shown";
            note(
                Rule::CueRestates,
                half,
                "this cue only repeats the title or summary of its target",
                remedy,
            );
        }
    }
}

/// A model picks a skill by its description, as a reader picks a document by its summary.
pub(super) fn check_skills(db: &dyn Db, skills: &[&str], found: &mut Vec<Finding>) {
    let described =
        Vec::from_iter(skills.iter().filter_map(|&it| Some((it, loaded::described(db, it)?))));
    let stems = Vec::from_iter(described.iter().map(|(_, (_, text))| Stems::of([*text])));
    let mut note = |rule, path: &str, message: &str| {
        let finding = Finding::new(
            rule,
            path,
            Span::FIRST_LINE,
            message,
            "say when to use this skill and no other",
        );
        found.extend((!found.contains(&finding)).then_some(finding));
    };
    for ((path, (name, _)), stems) in described.iter().zip(&stems) {
        if stems.adds_nothing_to(&Stems::of([*name, "skill"])) {
            note(Rule::SummaryRestates, path, "the description only repeats the skill's name");
        }
    }
    for (index, likeness) in indistinct(&Vec::from_iter(&stems)) {
        // Two hosts may each have a copy of one skill.
        if !matches!(likeness, Likeness::Twin(other) if described[other].1.0 == described[index].1.0)
        {
            note(
                Rule::SummaryIndistinct,
                described[index].0,
                "the description does not set this skill apart from the others",
            );
        }
    }
}
