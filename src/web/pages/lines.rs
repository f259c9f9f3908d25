//! The concordance: the lines behind a count.

use maud::{Markup, html};

use super::frame::{Frame, Section};
use super::paradigm::cell_name;
use super::parts::{pager, part_of_speech, query_box, short_address, tabs};
use crate::Unit;
use crate::facade::LocatedLine;
use crate::figures::say;
use crate::web::App;
use crate::web::options::{self, Window};
use crate::web::params::{RequestParams, href};
use crate::web::reply::{Outcome, Problem};

const PAGE: usize = 100;
const SAMPLE: &str = "200";

pub fn kwic(app: &App, params: &RequestParams) -> Outcome {
    let (t, query) = (params.ui_language, params.text("q").unwrap_or_default());
    let (title, unit) = (t.pick("Concordance", "Konkordancja"), options::word_unit(params)?.unwrap_or_default());
    let form = html! {
        div.top {
            h1 { (title) }
            (query_box(params, "/kwic", t.pick("A word, a phrase or CQL", "Słowo, fraza lub CQL"), query, &["lang", "unit", "sort"]))
        }
    };
    let lines = if query.is_empty() { Ok(html! {}) } else { concordance(app, params, query, unit, PAGE) };
    Frame::new(params, Section::Dictionary, &format!("{query} · {title}")).with_form(form, lines)
}

/// Each parameter that narrows the lines, in words.
fn narrowings(params: &RequestParams, unit: Unit) -> Vec<(&'static str, String)> {
    let t = params.ui_language;
    let said = |name| {
        let value = params.all(name).collect::<Vec<_>>().join(", ");
        let text = match (name, value.as_str()) {
            (_, "") => return None,
            ("source", _) => say!(t, "in {value}", "w źródle {value}"),
            ("near", _) => say!(t, "beside “{value}”", "obok „{value}”"),
            ("lemma", _) => say!(t, "as a form of “{value}”", "jako forma lematu „{value}”"),
            ("pos", _) => Vec::from_iter(value.split(',').map(|name| part_of_speech(name.trim(), t))).join(", "),
            ("cell", _) => cell_name(&value, t),
            (_, "document") => say!(t, "the first in each document", "pierwsze w każdym dokumencie"),
            _ => say!(t, "the first in each source", "pierwsze w każdym źródle"),
        };
        Some((name, text))
    };
    let all_forms =
        (unit == Unit::Lemma && params.path == "/kwic").then(|| ("unit", say!(t, "all forms", "wszystkie formy")));
    all_forms
        .into_iter()
        .chain(["source", "near", "lemma", "pos", "cell", "first_of"].into_iter().filter_map(said))
        .collect()
}

pub fn concordance(app: &App, params: &RequestParams, query: &str, unit: Unit, size: usize) -> Result<Markup, Problem> {
    let (t, window) = (params.ui_language, Window::page(params, size)?);
    let page = options::lines(&*app.corpus.get()?, params, query, unit, window)?;
    let sorts = [
        ("", t.pick("Corpus order", "Jak w korpusie")),
        ("left", t.pick("By the left", "Według lewej")),
        ("right", t.pick("By the right", "Według prawej")),
    ];
    let samples = [("", t.pick("All", "Wszystkie")), (SAMPLE, t.pick("A sample", "Próbka"))];
    Ok(html! {
        div.row #lines {
            p { (t.pick("Lines", "Wiersze")) ": " b #total { (t.whole(page.total)) } }
            p.chips { @for (name, text) in narrowings(params, unit) { a href=(params.with(&[(name, "")])) title=(t.pick("Take away", "Usuń")) { (text) " ×" } } }
            (tabs(params, t.pick("Order", "Kolejność"), "sort", &sorts, "#lines"))
            (tabs(params, t.pick("Sample", "Próbka"), "sample", &samples, "#lines"))
        }
        table.lines { tbody { @for LocatedLine { line, position } in &page.lines { tr {
            td.left { (line.left) " " }
            th scope="row" { mark { (line.matched) } }
            td.right { @if !line.right.starts_with([',', '.', ';', ':', '!', '?', '…', ')']) { " " } (line.right) " " }
            td.origin { a href={ (href("/text", [("url", line.url.as_str()), ("at", &position.to_string())])) "#hit" } { (short_address(&line.url)) } }
        } } } }
        (pager(params, window, page.total, true))
    })
}
