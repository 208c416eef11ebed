//! The text of one reading.

use std::fmt::{self, Display};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use rkyv::{Archive, Deserialize, Serialize};

use crate::{Fault, Lines};

const HEADER: &str = "headwater reading 1";
const NOT_IN_WORDS: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// What somebody read a document against, so far as that was news.
#[derive(Clone, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub(super) struct Reading {
    /// Its path then, which tells two holders of one identifier apart.
    pub(super) document: String,
    /// The readings that no longer count for the files that this one lists.
    pub(super) after: Vec<String>,
    /// The stamps in the document that no longer count.
    pub(super) replaces: Vec<String>,
    /// `None` for a file that was gone.
    pub(super) files: Vec<(String, Option<Content>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub(super) struct Content {
    pub(super) digest: String,
    /// `name=hash` for each part, with spaces between. Only a changed file has them looked at.
    pub(super) parts: String,
}

pub(super) fn encode(text: &str) -> impl Display {
    utf8_percent_encode(text, NOT_IN_WORDS)
}

pub(super) fn decode(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}

impl Reading {
    pub(super) fn parse(text: &str) -> Result<Reading, Fault> {
        let lines = Lines::new(text);
        if lines.text(1).trim_end() != HEADER {
            let message = format!("this file does not start with `{HEADER}`");
            return Err(Fault::new(message, "restore it from git, or use a newer Headwater"));
        }
        let mut reading = Reading::default();
        for (number, line) in lines.iter().skip(1) {
            match Vec::from_iter(line.trim().splitn(4, ' '))[..] {
                [""] => {}
                ["document", path] => reading.document = decode(path),
                ["after", name] => reading.after.push(decode(name)),
                ["replaces", stamp] => reading.replaces.push(decode(stamp)),
                ["gone", path] => reading.files.push((decode(path), None)),
                ["read", path, digest, ref parts @ ..] => {
                    let content = Content { digest: digest.to_owned(), parts: parts.concat() };
                    reading.files.push((decode(path), Some(content)));
                }
                _ => {
                    let fault = Fault::new("this line cannot be read", "restore the file from git");
                    return Err(fault.at(lines.span(lines.range(number))));
                }
            }
        }
        Ok(reading)
    }
}

impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}\ndocument {}", encode(&self.document))?;
        self.after.iter().try_for_each(|it| writeln!(f, "after {}", encode(it)))?;
        self.replaces.iter().try_for_each(|it| writeln!(f, "replaces {}", encode(it)))?;
        self.files.iter().try_for_each(|(path, content)| match content {
            None => writeln!(f, "gone {}", encode(path)),
            Some(it) if it.parts.is_empty() => writeln!(f, "read {} {}", encode(path), it.digest),
            Some(it) => writeln!(f, "read {} {} {}", encode(path), it.digest, it.parts),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_and_any_line_end_reads_back() {
        let content = |parts: &str| Some(Content { digest: "ab".into(), parts: parts.into() });
        let reading = Reading {
            document: "docs/a b.md".into(),
            after: vec!["2026-03-01-0a.txt".into()],
            replaces: vec!["sha256:00".into()],
            files: vec![
                ("é\n%20".into(), content("=1 f=2")),
                ("b".into(), content("")),
                ("c".into(), None),
            ],
        };
        let text = format!("\u{feff}{}\r\n", reading.to_string().replace('\n', "\r\n"));
        assert_eq!(Reading::parse(&text), Ok(reading));
        assert_eq!(Reading::parse(&format!("{HEADER}\n<<<<<<< HEAD\n")).unwrap_err().span.line, 2);
    }
}
