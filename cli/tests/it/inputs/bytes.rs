//! Encodings, line ends and file names.

use super::{FLAWED, FLAWS, PAGE, assert_clean, assert_message, clean, with_page};
use crate::support::Repo;

const SAVES: [fn(&str) -> String; 4] = [
    |text| format!("\u{feff}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| text.trim_end().to_owned(),
    |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
];

#[test]
fn a_mark_crlf_or_no_final_newline_changes_nothing() {
    for save in SAVES {
        assert_eq!(with_page(save(FLAWED)).findings(), FLAWS);
    }
}

#[test]
fn nor_does_it_in_configuration() {
    for save in SAVES {
        let repo = with_page(FLAWED);
        let resave = |name: &str| {
            let path = format!(".headwater/{name}");
            repo.write(&path, save(&repo.read(&path)));
        };
        ["taxonomy.yml", "taxonomy.lock", "ids/decision/LIB-DEC-0001"].into_iter().for_each(resave);
        assert_eq!(repo.findings(), FLAWS);
        let sources =
            ["overlay.yml", "packages/library/package.yml", "packages/library/taxonomy.yml"];
        sources.into_iter().for_each(resave);
        repo.ok(&["taxonomy", "resolve"]);
        assert_eq!(repo.findings(), FLAWS);
    }
}

#[test]
fn another_encoding_is_told_to_become_utf_8() {
    let utf_16: Vec<_> =
        format!("\u{feff}{FLAWED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = [clean().as_bytes(), b"caf\xe9\n"].concat();
    for (bytes, line) in [(utf_16, 1), (latin_1, 10)] {
        let expected = format!("document.unreadable {PAGE}:{line}");
        assert_message(&with_page(bytes), &expected, "save it as UTF-8");
    }
}

#[test]
fn a_name_may_have_spaces_accents_and_any_markdown_extension() {
    for name in ["café fees.md", "fees.markdown", "fees.MD", "fees.Markdown"] {
        let (repo, path) = (Repo::library(), format!("docs/specs/{name}"));
        let encoded = name.replace(' ', "%20").replace('é', "%C3%A9");
        let links = format!("\n[a](<{name}#fees>) [b]({encoded}#fees)\n");
        repo.write(&path, FLAWED).append("docs/specs/holds.md", &links);
        assert_eq!(repo.findings(), FLAWS.map(|it| it.replace(PAGE, &path)));
    }
}

#[test]
fn a_link_that_differs_only_in_case_or_form_says_which() {
    for (link, words) in [
        ("Holds.md", "letter case"),
        ("../Specs/holds.md", "letter case"),
        ("cafe\u{301}.txt", "Unicode form"),
    ] {
        let repo = with_page(format!("{}[it]({link})\n", clean()));
        repo.write("docs/specs/café.txt", "");
        assert_message(&repo, &format!("link.path.unresolved {PAGE}:10"), words);
    }
}

#[test]
fn governed_code_with_crlf_is_suspect_only_if_it_changed() {
    let repo = Repo::library();
    for path in ["src/holds.py", "src/loans/renewal.py"] {
        repo.write(path, repo.read(path).replace('\n', "\r\n"));
    }
    assert_clean(&repo);
    repo.append("src/holds.py", "LIMIT = 3\r\n");
    assert_eq!(repo.findings(), ["relation.target.suspect docs/specs/holds.md:8"]);
}
