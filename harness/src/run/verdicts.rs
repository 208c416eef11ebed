//! Reports and rulings: the acts that move an issue.

use headwater_engine::{Fault, git};

use super::block::{Block, Stage};
use super::board::trunk;
use super::state::{Event, Issue, Phase, Ruling, State, Step};
use super::{Run, Settings};

const REFUSALS: [&str; 3] = ["stale", "wrong", "owner"];

impl Run {
    /// Validates a stage's block and records it. Returns the issue as it then stands.
    pub fn report(
        &self,
        stage: Stage,
        issue: Option<u32>,
        text: &str,
    ) -> Result<Option<Issue>, Fault> {
        let block = Block::parse(stage, text)?;
        let verdict = || {
            // The template's own line, "PASS or FAIL", must not count as its first word.
            let words: Vec<_> = block.words("VERDICT").take(3).collect();
            match words[..] {
                [_, or, _] if or.eq_ignore_ascii_case("or") => words.join(" "),
                _ => block.word("VERDICT").to_uppercase(),
            }
        };
        let unknown = |verdicts: &str| {
            Fault::new(
                format!("`{}` is no verdict of this stage", verdict()),
                format!("write one verdict: {verdicts}"),
            )
        };
        let step = match stage {
            Stage::Queue => return self.enqueue(&block).map(|()| None),
            // `integrate` has recorded what it did.
            Stage::Integrate => return Ok(None),
            Stage::Adjudicate => {
                let kind = block.words("VERDICT").nth(1).unwrap_or_default().to_lowercase();
                match verdict().as_str() {
                    "BUILD" => Step::Adjudicated { footprint: block.text("FOOTPRINT") },
                    "REFUSE" if REFUSALS.contains(&kind.as_str()) => {
                        Step::Refused { why: block.text("VERDICT") }
                    }
                    _ => return Err(unknown("BUILD, or REFUSE and one of stale, wrong and owner")),
                }
            }
            Stage::Build => self.built(&block)?,
            Stage::Verify => {
                let commit = self.commit(block.word("COMMIT"))?;
                match verdict().as_str() {
                    "PASS" if !block.word("FIRED").eq_ignore_ascii_case("none") => {
                        let remedy = "report FAIL, or write `FIRED: none`";
                        return Err(Fault::new("a PASS names failures under `FIRED`", remedy));
                    }
                    "PASS" => Step::Verified { commit, unchecked: block.text("UNCHECKED") },
                    "FAIL" => Step::Failed { commit, fired: block.text("FIRED") },
                    _ => return Err(unknown("PASS or FAIL")),
                }
            }
            Stage::Iterate => match verdict().as_str() {
                "PASS" => Step::Passed,
                "STOP" => Step::Stopped,
                _ => return Err(unknown("PASS or STOP")),
            },
        };
        let issue =
            issue.ok_or_else(|| Fault::new("this stage reports on an issue", "add `--issue N`"))?;
        self.admit(&[issue])?;
        self.step(issue, step).map(Some)
    }

    pub fn rule(&self, issue: u32, ruling: Ruling, reason: &str) -> Result<Issue, Fault> {
        if ruling == Ruling::Veto && reason.trim().is_empty() {
            return Err(Fault::new(
                "a veto needs a reason, which goes back to the builder as a finding",
                "add `--reason`",
            ));
        }
        let before = self.issue(issue)?;
        if before.phase == Phase::Ruled && matches!(ruling, Ruling::Veto | Ruling::Drop) {
            trunk(self, &Settings::load(self.checkout())?).withdraw(issue, &before)?;
        }
        self.step(issue, Step::Ruled { ruling, reason: reason.to_owned() })
    }

    /// Records a merge, which frees the claims, with one line in the log. It may be repeated.
    pub(crate) fn landed(&self, issue: u32, commit: &str) -> Result<(), Fault> {
        // The log comes first: once the event is there, nobody looks at this issue again.
        self.log_merge(issue, commit)?;
        let step = Step::Landed { commit: commit.to_owned() };
        let is_new =
            |state: &State| state.issues.get(&issue).is_none_or(|it| it.after(&step).is_some());
        self.record(|state| Ok(is_new(state).then(|| Event::Step { issue, step: step.clone() })))
            .map(drop)
    }

