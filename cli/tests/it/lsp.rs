//! `headwater lsp`, driven over its pipes as an editor would.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Repo;

const LOANS: &str = "docs/specs/loans.md";
const HOLDS: &str = "docs/specs/holds.md";
const GUIDE: &str = "docs/guides/first-checkout.md";
const LOCK: &str = ".headwater/taxonomy.lock";

struct Editor<'a> {
    repo: &'a Repo,
    server: Child,
    inbox: Receiver<Value>,
    /// It numbers requests and versions alike.
    counter: i32,
    diagnostics: HashMap<String, Value>,
    messages: Vec<Value>,
}

impl Editor<'_> {
    fn start(repo: &Repo) -> Editor<'_> {
        Editor::start_with(repo, &mut repo.command(&["lsp", "--stdio", "--clientProcessId=1"]))
    }

    fn start_with<'a>(repo: &'a Repo, command: &mut Command) -> Editor<'a> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(json!(message));
            }
        });
        let (diagnostics, messages) = Default::default();
        let mut editor = Editor { repo, server, inbox, counter: 0, diagnostics, messages };
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create", "rename"] });
        let capabilities = json!({ "workspace": { "workspaceEdit": edits, "codeLens": { "refreshSupport": true } } });
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        assert_eq!(editor.ask("initialize", params)["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        format!("file://{}/{path}", self.repo.root())
    }

    fn send(&mut self, message: Value) {
        let message: Message = serde_json::from_value(message).unwrap();
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> i32 {
        self.counter += 1;
        self.send(json!({ "id": self.counter, "method": method, "params": params }));
        self.counter
    }

    fn receive(&mut self) -> Value {
        let message = self.inbox.recv_timeout(Duration::from_secs(30)).expect("a message");
        let params = &message["params"];
        if let Some(uri) = params["uri"].as_str() {
            self.diagnostics.insert(uri.to_owned(), params["diagnostics"].clone());
        } else if message["method"] == "window/showMessage" {
            self.messages.push(params["message"].clone());
        }
        message
    }

    fn response(&mut self, id: i32) -> Value {
        std::iter::repeat_with(|| self.receive())
            .find(|it| it["id"] == id && it["method"].is_null())
            .unwrap()
    }

    #[track_caller]
    fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        let response = self.response(id);
        assert_eq!(response["error"], Value::Null);
        response["result"].clone()
    }

    fn open(&mut self, path: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(path), "languageId": "markdown", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, path: &str, text: &str) {
        self.counter += 1;
        let document = json!({ "uri": self.uri(path), "version": self.counter });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// Asks about the place of `‸` in a text, which becomes the file's buffer.
    #[track_caller]
    fn at(&mut self, method: &str, path: &str, text: &str) -> Value {
        self.open(path, &text.replace('‸', ""));
        let before = text.split_once('‸').unwrap().0;
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        let params = json!({
            "textDocument": { "uri": self.uri(path) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": false, "diagnostics": [] },
            "newName": "queues.md",
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Waits until a file has a finding of a rule, or has none.
    fn wait_for(&mut self, path: &str, rule: &str, is_wanted: bool) -> Value {
        loop {
            let shown = self.diagnostics.get(&self.uri(path)).and_then(Value::as_array);
            let found = shown.into_iter().flatten().find(|it| it["code"] == rule);
            if found.is_some() == is_wanted {
                return json!(found);
            }
            self.receive();
        }
    }

    fn places(&self, locations: &Value) -> Vec<String> {
        let place = |it: &Value| {
            let path = it["uri"].as_str().unwrap().replace(&self.uri(""), "");
            format!("{path}:{}", it["range"]["start"]["line"])
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }

    /// Makes a workspace edit on disk, in files of ASCII.
    fn apply(&self, edit: &Value) {
        let path = |uri: &Value| uri.as_str().unwrap().replace(&self.uri(""), "");
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "create" {
                self.repo.write(&path(&change["uri"]), "");
            } else if change["kind"] == "rename" {
                let old = path(&change["oldUri"]);
                self.repo.write(&path(&change["newUri"]), self.repo.read(&old)).remove(&old);
            } else {
                let path = path(&change["textDocument"]["uri"]);
                let mut text = self.repo.read(&path);
                for edit in change["edits"].as_array().unwrap().iter().rev() {
                    let [start, end] = ["start", "end"].map(|end| {
                        let number = |key| edit["range"][end][key].as_u64().unwrap() as usize;
                        let above = text.split_inclusive('\n').take(number("line"));
                        above.map(str::len).sum::<usize>() + number("character")
                    });
                    text.replace_range(start..end, edit["newText"].as_str().unwrap());
                }
                self.repo.write(&path, text);
            }
        }
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn findings_follow_buffers_and_the_disk() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    editor.open(HOLDS, &repo.read(HOLDS).replace("# The queue", "# The line"));
    editor.wait_for(LOANS, "link.fragment.unresolved", true);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(HOLDS) } }));
    editor.wait_for(LOANS, "link.fragment.unresolved", false);

    let text = format!("\u{feff}{}\né😀 [a](gone.md)\n", repo.read(GUIDE)).replace('\n', "\r\n");
    repo.write(GUIDE, &text);
    let range = &editor.wait_for(GUIDE, "link.path.unresolved", true)["range"];
    let line = text.lines().count() - 1;
    assert_eq!(range["start"], json!({ "line": line, "character": 4 }));
    assert_eq!(range["end"], json!({ "line": line, "character": 16 }));

    editor.ask("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_code_action_makes_the_fix() {
    let repo = Repo::library();
    let (page, claim) = ("docs/decisions/0002-no-fines.md", ".headwater/ids/decision/LIB-DEC-0002");
    repo.remove(claim);
    let mut editor = Editor::start(&repo);
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let params = json!({ "textDocument": { "uri": editor.uri(page) }, "range": range, "context": { "diagnostics": [] } });
    let actions = editor.ask("textDocument/codeAction", params);
    editor.apply(&actions[0]["edit"]);
    assert_eq!(repo.read(claim), format!("{page}\n"));
}

#[test]
fn completes_what_does_not_parse_yet() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    for (path, text, offered, withheld) in [
        (GUIDE, "---\nform: ‸", "runbook", "decision"),
        (GUIDE, "---\r\ntitle: \"é\r\nsta‸\r\n---\r\n", "status", "title"),
        (GUIDE, "---\nform: tutorial\nstatus: a‸", "active", "runbook"),
        (LOANS, "---\nrelations:\n  ‸", "implements", "status"),
        (
            LOANS,
            "---\nrelations:\n  implements: [LIB-DEC-0001, L‸",
            "LIB-DEC-0002",
            "LIB-SPEC-holds",
        ),
        (LOANS, "---\nrelations:\n  governs:\n  - to: src/‸", "src/loans/", "docs/"),
        (LOANS, "😀 [a](../dec‸", "../decisions/", "holds.md"),
        (LOANS, "[a](holds.md#‸)", "the-queue", "holds.md"),
        ("src/holds.py", "# See LIB-D‸", "LIB-DEC-0001", "LIB-SPEC-holds"),
    ] {
        let items = editor.at("completion", path, text);
        let has = |label| items.as_array().unwrap().iter().any(|it| it["label"] == label);
        assert!(has(offered) && !has(withheld), "{text:?}: {items}");
    }
}

#[test]
fn navigates_documents_and_code() {
    let repo = Repo::library();
    repo.replace(LOANS, "How long", "How <b>*long*</b>");
    let mut editor = Editor::start(&repo);
    let (code, citation) = ("src/loans/renewal.py", "# é😀 LIB-DEC‸-0002.");
    let found = editor.at("definition", code, citation);
    assert_eq!(editor.places(&found), ["docs/decisions/0002-no-fines.md:1"]);
    let hover = editor.at("hover", code, citation);
    assert_eq!(hover["range"]["start"]["character"], 6);
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("[Pause borrowing"));
    let hover = editor.at("hover", code, "pa‸ss");
    assert!(hover["contents"]["value"].as_str().unwrap().contains(r"How \<b\>\*long\*\</b\>"));
    assert!(
        editor.at("codeLens", code, "‸").to_string().contains("Governed by Loans and renewals")
    );

    let found = editor.at("references", code, citation);
    let places = editor.places(&found);
    assert!([6, 16].iter().all(|line| places.contains(&format!("{LOANS}:{line}"))), "{places:?}");
    let found = editor.at("definition", GUIDE, &repo.read(GUIDE).replace("#loan-", "#lo‸an-"));
    assert_eq!(editor.places(&found), [format!("{LOANS}:14")]);
    let found = editor.at("definition", LOANS, &repo.read(LOANS).replace("src/", "src‸/"));
    assert_eq!(editor.places(&found), ["src/loans/checkout.py:0", "src/loans/renewal.py:0"]);
    let symbols = editor.ask("workspace/symbol", json!({ "query": "RENEWALS spec" }));
    assert_eq!(symbols[0]["name"], "LIB-SPEC-loans Loans and renewals");
}

#[test]
fn a_rename_leaves_nothing_broken() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    let text = repo.read(LOANS).replace("(holds.md", "(ho‸lds.md");
    assert_eq!(editor.at("prepareRename", LOANS, &text)["placeholder"], HOLDS);
    let edit = editor.at("rename", LOANS, &text);
    editor.apply(&edit);
    assert!(repo.read(LOANS).contains("(queues.md#the-queue)"));
    assert_eq!(repo.findings(), [""; 0]);

    let mut editor = Editor::start(&repo);
    let moves = [(LOANS, "docs/specs/a/loans.md"), ("docs/specs/queues.md", "docs/specs/b/q.md")];
    let files =
        moves.map(|(old, new)| json!({ "oldUri": editor.uri(old), "newUri": editor.uri(new) }));
    let edit = editor.ask("workspace/willRenameFiles", json!({ "files": files }));
    editor.apply(&edit);
    for (old, new) in moves {
        repo.write(new, repo.read(old)).remove(old);
    }
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn on_one_core_a_growing_corpus_is_still_checked() {
    let repo = Repo::library();
    let text = repo.read(HOLDS) + "\n[a](gone.md)\n";
    let add = |folder: &str, extension: &str| {
        (0..80).for_each(|it| _ = repo.write(&format!("{folder}/{it}.{extension}"), &text));
    };
    // No query has enough files for threads, but a rescan by the main loop has.
    add("docs/specs/old", "md");
    add("src/loans", "py");
    let mut editor =
        Editor::start_with(&repo, repo.command(&["lsp"]).env("RAYON_NUM_THREADS", "1"));
    editor.wait_for("docs/specs/old/0.md", "link.path.unresolved", true);
    repo.write(HOLDS, &text);
    editor.wait_for(HOLDS, "link.path.unresolved", true);
    add("docs/specs/new", "md");
    editor.wait_for("docs/specs/new/79.md", "link.path.unresolved", true);
}

#[test]
fn a_missing_or_broken_lock_is_told_once() {
    let repo = Repo::library();
    let lock = repo.read(LOCK);
    repo.remove(LOCK);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.at("hover", LOANS, "[a](gone‸.md)"), Value::Null);
    repo.write(LOCK, &lock);
    editor.wait_for(GUIDE, "link.target.dead", true);
    assert_eq!(editor.messages.len(), 1);

    repo.write(LOCK, "[");
    while editor.messages.len() < 2 {
        editor.receive();
    }
    editor.change(LOANS, &repo.read(LOANS));
    editor.wait_for(GUIDE, "link.target.dead", false);
    assert_eq!(editor.messages.len(), 2);
}

