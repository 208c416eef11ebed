//! `check --watch`, on a real file system.

#[allow(dead_code, reason = "the agreement test uses the rest")]
#[path = "../../src/agreement/edits.rs"]
mod edits;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, unbounded};
use fastrand::Rng;

use crate::support::{self as repo, NOW, Repo};
use edits::Editor;

const PATIENCE: Duration = Duration::from_secs(30);
const HOLDS: &str = "docs/specs/holds.md";

/// A running `check --watch`, which ends with the test.
struct Watch {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    last_report: String,
}

impl Watch {
    fn start(repo: &Repo, flag: &str) -> Watch {
        let mut child = spawn(repo, flag);
        let stdout = lines(child.stdout.take().unwrap());
        let stderr = lines(child.stderr.take().unwrap());
        Watch { child, stdout, stderr, last_report: String::new() }
    }

    /// Waits until the latest JSON report is that of a run with no cache.
    #[track_caller]
    fn catch_up(&mut self, repo: &Repo, place: &str) {
        let expected = repo.command(&["check", "--json", "--no-cache", "--now", NOW]).output();
        let expected = String::from_utf8(expected.unwrap().stdout).unwrap();
        let deadline = Instant::now() + PATIENCE;
        while !self.stdout.is_empty() || self.last_report != expected.trim_end() {
            match self.stdout.recv_deadline(deadline) {
                Ok(report) => self.last_report = report,
                Err(_) => panic!("{place}:\n{}\nis not\n{expected}", self.last_report),
            }
        }
    }

