//! The version and the time that each line of a run's files carries.

use serde::Serialize;

pub(super) const VERSION: u32 = 1;

#[derive(Serialize)]
struct Stamped<T> {
    version: u32,
    at: String,
    #[serde(flatten)]
    body: T,
}

pub(super) fn stamped(body: impl Serialize) -> impl Serialize {
    Stamped { version: VERSION, at: now(), body }
}

pub(super) fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}
