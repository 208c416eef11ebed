//! The taxonomy's glob language.
//!
//! `*` and `?` match inside a segment, leading dots too, and a `**` segment matches any number of
//! segments. Nothing else is special. Matching the text as written needs no compile step, which a
//! regex-based matcher would charge to every start of the process.

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?'])
}

/// The leading segments that have no wildcard.
pub fn literal_prefix(pattern: &str) -> &str {
    match pattern.find(['*', '?']) {
        Some(at) => crate::path::parent(&pattern[..at]),
        None => pattern,
    }
}

/// The folder below which all matches lie.
pub(crate) fn base_folder(pattern: &str) -> &str {
    if has_wildcard(pattern) { literal_prefix(pattern) } else { crate::path::parent(pattern) }
}

/// What every match ends in.
pub(crate) fn literal_suffix(pattern: &str) -> &str {
    let start = pattern.bytes().rposition(|it| matches!(it, b'*' | b'?' | b'/'));
    &pattern[start.map_or(0, |at| at + 1)..]
}

/// Of two patterns that match a path, the greater one claims it.
pub fn specificity(pattern: &str) -> (usize, usize) {
    let segments = pattern.split('/').take_while(|segment| !has_wildcard(segment)).count();
    (segments, pattern.chars().filter(|c| !matches!(c, '*' | '?' | '/')).count())
}

pub fn matches(pattern: &str, path: &str) -> bool {
    if let Some(folder) = pattern.strip_suffix("/**").filter(|folder| !has_wildcard(folder)) {
        return path == folder || crate::path::is_under(path, folder);
    }
    path.ends_with(literal_suffix(pattern))
        && sequence_matches(pattern.split('/'), path.split('/'), "**", segment_matches)
}

/// Whether anything below `folder` can match, so that a walk has to enter it.
pub(crate) fn reaches_into(pattern: &str, folder: &str) -> bool {
    let mut wanted = pattern.split('/');
    for segment in folder.split('/').filter(|segment| !segment.is_empty()) {
        match wanted.next() {
            Some("**") => return true,
            Some(next) if segment_matches(next, segment) => {}
            _ => return false,
        }
    }
    wanted.next().is_some()
}

fn segment_matches(pattern: &str, name: &str) -> bool {
    sequence_matches(pattern.chars(), name.chars(), '*', |want, c| want == '?' || want == c)
}

/// Only the latest star is ever retried, which keeps the worst case quadratic.
fn sequence_matches<T: Copy + PartialEq>(
    mut pattern: impl Iterator<Item = T> + Clone,
    mut items: impl Iterator<Item = T> + Clone,
    star: T,
    item_matches: impl Fn(T, T) -> bool,
) -> bool {
    let mut retry = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some(star) {
            retry = Some((pattern.clone(), items.clone()));
            continue;
        }
        match (wanted, items.next()) {
            (None, None) => return true,
            (Some(wanted), Some(item)) if item_matches(wanted, item) => {}
            _ => {
                let Some((after_star, skipped)) = &mut retry else { return false };
                if skipped.next().is_none() {
                    return false;
                }
                (pattern, items) = (after_star.clone(), skipped.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_keep_to_their_segments() {
        for (pattern, path, expected) in [
            ("src/*.rs", "src/.a.rs", true),
            ("src/*.rs", "src/a/b.rs", false),
            ("src/**/b.rs", "src/b.rs", true),
            ("src/**/a/*.rs", "src/a/x/a/b.rs", true),
            ("src/**", "src2/a", false),
            ("src/?.rs", "src/é.rs", true),
            ("src/{a,b}.rs", "src/a.rs", false),
            ("src/[id].ts", "src/[id].ts", true),
        ] {
            assert_eq!(matches(pattern, path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn a_walk_enters_only_what_can_match() {
        assert!(reaches_into("src/*/mod.rs", "src/a"));
        assert!(!reaches_into("src/*/mod.rs", "src/a/b"));
        assert!(reaches_into("src/**", "src/a/b"));
    }
}
