//! Sweeps: an agent reads a slice for what no rule can see, and the engine verifies what it cites.

mod intake;
mod proposal;
mod slice;

pub use intake::{Evidence, Finding, Intake, Refused, intake};
pub use proposal::Proposal;
pub use slice::{Edge, Member, Slice, slice};

named! {
    pub enum Class {
        UndeclaredConflict = "undeclared_conflict",
        QuietSupersession = "quiet_supersession",
        UndefinedConcept = "undefined_concept",
        AudienceMismatch = "audience_mismatch",
        UnwrittenSection = "unwritten_section",
    }
}

impl Class {
    pub fn meaning(self) -> &'static str {
        match self {
            Class::UndeclaredConflict => "Two live documents disagree, and no edge says so.",
            Class::QuietSupersession => "A later document replaces a claim, without an edge.",
            Class::UndefinedConcept => "A term is relied on, and nothing defines it.",
            Class::AudienceMismatch => "The reader that a document is for cannot act on it.",
            Class::UnwrittenSection => "A required heading stands over no real content.",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Class::UndeclaredConflict => {
                "have the owners settle which holds, or declare the conflict"
            }
            Class::QuietSupersession => "declare the succession, or correct the older claim",
            Class::UndefinedConcept => "define the term, or link to where it is defined",
            Class::AudienceMismatch => "rewrite it for its reader, or say who it is for",
            Class::UnwrittenSection => "write the section",
        }
    }

    /// The relation that, once declared, makes such a finding old news.
    fn implied_relation(self) -> Option<&'static str> {
        match self {
            Class::UndeclaredConflict => Some("conflicts_with"),
            Class::QuietSupersession => Some("supersedes"),
            _ => None,
        }
    }
}
