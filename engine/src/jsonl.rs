//! Files of one JSON value a line, which only grow.
//!
//! A kill can tear the last line. The next append ends that line first, so a torn line may stand
//! anywhere, and costs only itself.

#![expect(clippy::disallowed_methods, reason = "a query that reads a log asks for its digest too")]

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use camino::Utf8Path;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{BYTE_ORDER_MARK, Fault, FileLock, Span, write};

/// A line that is not blank.
pub struct Line<'a> {
    path: &'a Utf8Path,
    /// From 1.
    pub number: usize,
    /// Not text, since a tear may split a letter.
    pub bytes: &'a [u8],
}

impl Line<'_> {
    /// The error names the file and the line.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        serde_json::from_slice(self.bytes).map_err(|error| {
            // The parser sees one line, so its own position would always say line 1.
            let place = format!(" at line {} column {}", error.line(), error.column());
            let message =
                format!("this line cannot be read: {}", error.to_string().replace(&place, ""));
            self.locate(Fault::new(message, "correct the line, or remove it"))
        })
    }

    fn is_torn(&self) -> bool {
        serde_json::from_slice::<IgnoredAny>(self.bytes).is_err()
    }

    fn locate(&self, fault: Fault) -> Fault {
        fault.at(Span { line: self.number as u32, ..Span::FIRST_LINE }).in_file(self.path.as_str())
    }
}

/// The values of a file whose lines each state `version`. Only a torn line is passed over.
pub fn read<T: DeserializeOwned>(path: &Utf8Path, version: u32) -> Result<Vec<T>, Fault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let mut values = Vec::new();
    each_line(path, |line| {
        match line.parse::<Versioned>() {
            Ok(it) if it.version == version => values.push(line.parse()?),
            Ok(_) => return Err(line.locate(Fault::unknown_version(version))),
            Err(_) if line.is_torn() => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    })?;
    Ok(values)
}

/// Visits the lines in order, with one in memory at a time. An absent file has none.
pub fn each_line(
    path: &Utf8Path,
    visit: impl FnMut(Line<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        file => {
            visit_lines(path, BufReader::new(file.map_err(Fault::cannot("read", path))?), visit)
        }
    }
}

/// Adds a line, for a caller that keeps other writers away by a lock on some other file.
pub fn append(path: &Utf8Path, value: &impl Serialize) -> Result<(), Fault> {
    write::append_line(path, &to_line(value)).map_err(Fault::cannot("write", path))
}

pub fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key of a stored value is text")
}

/// A file that is its own lock. On Windows, only the holder can read or write it meanwhile.
pub struct Locked(pub FileLock);

impl Locked {
    pub fn append(&mut self, value: &impl Serialize) -> Result<(), Fault> {
        self.append_text(&to_line(value))
    }

    /// Adds lines of another file as they are.
    pub fn append_text(&mut self, line: &str) -> Result<(), Fault> {
        let FileLock { path, file } = &mut self.0;
        write::append_line_to(file, line).map_err(Fault::cannot("write", path))
    }

    pub fn text(&self) -> Result<String, Fault> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub fn each_line(&self, visit: impl FnMut(Line<'_>) -> Result<(), Fault>) -> Result<(), Fault> {
        visit_lines(&self.0.path, self.bytes()?.as_slice(), visit)
    }

    /// Cuts off a last line that has no line end, so that every line that is left has to be whole.
    /// Gives the number of bytes that are left.
    pub fn drop_torn_line(&mut self) -> Result<usize, Fault> {
        let length = memchr::memrchr(b'\n', &self.bytes()?).map_or(0, |at| at + 1);
        self.truncate(length).map(|()| length)
    }

    pub fn clear(&mut self) -> Result<(), Fault> {
        self.truncate(0)
    }

    fn truncate(&mut self, length: usize) -> Result<(), Fault> {
        self.0.file.set_len(length as u64).map_err(Fault::cannot("write", &self.0.path))
    }

    fn bytes(&self) -> Result<Vec<u8>, Fault> {
        let (mut file, mut bytes) = (&self.0.file, Vec::new());
        let read = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(Fault::cannot("read", &self.0.path))
    }
}

fn visit_lines(
    path: &Utf8Path,
    reader: impl BufRead,
    mut visit: impl FnMut(Line<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for (number, line) in (1..).zip(reader.split(b'\n')) {
        let line = line.map_err(Fault::cannot("read", path))?;
        match line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&line).trim_ascii() {
            [] => {}
            bytes => visit(Line { path, number, bytes })?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[derive(Deserialize)]
    struct Count {
        n: u32,
    }

    /// The counts of a file that starts as `text`, after a 9 is appended.
    fn counts(text: &str) -> Result<Vec<u32>, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = Utf8Path::from_path(folder.path()).unwrap().join("a.jsonl");
        assert!(read::<Count>(&path, 1).unwrap().is_empty());
        fs::write(&path, text).unwrap();
        append(&path, &json!({"version": 1, "n": 9})).unwrap();
        let counts = read::<Count>(&path, 1).map_err(|it| it.to_string())?;
        Ok(counts.iter().map(|it| it.n).collect())
    }

    #[test]
    fn a_torn_line_costs_only_itself() {
        let text = "\u{feff}{\"version\":1,\"n\":1}\r\n\r\n{\"version\":1,\"n";
        assert_eq!(counts(text), Ok(vec![1, 9]));
    }

    #[test]
    fn a_whole_line_that_does_not_fit_is_named() {
        for (line, says) in [
            (r#"{"version":1}"#, "a.jsonl:2:1: this line cannot be read: missing field `n`; "),
            (r#"{"n":1}"#, "a.jsonl:2:1: this line cannot be read: missing field `version`; "),
            (r#"{"version":2}"#, "a.jsonl:2:1: this build reads only version 1"),
        ] {
            let fault = counts(&format!("\n{line}\n")).unwrap_err();
            assert!(fault.contains(says), "{fault}");
        }
    }
}
