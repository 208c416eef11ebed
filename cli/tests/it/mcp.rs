//! `headwater mcp`, over its pipes.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use camino::Utf8Path;
use serde_json::{Value, json};

use crate::support::{NOW, Repo};

const SPEC: &str = "docs/specs/refunds.md";
const LOCK: &str = ".headwater/taxonomy.lock";

struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    /// Returns once the server takes messages.
    fn start(repo: &Repo, flags: &[&str]) -> Server {
        let mut command = repo.command(&[&["mcp", "--now", NOW], flags].concat());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Server { replies: BufReader::new(child.stdout.take().unwrap()), child };
        assert_eq!(server.request("ping", json!({}))["result"], json!({}));
        server
    }

    fn send(&mut self, line: &[u8]) -> Value {
        self.child.stdin.as_ref().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.send(request.to_string().as_bytes())
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))["result"].take()
    }

    #[track_caller]
    fn text(&mut self, name: &str, arguments: Value) -> String {
        let result = self.call(name, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn assert_refuses(&mut self, name: &str, arguments: Value, reason: &str) {
        let result = self.call(name, arguments);
        assert!(result["isError"] == true && result.to_string().contains(reason), "{result}");
    }

    fn check(&mut self) -> String {
        self.text("check", json!({"format": "text"}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the server's input.
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

fn check(repo: &Repo, format: &str) -> String {
    let mut command = repo.command(&["check", "--no-cache", "--now", NOW, "--format", format]);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn tree(folder: &Utf8Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in folder.read_dir_utf8().unwrap() {
        let path = entry.unwrap().into_path();
        all.insert(path.to_string(), std::fs::read(&path).unwrap_or_default());
        if path.is_dir() {
            all.extend(tree(&path));
        }
    }
    all
}

#[test]
fn both_eras_are_served() {
    let repo = Repo::library();
    let mut server = Server::start(&repo, &[]);
    for (wanted, agreed) in [("2024-11-05", "2024-11-05"), ("2026-07-28", "2025-11-25")] {
        let reply = server.request("initialize", json!({"protocolVersion": wanted}));
        assert_eq!(reply["result"]["protocolVersion"], agreed);
    }
    assert_eq!(server.request("tools/list", json!({}))["result"].get("resultType"), None);

    let meta = |version| {
        json!({"_meta": {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        }})
    };
    for method in ["server/discover", "tools/list"] {
        let result = &server.request(method, meta("2026-07-28"))["result"];
        assert!(result["resultType"] == "complete" && result["cacheScope"] == "private");
    }
    let error = &server.request("tools/list", meta("2031-01-01"))["error"];
    assert!(error["code"] == -32022 && error["data"]["requested"] == "2031-01-01", "{error}");
}

#[test]
fn a_bad_message_gets_its_error_and_the_server_lives_on() {
    let repo = Repo::library();
    let mut server = Server::start(&repo, &[]);
    let cases: [(&[u8], i32, Option<i32>); 12] = [
        (b"{nope", -32700, None),
        (b"\"\xff\"", -32700, None),
        (b"7", -32600, None),
        (b"[]", -32600, None),
        (&vec![b'x'; 5 << 20], -32600, None),
        (br#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, -32600, None),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600, None),
        (br#"{"id":2,"method":"ping"}"#, -32600, Some(2)),
        (br#"{"jsonrpc":"2.0","id":2}"#, -32600, Some(2)),
        (br#"{"jsonrpc":"2.0","id":2,"method":"prompts/list"}"#, -32601, Some(2)),
        (br#"{"jsonrpc":"2.0","id":2,"method":"tools/call"}"#, -32602, Some(2)),
        (br#"{"jsonrpc":"2.0","id":2,"method":"ping","params":{"a":"\ud83d"}}"#, -32602, Some(2)),
    ];
    for (line, code, id) in cases {
        let reply = server.send(line);
        assert!(reply["error"]["code"] == code && reply["id"] == json!(id), "{reply}");
    }

    let notice = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
    let ping = r#"{"jsonrpc":"2.0","id":"\ud83d\ude00","method":"ping"}"#;
    let replies = server.send(format!("\r\n{notice}\n[{notice}]\n[{notice},{ping}]\r").as_bytes());
    assert_eq!(replies, json!([{"jsonrpc": "2.0", "id": "😀", "result": {}}]));

    server.assert_refuses("route", json!({}), "`task` is missing");
    server.assert_refuses("route", json!({"task": "a", "budget": 0}), "`budget` has a bad value");
    server.assert_refuses("check", json!({"format": "xml"}), "text, json, sarif, markdown");
    server.assert_refuses("explain", json!({"targte": "a"}), "`target`");
}

#[test]
fn reads_answer_as_the_verbs_do_and_write_nothing() {
    let (repo, twin) = (Repo::fixture("example"), Repo::fixture("example"));
    let before = tree(repo.root());
    for flags in [&[][..], &["--watch"]] {
        let mut server = Server::start(&repo, flags);
        for format in ["text", "json", "sarif", "markdown"] {
            assert_eq!(server.text("check", json!({"format": format})), check(&repo, format));
        }
        for (tool, name, value) in [
            ("route", "task", "round a refund"),
            ("explain", "target", SPEC),
            ("related", "target", SPEC),
            ("resolve_identifier", "id", "SHOP-SPEC-refunds"),
            ("governing_docs_for_path", "path", "src/refunds.py"),
        ] {
            assert_eq!(server.text(tool, json!({name: value})), twin.run(&[tool, value]).stdout);
        }
        let kinds = server.call("kinds", json!({"format": "text"}));
        assert_eq!(kinds["structuredContent"], twin.json(&["taxonomy", "kinds", "--json"]));

        assert_eq!(server.call("explain", json!({"target": "NOPE"}))["isError"], true);
        let outside = server.call("governing_docs_for_path", json!({"path": "../a.py"}));
        assert!(outside["isError"] == true && outside.to_string().contains("outside"));
        assert_eq!(server.call("route", json!({"task": "a", "budget": 3.0}))["isError"], false);
        for name in ["new", "fix"] {
            assert_eq!(
                server.request("tools/call", json!({"name": name}))["error"]["code"],
                -32602
            );
        }
    }
    assert_eq!(tree(repo.root()), before);
}

#[test]
fn one_walk_sees_no_later_edit_and_is_sealed_only_by_a_write() {
    let repo = Repo::fixture("example");
    repo.write("tools/old.py", "").run(&["check", "--fix", "--now", NOW]);
    let before = check(&repo, "text");
    let mut server = Server::start(&repo, &["--write"]);
    repo.remove(SPEC).remove("tools/old.py").append("src/refunds.py", "# more\n");
    assert_ne!(check(&repo, "text"), before);
    assert!(!server.text("explain", json!({"target": "tools/old.py"})).contains("not exist"));

    server.assert_refuses("new", json!({"kind": "poem", "title": "Ode"}), "is no kind");
    assert_eq!(server.text("fix", json!({"format": "text"})), "Nothing to fix.\n");
    assert_eq!(server.check(), before);

    server.text("new", json!({"kind": "decision", "title": "Ship free"}));
    server.assert_refuses("check", json!({"format": "text"}), "sealed, because `new`");
    server.assert_refuses("fix", json!({"format": "text"}), "sealed, because `new`");
    assert_eq!(server.request("tools/list", json!({}))["result"]["tools"][9]["name"], "fix");
}

#[test]
fn a_fix_tells_of_its_edits_and_seals() {
    let repo = Repo::library();
    repo.remove(".headwater/ids/decision/LIB-DEC-0001");
    let mut server = Server::start(&repo, &["--write"]);
    let content = &server.call("fix", json!({"format": "json"}))["content"];
    assert!(content[0]["text"].as_str().unwrap().starts_with("Fixed"), "{content}");
    assert_eq!(content[1]["text"], check(&repo, "json"));
    server.assert_refuses("route", json!({"task": "loans"}), "sealed, because `fix`");
}

#[test]
fn watch_follows_edits_writes_and_a_broken_lock() {
    let repo = Repo::library();
    let lock = repo.read(LOCK);
    repo.remove(LOCK);
    assert_eq!(repo.run(&["mcp"]).status, 1);
    let mut server = Server::start(&repo, &["--watch", "--write"]);
    server.assert_refuses("check", json!({"format": "text"}), "taxonomy resolve");
    repo.write(LOCK, &lock);
    let before = server.check();

    let path = "docs/decisions/0003-cap-loans.md";
    let request = json!({"kind": "decision", "title": "Cap loans", "summary": "Ten at most."});
    assert!(server.text("new", request).contains(path));
    assert!(repo.read(path).contains("Ten at most."));
    assert!(repo.read(".headwater/capture-cost.jsonl").contains("protocol"));
    let request = json!({"kind": "decision", "title": "Odd", "facets": ["colour=red"]});
    server.assert_refuses("new", request, "colour");
    let request = json!({"kind": "decision", "title": "Odd", "relates": ["governs=src/**"]});
    server.assert_refuses("new", request, "`governs` has `created_by: author`");

    repo.write(LOCK, "<<<<<<< ours\n").append(path, "\n[a](gone.md)\n");
    server.assert_refuses("route", json!({"task": "loans"}), LOCK);
    repo.write(LOCK, &lock);
    assert_ne!(server.check(), before);
    assert_eq!(server.check(), check(&repo, "text"));
}

#[cfg(unix)]
#[test]
fn watch_outlives_its_root_and_a_damaged_index() {
    let (repo, next) = (Repo::library(), Repo::library());
    let mut server = Server::start(&repo, &["--watch"]);
    server.check();
    repo.remove("");
    server.assert_refuses("check", json!({"format": "text"}), "there is no");
    next.write(".gitignore", "holds.py\n").git(&["init", "-q"]);
    next.git(&["add", "-f", "."]);
    std::fs::rename(next.root(), repo.root()).unwrap();
    assert_eq!(server.check(), check(&repo, "text"));

    let index = std::fs::read(repo.root().join(".git/index")).unwrap();
    repo.write(".git/index", "damaged ".repeat(20));
    server.assert_refuses("check", json!({"format": "text"}), "index");
    repo.write(".git/index", index);
    assert_eq!(server.check(), check(&repo, "text"));
}

#[test]
fn drift_answers_as_the_verb_does() {
    let repo = Repo::empty();
    repo.write("a.py", "def open_pool(): pass\n")
        .write("README.md", "`open_pool`\n\n`open_pool()`\n")
        .git(&["init", "-q"]);
    repo.commit_all("Start");
    let mut server = Server::start(&repo, &["--watch"]);
    assert_eq!(server.text("drift", json!({})), "No passage has drifted.\n");
    repo.write("a.py", "");
    assert_eq!(server.text("drift", json!({"base": "HEAD"})), repo.ok(&["drift"]));
    assert_eq!(server.call("drift", json!({"budget": 1}))["structuredContent"]["left_out"], 1);
    server.assert_refuses("drift", json!({"base": "--help"}), "no revision");
}
