//! Claims: one file for each identifier that has been handed out, naming its holder.

use crate::files::{EntryKind, Folder, entry_kind};
use crate::text::without_bom;
use crate::{Db, Key, Source, path};

const CLAIMS_PATH: &str = ".headwater/ids";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub scheme: String,
    pub id: String,
    pub file: Source,
}

/// `None` if the identifier cannot be the name of a file.
pub fn claim_path(scheme: &str, id: &str) -> Option<String> {
    let is_a_name = !matches!(id, "" | "." | "..") && !id.contains(['/', '\\', '\0']);
    is_a_name.then(|| format!("{CLAIMS_PATH}/{scheme}/{id}"))
}

pub fn is_claimed(db: &dyn Db, scheme: &str, id: &str) -> bool {
    claim_path(scheme, id).and_then(|path| entry_kind(db, &path)).is_some_and(EntryKind::is_file)
}

/// Every claim, by scheme and identifier.
#[salsa::tracked(returns(deref))]
pub fn claims(db: &dyn Db) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (scheme, _) in Folder::at(db, CLAIMS_PATH).entries(db) {
        let folder = path::join(CLAIMS_PATH, scheme);
        // A hidden file here is a `.gitkeep` or a file manager's, and claims nothing.
        let ids: Vec<_> = (Folder::at(db, &folder).entries(db))
            .filter_map(|(id, kind)| (kind.is_file() && !id.starts_with('.')).then_some(id))
            .collect();
        let files =
            Source::all(db, &ids.iter().map(|id| path::join(&folder, id)).collect::<Vec<_>>());
        let claim =
            |(id, file): (&str, _)| Claim { scheme: scheme.to_owned(), id: id.to_owned(), file };
        claims.extend(ids.into_iter().zip(files).map(claim));
    }
    claims
}

/// The path that a claim file names. It is empty if the claim is.
#[salsa::tracked(returns(deref))]
pub fn claimant(db: &dyn Db, file: Source) -> String {
    Key::bytes(db, file).get_or_compute(|| {
        let text = without_bom(file.text(db).unwrap_or_default());
        let line = text.lines().next().unwrap_or_default().trim();
        path::normalize(line).unwrap_or_else(|_| line.to_owned())
    })
}
