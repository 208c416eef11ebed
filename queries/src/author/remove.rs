//! `rm`: takes back what `new` wrote. The claim stays, so that no number is handed out twice.

use headwater_engine::graph::{incoming, outgoing};
use headwater_engine::page::outline;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::End;
use headwater_engine::{Db, Fault, readings, site};

use super::mv::markdown_files;
use super::revise::Document;
use super::unlink::restore;

pub fn remove(db: &dyn Db, document: &str) -> Result<Plan, Fault> {
    let (taxonomy, document, mut plan) =
        (db.taxonomy(), Document::named(db, document)?, Plan::default());
    let (page, path) = (document.page, document.page.path(db));
    if outline(db, page).is_retired(taxonomy)
        && taxonomy.lifecycle_of(document.kind).is_some_and(|it| it.retain_terminal)
    {
        let message =
            format!("`{}` is retired, and its lifecycle keeps such documents", document.id);
        return Err(Fault::new(message, "leave it as a record"));
    }
    for file in
        markdown_files(db).into_iter().chain(site::navigation_files(db)).filter(|&it| it != page)
    {
        let leads_here =
            |link: &&_| site::resolve(db, file, link).target().is_some_and(|it| it.path == path);
        if let Some(link) = site::links(db, file)
            .iter()
            .find(leads_here)
            .filter(|_| !crate::generate::writes(db, file))
        {
            let fault = Fault::new(format!("this link leads to `{path}`"), "remove it first");
            return Err(fault.in_file(file.path(db)).at(link.span));
        }
    }
    for halves in incoming(db, page).chunk_by(|a, b| a.writer == b.writer) {
        Document::named(db, halves[0].writer.path(db))?
            .remove(&mut plan, halves.iter().copied())?;
    }
    for half in outgoing(db, page).filter(|it| it.entry(db).end == End::From) {
        if let Some(old) = half.target(db).node() {
            restore(db, &mut plan, half, Document::named(db, old.path(db))?, document)?;
        }
    }
    readings::forget(db, &mut plan, page);
    plan.change(path, Some(page.text(db).map_err(|it| it.fault().in_file(path))?.to_owned()), None);
    Ok(plan)
}
