//! The binary, run inside a scratch repository.

#[path = "../../../corpus-fixtures/repo.rs"]
mod repo;

use std::process::Command;
use std::{env, fmt};

use serde_json::Value;

pub(crate) use repo::Repo;

/// The date that tests judge by.
pub(crate) const NOW: &str = "2026-03-01";

impl Repo {
    /// Runs git, which has to succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn git(&self, args: &[&str]) -> String {
        let output = self.output(self.isolated("git").args(args));
        assert_eq!(output.status, 0, "git {args:?}\n{output}");
        output.stdout
    }

    /// Commits every file.
    #[track_caller]
    pub(crate) fn commit_all(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", message]);
    }

    /// The binary, for a test that sets its folder, input or environment before [`Repo::output`].
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_headwater"));
        command.args(args);
        command
    }

    pub(crate) fn output(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let mask =
            |bytes| String::from_utf8(bytes).unwrap().replace(self.root().as_str(), "[ROOT]");
        Output {
            status: output.status.code().expect("ended by a signal"),
            stdout: mask(output.stdout),
            stderr: mask(output.stderr),
        }
    }

    pub(crate) fn run(&self, args: &[&str]) -> Output {
        self.output(&mut self.command(args))
    }

    /// The standard output of a run that has to succeed.
    #[track_caller]
    pub(crate) fn ok(&self, args: &[&str]) -> String {
        ok(self.run(args))
    }

    /// Runs what has to be refused for this reason: with 1, and nothing on standard output.
    #[track_caller]
    pub(crate) fn refuses(&self, args: &[&str], reason: &str) {
        let output = self.run(args);
        let is_refusal = output.status == 1 && output.stdout.is_empty();
        assert!(is_refusal && output.stderr.contains(reason), "{args:?}: {reason}\n{output}");
    }

    /// Runs in a subfolder.
    pub(crate) fn run_in(&self, folder: &str, args: &[&str]) -> Output {
        self.output(self.command(args).current_dir(self.root().join(folder)))
    }

    /// The standard output of a run, parsed. `args` has to ask for JSON.
    #[track_caller]
    pub(crate) fn json(&self, args: &[&str]) -> Value {
        let output = self.run(args);
        match serde_json::from_str(&output.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{args:?} printed no JSON: {error}\n{output}"),
        }
    }

    /// Each finding of `check`, as `rule path:line`.
    #[track_caller]
    pub(crate) fn findings(&self) -> Vec<String> {
        let report = self.json(&["check", "--json", "--now", NOW]);
        let line = |it: &Value| {
            let [rule, path] = ["rule", "path"].map(|key| it[key].as_str().unwrap());
            format!("{rule} {path}:{}", it["line"])
        };
        report["findings"].as_array().unwrap().iter().map(line).collect()
    }

    /// A program that sees nothing of the user's git set-up, shadow log or colour settings.
    pub(crate) fn isolated(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(|it| {
                ["GIT_", "HEADWATER_"].iter().any(|start| it.starts_with(start))
                    || it.contains("COLOR")
            }) {
                command.env_remove(name);
            }
        }
        let nowhere = self.root().join(".git/no-such-config");
        command.current_dir(self.root()).envs([
            ("XDG_CONFIG_HOME", nowhere.as_str()),
            ("GIT_CONFIG_GLOBAL", nowhere.as_str()),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_CEILING_DIRECTORIES", self.root().parent().unwrap().as_str()),
            ("GIT_AUTHOR_NAME", "Test"),
            ("GIT_AUTHOR_EMAIL", "test@example.invalid"),
            ("GIT_COMMITTER_NAME", "Test"),
            ("GIT_COMMITTER_EMAIL", "test@example.invalid"),
        ]);
        command
    }
}

/// What a run printed, with the repository's path as `[ROOT]`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Output {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "status: {}", self.status)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(f, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}

#[track_caller]
pub(crate) fn ok(output: Output) -> String {
    assert_eq!(output.status, 0, "{output}");
    output.stdout
}

/// Runs a shell line with our binary on the PATH.
#[cfg(unix)]
pub(crate) fn shell(repo: &Repo, line: &str) -> Output {
    let folder = camino::Utf8Path::new(env!("CARGO_BIN_EXE_headwater")).parent().unwrap();
    let path = format!("{folder}:{}", env::var("PATH").unwrap());
    repo.output(repo.isolated("sh").args(["-c", line]).env("PATH", path))
}
