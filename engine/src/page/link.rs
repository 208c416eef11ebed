//! A link as it is written. What it leads to depends on the site, so `site` says that.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use crate::{Lines, Span};

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Link {
    pub destination: String,
    /// Trimmed, and without markup. That of an include names the part that it takes.
    pub text: String,
    pub form: LinkForm,
    pub span: Span,
    pub(super) path_range: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum LinkForm {
    Plain,
    /// In a block quote or an alert.
    Quoted,
    Image,
    Html,
    /// A generator's own way to name a page, such as Hugo's `ref` or a role of MyST.
    Reference,
    /// An entry of a site's navigation.
    Navigation,
    /// A file whose Markdown becomes part of the page.
    Include,
    /// A file that the page shows as code.
    Snippet,
}

impl Link {
    /// A link whose destination is exactly these bytes.
    pub(crate) fn at(lines: &Lines<'_>, range: Range<usize>, form: LinkForm, text: &str) -> Link {
        let destination = lines.source()[range.clone()].to_owned();
        let path_range = Some([range.start, range.start + split(&destination).0.len()]);
        let (text, span) = (text.trim().to_owned(), lines.span(range));
        Link {
            destination,
            text,
            form,
            span,
            path_range: path_range.map(|it| it.map(|at| at as u32)),
        }
    }

    pub(super) fn unplaced(&self) -> Link {
        Link { span: Span::WHOLE_FILE, path_range: None, ..self.clone() }
    }

    /// The bytes of its path, without query and fragment. Those of a reference link are in its
    /// definition. `None` if the path is spelled with character references.
    pub fn path_range(&self) -> Option<Range<usize>> {
        self.path_range.map(|[start, end]| start as usize..end as usize)
    }

    /// The bytes of its fragment, in the text of its file.
    pub fn fragment_range(&self, text: &str) -> Option<Range<usize>> {
        let (start, rest) = (self.path_range()?.end, split(&self.destination).1);
        let hash = rest.find('#').filter(|_| text[start..].starts_with(rest))?;
        Some(start + hash + 1..start + rest.len())
    }

    /// The destination without its query and fragment.
    pub fn written_path(&self) -> &str {
        split(&self.destination).0
    }

    pub fn decoded_path(&self) -> Cow<'_, str> {
        percent_decode_str(self.written_path()).decode_utf8_lossy()
    }

    /// The decoded fragment, if it has to name an anchor. With `?plain=1` it names lines instead.
    pub fn fragment(&self) -> Option<String> {
        let (query, fragment) = split(&self.destination).1.split_once('#')?;
        // After this, a browser takes a text to search for.
        let fragment = fragment.split_once(":~:").map_or(fragment, |it| it.0);
        let names_an_anchor = !fragment.is_empty() && !query.contains("plain=1");
        names_an_anchor.then(|| percent_decode_str(fragment).decode_utf8_lossy().into_owned())
    }

    /// Whether it takes in a file, which no browser is asked for.
    pub fn is_include(&self) -> bool {
        matches!(self.form, LinkForm::Include | LinkForm::Snippet)
    }
}

fn split(destination: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'?', b'#', destination.as_bytes());
    destination.split_at(end.unwrap_or(destination.len()))
}

pub(crate) fn is_external(destination: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    destination.starts_with("//") || destination.split_once(':').is_some_and(|it| is_scheme(it.0))
}
