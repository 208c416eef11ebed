//! Feeds mutated input to each parser that we wrote, and fails on a panic or a hang.
//!
//! Each target takes a few inputs by default. `HEADWATER_FUZZ_SECONDS` has it go on for that long,
//! and `HEADWATER_FUZZ_SEED` chooses other inputs.

mod targets;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{env, thread};

use fastrand::Rng;

const QUICK_INPUTS: usize = 100;
const MAX_INPUT_BYTES: usize = 16 << 10;
/// Long enough for a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);
/// That of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Pieces that mean something to one of the formats, and awkward characters.
pub(crate) const PIECES: &str = "---\n¦\n¦\r\n¦\r¦\n\n¦ ¦  ¦\t¦: ¦- ¦? ¦,¦[¦]¦{¦}¦(¦)¦\"¦'¦“¦’¦\\¦#¦## ¦> ¦|¦>-¦&a ¦*¦!¦`¦~¦_¦\
    <¦>¦=¦%¦%C3¦.¦. ¦;¦../¦/**¦é¦İ¦ß¦\u{301}¦🚀¦字¦\u{feff}¦\u{85}¦\u{a0}¦\u{2028}¦\0¦\u{1b}¦&amp;¦&#10;¦\
    [^1]¦[^1]: ¦[a]: ¦](#¦](a.md)¦![¦<a id=¦<!--¦-->¦\n|a|b|\n|-|-|\n¦\n===\n¦\n```sh\n¦\n```\n¦$(¦<<E¦\
    it's¦don't¦whitelist¦will be¦scripts/a¦SPEC-1¦2026-02-30¦<<<<<<< ¦\nrelations:\n  governs: ¦\
    <!-- headwater allow=link.path.unresolved scope=block until=2099-01-01 reason=false_positive -->";
const MORE_PIECES: &str = "*a¦|+¦|2¦!!str ¦<<: ¦...\n¦null¦0¦-1¦4294967296¦99999999999999999999¦1e999¦\\ud83d¦\\u¦/*¦*/¦//¦\"\"\"¦r#\"¦${¦&&¦?¦/";

fn mutated(rng: &mut Rng, samples: &[&str], pieces: &[&str]) -> Vec<u8> {
    let mut bytes = rng.choice(samples).unwrap().as_bytes().to_vec();
    // Most formats refuse at the first error, so most inputs get few.
    let most = 1 << rng.usize(..5);
    for _ in 0..rng.usize(1..=most) {
        let start = rng.usize(..=bytes.len());
        let longest = if rng.u8(..4) == 0 { 60 } else { 3 };
        let end = bytes.len().min(start + rng.usize(..longest));
        let piece = rng.choice(pieces).unwrap();
        let new = match rng.u8(..32) {
            0 => vec![rng.u8(..)],
            1 => piece.repeat(rng.usize(..700)).into_bytes(),
            2 => {
                bytes.truncate(start);
                continue;
            }
            3..8 => Vec::new(),
            8..11 => bytes[start..end].repeat(rng.usize(2..5)),
            11..16 => {
                let other = rng.choice(samples).unwrap().as_bytes();
                other[rng.usize(..=other.len())..].iter().take(rng.usize(..40)).copied().collect()
            }
            _ => piece.as_bytes().to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes.truncate(MAX_INPUT_BYTES);
    bytes
}

/// How many inputs the target took, or what went wrong with which.
fn drive(target: fn(&[u8]), samples: &[&str], patience: Duration) -> Result<usize, String> {
    let setting = |name| env::var(name).ok().map(|it| it.parse::<u64>().expect("a whole number"));
    let end = setting("HEADWATER_FUZZ_SECONDS").map(|it| Instant::now() + Duration::from_secs(it));
    let mut rng = Rng::with_seed(setting("HEADWATER_FUZZ_SEED").unwrap_or_default());
    let pieces: Vec<_> = PIECES.split('¦').chain(MORE_PIECES.split('¦')).collect();

    let ((give, inputs), (report, done)) = (channel::<Vec<u8>>(), channel());
    let work = move || {
        for input in inputs {
            target(&input);
            let _ = report.send(());
        }
    };
    let name = thread::current().name().unwrap_or_default().to_owned();
    let worker = thread::Builder::new().name(name).stack_size(STACK_BYTES).spawn(work).unwrap();
    let mut count = 0;
    while end.map_or(count < QUICK_INPUTS, |it| Instant::now() < it) {
        let whole = samples.get(count).map(|it| it.as_bytes().to_vec());
        let input = whole.unwrap_or_else(|| mutated(&mut rng, samples, &pieces));
        give.send(input.clone()).unwrap();
        if let Err(error) = done.recv_timeout(patience) {
            let what = if error == RecvTimeoutError::Timeout { "hang" } else { "panic" };
            return Err(format!("a {what} on input {count}: b\"{}\"", input.escape_ascii()));
        }
        count += 1;
    }
    drop(give);
    worker.join().unwrap();
    Ok(count)
}

macro_rules! fuzz {
    ($($name:ident: $samples:expr,)*) => {$(
        #[test]
        fn $name() {
            match drive(targets::$name, $samples, PATIENCE) {
                Ok(count) => println!("{}: {count} inputs", stringify!($name)),
                Err(failure) => panic!("{failure}"),
            }
        }
    )*};
}

fuzz! {
    yaml: targets::YAML,
    front_matter: targets::PAGES,
    front_matter_edits: targets::PAGES,
    settings_edits: targets::YAML,
    markdown: targets::PAGES,
    directives_and_prose: targets::PAGES,
    mentions: targets::EXAMPLES,
    definitions: targets::PROGRAMS,
    glob: &["src/**/a*.r?\nsrc/b/c/ab.rs", "**/*a*a*/**\naa/baab/c"],
    paths: &["docs/a/b.md\n../c%20d.md#e", "C:\\a\\..\\b\n/a/./b/"],
    comments: targets::CODE,
    shell_words: targets::SCRIPTS,
    id_patterns: &["{namespace}-DEC-{seq:04d}\nSee LIB-DEC-0001.", "S-{slug}\nS-a-b, S-c"],
    manifest: &["headwater change 1\nadded\ta.md\nprior\tb.md\tb\nverified\ta.md\nverified\ta.md\tc\n"],
    lock: &[targets::LOCK],
    declaration: &[targets::SOURCES[0].1],
    overlay: &[targets::SOURCES[1].1],
    package_manifest: &[targets::SOURCES[2].1],
    taxonomy_source: &[targets::SOURCES[3].1],
    transcript: targets::TRANSCRIPTS,
    task: &["Fix roundFee in `src/fees.py:12` for SPEC-1, not the café's 返金 (see ../a.md)"],
    json_lines: &["{\"version\":1,\"a\":[1]}\n{\"version\":1}\n{\"vers"],
    json_selection: targets::MESSAGES,
    hook_event: targets::HOOK_EVENTS,
    lsp_frames: &["Content-Length: 45\r\n\r\n{\"id\":1,\"method\":\"a\",\"params\":[\"\\ud83d\\\\ué\"]}Content-Length: 2\r\n\r\n{}"],
    mcp_lines: targets::MESSAGES,
}

#[test]
fn the_driver_tells_of_a_panic_and_of_a_hang() {
    let panics: fn(&[u8]) = |it| assert!(!it.contains(&b'['));
    assert!(drive(panics, &["abc"], PATIENCE).unwrap_err().starts_with("a panic"));
    let hangs: fn(&[u8]) = |_| thread::sleep(PATIENCE);
    assert!(drive(hangs, &["abc"], Duration::from_millis(10)).unwrap_err().starts_with("a hang"));
}
