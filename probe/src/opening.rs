//! Which files a tool call opened. A write opens nothing.

use headwater_engine::path::file_name;
use headwater_queries::shell::commands;
use serde_json::Value;

use crate::transcript::Call;

pub(crate) const WRITING_TOOLS: [&str; 4] = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const WRITING_PROGRAMS: [&str; 5] = ["tee", "touch", "rm", "mv", "truncate"];

/// What one call may have read, spelled as the call spells it.
pub(crate) struct Opened(Vec<String>);

impl Opened {
    pub(crate) fn by(call: &Call) -> Opened {
        let words = match call.tool.as_str() {
            tool if WRITING_TOOLS.contains(&tool) => Vec::new(),
            "Bash" => shell_words(&call.argument),
            _ => vec![call.argument.clone()],
        };
        Opened(words.into_iter().map(|it| it.replace('\\', "/")).collect())
    }

    /// Whether a word is this path from the root, or ends in `/` and the path.
    pub(crate) fn includes(&self, path: &str) -> bool {
        self.paths().any(|it| it == path)
    }

    /// Each path from the root that a word may stand for, since a workspace can lie anywhere.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|word| {
            let tails = word.match_indices('/').map(|(at, _)| &word[at + 1..]);
            std::iter::once(word.as_str()).chain(tails)
        })
    }
}

/// The file that the input of a tool names.
pub(crate) fn path_in(input: &Value) -> Option<&str> {
    ["file_path", "path", "notebook_path"].iter().find_map(|key| input[key].as_str())
}

fn shell_words(argument: &str) -> Vec<String> {
    let input: Value = serde_json::from_str(argument).unwrap_or_default();
    let words = commands(input["command"].as_str().unwrap_or(argument)).into_iter().flat_map(read);
    let value = |word: String| match word.strip_prefix("--").and_then(|it| it.split_once('=')) {
        Some((_, value)) => value.to_owned(),
        None => word,
    };
    words.map(value).collect()
}

/// The words of a command, less those that it only writes to.
fn read(mut words: Vec<String>) -> Vec<String> {
    let is_in_place = |it: &String| it.starts_with("-i") || it.starts_with("--in-place");
    match words.first().map_or("", |it| file_name(it)) {
        "sed" if words.iter().any(is_in_place) => words.clear(),
        "cp" => _ = words.pop(),
        program if WRITING_PROGRAMS.contains(&program) => words.clear(),
        _ => {}
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opens(tool: &str, argument: &str) -> bool {
        let call = Call { tool: tool.into(), argument: argument.into(), result: String::new() };
        Opened::by(&call).includes("docs/a.md")
    }

    #[test]
    fn a_read_names_the_whole_path() {
        assert!(opens("Read", "docs/a.md") && opens("Read", "C:\\work\\docs\\a.md"));
        assert!(!opens("Read", "mydocs/a.md") && !opens("Read", "a.md"));
        assert!(!opens("Write", "docs/a.md") && !opens("Edit", "/work/docs/a.md"));
    }

    #[test]
    fn a_command_opens_what_it_reads() {
        let runs = |it: &str| opens("Bash", &serde_json::json!({"command": it}).to_string());
        for command in [
            "cat ./docs/a.md|head",
            "ls >x;cat 'docs/a.md' 2>&1",
            "wc <docs/a.md",
            "grep --file=docs/a.md x",
            "echo \"$(cat docs/a.md)\"",
            "cat <<E\nit's\nE\nsed -n 1p \\\n docs/a.md",
            "touch x\ncp docs/a.md b",
            "for f in docs/a.md b; do cat $f; done",
        ] {
            assert!(runs(command), "{command}");
        }
        for command in [
            "echo x>docs/a.md",
            "echo x >> docs/a.md",
            "echo x | tee -a \\\n docs/a.md",
            "ls # docs/a.md",
            "cat >b <<'E'\ncat docs/a.md\nE",
            "cat <<< docs/a.md",
            "git commit -m 'see\ndocs/a.md\n'",
            "sed -i s/a/b/ docs/a.md",
            "cp b docs/a.md",
        ] {
            assert!(!runs(command), "{command}");
        }
    }
}
