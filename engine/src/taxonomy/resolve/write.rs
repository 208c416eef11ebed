//! Writes the lock, and tells whether the one on disk is current.

use super::old_lock::OldLock;
use super::{Resolution, source};
use crate::plan::Plan;
use crate::taxonomy::lock::REBUILD;
use crate::taxonomy::{LOCK_PATH, Lock, canonical};
use crate::yaml::{self, Member, Node};
use crate::{Db, Digest, Fault};

impl Resolution {
    /// Writes the lock unless its content is right already. Returns whether it wrote.
    pub fn write_lock(&self, db: &dyn Db) -> Result<bool, Fault> {
        let Some(text) = self.new_lock(db)? else { return Ok(false) };
        let mut plan = Plan::default();
        plan.change(LOCK_PATH, source::read(db, LOCK_PATH)?, Some(text));
        plan.commit(db.root())?;
        Ok(true)
    }

    /// The text of the lock, unless its content is right already.
    pub(super) fn new_lock(&self, db: &dyn Db) -> Result<Option<String>, Fault> {
        let old = source::read(db, LOCK_PATH)?.as_deref().map(OldLock::parse).transpose()?;
        let text = self.lock_text(old.as_ref());
        Ok(old.is_none_or(|old| old.is_conflicted || !holds(&old, &text)).then_some(text))
    }

    /// Fails if [`Resolution::write_lock`] would write.
    pub fn check_lock(&self, db: &dyn Db) -> Result<(), Fault> {
        let refuse = |message: &str| Fault::new(message, REBUILD).in_file(LOCK_PATH);
        let text = source::read(db, LOCK_PATH)?.ok_or_else(|| refuse("there is no lock"))?;
        let listed = Lock::parse(&text)?.sources;
        let old = OldLock::parse(&text)?;
        if holds(&old, &self.lock_text(Some(&old))) {
            return Ok(());
        }
        let changed =
            (self.applied.iter().map(|span| self.sources.holding(*span))).find(|source| {
                !listed.iter().any(|it| it.path == source.path && it.matches(&source.text))
            });
        Err(match changed {
            Some(source) => refuse(&format!("the lock is out of date with `{}`", source.path)),
            None => refuse("the lock is not what its sources resolve to"),
        })
    }

    fn lock_text(&self, old: Option<&OldLock>) -> String {
        let adoption = old.and_then(|old| match old.annotated_adoption() {
            Some(written) => Some(format!("{}\n", written.trim_end_matches(['\r', '\n']))),
            None => Some(block("adoption", old.adoption.as_ref()?)),
        });
        let blocks = [
            ("lock", Some(self.header(old))),
            ("founded", self.founded_block()),
            ("adoption", adoption),
            ("resolved", Some(block("resolved", &self.merged))),
        ];
        let above = |key| old.map(|old| old.lines_above(key)).unwrap_or_default();
        let blocks = blocks.into_iter().filter_map(|(key, text)| Some([text?, above(Some(key))]));
        let text = blocks.map(|[text, above]| above + &text).collect::<String>() + &above(None);
        old.map_or(text.clone(), |old| old.encode_alike(&text))
    }

    fn header(&self, old: Option<&OldLock>) -> String {
        let digest = Digest::of(canonical::text(self.merged.members()));
        let selection = &self.consumer.selection;
        let (package, version) = (bare(&selection.package), bare(&selection.version));
        let mut text = format!(
            "lock:\n  format: 3\n  digest: {digest}\n  rules: 2\n  package: {package}\n  \
             version: {version}\n  sources:\n"
        );
        let listed = old.map(OldLock::sources).unwrap_or_default();
        for source in self.applied.iter().map(|span| self.sources.holding(*span)) {
            // A checkout that only changed the line ends keeps its digest, so the lock stays still.
            let kept = listed.iter().find(|it| it.path == source.path && it.matches(&source.text));
            let digest = kept.map_or(Digest::of(&source.text).to_string(), |it| it.digest.clone());
            text += &format!("    - path: {}\n      digest: {digest}\n", bare(&source.path));
        }
        text
    }

    fn founded_block(&self) -> Option<String> {
        let items = self.founded.iter().map(|it| {
            let source = bare(&self.sources.holding(it.span).path);
            format!("    - source: {source}\n      at: {}\n      founds: {}\n", it.at, it.founds)
        });
        (!self.founded.is_empty()).then(|| format!("founded:\n{}", items.collect::<String>()))
    }
}

/// Whether the old lock has the content of this text, in whatever style and top-level order.
fn holds(old: &OldLock, text: &str) -> bool {
    yaml::parse(text).is_ok_and(|new| {
        let is_kept =
            |it: &Member| old.tree.get(&it.key).is_some_and(|old| canonical::same(old, &it.value));
        new.members().len() == old.tree.members().len() && new.members().iter().all(is_kept)
    })
}

fn block(key: &str, value: &Node) -> String {
    canonical::text(&[Member { key: key.to_owned(), key_span: value.span, value: value.clone() }])
}

/// The format leaves these values unquoted. One that would then read as something else gets quotes.
fn bare(text: &str) -> String {
    if yaml::reads_back(text) { text.to_owned() } else { yaml::quote(text) }
}
