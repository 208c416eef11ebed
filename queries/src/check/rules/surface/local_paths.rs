//! Tokens of code that name a folder which only contributors have.

use headwater_engine::taxonomy::Surface;

/// Each token with its offset.
pub(super) fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let splits =
        |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '(' | ')' | '=' | ',' | ';');
    let tokens = code.split(splits).filter(|it| !it.is_empty());
    tokens.map(move |token| (token.as_ptr().addr() - code.as_ptr().addr(), token))
}

/// The local root that a token lies in. With `bare_counts`, the name of the root is enough.
pub(super) fn root_of<'a>(surface: &'a Surface, token: &str, bare_counts: bool) -> Option<&'a str> {
    let path = without_variable(token).unwrap_or(token);
    let path = path.strip_prefix("./").unwrap_or(path);
    surface.local_roots.iter().map(|it| it.trim_end_matches('/')).find(|root| {
        match path.strip_prefix(root) {
            Some("") => bare_counts && !is_program(surface, root),
            rest => rest.is_some_and(|it| it.starts_with('/')),
        }
    })
}

/// What follows `$VAR/` or `${VAR}/`. The home folder is the adopter's own.
fn without_variable(token: &str) -> Option<&str> {
    let (variable, rest) = token.strip_prefix('$')?.split_once('/')?;
    let name = variable.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(variable);
    (crate::shell::is_name(name) && name != "HOME").then_some(rest)
}

fn is_program(surface: &Surface, name: &str) -> bool {
    let needed = surface.integration_points.values().flat_map(|it| &it.depends_on);
    surface.commands.iter().chain(&surface.prerequisites).chain(needed).any(|it| it == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_counts_from_its_start() {
        let surface = Surface {
            local_roots: vec!["tools/".into(), "make".into()],
            prerequisites: vec!["make".into()],
            ..Surface::default()
        };
        for (token, bare_counts, expected) in [
            ("${ROOT}/./tools/a", false, Some("tools")),
            ("$HOME/tools/a", true, None),
            ("my/tools/a", true, None),
            ("toolshed/a", true, None),
            ("tools", true, Some("tools")),
            ("tools", false, None),
            ("make", true, None),
            ("make/a", true, Some("make")),
        ] {
            assert_eq!(root_of(&surface, token, bare_counts), expected, "{token}");
        }
    }
}
