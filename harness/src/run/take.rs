//! The sole right to build an issue. It lapses by itself, since a builder that dies frees nothing.

use std::fs;
use std::time::Duration;

use camino::Utf8Path;
use headwater_engine::Fault;
use serde::{Deserialize, Serialize};

use super::{Run, Settings};

#[derive(Serialize, Deserialize)]
struct Hold {
    worktree: String,
    /// How many sessions the run had begun, and how many steps the issue had taken.
    moment: (usize, usize),
}

impl Run {
    /// Of those who take an issue at once, one gets it. The hold ends with the issue's next step,
    /// with the session, with the worktree, with `release` or after `timeout` seconds.
    pub fn take(&self, issue: u32, worktree: &Utf8Path, settings: &Settings) -> Result<(), Fault> {
        self.admit(&[issue])?;
        let _lock = self.lock()?;
        let (state, file) = (self.state()?, self.folder().join(hold_name(issue)));
        let moment = (state.sessions.len(), state.issues.get(&issue).map_or(0, |it| it.steps));
        let age =
            file.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        let hold = fs::read(&file).ok().and_then(|it| serde_json::from_slice::<Hold>(&it).ok());
        if let Some(hold) = hold
            && hold.moment == moment
            && Utf8Path::new(&hold.worktree).exists()
            && age.is_none_or(|it| it < Duration::from_secs(settings.timeout.into()))
        {
            let remedy = format!(
                "leave it. If that builder is gone, run `headwater run release --issue {issue}`"
            );
            return Err(Fault::new(
                format!("issue {issue} is being built in {}", hold.worktree),
                remedy,
            ));
        }
        let hold = Hold { worktree: worktree.to_string(), moment };
        self.replace(
            &hold_name(issue),
            &serde_json::to_string(&hold).expect("it has only text keys"),
        )
    }

    pub fn give_back(&self, issue: u32) {
        let _ = fs::remove_file(self.folder().join(hold_name(issue)));
    }
}

fn hold_name(issue: u32) -> String {
    format!("taken-{issue}")
}
