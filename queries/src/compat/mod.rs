//! What this crate has only in order to agree with the reference engine.
//!
//! A repository that passes `check --strict` there has to pass here, and to pass there again after
//! we wrote to it. So whatever that engine does not see is a warning or a note, never an error.
//! That also fixes three things which are plain data elsewhere:
//!
//! - the severities in the table of rules;
//! - the lists of contractions and British spellings, which cannot grow, as their rule is an error;
//! - `settings.yml`, which is a file of its own because that engine refuses unknown taxonomy keys.

mod wording;

use headwater_engine::corpus::page_at;
use headwater_engine::page::{Link, LinkForm, anchors, links, outline};
use headwater_engine::site::{Lack, Resolution, resolve_on_github};
use headwater_engine::taxonomy::Severity;
use headwater_engine::{Db, Source, path};

use crate::rule::Rule;
pub(crate) use wording::{Wording, kept_summary};

impl Rule {
    /// The rules of the reference engine that are out of scope here. They never fire, but a
    /// directive or an adoption task may name one.
    pub const NOT_IMPLEMENTED: [&str; 7] = [
        "control.mechanism.unimplemented",
        "control.observation.invalid",
        "harvest.pin.unread",
        "import.pin.unread",
        "obligation.disposition.not_one",
        "relation.target.verification.suspect",
        "taxonomy.pin.diverged",
    ];
}

/// The reference engine writes these projections, so a file of such a kind is no orphan.
pub(crate) const PROJECTIONS_NOT_BUILT: [&str; 2] = ["verb_index", "consumer_surface"];

/// The rule for a broken link. The reference engine reads only plain links, and those as GitHub
/// does, so the same error in an image, a quote, HTML or an admonition gets the rule that warns.
pub(crate) fn link_rule(db: &dyn Db, page: Source, link: &Link, rule: Rule) -> Rule {
    let seen =
        || links(db, page).binary_search_by_key(&link.span.start, |it| it.span.start).is_ok();
    if link.form == LinkForm::Plain && seen() { rule } else { Rule::LinkDead }
}

/// The rule for a dead link. The reference engine knows no sites, reads fragments only into pages
/// that it parses, and takes a slug that keeps a heading's markup for a good one.
pub(crate) fn dead_link_rule(db: &dyn Db, page: Source, link: &Link) -> Rule {
    let rule = match resolve_on_github(db, page, link) {
        Resolution::Missing(target, Lack::Anchor) => {
            let fragment = link.fragment().unwrap_or_default().to_lowercase();
            let is_own = |it: &Source| *it == page && it.path(db) == target.path;
            let read = target.file.filter(is_own).or_else(|| page_at(db, &target.path));
            let read = read.filter(|&it| outline(db, it).is_parsed && !path::is_mdx(&target.path));
            match read.is_some_and(|it| !anchors(db, it).with_markup.contains(&fragment)) {
                true => Rule::FragmentUnresolved,
                false => Rule::LinkDead,
            }
        }
        Resolution::Missing(..) => Rule::LinkUnresolved,
        _ => Rule::LinkDead,
    };
    link_rule(db, page, link, rule)
}

/// The severity of a finding in a file. The reference engine reads no MDX.
pub(crate) fn severity_in(db: &dyn Db, file: &str, usual: Severity) -> Severity {
    if path::is_mdx(file) && !db.infers() { usual.max(Severity::Warn) } else { usual }
}

/// The severity of an overdue edge. The reference engine skips a period in any unit but days.
pub(crate) fn overdue_severity(declared: Severity, within: &str) -> Severity {
    declared.max(if within.ends_with('d') { Severity::Error } else { Severity::Warn })
}
