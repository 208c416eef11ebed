//! Links that lead nowhere, or to another document than their text names.

use headwater_engine::corpus::page_at;
use headwater_engine::files::{
    Folder, entry_kind, is_ignored_in_every_clone, is_missing, members, nearest_path,
};
use headwater_engine::graph::holders;
use headwater_engine::interned::FragmentKey;
use headwater_engine::page::{
    Class, FrontMatter, Link, anchors, front_matter, link_path_range, links, outline,
};
use headwater_engine::{Db, Source, path, suggest};

use super::{Finding, Rule};
use crate::check::Fix;
use crate::compat;
use crate::meant::namesake;

/// Looking for what a link meant costs far more than judging it, so it stops after this many
/// findings on a page.
const MOST_SUGGESTIONS: usize = 1000;

pub(super) fn check(db: &dyn Db, page: Source, found: &mut Vec<Finding>) {
    if outline(db, page).is_parsed {
        for link in links(db, page) {
            Site { db, page, link, suggests: found.len() < MOST_SUGGESTIONS }.check(found);
        }
    }
}

struct Site<'db> {
    db: &'db dyn Db,
    page: Source,
    link: &'db Link,
    suggests: bool,
}

impl Site<'_> {
    fn check(&self, found: &mut Vec<Finding>) {
        let Site { db, link, .. } = *self;
        let Some(path) = link.target(db) else {
            let message = format!("`{}` climbs above the repository", link.written_path());
            return found.push(self.finding(
                Rule::LinkUnresolved,
                message,
                "remove a `../`".into(),
            ));
        };
        let page = if path == self.page.path(db) { Some(self.page) } else { page_at(db, path) };
        if page.is_none() && is_missing(db, path) {
            return found.push(self.missing(path));
        }
        if link.written_path().contains('\\') {
            let message = format!(
                "`{}` has a backslash, which a browser does not follow",
                link.written_path()
            );
            found.push(self.finding(Rule::LinkDead, message, "write `/` between folders".into()));
        }
        let parsed = page.filter(|&it| outline(db, it).is_parsed);
        found.extend(parsed.and_then(|it| self.mismatch(it)));
        if let Some(fragment) = link.fragment() {
            let target = parsed.or_else(|| markdown_at(db, path));
            found.extend(target.and_then(|it| self.dead_fragment(it, parsed.is_some(), &fragment)));
        }
    }

    fn finding(&self, rule: Rule, message: String, remedy: String) -> Finding {
        let rule = compat::link_rule(rule, self.link.form);
        Finding::new(rule, self.page.path(self.db), self.link.span, message, remedy)
    }

    fn missing(&self, path: &str) -> Finding {
        let (db, written) = (self.db, self.link.written_path());
        let mut message = format!("`{written}` leads to `{path}`, which does not exist");
        let lacks_extension = !is_missing(db, &format!("{path}.md")) && !written.ends_with('/');
        let remedy = if lacks_extension {
            format!("did you mean `{written}.md`?")
        } else if is_ignored_in_every_clone(db, path) {
            message =
                format!("`{written}` leads to `{path}`, which git ignores, so no clone has it");
            "commit the file, or remove the link".to_owned()
        } else if self.suggests
            && let Some(near) = nearest_path(db, path).or_else(|| namesake(db, path))
        {
            if suggest::fold(near) == suggest::fold(path) {
                let how = if near.to_lowercase() == path.to_lowercase() {
                    "letter case"
                } else {
                    "Unicode form"
                };
                message = format!("`{written}` differs from the name of the file in {how}");
            }
            format!("did you mean `{}`?", self.way_to(near))
        } else {
            "correct the path, or remove the link".to_owned()
        };
        let fix = lacks_extension.then(|| self.add_extension()).flatten();
        self.finding(Rule::LinkUnresolved, message, remedy).with_fix(fix)
    }

    fn add_extension(&self) -> Option<Fix> {
        let Site { db, page, link, .. } = *self;
        let written = link.written_path();
        let is_certain = !written.ends_with(['.', ' ']) && !written.contains('\\');
        if !is_certain || outline(db, page).class == Class::Generated {
            return None;
        }
        let end = link_path_range(db, page, link)?.end;
        Some(Fix::Insert { at: end as u32, text: ".md".to_owned() })
    }

    fn way_to(&self, path: &str) -> String {
        path::relative(path::parent(self.page.path(self.db)), path).replace(' ', "%20")
    }

    fn mismatch(&self, target: Source) -> Option<Finding> {
        let (db, text) = (self.db, &self.link.text);
        let reached = outline(db, target).id.as_deref().filter(|id| *id != text)?;
        let holder = holders(db, text).first()?;
        let message = format!("the link says `{text}`, but it leads to `{reached}`");
        let remedy = format!("link to `{}`, or change the text", self.way_to(holder.path(db)));
        Some(self.finding(Rule::LinkMismatch, message, remedy))
    }

    fn dead_fragment(&self, target: Source, is_parsed: bool, fragment: &str) -> Option<Finding> {
        let (db, wanted) = (self.db, fragment.to_lowercase());
        let anchors = anchors(db, target);
        let has = |names: &[String], name: &str| {
            names.binary_search_by(|it| it.as_str().cmp(name)).is_ok()
        };
        let unprefixed = wanted.trim_start_matches("user-content-");
        if wanted == "top" || has(&anchors.rendered, &wanted) || has(&anchors.rendered, unprefixed)
        {
            return None;
        }
        let rule = compat::fragment_rule(is_parsed, anchors, &wanted);
        let place = if target == self.page { "this document" } else { target.path(db) };
        let near = self.suggests.then(|| nearest_anchor(db, target, FragmentKey::new(db, wanted)));
        let remedy = match near.and_then(Option::as_ref) {
            Some(near) => format!("did you mean `#{near}`?"),
            None => "name a heading that is there, or remove the fragment".to_owned(),
        };
        Some(self.finding(rule, format!("`#{fragment}` names no heading in {place}"), remedy))
    }
}

#[salsa::tracked]
fn nearest_anchor<'db>(db: &'db dyn Db, file: Source, written: FragmentKey<'db>) -> Option<String> {
    // Comparing every dead fragment with every heading of a huge page would be quadratic.
    const NEIGHBOURS: usize = 200;
    let (names, written) = (&anchors(db, file).rendered, written.text(db));
    let first = names.partition_point(|it| it.as_str() < written).saturating_sub(NEIGHBOURS);
    let names = names[first..].iter().take(2 * NEIGHBOURS).map(String::as_str);
    // A heading is more often lengthened or shortened than misspelled.
    let mut reworded = names.clone().filter(|it| {
        it.len().min(written.len()) > 3 && (it.contains(written) || written.contains(it))
    });
    let only = reworded.next().filter(|_| reworded.next().is_none());
    suggest::nearest(written, names).or(only).map(str::to_owned)
}

/// The readable Markdown that a browser shows at a path. A folder shows its README.
fn markdown_at(db: &dyn Db, path: &str) -> Option<Source> {
    let file = if entry_kind(db, path)?.is_folder() {
        let mut names = members(db, Folder::at(db, path)).map(|(name, _)| name);
        path::join(path, names.find(|it| it.eq_ignore_ascii_case("readme.md"))?)
    } else {
        path.to_owned()
    };
    let file = path::is_markdown(&file).then(|| Source::at(db, &file))?;
    (!matches!(front_matter(db, file), FrontMatter::Broken(_))).then_some(file)
}
