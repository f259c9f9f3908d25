//! The HTML report: one file, with no script and nothing fetched from outside.

use std::io::Write;
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Comparison, Joined};
use crate::document::Lang;
use crate::error::{At, Result};
use crate::files::write_whole;
use crate::lists::List;

pub fn write(path: &Path, subject: &List, sections: &[Markup]) -> Result<()> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (subject.name) " compared" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (subject.name) " compared" }
                p {
                    (subject.words.len()) " distinct words"
                    @if let Some(total) = Some(subject.sum()) { ", " (total.round()) " in all" }
                    " (" (subject.note) ")."
                }
                @for section in sections { (section) }
                p { "Made by freqdict " (env!("CARGO_PKG_VERSION")) "." }
            }
        }
    };
    write_whole(path, |out| writeln!(out, "{}", page.into_string()).at(path))
}

pub(super) fn section(lists: [&List; 2], words: &[Joined], comparison: &Comparison, top: usize, lang: Lang) -> Markup {
    let figure = |value: Option<f64>| value.map_or("–".into(), |value| format!("{value:.3}"));
    let measures = [
        ("Shared words".into(), comparison.shared.to_string(), "Words that both lists have, at any rank."),
        (format!("Top {top} overlap"), comparison.top_overlap.to_string(), "Words that are in the top of both."),
        (
            "Spearman’s ρ".into(),
            figure(comparison.spearman),
            "1 if the shared words stand in the same order, 0 if their orders are unrelated.",
        ),
        (
            "Rank-biased overlap".into(),
            figure(Some(comparison.rbo)),
            "From 0 to 1, with the first ranks weighing most (p = 0.9).",
        ),
        (
            "Jensen–Shannon divergence".into(),
            figure(comparison.js_divergence),
            "In bits: 0 for equal frequencies, 1 for no word in common.",
        ),
    ];
    html! {
        section {
            h2 { "Against " (comparison.reference) }
            @for note in &comparison.notes { p { (note) } }
            table {
                @for (name, value, meaning) in measures { tr { th scope="row" { (name) } td.number { (value) } td { (meaning) } } }
            }
            p { "A word in " span.own { "bold" } " is not in the other list’s top " (top) "." }
            div.pair { @for side in 0..2 { (top_table(lists[side], words, side, top, lang)) } }
        }
    }
}

fn top_table(list: &List, words: &[Joined], side: usize, top: usize, lang: Lang) -> Markup {
    let is_top = |rank: Option<usize>| rank.is_some_and(|rank| rank <= top);
    let mut rows: Vec<&Joined> = words.iter().filter(|word| is_top(word.ranks[side])).collect();
    rows.sort_by_key(|word| word.ranks[side]);
    let shown = |number: Option<String>| number.unwrap_or_else(|| "–".into());
    html! {
        table {
            caption { (list.name) }
            tr { th.number { "Rank" } th { "Word" } th.number { "Count" } th.number { "Rank in the other" } }
            @for word in rows {
                tr {
                    td.number { (word.ranks[side].unwrap_or(0)) }
                    td.own[!is_top(word.ranks[1 - side])] lang=(lang.as_str()) { (word.word) }
                    td.number { (shown(word.counts[side].map(|count| count.to_string()))) }
                    td.number { (shown(word.ranks[1 - side].map(|rank| rank.to_string()))) }
                }
            }
        }
    }
}
