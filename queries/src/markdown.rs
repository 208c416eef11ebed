//! Users' text, written into Markdown so that it stays text.

use pulldown_cmark::{Event, Options, Parser};

/// A text on one line, escaped only if Markdown would read something into it.
pub fn text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    let source = format!("# {line}");
    let options = Options::all() - Options::ENABLE_SMART_PUNCTUATION;
    let read: String = Parser::new_ext(&source, options)
        .filter_map(|it| if let Event::Text(text) = it { Some(text.into_string()) } else { None })
        .collect();
    if read == line && !line.contains(['<', '[']) {
        return line;
    }
    let escape = |c| "\\`*_[]<>&#~^${}".contains(c).then_some('\\').into_iter().chain([c]);
    line.chars().flat_map(escape).collect()
}

/// A relative path as the destination of a link.
pub fn destination(path: &str) -> String {
    let spell = |c: char| match c.is_ascii_control() || " ()<>\\#?%&:`".contains(c) {
        true => format!("%{:02X}", c as u32),
        false => c.to_string(),
    };
    path.chars().map(spell).collect()
}