#[test]
fn no_bad_message_ends_the_server() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    let text = repo.read(GUIDE) + "\nHALF [a](gone.md)\n";
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let document =
        json!({ "uri": editor.uri(GUIDE), "languageId": "", "version": 1, "text": text });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    for bytes in [
        frame("{nope"),
        frame("[]"),
        "stray words\n".to_owned(),
        "Content-Length: many\r\n\r\n{}".to_owned(),
        "Content-Length: 3\r\n\r\n{\"cut\":1}".to_owned(),
        frame(&open.to_string().replace("HALF", "\\ud83d")),
    ] {
        editor.server.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
        assert!(editor.ask("workspace/symbol", json!({ "query": "loans" })).is_array());
    }
    let range = &editor.wait_for(GUIDE, "link.path.unresolved", true)["range"];
    assert_eq!(range["start"]["character"], 2);
}

#[test]
fn a_rename_that_the_editor_announces_is_not_followed_twice() {
    let repo = Repo::library();
    let (old, new) = ("docs/specs/a.md", "docs/specs/old/a.md");
    repo.write(old, "[b](README.md)\n")
        .write("docs/specs/README.md", "")
        .write("docs/README.md", "");
    let mut editor = Editor::start(&repo);
    editor.open(HOLDS, "[a](a.md)");
    let position = json!({ "line": 0, "character": 5 });
    let params = json!({ "textDocument": { "uri": editor.uri(HOLDS) }, "position": position, "newName": new });
    assert!(editor.ask("textDocument/rename", params).to_string().contains("../README.md"));
    editor.open(old, "[b](../README.md)\n");
    let files = json!([{ "oldUri": editor.uri(old), "newUri": editor.uri(new) }]);
    let edit = editor.ask("workspace/willRenameFiles", json!({ "files": files }));
    assert_eq!(edit["documentChanges"], json!([]));
}

