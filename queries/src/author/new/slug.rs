//! The form that a title or a value takes in a file name or an identifier.

const MAX_SLUG: usize = 64;

/// Lower-case ASCII words joined by `-`. A long one is cut between words.
pub(super) fn slug(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    if slug.len() > MAX_SLUG {
        slug.truncate(slug[..=MAX_SLUG].rfind('-').unwrap_or(MAX_SLUG));
    }
    slug
}
