//! Where the path of a link is written, for the edits that change it.

/// Where a destination starts that follows the next `opener`.
pub(super) fn start_after(text: &str, from: usize, opener: &str) -> Option<usize> {
    let rest = text.get(from..)?.split_once(opener)?.1.trim_start();
    Some(text.len() - rest.strip_prefix('<').unwrap_or(rest).len())
}

/// The bytes from `start` that spell a path, with any backslashes that escape its characters.
pub(super) fn path_at(text: &str, start: usize, path: &str) -> Option<[u32; 2]> {
    let rest = path.chars().try_fold(text.get(start..)?, |rest, c| {
        rest.strip_prefix(c).or_else(|| rest.strip_prefix('\\')?.strip_prefix(c))
    })?;
    Some([start as u32, (text.len() - rest.len()) as u32])
}
