//! What the command line has only so that scripts written for the reference engine keep working.

use headwater_engine::Fault;
use headwater_report::check::Format;

/// The reference engine spells these two verbs like its MCP tools.
pub(crate) const RESOLVE_IDENTIFIER: &str = "resolve_identifier";
pub(crate) const GOVERNING_DOCS_FOR_PATH: &str = "governing_docs_for_path";

// These structs have no doc comments, which clap would print as the help of their verb.
#[derive(clap::Args, Default)]
pub(crate) struct NoBanner {
    // Every verb takes it, though there is no banner.
    #[arg(long, global = true, hide = true)]
    no_banner: bool,
}

#[derive(clap::Args)]
pub(crate) struct Wide {
    // `check` takes it, though messages are never wrapped.
    #[arg(long, hide = true)]
    wide: bool,
}

impl Wide {
    /// The reference engine refuses the flag with any other format.
    pub(crate) fn ensure_suits(&self, format: Format) -> Result<(), Fault> {
        if self.wide && format != Format::Text {
            return Err(Fault::new("`--wide` applies only to the text report", "leave it out"));
        }
        Ok(())
    }
}

/// The verbs of the reference engine that have no counterpart here, with the way around each.
const LACKING: &[(&str, &str)] = &[
    ("gate", "run `headwater check --strict` again, which costs only what changed"),
    ("merge-driver", "run `headwater generate` after the merge"),
    ("query", "use `headwater related`, `explain` or `export`"),
    ("conformance", USE_REFERENCE),
    ("import", USE_REFERENCE),
    ("site", USE_REFERENCE),
    ("taxonomy audit", USE_REFERENCE),
    ("taxonomy diff", USE_REFERENCE),
    ("taxonomy graph", USE_REFERENCE),
    ("taxonomy migrate", USE_REFERENCE),
    ("taxonomy publish", USE_REFERENCE),
    ("taxonomy vendor", USE_REFERENCE),
];
const USE_REFERENCE: &str = "use the reference engine for it; both open the same repository";

pub(crate) fn lacking_verb(written: &str) -> Option<Fault> {
    let (verb, remedy) = LACKING.iter().find(|it| it.0 == written)?;
    let message = format!("`{verb}` is a verb of the reference engine that this one lacks");
    Some(Fault::new(message, *remedy))
}
