//! The nearest valid name for a mistyped one.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Edit distance is quadratic, and nobody mistypes a name this long.
const LONGEST_NAME: usize = 200;

/// The candidate that `written` most likely means. If two are equally close, as the neighbours of
/// a number are, there is none.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = fold(written);
    let mut limit = (written.chars().count() / 3).clamp(1, 4);
    let mut best: Option<(usize, Option<&str>)> = None;
    for candidate in candidates {
        let Some(distance) = distance_within(&written, &fold(candidate), limit) else { continue };
        let is_tie = best.is_some_and(|(closest, _)| closest == distance);
        best = Some((distance, (!is_tie).then_some(candidate)));
        limit = if is_tie { distance.saturating_sub(1) } else { distance };
    }
    best?.1
}

/// Names to find the nearest of many times, in time that hardly grows with their number.
///
/// A slip leaves a name's start or its end alone, so among many names only those that sort beside
/// it, forwards or backwards, are tried.
#[derive(PartialEq)]
pub(crate) struct Speller {
    names: Vec<Box<str>>,
    /// Each a folded name, and its index. The second list has the names backwards.
    orders: [Vec<(Vec<u8>, usize)>; 2],
}

impl Speller {
    const NEIGHBOURS: usize = 12;
    const MOST_TRIED_WHOLE: usize = 128;

    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Speller {
        let mut names: Vec<Box<str>> = names.into_iter().map(Into::into).collect();
        names.sort_unstable();
        let many = if names.len() > Speller::MOST_TRIED_WHOLE { &names[..] } else { &[] };
        let orders = [false, true].map(|is_backwards| {
            let mut order: Vec<_> =
                many.iter().map(|it| sort_key(it, is_backwards)).zip(0..).collect();
            order.sort_unstable();
            order
        });
        Speller { names, orders }
    }

    /// As [`nearest`], among the names that `counts` accepts.
    pub(crate) fn nearest(&self, written: &str, counts: impl Fn(&str) -> bool) -> Option<&str> {
        let beside = self.orders.iter().zip([false, true]).flat_map(|(order, is_backwards)| {
            let key = sort_key(written, is_backwards);
            let first =
                order.partition_point(|(it, _)| *it < key).saturating_sub(Speller::NEIGHBOURS);
            order[first..].iter().take(2 * Speller::NEIGHBOURS).map(|&(_, index)| index)
        });
        let mut tried: Vec<_> = match self.names.len() {
            all @ 0..=Speller::MOST_TRIED_WHOLE => (0..all).collect(),
            _ => beside.collect(),
        };
        tried.sort_unstable();
        tried.dedup();
        // Asking whether a name counts may be slow, so only the nearest is asked about.
        loop {
            let name = nearest(written, tried.iter().map(|&it| &*self.names[it]))?;
            if counts(name) {
                return Some(name);
            }
            tried.retain(|&it| *self.names[it] != *name);
        }
    }
}

fn sort_key(name: &str, is_backwards: bool) -> Vec<u8> {
    let mut bytes = fold(name).as_bytes().to_vec();
    if is_backwards {
        bytes.reverse();
    }
    bytes
}

fn distance_within(a: &str, b: &str, limit: usize) -> Option<usize> {
    // Most candidates are told apart by what is left between their shared ends.
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(x, y)| x == y).map(|(x, _)| x.len_utf8()).sum()
    };
    let start = shared(&mut a.chars().zip(b.chars()));
    let (a, b) = (&a[start..], &b[start..]);
    let end = shared(&mut a.chars().rev().zip(b.chars().rev()));
    let (a, b) = (&a[..a.len() - end], &b[..b.len() - end]);
    let (m, n) = (a.chars().count(), b.chars().count());
    if m.abs_diff(n) > limit || (limit <= 1 && m.max(n) > 2 * limit) {
        return None;
    }
    Some(strsim::osa_distance(a, b)).filter(|&distance| distance <= limit)
}

/// A name without its letter case and Unicode form.
pub fn fold(name: &str) -> Cow<'_, str> {
    if !name.is_ascii() {
        name.to_lowercase().nfc().collect()
    } else if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

/// A remedy that offers the nearest candidate, or else lists them.
pub fn one_of<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<_> = candidates.into_iter().collect();
    match nearest(written, candidates.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if candidates.is_empty() => "none is declared, so remove it".to_owned(),
        None => format!("use {}", alternatives(candidates)),
    }
}

/// Names in backticks, as a sentence lists them: `a`, `b` or `c`.
pub fn alternatives(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match names.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speller_finds_a_slip_at_either_end_among_many() {
        let names: Vec<_> =
            (0..5000).map(|it| format!("topic-{it}-notes")).chain(["refunds".into()]).collect();
        let speller = Speller::new(names.iter().map(String::as_str));
        for written in ["xefunds", "refundz", "Refnuds"] {
            assert_eq!(speller.nearest(written, |_| true), Some("refunds"));
        }
        assert_eq!(speller.nearest("topic-4321-note", |_| true), Some("topic-4321-notes"));
        assert_eq!(speller.nearest("refund", |it| it != "refunds"), None);
    }

    #[test]
    fn offers_only_what_is_close() {
        let states = ["draft", "active", "retired"];
        assert_eq!(one_of("Active", states), "did you mean `active`?");
        assert_eq!(one_of("darft", states), "did you mean `draft`?");
        assert_eq!(one_of("paused", states), "use `draft`, `active` or `retired`");
        assert_eq!(nearest("D-0030", ["D-0001", "D-0003"]), Some("D-0003"));
        assert_eq!(nearest("D-0009", ["D-0001", "D-0003"]), None);
    }
}
