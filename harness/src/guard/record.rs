//! A document of the harness as the guards read it: blocks of text and tables, by section.

use std::ops::Range;

use headwater_engine::page::{FrontMatter, events};
use headwater_engine::suggest::fold;
use headwater_engine::{Db, Fault, Lines, Source, Span};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

#[derive(Default)]
pub(super) struct Record {
    /// All but code blocks and HTML, in order. A cell of a table is a block too.
    pub(super) blocks: Vec<Block>,
    pub(super) tables: Vec<Table>,
}

pub(super) struct Block {
    pub(super) form: Form,
    /// The heading of the first or second level above it, in lower case.
    section: String,
    pub(super) text: Text,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Heading,
    /// The first block of a list item. The outermost list has depth 1.
    Item {
        depth: usize,
    },
    Other,
}

#[derive(Clone, Default)]
pub(super) struct Text {
    /// Without markup, and with one space between words.
    pub(super) plain: String,
    /// The same without its code spans.
    pub(super) prose: String,
    pub(super) code: Vec<String>,
    /// What is struck through.
    struck: String,
    pub(super) span: Span,
}

pub(super) struct Table {
    pub(super) section: String,
    header: Vec<String>,
    /// Of the header.
    line: u32,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) cells: Vec<Text>,
    pub(super) span: Span,
    /// Whether it has more cells than the header, which Markdown drops.
    overflows: bool,
}

/// Rows are equal if they say the same, however they are laid out.
impl PartialEq for Row {
    fn eq(&self, other: &Row) -> bool {
        let is_same =
            |(a, b): (&Text, &Text)| fold(&a.plain) == fold(&b.plain) && a.struck == b.struck;
        self.cells.len() == other.cells.len() && self.cells.iter().zip(&other.cells).all(is_same)
    }
}

impl Record {
    pub(super) fn read(db: &dyn Db, page: Source) -> Result<Record, Fault> {
        page.text(db).map(Record::parse).map_err(|it| it.fault().in_file(page.path(db)))
    }

    pub(super) fn parse(text: &str) -> Record {
        let lines = Lines::new(text);
        let joined = join_rows(&lines);
        let mut reader = Reader {
            lines: &lines,
            record: Record::default(),
            section: String::new(),
            open: None,
            depth: 0,
            is_struck: false,
            row_start: 0,
        };
        for (event, range) in events(&joined, FrontMatter::parse(text).body_start(text)) {
            reader.read(event, range);
        }
        reader.record
    }

    pub(super) fn section(&self, name: &str) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |it| it.section.eq_ignore_ascii_case(name))
    }

    pub(super) fn heading(&self, name: &str) -> Option<Span> {
        self.section(name).next().map(|it| it.text.span)
    }

    /// The header of the first table that has these columns, and its line.
    pub(super) fn header_with<const N: usize>(
        &self,
        columns: [&str; N],
    ) -> Option<(&[String], u32)> {
        let has =
            |table: &Table, name: &str| table.header.iter().any(|it| it.eq_ignore_ascii_case(name));
        let table = self.tables.iter().find(|table| columns.iter().all(|it| has(table, it)))?;
        Some((&table.header, table.line))
    }

    /// The rows of the tables that have these columns, each with its cells in this order.
    pub(super) fn rows<const N: usize>(
        &self,
        columns: [&str; N],
    ) -> Result<Vec<(&Row, [&Text; N])>, Fault> {
        let header = format!("`| {} |`", columns.join(" | "));
        let mut rows = None;
        for table in &self.tables {
            let place =
                |name: &&str| table.header.iter().position(|it| it.eq_ignore_ascii_case(name));
            let Some(places) = columns.iter().map(place).collect::<Option<Vec<_>>>() else {
                continue;
            };
            if let Some(row) = table.rows.iter().find(|it| it.overflows) {
                let remedy = "write `\\|` for a bar inside a cell, even in a code span";
                return Err(
                    Fault::new("this row has more cells than its table", remedy).at(row.span)
                );
            }
            let ordered = table
                .rows
                .iter()
                .map(|row| (row, std::array::from_fn(|at| &row.cells[places[at]])));
            rows.get_or_insert_with(Vec::new).extend(ordered);
        }
        if let Some(stray) = self.blocks.iter().find(|it| it.text.prose.starts_with("| ")) {
            let remedy = format!("move it below {header} and its line of hyphens");
            return Err(Fault::new("this row stands outside the table", remedy).at(stray.text.span));
        }
        rows.ok_or_else(|| Fault::new(format!("no table has the columns {header}"), "add it"))
    }
}

