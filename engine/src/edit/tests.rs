use super::*;

/// Tries each row as it is, and with a byte order mark and CRLF.
#[track_caller]
fn check(edit: impl Fn(&str) -> Result<TextEdit, Fault>, rows: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (before, after) in rows {
        for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let page = |yaml| format!("{mark}---\n{yaml}---\nBody").replace('\n', newline);
            let edited = edit(&page(before)).map(|it| it.apply(&page(before)));
            if edited != Ok(page(after)) {
                wrong.push(format!("{before:?} gave {edited:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_comment_after_the_header_of_a_block_scalar_stays() {
    let text = "---\na: >-  # why\n  old\nb: 1\n---\n";
    assert_eq!(set_key(text, "a", "new").unwrap().apply(text), "---\na: new  # why\nb: 1\n---\n");
}

#[test]
fn sets_a_key() {
    check(
        |text| set_key(text, "k", "new"),
        &[
            ("", "k: new\n"),
            ("a: 1\n# end\n", "a: 1\n# end\nk: new\n"),
            ("  a: é\n", "  a: é\n  k: new\n"),
            ("k:   old # why\nb: 2\n", "k:   new # why\nb: 2\n"),
            ("k: 'old'\n", "k: 'new'\n"),
            ("\"k\": \"old\" # why\n", "\"k\": \"new\" # why\n"),
            ("k: # why\n", "k: new # why\n"),
            ("k: >\n  old\n\nb: 2\n", "k: new\n\nb: 2\n"),
            ("k:\n- a\n- b\n", "k: new\n"),
            ("{a: 1}\n", "{a: 1, k: new}\n"),
        ],
    );
}

#[test]
fn adds_an_entry() {
    check(
        |text| add_entry(text, "r", "B"),
        &[
            ("a: 1\n", "a: 1\nrelations:\n  r:\n    - B\n"),
            ("a:\n    b: 1\n", "a:\n    b: 1\nrelations:\n    r:\n        - B\n"),
            ("a:\n- b\n", "a:\n- b\nrelations:\n  r:\n  - B\n"),
            ("relations: ~ # c\nz: 1\n", "relations: # c\n  r:\n    - B\nz: 1\n"),
            ("relations: {}\n", "relations: {r: [B]}\n"),
            ("relations: { q: A }\n", "relations: { q: A, r: [B] }\n"),
            ("relations: {r: A}\n", "relations: {r: [A, B]}\n"),
            ("relations:\n  q:\nz: 1\n", "relations:\n  q:\n  r:\n    - B\nz: 1\n"),
            ("relations:\n  r:\n", "relations:\n  r:\n    - B\n"),
            ("relations:\n  r: 'A' # c\n", "relations:\n  r: ['A', B] # c\n"),
            ("relations:\n  r: a,b\n", "relations:\n  r: [\"a,b\", B]\n"),
            ("relations:\n  r: []\n", "relations:\n  r: [B]\n"),
            ("relations:\n  r: [A,]\n", "relations:\n  r: [A, B,]\n"),
            ("relations:\n  r: [\n   A # c\n  ]\n", "relations:\n  r: [\n   A, # c\n   B\n  ]\n"),
            ("relations:\n  r: [\n   A,\n  ]\n", "relations:\n  r: [\n   A,\n   B,\n  ]\n"),
            ("relations:\n  r:\n  -   A # c\n", "relations:\n  r:\n  -   A # c\n  -   B\n"),
            ("relations:\n r:\n  # c\n  - A\n", "relations:\n r:\n  # c\n  - A\n  - B\n"),
            ("relations:\n  r: {to: A}\n", "relations:\n  r: [{to: A}, B]\n"),
            (
                "relations:\n  r:\n    to: A\n    cue: |\n      x\nz: 1\n",
                "relations:\n  r:\n    - to: A\n      cue: |\n        x\n    - B\nz: 1\n",
            ),
        ],
    );
}

#[test]
fn sets_an_attribute() {
    check(
        |text| set_attributes(text, "v", &[("r", 0, "x:1")]),
        &[
            ("relations:\n r: a # c\n", "relations:\n r: {to: a, v: x:1} # c\n"),
            ("relations:\n r: [a, b]\n", "relations:\n r: [{to: a, v: x:1}, b]\n"),
            ("relations:\n r: [to: a]\n", "relations:\n r: [{to: a, v: x:1}]\n"),
            ("relations:\n r: [{to: a}]\n", "relations:\n r: [{to: a, v: x:1}]\n"),
            ("relations:\n r:\n - 'a' # c\n", "relations:\n r:\n - to: 'a' # c\n   v: x:1\n"),
            ("relations:\n r:\n - to: a\n - b\n", "relations:\n r:\n - to: a\n   v: x:1\n - b\n"),
            ("relations:\n r:\n  v: \"0\"\n  to: a\n", "relations:\n r:\n  v: \"x:1\"\n  to: a\n"),
        ],
    );
}

#[test]
fn any_text_stays_text() {
    for bare in ["Fees, a guide", "2026-03-01", "src/**", "C#", "it's", "é"] {
        assert_eq!(scalar(bare), bare);
    }
    for text in ["", " a", "a: b", "a #b", "No", "~", "1.10", "0x1F", "*a", "'a'", "a\n---", "- a"]
    {
        assert_eq!(scalar(text), crate::yaml::quote(text));
        assert!(set_key("---\nk: 'a'\n---\n", "k", text).is_ok(), "{text:?}");
        assert!(add_entry("---\nrelations: {r: [A]}\n---\n", "r", text).is_ok(), "{text:?}");
    }
}

#[test]
fn refuses_what_would_read_otherwise() {
    for (yaml, cause) in [
        ("relations: [A]\n", "not a mapping"),
        ("relations:\n  q: |+\n    kept\n\nz: 1\n", "safely"),
        ("a: 1\na: 2\n", "repeated"),
    ] {
        let fault = add_entry(&format!("---\n{yaml}---\n"), "r", "B").unwrap_err();
        assert!(fault.message.contains(cause), "{fault}");
    }
}
