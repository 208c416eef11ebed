//! The changes that need no row in a ledger: those of bots, reverts and chosen paths.

use std::collections::BTreeSet;

use headwater_engine::changes::all_changes;
use headwater_engine::{Fault, Tree, git, path};

use super::Context;
use crate::areas::covers;

#[derive(Default)]
pub(super) struct Exemptions {
    /// The changed paths that need a row.
    owed: BTreeSet<String>,
    /// Those that a revert changed. It may take rows out of a ledger.
    pub(super) reverted: BTreeSet<String>,
}

impl Exemptions {
    pub(super) fn of(cx: &Context<'_>) -> Result<Exemptions, Fault> {
        let (root, mut found) = (cx.db.root(), Exemptions::default());
        if let Some(base) = cx.base_commit()? {
            let log = [
                "log",
                "-z",
                "--format=%x01%an <%ae>%x02%b%x02",
                "--name-only",
                "--no-renames",
                "--relative",
                "--cc",
                &format!("{base}..HEAD"),
            ];
            for commit in git::text(root, &log)?.split('\u{1}').skip(1) {
                let [author, body, paths] = Vec::from_iter(commit.splitn(3, '\u{2}'))[..] else {
                    continue;
                };
                let paths = paths.split('\0').map(|it| it.trim_start_matches('\n').to_owned());
                found.add(cx, author, body.contains("This reverts commit "), paths);
            }
        }
        let head = cx.db.beside(Tree::revision(root, "HEAD")?);
        let mut pending = all_changes(&head, cx.staged()?)?;
        let author = match cx.is_committing() {
            true => git::text(root, &["var", "GIT_AUTHOR_IDENT"])?,
            false => {
                pending.extend(all_changes(&head, cx.db)?);
                String::new()
            }
        };
        found.add(cx, &author, git::commit(root, "REVERT_HEAD")?.is_some(), pending.into_keys());
        Ok(found)
    }

    fn add(
        &mut self,
        cx: &Context<'_>,
        author: &str,
        is_revert: bool,
        paths: impl Iterator<Item = String>,
    ) {
        let (exempt, author) = (&cx.config.exempt, author.to_lowercase());
        let is_chosen = |file: &String| {
            exempt.paths.iter().any(|it| path::normalize(it).is_ok_and(|it| covers(&it, file)))
        };
        if is_revert && exempt.reverts {
            self.reverted.extend(paths);
        } else if !exempt
            .authors
            .iter()
            .any(|it| !it.is_empty() && author.contains(&it.to_lowercase()))
        {
            self.owed.extend(paths.filter(|it| !is_chosen(it)));
        }
    }

    pub(super) fn needs_row(&self, path: &str) -> bool {
        self.owed.contains(path)
    }
}
