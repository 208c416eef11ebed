//! Runs a mutation's commands, first without it and then with it.

use std::collections::BTreeMap;
use std::time::Duration;

use headwater_engine::Fault;

use super::fit::Fitted;
use super::mirror::Mirror;
use super::{Outcome, Verdict};
use crate::shell::{self, End, Run};

pub(super) struct Bench<'a> {
    mirror: Mirror<'a>,
    timeout: Duration,
    /// How each command ended on the tree as it is.
    baseline: BTreeMap<&'a str, Run>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(mirror: Mirror<'a>, timeout: Duration) -> Bench<'a> {
        Bench { mirror, timeout, baseline: BTreeMap::new() }
    }

    /// Why the mutation cannot be tried, if its commands are not green without it.
    pub(super) fn confirm_baseline(
        &mut self,
        fitted: &Fitted<'a>,
        mut on_start: impl FnMut(&str),
    ) -> Result<Option<Outcome>, Fault> {
        for script in fitted.build.into_iter().chain([fitted.witness]) {
            if !self.baseline.contains_key(script) {
                on_start(script);
                let run = self.run(script)?;
                self.baseline.insert(script, run);
            }
            let run = &self.baseline[script];
            if run.end != End::Green {
                let reason = format!("without the mutation, `{script}` {}", run.end.phrase());
                let output = run.last_lines.clone();
                return Ok(Some(Outcome { verdict: Verdict::NoBaseline, reason, output }));
            }
        }
        Ok(None)
    }

    pub(super) fn try_mutation(&mut self, fitted: &Fitted<'_>) -> Result<Outcome, Fault> {
        self.mirror.reset()?;
        self.mirror.mutate(&fitted.file, &fitted.mutated)?;
        if let Some(build) = fitted.build {
            let Run { end, last_lines } = self.run(build)?;
            if end != End::Green {
                let reason = format!("the build {}", end.phrase());
                return Ok(Outcome { verdict: Verdict::NoProof, reason, output: last_lines });
            }
        }
        let Run { end, last_lines } = self.run(fitted.witness)?;
        let verdict = match end {
            End::Red => Verdict::Proven,
            End::Green => Verdict::NotCaught,
            End::TimedOut | End::Signalled | End::NotRun => Verdict::NoProof,
        };
        Ok(Outcome { verdict, reason: format!("the witness {}", end.phrase()), output: last_lines })
    }

    fn run(&mut self, script: &str) -> Result<Run, Fault> {
        shell::run(&self.mirror.enter(), script, self.timeout)
    }
}
