//! What is known of one file: its hashes, and its text where that is likely to be needed.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sha2::{Digest as _, Sha256};

use super::uses::Uses;
use crate::{Digest, Fault, FaultKind, Lines, Span};

pub(super) const MAX_TEXT_BYTES: u64 = 64 << 20;

#[derive(Debug)]
#[allow(unreachable_pub, reason = "salsa names the type of each field in a public impl")]
pub struct Content {
    pub(crate) hashes: Option<Hashes>,
    /// Always filled if there are no hashes, to say why.
    pub(crate) text: OnceLock<Result<Box<str>, Unreadable>>,
    /// A hash of the metadata under which these bytes can be trusted, or 0. A touch moves it and
    /// changes no answer, so it is updated without telling salsa.
    stamp: AtomicU64,
    pub(crate) uses: Uses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) struct Hashes {
    pub(crate) exact: Digest,
    pub(crate) form: Form,
}

/// How the bytes may differ from those of the same file in another clone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) enum Form {
    Plain,
    /// A text with a CR in it, and its digest with each CRLF as LF.
    Crlf(Digest),
    /// A pointer of Git LFS, and the digest of the content.
    LfsPointer(Digest),
}

impl Hashes {
    /// With LF line ends, and with the content in place of a pointer.
    pub(crate) fn normal(self) -> Digest {
        match self.form {
            Form::Plain => self.exact,
            Form::Crlf(digest) | Form::LfsPointer(digest) => digest,
        }
    }
}

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Absent,
    Io(String),
    TooLarge,
    NotUtf8(Span),
    Changed,
    /// A partial clone has not downloaded it.
    NotFetched,
}

impl Unreadable {
    pub fn fault(&self) -> Fault {
        match self {
            Unreadable::Absent => Fault::new("there is no regular file here", "check the path")
                .of_kind(FaultKind::Absent),
            Unreadable::Io(error) => {
                Fault::new(format!("the file cannot be read: {error}"), "check its permissions")
                    .of_kind(FaultKind::Io)
            }
            Unreadable::TooLarge => Fault::new(
                format!("the file is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20),
                "split it, or move embedded data into files of its own",
            ),
            Unreadable::NotUtf8(span) => {
                Fault::new("the file is not valid UTF-8", "save it as UTF-8").at(*span)
            }
            Unreadable::Changed => Fault::new("the file changed while it was read", "try again"),
            Unreadable::NotFetched => Fault::new(
                "this clone has not fetched the file",
                "add its folder with `git sparse-checkout add`",
            ),
        }
    }
}

impl Content {
    pub(crate) fn of_bytes(bytes: Vec<u8>, keeps_text: bool) -> Content {
        let mut hasher = Hasher::default();
        hasher.update(&bytes);
        let text = match keeps_text {
            true if bytes.len() as u64 > MAX_TEXT_BYTES => Err(Unreadable::TooLarge).into(),
            true => decode(bytes).map(String::into_boxed_str).into(),
            false => OnceLock::new(),
        };
        Content { hashes: Some(hasher.finish()), text, stamp: 0.into(), uses: Uses::default() }
    }

    /// Holds no more than a block in memory, unless it keeps the text.
    pub(super) fn read(file: impl Read, size: u64, keeps_text: bool) -> io::Result<Content> {
        if keeps_text {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
            return Ok(Content::of_bytes(bytes, true));
        }
        let mut reader = BufReader::with_capacity(size.clamp(4 << 10, 1 << 20) as usize, file);
        let mut hasher = Hasher::default();
        while let chunk @ [_, ..] = reader.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        Ok(Content::unread(hasher.finish(), 0))
    }

    pub(super) fn unread(hashes: Hashes, stamp: u64) -> Content {
        let (text, uses) = Default::default();
        Content { hashes: Some(hashes), text, stamp: stamp.into(), uses }
    }

    pub(super) fn unreadable(reason: Unreadable) -> Content {
        Content { hashes: None, text: Err(reason).into(), stamp: 0.into(), uses: Uses::default() }
    }

