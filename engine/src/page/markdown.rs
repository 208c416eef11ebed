//! One pass over the Markdown of a page, for its headings, anchors and links.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};

use super::destination::{path_at, start_after};
use super::link::{Link, LinkForm, is_external};
use super::mdx::MDX;
use super::scan::{Dialect, Scan, id_in};
use super::slug::{Slugger, Slugs};
use super::{front_matter, html};
use crate::compat::{MarkupAnchors, MarkupHeading};
use crate::{Db, Key, Lines, Source, Span, path};

const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_FOOTNOTES);

/// Longer link text is no identifier.
const LONGEST_NAME: usize = 200;

#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Body {
    pub headings: Vec<Heading>,
    /// Those that stay inside the repository, in order.
    pub links: Vec<Link>,
    /// Each such reference definition, whether or not it is used.
    pub definitions: Vec<Link>,
    /// The anchors that the author named.
    pub(crate) ids: Vec<String>,
    /// Other texts that may get a slug as a heading does.
    terms: Vec<String>,
    /// The names of what a build documents here from the code.
    pub(crate) objects: Vec<String>,
    /// Whether a build may add anchors.
    pub(crate) is_open: bool,
    with_markup: MarkupAnchors,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Heading {
    pub text: String,
    /// GitHub's.
    pub slug: String,
    /// The anchor that the author gave it, as in `{#id}`. GitHub takes that for text.
    pub id: Option<String>,
    pub level: u8,
    pub is_quoted: bool,
    pub span: Span,
}

/// What a fragment can name, sorted.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Anchors {
    pub rendered: Vec<String>,
    pub with_markup: MarkupAnchors,
}

impl Anchors {
    pub fn contains(&self, name: &str) -> bool {
        self.rendered.binary_search_by(|it| it.as_str().cmp(name)).is_ok()
    }
}

/// As GitHub reads it, or else as MDX if its name says so.
pub fn body(db: &dyn Db, file: Source) -> &Body {
    file.use_whole(db);
    body_query(db, file)
}

#[salsa::tracked]
fn body_query(db: &dyn Db, file: Source) -> Body {
    let dialect = path::is_mdx(file.path(db)).then_some(&MDX);
    Key::bytes(db, file).unrecorded().get_or_compute(|| read(db, file, dialect))
}

pub(crate) fn body_in<'db>(db: &'db dyn Db, file: Source, dialect: &'static Dialect) -> &'db Body {
    file.use_whole(db);
    body_in_query(db, file, dialect)
}

#[salsa::tracked]
fn body_in_query(db: &dyn Db, file: Source, dialect: &'static Dialect) -> Body {
    let key = Key::bytes(db, file).and_text(dialect.name).unrecorded();
    key.get_or_compute(|| read(db, file, Some(dialect)))
}

/// What [`body_in`] says of links and anchors, without spans, so that a prose edit stops here.
#[salsa::tracked]
pub(crate) fn skeleton(db: &dyn Db, file: Source, dialect: &'static Dialect) -> Body {
    Key::bytes(db, file).and_text(dialect.name).get_or_compute(|| {
        let body = body_in(db, file, dialect);
        let unplaced = |it: &Heading| Heading { span: Span::WHOLE_FILE, ..it.clone() };
        Body {
            headings: body.headings.iter().map(unplaced).collect(),
            links: body.links.iter().map(Link::unplaced).collect(),
            ids: body.ids.clone(),
            terms: body.terms.clone(),
            objects: body.objects.clone(),
            is_open: body.is_open,
            ..Body::default()
        }
    })
}

fn read(db: &dyn Db, file: Source, dialect: Option<&Dialect>) -> Body {
    let parse = |text| Body::parse(text, front_matter(db, file).body_start(text), dialect);
    file.text(db).map(parse).unwrap_or_default()
}

/// The links of [`body`], stored apart so that a check loads no more. A site may read others.
#[salsa::tracked(returns(deref))]
pub fn links(db: &dyn Db, file: Source) -> Vec<Link> {
    Key::bytes(db, file).get_or_compute(|| body(db, file).links.clone())
}

