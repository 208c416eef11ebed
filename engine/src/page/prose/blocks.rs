//! The body of a document as plain text, block by block.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::naming;

pub(super) struct Page {
    /// The first heading, if it is of the first level.
    pub(super) title: Option<String>,
    /// The slug of each heading.
    pub(super) headings: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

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

pub(super) fn read(text: &str) -> Page {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let (mut title, mut headings) = (None, Vec::new());
    // The names of a table's columns, if they label the cells below them.
    let (mut columns, mut column) = (Vec::<String>::new(), 0);
    // Such a row gives the status of the record that it links to, and not that of this page.
    let mut is_index_row = false;
    let (mut blocks, mut open, mut section) = (Vec::new(), Block::default(), String::new());
    // Inside code, an image or struck-out text, and inside anything but a top-level paragraph.
    let (mut hidden, mut nested) = (0, 0);
    for event in Parser::new_ext(text, options) {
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
                is_index_row |= columns.get(column).is_some_and(|it| names_a_record(it));
                open.links.push((open.text.len(), dest_url.into_string()))
            }
            Event::Text(text) => open.text += &text,
            Event::Code(code) => open.text.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak => open.text.push('\n'),
            Event::InlineHtml(html) if html.starts_with("<br") => open.text.push('\n'),
            Event::Start(Tag::TableHead) => columns.clear(),
            Event::Start(Tag::TableRow) => column = 0,
            Event::Start(Tag::TableCell) => {
                open.text.extend(columns.get(column).map(|it| format!("{it}: ")))
            }
            Event::End(TagEnd::TableCell) => {
                open.text.push(if columns.is_empty() { '|' } else { '\n' });
                column += 1;
            }
            Event::End(TagEnd::TableHead) if names_columns(&open.text) => {
                columns = std::mem::take(&mut open).text.split('|').map(str::to_owned).collect();
            }
            Event::End(TagEnd::TableRow) if is_index_row => {
                (open, is_index_row) = Default::default()
            }
            Event::End(TagEnd::Heading(level)) => {
                let heading = std::mem::take(&mut open);
                let is_title = level as u8 == 1 && headings.is_empty() && nested == 0;
                title = title.or(is_title.then(|| heading.text.replace('`', "").trim().to_owned()));
                headings.push(naming::slug(&heading.text));
                section = if is_title { String::new() } else { naming::slug(&heading.text) };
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
    Page { title, headings, blocks }
}

/// `| Status | Date |` heads columns, where `| Status | Accepted |` is itself a statement.
fn names_columns(head: &str) -> bool {
    let cells: Vec<_> = head.split_terminator('|').map(naming::slug).collect();
    let is_label = |it: &String| {
        ["status", "state", "date", "author", "authors", "deciders", "owner", "created", "updated"]
            .contains(&&**it)
    };
    cells.iter().any(|it| it == "status") && (cells.len() != 2 || cells.iter().all(is_label))
}

fn names_a_record(column: &str) -> bool {
    const NAMES: [&str; 10] =
        ["", "adr", "decision", "id", "name", "no", "number", "record", "rfc", "title"];
    NAMES.contains(&&*naming::slug(column))
}
