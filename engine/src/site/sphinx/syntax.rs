//! MyST: directives in fences, roles before code spans, and labels on lines of their own.

use pulldown_cmark::Options;

use crate::page::{Dialect, Fence, Holds, Line, LinkForm, Scan};

pub(super) static DIALECT: Dialect = Dialect {
    name: "myst",
    options: Options::empty(),
    own_schemes: &["project:", "path:"],
    prepare,
};

/// The directives whose content is known to be Markdown. That of one in colons is taken to be.
const PROSE: &str = "admonition attention card caution container danger deprecated div dropdown \
    epigraph error figure glossary grid grid-item grid-item-card hint important list-table margin \
    note only seealso sidebar tab tab-item tab-set table tip toggle topic versionadded \
    versionchanged warning";
const CODE: &str =
    "code code-block code-cell csv-table eval-rst graphviz math mermaid raw sourcecode toctree";

fn prepare(scan: &mut Scan<'_>) {
    let prose = scan.prose_by("`~:", read_directive);
    // A list of definitions may be a glossary.
    scan.ids.extend(
        prose.windows(2).filter(|it| it[1].text.starts_with(": ")).map(|it| it[0].text.to_owned()),
    );
    for Line { text, .. } in prose {
        let label = label(text).filter(|_| text.starts_with('('));
        scan.ids.extend(label.map(str::to_owned));
        if label.is_some() || text.starts_with('%') {
            scan.hide(text);
        }
    }
    for role in ["doc", "download", "ref"] {
        for (_, content) in scan.enclosed(&format!("{{{role}}}`"), "`") {
            scan.link(LinkForm::Reference, titled(content).1, role);
        }
    }
    scan.read_attribute_lists();
}

/// The label that a line of MyST or of reStructuredText defines.
pub(super) fn label(line: &str) -> Option<&str> {
    let between = |open, close| line.strip_prefix(open)?.strip_suffix(close);
    let option = || {
        line.strip_prefix(":name:").or(line.strip_prefix(":label:")).or(line.strip_prefix("name:"))
    };
    between("(", ")=").or_else(|| between(".. _", ":")).or_else(option).map(str::trim)
}

/// The two parts of `Title <name>`.
fn titled(entry: &str) -> (&str, &str) {
    entry.strip_suffix('>').and_then(|it| it.rsplit_once('<')).unwrap_or(("", entry))
}

fn read_directive<'a>(scan: &mut Scan<'a>, fence: &Fence<'a, '_>) -> Holds {
    let Some((name, argument)) = fence.info.strip_prefix('{').and_then(|it| it.split_once('}'))
    else {
        return if fence.mark == ':' { Holds::Markdown } else { Holds::Code };
    };
    let is_in = |list: &str| list.split(' ').any(|it| it == name);
    let option_count = match fence.lines {
        [first, rest @ ..] if first.text == "---" => {
            rest.iter().position(|it| it.text == "---").map_or(0, |it| it + 2)
        }
        lines => lines
            .iter()
            .take_while(|it| it.text.starts_with(':') && !it.text.starts_with(":::"))
            .count(),
    };
    let (options, content) = fence.lines.split_at(option_count);
    let is_prose = is_in(PROSE) || (fence.mark == ':' && !is_in(CODE));
    let may_define =
        if is_prose || (is_in(CODE) && name != "eval-rst") { options } else { fence.lines };
    scan.ids.extend(may_define.iter().filter_map(|it| label(it.text)).map(str::to_owned));
    options.iter().for_each(|it| scan.hide(it.text));
    let argument = argument.trim();
    match name {
        "include" if argument.starts_with('<') => {}
        "include"
            if !options
                .iter()
                .any(|it| it.text.contains("literal") || it.text.contains("code:")) =>
        {
            scan.link(LinkForm::Include, argument, "");
        }
        "include" | "literalinclude" => scan.link(LinkForm::Snippet, argument, ""),
        "image" | "figure" => scan.link(LinkForm::Image, argument, ""),
        "figure-md" => scan.ids.push(argument.to_owned()),
        "glossary" => scan.ids.extend(content.iter().map(|it| it.text.to_owned())),
        "toctree" => content
            .iter()
            .map(|it| titled(it.text))
            .for_each(|(title, name)| scan.link(LinkForm::Navigation, name, title)),
        "eval-rst" => {
            let mut below = content
                .iter()
                .skip_while(|it| it.text != ".. toctree::")
                .skip(1)
                .take_while(|it| it.indent > 0 || it.text.is_empty());
            while let Some(entry) = below.find(|it| !it.text.starts_with(':')) {
                scan.link(LinkForm::Navigation, titled(entry.text).1, titled(entry.text).0);
            }
        }
        _ => {}
    }
    if is_prose { Holds::Markdown } else { Holds::Code }
}
