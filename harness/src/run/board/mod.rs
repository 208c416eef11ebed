//! The board that issues come from and branches land through. It has two back ends.

mod github;
mod local;

use headwater_engine::Fault;
use serde::Serialize;

use super::settings::BackEnd;
use super::{Issue, Run, Settings};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Ticket {
    pub number: u32,
    pub title: String,
    /// Its milestone, labels and assignees.
    pub marks: Vec<String>,
}

pub enum Checks {
    Pending,
    /// Nothing checks this branch.
    None,
    /// The names of those that failed.
    Settled(Vec<String>),
}

pub enum Edit {
    Label(String),
    Milestone(String),
    Close,
}

/// What one attempt to land a branch came to.
pub(super) enum Landing {
    Landed(String),
    Ejected(String),
    Pending,
}

pub trait Board {
    /// The open issues, in the order in which to take them.
    fn list(&self) -> Result<Vec<Ticket>, Fault>;
    /// An issue's text, with its comments.
    fn show(&self, issue: u32) -> Result<String, Fault>;
    fn take(&self, issue: u32) -> Result<(), Fault>;
    fn comment(&self, issue: u32, text: &str) -> Result<(), Fault>;
    /// Offers a branch for review. Returns its pull request, where there are such.
    fn propose(&self, issue: u32, branch: &str) -> Result<Option<u32>, Fault>;
    fn edit(&self, issue: u32, edit: &Edit) -> Result<(), Fault>;
    fn checks(&self, issue: &Issue) -> Result<Checks, Fault>;
}

/// What only the integrator does with a board.
pub(super) trait Trunk: Board {
    /// May be repeated, at any point: nothing lands twice.
    fn land(&self, number: u32, issue: &Issue) -> Result<Landing, Fault>;
    /// Sees to it that a branch which was handed over no longer lands.
    fn withdraw(&self, number: u32, issue: &Issue) -> Result<(), Fault>;
    /// Brings the shared checkout up to what has landed.
    fn follow(&self) -> Result<(), Fault>;
    /// Passes on a tested commit of regenerated files, and says where it went.
    fn deliver(&self, commit: &str) -> Result<String, Fault>;
}

impl Run {
    /// Refuses a number that neither the run nor the board has, since it could hold claims for good.
    pub(super) fn admit(&self, issues: &[u32]) -> Result<(), Fault> {
        let known = self.state()?.issues;
        let new: Vec<_> = issues.iter().filter(|it| !known.contains_key(it)).collect();
        if new.is_empty() {
            return Ok(());
        }
        let open = board(self, &Settings::load(self.checkout())?).list()?;
        match new.into_iter().find(|&&number| open.iter().all(|it| it.number != number)) {
            Some(number) => Err(not_open(*number)),
            None => Ok(()),
        }
    }
}

fn not_open(issue: u32) -> Fault {
    Fault::new(format!("there is no open issue {issue}"), "see `headwater run board list`")
}

pub fn board<'a>(run: &'a Run, settings: &'a Settings) -> Box<dyn Board + 'a> {
    trunk(run, settings)
}

pub(super) fn trunk<'a>(run: &'a Run, settings: &'a Settings) -> Box<dyn Trunk + 'a> {
    match settings.board {
        BackEnd::Local => Box::new(local::Local { run, settings }),
        BackEnd::Github => Box::new(github::GitHub { run, settings }),
    }
}

const MOVED: &str = "the branch has moved since it was verified";
