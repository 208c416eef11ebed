//! The walk from the entry points outward, across languages.

use std::collections::{BTreeMap, HashSet};

use headwater_engine::{Fault, path};

use super::files::{Files, extension, folders_above, is_test};
use super::visit::{Role, Visit};
use super::{cargo, javascript, npm, python, rust};

/// Each module that nothing runs, and each file that hides what it runs, with what is wrong.
pub(super) fn faults(files: &Files<'_>) -> BTreeMap<String, Fault> {
    let packages = npm::Packages::read(files);
    let projects = python::Projects::read(files);
    let mut pending = cargo::roots(files);
    pending.extend(packages.roots());
    pending.extend(projects.roots().into_iter().map(Visit::runs));

    let mut seen = HashSet::new();
    let mut accounted = HashSet::new();
    while let Some(mut visit) = pending.pop() {
        if !files.has(&visit.path) || !seen.insert(visit.clone()) {
            continue;
        }
        match extension(&visit.path) {
            "rs" => pending.extend(rust::follow(files, &mut visit)),
            _ if visit.role != Role::Runs => {}
            "py" => pending.extend(projects.imports(&visit.path).into_iter().map(Visit::runs)),
            kind if javascript::is_script(kind) || javascript::is_markup(kind) => {
                pending.extend(packages.imports(&visit.path).into_iter().map(Visit::runs));
            }
            _ => {}
        }
        if visit.role != Role::Tested {
            accounted.insert(visit.path);
        }
    }

    let mut faults = files.unreadable();
    let orphans: Vec<_> = files
        .all()
        .filter(|it| !accounted.contains(*it) && is_judged(files, &packages, &faults, it))
        .collect();
    let orphaned = Fault::new(
        "nothing runs this module: no entry point leads to it, tests aside",
        "import it from code that runs, name it in the package manifest, or delete it",
    );
    faults.extend(orphans.into_iter().map(|it| (it.to_owned(), orphaned.clone())));
    faults
}

pub(super) fn is_judged(
    files: &Files<'_>,
    packages: &npm::Packages<'_>,
    faults: &BTreeMap<String, Fault>,
    file: &str,
) -> bool {
    let manifests: &[&str] = match extension(file) {
        "rs" => &[cargo::MANIFEST],
        "py" => &python::MANIFESTS,
        kind if javascript::is_script(kind) && !packages.is_derived(file) => &[npm::MANIFEST],
        _ => return false,
    };
    // Without a manifest that can be read, nothing says what runs.
    let mut nearest = folders_above(file)
        .map(|folder| manifests.iter().map(move |it| path::join(folder, it)))
        .find(|paths| paths.clone().any(|it| files.has(&it)));
    let is_known = nearest.as_mut().is_some_and(|it| it.all(|it| !faults.contains_key(&it)));
    // Hidden folders belong to tools.
    is_known && !is_test(file) && !file.split('/').any(|it| it.starts_with('.'))
}
