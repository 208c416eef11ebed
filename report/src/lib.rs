//! Answers as text and as JSON. The wire formats live here, so that a rename inside the queries
//! breaks no script.

pub mod capture;
pub mod check;
mod code;
mod compat;
pub mod coverage;
pub mod derived;
pub mod drift;
pub mod edges;
pub mod explain;
pub mod fix;
pub mod generated;
pub mod graph;
pub mod guard;
pub mod impact;
pub mod infer;
pub mod init;
pub mod kinds;
pub mod lookup;
pub mod neighbors;
pub mod new;
pub mod orient;
pub mod plan;
mod pointer;
pub mod probe_plan;
pub mod probe_run;
pub mod prove;
pub mod raw_json;
pub mod route;
pub mod rule;
pub mod run;
pub mod select;
pub mod shadow;
pub mod snippet;
pub mod sweep;
pub mod tasks;
pub mod transcript;
pub mod verify;

use std::fmt::Display;

use anstyle::Style;
use headwater_engine::Fault;
use serde::Serialize;
use serde_json::{Value, json};

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// Applies styles, or leaves text plain.
#[derive(Clone, Copy)]
pub struct Palette {
    is_colored: bool,
}

impl Palette {
    pub fn new(is_colored: bool) -> Palette {
        Palette { is_colored }
    }

    fn paint(self, style: Style, text: impl Display) -> String {
        if self.is_colored { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// One JSON value on one line.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports have only text keys") + "\n"
}

/// The JSON of a report whose format is still at its first version.
pub fn versioned(members: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: &'static str,
        #[serde(flatten)]
        members: T,
    }
    json(&Versioned { version: "1.0", members })
}

pub fn faults(faults: &[Fault]) -> Value {
    let value = |Fault { path, span, message, remedy, .. }: &Fault| json!({"path": path, "line": span.line, "message": message, "remedy": remedy});
    faults.iter().map(value).collect()
}

/// The hosts of coding agents cut what a hook says at about 10 KB.
const HOOK_BYTES: usize = 8000;

/// The whole lines of a text that fit into so many bytes, and then where to find the rest.
pub fn bounded(mut text: String, max_bytes: usize, rest: &str) -> String {
    if text.len() > max_bytes {
        let notice = format!("The rest is left out. {rest}.\n");
        let room = text.floor_char_boundary(max_bytes.saturating_sub(notice.len() + 1));
        text.truncate(text[..room].rfind('\n').unwrap_or(room));
        text.extend(["\n", &notice]);
    }
    text
}

/// A user's text for one line of a report, where it must not start a line or steer the terminal.
pub fn one_line(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

/// Each item as [`one_line`], with a line end.
pub fn one_per_line(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|it| one_line(it.as_ref()) + "\n").collect()
}

/// A title, one indented line for each item, and a blank line. Nothing, if there is no item.
pub fn listing(title: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let line = |item: &dyn Display| format!("  {}\n", one_line(&item.to_string()));
    let lines: String = items.into_iter().map(|it| line(&it)).collect();
    if lines.is_empty() { lines } else { format!("{title}\n{lines}\n") }
}

/// The last line of a list that was cut short.
fn and_more(all: usize, shown: usize) -> Option<String> {
    (all > shown).then(|| format!("  and {} more\n", all - shown))
}

/// The least width of a label in [`facts`].
const LABEL_WIDTH: usize = 14;

/// One line for each label that has a value.
fn facts<const N: usize>(
    facts: [(&str, Option<String>); N],
    palette: Palette,
) -> impl Iterator<Item = String> {
    facts.into_iter().filter_map(move |(label, value)| {
        Some(fact(label, LABEL_WIDTH, &value.filter(|it| !it.is_empty())?, palette))
    })
}

fn fact(label: &str, width: usize, value: &str, palette: Palette) -> String {
    let label = palette.paint(FAINT, format!("{:width$}", one_line(label)));
    format!("  {label}  {}", one_line(value))
}

/// A count with its noun: `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
