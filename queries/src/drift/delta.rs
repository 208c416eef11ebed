//! What a change did to the definitions in the product's code.

use headwater_code::{Definition, Facts, Kind};
use headwater_engine::changes::{Changes, Difference};
use headwater_engine::{Db, Lines, Source, code};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::model::{Code, Commit};

/// A file on one side of the change.
#[derive(Clone, Copy)]
pub(super) struct Version<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) file: Source,
    pub(super) facts: &'db Facts,
}

impl<'db> Version<'db> {
    fn read(db: &'db dyn Db, path: &str) -> Option<Self> {
        let file = Source::at(db, path);
        Some(Version { db, file, facts: code::facts(db, file)? })
    }

    pub(super) fn path(self) -> &'db str {
        self.file.path(self.db)
    }

    pub(super) fn text(self) -> &'db str {
        self.file.text(self.db).unwrap_or_default()
    }

    pub(super) fn code(self, line: u32) -> Code {
        const LONGEST: usize = 160;
        let text = Lines::new(self.text()).text(line).trim();
        Code {
            path: self.path().to_owned(),
            line,
            text: text[..text.floor_char_boundary(LONGEST)].to_owned(),
        }
    }

    fn definitions(self) -> impl Iterator<Item = Defined<'db>> {
        self.facts.definitions.iter().map(move |definition| Defined { version: self, definition })
    }
}

/// The two sides of one file. Either may be absent.
pub(super) type Pair<'db> = [Option<Version<'db>>; 2];

/// The files of the product that changed, without those that cannot be compared.
pub(super) fn pairs<'db>(
    before: &'db dyn Db,
    after: &'db dyn Db,
    changes: &Changes,
) -> Vec<Pair<'db>> {
    let is_read = |it: &&str| code::is_readable(it) && code::is_product(it, false);
    let pair = |(path, difference): (&String, &Difference)| {
        let old = difference.earlier_path(path).filter(is_read).map(|it| Version::read(before, it));
        let is_present = *difference != Difference::Removed;
        let new = Some(path.as_str())
            .filter(|it| is_present && is_read(it))
            .map(|it| Version::read(after, it));
        match (old, new) {
            // What a file that no longer parses seems to lack may well be there.
            (_, Some(None)) => None,
            (Some(Some(old)), Some(Some(new))) if new.facts.has_errors && !old.facts.has_errors => {
                None
            }
            (old, new) => Some([old.flatten(), new.flatten()]),
        }
    };
    changes.iter().filter_map(pair).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Defined<'db> {
    pub(super) version: Version<'db>,
    pub(super) definition: &'db Definition,
}

impl<'db> Defined<'db> {
    pub(super) fn code(self) -> Code {
        self.version.code(self.definition.line)
    }

    fn key(self) -> (Kind, &'db str, &'db str) {
        (self.definition.kind, &self.definition.owner, &self.definition.name)
    }

    /// What it has in common with the other members of its set.
    pub(super) fn set(self) -> (Kind, &'db str) {
        (self.definition.kind, &self.definition.owner)
    }
}

pub(super) struct Removal<'db> {
    pub(super) old: Defined<'db>,
    /// What came into its set in the same change.
    pub(super) arrivals: Vec<Defined<'db>>,
    /// Whether its owner plainly lacks it now. Otherwise it is gone only if no code uses its name.
    pub(super) is_plain: bool,
    pub(super) commit: Option<Commit>,
}

pub(super) struct Addition<'db> {
    pub(super) new: Defined<'db>,
    /// The others of its set, which were there before, in their order.
    pub(super) others: Vec<Defined<'db>>,
}

#[derive(Default)]
pub(super) struct Delta<'db> {
    pub(super) removals: Vec<Removal<'db>>,
    pub(super) additions: Vec<Addition<'db>>,
    /// The old and the new definition.
    pub(super) new_values: Vec<[Defined<'db>; 2]>,
    pub(super) deprecations: Vec<[Defined<'db>; 2]>,
}

/// Overloads and conditional compilation give one name several definitions.
type Table<'db> = IndexMap<(Kind, &'db str, &'db str), Vec<Defined<'db>>, FxBuildHasher>;

fn table<'db>(version: Option<Version<'db>>) -> Table<'db> {
    let mut table = Table::default();
    version
        .into_iter()
        .flat_map(Version::definitions)
        .for_each(|it| table.entry(it.key()).or_default().push(it));
    table
}

