//! Repository paths: UTF-8, relative to the root, with `/` between segments. The root is `""`.

/// Why a text is no path inside the repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    Absolute,
    Climbs,
    Empty,
}

impl std::fmt::Display for Outside {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Outside::Absolute => "is absolute",
            Outside::Climbs => "climbs above the repository",
            Outside::Empty => "names no file or folder inside the repository",
        })
    }
}

/// Trims the path, turns `\` into `/`, drops empty and `.` segments, and folds `..`.
pub fn normalize(written: &str) -> Result<String, Outside> {
    let written = written.trim();
    // On Windows, an absolute path may start with a drive.
    if written.starts_with(['/', '\\']) || std::path::Path::new(written).is_absolute() {
        return Err(Outside::Absolute);
    }
    let mut path = String::with_capacity(written.len());
    for segment in written.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." if path.is_empty() => return Err(Outside::Climbs),
            ".." => path.truncate(parent(&path).len()),
            _ => {
                if !path.is_empty() {
                    path.push('/');
                }
                path.push_str(segment);
            }
        }
    }
    if path.is_empty() { Err(Outside::Empty) } else { Ok(path) }
}

pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

/// A path, the folders above it, and the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |it| (!it.is_empty()).then(|| parent(it)))
}

/// The folders on the way down to a path, and then the path. The root is left out.
pub(crate) fn steps(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.map(|end| &path[..end]).filter(|it| !it.is_empty())
}

pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// Names are short, so a plain loop beats the searcher of `str`.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|it| it == b'/')
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// Whether `path` lies below `folder`.
pub fn is_under(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The way from `folder` to `path`, as a link would spell it.
pub fn relative(folder: &str, path: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|segment| !segment.is_empty()).collect();
    let to: Vec<_> = path.split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// The path that a link on a page names. `None` if it climbs above the repository.
pub fn resolve(page: &str, written: &str) -> Option<String> {
    let folder = match written.trim().chars().next() {
        None => return Some(page.to_owned()),
        Some('/') => "",
        Some(_) => parent(page),
    };
    match normalize(&format!("./{folder}/{}", written.trim())) {
        Ok(path) => Some(path),
        Err(Outside::Empty) => Some(String::new()),
        Err(Outside::Absolute | Outside::Climbs) => None,
    }
}

pub fn is_markdown(path: &str) -> bool {
    [".md", ".markdown", ".mdx"].iter().any(|it| ends_in(path, it))
}

pub fn is_mdx(path: &str) -> bool {
    ends_in(path, ".mdx")
}

fn ends_in(path: &str, end: &str) -> bool {
    let tail = &path.as_bytes()[path.len().saturating_sub(end.len())..];
    tail.eq_ignore_ascii_case(end.as_bytes())
}

/// The extension of the last segment with its dot, or nothing.
pub(crate) fn extension(path: &str) -> &str {
    &path[without_extension(path).len()..]
}

/// A path without the extension of its last segment.
pub fn without_extension(path: &str) -> &str {
    let name = file_name(path);
    let dot = name.rfind('.').filter(|&at| at > 0 && at + 1 < name.len());
    dot.map_or(path, |at| &path[..path.len() - name.len() + at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_or_says_why_not() {
        assert_eq!(normalize(" ./src\\a/..//b.rs/ ").as_deref(), Ok("src/b.rs"));
        assert_eq!(normalize("/src"), Err(Outside::Absolute));
        assert_eq!(normalize(r"C:\src").is_err(), cfg!(windows));
        assert_eq!(normalize("src/../../a"), Err(Outside::Climbs));
        assert_eq!(normalize("src/.."), Err(Outside::Empty));
    }

    #[test]
    fn finds_the_relative_way() {
        assert_eq!(relative("docs/a", "docs/b/c.md"), "../b/c.md");
        assert_eq!(relative("docs/a", "docs/a"), "../a");
        assert_eq!(relative("", "docs/c.md"), "docs/c.md");
    }
}
