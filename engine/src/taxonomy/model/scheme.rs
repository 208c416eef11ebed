//! Identifier patterns, such as `{namespace}-DEC-{seq:04d}`.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Scheme {
    pub(crate) pattern: String,
    pub(crate) allocation: String,
    pub namespace: String,
}

/// A scheme's pattern with its namespace filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdPattern {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Literal(String),
    /// Exactly this many digits.
    Sequence(usize),
    /// Any text that is not empty. It always comes last.
    Slug,
}

impl Scheme {
    /// The error says what is wrong with the pattern.
    pub fn id_pattern(&self) -> Result<IdPattern, String> {
        let mut pieces = Vec::new();
        let mut rest = self.pattern.as_str();
        while !rest.is_empty() {
            if pieces.last() == Some(&Piece::Slug) {
                return Err("`{slug}` has to come last".to_owned());
            }
            let Some(opened) = rest.strip_prefix('{') else {
                let (literal, after) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                pieces.push(Piece::Literal(literal.to_owned()));
                rest = after;
                continue;
            };
            let (name, after) = opened.split_once('}').ok_or("a `{` is never closed")?;
            let width =
                name.strip_prefix("seq:0").and_then(|it| it.strip_suffix('d')?.parse().ok());
            pieces.push(match (name, width) {
                ("namespace", _) => Piece::Literal(self.namespace.clone()),
                ("slug", _) => Piece::Slug,
                (_, Some(width @ 1..=64)) => Piece::Sequence(width),
                _ => return Err(format!("`{{{name}}}` is no placeholder")),
            });
            rest = after;
        }
        Ok(IdPattern { pieces })
    }
}

impl IdPattern {
    pub fn matches(&self, id: &str) -> bool {
        self.after_match(id, |_| "") == Some("")
    }

    /// The number in an identifier of this pattern.
    pub fn number_in(&self, id: &str) -> Option<u64> {
        let mut rest = self.matches(id).then_some(id)?;
        for piece in &self.pieces {
            match piece {
                Piece::Literal(text) => rest = &rest[text.len()..],
                Piece::Sequence(width) => return rest[..*width].parse().ok(),
                Piece::Slug => break,
            }
        }
        None
    }

    /// The identifier with this number and slug. `None` if the number has too many digits.
    pub fn fill(&self, number: u64, slug: &str) -> Option<String> {
        let text = |piece: &Piece| match *piece {
            Piece::Literal(ref text) => Some(text.clone()),
            Piece::Sequence(width) => {
                Some(format!("{number:0width$}")).filter(|it| it.len() == width)
            }
            Piece::Slug => Some(slug.to_owned()),
        };
        self.pieces.iter().map(text).collect()
    }

    /// Where identifiers stand in running text, as whole words. A pattern with no literal start
    /// finds none, since it would take any word or number for one.
    pub fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let is_inside = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let after_slug = move |rest: &'a str| {
            let word = rest.split(|c| !is_inside(c)).next().unwrap_or_default();
            &rest[word.trim_end_matches(['-', '_']).len()..]
        };
        let prefix = match self.pieces.first() {
            Some(Piece::Literal(prefix)) if !prefix.is_empty() => Some(prefix.as_str()),
            _ => None,
        };
        let starts = prefix.into_iter().flat_map(|it| text.match_indices(it)).map(|(at, _)| at);
        starts.filter(move |&at| !text[..at].ends_with(is_inside)).filter_map(move |start| {
            let rest = self.after_match(&text[start..], after_slug)?;
            (!rest.starts_with(char::is_alphanumeric)).then(|| start..text.len() - rest.len())
        })
    }

    /// What is left of a text that starts with an identifier.
    fn after_match<'a>(
        &self,
        text: &'a str,
        after_slug: impl Fn(&'a str) -> &'a str,
    ) -> Option<&'a str> {
        self.pieces.iter().try_fold(text, |rest, piece| match piece {
            Piece::Literal(text) => rest.strip_prefix(text.as_str()),
            Piece::Sequence(width) => {
                let (digits, rest) = rest.split_at_checked(*width)?;
                digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(rest)
            }
            Piece::Slug => Some(after_slug(rest)).filter(|after| after.len() < rest.len()),
        })
    }
}

/// The form that an identifier takes, such as `PAY-DEC-NNNN`.
impl fmt::Display for IdPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| match piece {
            Piece::Literal(text) => f.write_str(text),
            Piece::Sequence(width) => f.write_str(&"N".repeat(*width)),
            Piece::Slug => f.write_str("<slug>"),
        })
    }
}
