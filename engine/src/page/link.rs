//! The links of a page that stay inside the repository, with the paths that they name.

use percent_encoding::percent_decode_str;

use super::markdown::{LinkForm, WrittenLink, body};
use crate::files::is_missing;
use crate::path::resolve;
use crate::{Db, Key, Source, Span};

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Link {
    /// As written.
    pub destination: String,
    /// Trimmed, and without markup.
    pub text: String,
    /// From the repository root, percent-decoded. `None` if it climbs above the repository.
    pub path: Option<String>,
    /// The path as written, if decoding changed it. It is tried first.
    pub undecoded_path: Option<String>,
    pub form: LinkForm,
    pub span: Span,
}

#[salsa::tracked(returns(deref))]
pub fn links(db: &dyn Db, file: Source) -> Vec<Link> {
    Key::bytes(db, file).and_path().get_or_compute(|| {
        body(db, file).links.iter().map(|link| Link::new(file.path(db), link)).collect()
    })
}

impl Link {
    pub(super) fn new(page: &str, written: &WrittenLink) -> Link {
        let (raw, _) = split(&written.destination);
        let decoded = percent_decode_str(raw).decode_utf8_lossy();
        Link {
            destination: written.destination.clone(),
            text: written.text.trim().to_owned(),
            path: resolve(page, &decoded),
            undecoded_path: (decoded != raw).then(|| resolve(page, raw)).flatten(),
            form: written.form,
            span: written.span,
        }
    }

    /// What the same words would mean on a page at another path.
    #[must_use]
    pub fn seen_from(&self, page: &str) -> Link {
        let Link { destination, text, form, span, .. } = self.clone();
        Link::new(page, &WrittenLink { destination, text, form, span })
    }

    /// The path that it leads to: as written if that exists, and else decoded.
    pub fn target(&self, db: &dyn Db) -> Option<&str> {
        self.undecoded_path.as_deref().filter(|it| !is_missing(db, it)).or(self.path.as_deref())
    }

    /// The destination without its query and fragment.
    pub fn written_path(&self) -> &str {
        split(&self.destination).0
    }

    /// The decoded fragment, if it has to name an anchor. With `?plain=1` it names lines instead.
    pub fn fragment(&self) -> Option<String> {
        let (query, fragment) = split(&self.destination).1.split_once('#')?;
        let names_an_anchor = !fragment.is_empty() && !query.contains("plain=1");
        names_an_anchor.then(|| percent_decode_str(fragment).decode_utf8_lossy().into_owned())
    }
}

fn split(destination: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'?', b'#', destination.as_bytes());
    destination.split_at(end.unwrap_or(destination.len()))
}
