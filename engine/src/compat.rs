//! What this crate has only in order to agree with the reference engine.
//!
//! A repository that it governs has to open here unchanged, and to get the same verdicts. What
//! concerns rules and generated files is in the `compat` module of `headwater-queries`.

use pulldown_cmark::{Event, Tag, TagEnd};

/// The version that this engine counts as. An `engine:` range in a package or a declaration names
/// versions of the reference engine, and this is the one whose formats we follow.
pub(crate) const FORMATS_OF: &str = "0.6.1";

/// Slugs that keep the HTML tags and image text of a heading, sorted. The reference engine accepts
/// a link to one, and GitHub does not.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct MarkupAnchors(pub(crate) Vec<String>);

impl MarkupAnchors {
    pub fn contains(&self, slug: &str) -> bool {
        self.0.binary_search_by(|it| it.as_str().cmp(slug)).is_ok()
    }
}

/// Collects the text that a slug of [`MarkupAnchors`] is made from.
#[derive(Default)]
pub(crate) struct MarkupHeading {
    text: String,
    is_open: bool,
}

impl MarkupHeading {
    pub(crate) fn read(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                self.text.clear();
                self.is_open = true;
            }
            _ if !self.is_open => {}
            Event::End(TagEnd::Heading(_)) => self.is_open = false,
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineHtml(text)
            | Event::FootnoteReference(text) => self.text.push_str(text),
            Event::SoftBreak | Event::HardBreak => self.text.push(' '),
            _ => {}
        }
    }

    /// Of the latest heading.
    pub(crate) fn text(&self) -> &str {
        self.text.trim()
    }
}
