//! The files of `export`, under the rules of every generated file.

use headwater_engine::taxonomy::Projection;
use headwater_engine::{Database, Db, Fault};
use jiff::civil::Date;

use super::{Generated, ensure_suits, output_path};
use crate::export;
use crate::reading::read_outlines;

/// Works out the files of some `graph_export` projections, and writes nothing.
pub fn plan_exports(
    db: &Database,
    projections: &[&Projection],
    at: Option<Date>,
) -> Result<Generated, Fault> {
    read_outlines(db);
    let db: &dyn Db = db;
    let mut generated = Generated::default();
    for &projection in projections {
        let path = output_path(&projection.output);
        if at.is_some() && projection.is_committed() {
            let message = "a date would make this committed file stale at once";
            let remedy = "leave out `--at`, or print the export with `--format`";
            return Err(Fault::new(message, remedy).in_file(path));
        }
        // All declarations count, or one profile could be written over the file of another.
        let outputs = db.taxonomy().projections.iter().map(|it| output_path(&it.output));
        if outputs.filter(|it| *it == path).count() > 1 {
            let remedy = "give each an `output` of its own";
            return Err(Fault::new("two projections write this file", remedy).in_file(path));
        }
        match export::render(db, projection, at) {
            Ok(text) => {
                ensure_suits(projection, &path)?;
                generated.produce(db, path, &text)?;
            }
            Err(why) => generated.decline(db, projection, path, why),
        }
    }
    generated.withdraw(db);
    Ok(generated)
}
