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

use headwater_engine::page::{Anchors, LinkForm};
use headwater_engine::taxonomy::Severity;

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

/// The rule for a broken link. The reference engine reads only plain links, so the same fault in
/// an image, a quote or HTML gets the rule that is a warning.
pub(crate) fn link_rule(rule: Rule, form: LinkForm) -> Rule {
    if form == LinkForm::Plain { rule } else { Rule::LinkDead }
}

/// The rule for a fragment that names no heading. The reference engine reads fragments only into
/// pages that it parses, and takes a slug that keeps a heading's markup for a good one.
pub(crate) fn fragment_rule(is_parsed: bool, anchors: &Anchors, fragment: &str) -> Rule {
    match is_parsed && !anchors.with_markup.contains(fragment) {
        true => Rule::FragmentUnresolved,
        false => Rule::LinkDead,
    }
}

/// The severity of an overdue edge. The reference engine skips a period in any unit but days.
pub(crate) fn overdue_severity(declared: Severity, within: &str) -> Severity {
    declared.max(if within.ends_with('d') { Severity::Error } else { Severity::Warn })
}
