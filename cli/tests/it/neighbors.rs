//! `neighbors`, with a toy model that the test writes. `.ci/run` tries the real one.

use headwater_engine::Digest;
use serde_json::{Value, json};

use crate::support::Repo;

const VOCABULARY: &str = "[CLS]\n[SEP]\n[UNK]\nreserve\nqueue\ncard\n";
const HOLDS: &str = "docs/specs/holds.md";
const PRIVACY: &str = "docs/standards/privacy.md";

/// A protobuf field of under 128 bytes.
fn field(number: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    assert!(bytes.len() < 128);
    [&[number << 3 | 2, bytes.len() as u8], bytes].concat()
}

/// An ONNX graph that looks each token up in a table, where `reserve` and `queue` are synonyms.
fn graph() -> Vec<u8> {
    let rows = [[0_f32, 0.], [0., 0.], [0., 0.], [1., 0.], [1., 0.], [0.6, 0.8]];
    let data: Vec<_> = rows.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    // Two dimensions, 6 and 2, and the type `float`.
    let table = [vec![8, 6, 8, 2, 16, 1], field(8, "t"), field(9, data)].concat();
    let node = [field(1, "t"), field(1, "input_ids"), field(2, "o"), field(4, "Gather")].concat();
    let ends = [field(11, field(1, "input_ids")), field(12, field(1, "o"))].concat();
    let graph = [field(1, node), field(5, table), ends].concat();
    // IR version 8, and operator set 13.
    [vec![8, 8], field(7, graph), field(8, [16, 13])].concat()
}

/// Pins the toy model, and puts its files in `folder`.
pub(crate) fn add_model(repo: &Repo, folder: &str) {
    let mut pin = "model: toy\nrevision: r1\nlicense: MIT\nmax_tokens: 64\nfiles:\n".to_owned();
    for (name, bytes) in [("model.onnx", graph()), ("vocab.txt", VOCABULARY.into())] {
        let (url, digest) = (format!("file://{}/{folder}/{name}", repo.root()), Digest::of(&bytes));
        pin += &format!("  {name}: {{url: {}, digest: '{digest}'}}\n", json!(url));
        repo.write(&format!("{folder}/{name}"), bytes);
    }
    repo.write(".headwater/embedding.yml", pin);
}

fn nearest(repo: &Repo) -> Vec<Value> {
    let answer = repo.json(&["neighbors", "--json", "--top", "3", "The", "QUEUE?"]);
    let neighbors = answer["neighbors"].as_array().unwrap();
    neighbors.iter().map(|it| json!([it["path"], it["score"]])).collect()
}

#[test]
fn documents_go_by_cosine_then_by_path_whatever_the_cache_holds() {
    let repo = Repo::library();
    add_model(&repo, ".headwater/models");
    let expected = [
        json!([HOLDS, 1.0]),
        json!([PRIVACY, 0.6]),
        json!(["docs/decisions/0001-daily-fines.md", 0.0]),
    ];
    assert_eq!(nearest(&repo), expected);

    let model = repo.json(&["neighbors", "--json", "x"])["model_digest"].take();
    let cache = format!(".headwater/cache/embeddings/{}", &model.as_str().unwrap()[7..]);
    let (one, zero) = ("0000803f", "00000000");
    // A vector that is whole is believed, which shows that the cache is read.
    repo.replace(&cache, &format!("{one}{zero}"), &format!("{zero}{one}"));
    assert_eq!(nearest(&repo)[0], expected[1]);
    repo.replace(&cache, &format!("{zero}{one}"), &format!("{one}{one}"));
    assert_eq!(nearest(&repo), expected);

    let lines = repo.read(&cache).lines().count();
    repo.replace(HOLDS, "summary: How members reserve", "summary: How members ask for");
    assert_eq!(nearest(&repo)[0], expected[1]);
    assert_eq!(repo.read(&cache).lines().count(), lines);
}

#[test]
fn a_missing_or_changed_file_is_refused_with_the_command_that_fetches_it() {
    let repo = Repo::library();
    let refuses = |says: &str| {
        let output = repo.run(&["neighbors", "queue"]);
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
        assert!(
            output.stderr.contains(says) && output.stderr.contains("--fetch-script"),
            "{output}"
        );
    };
    refuses("cannot read the model's file [ROOT]/.headwater/models/model.onnx");
    add_model(&repo, ".headwater/models");
    nearest(&repo);
    repo.append(".headwater/models/vocab.txt", "more\n");
    refuses("vocab.txt has the digest");
}

#[cfg(unix)]
#[test]
fn the_fetch_script_fills_a_folder_that_git_ignores() {
    let repo = Repo::library();
    add_model(&repo, "hub");
    let folder = "-it's $(here)";
    let flag = format!("--model={folder}");
    let script = repo.run(&["neighbors", "--fetch-script", &flag]).stdout;
    let script = script.replace("[ROOT]", repo.root().as_str());
    let output = repo.output(repo.isolated("sh").args(["-c", &script]));
    assert_eq!(output.status, 0, "{output}");
    assert_eq!(repo.json(&["neighbors", "--json", &flag, "queue"])["neighbors"][0]["path"], HOLDS);
    assert_eq!(repo.read(&format!("{folder}/.gitignore")), "*\n");
}