    #[track_caller]
    fn change(&mut self, repo: &Repo, place: &str) {
        let before = self.last_report.clone();
        self.catch_up(repo, place);
        assert_ne!(self.last_report, before, "{place} changes nothing");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn spawn(repo: &Repo, flag: &str) -> Child {
    let mut command = repo.command(&["check", "--watch", "--now", NOW, flag]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = unbounded();
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|it| sender.send(it)));
    receiver
}

/// Everything up to the end of the first line that has `text`.
#[track_caller]
fn read_through(lines: &Receiver<String>, text: &str) -> String {
    let mut read = String::new();
    while !read.contains(text) {
        let Ok(line) = lines.recv_timeout(PATIENCE) else { panic!("no {text:?} in:\n{read}") };
        read += &(line + "\n");
    }
    read
}

/// Saves as many editors do, which also leaves no half-written file to report on.
fn save_by_rename(repo: &Repo, path: &str, text: &str) {
    repo.write("saving.tmp", text);
    fs::rename(repo.root().join("saving.tmp"), repo.root().join(path)).unwrap();
}

#[test]
fn after_hundreds_of_changes_the_report_is_that_of_a_fresh_run() {
    for seed in 0..2 {
        let repo = Repo::library();
        let mut rng = Rng::with_seed(seed);
        let mut editor = Editor::new(&repo, rng.fork());
        let mut watch = Watch::start(&repo, "--json");
        // The first changes race with the start, and each burst with the watches of the last.
        for step in 0..300 {
            let paths = editor.change();
            if rng.u8(..6) == 0 {
                watch.catch_up(&repo, &format!("seed {seed}, step {step}, {paths:?}"));
            }
        }
        watch.catch_up(&repo, &format!("seed {seed}, at the end"));
    }
}

#[test]
fn follows_a_replaced_folder_and_a_branch_switch() {
    let repo = Repo::library();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.commit_all("First");
    let mut watch = Watch::start(&repo, "--json");
    watch.change(&repo, "the start");

    repo.write("incoming/specs/holds.md", repo.read(HOLDS));
    fs::rename(repo.root().join("docs"), repo.root().join("old")).unwrap();
    fs::rename(repo.root().join("incoming"), repo.root().join("docs")).unwrap();
    watch.change(&repo, "a replaced folder");
    // More rounds than a batch has echoes, each of which could cover for a lost watch.
    for round in 0..4 {
        repo.append(HOLDS, &format!("\n[Lost](lost-{round}.md)\n"));
        watch.change(&repo, "an edit inside it");
    }

    repo.git(&["switch", "-qc", "other"]);
    repo.commit_all("Second");
    for branch in ["main", "other", "main"] {
        repo.git(&["switch", "-q", branch]);
        watch.change(&repo, branch);
    }
}

#[cfg(unix)]
#[test]
fn follows_a_link_out_of_the_repository() {
    let (repo, outside) = (Repo::library(), Repo::empty());
    std::os::unix::fs::symlink(outside.root().join("a.txt"), repo.root().join("a.txt")).unwrap();
    repo.append(HOLDS, "\n[A](/a.txt)\n");
    let mut watch = Watch::start(&repo, "--json");
    watch.change(&repo, "the start");
    for _ in 0..2 {
        outside.write("a.txt", "");
        watch.change(&repo, "a new target");
        outside.remove("a.txt");
        watch.change(&repo, "a lost target");
    }
}

#[test]
fn says_that_the_setup_is_broken_and_recovers() {
    use headwater_engine::taxonomy::{CONSUMER_PATH, LOCK_PATH};
    let repo = Repo::library();
    let mut watch = Watch::start(&repo, "--json");
    watch.change(&repo, "the start");
    for path in [LOCK_PATH, CONSUMER_PATH] {
        let good = repo.read(path);
        save_by_rename(&repo, path, "<<<<<<< ours: [\n");
        assert!(read_through(&watch.stderr, "Still watching").contains(path));
        repo.append(HOLDS, "\n[Lost](lost.md)\n");
        save_by_rename(&repo, path, &good);
        watch.change(&repo, path);
    }
}

#[test]
fn quiet_prints_a_new_finding_once() {
    let repo = Repo::library();
    let watch = Watch::start(&repo, "--quiet");
    read_through(&watch.stdout, "Watching. The check took");
    save_by_rename(&repo, HOLDS, &(repo.read(HOLDS) + "\n[Lost](lost.md)\n"));
    let report = read_through(&watch.stdout, "1 new, 0 gone");
    assert_eq!(report.matches("link.path.unresolved").count(), 1, "{report}");
}

#[test]
fn tells_new_and_gone_findings_from_moved_ones() {
    let repo = Repo::library();
    let clean = repo.read(HOLDS);
    let watch = Watch::start(&repo, "--no-cache");
    read_through(&watch.stdout, "Watching. The check took");
    for (tail, list, tally) in [
        ("\n[Lost](lost.md)\n", "New\n  docs/specs/holds.md:", "1 new, 0 gone"),
        ("\n\n\n[Lost](lost.md)\n", "1 error.", "0 new, 0 gone"),
        ("", "Gone\n  docs/specs/holds.md:", "0 new, 1 gone"),
    ] {
        save_by_rename(&repo, HOLDS, &format!("{clean}{tail}"));
        let report = read_through(&watch.stdout, "Watching.");
        assert!(report.contains(list) && report.contains(tally), "{report}");
        assert!(!report.contains('\x1b'));
    }
    assert!(!repo.root().join(".headwater/cache").exists());
}

#[cfg(unix)]
#[test]
fn ends_quietly_when_its_reader_goes() {
    let repo = Repo::library();
    let mut child = spawn(&repo, "--json");
    let (stdout, stderr) = (child.stdout.take().unwrap(), lines(child.stderr.take().unwrap()));
    let watch = Watch { child, stdout: unbounded().1, stderr, last_report: String::new() };
    BufReader::new(stdout).read_line(&mut String::new()).unwrap();
    assert!(watch.stderr.recv_timeout(PATIENCE).unwrap_err().is_disconnected());
}

#[test]
fn refuses_flags_that_need_an_end() {
    let repo = Repo::library();
    for flag in ["--strict", "--fix", "--change=m", "--format=sarif", "--format=markdown"] {
        let mut watch = Watch::start(&repo, flag);
        read_through(&watch.stderr, "--watch");
        assert_eq!(watch.child.wait().unwrap().code(), Some(1), "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn outlives_its_root_and_a_flood_of_files() {
    let (repo, next) = (Repo::library(), Repo::library());
    let mut watch = Watch::start(&repo, "--json");
    watch.change(&repo, "the start");
    let aside = Repo::empty();
    fs::rename(repo.root(), aside.root().join("old")).unwrap();
    read_through(&watch.stderr, "Still watching");
    aside.remove("old");
    next.append(HOLDS, "\n[Lost](lost.md)\n").git(&["init", "-q"]);
    fs::rename(next.root(), repo.root()).unwrap();
    watch.change(&repo, "a new root");

    (0..3000).for_each(|it| _ = repo.write(&format!("src/loans/{}/{it}.py", it % 30), ""));
    watch.change(&repo, "a flood");
    (0..30).for_each(|it| _ = repo.remove(&format!("src/loans/{it}")));
    watch.change(&repo, "its ebb");
}

#[test]
fn outlives_a_cache_that_is_cut_short() {
    let repo = Repo::library();
    (0..200).for_each(|it| _ = repo.write(&format!("docs/guides/{it}.md"), format!("# {it}\n")));
    repo.run(&["check"]);
    let mut watch = Watch::start(&repo, "--json");
    watch.change(&repo, "the start");
    let folders = [".headwater/cache", ".headwater/cache/kept"].map(|it| repo.root().join(it));
    let entries =
        folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| it.unwrap().path());
    entries.filter(|it| it.is_file()).for_each(|it| fs::write(it, "").unwrap());
    repo.append(HOLDS, "\n[Lost](../guides/150.md#lost)\n");
    watch.change(&repo, "an edit");
}
