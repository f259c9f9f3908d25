//! What marks the corpus or the chosen subcorpus out.

use maud::{Markup, html};

use super::compare::list_choices;
use super::filters::{filters, overview, split, units};
use super::forms::{field, hidden, select};
use super::frame::{Frame, Section};
use super::links::ListedEntry;
use super::parts::{PagerPlace, bar, downloads, no_findings, notes, pager, q_value, scrolling, sorting_heading, whole};
use crate::web::options::{self, RowWindow};
use crate::web::params::RequestParams;
use crate::web::reply::{Outcome, Problem};
use crate::web::{App, scope};
use crate::{Keyword, Unit};

const PAGE: usize = 100;

pub fn keywords(app: &App, params: &RequestParams) -> Outcome {
    let (t, overview) = (params.ui_language, overview(app, params)?);
    let (title, (table, problem)) = (t.text("Keywords"), split(table(app, params)));
    let usual = match scope::conditions(params).is_empty() {
        true => t.text("the language's general list"),
        false => t.text("the rest of the corpus"),
    };
    let lists = list_choices(app, t, Some(overview.lang));
    let kept = [
        "lang",
        "where",
        "source",
        "unit",
        "sort",
        "match",
        "pos",
        "min_count",
        "min_sources",
        "no_names",
        "no_stop_words",
        "lemmas",
        "max_q",
        "parts",
    ];
    let content = html! {
        h1 { (title) }
        p.lead { (t.text("The entries that are much commoner here than in a reference. Choose a subcorpus above to set it against the rest.")) }
        form.inline action="/keywords" {
            (hidden(params, &kept))
            (select(params, "against_list", [("", usual)].into_iter().chain(lists.iter().map(|(id, name)| (id.as_str(), name.as_str())))))
            (field(params, "against", "text", "year<1900"))
            button.quiet { (t.text("Apply")) }
        }
        (units(params, &overview, false))
        (filters(app, params, &overview, &["against", "against_list", "max_q", "parts"], problem.as_ref()))
        (table)
    };
    Frame::new(params, Section::Keywords, title).with_problem(content, problem)
}

fn table(app: &App, params: &RequestParams) -> Result<Markup, Problem> {
    let (t, window) = (params.ui_language, RowWindow::page(params, PAGE)?);
    let options = options::keywords(app, params)?;
    let (found, unit) = (app.corpus_of(params)?.keywords(&options)?, options.top.unit.unwrap_or_default());
    window.check(params, found.rows.len())?;
    let rows = window.of(&found.rows);
    let most = rows.iter().map(|row| row.score).fold(0.0, f64::max);
    let heading = |sort, name, meaning| sorting_heading(params, "sort", [sort, "score"], name, meaning);
    let table = html! {
        table.ranking {
            thead { tr {
                th.number { "#" }
                th { (t.text("Entry")) }
                (heading("count", t.text("Count"), t.text("Occurrences")))
                (heading("score", t.text("Keyness"), t.text("How many times commoner it is here")))
                td.wide {}
                th.number { (t.text("Per million")) }
                th.number { (t.text("In the reference")) }
                th.number { (t.text("Per million there")) }
                th.number { (t.text("Documents")) }
                (heading("g2", "G²", t.text("How large the difference is, for its counts")))
                (heading("log_ratio", "Log ratio", t.text("How many doublings the difference is")))
                th.number title=(t.text("Of the rows that are this sure, about this share is chance")) { "q" }
            } }
            tbody { @for keyword in rows { (row(params, keyword, unit, most)) } }
        }
    };
    let pager = |place| pager(params, window, found.rows.len(), true, place);
    Ok(html! {
        (notes(&found.phrases, t))
        @if rows.is_empty() { (no_findings(params, found.tested, options.max_q)) } @else {
            div.toolbar { (downloads(params, &[("table", "keywords")])) (pager(PagerPlace::Above)) }
            (scrolling(t.text("Keywords"), table))
            (pager(PagerPlace::Below))
        }
    })
}

/// The conditions that choose the reference, if it is a part of this corpus that conditions can name.
fn reference_part(params: &RequestParams) -> Option<Vec<String>> {
    let named = Vec::from_iter(params.all("against").map(str::to_owned));
    if !named.is_empty() || params.text("against_list").is_some() {
        return (!named.is_empty()).then_some(named);
    }
    let [condition] = &scope::conditions(params)[..] else { return None };
    let (field, rest) = condition.split_at(condition.find(['=', '!', '<', '>', '~'])?);
    let opposite = rest
        .strip_prefix('!')
        .map(str::to_owned)
        .or(rest.starts_with(['=', '~']).then(|| format!("!{}", rest.replacen("==", "=", 1))));
    Some(vec![format!("{field}{}", opposite?)])
}

fn row(params: &RequestParams, keyword: &Keyword, unit: Unit, most: f64) -> Markup {
    let (t, listed) =
        (params.ui_language, ListedEntry { params, unit, word: &keyword.word, pos: keyword.pos.as_deref() });
    let at_least = if keyword.is_lower_bound { "≥ " } else { "" };
    let in_reference = |count: u64| match reference_part(params) {
        Some(part) => {
            listed.count(count, &Vec::from_iter(part.iter().map(|own| ("where", own.as_str())).chain([("source", "")])))
        }
        None => html! { (whole(t, count)) },
    };
    html! {
        tr {
            td.number.faint { (whole(t, keyword.rank)) }
            (listed.heading(&keyword.word))
            td.number { (listed.count(keyword.count, &[])) }
            td.number { (at_least) (t.number(keyword.score, 1)) }
            td.wide { (bar(keyword.score / most)) }
            td.number { (t.number(keyword.per_million, 1)) }
            td.number { @if let Some(count) = keyword.reference_count { (in_reference(count)) } }
            td.number { @if let Some(rate) = keyword.reference_per_million { (t.number(rate, 1)) } }
            td.number { (listed.count(keyword.documents, &[("first_of", "document")])) }
            td.number { @if let Some(g2) = keyword.g2 { (at_least) (t.number(g2, 1)) } }
            td.number { (at_least) (t.number(keyword.log_ratio, 2)) }
            td.number { (q_value(keyword.q, t)) }
        }
    }
}