impl<'db> Delta<'db> {
    pub(super) fn new(pairs: &[Pair<'db>]) -> Self {
        let tables: Vec<_> = pairs.iter().map(|it| it.map(table)).collect();
        let fresh =
            tables.iter().flat_map(|[old, new]| new.iter().filter(|it| !old.contains_key(it.0)));
        let arrived: FxHashMap<_, _> = fresh.collect();
        let moved_names: FxHashSet<_> =
            arrived.keys().filter(|it| it.0 != Kind::Parameter).map(|it| it.2).collect();
        let mut delta = Delta::default();
        for [old, new] in &tables {
            let mut sets = FxHashMap::<_, [Vec<Defined<'db>>; 2]>::default();
            for (key, now) in new {
                sets.entry(now[0].set()).or_default()[usize::from(!old.contains_key(key))]
                    .push(now[0]);
            }
            let functions =
                new.values().flatten().filter(|it| it.definition.kind == Kind::Function);
            let functions: FxHashMap<_, _> =
                functions.map(|it| (it.definition.full_name(), it.definition)).collect();
            for (key, then) in old {
                if let Some(now) = new.get(key).or(arrived.get(key).copied()) {
                    delta.compare(then, now);
                    continue;
                }
                let is_plain = match key.0 {
                    Kind::Parameter => functions.get(key.1).is_some_and(|it| !it.is_open),
                    _ => !moved_names.contains(key.2),
                };
                let is_sound = new.values().next().is_none_or(|it| !it[0].version.facts.has_errors);
                let arrivals = sets
                    .get(&then[0].set())
                    .map(|it| it[1].iter().take(MOST_ARRIVALS).copied().collect());
                delta.removals.push(Removal {
                    old: then[0],
                    arrivals: arrivals.unwrap_or_default(),
                    is_plain: is_plain && is_sound,
                    commit: None,
                });
            }
            sets.into_values().for_each(|[others, arrivals]| delta.add(&others, &arrivals));
        }
        delta.additions.sort_by_key(|it| {
            (it.new.version.path(), it.new.definition.line, &it.new.definition.name)
        });
        delta
    }

    fn compare(&mut self, then: &[Defined<'db>], now: &[Defined<'db>]) {
        let values = |all: &[Defined<'db>]| {
            Vec::from_iter(all.iter().filter_map(|it| it.definition.value.as_deref()))
        };
        if let ([old], [new], [_], [_]) = (then, now, &values(then)[..], &values(now)[..])
            && old.definition.value != new.definition.value
        {
            self.new_values.push([*old, *new]);
        }
        if now.iter().all(|it| it.definition.is_deprecated)
            && !then.iter().any(|it| it.definition.is_deprecated)
        {
            self.deprecations.push([then[0], now[0]]);
        }
    }

    fn add(&mut self, others: &[Defined<'db>], arrivals: &[Defined<'db>]) {
        let has_public = others.iter().any(|it| !it.definition.is_private);
        let is_shown = |it: &Defined<'_>| {
            let Definition { name, is_private, is_deprecated, .. } = it.definition;
            !(*is_deprecated || name.starts_with(['_', '#']) || *is_private && has_public)
        };
        let others: Vec<_> = others.iter().copied().filter(is_shown).collect();
        let is_a_set = |it: &&Defined<'_>| match it.set() {
            (Kind::Flag | Kind::Script | Kind::Variable | Kind::Setting, _) => true,
            (_, owner) => !owner.is_empty(),
        };
        let shown =
            arrivals.iter().filter(|it| is_shown(it) && !others.is_empty()).filter(is_a_set);
        self.additions
            .extend(shown.take(MOST_ARRIVALS).map(|&new| Addition { new, others: others.clone() }));
    }
}

/// More than this is a rewrite, in which no one name takes the place of another.
const MOST_ARRIVALS: usize = 16;
