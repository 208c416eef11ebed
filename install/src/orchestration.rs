//! The commands, agents and skills of a run, where Claude Code reads them.

use headwater_engine::{Fault, git};
use headwater_harness::run::{DOCTRINE, SETTINGS_PATH};
use serde_json::Value;

use crate::piece::Piece;
use crate::site::Site;

macro_rules! definitions {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../kit/orchestration/", $name, ".md")))),*]
    };
}

pub(crate) fn pieces() -> Vec<Piece> {
    let commands = definitions!("next-run", "next").map(|(name, text)| {
        Piece::file(format!(".claude/commands/{name}.md"), text.replace("{doctrine}", DOCTRINE))
    });
    let agents = definitions!(
        "hw-queue",
        "hw-adjudicate",
        "hw-iterate",
        "hw-build",
        "hw-verify",
        "hw-integrate",
        "headwater-product-owner"
    )
    .map(|(name, text)| Piece::file(format!(".claude/agents/{name}.md"), text));
    let skills = definitions!("hw-run-policy", "hw-verification-bar")
        .map(|(name, text)| Piece::file(format!(".claude/skills/{name}/SKILL.md"), text));
    [&commands[..], &agents, &skills].concat()
}

impl Site<'_> {
    /// The settings are the user's from then on, so they are no piece.
    pub(crate) fn seed_orchestration(&mut self) -> Result<(), Fault> {
        if self.read(SETTINGS_PATH)?.is_some() {
            return Ok(());
        }
        let exists = |name| {
            git::text(self.root, &["show-ref", "--verify", &format!("refs/heads/{name}")]).is_ok()
        };
        let usual = ["main", "master"].into_iter().find(|&it| exists(it)).map(str::to_owned);
        let current =
            || git::text(self.root, &["branch", "--show-current"]).ok().filter(|it| !it.is_empty());
        let trunk = Value::from(usual.or_else(current).unwrap_or_else(|| "main".into()));
        let text = include_str!("../kit/orchestration/orchestration.yml");
        self.write(SETTINGS_PATH, Some(text.replace("trunk: main", &format!("trunk: {trunk}"))))
    }
}
