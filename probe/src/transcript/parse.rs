//! Reads the two blocks of a transcript. Its prose is for people.

use std::ops::Range;

use headwater_engine::yaml::{self, Node};
use headwater_engine::{Fault, Lines, suggest, without_bom};
use pulldown_cmark::{
    CodeBlockKind, Event as Markdown, HeadingLevel, Options, Parser, Tag, TagEnd,
};

use super::{Artifact, Call, Event, Identity, Transcript};
use crate::config::{Arm, Tier};
use crate::recorded::{HEADING, Recorded};

const IDENTITY: [&str; 12] = [
    "model",
    "served_version",
    "tree",
    "lock",
    "selection",
    "read_set",
    "seed",
    "harness",
    "tier",
    "arm",
    "at",
    "cost_cents",
];

impl Transcript {
    /// Reads a whole Markdown file, or says why it is refused.
    pub fn parse(text: &str) -> Result<Transcript, Fault> {
        let text = without_bom(text);
        let lines = Lines::new(text);
        let block = |heading| yaml::parse_part(&lines, fence_under(&lines, heading)?);
        let identity = identity(&block("Run identity")?)?;
        let events = block("Events")?;
        let events = events.list().ok_or_else(|| {
            Fault::new("the events are no list", "write a list, or `[]` for none").at(events.span)
        })?;
        let recorded = Recorded::parse(text).transpose().map_err(|error| {
            Fault::new(
                format!("the block under `## {HEADING}` is damaged: {error}"),
                "restore it from git",
            )
        })?;
        Ok(Transcript {
            identity,
            events: events.iter().map(event).collect::<Result<_, _>>()?,
            recorded,
        })
    }
}

/// The lines inside the first YAML fence of a section.
fn fence_under(lines: &Lines<'_>, heading: &str) -> Result<Range<usize>, Fault> {
    let text = lines.source();
    let mut events =
        Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    let mut is_inside = false;
    while let Some((event, range)) = events.next() {
        match event {
            Markdown::Start(Tag::Heading { level, .. }) if level <= HeadingLevel::H2 => {
                let title: String = (events.by_ref().map(|(it, _)| it))
                    .take_while(|it| !matches!(it, Markdown::End(TagEnd::Heading(_))))
                    .filter_map(|it| match it {
                        Markdown::Text(text) => Some(text.into_string()),
                        _ => None,
                    })
                    .collect();
                is_inside = title.trim().eq_ignore_ascii_case(heading);
            }
            Markdown::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if is_inside && is_yaml(&info) =>
            {
                let block = text[range.clone()].trim_end();
                let newlines = block.find('\n').zip(block.rfind('\n'));
                let closed = newlines.filter(|(_, last)| {
                    ["```", "~~~"].iter().any(|it| block[*last..].trim_start().starts_with(it))
                });
                // A file that was cut short may still be YAML, with sessions missing.
                let (first, last) = closed.ok_or_else(|| {
                    let message = format!("the block under `## {heading}` is never closed");
                    Fault::new(message, "restore the end of the file").at(lines.span(range.clone()))
                })?;
                return Ok(range.start + first + 1..range.start + last + 1);
            }
            _ => {}
        }
    }
    let message = format!("there is no `yaml` block under `## {heading}`");
    Err(Fault::new(message, "name a file that a recorder wrote"))
}

fn is_yaml(info: &str) -> bool {
    let language = info.split_whitespace().next().unwrap_or_default();
    ["yaml", "yml"].iter().any(|it| it.eq_ignore_ascii_case(language))
}

