//! A `tsconfig.json`, with the files that it extends.

use headwater_engine::path;
use serde_json::Value;
use tree_sitter_typescript::LANGUAGE_TYPESCRIPT;

use super::strings;
use crate::guard::reach::files::{Files, resolve};
use crate::guard::reach::syntax::Syntax;

/// Compiler options, with their paths from the repository's root.
#[derive(Default)]
pub(super) struct TsConfig {
    pub(super) out_dir: Option<String>,
    pub(super) root_dir: Option<String>,
    pub(super) base_url: Option<String>,
    /// `paths`, and the folder of the file that set it.
    pub(super) aliases: Option<(Value, String)>,
}

impl TsConfig {
    pub(super) fn read(files: &Files<'_>, file: &str) -> TsConfig {
        let mut config = TsConfig::default();
        let (mut pending, mut seen) = (vec![file.to_owned()], Vec::new());
        while let Some(file) = pending.pop() {
            if !files.has(&file) || seen.contains(&file) {
                continue;
            }
            let Some(json) = files.manifest(&file, loose_json) else { continue };
            let (folder, options) = (path::parent(&file), &json["compilerOptions"]);
            let place = |key: &str| Some(resolve(folder, options[key].as_str()?));
            config = TsConfig {
                out_dir: config.out_dir.or_else(|| place("outDir")),
                root_dir: config.root_dir.or_else(|| place("rootDir")),
                base_url: config.base_url.or_else(|| place("baseUrl")),
                aliases: config
                    .aliases
                    .or_else(|| Some((options.get("paths")?.clone(), folder.into()))),
            };
            for parent in strings(&json["extends"]) {
                pending.push(resolve(folder, parent.trim_end_matches(".json")) + ".json");
            }
            seen.push(file);
        }
        config
    }
}

/// JSON with comments and trailing commas, as a `tsconfig.json` has them.
fn loose_json(source: &str) -> serde_json::Result<Value> {
    let expression = format!("[{source}\n]");
    let tokens = Syntax::parse(LANGUAGE_TYPESCRIPT, &expression).tokens();
    let kept = tokens.windows(2).filter(|it| !matches!(it, [",", "}" | "]"])).map(|it| it[0]);
    let values: Vec<Value> = serde_json::from_str(&(kept.collect::<String>() + "]"))?;
    Ok(values.into_iter().next().unwrap_or_default())
}
