//! Which model to run: its files, where they come from and their digests.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::yaml::Node;
use headwater_engine::{Digest, Fault, settings, shell_word};
use serde::Deserialize;

const PATH: &str = ".headwater/embedding.yml";
const BUILT_IN: &str = include_str!("embedding.yml");
pub(super) const GRAPH: &str = "model.onnx";
pub(super) const VOCABULARY: &str = "vocab.txt";

#[derive(Deserialize)]
pub struct Pin {
    model: String,
    revision: String,
    license: String,
    max_tokens: u32,
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct File {
    url: String,
    digest: String,
}

impl Pin {
    /// The repository's own pin, or else the built-in one.
    pub fn of(root: &Utf8Path) -> Result<Pin, Fault> {
        let own = settings::load_from_disk(root, PATH, Pin::read)?;
        own.map_or_else(|| settings::parse(BUILT_IN, Pin::read), Ok)
    }

    fn read(tree: &Node) -> Result<Pin, Fault> {
        let mut pin: Pin = tree.deserialize()?;
        if pin.max_tokens < 2 {
            return Err(Fault::new(
                "`max_tokens` is under 2",
                "give the model's limit, such as 256",
            ));
        }
        if let Some(name) = [GRAPH, VOCABULARY].iter().find(|it| !pin.files.contains_key(**it)) {
            let message = format!("`files` has no `{name}`");
            return Err(Fault::new(message, "add it, with its `url` and `digest`"));
        }
        for (name, File { digest, .. }) in &mut pin.files {
            if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\']) {
                let message = format!("`{name}` in `files` is no plain file name");
                return Err(Fault::new(message, "write it with no folder and no leading dot"));
            }
            digest.make_ascii_lowercase();
            let hex = digest.strip_prefix("sha256:").unwrap_or_default();
            if hex.len() != 64 || !const_hex::check_raw(hex) {
                let message = format!("the digest of `{name}` is malformed");
                return Err(Fault::new(message, "write `sha256:` and 64 hexadecimal digits"));
            }
        }
        Ok(pin)
    }

    pub(super) fn name(&self) -> &str {
        &self.model
    }

    pub(super) fn max_tokens(&self) -> usize {
        self.max_tokens as usize
    }

    pub(super) fn digest(&self) -> Digest {
        let lines = self.files.iter().map(|(name, file)| format!("{name}\t{}\n", file.digest));
        Digest::of(lines.collect::<String>())
    }

    /// A POSIX script that downloads the files into `folder`. A broken download replaces nothing.
    pub fn fetch_script(&self, folder: &Utf8Path) -> String {
        let Pin { model, revision, license, .. } = self;
        let notice = shell_word(&format!("Fetching {model} at {revision} ({license})"));
        let folder = shell_word(Utf8Path::new(".").join(folder).as_str());
        let mut script = format!(
            "set -e\nprintf '%s\\n' {notice} >&2\nfolder={folder}\n\
             [ -d \"$folder\" ] || {{ mkdir -p \"$folder\"; echo '*' >\"$folder/.gitignore\"; }}\n"
        );
        for (name, file) in &self.files {
            let (name, url) = (shell_word(name), shell_word(&file.url));
            script += &format!(
                "curl --fail --location --globoff --retry 3 --progress-bar \
                 --output \"$folder\"/{name}.part --url {url}\n\
                 mv \"$folder\"/{name}.part \"$folder\"/{name}\n"
            );
        }
        script
    }

    pub(super) fn verify(&self, folder: &Utf8Path) -> Result<(), Fault> {
        for (name, File { digest, .. }) in &self.files {
            let path = folder.join(name);
            let message = match digest_of(&path, digest) {
                Ok(found) if found == *digest => continue,
                Ok(found) => format!("{path} has the digest {found}, but the pin says {digest}"),
                Err(error) => format!("cannot read the model's file {path}: {error}"),
            };
            let folder = shell_word(folder.as_str());
            let remedy = format!("run `headwater neighbors --fetch-script --model {folder} | sh`");
            return Err(Fault::new(message, remedy));
        }
        Ok(())
    }
}

/// A file that matched is not hashed again while its size and time stay the same.
fn digest_of(path: &Utf8Path, pinned: &str) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    let time = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let stamp = format!("{pinned} {} {}\n", metadata.len(), time.as_nanos());
    let note = path.with_file_name(format!(".{}.verified", path.file_name().unwrap_or_default()));
    if fs::read_to_string(&note).is_ok_and(|it| it == stamp) {
        return Ok(pinned.to_owned());
    }
    let found = Digest::of(fs::read(path)?).to_string();
    if found == pinned {
        // In a read-only folder the file is hashed each time.
        let _ = headwater_engine::write::atomically(&note, stamp.as_bytes());
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Pin, Fault> {
        settings::parse(text, Pin::read)
    }

    #[test]
    fn a_mistake_in_the_pin_is_named() {
        for (from, to, says) in [
            ("max_tokens: 256", "max_tokens: 1", "under 2"),
            ("  vocab.txt:", "  words.txt:", "no `vocab.txt`"),
            ("files:", "files:\n  ../x: {url: u, digest: d}", "no plain file name"),
            ("sha256:07ec", "07ec", "`vocab.txt` is malformed"),
            ("license:", "licence:", "license"),
        ] {
            let fault = parse(&BUILT_IN.replace(from, to)).err().unwrap();
            assert!(fault.message.contains(says), "{fault}");
        }
    }

    #[test]
    fn line_ends_and_the_case_of_a_digest_do_not_make_another_model() {
        let retyped = BUILT_IN.replace('\n', "\r\n").replace("07eced", "07ECED");
        assert_eq!(parse(&retyped).unwrap().digest(), parse(BUILT_IN).unwrap().digest());
    }
}
