use super::*;

#[test]
fn each_overlay_passes_or_earns_its_fault() {
    let lines = include_str!("overlays.txt").lines();
    let lines: Vec<_> = lines.filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    for case in lines.chunks(2) {
        println!("{}", case[0]);
        Repo::new(case[0], &[]).expect(case[1]);
    }
}

#[test]
fn bundles_build_only_on_what_they_require() {
    let adds = "add: {kinds.tree.sections: {require: [Bark]}}";
    let appends = "add_to: {kinds.tree.sections.require: [Roots]}";
    let builds = &*format!("requires: [a]\n{appends}");
    for (overlay, bundles, expected) in [
        ("{}", &[("b", builds), ("a", adds)][..], "ok"),
        ("add: {kinds.tree.sections.optional: [Age]}", &[("a", adds)], "ok"),
        ("{}", &[("b", "requires: [a]")], "ok"),
        ("{}", &[("a", adds), ("b", appends)], "more/a/bundle.yml:1"),
        (builds, &[("a", adds)], "conflicts with `add`"),
        (adds, &[("a", adds)], "conflicts with `add`"),
        ("{}", &[("b", builds)], "add `a` to `taxonomy.bundles`"),
        ("{}", &[("a", "requires: [b]"), ("b", "requires: [a]")], "cycle"),
        ("{}", &[("a", adds), ("a", adds)], "repeated"),
        ("# nothing yet\n", &[], "holds no mapping"),
    ] {
        Repo::new(overlay, bundles).expect(expected);
    }
}

#[test]
fn the_consumer_and_the_package_have_to_agree() {
    for (path, old, new, expected) in [
        (
            CONSUMER_PATH,
            "garden",
            "gardn",
            "yml:2:12: the package `gardn` is not installed; did you",
        ),
        (CONSUMER_PATH, "1.10", "1.1", "yml:3:12: this asks for version 1.1"),
        (CONSUMER_PATH, "overlay:", "overlays:", "yml:5:3: unknown key `overlays`; did you mean"),
        (CONSUMER_PATH, "root:", "roots:", "did you mean `root`?"),
        (CONSUMER_PATH, "corpus:", "exclude: []\ncorpus:", "indented under `corpus`"),
        (CONSUMER_PATH, "corpus:", "version: 1\nowner: a\ncorpus:", "ok"),
        (CONSUMER_PATH, "docs", "docs\n  exclude: [a]", "write `{path: ..., reason: ...}` here"),
        (CONSUMER_PATH, "[]", "[x]", "no bundle `x`"),
        (CONSUMER_PATH, "overlay.yml", "over.yml", "yml:5:12: `.headwater/over.yml` does not"),
        (CONSUMER_PATH, "docs", "../docs", "climbs above"),
        (CONSUMER_PATH, "corpus:", "engine: ^0.6\ncorpus:", "no range"),
        (MANIFEST, "contents", "requires_engine: '>=0.6 <=0.6.1'\ncontents", "ok"),
        (MANIFEST, "contents", "requires_engine: '>0.6.1'\ncontents", "needs engine"),
        (MANIFEST, "contents", "requires_engine: 0.6\ncontents", "needs engine"),
        (PACKAGE, "1.10", "1.1", "`package.yml` says `1.10`"),
    ] {
        let repo = Repo::new("{}", &[]);
        repo.replace(path, old, new);
        repo.expect(expected);
    }
}

#[test]
fn each_fault_points_at_the_source_that_wrote_the_value() {
    let bundle = ("a", "add:\n  kinds.tree.voice: loud\n");
    let repo = Repo::new("\nadd_to:\n  relations.shades.to: [hreb]\n", &[bundle]);
    repo.replace(PACKAGE, "scheme: tree_id", "scheme: tre_id");
    let marked: Vec<_> = (repo.resolve().unwrap_err().into_iter())
        .map(|it| (it.span.line, repo.read(&it.path.unwrap())[it.span.range()].to_owned()))
        .collect();
    assert_eq!(marked, [(23, "tre_id".into()), (2, "loud".into()), (3, "hreb".into())]);
}

#[test]
fn path_patterns_are_held_against_the_files() {
    let scope = |pattern| format!("add: {{anchors.code.scope: ['{pattern}']}}");
    let outside = |pattern| {
        let first = "a: {tag: en, outside_root: [notes/a.md]}";
        format!(
            "add: {{regimes.language: {{{first}, b: {{tag: en, outside_root: ['{pattern}']}}}}}}"
        )
    };
    for (overlay, expected) in [
        (scope("src/**/*.rs"), None),
        (scope("scr/**"), Some("did you mean `src/**`?")),
        (scope("built/**"), Some("git ignores")),
        (scope("**/*.rs"), Some("first segment")),
        (outside("notes/b*"), None),
        (outside("notes/c*"), Some("matches no file")),
        (outside("notes/*"), Some("lists `notes/a.md` already")),
        (outside("*.md"), Some("first segment")),
        (outside("docs/*.md"), Some("under the corpus root")),
    ] {
        let repo = Repo::new(&overlay, &[]);
        for path in [".gitignore", "src/a/b.rs", "built/a", "notes/a.md", "notes/b.md", "docs/a.md"]
        {
            repo.write(path, "built/\n");
        }
        let files = repo.files();
        let faults = taxonomy::resolve(&files).unwrap().pattern_faults(&files);
        assert_eq!(faults.len(), expected.iter().len(), "{overlay}: {faults:?}");
        assert!(
            faults.iter().zip(expected).all(|(it, part)| it.to_string().contains(part)),
            "{faults:?}"
        );
    }
}
