//! Whether a mention means a definition.

use headwater_code::words::fold;
use headwater_code::{Definition, Kind};
use headwater_engine::mentions::{Form, Mention, Mentions, Place, Role, is_distinctive};
use rustc_hash::FxHashMap;

use super::codebase::Codebase;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// The name is a common word, and nothing else ties it to the definition.
    Weak,
    /// It has the name, and may mean anything else of that name too.
    ByName,
    /// It names the owner too, or stands under the owner's heading.
    ByOwner,
}

/// Some things, by the names of their definitions.
pub(super) struct Index<T>(FxHashMap<String, Vec<T>>);

impl<T> Index<T> {
    pub(super) fn new<'a>(items: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        items.into_iter().for_each(|(name, item)| index.entry(fold(name)).or_default().push(item));
        Index(index)
    }

    /// Those that a mention may mean, in any spelling.
    pub(super) fn get<'a>(&'a self, mention: &Mention) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let find = |name: &str| self.0.get(&fold(name));
        find(&mention.name)
            .into_iter()
            .chain(without_prefix(&mention.name).and_then(find))
            .flatten()
    }
}

/// A setting is often a field's name with the product's as a prefix, as in `APP_MAX_RETRIES`.
pub(super) fn without_prefix(name: &str) -> Option<&str> {
    Some(name.split_once('_')?.1).filter(|it| it.contains('_'))
}

pub(super) fn bind(
    codebase: &Codebase<'_>,
    page: &Mentions,
    mention: &Mention,
    definition: &Definition,
    file: &str,
) -> Option<Binding> {
    let is_home = |module: &str| codebase.is_home_of(module, file);
    if !has_name(mention, definition, is_home)
        || is_system_variable(&mention.name)
        || !mention.origin.is_empty() && !is_home(&mention.origin)
    {
        return None;
    }
    let (owner, written) =
        (definition.owner_name(), mention.owner.rsplit('.').next().unwrap_or_default());
    match (definition.kind, mention.role) {
        (Kind::Flag, Role::Flag) => {
            (mention.owner.is_empty() || is_home(&mention.owner)).then_some(Binding::ByName)
        }
        (Kind::Script, Role::Script) => Some(Binding::ByName),
        (Kind::Flag | Kind::Script | Kind::Release | Kind::Minimum, _)
        | (_, Role::Flag | Role::Script | Role::Path) => None,
        (Kind::Parameter | Kind::Value, Role::Argument | Role::Parameter) if written == owner => {
            // In `Other.send(…)`, the function is another type's.
            let receiver =
                mention.owner.rsplit('.').nth(1).filter(|it| it.starts_with(char::is_uppercase));
            receiver
                .is_none_or(|it| definition.owner.split('.').any(|owner| owner == it))
                .then_some(Binding::ByOwner)
        }
        (_, Role::Argument | Role::Parameter) => Some(by_name(mention, definition)),
        (Kind::Parameter, Role::Member) => None,
        _ if written.is_empty() && !owner.is_empty() && is_about(page, mention, definition) => {
            Some(Binding::ByOwner)
        }
        _ if written.is_empty() => Some(by_name(mention, definition)),
        (Kind::Parameter, _) => None,
        _ if fold(written) == fold(owner) => Some(Binding::ByOwner),
        _ if is_home(written) && owner.is_empty() => Some(Binding::ByName),
        // A module has no methods.
        _ if mention.origin.ends_with(written) => None,
        // A variable of unknown type may hold anything that has members.
        _ => (written.starts_with(char::is_lowercase) && !owner.is_empty())
            .then(|| by_name(mention, definition)),
    }
}

/// It keeps its meaning whether or not our code reads it.
fn is_system_variable(name: &str) -> bool {
    const NAMES: [&str; 9] =
        ["HOME", "LANG", "LANGUAGE", "PATH", "PWD", "SHELL", "TERM", "TMPDIR", "LD_LIBRARY_PATH"];
    NAMES.contains(&name) || name.starts_with("LC_")
}

fn has_name(mention: &Mention, definition: &Definition, is_home: impl Fn(&str) -> bool) -> bool {
    let is_setting = definition.kind == Kind::Setting
        || definition.kind == Kind::Value && !definition.owner.is_empty();
    let is_respelled = || {
        let is_prefixed = || {
            without_prefix(&mention.name).is_some_and(|it| fold(it) == fold(&definition.name))
                && mention.name.split('_').next().is_some_and(|it| {
                    is_home(it)
                        || it.chars().all(char::is_uppercase)
                        || mention.role == Role::Key
                        || mention.place == Place::Span
                })
        };
        is_distinctive(&mention.name.replace('-', "_"))
            && fold(&mention.name) == fold(&definition.name)
            || is_prefixed()
    };
    mention.name == definition.name
        || is_setting && !definition.name.starts_with('_') && is_respelled()
}

/// Whether it leads an entry under the owner's heading or, for a parameter, stands by its function.
fn is_about(page: &Mentions, mention: &Mention, definition: &Definition) -> bool {
    let names_owner =
        |passage| page.within(passage).iter().any(|it| it.name == definition.owner_name());
    let is_entry = !matches!(page.passage_of(mention).form, Form::Paragraph | Form::Example);
    let leads = page.within(mention.passage).first().is_some_and(|it| it.start == mention.start);
    let is_under_owner = || page.headings_over(mention.passage).take(2).any(names_owner);
    // Two plain words, such as `count` and `field`, meet in one passage by chance.
    let is_telling = |it: &str| is_distinctive(it) || it.starts_with(char::is_uppercase);
    let is_pair_telling =
        is_telling(&definition.name) || definition.owner.rsplit('.').next().is_some_and(is_telling);
    mention.place == Place::Span
        && (is_entry && leads && is_under_owner()
            || definition.kind == Kind::Parameter
                && is_pair_telling
                && names_owner(mention.passage))
}

fn by_name(mention: &Mention, definition: &Definition) -> Binding {
    let is_declared = matches!(
        definition.kind,
        Kind::Type | Kind::Function | Kind::Value | Kind::Dependency | Kind::Variable
    );
    let is_distinctive = is_distinctive(&mention.name.replace(['-', '.'], "_"));
    let is_telling = match (mention.place, definition.kind) {
        // Products and formats are in camel case too, and code has strings of their names.
        (Place::Prose, kind) => {
            is_distinctive && matches!(kind, Kind::Type | Kind::Function | Kind::Variable)
        }
        (Place::Example, Kind::Literal | Kind::Item | Kind::Dependency) => {
            headwater_engine::mentions::is_distinctive(&mention.name) && mention.role == Role::Key
        }
        (Place::Example, Kind::Parameter) => {
            is_distinctive && matches!(mention.role, Role::Argument | Role::Key)
        }
        (Place::Example, _) => is_distinctive || !mention.origin.is_empty() && is_declared,
        (Place::Span, Kind::Literal) => is_identifier(&mention.name),
        (Place::Span, _) => is_distinctive || is_declared && mention.name.len() > 3,
    };
    if is_telling { Binding::ByName } else { Binding::Weak }
}

/// Strings with dots or capitals and hyphens are file names and headers, which are not ours to remove.
fn is_identifier(name: &str) -> bool {
    !name.contains('.')
        && (is_distinctive(name) || name.contains('-') && !name.contains(char::is_uppercase))
}
