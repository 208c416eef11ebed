//! Ranges of engine versions, such as `>=0.6 <0.7`.

use std::fmt;

use serde::Deserialize;

use crate::compat::FORMATS_OF;

/// Wider than a number that can be written, so that every version has a successor.
type Version = [u64; 3];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Range {
    written: String,
    versions: std::ops::Range<Version>,
}

impl Range {
    pub(super) fn admits_this_engine(&self) -> bool {
        version(FORMATS_OF).is_some_and(|ours| self.versions.contains(&ours))
    }

    pub(super) fn meets(&self, other: &Range) -> bool {
        let (a, b) = (&self.versions, &other.versions);
        a.start.max(b.start) < a.end.min(b.end)
    }
}

impl TryFrom<String> for Range {
    type Error = String;

    fn try_from(written: String) -> Result<Range, String> {
        let all = written.split_whitespace().map(term).reduce(|a, b| {
            let (a, b) = a.zip(b)?;
            Some(a.start.max(b.start)..a.end.min(b.end))
        });
        match all.flatten() {
            Some(versions) => Ok(Range { written, versions }),
            None => Err(format!("`{written}` is no range of versions, such as \">=0.6 <0.7\"")),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

fn term(text: &str) -> Option<std::ops::Range<Version>> {
    let (operator, numbers) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let named = version(numbers)?;
    let next = [named[0], named[1], named[2] + 1];
    Some(match operator {
        ">=" => named..[u64::MAX; 3],
        ">" => next..[u64::MAX; 3],
        "<=" => [0; 3]..next,
        "<" => [0; 3]..named,
        "=" | "" => named..next,
        _ => return None,
    })
}

fn version(text: &str) -> Option<Version> {
    let mut version = [0; 3];
    for (index, number) in text.split('.').enumerate() {
        *version.get_mut(index)? = number.parse::<u32>().ok()?.into();
    }
    (!text.contains('+')).then_some(version)
}
