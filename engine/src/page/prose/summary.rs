//! Takes a summary from a document's own words.

use super::blocks::Block;

const LONGEST: usize = 240;
/// The headings to look under, best first. The empty one is the text below the title.
const SECTIONS: [&str; 10] = [
    "summary",
    "simple-summary",
    "tl-dr",
    "abstract",
    "decision-outcome",
    "decision",
    "overview",
    "",
    "purpose",
    "context",
];

pub(super) fn from_body(blocks: &[Block]) -> Option<String> {
    let rank = |block: &Block| {
        let section = block.topic();
        SECTIONS.iter().position(|it| *it == section).unwrap_or(SECTIONS.len())
    };
    let prose = blocks
        .iter()
        .filter(|it| it.is_paragraph && !it.section.ends_with("status") && is_prose(it));
    prose.min_by_key(|it| rank(it)).map(|it| first_sentence(&it.text))
}

/// Under the title, `Date: …` and `Superseded by …` are about the record and not its subject.
fn is_prose(block: &Block) -> bool {
    let is_labelled = block.text.split_once(':').is_some_and(|(label, _)| label.len() <= 20);
    let is_about_record =
        is_labelled || ["Super", "Amend"].iter().any(|it| block.text.starts_with(it));
    // The syntax of site generators, which Markdown takes for a paragraph.
    let is_markup =
        ["import ", "export ", ":::", "!!!", "???", "{", "(", "[!", "--8<--", "<<<", "==="]
            .iter()
            .any(|it| block.text.starts_with(it));
    !is_markup && block.text.chars().count() >= 20 && !(block.section.is_empty() && is_about_record)
}

fn first_sentence(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ends = text.match_indices(['.', '?', '!', '。']).map(|(at, mark)| at + mark.len());
    let is_end = |&end: &usize| {
        let opens_another =
            text[end..].strip_prefix(' ').is_some_and(|it| !it.starts_with(char::is_lowercase));
        let is_abbreviation = ["e.g.", "i.e.", "vs."].iter().any(|it| text[..end].ends_with(it));
        end >= 20 && (text[..end].ends_with('。') || opens_another && !is_abbreviation)
    };
    let sentence =
        ends.take_while(|&end| end <= LONGEST).find(is_end).map_or(&*text, |end| &text[..end]);
    // A sentence that leads into a list ends where the list would start.
    let sentence =
        sentence.trim_end_matches(':').trim_end_matches(" because").trim_end_matches(',');
    if sentence.len() <= LONGEST {
        return sentence.to_owned();
    }
    let kept = &sentence[..sentence.floor_char_boundary(LONGEST)];
    format!(
        "{}…",
        kept.rsplit_once(' ').map_or(kept, |(words, _)| words).trim_end_matches([',', ';'])
    )
}
