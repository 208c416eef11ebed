//! The fixed block that each stage reports with.

use std::collections::BTreeMap;
use std::str::FromStr;

use headwater_engine::{Fault, suggest, without_bom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Queue,
    Adjudicate,
    Iterate,
    Build,
    Verify,
    Integrate,
}

impl Stage {
    pub const ALL: [Stage; 6] = {
        use Stage::*;
        [Queue, Adjudicate, Iterate, Build, Verify, Integrate]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Stage::Queue => &["QUEUE", "NOTES"],
            Stage::Adjudicate => &["VERDICT", "FOOTPRINT", "DERIVED", "FIXTURE"],
            Stage::Iterate => &["VERDICT", "BRANCH", "PR", "ROUNDS", "UNCHECKED", "EXPLORE"],
            Stage::Build => &["BRANCH", "PR", "FIXTURE", "PUSHED", "EXPLORE"],
            Stage::Verify => &["VERDICT", "COMMIT", "RAN", "FIRED", "UNCHECKED"],
            Stage::Integrate => &["MERGED", "REGENERATED", "LEFT"],
        }
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Stage, String> {
        let named = Stage::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        named.ok_or_else(|| format!("write {}", suggest::alternatives(Stage::ALL.map(Stage::name))))
    }
}

/// A value for each key of its stage.
pub(super) struct Block(BTreeMap<&'static str, String>);

impl Block {
    /// Prose before the first key, fences and emphasis around a key are passed over.
    pub(super) fn parse(stage: Stage, text: &str) -> Result<Block, Fault> {
        let (mut values, mut open) = (BTreeMap::new(), None);
        for line in without_bom(text).lines() {
            let keyed = line.split_once(':').and_then(|(name, value)| {
                let name = name.trim_matches([' ', '\t', '*', '-', '`']);
                let key = stage.keys().iter().find(|it| it.eq_ignore_ascii_case(name))?;
                Some((*key, value.strip_prefix("**").unwrap_or(value)))
            });
            if let Some((key, value)) = keyed {
                if values.insert(key, value.to_owned()).is_some() {
                    return Err(Fault::new(format!("the block has `{key}` twice"), "keep one"));
                }
                open = Some(key);
            } else if let Some(value) = open.and_then(|it| values.get_mut(it))
                && !line.trim_start().starts_with("```")
            {
                value.extend(["\n", line]);
            }
        }
        values.values_mut().for_each(|it| *it = it.trim().to_owned());
        match stage.keys().iter().find(|key| values.get(*key).is_none_or(String::is_empty)) {
            None => Ok(Block(values)),
            Some(key) => Err(Fault::new(
                format!("the {} block says nothing under `{key}`", stage.name()),
                format!(
                    "give each of {} a line, with `none` where that is true",
                    stage.keys().join(", ")
                ),
            )),
        }
    }

    pub(super) fn text(&self, key: &str) -> String {
        self.0[key].clone()
    }

    /// The words of a value, without the punctuation around them.
    pub(super) fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        let words = self.0[key].split(|it: char| it.is_whitespace() || it == ',');
        let bare = words.map(|it| it.trim_matches(['`', '*', '#', '.', ':', '(', ')', '-', '—']));
        bare.filter(|it| !it.is_empty())
    }

    pub(super) fn word(&self, key: &str) -> &str {
        self.words(key).next().unwrap_or_default()
    }
}
