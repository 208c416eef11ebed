//! `headwater drift`: what each kind of change does to a page, and the verb around that.

use serde_json::json;

use crate::support::Repo;

const PAGE: &str = "docs/guide.md";

fn committed(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    files.iter().for_each(|(path, text)| _ = repo.write(path, text));
    repo.commit_all("Start");
    repo
}

/// The line, the cause and the name of each passage.
fn found(repo: &Repo, flags: &[&str]) -> Vec<String> {
    let report = repo.json(&[&["drift", "--json"], flags].concat());
    let passages = report["passages"].as_array().unwrap().iter();
    let mut lines: Vec<_> = passages
        .map(|it| &it["because"][0])
        .map(|it| format!("{} {} {}", it["line"], it["cause"], it["name"]).replace('"', ""))
        .collect();
    lines.sort();
    lines
}

/// In the code, `⟦old→new⟧` marks what the change replaces.
fn changed(path: &str, code: &str, page: &str) -> Repo {
    let side = |index: usize| -> String {
        let parts = code.split(['⟦', '⟧']).enumerate();
        parts
            .map(|(at, it)| if at % 2 == 0 { it } else { it.split('→').nth(index).unwrap() })
            .collect()
    };
    let repo = committed(&[(path, &side(0)), (PAGE, page)]);
    repo.write(path, side(1));
    repo
}

#[track_caller]
fn check(path: &str, code: &str, page: &str, expected: &[&str]) {
    assert_eq!(found(&changed(path, code, page), &[]), expected);
}

#[test]
fn a_removed_name_in_each_language() {
    for (path, code) in [
        ("a.rs", "pub fn kept() {}\n⟦pub fn open_pool() {}→⟧"),
        ("a.py", "def kept(): pass\n⟦def open_pool(): pass→⟧"),
        ("a.ts", "export const kept = 1\n⟦export function open_pool() {}→⟧"),
        ("a.js", "const kept = 1\n⟦exports.open_pool = () => {}→⟧"),
        ("a.go", "package a\n⟦func open_pool() {}→⟧\n"),
        ("A.java", "class A { ⟦void open_pool() {}→⟧ }"),
        ("A.cs", "class A { ⟦void open_pool() {}→⟧ }"),
        ("a.c", "int kept;\n⟦void open_pool(void) {}→⟧"),
        ("a.cpp", "struct A { ⟦void open_pool();→⟧ };"),
    ] {
        check(path, code, "Call `open_pool()` first.\n", &["1 removed open_pool"]);
    }
}

#[test]
fn an_owner_tells_which_member_is_meant() {
    let code = "class URL:\n    host = ''\n⟦    def is_ssl(self): pass→⟧\nclass Origin:\n    def is_ssl(self): pass\n";
    let page = "`URL.is_ssl`\n\n`Origin.is_ssl`\n\n`is_ssl`\n\n## `URL`\n\n* `.is_ssl`\n\n```py\nu = URL()\nu.is_ssl\n```\n";
    check("a.py", code, page, &["1 removed is_ssl", "13 removed is_ssl", "9 removed is_ssl"]);
    let inherited = "class Base:\n    def close(self): pass\nclass A(Base):\n    x = 1\n⟦    def close(self): pass→⟧\n";
    check("a.py", inherited, "`A.close`", &[]);
}

#[test]
fn what_an_example_defines_or_imports_is_not_ours() {
    let code = "⟦def make_pool(): pass→⟧\n";
    check("app/a.py", code, "```py\ndef make_pool():\n    return 1\nmake_pool()\n```\n", &[]);
    check("app/a.py", code, "```py\nfrom other import make_pool\nmake_pool()\n```\n", &[]);
    check("app/a.py", code, "`other.make_pool` and [`make_pool`](https://example.com/api)", &[]);
    check("app/a.py", code, "```py\nfrom app import make_pool\n```\n", &["2 removed make_pool"]);
}

#[test]
fn a_parameter_that_went_or_came() {
    let code = "def send(url, body⟦, verify=True→⟧): pass\ndef other(verify): pass\n";
    check(
        "a.py",
        code,
        "```py\nsend('a', verify=False)\nother(verify=False)\n```\n",
        &["2 removed verify"],
    );
    check(
        "a.py",
        "def send(url, ⟦verify=True→**rest⟧): pass\nx.verify\n",
        "`send(verify=False)`",
        &[],
    );
    let code = "def count(⟦field→⟧): pass\ndef count_all(⟦field→⟧): pass\nx.field\n";
    check(
        "a.py",
        code,
        "`field` and `count` are verbs.\n\n`count_all` takes `field`.\n",
        &["3 removed field"],
    );
    let code = "def send(url, body⟦→, retries=0⟧): pass\n";
    check("a.py", code, "`send(url, body)`\n\n`send('a', b)`\n", &["1 signature retries"]);
    check("a.py", code, "```py\ndef send(url, body): ...\n```\n", &["2 signature retries"]);
}

