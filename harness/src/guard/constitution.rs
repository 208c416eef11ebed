//! The constitution is read on every turn, so it has to stay short.

use headwater_engine::{Fault, Source, Span};
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::record::{Form, Record};
use crate::config::Constitution;

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let Some(Constitution { path, rules, bytes }) = &cx.config.constitution else {
        return Ok(Vec::new());
    };
    let text = Source::at(cx.db, path).text(cx.db).map_err(|it| it.fault().in_file(path))?;
    let items =
        Record::parse(text).blocks.into_iter().filter(|it| it.form == Form::Item { depth: 1 });
    let sizes = [
        ("rules", items.count(), *rules as usize),
        ("bytes", text.replace('\r', "").len(), *bytes as usize),
    ];
    let finding = |(unit, size, limit)| {
        let (message, remedy) = match size {
            0 => (format!("the constitution has no {unit}"), "write its rules as a list"),
            _ => (
                format!("the constitution has {size} {unit}, and may have {limit}"),
                "turn a rule into a check, or move it to the overview that it concerns",
            ),
        };
        Finding::new(Rule::GuardMap, path, Span::WHOLE_FILE, message, remedy)
    };
    Ok(sizes.into_iter().filter(|it| it.1 == 0 || it.1 > it.2).map(finding).collect())
}
