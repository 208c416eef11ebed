//! The kinds of a taxonomy as text and as JSON.

use headwater_engine::shell_word;
use headwater_engine::taxonomy::Shelf;
use headwater_queries::kinds::{Kind, Kinds};
use serde_json::{Value, json};

use crate::{Palette, STRONG, count, one_line};

const NO_TRIGGER: &str = "the kind has no `write_when`, so go by the answers of its purpose";

pub fn text(it: &Kinds, palette: Palette) -> String {
    let mut title = format!("{} {}: {}", it.package, it.version, count(it.concrete.len(), "kind"));
    if !it.abstract_kinds.is_empty() {
        title += &format!(" (and abstract: {})", it.abstract_kinds.join(", "));
    }
    let mut lines = vec![one_line(&title)];
    for kind in &it.concrete {
        lines.extend([String::new(), palette.paint(STRONG, one_line(&kind.name))]);
        let purpose = kind.purpose.as_ref();
        let place = |(_, shelf): &(String, Shelf)| match discriminator(shelf) {
            Some(key) => format!("{}, with `{key}: {}`", shelf.path, kind.name),
            None => shelf.path.clone(),
        };
        let facts = [
            ("is a", kind.is_a.clone()),
            ("purpose", purpose.map(|(name, it)| format!("{name} — {}", it.intent))),
            ("answers", purpose.map(|(_, it)| it.answers.join("; "))),
            ("write when", kind.write_when.clone()),
            ("lives in", Some(kind.shelves.iter().map(place).collect::<Vec<_>>().join("; "))),
            ("needs facets", Some(kind.facets.join(", "))),
            ("needs sections", Some(kind.sections.join(", "))),
            ("start one", Some(draft(kind))),
        ];
        lines.extend(crate::facts(facts, palette));
    }
    lines.join("\n") + "\n"
}

/// Unlike the other reports, this has `null` for what is absent, as the reference engine's does.
pub fn value(it: &Kinds) -> Value {
    let shelf = |(name, it): &(String, Shelf)| json!({"name": name, "path": it.path, "discriminator": discriminator(it)});
    let kind = |it: &Kind| {
        let purpose = (it.purpose.as_ref())
            .map(|(name, it)| json!({"name": name, "intent": it.intent, "answers": it.answers}));
        let note = it.write_when.is_none().then_some(NO_TRIGGER);
        json!({
            "name": it.name,
            "is_a": it.is_a,
            "purpose": purpose,
            "shelves": it.shelves.iter().map(shelf).collect::<Value>(),
            "required_facets": it.facets,
            "required_sections": it.sections,
            "draft": draft(it),
            "when": {"declared": it.write_when, "note": note},
        })
    };
    json!({
        "version": "1.1",
        "package": it.package,
        "package_version": it.version,
        "abstract": it.abstract_kinds,
        "kinds": it.concrete.iter().map(kind).collect::<Value>(),
    })
}

fn discriminator(shelf: &Shelf) -> Option<&str> {
    shelf.discriminator.as_deref().filter(|_| !shelf.homogeneous)
}

fn draft(Kind { name, .. }: &Kind) -> String {
    format!("headwater new {} --title \"<title>\"", shell_word(name))
}
