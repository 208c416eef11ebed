//! The answers of `related`, `resolve-identifier` and `governing-docs-for-path`.

use std::collections::HashSet;

use headwater_queries::explain::{GoverningDocs, Holder, Neighbours, Related};
use serde_json::{Value, json};

use crate::explain::RelatedJson;
use crate::pointer::{self, PointerJson};
use crate::{FAINT, Palette, one_line};

pub fn related_text(it: &Neighbours, palette: Palette) -> String {
    if it.related.is_empty() {
        return format!("Nothing is related to `{}`.\n", one_line(&it.path));
    }
    let line = |half: &Related| {
        let way = palette.paint(FAINT, if half.is_inbound { "from" } else { "to  " });
        let cue = half.cue().map(|it| format!(" — {}", it.trim())).unwrap_or_default();
        let is_unwarranted = half.pointer.as_ref().is_some_and(|it| it.is_unwarranted);
        let warrant =
            if is_unwarranted { format!(" {}", pointer::UNWARRANTED) } else { String::new() };
        let rest = format!("{} ({}){cue}{warrant}", half.targets.join(", "), half.relation);
        format!("{way} {}\n", one_line(&rest))
    };
    // An edge that both documents write is still one edge.
    let end = |it: &'_ Related| Some((it.relation.clone(), it.pointer.as_ref()?.path.clone()));
    let written: HashSet<_> =
        it.related.iter().filter(|it| !it.is_inbound).filter_map(end).collect();
    let is_echo = |it: &Related| it.is_inbound && end(it).is_some_and(|it| written.contains(&it));
    it.related.iter().filter(|it| !is_echo(it)).map(line).collect()
}

pub fn related_value(it: &Neighbours) -> Value {
    let related: Vec<_> = it.related.iter().map(|it| RelatedJson::new(it, usize::MAX)).collect();
    json!({"version": "1.1", "path": it.path, "related": related})
}

pub fn holder_text(it: &Holder, palette: Palette) -> String {
    let first = match &it.pointer {
        Some(pointer) => pointer::text(pointer, palette),
        None => format!("{} [has no kind]", one_line(&it.path)),
    };
    let rivals = it.rivals.iter().map(|it| format!("  also claimed by {}\n", one_line(it)));
    format!("{first}\n{}", String::from_iter(rivals))
}

pub fn holder_value(it: &Holder) -> Value {
    let mut value = json!({"version": "1.1", "id": it.id, "path": it.path});
    if let Some(pointer) = &it.pointer {
        value["pointer"] = json!(PointerJson::from(pointer));
    }
    value["also_claimed_by"] = json!(it.rivals);
    value
}

pub fn governing_text(it: &GoverningDocs, palette: Palette) -> String {
    if !it.pointers.is_empty() {
        return it.pointers.iter().map(|it| pointer::text(it, palette) + "\n").collect();
    }
    let hint = match &it.nearest {
        Some(nearest) => format!(" Did you mean `{nearest}`?"),
        None if it.is_folder => " For the files in a folder, use `explain`.".to_owned(),
        None => String::new(),
    };
    one_line(&format!("No document governs `{}`.{hint}", it.path)) + "\n"
}

pub fn governing_value(it: &GoverningDocs) -> Value {
    let pointers: Vec<_> = it.pointers.iter().map(PointerJson::from).collect();
    let mut value = json!({"version": "1.1", "path": it.path, "pointers": pointers});
    if let Some(nearest) = &it.nearest {
        value["nearest"] = json!(nearest);
    }
    value
}
