//! A grade as one HTML page, with each rate as a point on its 95% interval.

use std::fmt::Write;

use pulldown_cmark_escape::escape_html;

use crate::behaviour::Scent;
use crate::grade::Grade;
use crate::stats::Rate;

const LABELS: f64 = 340.0;
const AXIS: f64 = 400.0;
const ROW: usize = 24;

impl Grade<'_> {
    pub fn html(&self, notes: &str, routing: Scent) -> String {
        let mut rows = vec![(format!("All probes, {}", self.identity.arm), self.rate)];
        let others = self.effects.iter().flat_map(|it| [&it.treated, &it.control]);
        rows.extend(
            others
                .filter(|it| it.transcript != self.transcript)
                .map(|it| (format!("All probes, {}", it.arm), it.rate)),
        );
        for probe in &self.probes {
            rows.push((format!("{}, {}", probe.probe, self.identity.arm), probe.rate));
            rows.extend(
                probe.others.iter().map(|it| (format!("{}, {}", probe.probe, it.arm), it.rate)),
            );
        }
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Probe result</title>\n\
             <style>:root {{ color-scheme: light dark }} body {{ font: 16px/1.5 system-ui; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }}</style>\n\
             <h1>Probe result</h1>\n{}",
            plot(&rows)
        );
        pulldown_cmark::html::push_html(
            &mut page,
            pulldown_cmark::Parser::new(&(notes.to_owned() + &self.markdown(Some(routing)))),
        );
        page
    }
}

fn plot(rows: &[(String, Rate)]) -> String {
    let (x, height) = (|share: f64| LABELS + AXIS * share, (rows.len() + 1) * ROW);
    let mut svg = format!(
        "<svg role=\"img\" aria-label=\"The share of satisfied sessions\" viewBox=\"0 0 820 {}\" \
         font-size=\"13\" fill=\"currentColor\">\n",
        height + ROW / 2
    );
    for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (x, percent, end) = (x(tick), tick * 100.0, height - ROW / 2);
        let _ = writeln!(
            svg,
            "<path d=\"M{x} 0V{end}\" stroke=\"#8884\"/><text x=\"{x}\" y=\"{height}\" text-anchor=\"middle\">{percent}%</text>"
        );
    }
    for (index, (label, rate)) in rows.iter().enumerate() {
        let y = index * ROW + ROW / 2;
        let _ = write!(svg, "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">", LABELS - 12.0, y + 4);
        let _ = escape_html(pulldown_cmark_escape::FmtWriter(&mut svg), label);
        let _ = writeln!(
            svg,
            "</text><text x=\"{}\" y=\"{}\">{} of {}</text>",
            x(1.03),
            y + 4,
            rate.hits,
            rate.of
        );
        if let Some(it) = rate.wilson() {
            let [low, value, high] = [it.low, it.value, it.high].map(x);
            let _ = writeln!(
                svg,
                "<path d=\"M{low:.1} {y}H{high:.1}\" stroke=\"#37c\" stroke-width=\"3\"/><circle cx=\"{value:.1}\" cy=\"{y}\" r=\"5\" fill=\"#37c\"/>"
            );
        }
    }
    svg + "</svg>\n"
}
