//! The capture-cost store: one line of JSON for each document that `new` wrote.

use std::fs::{self, File};
use std::io;
use std::ops::Add;

use headwater_engine::write::append_line;
use headwater_engine::{Db, Fault, without_bom};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub const STORE_PATH: &str = ".headwater/capture-cost.jsonl";

/// The way by which a request came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    Terminal,
    Protocol,
}

impl Surface {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Surface::Terminal => "terminal",
            Surface::Protocol => "protocol",
        }
    }
}

/// How many items the engine supplied, and how many there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share(pub u64, pub u64);

impl Share {
    pub(crate) fn of(supplied: usize, total: usize) -> Share {
        Share(supplied as u64, total as u64)
    }

    pub fn fraction(self) -> Option<f64> {
        (self.1 > 0).then(|| self.0 as f64 / self.1 as f64)
    }
}

impl Add for Share {
    type Output = Share;

    fn add(self, other: Share) -> Share {
        Share(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }
}

/// One line of the store. Renaming a field changes the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    pub(crate) lock: String,
    pub(crate) date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) surface: Option<String>,
    pub kind: String,
    pub document: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub(crate) fields: Share,
    pub sections: Share,
    pub(crate) identifier: Share,
    pub(crate) edge_halves: Share,
}

impl Reading {
    pub(super) fn total(&self) -> Share {
        self.fields + self.sections + self.identifier + self.edge_halves
    }

    fn parse(line: &str) -> Option<Reading> {
        let it: Reading = serde_json::from_str(line).ok()?;
        let shares = [it.fields, it.sections, it.identifier, it.edge_halves];
        (shares.iter().all(|it| it.0 <= it.1) && it.date.parse::<Date>().is_ok()).then_some(it)
    }
}

/// The readings, and the numbers of the lines that are none.
pub(super) fn read(db: &dyn Db) -> Result<(Vec<Reading>, Vec<usize>), Fault> {
    let bytes = match fs::read(db.root().join(STORE_PATH)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(Fault::cannot("read", STORE_PATH.into()))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let (mut readings, mut unreadable) = (Vec::new(), Vec::new());
    for (line, number) in without_bom(&text).lines().zip(1..) {
        match Reading::parse(line) {
            Some(reading) => readings.push(reading),
            None if line.trim().is_empty() => {}
            None => unreadable.push(number),
        }
    }
    Ok((readings, unreadable))
}

pub(crate) fn record(db: &dyn Db, reading: &Reading) -> Result<(), Fault> {
    let line = serde_json::to_string(reading).expect("a reading has only text keys");
    let append = || {
        let path = db.root().join(STORE_PATH);
        append_line(&mut File::options().read(true).append(true).create(true).open(path)?, &line)
    };
    append().map_err(|error: io::Error| {
        let message = format!("the document is written, but its reading is not: {error}");
        Fault::new(message, format!("append this line yourself: {line}")).in_file(STORE_PATH)
    })
}