#[test]
fn a_default_or_a_value_that_changed() {
    let code = "pub struct Args {\n#[arg(long, default_value = \"⟦30→60⟧\")]\npub max_wait: u32 }\npub const MAX_JOBS: u8 = ⟦4→8⟧;";
    let page = "## `--max-wait`\n\nThe default is 30s.\n\nTry `--max-wait 30`.\n\n## More\n\n`MAX_JOBS` is 4.\n\n`MAX_JOBS` of 1.4\n";
    check("a.rs", code, page, &["3 value --max-wait", "9 value MAX_JOBS"]);
    let table = "| Key | Default |\n|-|-|\n| `max-retries` | 3 |\n| `other` | 3 |\n";
    check(
        "a.py",
        "class Settings:\n    max_retries: int = ⟦3→5⟧\n",
        table,
        &["3 value max-retries"],
    );
}

#[test]
fn flags_variables_settings_scripts_and_versions() {
    let page = "`tool --dry-run`\n\n`git push --dry-run`\n";
    check("tool/a.py", "⟦p.add_argument('--dry-run')→⟧\n", page, &["1 removed --dry-run"]);
    check(
        "a.go",
        "package a\nfunc f() { ⟦os.Getenv(\"APP_TOKEN\")→⟧ }\n",
        "Set `APP_TOKEN`.",
        &["1 removed APP_TOKEN"],
    );
    check("a.py", "⟦getenv('HTTP_PROXY')→⟧\n", "Set `HTTP_PROXY`.", &[]);
    check("config.yml", "a: 1\n⟦log_level: info→⟧\n", "Set `log_level`.", &["1 removed log_level"]);
    check("Makefile", "all:\n⟦docs:→⟧\n", "`make docs`, for the `docs`", &["1 removed docs"]);
    check(
        "package.json",
        r#"{"scripts": {"a": "b"⟦, "lint": "c"→⟧}}"#,
        "`npm run lint`",
        &["1 removed lint"],
    );
    let manifest =
        "[project]\nname = 'shop'\nversion = '⟦1.2.0→1.3.0⟧'\nrequires-python = '>=⟦3.8→3.9⟧'\n";
    let page = "It requires Python 3.8+.\n\nPython 3.8 was slow.\n\n`pip install shop==1.2.0`\n\nSince shop 1.2.0.\n";
    check("pyproject.toml", manifest, page, &["1 value 3.8", "5 version 1.2.0"]);
}

#[test]
fn a_deprecation_a_list_and_a_copy_are_to_reread() {
    let page = "Call `open_pool`.\n\n`open_pool` is deprecated.\n";
    check("a.rs", "⟦→#[deprecated]⟧\npub fn open_pool() {}", page, &["1 deprecated open_pool"]);
    let code = "FORMATS = ['json', 'text', 'sarif'⟦→, 'html'⟧]\n";
    check(
        "a.py",
        code,
        "One of `json`, `text` and `sarif`.\n\nOr just `json`.\n",
        &["1 incomplete html"],
    );
    let code = "/// Waits for the lock, and gives up after ⟦one minute→ten minutes⟧ have gone by.\npub fn lock() {}";
    let page = "Waits for the lock, and gives up\nafter one minute have gone by.\n\nIt gives up after one minute.\n";
    check("a.rs", code, page, &["1 quotation up"]);
}

