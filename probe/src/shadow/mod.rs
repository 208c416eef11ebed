//! The shadow log: what `route` and `neighbors` each made of the prompts that the intent hook saw.

mod join;
mod log;
mod mine;

pub use join::Turns;
pub use log::{Entry, Log, Prompt};
pub use mine::{Agreement, ModelReport, Period, Report, Uptake, cues};
