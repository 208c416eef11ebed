//! Links, includes and entries of navigation that lead nowhere, and links that lead to another
//! document than their text names.

use headwater_engine::corpus::page_at;
use headwater_engine::files::{is_ignored_in_every_clone, is_missing, nearest_path};
use headwater_engine::graph::holders;
use headwater_engine::interned::FragmentKey;
use headwater_engine::page::{Class, Link, LinkForm, outline};
use headwater_engine::site::{self, Lack, Resolution, SiteId, Target};
use headwater_engine::{Db, Source, Span, path, suggest};

use super::{Finding, Rule};
use crate::check::{Fix, Severity};
use crate::compat;
use crate::meant::namesake;

/// Looking for what a link meant costs far more than judging it, so it stops after this many
/// findings on a page.
const MOST_SUGGESTIONS: usize = 1000;

#[derive(Default, PartialEq)]
pub(crate) struct Judged {
    pub(crate) findings: Vec<Finding>,
    /// How many links only a build can judge.
    pub(crate) unchecked: usize,
}

/// The links of a page, or the entries of a file that holds navigation.
#[salsa::tracked]
pub(crate) fn judge(db: &dyn Db, file: Source) -> Judged {
    if path::is_markdown(file.path(db)) && !outline(db, file).is_parsed {
        return Judged::default();
    }
    // Only a finding needs a place, so a page without one is not judged again when its text moves.
    let mut unchecked = 0;
    let is_sound = |link| {
        let resolution = site::resolve(db, file, link);
        unchecked += usize::from(matches!(resolution, Resolution::Unknown(_)));
        let case = Case { db, file, link, suggests: false };
        let is_odd = |it| case.has_backslash() || case.other_holder(it).is_some();
        !resolution.is_missing() && !resolution.target().is_some_and(is_odd)
    };
    if site::unplaced_links(db, file).iter().all(is_sound) {
        return Judged { findings: Vec::new(), unchecked };
    }
    let mut judged = Judged::default();
    for link in site::links(db, file) {
        let suggests = judged.findings.len() < MOST_SUGGESTIONS;
        Case { db, file, link, suggests }.judge(&mut judged);
    }
    judged
}

pub(super) fn check_sites(db: &dyn Db, found: &mut Vec<Finding>) {
    for file in site::navigation_files(db) {
        found.extend_from_slice(&judge(db, file).findings);
    }
    found.extend(site::unreachable_pages(db).iter().map(|page| {
        let message = "neither the navigation nor another page of its site leads to this page";
        let remedy = "list it in the navigation, link to it, or remove it";
        Finding::new(Rule::PageUnreachable, page.path(db), Span::WHOLE_FILE, message, remedy)
    }));
}

struct Case<'db> {
    db: &'db dyn Db,
    file: Source,
    link: &'db Link,
    suggests: bool,
}

