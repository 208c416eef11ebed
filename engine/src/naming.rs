//! What the name of a file says: its number or date, and the scheme that its siblings share.

use jiff::civil::Date;

use crate::path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `0007-title`, `adr-007-title` or `eip-20`.
    Numbered {
        prefix: String,
        digits: String,
        has_slug: bool,
    },
    /// `2020-10-26-title` or `20201026-title`.
    Dated {
        date: Date,
        is_compact: bool,
    },
    Free,
}

impl Naming {
    pub fn of(stem: &str) -> Naming {
        let date = |format, length| Date::strptime(format, stem.get(..length)?).ok();
        let date = date("%Y-%m-%d", 10)
            .or(date("%Y%m%d", 8))
            .filter(|it| (1970..2200).contains(&it.year()));
        let (prefix, rest) =
            stem.split_at(stem.find(|c: char| c.is_ascii_digit()).unwrap_or(stem.len()));
        let (digits, slug) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let letters = prefix.trim_end_matches(['-', '_', ' ']);
        match date {
            Some(date) => Naming::Dated { date, is_compact: digits.len() >= 8 },
            None if (1..=9).contains(&digits.len())
                && letters.len() <= 8
                && letters.chars().all(|c| c.is_ascii_alphabetic())
                && !slug.starts_with(char::is_alphanumeric) =>
            {
                Naming::Numbered {
                    prefix: prefix.into(),
                    digits: digits.into(),
                    has_slug: !slug.is_empty(),
                }
            }
            None => Naming::Free,
        }
    }

    pub fn number(&self) -> Option<u64> {
        match self {
            Naming::Numbered { digits, .. } => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn date(&self) -> Option<Date> {
        match self {
            Naming::Dated { date, .. } => Some(*date),
            _ => None,
        }
    }

    /// The `layout` of a shelf whose files are named like this one. Siblings share it.
    pub fn layout(&self) -> Option<String> {
        match self {
            Naming::Numbered { prefix, digits, has_slug } => {
                let padding = if digits.starts_with('0') {
                    format!(":0{}d", digits.len())
                } else {
                    String::new()
                };
                Some(format!(
                    "{prefix}{{seq{padding}}}{}.md",
                    if *has_slug { "-{slug}" } else { "" }
                ))
            }
            Naming::Dated { is_compact: true, .. } => Some("{created:08d}-{slug}.md".to_owned()),
            Naming::Dated { .. } => Some("{created}-{slug}.md".to_owned()),
            Naming::Free => None,
        }
    }

    /// What two files have in common if they belong to one series.
    pub fn series(&self) -> Option<String> {
        match self {
            Naming::Numbered { prefix, .. } => {
                Some(prefix.trim_end_matches(['-', '_', ' ']).to_uppercase())
            }
            Naming::Dated { .. } => Some("dated".to_owned()),
            Naming::Free => None,
        }
    }
}

/// The folder of a record's series, and the name that it has there. A record may be a numbered
/// folder with a `README.md`, though `v2` is a version and no number.
pub fn place(file: &str) -> (&str, &str) {
    let (folder, stem) = (path::parent(file), stem(file));
    if is_front_page(stem)
        && Naming::of(path::file_name(folder)).number().is_some()
        && !path::file_name(folder).starts_with('v')
    {
        (path::parent(folder), path::file_name(folder))
    } else {
        (folder, stem)
    }
}

pub fn stem(file: &str) -> &str {
    let name = path::file_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn is_front_page(stem: &str) -> bool {
    ["readme", "index", "_index"].iter().any(|it| stem.eq_ignore_ascii_case(it))
}

/// The runs of letters and digits, in lower case, joined by `-`.
pub fn slug(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.join("-").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_layout_of_its_series() {
        for (stem, layout) in [
            ("0007-use-queues", Some("{seq:04d}-{slug}.md")),
            ("ADR-012_queues", Some("ADR-{seq:03d}-{slug}.md")),
            ("eip-20", Some("eip-{seq}.md")),
            ("20201026-queues", Some("{created:08d}-{slug}.md")),
            ("2020-10-26 queues", Some("{created}-{slug}.md")),
            ("2fa-setup", None),
            ("moving-to-java-17", None),
        ] {
            assert_eq!(Naming::of(stem).layout().as_deref(), layout, "{stem}");
        }
    }
}
