//! Members and items in a JSON file that is otherwise the user's.

use headwater_engine::Fault;
use serde_json::{Value, json};

use super::Site;
use super::json::Json;
use crate::receipt::{Found, place};

impl Site<'_> {
    pub(super) fn put_member(
        &mut self,
        path: &str,
        keys: &[String],
        value: &Value,
        is_ours: bool,
    ) -> Result<(), Fault> {
        self.edit_json(path, |json, found| {
            match json.find(keys) {
                Some(_) if !is_ours => _ = found.insert(place(path, keys), String::new()),
                Some(at) if json.holds(&at, value) => {}
                Some(_) if found.contains_key(&place(path, keys)) => {}
                Some(at) => json.replace(at, value),
                None => graft(json, path, keys, value.clone(), found)?,
            }
            Ok(())
        })
    }

    pub(super) fn take_member(&mut self, path: &str, keys: &[String]) -> Result<(), Fault> {
        self.edit_json(path, |json, found| {
            let is_theirs = found.remove(&place(path, keys)).is_some();
            // A member at the top, such as `version`, also serves the user's own hooks.
            let is_needed = keys.len() == 1
                && json.find(&["hooks".into()]).is_some_and(|it| !json.children(&it).is_empty());
            if let Some((_, above)) = keys.split_last().filter(|_| !is_theirs && !is_needed)
                && let (Some(parent), Some(member)) = (json.find(above), json.find(keys))
            {
                json.remove(&parent, &member);
                prune(json, path, above, found);
            }
            Ok(())
        })
    }

    pub(super) fn put_item(
        &mut self,
        path: &str,
        keys: &[String],
        value: &Value,
    ) -> Result<(), Fault> {
        self.edit_json(path, |json, found| match json.find(keys) {
            None => graft(json, path, keys, json!([value]), found),
            Some(list) if json.item(&list, value).is_some() => Ok(()),
            Some(_) => add(json, path, keys, None, value, found),
        })
    }

    pub(super) fn take_item(
        &mut self,
        path: &str,
        keys: &[String],
        value: &Value,
    ) -> Result<(), Fault> {
        self.edit_json(path, |json, found| {
            if let Some(list) = json.find(keys)
                && let Some(item) = json.item(&list, value)
            {
                json.remove(&list, &item);
                prune(json, path, keys, found);
            }
            Ok(())
        })
    }

    fn edit_json(
        &mut self,
        path: &str,
        edit: impl FnOnce(&mut Json, &mut Found) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        const NEW: &str = "{}\n";
        let old = self.read(path)?;
        let blank = old.clone().filter(|it| it.trim().is_empty());
        let text = old.clone().filter(|_| blank.is_none()).unwrap_or(NEW.into());
        let mut json = Json::parse(text.clone()).map_err(|it| it.in_file(path))?;
        edit(&mut json, &mut self.found).map_err(|it| it.in_file(path))?;
        if json.0 == text {
            return Ok(());
        }
        // A file that held nothing is remembered whole, and one that was not there goes again.
        let is_empty = |json: &Json| json.find(&[]).is_some_and(|it| json.children(&it).is_empty());
        if is_empty(&json) {
            let original = self.found.remove(&place(path, &[]));
            return self.write(path, original);
        } else if let Some(old) = old.filter(|_| is_empty(&Json(text))) {
            self.found.insert(place(path, &[]), old);
        }
        self.write(path, Some(json.0))
    }
}

/// Adds a value that is missing, with the objects that lead to it.
fn graft(
    json: &mut Json,
    path: &str,
    keys: &[String],
    value: Value,
    found: &mut Found,
) -> Result<(), Fault> {
    match keys.split_last() {
        Some((key, above)) if json.find(above).is_none() => {
            graft(json, path, above, json!({key: value}), found)
        }
        Some((key, above)) => add(json, path, above, Some(key), &value, found),
        None => Ok(()),
    }
}

/// Adds a member to the object at `keys`, or without a `key` an item to the list.
fn add(
    json: &mut Json,
    path: &str,
    keys: &[String],
    key: Option<&str>,
    value: &Value,
    found: &mut Found,
) -> Result<(), Fault> {
    let (bracket, shape) = if key.is_some() { ('{', "an object") } else { ('[', "a list") };
    let Some(parent) = json.find(keys).filter(|it| json.0[it.clone()].starts_with(bracket)) else {
        let name =
            if keys.is_empty() { "the file".into() } else { format!("`{}`", keys.join(".")) };
        let message = format!("{name} is not {shape}, so nothing was written");
        return Err(Fault::new(message, "fix it, and run the command again"));
    };
    if !keys.is_empty() && json.children(&parent).is_empty() {
        found.insert(place(path, keys), json.0[parent.clone()].to_owned());
    }
    json.push(&parent, key, value);
    Ok(())
}

/// Removes the objects and lists that were made only to hold a piece.
fn prune(json: &mut Json, path: &str, keys: &[String], found: &mut Found) {
    let Some((_, above)) = keys.split_last() else { return };
    let Some(empty) = json.find(keys).filter(|it| json.children(it).is_empty()) else { return };
    if let Some(original) = found.remove(&place(path, keys)) {
        json.0.replace_range(empty, &original);
    } else if let Some(parent) = json.find(above) {
        json.remove(&parent, &empty);
        prune(json, path, above, found);
    }
}
