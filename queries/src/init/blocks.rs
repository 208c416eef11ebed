//! The body of a document as plain text, block by block.

use headwater_engine::page::events;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::naming;

/// A paragraph, list item or table row, as plain text.
#[derive(Default)]
pub(super) struct Block {
    /// The slug of the heading above it. Empty under the title.
    pub(super) section: String,
    pub(super) text: String,
    pub(super) is_paragraph: bool,
    /// Where in the text each link starts, and its destination.
    pub(super) links: Vec<(usize, String)>,
}

impl Block {
    /// The section without its number.
    pub(super) fn topic(&self) -> &str {
        self.section.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
    }
}

pub(super) fn blocks(text: &str, start: usize) -> Vec<Block> {
    let (mut blocks, mut open, mut section) = (Vec::new(), Block::default(), String::new());
    // Inside code, an image or struck-out text, and inside anything but a top-level paragraph.
    let (mut hidden, mut nested) = (0, 0);
    for (event, _) in events(text, start) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Strikethrough) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::Strikethrough) => hidden -= 1,
            Event::Start(
                Tag::BlockQuote(_) | Tag::FootnoteDefinition(_) | Tag::Item | Tag::Table(_),
            ) => nested += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition | TagEnd::Table) => {
                nested -= 1
            }
            _ if hidden > 0 => {}
            Event::Start(Tag::Link { dest_url, .. }) => {
                open.links.push((open.text.len(), dest_url.into_string()))
            }
            Event::Text(text) => open.text += &text,
            Event::Code(code) => open.text.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak => open.text.push('\n'),
            Event::InlineHtml(html) if html.starts_with("<br") => open.text.push('\n'),
            Event::End(TagEnd::TableCell) => open.text.push('|'),
            Event::End(TagEnd::Heading(level)) => {
                let heading = std::mem::take(&mut open);
                section = if level as u8 == 1 && blocks.is_empty() {
                    String::new()
                } else {
                    naming::slug(&heading.text)
                };
                // As in `## Status: accepted`.
                blocks
                    .extend((heading.text.contains(':') && !section.is_empty()).then_some(heading));
            }
            Event::Start(Tag::List(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) =>
            {
                let block = Block {
                    section: section.clone(),
                    is_paragraph: nested == 0,
                    ..std::mem::take(&mut open)
                };
                blocks.extend((!block.text.trim().is_empty()).then_some(block));
                nested -= i32::from(event == Event::End(TagEnd::Item));
            }
            _ => {}
        }
    }
    blocks
}
