//! `headwater install`, `uninstall` and `doctor`.

use camino::Utf8Path;
use clap::builder::NonEmptyStringValueParser;
use headwater_engine::Fault;
use headwater_install::{self as install, Origin, Request, Target, doctor};
use headwater_report::{self as report, one_line};
use serde_json::json;

use super::writing::Writing;
use crate::clock::today;
use crate::context::{self, Context, Outcome};
use crate::flags::one_of;

#[derive(clap::Args)]
pub(crate) struct InstallArgs {
    /// What to install into [default: bring what is installed up to date]
    #[arg(value_name = "TARGET", value_parser = one_of(Target::ALL, Target::name))]
    targets: Vec<Target>,
    /// For github and harness: the repository that the workflow builds Headwater from
    #[arg(long, value_name = "GIT_URL", value_parser = NonEmptyStringValueParser::new())]
    from: Option<String>,
    /// The commit or tag to build [default: the head of that repository]
    #[arg(long, requires = "from")]
    rev: Option<String>,
    /// Write nothing, and fail if what is installed is out of date
    #[arg(long, conflicts_with = "dry_run")]
    check: bool,
    #[command(flatten)]
    writing: Writing,
}

#[derive(clap::Args)]
pub(crate) struct UninstallArgs {
    /// What to take Headwater out of
    #[arg(value_name = "TARGET", value_parser = one_of(Target::ALL, Target::name), required = true)]
    targets: Vec<Target>,
    #[command(flatten)]
    writing: Writing,
}

#[derive(clap::Args)]
pub(crate) struct DoctorArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl InstallArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let targets =
            if self.targets.is_empty() { install::installed(&root)? } else { self.targets };
        if targets.is_empty() {
            let remedy = "name a target; `headwater install --help` lists them";
            return Err(Fault::new("nothing is installed", remedy).into());
        } else if self.from.is_some() && !targets.iter().any(|it| it.has_workflow()) {
            return Err(Fault::new(
                "`--from` applies only to `github` and `harness`",
                "leave it out",
            )
            .into());
        }
        let request = Request::Install(self.from.map(|url| Origin { url, rev: self.rev }));
        if !self.check {
            return change(cx, &root, &targets, request, &self.writing);
        }
        let site = install::plan(&root, today(), &targets, request)?;
        let stale = site.stale_files();
        cx.print(if self.writing.json {
            report::versioned(json!({"targets": targets, "drift": stale}))
        } else if stale.is_empty() {
            format!("Up to date: {}.\n", names(&targets, ", "))
        } else {
            let paths: String = stale.iter().map(|it| format!("  {}\n", one_line(it))).collect();
            format!("Out of date:\n{paths}Run `headwater install {}`.\n", names(&targets, " "))
        })?;
        Ok(context::status(stale.is_empty()))
    }
}

impl UninstallArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        change(cx, &cx.root()?, &self.targets, Request::Uninstall, &self.writing)
    }
}

fn change(
    cx: &Context,
    root: &Utf8Path,
    targets: &[Target],
    request: Request,
    writing: &Writing,
) -> Outcome {
    let is_install = matches!(request, Request::Install(_));
    let site = install::plan(root, today(), targets, request)?;
    let paths: String =
        site.stale_files().iter().map(|it| format!("  {}\n", one_line(it))).collect();
    let names = names(targets, ", ");
    let account = match is_install {
        _ if paths.is_empty() => format!("Nothing to change for {names}."),
        true if targets.contains(&Target::Harness) => format!(
            "Installed {names}:\n{paths}\nA commit that changes code now needs a row from `headwater \
             ledger TEXT`.\n.headwater/harness.yml says what is exempt.\n\nTry next:\n  headwater doctor"
        ),
        true => format!("Installed {names}:\n{paths}\nTry next:\n  headwater doctor"),
        false => format!("Uninstalled {names}:\n{paths}"),
    };
    if !writing.dry_run {
        site.commit()?;
    }
    writing.report(cx, &site.plan, &account, json!({"targets": targets}))
}

fn names(targets: &[Target], separator: &str) -> String {
    targets.iter().map(Target::to_string).collect::<Vec<_>>().join(separator)
}

impl DoctorArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let (installed, probes) = (install::installed(&root)?, doctor::examine(&root, today())?);
        let line = |probe: &doctor::Probe| {
            let target = probe.target.map(|it| format!("{it}: ")).unwrap_or_default();
            match &probe.problem {
                None => format!("ok      {target}{}\n", probe.subject),
                Some(problem) => {
                    format!("FAILED  {target}{}: {}\n", probe.subject, one_line(problem))
                }
            }
        };
        let lines: String = probes.iter().map(line).collect();
        cx.print(if self.json {
            report::versioned(json!({"installed": installed, "probes": probes}))
        } else if installed.is_empty() {
            lines + "Nothing is installed. See `headwater install --help`.\n"
        } else {
            format!("{lines}Installed: {}.\n", names(&installed, ", "))
        })?;
        Ok(context::status(probes.iter().all(|it| it.problem.is_none())))
    }
}
