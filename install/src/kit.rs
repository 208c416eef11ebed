//! The skills, the maintainer and the always-loaded lines, each where a host reads it.

use headwater_engine::{Fault, without_bom};
use headwater_queries::host::Host;
use serde_json::Value;

use crate::piece::{AGENTS_FILE, OVERRIDE_FILE, Piece};
use crate::receipt::Receipt;
use crate::site::Site;
use crate::target::Target;

const SKILLS: [(&str, &str); 3] = [
    ("headwater-authoring", include_str!("../kit/skills/authoring.md")),
    ("headwater-taxonomy", include_str!("../kit/skills/taxonomy.md")),
    ("headwater-sweep", include_str!("../kit/skills/sweep.md")),
];
pub(crate) const MAINTAINER: (&str, &str) =
    ("headwater-maintainer", include_str!("../kit/agents/maintainer.md"));
const VS_CODE_SETTINGS: &str = ".vscode/settings.json";
const INSTRUCTIONS: &str = include_str!("../kit/instructions.md");
const HARNESS_RULES: &str = include_str!("../kit/harness/rules.md");

/// Cursor and Copilot read Claude Code's folders too, and would list a second copy.
pub(crate) fn pieces(host: Host, receipt: &Receipt, site: &Site<'_>) -> Result<Vec<Piece>, Fault> {
    let has_claude = receipt.targets.contains(&Target::ClaudeCode);
    let folder = if has_claude && host != Host::Codex { ".claude" } else { ".agents" };
    let skill = |(name, text)| Piece::file(format!("{folder}/skills/{name}/SKILL.md"), text);
    let mut pieces = Vec::from(SKILLS.map(skill));
    pieces.push(agent(host, has_claude, MAINTAINER));
    // VS Code would load each rule twice. Its settings may hold comments, and then stay as they are.
    let is_plain = |text: String| serde_json::from_str::<Value>(without_bom(&text)).is_ok();
    if host == Host::Copilot && has_claude && site.read(VS_CODE_SETTINGS)?.is_none_or(is_plain) {
        let keys = ["chat.instructionsFilesLocations", ".claude/rules"];
        pieces.push(Piece::member(VS_CODE_SETTINGS, &keys, false.into()));
    }
    pieces.extend(instructions(host, receipt, site)?);
    Ok(pieces)
}

/// The lines that a host loads on every turn. Hosts and the harness share one block.
pub(crate) fn instructions(
    host: Host,
    receipt: &Receipt,
    site: &Site<'_>,
) -> Result<Vec<Piece>, Fault> {
    // The first lines name skills, which only a host's own target brings.
    let has_host = receipt.targets.iter().any(|it| it.host().is_some());
    let parts = [has_host.then_some(INSTRUCTIONS), receipt.has_harness().then_some(HARNESS_RULES)];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join("\n");
    let mut pieces = vec![Piece::block(AGENTS_FILE, text.clone())];
    // Codex reads this file in place of the other.
    if host == Host::Codex && !site.users_text(OVERRIDE_FILE)?.trim().is_empty() {
        pieces.push(Piece::block(OVERRIDE_FILE, text));
    }
    if host == Host::ClaudeCode && !leads_to_agents_file(site)? {
        pieces.push(Piece::block("CLAUDE.md", "@AGENTS.md"));
    }
    Ok(pieces)
}

pub(crate) fn agent(host: Host, has_claude: bool, (name, text): (&str, &str)) -> Piece {
    match host {
        Host::Cursor if !has_claude => Piece::file(format!(".cursor/agents/{name}.md"), text),
        Host::ClaudeCode | Host::Cursor => Piece::file(format!(".claude/agents/{name}.md"), text),
        Host::Copilot => Piece::file(format!(".github/agents/{name}.agent.md"), text),
        Host::Codex => {
            let (header, body) = text.split_once("\n---\n").unwrap_or_default();
            let keys = header.lines().filter_map(|it| it.split_once(": "));
            let keys: String =
                keys.map(|(key, it)| format!("{key} = {}\n", Value::from(it))).collect();
            Piece::file(
                format!(".codex/agents/{name}.toml"),
                format!("{keys}developer_instructions = '''{body}'''\n"),
            )
        }
    }
}

/// Whether the user's `CLAUDE.md` imports `AGENTS.md`, or one is a link to the other.
fn leads_to_agents_file(site: &Site<'_>) -> Result<bool, Fault> {
    let real = |name| site.root.join(name).canonicalize().ok();
    if real("CLAUDE.md").is_some_and(|it| Some(it) == real("AGENTS.md")) {
        return Ok(true);
    }
    let text = site.users_text("CLAUDE.md")?;
    // What stands between two fences is no import.
    let mut words = text.split("```").step_by(2).flat_map(str::split_whitespace);
    Ok(words.any(|it| matches!(it, "@AGENTS.md" | "@./AGENTS.md")))
}
