//! The values that several verbs take.

use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use headwater_engine::parse_day;
use jiff::civil::Date;

/// Reads a value of a library's enum, which cannot derive `ValueEnum`.
pub(crate) fn one_of<T: Copy + Send + Sync, V: Into<PossibleValue> + 'static>(
    all: &'static [T],
    describe: fn(T) -> V,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&it| describe(it))).map(move |name| {
        let is_named = |it: &T| describe(*it).into().get_name() == name;
        all.iter().copied().find(is_named).expect("clap lets only a listed name through")
    })
}

/// Reads the value of a date flag.
pub(crate) fn parse_date(text: &str) -> Result<Date, String> {
    parse_day(text).ok_or_else(|| "write a day of the calendar as YYYY-MM-DD".to_owned())
}

pub(crate) fn parse_count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a whole number from 1 up")
}

/// An empty path comes from a variable that is not set, and would mean the working directory.
pub(crate) fn parse_path(text: &str) -> Result<Utf8PathBuf, &'static str> {
    if text.is_empty() { Err("the path is empty") } else { Ok(text.into()) }
}

/// Reads prose, which may start with a hyphen. A lone flag is what follows a text that was left
/// out, as in `--title $EMPTY --dry-run`.
pub(crate) fn parse_prose(text: &str) -> Result<String, &'static str> {
    let is_name = |it: &str| {
        it.starts_with(|c: char| c.is_ascii_lowercase())
            && it.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    match text.split('=').next().and_then(|it| it.strip_prefix("--")).is_some_and(is_name) {
        true => Err("this is a flag, so the text seems to be missing"),
        false => Ok(text.to_owned()),
    }
}

pub(crate) fn parse_owner(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|it| !it.is_empty()).ok_or("name a person or a team")
}

// A doc comment here would become the help of each verb that has these flags.
#[derive(clap::Args)]
pub(crate) struct TextOrJson {
    /// The form of the report
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl TextOrJson {
    pub(crate) fn is_json(&self) -> bool {
        self.json || self.format == "json"
    }
}
