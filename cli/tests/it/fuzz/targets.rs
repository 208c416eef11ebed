//! A target for each parser, and the samples that its inputs are made from.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use headwater_engine::comments::Syntax;
use headwater_engine::manifest::Manifest;
use headwater_engine::page::{self, FrontMatter};
use headwater_engine::taxonomy::{CONSUMER_PATH, LOCK_PATH, Lock, Scheme, lock_for};
use headwater_engine::{
    Change, Database, Fault, Options, Source, Tree, edit, glob, jsonl, path, yaml,
};
use headwater_mcp::{Server, Session};
use headwater_probes::transcript::Transcript;
use headwater_queries::{check, route, shell};
use jiff::civil::{Date, date};
use serde_json::Value;

use crate::support::Repo;

macro_rules! fixture {
    ($path:literal) => {
        include_str!(concat!("../../../../corpus-fixtures/", $path))
    };
}

const TODAY: Date = date(2026, 3, 1);
const PAGE: &str = "docs/specs/a.md";

pub(super) const LOCK: &str = fixture!("library/.headwater/taxonomy.lock");
pub(super) const SOURCES: [(&str, &str); 4] = [
    (CONSUMER_PATH, fixture!("rule-examples/.headwater/taxonomy.yml")),
    (".headwater/overlay.yml", fixture!("rule-examples/.headwater/overlay.yml")),
    (
        ".headwater/packages/base/package.yml",
        fixture!("rule-examples/.headwater/packages/base/package.yml"),
    ),
    (
        ".headwater/packages/base/taxonomy.yml",
        fixture!("rule-examples/.headwater/packages/base/taxonomy.yml"),
    ),
];
pub(super) const YAML: &[&str] = &[
    SOURCES[0].1,
    "a: &x {b: [1, 'c''d', \"e\\n\"], ? f : ~} # g\nh: |+ # i\n  j\n\nk:\n- l: >-\n    m\n- *x\n",
];
pub(super) const PAGES: &[&str] = &[
    fixture!("library/docs/specs/loans.md"),
    "---\nid: SPEC-1 # a\nsummary: >\n  It's the fee.\nrelations: {governs: [src/**, {to: a}]}\n---\n\
     Café `fees`\n===\n\n> It *will be* [due](#café-fees), <a id=b href='c%20d.md'>e</a> ![f][g].\n\n\
     [g]: <h i.md> \"j\"\n\n| k | [l](m.md) |\n|-|-|\n\n```sh\n$ scripts/a \"$(b)\"\n```\n",
    "---\nid: SPEC-2\nrelations:\n  governs:\n  - a\n---\n# A {#b}\n\n- We don't whitelist [a](gone.md). \
     <!-- headwater allow=link.path.unresolved scope=block until=2099-01-01 reason=false_positive -->\n",
];
pub(super) const CODE: &[&str] = &[
    "/* a /* b */ */ let c = r#\"// d\"#; '\"' // e\n`${f}` <!-- g -->",
    "# a\nb = '#' + \"\"\"c\n# d\"\"\" -- e\n; f",
];
pub(super) const SCRIPTS: &[&str] = &[
    "A=1 cat 'a b' \"$(c `d`)\" \\\n e | f && (g; h) 2>&1 # i\n",
    "cat <<-'E' >a\n\tb\n\tE\nfor c in ${d:-e}; do f $'g'; done\n",
];
pub(super) const TRANSCRIPTS: &[&str] =
    &[fixture!("transcripts/satisfies.md"), fixture!("transcripts/refutes.md")];
pub(super) const MESSAGES: &[&str] = &[
    r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}"#,
    r#"[{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"explain","arguments":{"target":"docs/a.md"}}}]"#,
];
pub(super) const HOOK_EVENTS: &[&str] = &[
    r#"{"session_id":"a","tool_name":"Bash","tool_input":{"command":"sed -n '1,20p' a.md | head -n 5"}}"#,
    r#"{"session_id":"a","tool_name":"Read","tool_input":{"file_path":"a.md","offset":1,"limit":9}}"#,
];

thread_local! {
    static DATABASE: RefCell<Database> = RefCell::new(governed(SOURCES[0].1).unwrap());
    static SCRATCH: Repo = Repo::empty();
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// The first line and the rest, for a parser with two inputs.
fn halves(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, text))
}

fn sources() -> BTreeMap<String, String> {
    SOURCES.map(|(path, text)| (path.to_owned(), text.to_owned())).into()
}

