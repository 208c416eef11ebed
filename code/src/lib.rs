//! What a source file defines, as a pure function of its text.
//!
//! A language is a query file in `queries/` and a row in `language.rs`. This crate knows nothing of
//! repositories or documents.

mod captures;
mod declarations;
mod language;
mod literals;
mod model;
mod notes;
mod parameters;
mod parts;
#[cfg(test)]
mod tests;
mod tokens;
pub mod words;

pub use language::Language;
pub use literals::is_variable;
pub use model::{Definition, Facts, Fingerprint, Kind};
pub use parts::parts;
pub use words::Phrase;

use tokens::{Class, Tokens};
use words::Phrases;

/// `None` if the parser gives up, as it does on text that is far from the language.
pub fn read(language: &Language, text: &str) -> Option<Facts> {
    let tree = language.parse(text)?;
    let captures = captures::find(language, &tree, text);
    let tokens = Tokens::new(&tree, text, &captures.tests);
    let mut definitions = declarations::read(language, &captures, &tokens);
    literals::add_strings(&tokens, &mut definitions);

    let (mut prose, mut declared) = (Phrases::default(), Phrases::default());
    let mut names = Vec::new();
    for token in tokens.all() {
        match token.class {
            Class::Comment | Class::Docstring | Class::Text => prose.read(token.text, token.line),
            Class::Word | Class::Number => prose.interrupt(),
            Class::Mark => {}
        }
        if token.is_code() && !captures.bodies.hold(token.start) {
            declared.read(token.text, token.line);
        }
        // A sentence in a string may well speak of what is gone.
        if token.is_code() && token.text.matches(' ').nth(3).is_none() {
            names.extend(words::spellings(token.text).map(words::hash));
        }
    }
    let phrases = [prose.finish(), declared.finish()].concat();
    let facts = Facts::new(definitions, names, phrases);
    let has_errors = tree.root_node().has_error();
    Some(Facts { has_errors, fingerprint: Some(tokens::fingerprint(tokens.all())), ..facts })
}
