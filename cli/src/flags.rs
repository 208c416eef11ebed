//! The flags and values that several verbs take.

use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use headwater_engine::parse_day;
use jiff::ToSpan;
use jiff::civil::Date;

use crate::context;

/// How many documents a route offers, unless it is told.
pub(crate) const BUDGET: NonZeroUsize = NonZeroUsize::new(5).unwrap();

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Clock {
    /// Take this for today's date [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    now: Option<Date>,
}

impl Clock {
    pub(crate) fn today(self) -> Date {
        self.now.unwrap_or_else(context::today)
    }

    /// The last day on which new adoption tasks hold, unless they are told.
    pub(crate) fn end_of_adoption(self) -> Date {
        self.today().saturating_add(90.days())
    }
}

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

/// Reads `name=value`.
pub(crate) fn parse_pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(k, v)| !k.trim().is_empty() && !v.trim().is_empty());
    let (name, value) = pair.ok_or("write a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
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
