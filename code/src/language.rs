//! The table of languages.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use tree_sitter::{ParseOptions, ParseState, Parser, Query, Tree};

pub struct Language {
    pub name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    /// The captures that it may use are listed in `captures.rs`.
    source: &'static str,
    pub(crate) privacy: Privacy,
    query: OnceLock<Query>,
}

/// What makes a definition private.
#[derive(Clone, Copy)]
pub(crate) enum Privacy {
    Without(&'static str),
    /// The word `private`, or a name that starts with `_` or `#`.
    Marked,
    LowerCase,
}

const TYPESCRIPT: &str = include_str!("../queries/typescript.scm");
const CPP: &str = concat!(include_str!("../queries/c.scm"), include_str!("../queries/cpp.scm"));

#[rustfmt::skip]
static LANGUAGES: [Language; 9] = [
    row("Rust", &["rs"], || tree_sitter_rust::LANGUAGE.into(), include_str!("../queries/rust.scm"), Privacy::Without("pub")),
    row("Python", &["py", "pyi"], || tree_sitter_python::LANGUAGE.into(), include_str!("../queries/python.scm"), Privacy::Marked),
    row("TypeScript", &["ts", "mts", "cts"], || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), TYPESCRIPT, Privacy::Marked),
    // TSX holds all of JavaScript.
    row("JavaScript", &["js", "mjs", "cjs", "jsx", "tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into(), TYPESCRIPT, Privacy::Marked),
    row("Go", &["go"], || tree_sitter_go::LANGUAGE.into(), include_str!("../queries/go.scm"), Privacy::LowerCase),
    row("Java", &["java"], || tree_sitter_java::LANGUAGE.into(), include_str!("../queries/java.scm"), Privacy::Without("public")),
    row("C#", &["cs"], || tree_sitter_c_sharp::LANGUAGE.into(), include_str!("../queries/c_sharp.scm"), Privacy::Without("public")),
    row("C", &["c"], || tree_sitter_c::LANGUAGE.into(), include_str!("../queries/c.scm"), Privacy::Marked),
    row("C++", &["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"], || tree_sitter_cpp::LANGUAGE.into(), CPP, Privacy::Marked),
];

const fn row(
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    source: &'static str,
    privacy: Privacy,
) -> Language {
    Language { name, extensions, grammar, source, privacy, query: OnceLock::new() }
}

impl Language {
    pub fn of(path: &str) -> Option<&'static Language> {
        let extension = path.rsplit_once('.')?.1;
        LANGUAGES
            .iter()
            .find(|it| it.extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)))
    }

    /// Compiled on first use, since that takes longer than to parse most files.
    pub(crate) fn query(&self) -> &Query {
        self.query
            .get_or_init(|| Query::new(&(self.grammar)(), self.source).expect("a test reads it"))
    }

    /// Starts to compile its query on another thread, for a caller that has other work to do first.
    pub fn prepare(&'static self) {
        if self.query.get().is_none() {
            std::thread::spawn(|| _ = self.query());
        }
    }

    /// Recovery from errors can take very long. Steps are counted, not time, so that the answer is
    /// the same on every machine.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).expect("the grammars fit the library");
        let mut steps = 0..1000 + text.len() / 20;
        let mut go_on = |_: &ParseState| match steps.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut go_on);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}