#[test]
fn silence_is_the_default() {
    let page = "Call `open_pool(size)`.\n";
    check("a.py", "def open_pool(⟦size→\n    size,\n⟧): pass  ⟦→# Why.⟧\n", page, &[]);
    check("tests/a.py", "⟦def open_pool(size): pass→⟧\n", page, &[]);
    check("a.py", "⟦def open_pool(size): pass→def open_(⟧\n", page, &[]);
    check("a.py", "⟦def open_pool(size): pass→from lib import open_pool⟧\n", page, &[]);
    check(
        "a.go",
        "// Code generated by a tool. DO NOT EDIT.\npackage a\n⟦func open_pool() {}→⟧\n",
        page,
        &[],
    );
    check("a.js", &format!("⟦function open_pool(){{}}→⟧{}", ";f()".repeat(999)), page, &[]);

    let gone = "⟦def open_pool(size): pass→⟧\n";
    for page in [
        "`open_pool` was removed in 2.0.",
        "# Upgrading\n\n## Pools\n\n`open_pool`",
        "---\nstatus: superseded\n---\n`open_pool`",
        "```diff\n-open_pool()\n```",
        "<!-- drift-ok: it shows the old client -->\n`open_pool`",
        "<!-- drift-ok: all of it is old -->\n## Old\n\n`open_pool`",
    ] {
        check("a.py", gone, page, &[]);
    }
    check("a.py", gone, "<!-- drift-ok: -->\n\n`open_pool`", &["3 removed open_pool"]);
    let repo = changed("a.py", gone, page);
    assert_eq!(found(repo.write("CHANGELOG.md", page), &[]).len(), 1);
    assert_eq!(found(repo.write(PAGE, "Call `connect`.\n"), &[]), [""; 0]);
    assert_eq!(
        found(repo.write(PAGE, page).write("b.py", "def open_pool(size): pass\n"), &[]),
        [""; 0]
    );
}

#[test]
fn a_page_reads_the_same_however_it_was_saved() {
    let page = "# A\n\n!!! note\n    Use `open_pool`.\n\n```{note}\n`open_pool`\n```\n\n- a\n  ```py\n  open_pool()\n  ```\n";
    for page in [page.to_owned(), format!("\u{feff}{}", page.replace('\n', "\r\n"))] {
        let expected = ["12 removed open_pool", "4 removed open_pool", "7 removed open_pool"];
        check("a.py", "⟦def open_pool(): pass→⟧\r\n", &page, &expected);
    }
}

#[test]
fn fix_rewrites_only_a_rename_that_leaves_no_doubt() {
    let code = "class A:\n    ⟦max_retries→retry_limit⟧: int\n    ⟦wait_time→wait_count⟧: ⟦int→str⟧\n    def ⟦old_name→new_name⟧(self):\n        return 1\n    def left(self):\n        return self.⟦max_retries→retry_limit⟧\n";
    let page = "`A.old_name`, `max-retries`\r\n\r\n`wait_time`, `lib/x.sh`, [x](../lib/x.sh)\r\n";
    let repo = changed("a.py", code, page);
    repo.write("lib/x.sh", "echo a\n").git(&["add", "lib"]);
    repo.git(&["commit", "-qm", "Add a script"]);
    repo.remove("lib").write("bin/x.sh", "echo a\n");
    assert!(repo.ok(&["drift", "--fix", "--diff"]).contains("+`A.new_name`"));
    assert_eq!(repo.read(PAGE), page);
    assert_eq!(found(&repo, &["--fix"]), ["3 removed wait_time"]);
    assert_eq!(
        repo.read(PAGE),
        "`A.new_name`, `retry-limit`\r\n\r\n`wait_time`, `bin/x.sh`, [x](../bin/x.sh)\r\n"
    );
}

#[test]
fn the_base_the_index_and_the_paths_choose_what_counts() {
    let repo = committed(&[
        ("a.py", "def from_a(): pass\n"),
        ("b.py", "def from_b(): pass\n"),
        (PAGE, "`from_a`\n\n`from_b`\n"),
    ]);
    repo.git(&["checkout", "-qb", "topic"]);
    repo.write("a.py", "").commit_all("Empty a");
    repo.remove("b.py");
    assert_eq!(found(&repo, &[]).len(), 2);
    assert_eq!(found(&repo, &["--base", "HEAD"]), ["3 removed from_b"]);
    assert_eq!(found(&repo, &["b.py"]), ["3 removed from_b"]);
    assert_eq!(found(&repo, &["--staged"]), [""; 0]);
    repo.git(&["add", "-A"]);
    assert_eq!(found(&repo, &["--staged"]), ["3 removed from_b"]);
    assert_eq!([0, 1].map(|_| found(&repo, &["--once", "a"]).len()), [2, 0]);
    assert_eq!(found(&repo, &["--no-cache"]), found(&repo, &[]));
    assert_eq!(repo.run(&["drift", "--strict"]).status, 1);
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]).trim(), "D  b.py");
    repo.refuses(&["drift", "c.py"], "no file or folder");
    repo.refuses(&["drift", "--base", "nope"], "no revision");
}

