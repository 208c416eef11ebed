//! `set`: one facet, on any number of documents.

use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{Role, ValueType};
use headwater_engine::{Database, Db, Fault, edit, suggest};

use super::new::parse_value;
use super::revise::{Document, try_out};

/// With no value, the facet is removed. Also gives what `check` will newly warn of.
pub fn set(
    db: &mut Database,
    facet: &str,
    value: Option<&str>,
    documents: &[String],
) -> Result<(Plan, Vec<String>), Fault> {
    let plan = db.answer(|db| propose(db, facet, value, documents))?;
    let warnings = try_out(db, &plan)?;
    Ok((plan, warnings))
}

fn propose(
    db: &dyn Db,
    name: &str,
    value: Option<&str>,
    documents: &[String],
) -> Result<Plan, Fault> {
    let (taxonomy, mut plan) = (db.taxonomy(), Plan::default());
    let facet = taxonomy.facets.get(name).ok_or_else(|| {
        let remedy = suggest::one_of(name, taxonomy.facets.keys().map(String::as_str));
        Fault::new(format!("`{name}` is no facet"), remedy)
    })?;
    for document in documents {
        let document = Document::named(db, document)?;
        let Some(value) = value else {
            document.edit(&mut plan, |text| edit::remove(text, &[name], None))?;
            continue;
        };
        if taxonomy.forbids(document.kind, name) {
            let message = format!("the kind `{}` forbids the facet `{name}`", document.kind);
            return Err(Fault::new(message, format!("leave out `{}`", document.id)));
        }
        let value = parse_value(taxonomy, document.kind, name, value)?;
        match facet.value_type {
            _ if facet.role == Some(Role::State) => _ = document.enter(&mut plan, &value)?,
            Some(ValueType::Integer | ValueType::Boolean) => {
                document.edit(&mut plan, |text| edit::set_bare(text, name, &value))?;
            }
            _ => document.edit(&mut plan, |text| edit::set_key(text, name, &value))?,
        }
    }
    Ok(plan)
}
