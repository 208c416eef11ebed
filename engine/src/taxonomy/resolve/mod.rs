//! Merges a package, its bundles and the overlay into one valid taxonomy.
//!
//! It asks a database only for files, since there may be no lock yet.

mod inert;
mod language;
mod layer;
mod merge;
mod old_lock;
mod order;
mod package;
mod patterns;
mod schema;
mod shape;
mod source;
mod tree;
mod write;

use std::collections::BTreeMap;

pub use self::schema::overlay_schema;

use self::layer::Layer;
use self::merge::Founding;
use self::package::Package;
use self::source::Sources;
use super::{CONSUMER_PATH, Consumer, Taxonomy, validate};
use crate::yaml::Node;
use crate::{Database, Db, Fault, Span};

/// A valid taxonomy, as its sources give it now.
#[derive(Debug)]
pub struct Resolution {
    pub taxonomy: Taxonomy,
    consumer: Consumer,
    package: Package,
    merged: Node,
    founded: Vec<Founding>,
    sources: Sources,
    /// A span in each source, in the order in which they were applied.
    applied: Vec<Span>,
}

impl Resolution {
    /// A caution to give if the consumer pins its package, since we cannot verify the pin.
    pub fn unverified_pin(&self) -> Option<Fault> {
        let remedy = "verify it with the tool that vendored the package";
        let fault = Fault::new("this engine does not verify the pin of a package", remedy);
        let pin = self.consumer.selection.digest.as_ref();
        pin.map(|_| self.consumer.place(&["taxonomy", "digest"], fault))
    }

    pub fn consumer(&self) -> &Consumer {
        &self.consumer
    }

    pub fn package_name(&self) -> &str {
        &self.consumer.selection.package
    }

    pub fn manifest_path(&self) -> &str {
        &self.package.manifest_path
    }

    /// The source of each bundle that the package has, selected or not, by its name.
    pub fn bundle_paths(&self, db: &dyn Db) -> BTreeMap<String, String> {
        self.package.bundle_paths(db)
    }

    /// All that [`lock_for`] needs to give the lock again, with any of the package's bundles.
    pub fn files(&self, db: &dyn Db) -> Result<BTreeMap<String, String>, Fault> {
        let applied = self.applied.iter().map(|span| self.sources.holding(*span).path.clone());
        let fixed = [CONSUMER_PATH, super::LOCK_PATH, self.manifest_path()].map(str::to_owned);
        let paths = applied.chain(fixed).chain(self.bundle_paths(db).into_values());
        let read = |path: String| Some(source::read(db, &path).transpose()?.map(|it| (path, it)));
        paths.filter_map(read).collect()
    }
}

/// Reads, merges and validates the sources of a tree. It writes nothing.
///
/// The steps are reading, ordering, merging and validating. The first that fails gives all of its
/// errors.
pub fn resolve(db: &dyn Db) -> Result<Resolution, Vec<Fault>> {
    let consumer = read_consumer(db).map_err(|fault| vec![fault])?;
    let mut sources = Sources::default();
    let package = Package::find(db, &consumer).map_err(|it| sources.place(it))?;
    let (base, layers) =
        load(db, &consumer, &package, &mut sources).map_err(|it| sources.place(it))?;
    let stop_on = |faults: Vec<Fault>| match faults.is_empty() {
        true => Ok(()),
        false => Err(sources.place(faults)),
    };

    let layers = order::sort(layers).map_err(|fault| sources.place(vec![fault]))?;
    stop_on([order::conflicts(&layers, &sources), order::unmet_needs(&layers, &base)].concat())?;

    let mut faults = Vec::new();
    let (merged, founded) = merge::merge(&base, &layers, &mut faults);
    stop_on(faults)?;
    let mut faults = shape::faults(&merged, &language::TAXONOMY, merged.span);
    for fault in &mut faults {
        if let Some(founding) = founded.iter().find(|it| it.span == fault.span) {
            founding.explain(fault);
        }
    }
    stop_on(faults)?;

    let taxonomy = merged.deserialize().map_err(|fault| sources.place(vec![fault]))?;
    stop_on([shape::undeclared_names(&merged), validate::faults(&taxonomy, &merged)].concat())?;

    let applied = std::iter::once(base.span).chain(layers.iter().map(|it| it.span)).collect();
    Ok(Resolution { taxonomy, consumer, package, merged, founded, sources, applied })
}

/// The lock that some sources would give, each by its path from the root.
pub fn lock_for(files: &BTreeMap<String, String>) -> Result<String, Vec<Fault>> {
    let db = Database::of_texts(files.clone());
    let new = resolve(&db)?.new_lock(&db).map_err(|fault| vec![fault])?;
    Ok(new.unwrap_or_else(|| files[super::LOCK_PATH].clone()))
}

fn read_consumer(db: &dyn Db) -> Result<Consumer, Fault> {
    let missing = || {
        let remedy = "create it, with `taxonomy.package`, `taxonomy.version` and `corpus.root`";
        Fault::new("this file does not exist", remedy).in_file(CONSUMER_PATH)
    };
    Consumer::parse(&source::read(db, CONSUMER_PATH)?.ok_or_else(missing)?)?.refuse_stray_key()
}

/// The package's taxonomy source and the layers on it, each well-formed by itself.
fn load(
    db: &dyn Db,
    consumer: &Consumer,
    package: &Package,
    sources: &mut Sources,
) -> Result<(Node, Vec<Layer>), Vec<Fault>> {
    let mut faults = package.mismatches(consumer);

    let in_manifest = |fault| package.place(&["contents", "taxonomy"], fault);
    let base = sources.load(db, &package.taxonomy_path(), in_manifest);
    match &base {
        Ok(base) => {
            faults.extend(shape::faults(base, &language::TAXONOMY, base.span));
            faults.extend(package.misnamings(base));
        }
        Err(fault) => faults.push(fault.clone()),
    }

    let mut trees = Vec::new();
    let bundles = &consumer.selection.bundles;
    let in_bundles = |fault| consumer.place(&["taxonomy", "bundles"], fault);
    for (index, name) in bundles.iter().enumerate() {
        let path = match bundles[..index].contains(name) {
            true => Err(Fault::new(format!("the bundle `{name}` is repeated"), "list it once")),
            false => package.bundle_path(db, name),
        };
        let tree = path.map_err(in_bundles).and_then(|it| sources.load(db, &it, in_bundles));
        trees.push((Some(name.as_str()), tree));
    }
    if let Some(path) = &consumer.selection.overlay {
        let in_consumer = |fault| consumer.place(&["taxonomy", "overlay"], fault);
        trees.push((None, sources.load(db, path, in_consumer)));
    }

    let mut layers = Vec::new();
    for (bundle, tree) in trees {
        match tree {
            Ok(tree) => layers.push(Layer::read(&tree, bundle, &mut faults)),
            Err(fault) => faults.push(fault),
        }
    }
    base.ok().filter(|_| faults.is_empty()).map(|base| (base, layers)).ok_or(faults)
}
