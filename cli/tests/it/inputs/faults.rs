//! Damaged caches, odd files and broken streams.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;
use std::{io, thread};

use super::{FLAWED, FLAWS, PAGE, assert_clean, assert_message, clean, with_page};
use crate::support::Repo;

const SUSPECT_LOANS: &str = "relation.target.suspect docs/specs/loans.md:9";

/// Runs `check` once the files are old enough for the cache to trust their stamps.
fn fill_cache(repo: &Repo) -> Vec<PathBuf> {
    thread::sleep(Duration::from_millis(60));
    repo.findings();
    let list = |folder| fs::read_dir(repo.root().join(folder)).unwrap();
    let entries = list(".headwater/cache").chain(list(".headwater/cache/kept"));
    entries.map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect()
}

#[test]
fn a_damaged_cache_gives_the_report_of_a_cold_run() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().step_by(97).for_each(|it| *it ^= 0x55),
        |bytes| {
            while let Some(at) = bytes.windows(5).position(|it| it == b"actve") {
                bytes[at] = b'x';
            }
        },
    ];
    for damage in damages {
        let repo = with_page(FLAWED);
        let mut is_damaged = false;
        for file in fill_cache(&repo) {
            let before = fs::read(&file).unwrap();
            let mut after = before.clone();
            damage(&mut after);
            is_damaged |= before != after;
            fs::write(file, after).unwrap();
        }
        assert!(is_damaged);
        assert_eq!(repo.run(&["check"]), repo.run(&["check", "--no-cache"]));
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    // Permissions do not stop root, but a file in place of the folder does.
    assert_eq!(with_page(FLAWED).write(".headwater/cache", "").findings(), FLAWS);
}

#[test]
fn an_edit_that_keeps_the_size_and_time_is_seen() {
    let repo = with_page(clean());
    fill_cache(&repo);
    let path = repo.root().join(PAGE);
    let modified = path.metadata().unwrap().modified().unwrap();
    repo.replace(PAGE, "active", "actice");
    File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    assert_eq!(repo.findings(), FLAWS[..1]);
}

#[test]
fn a_linked_file_outside_the_corpus_is_seen_to_come_and_go() {
    let repo = with_page(clean() + "[it](../../config/fees.toml)\n");
    fill_cache(&repo);
    assert_eq!(repo.findings(), FLAWS[1..]);
    assert_clean(repo.write("config/fees.toml", ""));
    fill_cache(&repo);
    assert_eq!(repo.remove("config/fees.toml").findings(), FLAWS[1..]);
}

#[test]
fn ignored_files_are_no_part_of_a_revision_but_still_bind() {
    let repo =
        with_page(clean().replace("title:", "relations: {governs: src/loans/build/**}\ntitle:"));
    assert_clean(repo.write(".gitignore", "build/\n").write("src/loans/build/out.pyc", "1"));
    // Git reads bytes, so a comment in Latin-1 leaves the other lines in force.
    assert_clean(repo.write(".gitignore", b"# Erzeugt f\xfcr Tests\r\nbuild/\r\n"));
}

#[cfg(unix)]
#[test]
fn odd_files_in_a_governed_glob_do_not_silence_the_edge() {
    let repo = Repo::library();
    for (target, name) in [("gone", "dangling"), ("../../config", "folder"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, repo.root().join("src/loans").join(name)).unwrap();
    }
    make_pipe(&repo, "src/loans/pipe");
    assert_clean(&repo);
    assert_eq!(repo.append("src/loans/renewal.py", "LIMIT = 3\n").findings(), [SUSPECT_LOANS]);
}

#[test]
fn a_governed_file_has_no_limit_of_size() {
    let repo = Repo::library();
    // Past the limit for documents, which is where reading turns into streaming.
    File::create(repo.root().join("src/loans/dump.md")).unwrap().set_len(65 << 20).unwrap();
    let report = repo.json(&["check", "--json"]);
    let remedy = report["findings"][0]["remediation"].as_str().unwrap();
    let revision = &remedy[remedy.find("sha256:").unwrap()..][.."sha256:".len() + 64];
    let verified = format!("verified_revision: {revision} #");
    fill_cache(repo.replace("docs/specs/loans.md", "verified_revision:", &verified));
    assert_clean(&repo);
    assert_eq!(repo.append("src/loans/renewal.py", "LIMIT = 3\n").findings(), [SUSPECT_LOANS]);
}

