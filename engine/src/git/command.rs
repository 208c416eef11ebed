//! Runs the git binary.

use std::env;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use camino::Utf8Path;

use super::location::Location;
use crate::{Fault, FaultKind};

/// The variables by which a hook is tied to the repository that runs it.
pub const LOCAL_VARIABLES: [&str; 6] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
];

/// Git, aimed at the repository around `folder` whichever one a hook has named.
pub(super) fn command(folder: &Utf8Path) -> Command {
    let is_in_hook = LOCAL_VARIABLES.iter().any(|it| env::var_os(it).is_some());
    let own = is_in_hook.then(|| Location::around(folder)).flatten();
    let mut git = scratch_command(folder);
    // A folder of a clone may be dressed up as a bare repository, whose settings can run commands.
    git.args(["-c", "safe.bareRepository=explicit"]);
    if let Some(own) = own.filter(Location::owns_environment) {
        // A hook gets them relative to the top, and in a linked worktree gets no work tree at all.
        git.env("GIT_INDEX_FILE", own.index_path());
        git.env("GIT_DIR", own.git_dir).env("GIT_WORK_TREE", own.top);
    }
    git
}

/// Git for a repository of our own making, which no variable of a hook may lead back to the user's.
pub fn scratch_command(folder: &Utf8Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    LOCAL_VARIABLES.iter().for_each(|it| _ = git.env_remove(it));
    git
}

/// The standard output of a command that has to succeed.
pub fn run(git: &mut Command, input: &[u8]) -> Result<Vec<u8>, Fault> {
    match output(git, input)? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(failure(git, &output)),
    }
}

/// The output of a command as text, without its final line end.
pub fn text(folder: &Utf8Path, args: &[&str]) -> Result<String, Fault> {
    run(command(folder).args(args), b"").map(|it| as_text(&it))
}

/// For a command that exits 1 to say "no" or "none". Any other failure is an error.
pub fn text_if_any(folder: &Utf8Path, args: &[&str]) -> Result<Option<String>, Fault> {
    let mut git = command(folder);
    let output = output(git.args(args), b"")?;
    match output.status.code() {
        Some(0) => Ok(Some(as_text(&output.stdout))),
        Some(1) => Ok(None),
        _ => Err(failure(&git, &output)),
    }
}

/// For a command that answers by exiting 0 or 1.
pub fn test(folder: &Utf8Path, args: &[&str]) -> Result<bool, Fault> {
    text_if_any(folder, args).map(|it| it.is_some())
}

/// The id of the commit that a name stands for, if any.
pub fn commit(folder: &Utf8Path, name: &str) -> Result<Option<String>, Fault> {
    let name = format!("{name}^{{commit}}");
    text_if_any(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name])
}

fn output(git: &mut Command, input: &[u8]) -> Result<Output, Fault> {
    let cannot_run = |error| {
        Fault::new(format!("cannot run git: {error}"), "install git, and put it on the PATH")
            .of_kind(FaultKind::Git)
    };
    tracing::debug!(?git, "running");
    if input.is_empty() {
        return git.stdin(Stdio::null()).output().map_err(cannot_run);
    }
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so writing and reading in turn could block both sides.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut it| it.write_all(input)));
        child.wait_with_output().map_err(cannot_run)
    })
}

fn failure(git: &Command, output: &Output) -> Fault {
    let folder = git.get_current_dir().and_then(Utf8Path::from_path);
    if let Some(Err(outside)) = folder.map(Location::require) {
        return outside;
    }
    let args = git.get_args().map(|it| it.to_string_lossy());
    let verb = args.into_iter().find(|it| !it.starts_with('-') && !it.contains('='));
    let complaint = String::from_utf8_lossy(&output.stderr);
    let message = format!("`git {}` failed: {}", verb.unwrap_or_default(), complaint.trim());
    Fault::new(message, "fix what git reports, and try again").of_kind(FaultKind::Git)
}

fn as_text(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end_matches(['\r', '\n']).to_owned()
}
