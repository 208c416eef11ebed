//! Hugo's shortcodes, which are replaced before the Markdown is parsed.

use pulldown_cmark::Options;
use rustc_hash::FxHashSet;

use crate::page::{Dialect, LinkForm, Scan};

pub(super) static DIALECT: Dialect =
    Dialect { name: "hugo", options: Options::ENABLE_SMART_PUNCTUATION, own_schemes: &[], prepare };

/// Shortcodes that draw no heading.
const PLAIN: [&str; 10] =
    ["figure", "gist", "image", "img", "instagram", "param", "qr", "vimeo", "x", "youtube"];

fn prepare(scan: &mut Scan<'_>) {
    scan.prose();
    for (open, close) in [("{{< highlight", "/highlight >}}"), ("{{<highlight", "/highlight>}}")] {
        scan.enclosed(open, close).into_iter().for_each(|it| scan.hide(it.0));
    }
    let mut calls = scan.enclosed("{{<", ">}}");
    calls.extend(scan.enclosed("{{%", "%}}"));
    let closed: FxHashSet<_> =
        calls.iter().filter_map(|it| it.1.trim().strip_prefix('/')).map(str::trim).collect();
    for &(whole, call) in &calls {
        let (name, arguments) =
            call.trim().split_once(char::is_whitespace).unwrap_or((call.trim(), ""));
        if matches!(name, "ref" | "relref") && !arguments.contains("lang=") {
            let argument = arguments.trim().trim_start_matches("path=");
            let quoted =
                argument.strip_prefix(['"', '`']).and_then(|it| it.split(['"', '`']).next());
            scan.link(LinkForm::Reference, quoted.unwrap_or(argument), "");
            // With a scheme, the link around it is not read a second time.
            scan.fill(whole, "x:x");
        } else if scan.stands_alone(whole) {
            // One that encloses nothing may bring a whole file in.
            scan.is_open |=
                !name.starts_with('/') && !closed.contains(name) && !PLAIN.contains(&name);
            scan.hide(whole);
        } else {
            scan.fill(whole, "{");
        }
    }
    scan.read_attribute_lists();
}
