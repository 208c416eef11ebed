//! What queries have taken from the bytes of one file.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One stored value that was derived from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) struct Use {
    /// A hash of the query and its arguments.
    pub(crate) kind: u32,
    /// A hash of what it gave.
    pub(crate) value: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Uses {
    facts: Mutex<Vec<Use>>,
    is_read_whole: AtomicBool,
}

impl Uses {
    pub(crate) fn add(&self, fact: Use) {
        let mut facts = self.facts.lock().expect("no panic while held");
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }

    pub(crate) fn add_whole(&self) {
        self.is_read_whole.store(true, Relaxed);
    }

    /// Empty if any byte may have mattered.
    pub(crate) fn facts(&self) -> Vec<Use> {
        match self.is_read_whole.load(Relaxed) {
            true => Vec::new(),
            false => self.facts.lock().expect("no panic while held").clone(),
        }
    }
}