#[test]
fn a_heading_is_renamed_from_itself_or_from_a_fragment() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    editor.open(HOLDS, "## Pickup\n[a](#pickup)");
    for (line, character) in [(0, 4), (1, 7)] {
        let (file, position) =
            (json!({ "uri": editor.uri(HOLDS) }), json!({ "line": line, "character": character }));
        let params =
            json!({ "textDocument": file, "position": position, "newName": "At the desk" });
        let edit = editor.ask("textDocument/rename", params).to_string();
        assert!(edit.contains("\"At the desk\"") && edit.contains("\"at-the-desk\""), "{edit}");
    }
}

#[test]
fn a_move_that_overwrites_costs_the_others_nothing() {
    let repo = Repo::library();
    repo.write("tmp/a.txt", "").write("tmp/b.txt", "");
    let mut editor = Editor::start(&repo);
    let files = [("tmp/a.txt", "tmp/b.txt"), (HOLDS, "docs/specs/queues.md")]
        .map(|(old, new)| json!({ "oldUri": editor.uri(old), "newUri": editor.uri(new) }));
    let edit = editor.ask("workspace/willRenameFiles", json!({ "files": files }));
    assert!(edit.to_string().contains("queues.md"), "{edit}");
}

#[test]
fn opening_a_governed_file_makes_nothing_suspect() {
    let repo = Repo::library();
    repo.write("src/loans/__init__.py", "").write("src/loans/latin.py", b"# caf\xe9\n");
    repo.ok(&["verify", LOANS]);
    let mut editor = Editor::start(&repo);
    editor.open("src/loans/__init__.py", "\n");
    editor.open("src/loans/latin.py", "# café\n");
    editor.open(LOANS, &(repo.read(LOANS) + "\n[a](gone.md)\n"));
    editor.wait_for(LOANS, "link.path.unresolved", true);
    assert!(!editor.diagnostics[&editor.uri(LOANS)].to_string().contains("suspect"));
    editor.change("src/loans/__init__.py", "A = 1\n");
    editor.wait_for(LOANS, "relation.target.suspect", true);
}