impl Case<'_> {
    fn judge(&self, judged: &mut Judged) {
        let Case { db, file, link, .. } = *self;
        let resolution = site::resolve(db, file, link);
        if let Some(target) = resolution.target() {
            if self.has_backslash() {
                let message = format!(
                    "`{}` has a backslash, which a browser does not follow",
                    link.written_path()
                );
                let remedy = "write `/` between folders";
                judged.findings.push(Finding::new(
                    Rule::LinkDead,
                    file.path(db),
                    link.span,
                    message,
                    remedy,
                ));
            }
            judged.findings.extend(self.mismatch(target));
        }
        match &resolution {
            Resolution::Found(_) => {}
            Resolution::Unknown(_) => judged.unchecked += 1,
            Resolution::Missing(target, lack) => judged.findings.push(self.missing(target, *lack)),
        }
    }

    fn missing(&self, target: &Target, lack: Lack) -> Finding {
        let Case { db, file, link, .. } = *self;
        let (written, path) = (link.written_path(), &target.path);
        let generator = target.site.map_or("GitHub", |it| it.get(db).generator());
        let mut fix = None;
        let (message, remedy) = match lack {
            Lack::Above => {
                (format!("`{written}` climbs above the repository"), "remove a `../`".to_owned())
            }
            Lack::File if self.lacks_extension(path) => {
                fix = self.add_extension();
                (self.no_file(target).0, format!("did you mean `{written}.md`?"))
            }
            Lack::File => self.no_file(target),
            Lack::Address => (
                format!("`{written}` leads to nothing that {generator} builds"),
                self.other_address(target),
            ),
            Lack::Unbuilt => (
                format!("`{written}` leads to `{path}`, which {generator} leaves out of the site"),
                "link to a page of the site, or to the file's full address".to_owned(),
            ),
            Lack::Part => (
                format!("`{path}` has no part named `{}`", link.text),
                "name a part that is there".to_owned(),
            ),
            Lack::Anchor => self.no_anchor(target),
        };
        let rule = match link.form {
            LinkForm::Navigation => Rule::NavigationUnresolved,
            _ if link.is_include() => Rule::IncludeUnresolved,
            _ if !db.infers() => compat::dead_link_rule(db, file, link),
            _ if lack == Lack::Anchor => Rule::FragmentUnresolved,
            _ => Rule::LinkUnresolved,
        };
        let finding = Finding::new(rule, file.path(db), link.span, message, remedy).with_fix(fix);
        if db.infers() { finding.with_severity(Severity::Error) } else { finding }
    }

    /// The message and the remedy.
    fn no_file(&self, target: &Target) -> (String, String) {
        let (db, written, path) = (self.db, self.link.written_path(), &*target.path);
        let message = format!("`{written}` leads to `{path}`, which does not exist");
        let is_inside = !path.starts_with("..");
        if is_inside && is_ignored_in_every_clone(db, path) {
            let message =
                format!("`{written}` leads to `{path}`, which git ignores, so no clone has it");
            return (message, "commit the file, or remove the link".to_owned());
        }
        let near = (self.suggests && is_inside)
            .then(|| nearest_path(db, path).or_else(|| namesake(db, path)));
        let Some(near) = near.flatten() else { return (message, self.generic_remedy()) };
        let way = target.site.and_then(|_| self.respelled(target, near));
        let remedy = format!("did you mean `{}`?", way.unwrap_or_else(|| self.way_to(near)));
        if suggest::fold(near) != suggest::fold(path) {
            return (message, remedy);
        }
        let how =
            if near.to_lowercase() == path.to_lowercase() { "letter case" } else { "Unicode form" };
        (format!("`{written}` differs from the name of the file in {how}"), remedy)
    }

    fn generic_remedy(&self) -> String {
        let what = match self.link.form {
            LinkForm::Navigation => "entry",
            _ if self.link.is_include() => "include",
            _ => "link",
        };
        format!("correct the path, or remove the {what}")
    }

    /// The usual mistake is to write the way to a file where the site wants the way to an address.
    fn other_address(&self, target: &Target) -> String {
        let (db, page) = (self.db, self.file.path(self.db));
        let as_file = path::resolve(page, &self.link.decoded_path()).unwrap_or_default();
        let files = ["", ".md", ".mdx"].map(|it| format!("{as_file}{it}"));
        let meant = files.iter().map(String::as_str).find(|it| page_at(db, it).is_some());
        let near = || self.suggests.then(|| nearest_path(db, &format!("{}.md", target.path)))?;
        let way = meant
            .or_else(near)
            .filter(|it| path::is_markdown(it))
            .and_then(|it| self.respelled(target, it));
        way.map_or_else(|| self.generic_remedy(), |it| format!("did you mean `{it}`?"))
    }

    fn respelled(&self, target: &Target, new: &str) -> Option<String> {
        let after = |it: &str| if it == target.path { new } else { it }.to_owned();
        Some(
            site::respell(self.db, self.file.path(self.db), self.link, target, after)?
                .replace(' ', "%20"),
        )
    }

    fn lacks_extension(&self, path: &str) -> bool {
        !self.link.written_path().ends_with('/') && !is_missing(self.db, &format!("{path}.md"))
    }

    fn add_extension(&self) -> Option<Fix> {
        let written = self.link.written_path();
        let is_certain = !written.ends_with(['.', ' ']) && !written.contains('\\');
        let end =
            self.link.path_range().filter(|_| is_certain && is_editable(self.db, self.file))?.end;
        Some(Fix::Insert { at: end as u32, text: ".md".to_owned() })
    }

    fn way_to(&self, path: &str) -> String {
        path::relative(path::parent(self.file.path(self.db)), path).replace(' ', "%20")
    }

    fn has_backslash(&self) -> bool {
        self.link.written_path().contains('\\') && !self.link.is_include()
    }

    /// The identifier that the link reaches, and the other document that its text names.
    fn other_holder(&self, target: &Target) -> Option<(&str, Source)> {
        let (db, text) = (self.db, &self.link.text);
        let page =
            target.file.filter(|it| it.path(db) == target.path && !self.link.is_include())?;
        let reached = outline(db, page).id.as_deref().filter(|id| *id != text)?;
        let holder = holders(db, text).first().filter(|_| page_at(db, &target.path).is_some())?;
        Some((reached, *holder))
    }

    fn mismatch(&self, target: &Target) -> Option<Finding> {
        let (db, text, (reached, holder)) = (self.db, &self.link.text, self.other_holder(target)?);
        let message = format!("the link says `{text}`, but it leads to `{reached}`");
        let remedy = format!("link to `{}`, or change the text", self.way_to(holder.path(db)));
        let rule = compat::link_rule(db, self.file, self.link, Rule::LinkMismatch);
        Some(Finding::new(rule, self.file.path(db), self.link.span, message, remedy))
    }

    fn no_anchor(&self, target: &Target) -> (String, String) {
        let (db, fragment) = (self.db, self.link.fragment().unwrap_or_default());
        let page = target.file.unwrap_or(self.file);
        let place = if page == self.file { "this document" } else { page.path(db) };
        let wanted = || FragmentKey::new(db, fragment.to_lowercase());
        let near = self.suggests.then(|| nearest_anchor(db, target.site, page, wanted()));
        let remedy = match near.and_then(Option::as_ref) {
            Some(near) => format!("did you mean `#{near}`?"),
            None => "name a heading that is there, or remove the fragment".to_owned(),
        };
        (format!("`#{fragment}` names no heading in {place}"), remedy)
    }
}

/// A generated page would lose a fix when it is written again.
pub(crate) fn is_editable(db: &dyn Db, file: Source) -> bool {
    !path::is_markdown(file.path(db)) || outline(db, file).class != Class::Generated
}

#[salsa::tracked]
fn nearest_anchor<'db>(
    db: &'db dyn Db,
    site: Option<SiteId>,
    file: Source,
    written: FragmentKey<'db>,
) -> Option<String> {
    // Comparing every dead fragment with every heading of a huge page would be quadratic.
    const NEIGHBOURS: usize = 200;
    let (names, written) = (&site::anchors_at(db, site, file).rendered, written.text(db));
    let first = names.partition_point(|it| it.as_str() < written).saturating_sub(NEIGHBOURS);
    let names = names[first..].iter().take(2 * NEIGHBOURS).map(String::as_str);
    // A heading is more often lengthened or shortened than misspelled.
    let mut reworded = names.clone().filter(|it| {
        it.len().min(written.len()) > 3 && (it.contains(written) || written.contains(it))
    });
    let only = reworded.next().filter(|_| reworded.next().is_none());
    suggest::nearest(written, names).or(only).map(str::to_owned)
}