fn identity(node: &Node) -> Result<Identity, Fault> {
    closed(node, "the run identity", &IDENTITY)?;
    if let Some(key) = IDENTITY.iter().find(|it| node.get(it).is_none()) {
        return Err(Fault::new(format!("the run identity has no `{key}`"), "add it").at(node.span));
    }
    let refuse = |key, what: &str, remedy: String| {
        let value = node.get(key).unwrap_or(node);
        let message = format!("`{}` is no {what}", value.scalar().unwrap_or_default());
        Fault::new(message, remedy).at(value.span)
    };
    let (tier, arm) = (text(node, "tier")?, text(node, "arm")?);
    if tier.parse::<Tier>().is_err() {
        return Err(refuse(
            "tier",
            "tier",
            suggest::one_of(&tier, Tier::ALL.iter().map(|it| it.name())),
        ));
    }
    if arm.parse::<Arm>().is_err() {
        return Err(refuse("arm", "arm", suggest::one_of(&arm, Arm::NAMES.iter().copied())));
    }
    let cost_cents = text(node, "cost_cents")?.parse().map_err(|_| {
        refuse("cost_cents", "whole number of cents", "round the cost up".to_owned())
    })?;
    Ok(Identity {
        model: text(node, "model")?,
        served_version: text(node, "served_version")?,
        tree: text(node, "tree")?,
        lock: text(node, "lock")?,
        selection: text(node, "selection")?,
        read_set: text(node, "read_set")?,
        seed: text(node, "seed")?,
        harness: text(node, "harness")?,
        tier,
        arm,
        at: text(node, "at")?,
        cost_cents,
    })
}

fn event(node: &Node) -> Result<Event, Fault> {
    if node.map().is_none() {
        return Ok(Event::default());
    }
    closed(node, "an event", &["probe", "session", "calls", "produced", "answer"])?;
    let answer = |it: &Node| (!it.is_null()).then(|| scalar(it, "answer")).transpose();
    Ok(Event {
        probe: text(node, "probe")?,
        session: text(node, "session")?,
        calls: list(node, "calls", call)?,
        produced: list(node, "produced", artifact)?,
        answer: node.get("answer").map(answer).transpose()?,
    })
}

fn call(node: &Node) -> Result<Call, Fault> {
    closed(node, "a call", &["tool", "argument", "result"])?;
    Ok(Call {
        tool: text(node, "tool")?,
        argument: text(node, "argument")?,
        result: text(node, "result")?,
    })
}

fn artifact(node: &Node) -> Result<Artifact, Fault> {
    closed(node, "an artifact", &["path", "result", "cites", "findings"])?;
    Ok(Artifact {
        path: text(node, "path")?,
        result: text(node, "result")?,
        cites: list(node, "cites", |it| scalar(it, "cites"))?,
        findings: list(node, "findings", |it| scalar(it, "findings"))?,
    })
}

fn closed(node: &Node, what: &str, keys: &[&str]) -> Result<(), Fault> {
    let remedy = || format!("write a mapping whose keys are {}", suggest::alternatives(keys));
    let members = node.map().ok_or_else(|| {
        Fault::new(format!("{what} is {}", node.describe()), remedy()).at(node.span)
    })?;
    match members.iter().find(|it| !keys.contains(&&*it.key)) {
        Some(it) => {
            Err(Fault::new(format!("`{}` is no key of {what}", it.key), remedy()).at(it.key_span))
        }
        None => Ok(()),
    }
}

/// Empty if the key is missing.
fn text(node: &Node, key: &str) -> Result<String, Fault> {
    node.get(key).filter(|it| !it.is_null()).map_or(Ok(String::new()), |it| scalar(it, key))
}

fn scalar(node: &Node, key: &str) -> Result<String, Fault> {
    node.scalar().map(str::to_owned).ok_or_else(|| {
        let message = format!("`{key}` is {}", node.describe());
        Fault::new(message, "write a single value, in quotes").at(node.span)
    })
}

/// A null counts as a missing key, because an empty list would be the reading that passes.
fn list<T>(
    node: &Node,
    key: &str,
    item: impl Fn(&Node) -> Result<T, Fault>,
) -> Result<Option<Vec<T>>, Fault> {
    let Some(value) = node.get(key).filter(|it| !it.is_null()) else { return Ok(None) };
    let items = value.list().ok_or_else(|| {
        let message = format!("`{key}` is {}", value.describe());
        Fault::new(message, "write a list, or leave the key out if nothing watched").at(value.span)
    })?;
    items.iter().map(item).collect::<Result<_, _>>().map(Some)
}
