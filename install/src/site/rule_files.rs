//! A host's place under `rule_files` in the settings, and the files that follow from it.

use headwater_engine::yaml::{self, Node};
use headwater_engine::{Change, Fault};
use headwater_queries::SETTINGS_PATH as PATH;
use headwater_queries::generate::plan_rule_files;

use super::Site;
use super::block::{Markers, line_end};
use crate::piece::Piece;
use crate::receipt::place;

/// Written once. After that only the hosts are ours, so a raised budget stays.
const SECTION: &str = "rule_files:\n  hosts: []\n  budget:\n    file: 2000\n    total: 16000";

impl Site<'_> {
    pub(super) fn put_rule_host(&mut self, host: &str, is_ours: bool) -> Result<(), Fault> {
        let tree = self.read(PATH)?.map(|it| parse(&it)).transpose()?;
        if tree.is_none_or(|it| it.get("rule_files").is_none()) {
            self.put(&Piece::block(PATH, SECTION), false)?;
        }
        let mut text = self.read(PATH)?.unwrap_or_default();
        let list = hosts(&text)?.ok_or_else(|| by_hand(host))?;
        if list.one_or_many().iter().any(|it| it.scalar() == Some(host)) {
            self.found.extend((!is_ours).then(|| (place(PATH, &[host.into()]), String::new())));
            return Ok(());
        }
        let start = list.span.range().start;
        match list.one_or_many().last().map(|it| it.span.range()) {
            None => text.insert_str(start + 1, host),
            Some(last) if text[start..].starts_with('[') => {
                text.insert_str(last.end, &format!(", {host}"))
            }
            Some(last) => {
                let dash = text[..last.start].rsplit('\n').next().unwrap_or_default();
                let end = last.end + text[last.end..].lines().next().map_or(0, str::len);
                text.insert_str(end, &format!("{}{dash}{host}", line_end(&text)));
            }
        }
        self.write_settings(text, host, true)
    }

    pub(super) fn take_rule_host(&mut self, host: &str) -> Result<(), Fault> {
        let mut text = self.read(PATH)?.unwrap_or_default();
        let is_theirs = self.found.remove(&place(PATH, &[host.into()])).is_some();
        let Some(list) = hosts(&text)?.filter(|_| !is_theirs) else { return Ok(()) };
        let items = list.one_or_many();
        let Some(index) = items.iter().position(|it| it.scalar() == Some(host)) else {
            return Ok(());
        };
        let span = |index: usize| items[index].span.range();
        let gap = match index {
            0 if items.len() == 1 => span(0),
            0 => span(0).start..span(1).start,
            _ if text[list.span.range()].starts_with('[') => span(index - 1).end..span(index).end,
            _ => {
                let above = text[..span(index).start].rsplit_once('\n').map_or("", |it| it.0);
                above.trim_end_matches('\r').len()..span(index).end
            }
        };
        text.replace_range(gap, "");
        // The section goes with its last host, unless the user has changed a value or added one.
        let words = text.replace(['{', '}', ','], "");
        if items.len() == 1 && Markers::new(PATH, "").put(&words, SECTION, None)? == words {
            return self.take(&Piece::block(PATH, ""));
        }
        self.write_settings(text, host, false)
    }

    /// Writes an edit only if it reads back as it was meant.
    fn write_settings(&mut self, text: String, host: &str, is_listed: bool) -> Result<(), Fault> {
        let lists = |list: Node| list.one_or_many().iter().any(|it| it.scalar() == Some(host));
        if hosts(&text).ok().flatten().map(lists) != Some(is_listed) {
            return Err(by_hand(host));
        }
        self.write(PATH, Some(text))
    }

    /// Plans the rule files that the planned settings call for.
    pub(crate) fn generate_rule_files(&mut self) -> Result<(), Fault> {
        // A broken lock must not stand in the way of `uninstall` or `doctor`.
        let Ok(mut db) = self.preview() else { return Ok(()) };
        let settings = self.read(PATH)?.unwrap_or("version: 1\n".into());
        db.apply([Change::Buffer(PATH.into(), Some(settings))])?;
        self.adopt(&db.answer(plan_rule_files)?.plan);
        Ok(())
    }
}

fn parse(text: &str) -> Result<Node, Fault> {
    yaml::parse(text).map_err(|it| it.in_file(PATH))
}

fn hosts(text: &str) -> Result<Option<Node>, Fault> {
    let tree = parse(text)?;
    let hosts = tree.get("rule_files").and_then(|it| it.get("hosts"));
    Ok(hosts.filter(|it| it.list().is_some()).cloned())
}

fn by_hand(host: &str) -> Fault {
    let message = format!("cannot edit `{host}` in `rule_files.hosts`, so nothing was written");
    Fault::new(message, "write that key as a list in brackets, such as `hosts: []`").in_file(PATH)
}
