//! The sums of the capture-cost store.

use headwater_queries::capture::{Capture, STORE_PATH, Share, Tally};
use serde_json::{Value, json};

use crate::compat;
use crate::{count, listing};

pub fn text(it: &Capture) -> String {
    let unreadable = listing(&format!("Unreadable lines of {STORE_PATH}:"), &it.unreadable_lines);
    let Some((first, last)) = &it.period else {
        return unreadable + "No readings yet. `headwater new` records one for each document.\n";
    };
    let parts = [
        ("fields", it.fields),
        ("sections", it.sections),
        ("identifiers", it.identifier),
        ("edge halves", it.edge_halves),
        ("cues", it.cues),
    ];
    let row = |name: &str, tally: &Tally| {
        format!("{name}: {} in {}", share(tally.share), count(tally.readings, "reading"))
    };
    let surfaces = it.by_surface.iter();
    let mut text = [
        format!("{}, from {first} to {last}.\n\n", row("Assisted fraction", &it.all)),
        listing(
            "Supplied by the engine:",
            parts.map(|(name, it)| format!("{name}: {}", share(it))),
        ),
        listing("By kind:", it.by_kind.iter().map(|(kind, tally)| row(kind, tally))),
        listing("By surface:", surfaces.map(|(k, v)| row(k.as_deref().unwrap_or("unstated"), v))),
        listing("Readings whose document is gone:", &it.resolving_to_nothing),
        unreadable,
    ]
    .concat();
    if it.is_falling() {
        let rows = [row("earlier", &it.earlier), row("recent", &it.recent)];
        text += &listing("The fraction is falling, so authors enter more by hand:", rows);
    }
    text + &format!(
        "Readings reach {} of {}.\n",
        it.reached,
        count(it.classified, "typed document")
    )
}

fn share(share: Share) -> String {
    match share.fraction() {
        Some(fraction) => format!("{} of {} ({:.0}%)", share.0, share.1, fraction * 100.0),
        None => "0 of 0".to_owned(),
    }
}

pub fn value(it: &Capture) -> Value {
    let tally = |mut members: Value, it: &Tally| {
        members["readings"] = json!(it.readings);
        members["supplied"] = json!(it.share.0);
        members["denominator"] = json!(it.share.1);
        members
    };
    let by_kind = it.by_kind.iter().map(|(kind, it)| tally(json!({"kind": kind}), it));
    let by_surface = it
        .by_surface
        .iter()
        .map(|(name, it)| tally(json!({"surface": compat::text_or_empty_list(name.as_ref())}), it));
    json!({
        "version": "1.0",
        "store": STORE_PATH,
        "readings": it.all.readings,
        "unreadable_lines": it.unreadable_lines,
        "locks": it.locks,
        "first_reading": compat::text_or_empty_list(it.period.as_ref().map(|it| &it.0)),
        "last_reading": compat::text_or_empty_list(it.period.as_ref().map(|it| &it.1)),
        "fields": it.fields,
        "sections": it.sections,
        "identifier": it.identifier,
        "edge_halves": it.edge_halves,
        "cues": it.cues,
        "supplied": it.all.share.0,
        "denominator": it.all.share.1,
        "by_kind": Vec::from_iter(by_kind),
        "by_surface": Vec::from_iter(by_surface),
        "reached": it.reached,
        "classified": it.classified,
        "resolving_to_nothing": it.resolving_to_nothing,
        "trend": {
            "falling": it.is_falling(),
            "earlier": tally(json!({}), &it.earlier),
            "recent": tally(json!({}), &it.recent),
        },
    })
}