/// A repository in memory, whose taxonomy turns on every rule.
fn governed(declaration: &str) -> Result<Database, Fault> {
    static RESOLVED: LazyLock<String> = LazyLock::new(|| lock_for(&sources()).unwrap());
    let mut options = Options::new(TODAY, false);
    options.tree = Some(Tree::empty("".into()));
    options.buffers =
        vec![(CONSUMER_PATH.into(), declaration.into()), (LOCK_PATH.into(), RESOLVED.clone())];
    Database::open("".into(), options)
}

fn with_page(bytes: &[u8], ask: impl FnOnce(&Database, Source)) {
    DATABASE.with_borrow_mut(|db| {
        db.apply([Change::Buffer(PAGE.into(), Some(text(bytes).into()))]).unwrap();
        ask(db, Source::at(db, PAGE));
    });
}

fn resolve_with(source: usize, bytes: &[u8]) {
    let mut files = sources();
    files.insert(SOURCES[source].0.into(), text(bytes).into());
    let _ = lock_for(&files);
}

pub(super) fn yaml(bytes: &[u8]) {
    let text = text(bytes);
    let _ = yaml::parse(&text);
    assert_eq!(yaml::parse(&yaml::quote(&text)).unwrap().scalar(), Some(&*text));
}

pub(super) fn front_matter(bytes: &[u8]) {
    let text = text(bytes);
    assert!(text.is_char_boundary(FrontMatter::parse(&text).body_start(&text)));
}

pub(super) fn front_matter_edits(bytes: &[u8]) {
    let text = text(bytes);
    let edits = [
        edit::set_key(&text, "summary", "a: b"),
        edit::add_entry(&text, "governs", "src/*"),
        edit::set_attributes(&text, "cue", &[("governs", 0, "a")]),
    ];
    for edit in edits.into_iter().flatten() {
        assert!(FrontMatter::parse(&edit.apply(&text)).fields().is_some());
    }
}

pub(super) fn settings_edits(bytes: &[u8]) {
    let (text, item) = (text(bytes), yaml::Node::empty_map());
    let edited = [
        edit::settings::set_text(&text, &["corpus", "root"], "a"),
        edit::settings::set_text(&text, &["h"], "a"),
        edit::settings::push_item(&text, &["k"], &item),
        edit::settings::push_item(&text, &["a", "b"], &item),
    ];
    edited.into_iter().flatten().for_each(|it| _ = yaml::parse(&it).unwrap());
}

pub(super) fn markdown(bytes: &[u8]) {
    with_page(bytes, |db, file| {
        page::anchors(db, file);
        let body = page::body(db, file);
        for range in body.links.iter().chain(&body.definitions).filter_map(page::Link::path_range) {
            assert!(file.text(db).unwrap().get(range).is_some());
        }
    });
}

pub(super) fn directives_and_prose(bytes: &[u8]) {
    with_page(bytes, |db, _| _ = (check::check(db), check::idle_escapes(db)));
}

pub(super) fn glob(bytes: &[u8]) {
    let text = text(bytes);
    let (pattern, path) = halves(&text);
    let _ =
        (glob::matches(pattern, path), glob::literal_prefix(pattern), glob::specificity(pattern));
}

pub(super) fn paths(bytes: &[u8]) {
    let text = text(bytes);
    let (page, written) = halves(&text);
    let _ = (path::normalize(page), path::resolve(page, written), path::relative(page, written));
}

pub(super) fn comments(bytes: &[u8]) {
    let text = text(bytes);
    for name in ["a.rs", "a.py", "a.ts", "a.c", "a.sh", "a.sql", "a.html", "a.lua", "a"] {
        assert!(Syntax::of(name).comments(&text).into_iter().all(|it| text.get(it).is_some()));
    }
}

pub(super) fn shell_words(bytes: &[u8]) {
    shell::commands(&text(bytes));
}

pub(super) fn id_patterns(bytes: &[u8]) {
    let text = text(bytes);
    let (pattern, prose) = halves(&text);
    let scheme = yaml::parse(&format!("{{namespace: LIB, pattern: {}}}", yaml::quote(pattern)));
    if let Ok(pattern) = scheme.unwrap().deserialize::<Scheme>().unwrap().id_pattern() {
        let _ = (pattern.matches(prose), pattern.number_in(prose), pattern.fill(7, "a"));
        assert!(pattern.find_in(prose).all(|it| prose.get(it).is_some()));
    }
}

