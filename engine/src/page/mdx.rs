//! MDX: JavaScript modules and JSX in Markdown, and no indented code.

use pulldown_cmark::Options;

use super::link::LinkForm;
use super::scan::{Dialect, Holds, Scan};
use crate::path;

pub(crate) static MDX: Dialect =
    Dialect { name: "mdx", options: Options::empty(), own_schemes: &[], prepare };

fn prepare(scan: &mut Scan<'_>) {
    let lines = scan.prose_by("`~", |_, fence| match fence.info {
        "mdx-code-block" => Holds::Markdown,
        _ => Holds::Code,
    });
    let (mut is_module, mut starts_block) = (false, true);
    for line in &lines {
        let opens = ["import ", "export "].iter().any(|it| line.text.starts_with(it));
        is_module =
            !line.text.is_empty() && (is_module || (opens && starts_block && line.indent == 0));
        starts_block = line.text.is_empty();
        if is_module {
            read_import(scan, line.text);
            scan.hide(line.text);
        }
    }
    for (open, close) in [("{/*", "*/}"), ("{`", "`}")] {
        // A comment may enclose code, but a string that does has merely never been closed.
        let parts = scan.enclosed(open, close).into_iter().map(|it| it.0);
        parts.filter(|it| open == "{/*" || !it.contains("\n```")).for_each(|it| scan.hide(it));
    }
    lines.into_iter().for_each(|it| scan.hide_tags(it));
    scan.read_attribute_lists();
    scan.dedent();
}

fn read_import(scan: &mut Scan<'_>, line: &str) {
    let Some((_, module)) = line.rsplit_once(" from ") else { return };
    let module = module.trim_matches([' ', ';', '"', '\'']);
    if !module.starts_with('.') && !module.starts_with("@site/") {
        return;
    }
    let extension = path::extension(module);
    match extension {
        _ if path::is_markdown(module) => scan.link(LinkForm::Include, module, ""),
        // A component of the site's own may draw headings.
        "" | ".js" | ".jsx" | ".ts" | ".tsx" => scan.is_open = true,
        _ => {}
    }
}