#[test]
fn lenses_are_refreshed_when_an_edge_goes() {
    let repo = Repo::library();
    let mut editor = Editor::start(&repo);
    editor.open("src/holds.py", &repo.read("src/holds.py"));
    while editor.receive()["method"] != "workspace/codeLens/refresh" {}
    repo.replace(HOLDS, "src/holds.py", "src/members.py");
    while editor.receive()["method"] != "workspace/codeLens/refresh" {}
}

#[cfg(unix)]
#[test]
fn outlives_its_root() {
    let (repo, next) = (Repo::library(), Repo::library());
    repo.append(HOLDS, "\n[a](gone.md)\n");
    next.append(GUIDE, "\n[a](gone.md)\n");
    let mut editor = Editor::start(&repo);
    editor.wait_for(HOLDS, "link.path.unresolved", true);
    repo.remove("");
    editor.wait_for(HOLDS, "link.path.unresolved", false);
    std::fs::rename(next.root(), repo.root()).unwrap();
    editor.wait_for(GUIDE, "link.path.unresolved", true);
}

#[test]
fn shows_drift_and_goes_between_a_mention_and_its_definition() {
    let (repo, code) = (Repo::empty(), "\ndef open_pool(size):\n    return size\n");
    repo.write("a.py", code).write("README.md", "Call `open_pool`.\n").git(&["init", "-q"]);
    repo.commit_all("Start");
    let mut editor = Editor::start(&repo);
    let definitions = editor.at("definition", "README.md", "Call `open‸_pool`.\n");
    assert_eq!(editor.places(&definitions), ["a.py:1"]);
    let references = editor.at("references", "a.py", &code.replace("open", "op‸en"));
    assert_eq!(editor.places(&references), ["README.md:0"]);

    editor.change("a.py", &code.replace("open", "make"));
    let shown = editor.wait_for("README.md", "drift.broken", true);
    assert_eq!(shown["message"], "`open_pool` was renamed to `make_pool`");
    let actions = editor.at("codeAction", "README.md", "Call `open‸_pool`.\n");
    editor.apply(&actions[0]["edit"]);
    assert_eq!(repo.read("README.md"), "Call `make_pool`.\n");
    editor.change("README.md", "Call `make_pool`.\n");
    editor.wait_for("README.md", "drift.broken", false);
}
