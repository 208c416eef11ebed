//! `guard reach`, on a package in each language.

use crate::support::Repo;

const CONFIG: &str = ".headwater/harness.yml";
const CARGO: (&str, &str) = ("Cargo.toml", "[package]\nname = \"shop\"\n");

fn repo(files: &[(&str, &str)], empty: &str) -> Repo {
    let repo = Repo::library();
    repo.remove("src").git(&["init", "-q", "-b", "main"]);
    for (path, text) in files.iter().copied().chain(empty.split_whitespace().map(|it| (it, ""))) {
        repo.write(path, text);
    }
    commit(&repo);
    repo
}

fn commit(repo: &Repo) {
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Work"]);
}

/// One member of each error, which has to agree with the exit status.
#[track_caller]
fn errors(repo: &Repo, member: &str) -> Vec<String> {
    let report = repo.json(&["guard", "reach", "--json"]);
    let errors =
        report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    let errors = Vec::from_iter(errors.map(|it| it[member].as_str().unwrap().to_owned()));
    assert_eq!(repo.run(&["guard", "reach"]).status, i32::from(!errors.is_empty()));
    errors
}

#[test]
fn rust_is_followed_from_every_target() {
    let lib = r#"
        mod a;
        #[path = "other/place.rs"] pub(crate) mod moved;
        #[cfg_attr(unix, path = "unix.rs")] mod sys;
        mod inline { mod deep; }
        cfg_if! { if #[cfg(unix)] { mod in_macro; } }
        include!("pasted.rs");
        const PAGE: &str = include_str!("page.js");
        // mod comment;
        const TEXT: &str = "mod text;";
    "#;
    let repo = repo(
        &[CARGO, ("package.json", "{}"), ("src/lib.rs", lib), ("src/a.rs", "mod b;"),
          ("src/other/place.rs", "mod beside;"), ("src/text.rs", "#[path = \"comment.rs\"] mod c;"),
          ("src/comment.rs", "#[path = \"text.rs\"] mod t;")],
        "build.rs src/main.rs src/bin/x/main.rs examples/e.rs src/a/b.rs src/other/beside.rs
         src/unix.rs src/sys.rs src/inline/deep.rs src/in_macro.rs src/pasted.rs src/page.js src/b.rs",
    );
    assert_eq!(errors(&repo, "path"), ["src/b.rs", "src/comment.rs", "src/text.rs"]);
}

#[test]
fn a_rust_test_is_no_caller_and_no_finding() {
    let lib = "#[cfg(test)] mod tests; #[cfg(all(unix, test))] mod gated; #[cfg(test)] mod laws;
               #[cfg(not(test))] mod real; #[cfg(any(test, unix))] mod either;
               #[cfg(test)] #[macro_use] mod asserts;";
    let repo = repo(
        &[
            CARGO,
            ("src/lib.rs", lib),
            ("src/laws.rs", "mod cases; #[test] fn holds() {}"),
            ("src/gated.rs", "#[cfg(test)] mod tests { #[test] fn works() {} }"),
            ("tests/it.rs", "#[path = \"../src/tested.rs\"] mod tested;"),
        ],
        "src/tests.rs src/laws/cases.rs src/real.rs src/either.rs src/asserts.rs src/tested.rs",
    );
    assert_eq!(errors(&repo, "path"), ["src/gated.rs", "src/tested.rs"]);
}

#[test]
fn typescript_is_followed_from_the_built_entry() {
    let manifest = r#"{"main": "out/main.js", "scripts": {"seed": "node tools/seed.js"}}"#;
    let tsconfig = r#"{ // Ours.
        "compilerOptions": {"outDir": "out", "rootDir": "code", "paths": {"@/*": ["./code/*"],},},
    }"#;
    let main = "import a from './a.js'; export * from './folder'; import '@/aliased';
        const b = require('./b'); await import(`./lang/${name}.js`); import 'kit/deep';
        // import './x';
        /** @type {import('./shape').Shape} */
        load(path.join(__dirname, 'formats', name)); load(path.join(__dirname, name));
        const text = \"import './y'\";";
    let repo = repo(
        &[
            ("package.json", manifest),
            ("tsconfig.json", tsconfig),
            ("code/main.ts", main),
            ("kit/package.json", r#"{"name": "kit", "exports": {"./ui/*": "./ui/*.js"}}"#),
            ("code/x.ts", "import './y'"),
            ("code/y.ts", "import './x'"),
            ("code/a.test.ts", "import './tested'"),
            (".gitignore", "scratch.js"),
        ],
        "code/a.ts code/b.cjs code/folder/index.tsx code/aliased.ts code/lang/en.ts code/tested.ts
         code/shape.js code/formats/tap.js
         code/env.d.ts tools/seed.js vite.config.ts kit/deep.js kit/ui/forms/input.js scratch.js",
    );
    assert_eq!(errors(&repo, "path"), ["code/tested.ts", "code/x.ts", "code/y.ts"]);
}

#[test]
fn a_framework_loads_files_by_their_place() {
    for (dependency, importer, specifier, loaded, stray) in [
        (
            "next",
            "app/page.tsx",
            "../lib/used",
            "lib/used.ts app/(shop)/[id]/route.ts app/a/template.tsx app/sitemap.ts src/proxy.ts
          pages/api/x.js",
            "app/a/button.tsx",
        ),
        (
            "nuxt",
            "app/pages/index.vue",
            "~/lib/used",
            "app/lib/used.ts app/plugins/x.ts middleware/auth.ts server/api/x.ts",
            "app/lib/old.ts",
        ),
        (
            "@sveltejs/kit",
            "src/routes/+page.svelte",
            "$lib/used",
            "src/lib/used.ts src/routes/[id]/+server.ts src/hooks.server.ts src/params/id.ts",
            "src/routes/old.ts",
        ),
        (
            "astro",
            "src/pages/index.astro",
            "../used",
            "src/used.ts src/pages/feed.ts src/middleware.ts",
            "src/old.ts",
        ),
    ] {
        let manifest = format!(r#"{{"devDependencies": {{"{dependency}": "*"}}}}"#);
        let import = match importer.ends_with("tsx") {
            true => format!("import '{specifier}';"),
            false => format!("<script>import '{specifier}';</script>"),
        };
        let repo =
            repo(&[("package.json", &manifest), (importer, &import)], &format!("{loaded} {stray}"));
        assert_eq!(errors(&repo, "path"), [stray]);
        let unloaded = errors(repo.write("package.json", "{}"), "path");
        assert!(loaded.split_whitespace().all(|it| unloaded.contains(&it.into())), "{unloaded:?}");
    }
}

#[test]
fn python_is_followed_from_scripts_and_packages() {
    let manifest = "[project]\nname = \"shop\"\n[project.scripts]\nshop = \"shop.cli:main\"\n";
    let cli =
        "from . import a as b\nimport shop.sub.deep\nimport_module('shop.late')\n# import shop.x\n";
    let repo = repo(
        &[
            ("pyproject.toml", manifest),
            ("src/shop/cli.py", cli),
            ("setup.cfg", "[options.entry_points]\nhooks =\n    one = shop.hook:run\n"),
            ("src/shop/__init__.py", "__all__ = ['offered']\n"),
            ("src/shop/sub/deep.py", "def f():\n    from ..up import g\n"),
            ("src/shop/x.py", "from . import y\n"),
            ("src/shop/y.py", "from . import x\n"),
            ("tool.py", "if __name__ == '__main__':\n    pass\n"),
            ("tests/test_it.py", "import shop.tested\nif __name__ == '__main__':\n    pass\n"),
        ],
        "src/shop/a.py src/shop/sub/__init__.py src/shop/late.py src/shop/up.py src/shop/hook.py
         src/shop/offered.py src/shop/__main__.py src/shop/tested.py",
    );
    assert_eq!(errors(&repo, "path"), ["src/shop/tested.py", "src/shop/x.py", "src/shop/y.py"]);
}

#[test]
fn the_exceptions_are_printed_and_may_only_shrink() {
    let repo = repo(&[CARGO], "src/lib.rs src/old.rs");
    let entry = |name: &str| format!("    - {{ path: src/{name}.rs, since: 2026-01-05 }}\n");
    repo.write(CONFIG, format!("version: 1\nreach:\n  exceptions:\n{}", entry("old")));
    let first = repo.run(&["guard", "reach"]);
    assert!(first.status == 0 && first.stdout.contains("known since 2026-01-05"), "{first}");
    commit(&repo);

    repo.write("src/new.rs", "").append(CONFIG, &entry("new"));
    let grown = "the exception for `src/new.rs` is new, and the list may only shrink";
    assert_eq!(errors(&repo, "message"), [grown]);

    repo.remove("src/new.rs").write("src/lib.rs", "mod old;");
    let stale = [
        "the exception for `src/old.rs` is no longer needed",
        "the exception for `src/new.rs` names a file that is gone",
    ];
    assert_eq!(errors(&repo, "message"), stale);

    repo.write(CONFIG, "version: 1\nreach:\n  exceptions:\n");
    assert!(errors(&repo, "message").is_empty());
}

#[test]
fn an_exception_follows_its_file() {
    let config = "version: 1\nreach: {exceptions: [{path: src/old.rs, since: 2026-01-05}]}\n";
    let repo = repo(&[CARGO, (CONFIG, config), ("src/old.rs", "fn lost() {}\n")], "src/lib.rs");
    repo.replace(CONFIG, "old", "legacy").git(&["mv", "src/old.rs", "src/legacy.rs"]);
    assert!(errors(&repo, "message").is_empty());
    repo.write("src/legacy.rs", "struct Another;\n");
    assert_eq!(errors(&repo, "path"), [CONFIG]);
}

#[test]
fn a_broken_manifest_fails_unless_it_is_a_fixture() {
    let repo = repo(&[("tests/fixtures/package.json", "{")], "");
    assert!(errors(&repo, "path").is_empty());
    repo.write("package.json", "{");
    assert_eq!(errors(&repo, "path"), ["package.json"]);
}

#[test]
fn a_file_that_cannot_be_read_hides_only_its_own_package() {
    let repo = repo(
        &[CARGO, ("src/lib.rs", "mod latin;"), ("form/Cargo.toml", "name = {{name}}")],
        "src/old.rs form/src/main.rs",
    );
    repo.write("src/latin.rs", b"// caf\xe9");
    assert_eq!(errors(&repo, "path"), ["form/Cargo.toml", "src/latin.rs", "src/old.rs"]);
}
