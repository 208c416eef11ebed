//! The comments of a source file, told from its string literals.

use std::ops::Range;

/// As much of a language as it takes to find its comments.
#[derive(Clone, Copy)]
pub struct Syntax {
    line: &'static [&'static str],
    blocks: &'static [(&'static str, &'static str)],
    /// The quotes of literals, the longest first.
    quotes: &'static [&'static str],
    /// Blocks nest, strings span lines and can be raw, and `'` may open a lifetime.
    is_rust: bool,
}

const C_BLOCK: (&str, &str) = ("/*", "*/");
const C: Syntax = Syntax {
    line: &["//"],
    blocks: &[C_BLOCK],
    quotes: &["\"\"\"", "\"", "'", "`"],
    is_rust: false,
};
const HASH: Syntax = Syntax { line: &["#"], blocks: &[], quotes: &["\"", "'"], is_rust: false };

impl Syntax {
    pub(crate) const RUST: Syntax = Syntax { quotes: &["\""], is_rust: true, ..C };

    /// By the extension. An unknown one gets the two commonest ways to write a comment.
    pub fn of(path: &str) -> Syntax {
        Syntax::known(path).unwrap_or(Syntax { line: &["//", "#"], blocks: &[C_BLOCK], ..HASH })
    }

    /// Whether lines and their indents mean nothing, as in the family of C.
    pub(crate) fn is_free_form(self) -> bool {
        self.line == C.line
    }

    pub(crate) fn known(path: &str) -> Option<Syntax> {
        Some(
            match path
                .rsplit_once('.')
                .map(|(_, it)| it.to_ascii_lowercase())
                .unwrap_or_default()
                .as_str()
            {
                "rs" => Syntax::RUST,
                "c" | "cc" | "cjs" | "cpp" | "cs" | "css" | "dart" | "go" | "h" | "hpp"
                | "java" | "js" | "jsx" | "kt" | "mjs" | "proto" | "scala" | "scss" | "swift"
                | "ts" | "tsx" | "zig" => C,
                // A docstring is where Python cites what it follows.
                "py" | "pyi" | "ex" | "exs" => {
                    Syntax { blocks: &[("\"\"\"", "\"\"\""), ("'''", "'''")], ..HASH }
                }
                "bash" | "pl" | "r" | "rb" | "sh" | "toml" | "yaml" | "yml" | "zsh" => HASH,
                "sql" => Syntax { line: &["--"], blocks: &[C_BLOCK], ..HASH },
                "lua" => Syntax { line: &["--"], blocks: &[("--[[", "]]")], ..HASH },
                "elm" | "hs" => {
                    Syntax { line: &["--"], blocks: &[("{-", "-}")], quotes: &["\""], ..HASH }
                }
                "clj" | "el" | "ini" | "lisp" | "scm" => {
                    Syntax { line: &[";"], quotes: &["\""], ..HASH }
                }
                "erl" | "tex" => Syntax { line: &["%"], quotes: &["\""], ..HASH },
                "html" | "markdown" | "md" | "svg" | "xml" => {
                    Syntax { line: &[], blocks: &[("<!--", "-->")], quotes: &[], ..HASH }
                }
                "svelte" | "vue" => Syntax { blocks: &[C_BLOCK, ("<!--", "-->")], ..C },
                _ => return None,
            },
        )
    }

    pub fn comments(self, code: &str) -> Vec<Range<usize>> {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(rest) = code.as_bytes().get(at..).filter(|it| !it.is_empty()) {
            let comment =
                rest[0].is_ascii_punctuation().then(|| self.comment_length(rest)).flatten();
            found.extend(comment.map(|length| at..at + length));
            at += comment.unwrap_or_else(|| self.literal_length(rest));
        }
        found
    }

    fn comment_length(self, text: &[u8]) -> Option<usize> {
        let opens = |opener: &str| text.starts_with(opener.as_bytes());
        let Some((opener, closer)) = self.blocks.iter().find(|(opener, _)| opens(opener)) else {
            let to_line_end = || memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            return self.line.iter().any(|it| opens(it)).then(to_line_end);
        };
        let (mut at, mut depth) = (opener.len(), 1);
        while depth > 0 && at < text.len() {
            (at, depth) = match &text[at..] {
                rest if rest.starts_with(closer.as_bytes()) => (at + closer.len(), depth - 1),
                rest if self.is_rust && rest.starts_with(opener.as_bytes()) => {
                    (at + opener.len(), depth + 1)
                }
                _ => (at + 1, depth),
            };
        }
        Some(at)
    }

    /// The length of the literal that starts here, or else 1.
    fn literal_length(self, text: &[u8]) -> usize {
        match text {
            [b'\'', b'"', b'\'', ..] | [b'\'', b'\\', b'"', ..] if self.is_rust => return 3,
            [b'r', b'"' | b'#', ..] if self.is_rust => return raw_string_length(text),
            _ => {}
        }
        let Some(quote) = self.quotes.iter().find(|it| text.starts_with(it.as_bytes())) else {
            return 1;
        };
        let spans_lines = self.is_rust || !matches!(*quote, "\"" | "'");
        let mut at = quote.len();
        while let Some(rest @ [byte, ..]) = text.get(at..) {
            match byte {
                _ if rest.starts_with(quote.as_bytes()) => return at + quote.len(),
                b'\n' if !spans_lines => break,
                b'\\' => at += 2,
                _ => at += 1,
            }
        }
        // An apostrophe that nothing closes opens no literal, and must not hide what follows it.
        if *quote == "'" { 1 } else { at }
    }
}

fn raw_string_length(text: &[u8]) -> usize {
    let hashes = text[1..].iter().take_while(|&&byte| byte == b'#').count();
    let Some((b'"', inside)) = text[1 + hashes..].split_first() else { return 1 + hashes };
    let closing = [&b"\""[..], &text[1..=hashes]].concat();
    memchr::memmem::find(inside, &closing).map_or(text.len(), |at| 2 + hashes + at + closing.len())
}

#[cfg(test)]
mod tests {
    use super::Syntax;

    #[test]
    fn literals_hide_what_looks_like_a_comment() {
        for (path, code, expected) in [
            (
                "a.rs",
                r##"f("\" // a", '"', r#"" /* b */"#); /* c /* d */ é */ &'a x // e"##,
                &["/* c /* d */ é */", "// e"][..],
            ),
            ("a.ts", "f('//', `\n//`); /* a /* b */ #c // d\r\n", &["/* a /* b */", "// d"]),
            ("a.py", "'''a''' + \"#\" // 2 # b", &["'''a'''", "# b"]),
            ("a.yml", "key: it's # a\n", &["# a"]),
            ("a.SQL", "select '--' -- a", &["-- a"]),
        ] {
            let found = Syntax::of(path).comments(code).into_iter().map(|range| &code[range]);
            assert_eq!(found.collect::<Vec<_>>(), expected, "{path}");
        }
    }
}