/// The same without spans.
#[salsa::tracked(returns(deref))]
pub(crate) fn unplaced_links(db: &dyn Db, file: Source) -> Vec<Link> {
    Key::bytes(db, file)
        .get_or_compute(|| body(db, file).links.iter().map(Link::unplaced).collect())
}

/// A page's anchors on GitHub, in lower case. They have no spans, so a prose edit stops here.
#[salsa::tracked]
pub fn anchors(db: &dyn Db, file: Source) -> Anchors {
    Key::bytes(db, file).get_or_compute(|| {
        let body = body(db, file);
        let mut rendered: Vec<_> =
            body.anchors(Slugs::GitHub).map(|it| it.to_lowercase()).collect();
        rendered.sort_unstable();
        rendered.dedup();
        Anchors { rendered, with_markup: body.with_markup.clone() }
    })
}

/// The Markdown events from an offset on, with ranges into the whole text.
pub fn events(text: &str, start: usize) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let events = Parser::new_ext(&text[start..], OPTIONS).into_offset_iter();
    events.map(move |(event, range)| (event, range.start + start..range.end + start))
}

impl Body {
    /// Reads a text from an offset on. Without a dialect, it is read as GitHub does.
    pub(crate) fn parse(text: &str, start: usize, dialect: Option<&Dialect>) -> Body {
        let lines = Lines::new(text);
        let Some(dialect) = dialect else {
            return Reader::new(&lines, text, start, None, Body::default()).read_all();
        };
        let mut scan = Scan::new(&lines, start);
        (dialect.prepare)(&mut scan);
        let masked = scan.take_text();
        let Scan { links, tags, ids, terms, objects, is_open, .. } = scan;
        let body = Body { links, ids, terms, objects, is_open, ..Body::default() };
        let mut reader = Reader::new(&lines, &masked, start, Some(dialect), body);
        tags.into_iter().for_each(|it| reader.read_html(text, it));
        reader.read_all()
    }

    /// The anchor of each heading in turn, and then all others.
    pub(crate) fn anchors(&self, style: Slugs) -> impl Iterator<Item = String> {
        let mut slugger = Slugger::new(style);
        self.ids.iter().for_each(|it| slugger.reserve(it));
        let headings = self.headings.iter().map(|it| (&it.text, it.id.as_ref(), Some(&it.slug)));
        let all = headings.chain(self.terms.iter().map(|it| (it, None, None)));
        let slugs = all.map(move |(text, id, on_github)| match (id, on_github) {
            (Some(id), _) => id.clone(),
            // The stored slug keeps the space that an image at either end leaves.
            (_, Some(slug)) if style == Slugs::GitHub => {
                slugger.next(text);
                slug.clone()
            }
            _ => slugger.next(text),
        });
        slugs.chain(self.ids.iter().cloned())
    }
}

struct Reader<'a> {
    lines: &'a Lines<'a>,
    /// What the parser sees. Its offsets are those of the file.
    text: &'a str,
    start: usize,
    dialect: Option<&'a Dialect>,
    body: Body,
    quote_depth: usize,
    image_depth: usize,
    /// The open heading's text as it is rendered.
    heading: Option<String>,
    markup: MarkupHeading,
    /// The open links and images, each with its index unless it leads out of the repository.
    open: Vec<(Option<usize>, LinkType, CowStr<'a>)>,
    /// The index of the open link.
    link: Option<usize>,
    /// Where the text of the open link ends so far.
    label_end: usize,
    slugs: Slugger,
    slugs_with_markup: Slugger,
}

impl<'a> Reader<'a> {
    fn new(
        lines: &'a Lines<'a>,
        text: &'a str,
        start: usize,
        dialect: Option<&'a Dialect>,
        body: Body,
    ) -> Self {
        Reader {
            lines,
            text,
            start,
            dialect,
            body,
            quote_depth: 0,
            image_depth: 0,
            heading: None,
            markup: MarkupHeading::default(),
            open: Vec::new(),
            link: None,
            label_end: 0,
            slugs: Slugger::new(Slugs::GitHub),
            slugs_with_markup: Slugger::new(Slugs::Numerals),
        }
    }

