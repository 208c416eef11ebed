//! Users' text, written into Markdown so that it stays text.

use pulldown_cmark::{Event, Options, Parser};

/// A text on one line, escaped only if Markdown would read something into it. For files, whose
/// source people read too.
pub fn text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    let source = format!("# {line}");
    let options = Options::all() - Options::ENABLE_SMART_PUNCTUATION;
    let read: String = Parser::new_ext(&source, options)
        .filter_map(|it| if let Event::Text(text) = it { Some(text.into_string()) } else { None })
        .collect();
    // These mean nothing alone, but may pair up with what stands around the text.
    let may_pair = line.contains(['<', '[', ']', '`']) || line.ends_with('\\');
    if read == line && !may_pair { line } else { escaped(&line) }
}

/// A text on one line, with every mark escaped. It is safe anywhere but at the start of a line.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\`*_[]<>&#~^${}".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// A code span, fenced by more backticks than the text has in a row.
pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    match text.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// Code in a cell of a table, where no code span can hold a backslash before a pipe.
pub fn code_in_cell(text: &str) -> String {
    if text.contains('|') || text.trim().is_empty() {
        format!("<code>{}</code>", escaped_in_cell(text))
    } else {
        code(text)
    }
}

/// One of our messages, whose names stand between backticks, in a cell of a table. If those do not
/// pair up, all of it is text.
pub fn message_in_cell(message: &str) -> String {
    let message = message.trim();
    if message.matches('`').count() % 2 == 1 || message.contains("``") {
        return escaped_in_cell(message);
    }
    let spell = [escaped_in_cell, code_in_cell].into_iter().cycle();
    message.split('`').zip(spell).map(|(part, spell)| spell(part)).collect()
}

fn escaped_in_cell(text: &str) -> String {
    escaped(text).replace('|', "&#124;")
}

/// A relative path as the destination of a link.
pub fn destination(path: &str) -> String {
    percent_encoded(path, |c| c.is_ascii_control() || " ()<>\\#?%&:`".contains(c))
}

/// The `percent-encoding` crate would also encode each letter outside ASCII, which links keep.
pub(crate) fn percent_encoded(text: &str, must_encode: impl Fn(char) -> bool) -> String {
    let spell = |c: char| match c.to_string() {
        letter if must_encode(c) => letter.bytes().map(|it| format!("%{it:02X}")).collect(),
        letter => letter,
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWKWARD: [&str; 8] = ["a]b", "a\\", "a ` b", "`a`", "*a* <b>", "a\\|b", "&amp;", "a_b #"];

    /// The text that a reader sees.
    fn shown(markdown: &str) -> String {
        let events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
        let parts = events.filter_map(|event| match event {
            Event::Text(part) | Event::Code(part) => Some(part.into_string()),
            _ => None,
        });
        parts.collect()
    }

    #[test]
    fn a_text_stays_whole_inside_and_beside_a_link() {
        for written in AWKWARD {
            for spelled in [text(written), escaped(written), code(written)] {
                let row = format!("[{spelled}](x): {spelled}");
                assert_eq!(shown(&row), format!("{written}: {written}"), "{row}");
            }
        }
    }

    #[test]
    fn code_stays_in_its_cell() {
        for written in AWKWARD {
            let table = format!("| {} |\n|---|\n", code_in_cell(written));
            assert_eq!(shown(&table), written, "{table}");
        }
    }

    #[test]
    fn plain_words_are_not_escaped() {
        assert_eq!(text(" max_delay &\nC# "), "max_delay & C#");
    }
}
