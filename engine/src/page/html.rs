//! The attributes and headings in a piece of raw HTML.

use std::ops::Range;

/// Each attribute's tag and name, and where its value lies. Comments are passed over.
pub(super) fn attributes(html: &str) -> Vec<(&str, &str, Range<usize>)> {
    let mut found = Vec::new();
    let mut rest = html;
    while let Some((_, tag)) = rest.split_once('<') {
        rest = tag;
        if tag.starts_with("!--") {
            rest = tag.split_once("-->").map_or("", |(_, after)| after);
            continue;
        }
        let mut in_tag = tag.starts_with(|c: char| c.is_ascii_alphabetic());
        let element = split_before(tag, |c| c.is_whitespace() || "<>".contains(c)).0;
        while in_tag {
            let (name, after) = split_before(rest, |c| c.is_whitespace() || "=>".contains(c));
            rest = after.trim_start();
            if let Some(written) = rest.strip_prefix('=').map(str::trim_start) {
                let quote = written.chars().next().filter(|c| "\"'".contains(*c));
                let inside = &written[quote.map_or(0, char::len_utf8)..];
                let ends = |c: char| quote.map_or(c.is_whitespace() || c == '>', |it| c == it);
                let (value, after) = split_before(inside, ends);
                let start = html.len() - inside.len();
                found.push((element, name, start..start + value.len()));
                rest = quote.and_then(|it| after.strip_prefix(it)).unwrap_or(after).trim_start();
            }
            in_tag = !rest.is_empty() && !rest.starts_with('>');
        }
    }
    found
}

/// Where each address of a `srcset` lies. An address may hold commas, and ends only at a space.
pub(super) fn candidates(srcset: &str) -> Vec<Range<usize>> {
    let (mut found, mut rest) = (Vec::new(), srcset);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let (address, after) = split_before(rest, char::is_whitespace);
        if address.is_empty() {
            return found;
        }
        let start = srcset.len() - rest.len();
        found.push(start..start + address.trim_end_matches(',').len());
        rest = if address.ends_with(',') { after } else { split_before(after, |c| c == ',').1 };
    }
}

/// The text of each element from `<h1>` to `<h6>`, without tags and character references.
pub(super) fn headings(html: &str) -> Vec<String> {
    let is_heading = |tag: &str| matches!(tag.as_bytes(), [b'h' | b'H', b'1'..=b'6', ..]);
    let (mut found, mut open) = (Vec::new(), None::<String>);
    for (tag, text) in html.split('<').filter_map(|it| it.split_once('>')) {
        if is_heading(tag) {
            open = Some(String::new());
        } else if tag.strip_prefix('/').is_some_and(is_heading) {
            found.extend(open.take().map(|it| it.trim().to_owned()));
        }
        if let Some(open) = &mut open {
            let mut parts = text.split('&');
            open.extend(parts.next());
            open.extend(parts.map(|it| it.split_once(';').map_or(it, |it| it.1)));
        }
    }
    found
}

fn split_before(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_every_way_to_quote_and_skips_comments() {
        let html = "<!-- <a id=no> --> id=no <A hidden ID = 'a>b' name=c></a><img\nsrc=\"d e\"/>";
        let found = super::attributes(html).into_iter().map(|(_, name, at)| (name, &html[at]));
        assert_eq!(found.collect::<Vec<_>>(), [("ID", "a>b"), ("name", "c"), ("src", "d e")]);
    }

    #[test]
    fn a_srcset_is_split_at_its_own_commas() {
        let srcset = "a.png, b,c.png 2x,d.png 300w";
        let found = super::candidates(srcset).into_iter().map(|it| &srcset[it]);
        assert_eq!(found.collect::<Vec<_>>(), ["a.png", "b,c.png", "d.png"]);
    }
}