    fn read_all(mut self) -> Body {
        let (options, start) =
            (self.dialect.map_or(OPTIONS, |it| OPTIONS | it.options), self.start);
        let mut events = Parser::new_ext(&self.text[start..], options).into_offset_iter();
        while let Some((event, range)) = events.next() {
            let range = range.start + start..range.end + start;
            let opens = matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. }));
            self.read(event, range.clone(), events.reference_definitions());
            self.label_end = if opens { range.start } else { range.end };
        }
        for (_, it) in events.reference_definitions().iter() {
            let range = it.span.start + start..it.span.end + start;
            let Some(mut link) = self.local(&it.dest, LinkForm::Plain, range.clone()) else {
                continue;
            };
            link.path_range = self.path_range(&link, start_after(self.text, range.start, "]:"));
            self.body.definitions.push(link);
        }
        let mut body = self.body;
        for links in [&mut body.links, &mut body.definitions] {
            links.sort_by_key(|it| it.span.start);
        }
        for names in [&mut body.ids, &mut body.with_markup.0] {
            names.sort_unstable();
            names.dedup();
        }
        body
    }

    fn read(&mut self, event: Event<'a>, range: Range<usize>, definitions: &RefDefs<'_>) {
        self.markup.read(&event);
        match event {
            Event::Start(Tag::BlockQuote(_)) => self.quote_depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quote_depth -= 1,
            Event::Start(Tag::Heading { .. } | Tag::DefinitionListTitle) => {
                self.heading = Some(String::new());
            }
            Event::End(TagEnd::Heading(level)) => self.close_heading(level as u8, range),
            Event::End(TagEnd::DefinitionListTitle) => self.body.terms.extend(self.heading.take()),
            Event::Start(Tag::Link { link_type, dest_url, id, .. }) => {
                let form = if self.quote_depth > 0 { LinkForm::Quoted } else { LinkForm::Plain };
                let is_path = link_type != LinkType::Email;
                self.link = is_path.then(|| self.add_link(&dest_url, form, range)).flatten();
                self.open.push((self.link, link_type, id));
            }
            Event::End(TagEnd::Link) => {
                self.link = None;
                self.close_link(range, definitions);
            }
            Event::Start(Tag::Image { link_type, dest_url, id, .. }) => {
                self.image_depth += 1;
                let index = self.add_link(&dest_url, LinkForm::Image, range);
                self.open.push((index, link_type, id));
            }
            Event::End(TagEnd::Image) => {
                self.image_depth -= 1;
                self.close_link(range, definitions);
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.read_html(self.text, range),
            Event::Text(text) | Event::Code(text) | Event::FootnoteReference(text) => {
                self.add_text(&text)
            }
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

    fn own_scheme(&self, destination: &str) -> &'static str {
        let mut schemes = self.dialect.iter().flat_map(|it| it.own_schemes);
        schemes.find(|it| destination.starts_with(**it)).copied().unwrap_or_default()
    }

    fn local(&self, destination: &str, form: LinkForm, range: Range<usize>) -> Option<Link> {
        let destination = &destination[self.own_scheme(destination).len()..];
        (!is_external(destination)).then(|| Link {
            destination: destination.to_owned(),
            text: String::new(),
            form,
            span: self.lines.span(range),
            path_range: None,
        })
    }

    fn add_link(
        &mut self,
        destination: &str,
        form: LinkForm,
        range: Range<usize>,
    ) -> Option<usize> {
        let link = self.local(destination, form, range)?;
        self.body.links.push(link);
        Some(self.body.links.len() - 1)
    }

    fn path_range(&self, link: &Link, start: Option<usize>) -> Option<[u32; 2]> {
        let (text, start) = (self.lines.source(), start?);
        path_at(text, start + self.own_scheme(text.get(start..)?).len(), link.written_path())
    }

    fn close_link(&mut self, range: Range<usize>, definitions: &RefDefs<'_>) {
        let Some((Some(index), link_type, id)) = self.open.pop() else { return };
        let start = match link_type {
            LinkType::Inline => start_after(self.text, self.label_end, "]("),
            LinkType::Autolink => Some(range.start + 1),
            _ => (definitions.get(&id))
                .and_then(|it| start_after(self.text, self.start + it.span.start, "]:")),
        };
        let path_range = self.path_range(&self.body.links[index], start);
        let link = &mut self.body.links[index];
        link.path_range = path_range;
        if link.text.trim().len() < link.text.len() {
            link.text = link.text.trim().to_owned();
        }
    }

    fn close_heading(&mut self, level: u8, range: Range<usize>) {
        let Some(mut rendered) = self.heading.take() else { return };
        let length = self.text[range.clone()].trim_end().len();
        let span = self.lines.span(range.start..range.start + length);
        let id = self.dialect.and_then(|_| self.read_attributes(&mut rendered, span.line));
        let slug = id.clone().unwrap_or_else(|| self.slugs.next(&rendered));
        let other = self.slugs_with_markup.next(self.markup.text());
        if other != slug {
            self.body.with_markup.0.push(other);
        }
        let (text, is_quoted) = (rendered.trim().to_owned(), self.quote_depth > 0);
        self.body.headings.push(Heading { text, slug, id, level, is_quoted, span });
    }

    /// Takes the attributes off the end of a heading, and returns the id among them.
    fn read_attributes(&mut self, rendered: &mut String, line: u32) -> Option<String> {
        let written = self.lines.text(line).trim_end_matches([' ', '\t', '#']);
        let braced = written.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
        let attributes = braced.or_else(|| written.strip_suffix("-->")?.rsplit_once("<!--"));
        let attributes = attributes.map_or("", |it| it.1.trim_matches(['/', '*', ' ']));
        if (attributes.starts_with(['#', '.', ':']) || attributes.contains('='))
            && rendered.trim_end().ends_with('}')
        {
            rendered.truncate(rendered.rfind('{').unwrap_or(rendered.len()));
        }
        self.body.is_open |= rendered.contains("{{") && !written.contains('`');
        // Plugins differ on emoji, and on the space that a tag leaves.
        let is_emoji = |it: &&str| it.len() > 2 && it.starts_with(':') && it.ends_with(':');
        let wordy = Vec::from_iter(rendered.split(' ').filter(|it| !is_emoji(it))).join(" ");
        self.body.terms.extend(Some(wordy).filter(|it| it != rendered));
        let id = id_in(attributes).map(str::to_owned);
        if id.is_none() && rendered.trim() != rendered {
            self.body.terms.push(rendered.clone());
        }
        id
    }

    fn read_html(&mut self, text: &str, range: Range<usize>) {
        let markup = &text[range.clone()];
        if self.dialect.is_none() {
            self.body.terms.extend(html::headings(markup));
        }
        for (tag, name, value) in html::attributes(markup) {
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            // Only a component knows what its attributes mean.
            let is_component =
                self.dialect.is_some() && tag.contains(|c: char| c.is_uppercase() || c == '-');
            let places = match () {
                _ if self.dialect.is_some() && markup[value.clone()].starts_with('{') => continue,
                _ if is("id") || is("name") => {
                    self.body.ids.push(markup[value].to_owned());
                    continue;
                }
                _ if is_component && !(tag == "Link" && (is("to") || is("href"))) => continue,
                _ if is("srcset") => html::candidates(&markup[value.clone()]),
                _ if is("href") || is("src") || is("poster") || is_component => {
                    vec![0..value.len(); 1]
                }
                _ => continue,
            };
            for place in places {
                let start = range.start + value.start;
                let place = start + place.start..start + place.end;
                let destination = text[place.clone()].replace("&amp;", "&");
                if let Some(mut link) = self.local(&destination, LinkForm::Html, place.clone()) {
                    link.path_range = self.path_range(&link, Some(place.start));
                    self.body.links.push(link);
                }
            }
        }
    }
}