    /// Refused by its size alone. Only its metadata tells it from another such file.
    pub(super) fn too_large(stamp: u64) -> Content {
        Content { stamp: stamp.into(), ..Content::unreadable(Unreadable::TooLarge) }
    }

    pub(super) fn is_absent(&self) -> bool {
        self.hashes.is_none() && self.text.get() == Some(&Err(Unreadable::Absent))
    }

    /// The hashes, if they were taken under this metadata.
    pub(super) fn hashes_under(&self, stamp: u64) -> Option<Hashes> {
        self.hashes.filter(|_| self.stamp.load(Relaxed) == stamp)
    }

    pub(super) fn set_stamp(&self, stamp: u64) {
        self.stamp.store(stamp, Relaxed);
    }

    /// Takes the stamp of a later look at the same bytes.
    pub(crate) fn restamp(&self, later: &Content) {
        self.set_stamp(later.stamp.load(Relaxed));
    }
}

/// Equal hashes mean equal bytes, whether or not the text is loaded.
impl PartialEq for Content {
    fn eq(&self, other: &Content) -> bool {
        self.hashes == other.hashes
            && (self.hashes.is_some()
                || self.text == other.text && self.stamp.load(Relaxed) == other.stamp.load(Relaxed))
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, Unreadable> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Unreadable::NotUtf8(Lines::new(&valid).span(valid.len()..valid.len()))
    })
}

/// Hashes a stream as it is and, from its first CR on, also with each CRLF as LF.
#[derive(Default)]
struct Hasher {
    exact: Sha256,
    lf: Option<Sha256>,
    ended_in_cr: bool,
    /// Git converts no file that holds a NUL.
    is_binary: bool,
    length: usize,
    pointer: Option<Digest>,
}

impl Hasher {
    fn update(&mut self, chunk: &[u8]) {
        // A pointer is small enough to be all of the first chunk.
        self.pointer = (self.length == 0).then(|| lfs_pointer(chunk)).flatten();
        self.length += chunk.len();
        self.is_binary |= memchr::memchr(0, chunk).is_some();
        if self.is_binary {
            self.lf = None;
        } else if self.lf.is_some() || memchr::memchr(b'\r', chunk).is_some() {
            let lf = self.lf.get_or_insert_with(|| self.exact.clone());
            if self.ended_in_cr && !chunk.starts_with(b"\n") {
                lf.update(b"\r");
            }
            self.ended_in_cr = chunk.ends_with(b"\r");
            let mut start = 0;
            for at in memchr::memmem::find_iter(chunk, b"\r\n") {
                lf.update(&chunk[start..at]);
                start = at + 1;
            }
            lf.update(&chunk[start..chunk.len() - usize::from(self.ended_in_cr)]);
        }
        self.exact.update(chunk);
    }

    fn finish(self) -> Hashes {
        let tail = if self.ended_in_cr { "\r" } else { "" };
        let crlf = self.lf.map(|it| Form::Crlf(it.chain_update(tail).into()));
        let form = self.pointer.map(Form::LfsPointer).or(crlf).unwrap_or(Form::Plain);
        Hashes { exact: self.exact.into(), form }
    }
}

/// The digest of the content that a Git LFS pointer stands for. LFS names it by SHA-256, as we do.
fn lfs_pointer(bytes: &[u8]) -> Option<Digest> {
    const LARGEST: usize = 1024;
    let rest = bytes.strip_prefix(b"version https://git-lfs.github.com/spec/v1")?;
    let mut lines = str::from_utf8(rest).ok().filter(|_| bytes.len() < LARGEST)?.lines();
    let id = lines.find_map(|it| it.strip_prefix("oid sha256:"))?;
    const_hex::decode_to_array(id).ok().map(Digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lf_hash_does_not_depend_on_where_chunks_end() {
        let text = "a\r\nb\r\rc\r\n\r";
        for size in 1..=text.len() {
            let mut hasher = Hasher::default();
            text.as_bytes().chunks(size).for_each(|chunk| hasher.update(chunk));
            let form = Form::Crlf(Digest::of("a\nb\r\rc\n\r"));
            assert_eq!(hasher.finish(), Hashes { exact: Digest::of(text), form });
        }
    }
}
