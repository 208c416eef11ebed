//! Files of one JSON object a line, in which a torn line costs only itself.

use std::fs::{self, File};
use std::io;

use camino::Utf8Path;
use headwater_engine::{Fault, write};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;

#[derive(Serialize)]
struct Line<'a, T> {
    version: u32,
    at: String,
    #[serde(flatten)]
    body: &'a T,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub(super) fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// The caller holds the run's lock.
pub(super) fn append(path: &Utf8Path, body: &impl Serialize) -> Result<(), Fault> {
    let line = Line { version: VERSION, at: now(), body };
    append_text(path, &serde_json::to_string(&line).expect("its keys are text"))
}

pub(super) fn append_text(path: &Utf8Path, line: &str) -> Result<(), Fault> {
    let file = File::options().create(true).read(true).append(true).open(path);
    let append =
        |mut file: File| write::append_line(&mut file, line).and_then(|()| file.sync_data());
    file.and_then(append).map_err(Fault::cannot("write", path))
}

pub(super) fn read<T: DeserializeOwned>(path: &Utf8Path) -> Result<Vec<T>, Fault> {
    let mut found = Vec::new();
    for line in bytes(path)?.split(|it| *it == b'\n') {
        match serde_json::from_slice(line) {
            Ok(Versioned { version: VERSION }) => found.extend(serde_json::from_slice(line)),
            Ok(_) => return Err(Fault::unknown_version(VERSION).in_file(path.as_str())),
            Err(_) => {}
        }
    }
    Ok(found)
}

fn bytes(path: &Utf8Path) -> Result<Vec<u8>, Fault> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.map_err(Fault::cannot("read", path)),
    }
}