#[test]
fn each_format_names_the_passage() {
    let repo = changed("a.py", "def ⟦old_name→new_name⟧(a):\n    return a\n", "Call `old_name`.\n");
    let text = repo.ok(&["drift"]);
    assert!(text.starts_with("broken docs/guide.md:1\n  `old_name` was renamed"), "{text}");
    let expected = "::warning file=docs/guide.md,line=1,endLine=1,title=drift (broken)::`old_name` was renamed to `new_name`\n";
    assert_eq!(repo.ok(&["drift", "--format", "github"]), expected);
    assert_eq!(
        repo.json(&["drift", "--format", "sarif"])["runs"][0]["results"][0]["ruleId"],
        "drift.broken"
    );
    let passage = &repo.json(&["drift", "--json"])["passages"][0];
    assert_eq!(
        passage["because"][0]["new"],
        json!({"path": "a.py", "line": 1, "code": "def new_name(a):"})
    );
    assert_eq!((&passage["level"], &passage["end_line"]), (&json!("broken"), &json!(1)));
}

#[test]
fn an_audit_finds_the_commit_that_took_each_name() {
    let code = "def open_pool(): pass\ndef kept_name(): pass\ndef late_name(): pass\n";
    let repo = committed(&[
        ("a.py", code),
        ("bin/run.sh", ""),
        ("AGENTS.md", "Use `open_pool`, `kept_name`.\n\n`never_ours`\n\nRun `bin/run.sh`.\n"),
    ]);
    repo.remove("a.py").write("b.py", code).commit_all("Move");
    repo.write("b.py", "def kept_name(): pass\n").commit_all("Drop pools");
    repo.remove("bin").commit_all("Drop the script");
    repo.append("AGENTS.md", "\nAnother library has `late_name`.\n").commit_all("Say more");
    assert_eq!(found(&repo, &["--all"]), ["1 removed open_pool", "5 removed bin/run.sh"]);
    let text = repo.ok(&["drift", "--all"]);
    assert!(text.contains("(Drop pools)") && text.contains("(Drop the script)"), "{text}");
}

#[test]
fn an_edge_to_a_symbol_is_suspect_only_when_that_changes() {
    let code = "class Client:\n    def send(self):\n        return 1\n    def close(self): pass\n";
    let ours = committed(&[("docs/guides/a.md", "# A\n")]);
    ours.ok(&["init"]);
    for (repo, page, written) in [
        (ours, "docs/guides/a.md", "to: src/client.py#Client.send"),
        (Repo::library(), "docs/standards/privacy.md", "symbol: Client.send"),
    ] {
        repo.write("src/client.py", code).ok(&[
            "link",
            page,
            "governs",
            "src/client.py#Client.send",
        ]);
        assert!(repo.read(page).contains(written), "{}", repo.read(page));
        repo.ok(&["mv", "src/client.py", "src/http.py"]);
        let rules = |code: &str| {
            Vec::from_iter(
                repo.write("src/http.py", code)
                    .findings()
                    .iter()
                    .filter(|it| it.contains(page))
                    .map(|it| it.split(' ').next().unwrap().to_owned()),
            )
        };
        assert_eq!(
            rules(&code.replace("pass", "return 2").replace("return 1", "return  1  # Why.")),
            [""; 0]
        );
        assert_eq!(rules(&code.replace("return 1", "return 2")), ["relation.target.suspect"]);
        repo.ok(&["verify", page, "src/http.py#Client.send"]);
        assert_eq!(rules(&code.replace("return 1", "return 2")), [""; 0]);
        assert_eq!(rules(&code.replace("send", "sent")), ["relation.target.unresolved"]);
    }
}

#[test]
fn what_was_never_ours_to_remove_is_no_drift() {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write("app/a.py", "import os\nos.environ.get(\"LC_ALL\")\ndef open_pool(): pass\n");
    repo.write("app/b.ts", "export interface Pretty { translateTime?: string }\n");
    let page = "`open_pool`\n\n`LC_ALL`\n\n[app/b.ts](https://example.com/o/r/blob/94ea67e/app/b.ts)\n\n\
        ```\n$ search x\napp/b.ts\n```\n\n```js\nconst a = {\n  translateTime: 'HH',\n}\n```\n";
    repo.write("README.md", page).commit_all("Start");
    repo.write("app/a.py", "").remove("app/b.ts").commit_all("Remove");
    let report = repo.ok(&["drift", "--all"]);
    assert!(
        report.contains("`open_pool` was removed") && report.contains("1 passage drifted"),
        "{report}"
    );
}
