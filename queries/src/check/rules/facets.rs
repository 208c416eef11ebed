//! Facets that are missing, blank, or hold a value that the kind does not permit.

use headwater_engine::taxonomy::{Facet, Role, ValueType};
use headwater_engine::yaml::Node;
use headwater_engine::{Span, suggest};

use super::{Document, Finding, Rule, keys};

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { taxonomy, kind, fields, .. } = *document;
    for name in taxonomy.required_facets(kind) {
        if fields.get(name).is_none() {
            found.push(missing(document, name));
        }
    }
    for (name, facet) in taxonomy.facets.iter().filter(|(name, _)| !taxonomy.forbids(kind, name)) {
        if let Some(value) = fields.get(name) {
            found.extend(blank(document, name, facet, value));
            found.extend(cut_short(document, name, facet, value));
            found.extend(not_permitted(document, name, facet, value));
            found.extend(mistyped(document, name, facet, value));
        }
    }
    let members = fields.members().iter().filter(|it| taxonomy.forbids(kind, &it.key));
    found.extend(members.map(|it| {
        let message = format!("the kind `{kind}` forbids the facet `{}`", it.key);
        document.finding(Rule::ValueMalformed, it.key_span, message, "remove it")
    }));
}

fn mistyped(document: &Document<'_>, name: &str, facet: &Facet, value: &Node) -> Option<Finding> {
    let wanted = match (facet.value_type?, value.text()?.trim()) {
        (ValueType::Integer, text) if text.parse::<i64>().is_err() => "a whole number",
        (ValueType::Boolean, text) if text.to_lowercase().parse::<bool>().is_err() => {
            "`true` or `false`"
        }
        _ => return None,
    };
    let message = format!("`{name}` has to be {wanted}");
    Some(document.finding(Rule::ValueMalformed, value.span, message, format!("write {wanted}")))
}

fn missing(document: &Document<'_>, name: &str) -> Finding {
    let values = document.taxonomy.permitted_values(document.kind, name);
    let remedy = match keys::misspelling_of(document, name) {
        Some(member) => {
            let value = member.value.text().and_then(|it| suggest::nearest(it, values));
            let line = member.key_span.line;
            let right = value.map_or_else(|| name.to_owned(), |value| format!("{name}: {value}"));
            format!("line {line} has `{}`: did you mean `{right}`?", member.key)
        }
        None if values.is_empty() => format!("add `{name}:` to the front matter"),
        None => {
            format!("add `{name}:` to the front matter, with {}", suggest::alternatives(values))
        }
    };
    let message =
        format!("the facet `{name}` is missing, and the kind `{}` requires it", document.kind);
    document.finding(Rule::FacetMissing, Span::WHOLE_FILE, message, remedy)
}

fn blank(document: &Document<'_>, name: &str, facet: &Facet, value: &Node) -> Option<Finding> {
    if facet.value_type != Some(ValueType::String)
        || value.text().is_some_and(|it| !it.trim().is_empty())
    {
        return None;
    }
    let (message, remedy) = match value.scalar() {
        Some(_) => {
            (format!("`{name}` is blank"), "write its text, or remove the key if it is optional")
        }
        None => (
            format!("`{name}` has to be text, but it is {}", value.describe()),
            "write one line of text, in quotes if it starts with `[` or `{`",
        ),
    };
    Some(document.finding(Rule::ValueBlank, value.span, message, remedy))
}

/// As in `title: Fix #12`. A comment that is meant as one has a space after its `#`.
fn cut_short(document: &Document<'_>, name: &str, facet: &Facet, value: &Node) -> Option<Finding> {
    value
        .plain()
        .filter(|it| !it.is_empty() && matches!(facet.role, Some(Role::Name | Role::Scent)))?;
    let after = document.page.text(document.db).ok()?.get(value.span.end as usize..)?;
    let rest = after.lines().next()?.trim();
    rest.strip_prefix('#')?.starts_with(char::is_alphanumeric).then(|| {
        let message = format!("`{name}` ends before `{rest}`, which YAML reads as a comment");
        document.finding(Rule::ValueMalformed, value.span, message, "put the whole text in quotes")
    })
}

fn not_permitted(
    document: &Document<'_>,
    name: &str,
    facet: &Facet,
    value: &Node,
) -> Option<Finding> {
    if facet.values.is_empty() {
        return None;
    }
    let permitted = document.taxonomy.permitted_values(document.kind, name);
    let is_permitted = |item: &Node| item.scalar().is_some_and(|it| permitted.contains(&it));
    let rule =
        if value.scalar().is_some() { Rule::ValueNotPermitted } else { Rule::ValueMalformed };
    let Some(wrong) = value.one_or_many().iter().find(|it| !is_permitted(it)) else {
        // Other facets may hold several values, but a document is in one state.
        let message = format!("`{name}` is a list, so the document has no state");
        return (facet.role == Some(Role::State) && value.list().is_some()).then(|| {
            document.finding(rule, value.span, message, "write one value, without brackets")
        });
    };
    let message = match wrong.text() {
        Some(text) if facet.values.iter().any(|it| it.text() == text) => {
            format!("the kind `{}` does not permit `{text}` as its `{name}`", document.kind)
        }
        Some(text) => format!("`{text}` is not a value of `{name}`"),
        None => format!("`{name}` is {}, not one of its values", wrong.describe()),
    };
    let remedy = suggest::one_of(wrong.text().unwrap_or_default(), permitted);
    Some(document.finding(rule, wrong.span, message, remedy))
}