/// The words of a text, where an identifier or a number is one word.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_inner = |c: char| matches!(c, '-' | '_' | '.' | '\'');
    let parts = text.split(move |c: char| !c.is_alphanumeric() && !is_inner(c));
    parts.map(move |it| it.trim_matches(is_inner)).filter(|it| !it.is_empty())
}

/// Turns the blank lines between two rows into spaces, since they would end the table. Every
/// offset stays.
fn join_rows(lines: &Lines<'_>) -> String {
    let mut text = lines.source().to_owned();
    let filled: Vec<_> =
        lines.iter().map(|(at, it)| (at, it.trim())).filter(|it| !it.1.is_empty()).collect();
    let is_rule = |line: &str| line.contains('-') && line.chars().all(|c| "|-: ".contains(c));
    for (index, pair) in filled.windows(2).enumerate() {
        let opens_table = filled.get(index + 2).is_some_and(|it| is_rule(it.1));
        if pair[0].0 + 1 < pair[1].0 && pair.iter().all(|it| it.1.starts_with('|')) && !opens_table
        {
            let gap = lines.range(pair[0].0).end..lines.range(pair[1].0).start - 1;
            text.replace_range(gap.clone(), &" ".repeat(gap.len()));
        }
    }
    text
}

struct Reader<'a> {
    lines: &'a Lines<'a>,
    record: Record,
    section: String,
    open: Option<(Form, Text)>,
    depth: usize,
    is_struck: bool,
    /// The index of the first block of the open row.
    row_start: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.begin(Form::Heading, range),
            Event::Start(Tag::Item) => self.begin(Form::Item { depth: self.depth }, range),
            // In a loose list, the item's text is a paragraph.
            Event::Start(Tag::Paragraph)
                if self.open.as_ref().is_some_and(|it| it.1.plain.is_empty()) => {}
            Event::Start(Tag::Paragraph | Tag::TableCell) => self.begin(Form::Other, range),
            Event::Start(Tag::List(_)) => self.depth += 1,
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.end();
                self.row_start = self.record.blocks.len();
            }
            Event::End(TagEnd::TableHead) => {
                let header = self.cells().into_iter().map(|it| it.plain).collect();
                self.record.tables.push(Table {
                    section: self.section.clone(),
                    header,
                    line: self.span(range).line,
                    rows: Vec::new(),
                });
            }
            Event::End(TagEnd::TableRow) => self.end_row(range),
            Event::End(TagEnd::Heading(level)) => {
                if let Some((_, text)) = self.open.as_ref().filter(|_| level <= HeadingLevel::H2) {
                    self.section = Vec::from_iter(words(&text.plain)).join(" ").to_lowercase();
                }
                self.end();
            }
            Event::Start(Tag::CodeBlock(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) => self.end(),
            inline => self.read_inline(inline),
        }
    }

    fn read_inline(&mut self, event: Event<'_>) {
        let Some((_, text)) = &mut self.open else { return };
        let piece = match &event {
            Event::Text(piece) | Event::Code(piece) => &**piece,
            Event::SoftBreak | Event::HardBreak => " ",
            Event::InlineHtml(tag) if tag.to_lowercase().starts_with("<br") => " ",
            _ => return,
        };
        text.plain += piece;
        if self.is_struck {
            text.struck += piece;
        }
        if matches!(event, Event::Code(_)) {
            text.code.push(piece.to_owned());
            text.prose += " … ";
        } else {
            text.prose += piece;
        }
    }

    fn begin(&mut self, form: Form, range: Range<usize>) {
        self.end();
        self.open = Some((form, Text { span: self.span(range), ..Text::default() }));
    }

    fn end(&mut self) {
        let Some((form, mut text)) = self.open.take() else { return };
        for part in [&mut text.plain, &mut text.prose] {
            *part = Vec::from_iter(part.split_whitespace()).join(" ");
        }
        self.record.blocks.push(Block { form, section: self.section.clone(), text });
    }

    fn end_row(&mut self, range: Range<usize>) {
        let cells = self.cells();
        let written = self.lines.source()[range.clone()].replace("\\|", "");
        let written = written.trim().trim_start_matches('|').split('|');
        let overflows = written.skip(cells.len()).any(|it| !it.trim().is_empty());
        let row = Row { cells, span: self.span(range), overflows };
        if let Some(table) = self.record.tables.last_mut() {
            table.rows.push(row);
        }
    }

    fn cells(&self) -> Vec<Text> {
        self.record.blocks[self.row_start..].iter().map(|it| it.text.clone()).collect()
    }

    fn span(&self, range: Range<usize>) -> Span {
        let length = self.lines.source()[range.clone()].trim_end().len();
        self.lines.span(range.start..range.start + length)
    }
}
