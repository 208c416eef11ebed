//! The starter taxonomy that `init` writes, and its bundles.

use headwater_probes::config::CONFIG_PATH;
use headwater_queries::bundle::Bundle;

/// The package's manifest and its taxonomy.
pub const PACKAGE: [&str; 2] =
    [include_str!("../kit/starter/package.yml"), include_str!("../kit/starter/taxonomy.yml")];

pub const BUNDLES: &[Bundle] = &[PROBES, HARNESS];

const PROBES: Bundle = Bundle {
    name: "probes",
    source: include_str!("../kit/bundles/probes/bundle.yml"),
    projections: include_str!("../kit/bundles/probes/projections.yml"),
    files: &[(CONFIG_PATH, include_str!("../kit/bundles/probes/probe.yml"))],
    next: &[
        "headwater new probe --title TITLE --facet probe_category=discovery \
         --facet expectation=opened --relates examines=ID",
        "headwater probe plan",
    ],
};

pub(crate) const HARNESS: Bundle = Bundle {
    name: "harness",
    source: include_str!("../kit/bundles/harness/bundle.yml"),
    projections: "[]",
    files: &[],
    next: &["headwater install harness"],
};
