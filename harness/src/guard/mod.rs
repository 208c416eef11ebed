//! The guards, which judge the record that agents keep.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guard {
    Map,
    Ledger,
    Plan,
    Reach,
    Hazards,
    Local,
}

impl Guard {
    pub fn all() -> Vec<Guard> {
        use Guard::*;
        vec![Map, Ledger, Plan, Reach, Hazards, Local]
    }
}
