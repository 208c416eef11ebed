//! The shelf, the folder and the file name of a new document.

use headwater_engine::files::entry_kind;
use headwater_engine::glob::{self, has_wildcard};
use headwater_engine::path::{self, Outside};
use headwater_engine::taxonomy::{Placement, Shelf, Taxonomy};
use headwater_engine::{Db, Fault, suggest};

pub(super) struct Place<'a> {
    name: &'a str,
    pub(super) shelf: &'a Shelf,
    pub(super) folder: String,
}

impl<'a> Place<'a> {
    pub(super) fn choose(
        taxonomy: &'a Taxonomy,
        kind: &str,
        directory: Option<&str>,
    ) -> Result<Place<'a>, Fault> {
        let shelves: Vec<_> = taxonomy.shelves.iter().filter(|(_, it)| it.carries(kind)).collect();
        let choices = suggest::alternatives(shelves.iter().map(|(_, it)| &it.path));
        let refuse = |message: String| {
            Fault::new(message, format!("name a folder of {choices} with `--directory`"))
        };
        let ((name, shelf), folder) = match (shelves.as_slice(), directory) {
            ([], _) => {
                let message = format!("no shelf carries the kind `{kind}`");
                return Err(Fault::new(message, "add a shelf for it to the taxonomy"));
            }
            ([only], None) => match own_folder(only.1) {
                Some(folder) => (*only, folder.to_owned()),
                None => return Err(refuse(format!("the shelf `{}` has many folders", only.0))),
            },
            (_, None) => return Err(refuse(format!("several shelves carry the kind `{kind}`"))),
            (_, Some(directory)) => {
                let folder = plain_folder(directory)?;
                if let [(name, only)] = shelves[..]
                    && !has_wildcard(folders(only))
                    && folder != path::parent(&only.path)
                {
                    let message = format!("the shelf `{name}` decides the folder of its documents");
                    return Err(Fault::new(message, "leave out `--directory`"));
                }
                let holding = shelves.iter().filter(|(_, it)| glob::matches(folders(it), &folder));
                let best = holding.max_by_key(|(_, it)| glob::specificity(&it.path));
                let message = format!("`{directory}` is on no shelf of the kind `{kind}`");
                (*best.ok_or_else(|| refuse(message))?, folder)
            }
        };
        Ok(Place { name, shelf, folder })
    }

    pub(super) fn discriminator(&self) -> Option<&'a str> {
        self.shelf.discriminator.as_deref().filter(|_| !self.shelf.homogeneous)
    }

    /// The names between braces in the layout.
    pub(super) fn placeholders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let layout = self.shelf.layout.as_deref().unwrap_or_default();
        layout.split('{').skip(1).filter_map(|it| it.split([':', '}']).next())
    }

    /// A path on this shelf at which nothing is yet.
    pub(super) fn path(
        &self,
        db: &dyn Db,
        value_of: impl Fn(&str) -> Option<String>,
    ) -> Result<String, Fault> {
        let name = match (path::file_name(&self.shelf.path), &self.shelf.layout) {
            (last, _) if !has_wildcard(last) => last.to_owned(),
            (_, Some(layout)) => fill(layout, value_of)?,
            (last, None) if last.ends_with('*') => {
                fill(&format!("{}{{slug}}.md", last.trim_end_matches('*')), value_of)?
            }
            (last, None) => fill(&last.replacen('*', "{slug}", 1), value_of)?,
        };
        let path = path::join(&self.folder, &name);
        let is_plain = !has_wildcard(&path) && path::normalize(&path).is_ok_and(|it| it == path);
        let lands =
            matches!(db.taxonomy().placement(&path), Placement::Shelf(it, _) if it == self.name);
        if !is_plain || !lands {
            let message = format!("`{path}` would not be on the shelf `{}`", self.name);
            return Err(Fault::new(message, "change the title or folder, or the shelf's `layout`"));
        }
        if entry_kind(db, &path).is_some() {
            let message = format!("`{path}` already exists");
            return Err(Fault::new(
                message,
                "edit that document, or choose another title or folder",
            ));
        }
        Ok(path)
    }
}

/// The pattern that the shelf's folders match.
fn folders(shelf: &Shelf) -> &str {
    if path::file_name(&shelf.path) == "**" { &shelf.path } else { path::parent(&shelf.path) }
}

/// Where a document goes if nobody says.
fn own_folder(shelf: &Shelf) -> Option<&str> {
    let (parent, last) = (path::parent(&shelf.path), path::file_name(&shelf.path));
    let top = parent.strip_suffix("/**").filter(|_| has_wildcard(last)).unwrap_or(parent);
    (!has_wildcard(top)).then_some(top)
}

fn plain_folder(written: &str) -> Result<String, Fault> {
    let why = match path::normalize(written) {
        Ok(folder) if !has_wildcard(&folder) => return Ok(folder),
        Err(Outside::Empty) => return Ok(String::new()),
        Ok(_) => "has a wildcard".to_owned(),
        Err(outside) => outside.to_string(),
    };
    Err(Fault::new(format!("`{written}` {why}"), "name one folder, from the repository's root"))
}

fn fill(layout: &str, value_of: impl Fn(&str) -> Option<String>) -> Result<String, Fault> {
    let (mut name, mut rest) = (String::new(), layout);
    while let Some((before, opened)) = rest.split_once('{')
        && let Some((placeholder, after)) = opened.split_once('}')
    {
        let (key, format) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let width = usize::from(format.trim_end_matches('d').parse::<u8>().unwrap_or(0));
        let value = value_of(key).ok_or_else(|| {
            let message = format!("`{{{key}}}` in the layout `{layout}` has no value");
            Fault::new(message, format!("add `--facet {key}=VALUE`, or correct the layout"))
        })?;
        // As a number, a date has no dashes.
        let is_date = width > 0 && headwater_engine::parse_day(&value).is_some();
        let value = if is_date { value.replace('-', "") } else { value };
        name += &format!("{before}{value:0>width$}");
        rest = after;
    }
    Ok(name + rest)
}
