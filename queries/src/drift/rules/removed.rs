//! The passage names what was removed or renamed.

use std::cell::OnceCell;

use headwater_code::{Definition, Kind};
use headwater_engine::mentions::{Form, Mention, Place, Role, Vocabulary, is_distinctive};
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase};

use super::{Rule, describe};
use crate::drift::binding::{Binding, Index, bind, without_prefix};
use crate::drift::codebase::Codebase;
use crate::drift::delta::Removal;
use crate::drift::model::{Cause, Reason};
use crate::drift::page::{Page, has_word};
use crate::drift::renames::{self, Rename};

pub(super) struct Removed<'a, 'db> {
    codebase: &'a Codebase<'db>,
    entries: Vec<Entry<'db>>,
    index: Index<usize>,
}

/// The costly facts are computed only once a page names the definition.
struct Entry<'db> {
    removal: Removal<'db>,
    is_lacking: OnceCell<bool>,
    rename: OnceCell<Option<Rename<'db>>>,
}

impl<'a, 'db> Removed<'a, 'db> {
    pub(super) fn new(codebase: &'a Codebase<'db>, removals: Vec<Removal<'db>>) -> Self {
        let index = Index::new(removals.iter().map(|it| it.old.definition.name.as_str()).zip(0..));
        let entry =
            |removal| Entry { removal, is_lacking: OnceCell::new(), rename: OnceCell::new() };
        Removed { codebase, entries: removals.into_iter().map(entry).collect(), index }
    }

    fn is_gone(&self, entry: &Entry<'db>, mention: &Mention, binding: Binding) -> bool {
        let old = entry.removal.old.definition;
        let is_lacking =
            || entry.removal.is_plain && *entry.is_lacking.get_or_init(|| self.is_lacking(old));
        let is_unused = || {
            !self.codebase.uses(&old.name)
                && !self.codebase.uses(&mention.name)
                && without_prefix(&mention.name).is_none_or(|it| !self.has_field(it))
                && !self.is_respelled(entry, mention)
        };
        // Nothing breaks if code stops spelling out a string, so a library may be reading it now.
        let is_declared = matches!(old.kind, Kind::Type | Kind::Function | Kind::Value)
            && mention.name == old.name;
        let is_borrowed = || match old.kind {
            Kind::Flag => ["--help", "--version"].contains(&&*old.name),
            Kind::Variable
                if self
                    .codebase
                    .is_borrowed_variable(&old.name, entry.removal.old.version.path()) =>
            {
                true
            }
            _ => {
                (!is_declared || entry.removal.commit.is_some())
                    && entry.removal.arrivals.is_empty()
                    && self.codebase.is_exercised(&mention.name)
            }
        };
        match binding {
            _ if old.kind == Kind::Script => is_lacking(),
            Binding::ByOwner if old.kind == Kind::Parameter && !is_distinctive(&old.name) => {
                is_lacking()
            }
            Binding::ByOwner => is_lacking() || is_unused(),
            // Over years, what an example calls on a variable may be any library's.
            Binding::ByName
                if entry.removal.commit.is_some()
                    && mention.place == Place::Example
                    && !mention.owner.is_empty()
                    && mention.origin.is_empty()
                    && old.kind != Kind::Flag =>
            {
                false
            }
            Binding::ByName => is_unused() && !is_borrowed(),
            Binding::Weak => false,
        }
    }

    fn has_field(&self, name: &str) -> bool {
        self.codebase
            .definitions_near(name)
            .any(|(_, it)| it.name == name && it.kind == Kind::Value && !it.owner.is_empty())
    }

    /// A field that went from `max_retries` to `maxRetries` is still the setting `max-retries`.
    fn is_respelled(&self, entry: &Entry<'db>, mention: &Mention) -> bool {
        let fold = headwater_code::words::fold;
        let name = &entry.removal.old.definition.name;
        mention.name != *name
            && entry.removal.arrivals.iter().any(|it| fold(&it.definition.name) == fold(name))
    }

