//! The GitHub workflow.

use headwater_engine::{Fault, git};
use serde_json::Value;

use crate::piece::Piece;
use crate::receipt::Origin;
use crate::site::Site;

const TEMPLATE: &str = include_str!("../kit/workflow.yml");
const GUARDS_TEMPLATE: &str = include_str!("../kit/harness/workflow.yml");

pub(crate) fn piece(site: &Site<'_>, origin: Option<&Origin>) -> Result<Piece, Fault> {
    let origin = origin.ok_or_else(|| {
        let remedy = "add `--from GIT_URL`, with the address of Headwater's repository";
        Fault::new("the workflow has to know where to get Headwater", remedy)
    })?;
    if let Some(folder) = git::prefix(site.root).ok().filter(|it| !it.is_empty()) {
        return Err(Fault::new(
            format!("GitHub reads workflows only at the top of a repository, above `{folder}`"),
            "add `headwater check --strict --root FOLDER` to a workflow there",
        ));
    }
    Ok(Piece::file(".github/workflows/headwater.yml", filled(TEMPLATE, origin)))
}

/// Without an origin, it takes one from the variables of the GitHub repository.
pub(crate) fn guards(origin: Option<&Origin>) -> Piece {
    let variables = Origin {
        url: "${{ vars.HEADWATER_URL }}".into(),
        rev: Some("${{ vars.HEADWATER_REV }}".into()),
    };
    let text = filled(GUARDS_TEMPLATE, origin.unwrap_or(&variables));
    Piece::file(".github/workflows/headwater-guard.yml", text)
}

fn filled(template: &str, origin: &Origin) -> String {
    // A JSON string is a YAML string, and the shell sees these only as variables.
    let (url, rev) = (Value::from(&*origin.url), Value::from(origin.rev.as_deref().unwrap_or("")));
    let variables = format!("HEADWATER_URL: {url}\n          HEADWATER_REV: {rev}");
    template.replace("HEADWATER_URL: unset", &variables)
}
