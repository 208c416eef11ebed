//! Python-Markdown, in which the content of an admonition, a tab or an item is indented.

use pulldown_cmark::Options;

use crate::page::{Dialect, Line, LinkForm, Scan};

pub(super) static DIALECT: Dialect =
    Dialect { name: "python-markdown", options: Options::empty(), own_schemes: &[], prepare };

const SCISSORS: &str = "-8<-";

fn prepare(scan: &mut Scan<'_>) {
    let prose = scan.prose();
    read_snippets(scan, &prose);
    // The margins of the open containers.
    let (mut margins, mut follows_text) = (Vec::new(), false);
    for &line in &prose {
        let Line { text, indent } = line;
        if text.is_empty() {
            follows_text = false;
            continue;
        }
        margins.truncate(margins.partition_point(|&it| it <= indent + 2));
        if indent >= margins.last().unwrap_or(&0) + 4 && !follows_text {
            scan.hide(text);
            continue;
        }
        follows_text = !text.starts_with('#');
        margins.extend(opens_container(text).then_some(indent + 4));
        read_line(scan, line);
    }
    scan.read_attribute_lists();
    scan.dedent();
}

fn opens_container(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["!!!", "???", "===", ": ", ":\t", "[^", "- ", "* ", "+ ", "<"]
        .iter()
        .any(|it| line.starts_with(it))
        || (after_number.len() < line.len() && after_number.starts_with(". "))
}

fn read_line<'a>(scan: &mut Scan<'a>, line: Line<'a>) {
    let text = line.text;
    let title = text.trim_start_matches('#');
    if let Some(object) = text.strip_prefix("::: ") {
        scan.objects.push(object.trim().to_owned());
    } else if let Some(tab) = text.strip_prefix("===").and_then(|it| it.split('"').nth(1)) {
        scan.terms.push(tab.to_owned());
    } else if text.starts_with('<') && text.contains(" markdown") {
        scan.hide_tags(line);
    } else if title.len() < text.len() && line.indent == 0 && !title.starts_with(' ') {
        // A heading needs no space after its marks here.
        scan.terms.push(title.trim_end_matches('#').to_owned());
    }
    // Macros, and the includes of other plugins.
    scan.is_open |= ["{%", "{{", "{!"].iter().any(|it| text.starts_with(it));
}

/// Snippets are taken in before anything is parsed, so they work in code too.
fn read_snippets(scan: &mut Scan<'_>, prose: &[Line<'_>]) {
    let mut is_in_block = false;
    for Line { text, .. } in scan.lines() {
        let marked = text.split_once(SCISSORS).filter(|it| it.0.chars().all(|c| c == '-'));
        let named = match marked.map(|it| it.1.trim_start_matches('-').trim()) {
            Some("") => {
                is_in_block = !is_in_block;
                continue;
            }
            Some(quoted) if quoted.starts_with(['"', '\'']) => quoted.trim_matches(['"', '\'']),
            None if is_in_block => text,
            _ => continue,
        };
        if named.starts_with(';') {
            continue;
        }
        let is_prose = prose.binary_search_by_key(&text.as_ptr(), |it| it.text.as_ptr()).is_ok();
        scan.is_open |= is_prose && named.contains("://");
        let (file, part) =
            named.split_once(':').filter(|_| !named.contains("://")).unwrap_or((named, ""));
        let section = if part.starts_with(char::is_alphabetic) { part } else { "" };
        scan.link(if is_prose { LinkForm::Include } else { LinkForm::Snippet }, file, section);
    }
}
