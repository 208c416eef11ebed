//! The sites in `corpus-fixtures/sites`. Each `verdicts.txt` was taken from the built HTML.

use headwater_engine::site::{is_key_taken, navigation_labels};
use headwater_engine::{Database, Options, Source};

use crate::support::Repo;

const GENERATORS: [&str; 6] = ["mkdocs", "docusaurus", "vitepress", "mdbook", "hugo", "sphinx"];

fn site(name: &str) -> Repo {
    let repo = Repo::fixture(&format!("sites/{name}"));
    repo.git(&["init", "-q"]);
    repo
}

/// The place of each error, in order.
fn errors(repo: &Repo) -> Vec<String> {
    let report = repo.json(&["check", "--json"]);
    let errors =
        report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "info");
    errors.map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["line"])).collect()
}

#[track_caller]
fn assert_has(repo: &Repo, path: &str, parts: &[&str]) {
    let text = repo.read(path);
    parts.iter().for_each(|it| assert!(text.contains(it), "{path} lacks {it}:\n{text}"));
}

#[test]
fn each_verdict_is_that_of_the_build() {
    let mut wrong = Vec::new();
    for name in GENERATORS {
        let repo = site(name);
        let (verdicts, mut errors) = (repo.read("verdicts.txt"), errors(&repo));
        for row in verdicts.lines() {
            let (place, verdict) = row.split_once(' ').unwrap();
            let reported = errors.iter().position(|it| it == place).map(|it| errors.remove(it));
            // Older versions of these two made this anchor, so it is left unchecked.
            let is_in_doubt = ["mdbook", "hugo"].contains(&name) && row.ends_with("ab----x)");
            if reported.is_some() != (verdict.starts_with("missing") && !is_in_doubt) {
                wrong.push(format!("{name}: {row}"));
            }
        }
        wrong.extend(errors.iter().map(|it| format!("{name}: {it} has no verdict")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_move_keeps_each_link_entry_and_include_in_its_style() {
    for (name, folder, page, words) in [
        ("mkdocs", "docs/guide", "setup.md", ["](../new/start.md)", "](../../new/start/#twice)"]),
        (
            "docusaurus",
            "docs/01-guide",
            "02-setup.mdx",
            ["](../new/start#twice)", "](/shop/docs/new/start)"],
        ),
        ("vitepress", "en/guide", "setup.md", ["](../new/start.html)", "](/new/start)"]),
        ("mdbook", "src/guide", "setup.md", ["](../new/start.md)", "](/shop/new/start.html)"]),
        (
            "hugo",
            "content/guide",
            "setup.md",
            ["](../../new/start/)", "relref \"../new/start.md#twice\""],
        ),
        ("sphinx", "guide", "setup.md", ["](project:../new/start.md)", "<../new/start>`"]),
    ] {
        let repo = site(name);
        let before = errors(&repo);
        let new = format!("{folder}/../new/start.{}", page.rsplit('.').next().unwrap());
        let output = repo.run(&["mv", &format!("{folder}/{page}"), &new]);
        assert_has(&repo, &format!("{folder}/links.md"), &words);
        if name == "vitepress" {
            // The section's `base` no longer fits, which only a person can fix.
            assert!(output.stderr.contains("point it to `/new/start`"), "{output}");
            repo.replace(".vitepress/config.mjs", "link: 'setup'", "base: '/new/', link: 'start'");
        }
        assert_eq!(errors(&repo), before, "{name}\n{output}");

        repo.ok(&["mv", &format!("{folder}/links.md"), &format!("{folder}/deep/links.md")]);
        let lines = |all: &[String]| Vec::from_iter(all.iter().map(|it| it.replace("/deep/", "/")));
        let broken =
            Vec::from_iter(lines(&errors(&repo)).into_iter().filter(|it| !before.contains(it)));
        assert_eq!(broken, [""; 0], "{name}");
    }
}

#[test]
fn navigation_and_includes_are_checked_and_a_lost_page_is_noted() {
    for (name, page, part, navigation) in [
        ("mkdocs", "docs/guide/links.md", "part.md", "mkdocs.yml"),
        ("docusaurus", "docs/01-guide/links.md", "docs/01-guide/_part.mdx", "sidebars.js"),
        ("vitepress", "en/guide/links.md", "parts/part.md", ".vitepress/config.mjs"),
        ("mdbook", "src/guide/links.md", "src/guide/part.md", "src/SUMMARY.md"),
        ("sphinx", "guide/links.md", "parts/part.md", "index.md"),
    ] {
        let repo = site(name);
        let lost = page.replace("links", "lost");
        let findings = repo.remove(page).remove(part).write(&lost, "# Lost\n").findings();
        for start in [
            &format!("link.navigation.unresolved {navigation}:"),
            &format!("link.page.unreachable {lost}:"),
            "link.include.unresolved",
        ] {
            assert!(
                findings.iter().any(|it| it.starts_with(start)),
                "{name}: {start} {findings:?}"
            );
        }
    }
}

#[test]
fn what_only_a_build_knows_is_counted() {
    let repo = site("mkdocs");
    repo.write(".gitignore", "/docs/cli.md\n").append("mkdocs.yml", "plugins: [mkdocstrings]\n");
    repo.write(
        "docs/guide/links.md",
        "::: shop.fees\n\n[a](#shop.fees.Rate) [b](../cli.md#run)\n[c](#gone)\n",
    );
    assert_eq!(errors(&repo), ["docs/guide/links.md:4"]);
    assert_eq!(repo.json(&["check", "--json"])["coverage"]["unchecked_links"], 2);
    assert!(repo.ok(&["check"]).contains("Unchecked: 2 links"));
}

#[test]
fn a_governed_repository_gets_only_warnings_from_its_site() {
    let repo = Repo::library();
    repo.write("mkdocs.yml", "nav: [gone.md]\n")
        .write("docs/specs/new.mdx", "---\ntitle: A\n---\n[a](gone.md)\n");
    repo.append(
        "docs/specs/holds.md",
        "\n[a](../../src/holds.py)\n\n!!! note\n\n    [b](gone.md)\n",
    );
    assert_eq!(repo.findings().iter().filter(|it| it.starts_with("link.target.dead")).count(), 3);
    repo.ok(&["check", "--strict"]);
}

#[test]
fn a_new_title_takes_its_links_along_by_the_slugs_of_each_reader() {
    let repo = site("mkdocs");
    repo.write(
        "README.md",
        "[a](docs/guide/setup.md#twice) [b][r]\n\n[r]: docs/guide/setup.md#twice-1\n",
    );
    repo.ok(&["mv", "docs/guide/setup.md#twice", "Fees & limits"]);
    assert_has(&repo, "docs/guide/setup.md", &["## Fees & limits\n\n## Twice\n"]);
    assert_has(&repo, "README.md", &["setup.md#fees--limits)", "setup.md#twice\n"]);
    assert_has(&repo, "docs/guide/links.md", &["(../setup/#fees-limits)", "(setup.md#twice)"]);
    repo.ok(&["mv", "docs/guide/setup.md#own", "Called"]);
    assert_has(&repo, "docs/guide/setup.md", &["## Called {#own}\n"]);
    repo.refuses(&["mv", "docs/guide/setup.md#twise", "A"], "did you mean `twice`");
}

#[test]
fn a_fix_follows_what_git_shows_to_have_moved() {
    let repo = site("mkdocs");
    repo.write("docs/guide/links.md", "[a](setup.md#twice) [b](../setup/) ![c](../flow.svg)\n");
    repo.commit_all("Start");
    for (old, new) in [("docs/guide/setup.md", "docs/one.md"), ("docs/one.md", "docs/two.md")] {
        repo.git(&["mv", old, new]);
        repo.commit_all("Move");
    }
    repo.write("docs/art/chart.svg", repo.read("docs/flow.svg")).remove("docs/flow.svg");
    assert!(repo.ok(&["check"]).contains("it has moved to `docs/two.md`"));
    repo.ok(&["check", "--fix", "--strict"]);
    assert_eq!(
        repo.read("docs/guide/links.md"),
        "[a](../two.md#twice) [b](../../two/) ![c](../art/chart.svg)\n"
    );
    assert_has(&repo, "mkdocs.yml", &["Getting ready: two.md"]);
}

#[test]
fn mdx_and_the_pages_of_other_generators_get_no_false_alarm() {
    let repo = Repo::empty();
    let page = "import A from 'a'\nexport const b = '[a](gone.md)'\n\n{/* [b](gone.md) */}\n\n<A>\n    [c](gone.md) [d](/route)\n</A>\n";
    repo.write("a.mdx", page)
        .write("web/_config.yml", "")
        .write("web/b.md", "[a](../c/) [b]({{x}}/a.md)\n\n[c](gone.md)\n");
    repo.git(&["init", "-q"]);
    assert_eq!(errors(&repo), ["a.mdx:7", "web/b.md:3"]);
}

#[test]
fn github_has_more_than_markdown_headings_and_files() {
    let repo = Repo::library();
    let body = "\n<h2>Quick &amp; easy</h2>\n\n## O(n²)\n\n[a](#quick--easy) [b](#on) [c](../../src#readme) [d](../../../../issues)\n";
    repo.write("src/README.md", "# Code\n").append("docs/specs/holds.md", body);
    assert_eq!(repo.findings(), [""; 0]);
    repo.write("docs/specs/a.png", "")
        .append("docs/specs/holds.md", "\n<img srcset=\"a.png 1x, b.png 2x\">\n");
    assert_eq!(repo.findings().len(), 1);
    repo.ok(&["mv", "docs/specs/a.png", "docs/c.png"]);
    assert_has(&repo, "docs/specs/holds.md", &["\"../c.png 1x, b.png 2x\""]);
}

fn open(repo: &Repo) -> Database {
    Database::open(repo.root(), Options::new(jiff::civil::date(2026, 3, 1), false)).unwrap()
}

#[test]
fn a_site_tells_its_labels_and_the_keys_that_it_reads() {
    for (name, page, labels, takes_id) in [
        ("mkdocs", "docs/guide/setup.md", &["Getting ready", "Guide"][..], false),
        ("docusaurus", "docs/01-guide/fees.md", &["Guide"], true),
        ("vitepress", "en/guide/setup.md", &["Getting ready", "Guide"], false),
        ("mdbook", "src/guide/setup.md", &["Getting ready"], true),
        ("sphinx", "guide/setup.md", &["Getting ready"], false),
    ] {
        let repo = site(name);
        let db = open(&repo);
        assert_eq!(navigation_labels(&db, Source::at(&db, page)), labels, "{name}");
        assert_eq!(is_key_taken(&db, page, "id"), takes_id, "{name}");
    }
}

#[test]
fn no_mix_of_the_dialects_is_too_much_for_a_check_or_a_move() {
    let pieces = "\n|\n\n|\r\n|    |\t|é|# |## a|```|~~~|:::|{note}|{toctree}|{include} |---|!!! |- |> |[a](|[a]: |)|setup.md|../|/|#|\
        <A |<a href=\"|<h2>|>|\"|{|}|{#a}|{/*|*/}|{`|`|import a from './|{{< ref |>}}|{{#include |}}|--8<-- |<<< |<!--@include: |-->|{doc}`|(a)=|,|:";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), fastrand::Rng::with_seed(1));
    for (name, folder) in GENERATORS.into_iter().zip([
        "docs/guide",
        "docs",
        "en/guide",
        "src/guide",
        "content/guide",
        "guide",
    ]) {
        let repo = site(name);
        for number in 0..300 {
            let text: String = (0..40).map(|_| pieces[random.usize(..pieces.len())]).collect();
            repo.write(&format!("{folder}/{number}.md"), text);
        }
        repo.ok(&["check", "--quiet"]);
        repo.ok(&["mv", folder, "elsewhere", "--dry-run"]);
    }
}