pub(super) fn manifest(bytes: &[u8]) {
    SCRATCH.with(|it| _ = Manifest::read(&it.write("a", bytes).root().join("a"), it.root()));
}

pub(super) fn lock(bytes: &[u8]) {
    let _ = Lock::parse(&text(bytes));
}

pub(super) fn declaration(bytes: &[u8]) {
    let _ = governed(&text(bytes));
}

pub(super) fn overlay(bytes: &[u8]) {
    resolve_with(1, bytes);
}

pub(super) fn package_manifest(bytes: &[u8]) {
    resolve_with(2, bytes);
}

pub(super) fn taxonomy_source(bytes: &[u8]) {
    resolve_with(3, bytes);
}

pub(super) fn transcript(bytes: &[u8]) {
    let _ = Transcript::parse(&text(bytes)).map(|it| it.render());
}

pub(super) fn task(bytes: &[u8]) {
    with_page(PAGES[1].as_bytes(), |db, _| _ = route::route(db, &text(bytes), 5));
}

pub(super) fn json_lines(bytes: &[u8]) {
    SCRATCH.with(|it| _ = jsonl::read::<Value>(&it.write("a", bytes).root().join("a"), 1));
}

pub(super) fn json_selection(bytes: &[u8]) {
    for steps in [&[][..], &["params".to_owned()], &["0".to_owned(), "id".to_owned()]] {
        let _ = headwater_report::select::field(&text(bytes), steps);
        let _ = headwater_report::select::count(&text(bytes), steps);
    }
}

pub(super) fn hook_event(bytes: &[u8]) {
    let required = |_: &_| {
        Ok(headwater_harness::orient::Syllabus::from(vec![
            "a.md".to_owned(),
            "never-read.md".to_owned(),
        ]))
    };
    SCRATCH.with(|it| {
        it.write("a.md", "a\nb\n").write("never-read.md", "a\n");
        headwater_harness::orient::judge(it.root(), None, bytes, required);
    });
}

pub(super) fn lsp_frames(mut bytes: &[u8]) {
    while headwater_lsp::read_message(&mut bytes).is_some() {}
}

pub(super) fn mcp_lines(bytes: &[u8]) {
    let open = |_| Ok(DATABASE.with_borrow(Database::clone));
    let server = Server::new(Session::walked(&open, TODAY).unwrap(), false);
    let send = |reply: String| {
        assert!(!reply.contains(&headwater_engine::resident::bug().message));
        Ok::<_, Fault>(())
    };
    server.serve(bytes, send).unwrap();
}

pub(super) const EXAMPLES: &[&str] = &[
    PAGES[1],
    "## a.b(c)\n\n* `def .é(a, [b], c=1)` --d \"e\" f/g.rs\n\n!!! note\n    `h::i` é\n\n    ```py\n    from j import (k as l)\n    >>> m = k.N('o')\n    ```\n\n\
     ````{note}\n```ts\nconst {p} = require('q') /* r */\nfunction s(t?: u): v\n```\n````\n[w](https://x/y/blob/main/z#L1)\n",
];
/// The first line is the name of the file.
pub(super) const PROGRAMS: &[&str] = &[
    "a.py\nclass A(B):\n  'é'\n  def f(self, a=-1, **b):\n    self.c = ['d', 'e', 'f']\n    warn('a is deprecated')\n",
    "a.rs\n#[arg(long = \"a\")]\nconst A: u8 = f(1); impl B { fn c(d: u8) {} } // é\n",
    "package.json\n{\"name\": \"a\", \"scripts\": {\"b\": \"c\"}, \"properties\": {\"d\": {\"enum\": [\"e\"]}}}",
    "Makefile\na b: c\n\td\n",
];

pub(super) fn mentions(bytes: &[u8]) {
    with_page(bytes, |db, page| {
        let (text, found) =
            (page.text(db).unwrap(), headwater_engine::mentions::mentions(db, page));
        for it in &found.mentions {
            assert!(
                text.get(it.range()).is_some() && text.get(found.passage_of(it).range()).is_some(),
                "{it:?}"
            );
        }
    });
}

pub(super) fn definitions(bytes: &[u8]) {
    let text = text(bytes);
    let (name, code) = halves(&text);
    let name = path::normalize(name).unwrap_or_default();
    let db = Database::of_texts([(name.clone(), code.to_owned())]);
    headwater_engine::code::facts(&db, Source::at(&db, &name));
}