#[cfg(unix)]
fn make_pipe(repo: &Repo, path: &str) {
    let status = std::process::Command::new("mkfifo").arg(repo.root().join(path)).status();
    assert!(status.unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_link_or_a_pipe_among_documents_is_named() {
    for (target, path) in [("holds.md", PAGE), ("fees.md", PAGE), ("..", "docs/specs/up")] {
        let repo = Repo::library();
        std::os::unix::fs::symlink(target, repo.root().join(path)).unwrap();
        assert_message(&repo, &format!("document.unreadable {path}:0"), "symbolic link");
    }
    let repo = Repo::library();
    make_pipe(&repo, PAGE);
    repo.append("docs/specs/holds.md", "\n[it](fees.md#fees)\n");
    assert_message(&repo, &format!("document.unreadable {PAGE}:0"), "no regular file");
}

#[test]
fn a_missing_corpus_root_is_named() {
    let repo = Repo::library();
    repo.replace(".headwater/taxonomy.yml", "root: docs", "root: Docs");
    assert_message(&repo, "corpus.root.missing .headwater/taxonomy.yml:0", "`docs`");
}

#[test]
fn a_long_chain_passes_until_it_closes() {
    const LENGTH: usize = 1000;
    let repo = Repo::fixture("rule-examples");
    repo.run(&["taxonomy", "resolve"]);
    let write = |at: usize, older: Option<usize>, newer: Option<usize>| {
        let entries = [("supersedes", older), ("superseded_by", newer)]
            .map(|(key, it)| it.map(|it| format!("  {key}: SPEC-{it}\n")).unwrap_or_default());
        let text = format!("---\nid: SPEC-{at}\nrelations:\n{}---\n", entries.concat());
        repo.write(&format!("docs/specs/{at}.md"), text);
    };
    for at in 1..=LENGTH {
        write(at, (at > 1).then(|| at - 1), (at < LENGTH).then(|| at + 1));
    }
    assert_clean(&repo);
    write(1, Some(LENGTH), Some(2));
    write(LENGTH, Some(LENGTH - 1), Some(1));
    assert_message(&repo, "relation.succession.cycle docs/specs/2.md:4", "1000 documents");
}

#[test]
fn a_closed_pipe_exits_1_without_noise() {
    let repo = Repo::library();
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    // A process that another test is starting can hold the reading end for a moment. A report that
    // is larger than the pipe's buffer outlasts that.
    repo.write(PAGE, clean() + &"[it](gone.md)\n".repeat(500));
    let output = repo.output(repo.command(&["check"]).stdout(writer));
    assert_eq!((output.status, output.stderr.as_str()), (1, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_exits_1_with_the_cause() {
    let repo = Repo::library();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = repo.output(repo.command(&["check"]).stdout(full));
    assert!(output.status == 1 && output.stderr.contains("No space left"), "{output}");
}

#[test]
fn a_conflict_in_the_lock_is_refused_with_its_line_and_a_command_that_works() {
    let repo = Repo::library();
    let lock = repo.read(".headwater/taxonomy.lock");
    let (index, digest) =
        lock.lines().enumerate().find(|it| it.1.starts_with("  digest:")).unwrap();
    let conflict = format!("<<<<<<< HEAD\n{digest}\n=======\n{digest}0\n>>>>>>> other");
    let output = repo.replace(".headwater/taxonomy.lock", digest, &conflict).run(&["check"]);
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    for words in [&format!("taxonomy.lock:{}:", index + 1), "headwater taxonomy resolve"] {
        assert!(output.stderr.contains(words), "{output}");
    }
    repo.ok(&["taxonomy", "resolve"]);
    assert_clean(&repo);
}

#[test]
fn a_stale_lock_gets_a_note_with_the_command() {
    let repo = Repo::library();
    repo.replace(".headwater/overlay.yml", "src/**", "config/**");
    let expected = "taxonomy.lock.stale .headwater/overlay.yml:0";
    assert_message(&repo, expected, "headwater taxonomy resolve");
}

#[test]
fn a_broken_manifest_is_not_called_a_missing_package() {
    for (to, words) in [("", "names no package"), ("package:\u{a0}library", "no-break space")] {
        let repo = Repo::library();
        repo.replace(".headwater/packages/library/package.yml", "package: library", to);
        let output = repo.run(&["taxonomy", "resolve"]);
        assert!(output.stderr.contains(words) && !output.stderr.contains("installed"), "{output}");
    }
}
