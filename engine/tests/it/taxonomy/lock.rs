use headwater_engine::Digest;

use super::*;

fn task(id: &str, owner: &str) -> String {
    format!("    - id: {id}\n      owner: {owner}\n")
}

fn resolved_repo() -> Repo {
    let repo = Repo::new("add: {shelves.trees.title: Trees}\n", &[]);
    assert_eq!(repo.resolve(), Ok(true));
    repo
}

#[test]
fn the_lock_is_canonical_text_under_its_digest() {
    let overlay = "add:\n  surface.deb: ['true', -1, 'null']\n  purposes: {}\n  anchors.a.resolver: \"a\\tb\"";
    let package = "version: 1.10\nvocabularies: {v: [{value: a, role: live}]}\ntaxonomy: garden\n";
    let repo = Repo::new(overlay, &[]);
    repo.write(PACKAGE, package);
    repo.expect("ok");
    let resolved = "\
version: 1.10
vocabularies:
  v:
    - value: a
      role: live
taxonomy: garden
anchors:
  a:
    resolver: \"a\\tb\"
purposes: {}
surface:
  deb:
    - true
    - \"-1\"
    - null
";
    let [digest, package, overlay] = [resolved, package, overlay].map(Digest::of);
    let indented: String = resolved.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    let expected = format!(
        "\
lock:
  format: 3
  digest: {digest}
  rules: 2
  package: garden
  version: 1.10
  sources:
    - path: {PACKAGE}
      digest: {package}
    - path: {OVERLAY}
      digest: {overlay}
founded:
    - source: {OVERLAY}
      at: add.surface.deb
      founds: surface
    - source: {OVERLAY}
      at: add.anchors.a.resolver
      founds: anchors
resolved:
{indented}"
    );
    assert_eq!(repo.read(LOCK_PATH), expected);
}

#[test]
fn a_reader_minds_content_and_not_style() {
    for (old, new, fault) in [
        ("rules: 2", "rules: 3", None),
        ("title: Trees", "title: 'Trees' # a note", None),
        ("\n", "\r\n", None),
        ("rules: 2", "rules: 4", Some("lock:4:10: ")),
        ("format: 3", "format: 2", Some("format 3")),
        ("title: Trees", "title: Oaks", Some("digest does not match")),
        ("resolved:", "adoption: []\nresolved:", Some("not a mapping")),
        (
            "  rules",
            "<<<<<<< a\n  rules",
            Some("lock:4:1: a merge conflict marker is left here; run"),
        ),
    ] {
        let repo = resolved_repo();
        repo.replace(LOCK_PATH, old, new);
        match (repo.lock(), fault) {
            (Err(found), Some(fault)) => assert!(found.to_string().contains(fault), "{found}"),
            (lock, _) => assert_eq!(lock.is_ok(), fault.is_none(), "{new}"),
        }
    }
}

#[test]
fn a_checkout_with_other_line_ends_leaves_the_lock_alone() {
    let repo = resolved_repo();
    for path in [PACKAGE, OVERLAY, MANIFEST, CONSUMER_PATH, LOCK_PATH] {
        repo.replace(path, "\n", "\r\n");
    }
    assert_eq!((repo.check(), repo.resolve()), (Ok(()), Ok(false)));

    repo.replace(OVERLAY, "Trees", "Oaks");
    assert!(repo.check().unwrap_err().message.contains(OVERLAY));
    assert_eq!(repo.resolve(), Ok(true));
    assert!(repo.read(LOCK_PATH).split_inclusive('\n').all(|line| line.ends_with("\r\n")));
    repo.replace(OVERLAY, "\r\n", "\n");
    assert_eq!(repo.check(), Ok(()));
}

#[test]
fn a_byte_order_mark_may_come_and_go() {
    let repo = resolved_repo();
    repo.write(OVERLAY, format!("\u{feff}{}", repo.read(OVERLAY)));
    assert_eq!(repo.check(), Ok(()));
    repo.replace(OVERLAY, "Trees", "Oaks");
    assert_eq!(repo.resolve(), Ok(true));
    repo.replace(OVERLAY, "\u{feff}", "");
    assert_eq!(repo.check(), Ok(()));
}

#[test]
fn a_rewrite_keeps_comments_and_adoption() {
    let repo = resolved_repo();
    let middle = format!(
        "\n# Debt\nadoption:\n  tasks: # Ask first.\n{}\n# Made\nresolved:",
        task("a", "x")
    );
    repo.replace(LOCK_PATH, "resolved:", &middle);
    repo.write(LOCK_PATH, format!("\u{feff}# Top\n{}# End\n", repo.read(LOCK_PATH)));
    assert_eq!(repo.resolve(), Ok(false));

    let before = repo.read(LOCK_PATH);
    repo.replace(LOCK_PATH, "rules: 2", "rules: 1");
    assert_eq!(repo.resolve(), Ok(true));
    assert_eq!(repo.read(LOCK_PATH), before);
}

#[test]
fn a_conflicted_lock_is_rebuilt_with_the_tasks_of_both_sides() {
    let conflicted = |ours: &str, theirs: &str| {
        let repo = resolved_repo();
        let tasks = format!(
            "<<<<<<< a\n{ours}||||||| base\n{}=======\n{theirs}>>>>>>> b\n",
            task("z", "x")
        );
        repo.replace(LOCK_PATH, "resolved:", &format!("adoption:\n  tasks:\n{tasks}resolved:"));
        repo.replace(
            LOCK_PATH,
            "  rules: 2\n",
            "<<<<<<< a\n  rules: 2\n=======\n  rules: 3\n>>>>>>> b\n",
        );
        repo
    };

    let repo = conflicted(&task("a", "x"), &task("b", "y"));
    repo.expect("ok");
    let both = format!("tasks:\n{}{}resolved:", task("a", "x"), task("b", "y"));
    assert!(repo.read(LOCK_PATH).contains(&both));

    let repo = conflicted(&task("a", "x"), &task("a", "y"));
    let before = repo.read(LOCK_PATH);
    repo.expect("differ on the adoption task `a`");
    assert_eq!(repo.read(LOCK_PATH), before);
}
