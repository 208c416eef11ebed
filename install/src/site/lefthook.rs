//! The gate as a command in lefthook's configuration.

use headwater_engine::{Fault, git, text_start, yaml};
use headwater_report::one_line;

use super::Site;
use super::block::{Markers, line_end};

const NAMES: [&str; 5] =
    ["lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml", ".config/lefthook.yml"];

impl Site<'_> {
    /// Whether the repository has such a configuration.
    pub(super) fn put_lefthook(&mut self, hook: &str, call: &str) -> Result<bool, Fault> {
        let Some((path, old)) = self.lefthook_file()? else { return Ok(false) };
        let command =
            format!("headwater {}", git::prefix(self.root)?).trim_end().replace([' ', '/'], "-");
        let (markers, keys) = (self.lefthook_markers(hook)?, [hook, "commands", &command]);
        let runs = |text: &str| {
            yaml::parse(text).is_ok_and(|it| {
                it.find(keys).and_then(|it| it.get("run")?.scalar()).map(str::trim_end)
                    == Some(call.trim_end())
            })
        };
        if runs(&old) {
            return Ok(true);
        }
        let mut text = markers.take_lines(&old).map_err(|it| it.in_file(&path))?;
        let tree = yaml::parse(&text).map_err(|it| it.in_file(&path))?;
        // Before the first member of the deepest mapping that exists, so that what people add at
        // the end of the file stays theirs.
        let first = |depth: usize| {
            Some((depth, tree.find(&keys[..depth])?.members().first()?.key_span.range().start))
        };
        let (depth, start) = (0..keys.len()).rev().find_map(first).unwrap_or((0, text.len()));
        let line_start = text[..start].rfind('\n').map_or(text_start(&text), |it| it + 1);
        let indent = " ".repeat(start - line_start);
        let nested = |level: usize, line: &str| format!("{}{line}", "  ".repeat(level - depth));
        let mut lines = Vec::from_iter((depth..3).map(|it| nested(it, &format!("{}:", keys[it]))));
        lines.extend((hook == "pre-push").then(|| nested(3, "use_stdin: true")));
        lines.push(nested(3, "run: |"));
        lines.extend(call.lines().map(|it| nested(4, it)));
        let eol = line_end(&text);
        let block: String = markers.around(lines).map(|it| format!("{indent}{it}{eol}")).collect();
        text.insert_str(line_start, &block);
        if !runs(&text) {
            let message = format!("cannot add a command to `{hook}`, so nothing was written");
            let remedy = "write that hook as a block of `commands`, one key to a line";
            return Err(Fault::new(message, remedy).in_file(path));
        }
        self.write(&path, Some(text)).map(|()| true)
    }

    pub(super) fn take_lefthook(&mut self, hook: &str) -> Result<(), Fault> {
        let Some((path, old)) = self.lefthook_file()? else { return Ok(()) };
        let new = self.lefthook_markers(hook)?.take_lines(&old).map_err(|it| it.in_file(&path))?;
        self.write(&path, Some(new))
    }

    fn lefthook_file(&self) -> Result<Option<(String, String)>, Fault> {
        for name in NAMES {
            let path = self.at_top(name)?;
            if let Some(text) = self.read(&path)? {
                return Ok(Some((path, text)));
            }
        }
        Ok(None)
    }

    fn lefthook_markers(&self, hook: &str) -> Result<Markers, Fault> {
        Ok(Markers::new("", &format!("{hook} {}", one_line(&git::prefix(self.root)?))))
    }
}
