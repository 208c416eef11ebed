//! One pass over the Markdown of a page, for its headings, anchors, links and inline code.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::slug::Slugger;
use super::{front_matter, html};
use crate::compat::{MarkupAnchors, MarkupHeading};
use crate::{Db, Key, Lines, Source, Span};

pub(super) const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_FOOTNOTES);

/// Longer link text is no identifier, and longer inline code is no name.
const LONGEST_NAME: usize = 200;

#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Body {
    pub headings: Vec<Heading>,
    /// The distinct code spans, sorted.
    pub code: Vec<String>,
    pub(super) links: Vec<WrittenLink>,
    anchors: Anchors,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Heading {
    pub text: String,
    pub slug: String,
    pub level: u8,
    pub is_quoted: bool,
    pub span: Span,
}

/// What a fragment can name, in lower case and sorted.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Anchors {
    /// As GitHub makes them: from headings, and from `id` and `name` in HTML.
    pub rendered: Vec<String>,
    pub with_markup: MarkupAnchors,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct WrittenLink {
    pub(super) destination: String,
    pub(super) text: String,
    pub(super) form: LinkForm,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum LinkForm {
    Plain,
    /// In a block quote or an alert.
    Quoted,
    Image,
    Html,
}

#[salsa::tracked]
pub fn body(db: &dyn Db, file: Source) -> Body {
    Key::bytes(db, file).get_or_compute(|| {
        let Ok(text) = file.text(db) else { return Body::default() };
        let mut reader = Reader::new(text);
        for (event, range) in events(text, front_matter(db, file).body_start(text)) {
            reader.read(event, range);
        }
        reader.finish()
    })
}

/// The part of a body that other pages depend on. It has no spans, so a prose edit stops here.
#[salsa::tracked]
pub fn anchors(db: &dyn Db, file: Source) -> Anchors {
    Key::bytes(db, file).get_or_compute(|| body(db, file).anchors.clone())
}

/// The Markdown events from an offset on, with ranges into the whole text.
pub fn events(text: &str, start: usize) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let events = Parser::new_ext(&text[start..], OPTIONS).into_offset_iter();
    events.map(move |(event, range)| (event, range.start + start..range.end + start))
}

struct Reader<'a> {
    lines: Lines<'a>,
    body: Body,
    quote_depth: usize,
    image_depth: usize,
    /// The open heading's text as it is rendered.
    heading: Option<String>,
    markup: MarkupHeading,
    /// The index of the open link.
    link: Option<usize>,
    slugs: Slugger,
    slugs_with_markup: Slugger,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Reader {
            lines: Lines::new(text),
            body: Body::default(),
            quote_depth: 0,
            image_depth: 0,
            heading: None,
            markup: MarkupHeading::default(),
            link: None,
            slugs: Slugger::default(),
            slugs_with_markup: Slugger::default(),
        }
    }

    fn read(&mut self, event: Event<'a>, range: Range<usize>) {
        self.markup.read(&event);
        match event {
            Event::Start(Tag::BlockQuote(_)) => self.quote_depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quote_depth -= 1,
            Event::Start(Tag::Heading { .. }) => self.heading = Some(Default::default()),
            Event::End(TagEnd::Heading(level)) => self.close_heading(level as u8, range),
            Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
            Event::Start(Tag::Link { dest_url, .. }) => {
                let form = if self.quote_depth > 0 { LinkForm::Quoted } else { LinkForm::Plain };
                self.link = self.add_link(&dest_url, form, range);
            }
            Event::End(TagEnd::Link) => self.link = None,
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.image_depth += 1;
                self.add_link(&dest_url, LinkForm::Image, range);
            }
            Event::End(TagEnd::Image) => self.image_depth -= 1,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.read_html(range),
            Event::Code(code) => {
                self.add_text(&code);
                if code.len() <= LONGEST_NAME {
                    self.body.code.push(code.into_string());
                }
            }
            Event::Text(text) | Event::FootnoteReference(text) => self.add_text(&text),
            Event::SoftBreak | Event::HardBreak => self.add_text(" "),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if let Some(rendered) = &mut self.heading {
            rendered.push_str(if self.image_depth == 0 { text } else { "" });
        }
        if let Some(link) = self.link.map(|index| &mut self.body.links[index])
            && link.text.len() <= LONGEST_NAME
        {
            link.text.push_str(text);
        }
    }

    fn add_link(
        &mut self,
        destination: &str,
        form: LinkForm,
        range: Range<usize>,
    ) -> Option<usize> {
        if is_external(destination) {
            return None;
        }
        let (destination, span) = (destination.to_owned(), self.lines.span(range));
        self.body.links.push(WrittenLink { destination, text: String::new(), form, span });
        Some(self.body.links.len() - 1)
    }

    fn close_heading(&mut self, level: u8, range: Range<usize>) {
        let Some(rendered) = self.heading.take() else { return };
        let slug = self.slugs.next(&rendered);
        let other = self.slugs_with_markup.next(self.markup.text());
        if other != slug {
            self.body.anchors.with_markup.0.push(other);
        }
        self.body.anchors.rendered.push(slug.clone());
        let length = self.lines.source()[range.clone()].trim_end().len();
        let span = self.lines.span(range.start..range.start + length);
        let (text, is_quoted) = (rendered.trim().to_owned(), self.quote_depth > 0);
        self.body.headings.push(Heading { text, slug, level, is_quoted, span });
    }

    fn read_html(&mut self, range: Range<usize>) {
        let markup = &self.lines.source()[range.clone()];
        for (name, value) in html::attributes(markup) {
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            if is("id") || is("name") {
                self.body.anchors.rendered.push(markup[value].to_lowercase());
            } else if is("href") || is("src") {
                let place = range.start + value.start..range.start + value.end;
                self.add_link(&markup[value].replace("&amp;", "&"), LinkForm::Html, place);
            }
        }
    }

    fn finish(self) -> Body {
        let mut body = self.body;
        for names in [&mut body.code, &mut body.anchors.rendered, &mut body.anchors.with_markup.0] {
            names.sort_unstable();
            names.dedup();
        }
        body
    }
}

pub(super) fn is_external(destination: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    destination.starts_with("//") || destination.split_once(':').is_some_and(|it| is_scheme(it.0))
}
