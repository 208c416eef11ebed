//! For each guard that we ship, a defect that it has to catch in this repository. The defect is
//! made in memory only.

use camino::Utf8Path;
use headwater_engine::{Database, Db, Fault, Options, Source, path};
use headwater_queries::check::Severity;
use jiff::civil::Date;

use super::{Guard, reach, run};
use crate::areas::documents_of_kind;
use crate::config::Config;
use crate::index;

pub(crate) struct Trial {
    pub(crate) name: &'static str,
    pub(crate) is_caught: bool,
}

/// `None` if the repository has nothing in which to make the defect.
pub(crate) fn try_guard(
    root: &Utf8Path,
    today: Date,
    config: &Config,
    guard: Guard,
) -> Result<Option<Trial>, Fault> {
    let errors = |db: &dyn Db| {
        let findings = run(db, config, &[guard], Some("HEAD"), |_| true).findings.into_iter();
        Vec::from_iter(
            findings.filter(|it| it.severity == Severity::Error).map(|it| (it.path, it.message)),
        )
    };
    let mut db = Database::open(root, Options::new(today, false))?;
    let Some((name, path, text)) = db.answer(|db| mutation(db, config, guard)) else {
        return Ok(None);
    };
    let mut options = Options::new(today, false);
    options.buffers = [(path, text)].into_iter().collect();
    let (before, after) =
        (db.answer(|db| errors(db)), Database::open(root, options)?.answer(|db| errors(db)));
    Ok(Some(Trial { name, is_caught: after.iter().any(|it| !before.contains(it)) }))
}

/// Its name, and the path and text of the file that has it.
fn mutation(db: &dyn Db, config: &Config, guard: Guard) -> Option<(&'static str, String, String)> {
    let edit = |name, kind, change: &dyn Fn(&str) -> Option<String>| {
        let page = *documents_of_kind(db, kind).first()?;
        Some((name, page.path(db).to_owned(), change(page.text(db).ok()?)?))
    };
    match guard {
        Guard::Map => edit("the-map-goes-stale", "map", &index::emptied),
        Guard::Plan => edit("an-overview-gets-a-todo", "overview", &|it| {
            Some(format!("{it}\n\nTODO: more.\n"))
        }),
        Guard::Hazards => edit("a-hazard-has-no-cost", "hazards", &|it| {
            Some(format!(
                "{it}\n\n## More\n\n| Hazard | Cost | Check |\n|---|---|---|\n| Haste | | None |\n"
            ))
        }),
        Guard::Ledger => {
            Some(("source-has-no-owner", "headwater_mutation/a.py".into(), "a = 1\n".into()))
        }
        Guard::Reach => {
            let judged = reach::a_judged_file(db)?;
            let name = format!("headwater_mutation.{}", judged.rsplit_once('.')?.1);
            Some(("nothing-runs-a-module", path::join(path::parent(&judged), &name), "\n".into()))
        }
        Guard::Local => {
            let (file, keys) = config.local.dotenv.iter().next()?;
            let text = Source::at(db, file).text(db).ok()?;
            Some((
                "an-address-is-remote",
                file.clone(),
                format!("{text}\n{}=https://example.com\n", keys.first()?),
            ))
        }
    }
}
