//! Wires Headwater into agent hosts, git and GitHub, and out again.

mod contents;
pub mod doctor;
mod harness;
mod hosts;
mod kit;
mod orchestration;
mod piece;
mod receipt;
mod scripts;
mod site;
pub mod starter;
mod target;
mod workflow;

use camino::Utf8Path;
use headwater_engine::Fault;
use jiff::civil::Date;
use serde_json::json;

use piece::Piece;
pub use receipt::Origin;
use receipt::Receipt;
pub use site::Site;
pub use target::Target;

pub enum Request {
    /// Without an origin, the workflow keeps the one that it has.
    Install(Option<Origin>),
    Uninstall,
}

pub fn installed(root: &Utf8Path) -> Result<Vec<Target>, Fault> {
    Ok(read_receipt(root)?.targets.into_iter().collect())
}

fn read_receipt(root: &Utf8Path) -> Result<Receipt, Fault> {
    Receipt::parse(site::read_file(root, receipt::PATH)?.as_deref())
}

/// The changes that install or uninstall the named targets.
pub fn plan<'a>(
    root: &'a Utf8Path,
    today: Date,
    named: &[Target],
    request: Request,
) -> Result<Site<'a>, Fault> {
    let mut site = Site::new(root, today);
    let old = read_receipt(root)?;
    let is_install = matches!(request, Request::Install(_));
    let mut new = old.clone();
    site.found = old.found.clone();
    match request {
        Request::Install(origin) => {
            new.targets.extend(named);
            new.origin = origin.or(new.origin);
        }
        Request::Uninstall => new.targets.retain(|it| !named.contains(it)),
    }
    new.origin.take_if(|_| !new.targets.iter().any(|it| it.has_workflow()));

    let moves_harness = (old.has_harness() || new.has_harness()) && new.targets != old.targets;
    let (mut wanted, mut due) = (Vec::<Piece>::new(), Vec::new());
    for target in &new.targets {
        for piece in contents::pieces(*target, &site, &new)? {
            let is_reworded = moves_harness && piece.tells_of_harness()
                || target.has_workflow() && new.origin != old.origin;
            // Where hosts share a folder, the coming or going of one moves the pieces of another.
            let is_due = named.contains(target) || is_reworded || !piece.is_in(&old.pieces);
            if is_due && !piece.is_in(&due) {
                due.push(piece.clone());
            }
            if !piece.is_in(&wanted) {
                wanted.push(piece);
            }
        }
    }
    for piece in old.pieces.iter().rev().filter(|it| !it.is_in(&wanted)) {
        site.take(piece)?;
    }
    for piece in &due {
        site.put(piece, piece.is_in(&old.pieces))?;
    }
    if is_install && named.contains(&Target::Orchestration) {
        site.seed_orchestration()?;
    }
    let seeds = is_install && named.contains(&Target::Harness);
    if seeds {
        site.seed_harness()?;
    }
    if seeds || named.iter().any(|it| it.host().is_some()) {
        site.generate_rule_files()?;
    }
    if seeds {
        site.refresh_map()?;
    } else if new.has_harness() && new.targets != old.targets {
        // A host brings and takes rule files. A broken map is for its guard to report.
        let _ = site.refresh_map();
    }

    (new.pieces, new.found) = (wanted, site.found.clone());
    if json!(new) != json!(old) {
        let text = site::pretty(&json!(new), "  ", "", 0) + "\n";
        site.write(receipt::PATH, (!new.targets.is_empty()).then_some(text))?;
    }
    Ok(site)
}
