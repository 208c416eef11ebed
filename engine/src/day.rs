//! Dates.

use jiff::civil::Date;

/// How the snapshot holds a date.
#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[rkyv(remote = Date)]
pub struct StoredDay(#[rkyv(getter = parts)] (i16, i8, i8));

fn parts(day: &Date) -> (i16, i8, i8) {
    (day.year(), day.month(), day.day())
}

impl From<StoredDay> for Date {
    fn from(StoredDay((year, month, day)): StoredDay) -> Date {
        jiff::civil::date(year, month, day)
    }
}

/// Exactly `YYYY-MM-DD`. The parser alone would also take `20260301`, or a day with a time.
pub fn parse_day(text: &str) -> Option<Date> {
    text.parse().ok().filter(|date: &Date| date.to_string() == text)
}

/// The day in any spelling that has one reading, whatever time and offset follow it. `01/04/2025`
/// has two.
pub fn read_day(text: &str) -> Option<Date> {
    const FORMATS: [&str; 9] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%B %d, %Y",
        "%b %d, %Y",
        "%B %d %Y",
        "%b %d %Y",
        "%d %B %Y",
        "%d %b %Y",
    ];
    let text = text.trim().trim_end_matches('.');
    let before_time = |colon: usize| {
        text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['T', 't', ' '])
    };
    let day = text.find(':').map_or(Some(text), before_time)?.trim_end_matches([' ', ',']);
    FORMATS
        .iter()
        .find_map(|format| Date::strptime(format, day).ok().filter(|it| it.year() >= 1000))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_day_is_read_if_it_has_one_reading() {
        let read = |text| super::read_day(text).map(|it| it.to_string());
        for text in [
            "2025-01-04",
            "2025-1-4",
            "2025/01/04",
            "2025-01-04T23:30:00-08:00",
            "2025-01-04 9:05",
            "Jan 4, 2025",
            "4 January 2025",
        ] {
            assert_eq!(read(text).as_deref(), Some("2025-01-04"), "{text}");
        }
        for text in ["01/04/2025", "04-01-25", "2025-02-30", "2025-01-04 or so"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
