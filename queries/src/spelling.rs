//! The edit that gives a link a new path.

use headwater_engine::edit::TextEdit;
use headwater_engine::page::{Link, LinkForm};

use crate::markdown;

/// `None` if the link is spelled in a way that cannot be edited safely.
pub(crate) fn path_edit(text: &str, link: &Link, way: &str) -> Option<TextEdit> {
    let (range, written) = (link.path_range()?, link.written_path());
    let is_in_markdown =
        matches!(link.form, LinkForm::Plain | LinkForm::Quoted | LinkForm::Image | LinkForm::Html);
    // A summary of mdBook is a list of Markdown links.
    if is_in_markdown
        || text[..range.start].ends_with(['(', '<']) && text[link.span.range()].starts_with('[')
    {
        let is_angled = link.form != LinkForm::Html && text[..range.start].ends_with('<');
        return Some(TextEdit::new(range, encode(way, link, is_angled)));
    }
    // The section of an entry may supply the start of its path.
    let way = way.strip_prefix(written.get(..written.len().checked_sub(range.len())?)?)?;
    let is_quoted = text[..range.start].ends_with(['"', '\'', '`']);
    let is_plain = |c: char| {
        c.is_alphanumeric() || "/.-_@+~".contains(c) || (is_quoted && " (),[]".contains(c))
    };
    let may_have_spaces = link.form == LinkForm::Navigation;
    way.chars()
        .all(|c| is_plain(c) || (c == ' ' && may_have_spaces))
        .then(|| TextEdit::new(range, way))
}

/// Percent-encodes what would end or change the link, and what the link had encoded before.
fn encode(way: &str, link: &Link, is_angled: bool) -> String {
    let written = link.written_path();
    let encodes_letters = written.is_ascii()
        && ["%C", "%D", "%E", "%F"].iter().any(|it| written.to_uppercase().contains(it));
    let must_encode = |c: char| match c {
        '%' | '#' | '?' | '<' | '>' | '"' | '&' | '|' | ':' | '`' => true,
        '\'' => link.form == LinkForm::Html,
        ' ' => !is_angled || written.contains("%20"),
        '(' | ')' => !is_angled,
        _ => c.is_whitespace() || (encodes_letters && !c.is_ascii()),
    };
    markdown::percent_encoded(way, must_encode)
}
