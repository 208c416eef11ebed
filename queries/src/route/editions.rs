//! Tells by its path that a page is a translation or an old version of another.

use headwater_engine::path;
use xxhash_rust::xxh3::xxh3_64;

const LANGUAGES: &str = "ar bn ca chinese cn cs da de el es fa fi fr he hi hu id it ja japanese jp ko \
    korean kr nl no pl pt ro ru sk sv th tr tw uk vi zh";
/// Where Docusaurus keeps the versions and the translations of its `docs`.
const OF_DOCUSAURUS: [&str; 2] = ["versioned_docs", "docusaurus-plugin-content-docs"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Edition {
    /// What the editions of one page share: a hash of the path without language and version.
    pub(super) work: u64,
    /// The least is the original. It is 0 for a path that names no language or version.
    pub(super) rank: u32,
}

impl Edition {
    pub(super) fn of(file: &str) -> Edition {
        const TRANSLATED: u32 = 1 << 31;
        let name = path::without_extension(path::file_name(file));
        let suffixes =
            name.match_indices(['.', '_', '-']).map(|(at, _)| (&name[..at], &name[at + 1..]));
        let mut suffixes = suffixes.filter(|it| {
            it.0.eq_ignore_ascii_case("readme") || name[it.0.len()..].starts_with('.')
        });
        let bare = suffixes.find(|it| is_language(it.1)).map(|it| it.0);
        let (mut work, mut rank) = (Vec::new(), if bare.is_some() { TRANSLATED } else { 0 });
        for folder in path::parent(file).split('/').filter(|it| !it.is_empty()) {
            match version(folder) {
                Some(number) => rank |= TRANSLATED - 1 - number,
                None if is_language(folder) => rank |= TRANSLATED,
                None if OF_DOCUSAURUS.contains(&folder) => work = vec!["docs"],
                None if ["current", "en", "i18n", "latest", "translations"].contains(&folder) => {}
                // A site may lie in any folder.
                None if folder == "docs" && work.len() == 1 && work[0] == "website" => {
                    work = vec!["docs"]
                }
                None => work.push(folder),
            }
        }
        work.push(bare.unwrap_or(name));
        Edition { work: xxh3_64(work.join("/").as_bytes()), rank }
    }
}

/// Such as `ja`, `zh-CN` or `pt_br`.
fn is_language(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    region.len() <= 4 && LANGUAGES.split(' ').any(|it| it.eq_ignore_ascii_case(language))
}

/// Such as `v2`, `1.x` or `version-3.1.0`, as a number that grows with it.
fn version(name: &str) -> Option<u32> {
    let number = name
        .strip_prefix("version-")
        .or(name.strip_prefix('v'))
        .or(name.contains('.').then_some(name))?;
    let mut parts =
        number.split('.').map(|it| if it == "x" { Some(0) } else { it.parse::<u32>().ok() });
    let mut next = || parts.next().unwrap_or(Some(0)).map(|it| it.min(999));
    Some(next()? * 1_000_000 + next()? * 1000 + next()?)
}

#[cfg(test)]
mod tests {
    use super::Edition;

    #[test]
    fn the_editions_of_a_page_share_a_work_and_the_original_ranks_first() {
        for [original, other] in [
            ["docs/en/a/b.md", "docs/zh-CN/a/b.md"],
            ["README.md", "README_chinese.md"],
            ["docs/a.md", "docs/a.pt-br.md"],
            ["website/docs/a.md", "website/versioned_docs/version-1.2/a.mdx"],
            ["docs/a.md", "i18n/fr/docusaurus-plugin-content-docs/current/a.md"],
            ["docs/v10/a.md", "docs/v9.x/a.md"],
        ] {
            let [a, b] = [original, other].map(Edition::of);
            assert!(a.work == b.work && a.rank < b.rank, "{other}");
        }
        assert_ne!(Edition::of("docs/user.md").work, Edition::of("docs/user-id.md").work);
    }
}
