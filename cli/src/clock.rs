//! The date that a verb takes for today.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::flags::parse_date;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Clock {
    /// Take this for today's date [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    now: Option<Date>,
}

impl Clock {
    pub(crate) fn today(self) -> Date {
        self.now.unwrap_or_else(today)
    }

    /// The last day on which new adoption tasks hold, unless they are told.
    pub(crate) fn end_of_adoption(self) -> Date {
        self.today().saturating_add(90.days())
    }
}

/// Today, in UTC.
pub(crate) fn today() -> Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}