    /// Whether its owner lacks it, though something else may have its name.
    fn is_lacking(&self, old: &Definition) -> bool {
        let is_alike = |it: &Definition| {
            it.kind == old.kind && it.name == old.name && it.owner_name() == old.owner_name()
        };
        match old.kind {
            Kind::Script => !self.codebase.definitions_near(&old.name).any(|it| is_alike(it.1)),
            Kind::Parameter if !old.is_private => {
                !self.codebase.definitions_near(old.owner_name()).any(|it| is_alike(it.1))
            }
            // What is not marked public may come from a trait or a macro now.
            Kind::Function if old.is_private => false,
            Kind::Function | Kind::Value | Kind::Type => {
                self.codebase.lacks_member(old.owner_name(), old)
            }
            _ => false,
        }
    }

    fn judge(&self, page: &Page<'_>, mention: &Mention, entry: &Entry<'db>) -> Option<Reason> {
        let Removal { old, commit, .. } = &entry.removal;
        let binding = bind(self.codebase, page.facts, mention, old.definition, old.version.path())?;
        if !self.is_gone(entry, mention, binding) {
            return None;
        }
        let rename = entry.rename.get_or_init(|| renames::find(&entry.removal)).as_ref();
        let (what, text) = (describe(old.definition), page.text_of(mention.passage));
        let mut reason = match rename.map(|it| &it.new.definition.name) {
            // It tells of both names.
            Some(new)
                if page.form_of(mention.passage) != Form::Example
                    && has_word(text, new)
                    && has_word(text, "renamed") =>
            {
                return None;
            }
            Some(new) => {
                page.reason(Cause::Renamed, mention, format!("{what} was renamed to `{new}`"))
            }
            None if matches!(old.definition.kind, Kind::Literal | Kind::Item) => {
                page.reason(Cause::Unused, mention, format!("the code no longer has {what}"))
            }
            None => page.reason(Cause::Removed, mention, format!("{what} was removed")),
        };
        // It may only be the name of what callers pass by position.
        if old.definition.kind == Kind::Parameter
            && !matches!(mention.role, Role::Argument | Role::Key)
            && rename.is_some()
            && !old.version.path().ends_with(".py")
        {
            reason.cause = Cause::Signature;
        }
        let certain = rename.filter(|it| it.is_certain);
        reason.replacement = certain
            .and_then(|it| respell(&mention.name, &old.definition.name, &it.new.definition.name));
        Some(Reason {
            old: Some(old.code()),
            new: rename.map(|it| it.new.code()),
            commit: commit.clone(),
            ..reason
        })
    }
}

impl Rule for Removed<'_, '_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.entries.iter().any(|it| words.may_have(&it.removal.old.definition.name))
    }

    fn apply(&self, page: &mut Page<'_>) {
        for mention in &page.facts.mentions {
            let mut reasons: Vec<_> = self
                .index
                .get(mention)
                .filter_map(|&it| self.judge(page, mention, &self.entries[it]))
                .collect();
            reasons.sort_by_key(|it| it.cause);
            let is_ambiguous = reasons
                .iter()
                .any(|it| it.replacement.is_some() && it.replacement != reasons[0].replacement);
            if let Some(mut reason) = reasons.into_iter().next() {
                reason.replacement.take_if(|_| is_ambiguous);
                page.report_over(mention.passage, page.end_of_section(mention.passage), reason);
            }
        }
    }
}

/// The new name in the case in which the page wrote the old one.
fn respell(written: &str, old: &str, new: &str) -> Option<String> {
    let cases: [fn(&str) -> String; 5] = [
        str::to_owned,
        str::to_kebab_case,
        str::to_snake_case,
        str::to_lower_camel_case,
        str::to_shouty_snake_case,
    ];
    cases.iter().find_map(|case| Some(written.strip_suffix(&case(old))?.to_owned() + &case(new)))
}
