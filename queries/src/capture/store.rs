//! The capture-cost store: one line of JSON for each document that `new` wrote.

use std::ops::Add;

use headwater_engine::{Db, Fault, jsonl, write};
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

    fn is_sound(&self) -> bool {
        let shares = [self.fields, self.sections, self.identifier, self.edge_halves];
        shares.iter().all(|it| it.0 <= it.1) && self.date.parse::<Date>().is_ok()
    }
}

/// The readings, and the numbers of the lines that are none.
pub(super) fn read(db: &dyn Db) -> Result<(Vec<Reading>, Vec<usize>), Fault> {
    let (mut readings, mut unreadable) = (Vec::new(), Vec::new());
    jsonl::each_line(&db.root().join(STORE_PATH), |line| {
        match line.parse().ok().filter(Reading::is_sound) {
            Some(reading) => readings.push(reading),
            None => unreadable.push(line.number),
        }
        Ok(())
    })?;
    Ok((readings, unreadable))
}

pub(crate) fn record(db: &dyn Db, reading: &Reading) -> Result<(), Fault> {
    write::destination(db.root(), STORE_PATH).and_then(|it| jsonl::append(&it, reading)).map_err(
        |fault| {
            let message =
                format!("the document is written, but its reading is not: {}", fault.message);
            let remedy = format!("append this line yourself: {}", jsonl::to_line(reading));
            Fault::new(message, remedy).in_file(STORE_PATH)
        },
    )
}