    /// The parent has to rule on the issue again.
    pub(crate) fn ejected(&self, issue: u32, reason: &str) -> Result<(), Fault> {
        self.step(issue, Step::Ejected { reason: reason.to_owned() }).map(drop)
    }

    fn step(&self, number: u32, step: Step) -> Result<Issue, Fault> {
        let width = Settings::load(self.checkout())?.width as usize;
        let mut state = self.record(|state| {
            let issue = state.issues.get(&number).cloned().unwrap_or_default();
            // An agent that was cut off cannot know whether its report arrived.
            if issue.last.as_ref() == Some(&step) {
                return Ok(None);
            } else if issue.after(&step).is_none() {
                let message =
                    format!("issue {number} is {}, so this is out of turn", issue.phase.name());
                let next = issue.phase.next().unwrap_or("none");
                return Err(Fault::new(message, format!("its next step is `{next}`")));
            } else if matches!(step, Step::Adjudicated { .. })
                && !issue.has_agents()
                && state.issues.values().filter(|it| it.has_agents()).count() >= width
            {
                let message = format!("{width} issues are being built, which is the run's `width`");
                return Err(Fault::new(
                    message,
                    "report this one once another has passed or stopped",
                ));
            } else if let Step::Verified { commit, .. } | Step::Failed { commit, .. } = &step
                && let Some(built) = issue.commit.filter(|it| it != commit)
            {
                let message = format!("the verdict is about {commit}, but {built} was built");
                return Err(Fault::new(message, "verify that commit, or report the newer build"));
            }
            Ok(Some(Event::Step { issue: number, step }))
        })?;
        Ok(state.issues.remove(&number).unwrap_or_default())
    }

    fn enqueue(&self, block: &Block) -> Result<(), Fault> {
        let mut issues = Vec::new();
        for word in block.words("QUEUE").filter(|it| !it.eq_ignore_ascii_case("none")) {
            let number: u32 = word.parse().map_err(|_| {
                Fault::new(format!("`{word}` is no issue number"), "put remarks under `NOTES`")
            })?;
            issues.extend((!issues.contains(&number)).then_some(number));
        }
        self.admit(&issues)?;
        let list: String = issues.iter().map(|it| format!("1. Issue {it}\n")).collect();
        let notes = headwater_queries::markdown::text(&block.text("NOTES"));
        self.replace("queue.md", &format!("# Queue\n\n{list}\nNotes: {notes}\n"))?;
        self.record(|_| Ok(Some(Event::Queue { issues }))).map(drop)
    }

    /// The integrator sees that a branch has moved only if it is given the right one.
    fn built(&self, block: &Block) -> Result<Step, Fault> {
        let (branch, commit) = (block.word("BRANCH"), self.commit(block.word("PUSHED"))?);
        let tip = format!("refs/heads/{branch}");
        let holds_it = git::commit(self.checkout(), &tip)?.is_some()
            && git::test(self.checkout(), &["merge-base", "--is-ancestor", &commit, &tip])?;
        if !holds_it {
            let message = format!("no branch `{branch}` holds {commit}");
            return Err(Fault::new(message, "give what `git branch --show-current` prints"));
        }
        let pr = block.words("PR").find_map(|it| it.rsplit('/').next()?.parse().ok());
        Ok(Step::Built { branch: branch.to_owned(), commit, pr })
    }

    /// A name such as `HEAD` would mean another commit in each worktree, so only an id will do.
    fn commit(&self, written: &str) -> Result<String, Fault> {
        let is_id = written.len() >= 7 && written.bytes().all(|it| it.is_ascii_hexdigit());
        let commit = is_id.then(|| git::commit(self.checkout(), written)).transpose()?;
        commit.flatten().ok_or_else(|| {
            let message = format!("`{written}` is not the id of a commit in this repository");
            Fault::new(message, "give what `git rev-parse HEAD` prints")
        })
    }
}
