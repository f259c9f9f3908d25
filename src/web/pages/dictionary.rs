//! The ranking, with its options, charts and downloads.

use maud::{Markup, html};

use super::frame::{Frame, Section};
use super::parts::{
    bar, checkbox, evidence, field, hidden, pager, part_of_speech, query_box, select, tabs, whole, word_page,
};
use crate::facade::{Lang, Overview, PARTS_OF_SPEECH, Ranking, quoted};
use crate::figures::{Axis, Line, Plot, UiLanguage, say};
use crate::web::options::{self, Window};
use crate::web::params::RequestParams;
use crate::web::reply::{Outcome, Problem, Reply};
use crate::web::wording::label;
use crate::web::{App, lock};
use crate::{Entry, ErrorKind, Sort, TopOptions, Unit};

const PAGE: usize = 300;
/// More sources are offered as no list, but may be typed.
const MAX_LISTED_SOURCES: usize = 500;
const FILTERS: [&str; 12] = [
    "pos",
    "match",
    "source",
    "min_count",
    "min_sources",
    "n",
    "up_to_coverage",
    "no_names",
    "no_stop_words",
    "no_variants",
    "in_lexicon",
    "not_in_lexicon",
];

pub fn dictionary(app: &App, params: &RequestParams) -> Outcome {
    let overview = match app.corpus.get() {
        Err(error) if error.kind() == ErrorKind::NoCorpus => None,
        corpus => corpus?.overview(params.text("lang"))?,
    };
    let Some(overview) = overview else { return Ok(Reply::see("/crawl")) };
    let t = params.ui_language;
    let title = t.pick("Frequency dictionary", "Słownik frekwencyjny");
    let languages = Vec::from_iter(overview.languages.iter().map(|lang| (lang.as_str(), lang.as_str())));
    let units = [
        (Unit::Form, t.pick("Forms", "Formy"), true),
        (Unit::Lemma, t.pick("Lemmas", "Lematy"), overview.has_lexicon),
        (Unit::LemmaPos, t.pick("Lemmas by part of speech", "Lematy i części mowy"), overview.has_parts_of_speech),
        (Unit::Tag, t.pick("Tags", "Znaczniki"), overview.has_tags),
        (Unit::Bigram, t.pick("Word pairs", "Pary słów"), true),
        (Unit::Trigram, t.pick("Word triples", "Trójki słów"), true),
        (Unit::Term, t.pick("Terms", "Terminy"), overview.has_tags && overview.lang == Lang::PL),
        (Unit::Letter, t.pick("Letters", "Litery"), true),
        (Unit::LetterPair, t.pick("Letter pairs", "Pary liter"), true),
    ];
    let units = units.into_iter().filter(|&(.., is_offered)| is_offered).map(|(unit, name, _)| (unit, name));
    let form = html! {
        div.top {
            div {
                h1 { (title) }
                ul.facts {
                    li { (t.pick("words", "słowa")) " " b { (whole(t, overview.words)) } }
                    li { (t.pick("different forms", "różne formy")) " " b { (whole(t, overview.distinct_words)) } }
                    li { (t.pick("documents", "dokumenty")) " " b { (t.whole(overview.documents)) } }
                    li { (t.pick("sources", "źródła")) " " b { (t.whole(overview.sources.len())) } }
                }
            }
            (query_box(params, "/word", t.pick("Look up a word", "Wpisz słowo"), "", &["lang"]))
        }
        div.row {
            (tabs(params, t.pick("Unit", "Jednostka"), "unit", &Vec::from_iter(units.map(|(unit, name)| (unit.name(), name))), ""))
            @if languages.len() > 1 { (tabs(params, t.pick("Language", "Język"), "lang", &languages, "")) }
        }
        (filters(params, &overview))
    };
    Frame::new(params, Section::Dictionary, title).with_form(form, ranking(app, params))
}

fn filters(params: &RequestParams, overview: &Overview) -> Markup {
    let (t, sources) = (params.ui_language, &overview.sources);
    let source = label("source", t);
    html! {
        details.panel open[FILTERS.iter().any(|name| params.text(name).is_some())] {
            summary { (t.pick("Filters", "Filtry")) }
            form action="/" {
                (hidden(params, &["lang", "unit", "sort"]))
                div.fields {
                    (field(params, label("match", t), "match", "text", "ość$"))
                    @if sources.len() > MAX_LISTED_SOURCES { (field(params, source, "source", "text", "")) } @else {
                        (select(params, source, "source", [("", t.pick("all", "wszystkie"))].into_iter().chain(sources.iter().map(|name| (name.as_str(), name.as_str())))))
                    }
                    @if overview.has_parts_of_speech {
                        (select(params, label("pos", t), "pos", [("", t.pick("all", "wszystkie"))].into_iter().chain(PARTS_OF_SPEECH.map(|name| (name, part_of_speech(name, t))))))
                    }
                    (field(params, t.pick("Least count", "Najmniej wystąpień"), "min_count", "numeric", ""))
                    (field(params, t.pick("Least sources", "Najmniej źródeł"), "min_sources", "numeric", ""))
                    (field(params, t.pick("Most entries", "Najwięcej haseł"), "n", "numeric", ""))
                    (field(params, label("up_to_coverage", t), "up_to_coverage", "decimal", ""))
                }
                div.row {
                    (checkbox(params, t.pick("No stop words", "Bez słów funkcyjnych"), "no_stop_words"))
                    (checkbox(params, t.pick("No spellings that lack diacritics", "Bez pisowni pozbawionej ogonków"), "no_variants"))
                    @if overview.has_lexicon {
                        (checkbox(params, t.pick("No names", "Bez nazw własnych"), "no_names"))
                        (checkbox(params, t.pick("Only in the lexicon", "Tylko z leksykonu"), "in_lexicon"))
                        (checkbox(params, t.pick("Only outside it", "Tylko spoza niego"), "not_in_lexicon"))
                    }
                }
                div.row { button { (t.pick("Apply", "Zastosuj")) } a href=(params.with(&FILTERS.map(|name| (name, "")))) { (t.pick("Clear", "Wyczyść")) } }
            }
        }
    }
}

fn ranking(app: &App, params: &RequestParams) -> Result<Markup, Problem> {
    let (t, window, options) = (params.ui_language, Window::page(params, PAGE)?, options::top(params)?);
    let is_gram = options.unit.is_some_and(Unit::is_phrase);
    // There are millions of n-grams, so only those up to this page are listed.
    let reach = (is_gram && options.sort != Sort::Alpha).then_some(window.end() + 1);
    let (_turn, limit) = (is_gram.then(|| lock(&app.heavy)), params.number("n")?.into_iter().chain(reach).min());
    let ranking = app.corpus.get()?.ranking(&TopOptions { limit, ..options }, window.places())?;
    let (entries, rows, unit) = (&ranking.entries, ranking.total, ranking.unit);
    if entries.is_empty() {
        return Ok(
            html! { p.empty { (t.pick("No entry passes these filters.", "Żadne hasło nie spełnia tych warunków.")) } },
        );
    }
    let most = entries.iter().map(|entry| entry.count).max().unwrap_or(1) as f64;
    let heading = |sort: &str, name: &str, meaning: &str| {
        let order = if sort == "alpha" { "ascending" } else { "descending" };
        let is_sorted = params.text("sort").unwrap_or("count") == sort;
        html! { th.number[sort != "alpha"] aria-sort=[is_sorted.then_some(order)] title=(meaning) { a href=(params.with(&[("sort", sort)])) { (name) } } }
    };
    Ok(html! {
        div.beside {
            div {
                div.scroll tabindex="0" { table.ranking {
                    thead { tr {
                        th.number { "#" }
                        (heading("alpha", t.pick("Entry", "Hasło"), t.pick("In alphabetical order", "W porządku alfabetycznym")))
                        (heading("count", t.pick("Count", "Liczba"), t.pick("Occurrences", "Wystąpienia")))
                        td.wide {}
                        th.number { (t.pick("Per million", "Na milion")) }
                        (heading("balanced", t.pick("Balanced rank", "Ranga ważona"), t.pick("The rank when each source has one vote", "Ranga, gdy każde źródło ma jeden głos")))
                        (heading("arf", "ARF", t.pick("The count, less what comes in bursts", "Liczba wystąpień z pominięciem skupisk")))
                        th.number { (t.pick("Documents", "Dokumenty")) }
                        th.number { (t.pick("Sources", "Źródła")) }
                        th.number { (t.pick("Coverage", "Pokrycie")) }
                    } }
                    tbody { @for entry in entries { (row(params, entry, unit, most)) } }
                } }
                (pager(params, window, rows, reach != Some(rows)))
            }
            aside {
                h2 { (t.pick("Download", "Pobierz")) }
                p.chips { @for (format, name) in [("csv", "CSV"), ("xlsx", "XLSX"), ("excel-csv", t.pick("CSV for Excel", "CSV dla Excela")), ("parquet", "Parquet"), ("jsonl", "JSON Lines")] {
                    a href=(params.at("/download", &[("format", format)])) rel="nofollow" { (name) }
                } }
                (charts(&ranking, t))
            }
        }
    })
}

fn row(params: &RequestParams, entry: &Entry, unit: Unit, most: f64) -> Markup {
    let (t, word) = (params.ui_language, entry.word.as_str());
    // Letters have no lines, so they lead to the words that have them.
    let words =
        matches!(unit, Unit::Letter | Unit::LetterPair).then(|| params.link("/", &[("match", &regex::escape(word))]));
    let is_of_lemmas = matches!(unit, Unit::Lemma | Unit::LemmaPos) || params.flag("lemmas").unwrap_or(false);
    let (word_unit, own) =
        (if is_of_lemmas { Unit::Lemma } else { Unit::Form }, entry.pos.as_deref().filter(|_| unit == Unit::LemmaPos));
    let parts_of_speech = own.map_or_else(|| Vec::from_iter(params.all("pos")).join(","), str::to_owned);
    let count = |count: u64, first_of: &str| match &words {
        Some(words) => html! { a.count href=(words) { (whole(t, count)) } },
        None if unit == Unit::Term => {
            evidence(params, count, &format!("[term({})]", quoted(word)), Unit::Form, &[("first_of", first_of)])
        }
        None if unit == Unit::Tag => {
            evidence(params, count, &format!("[tag={}%l]", quoted(word)), Unit::Form, &[("first_of", first_of)])
        }
        None => evidence(params, count, word, word_unit, &[("first_of", first_of), ("pos", &parts_of_speech)]),
    };
    html! {
        tr {
            td.number.faint { (whole(t, entry.rank)) }
            th scope="row" {
                @if let Some(usual_case) = &entry.usual_case { a href=(word_page(params, word, word_unit)) { (usual_case) } } @else { (word) }
                @if let Some(name) = own { " " span.faint { (part_of_speech(name, t)) } }
            }
            td.number { (count(entry.count, "")) }
            td.wide { (bar(entry.count as f64 / most)) }
            td.number { (t.number(entry.per_million, 1)) }
            td.number { @if let Some(rank) = entry.balanced_rank { (whole(t, rank)) } }
            td.number { (t.number(entry.arf, 1)) }
            td.number { (count(entry.documents, "document")) }
            td.number { (count(entry.sources, "source")) }
            td.number { (t.number(entry.coverage, 1)) "%" }
        }
    }
}

fn charts(ranking: &Ranking, t: UiLanguage) -> Markup {
    let (entries, count) = (&ranking.curve, t.whole(ranking.total));
    let chart = |title: &str, axis: Axis, value: fn(&Entry) -> f64| {
        let ranks = Axis::logarithmic(say!(t, "rank", "ranga"), entries.iter().map(|entry| entry.rank as f64));
        let points = entries.iter().map(|entry| [entry.rank as f64, value(entry)]).collect();
        let line = Line { label: say!(t, "entries: {count}", "hasła: {count}"), points, fit: None };
        html! { figure.chart { figcaption { (title) } (Plot { axes: [ranks, axis], ui_language: t }.lines(title, &[line])) } }
    };
    let counts =
        Axis::logarithmic(say!(t, "count", "liczba wystąpień"), entries.iter().map(|entry| entry.count as f64));
    html! {
        (chart(t.pick("Count by rank", "Częstość a ranga"), counts, |entry| entry.count as f64))
        (chart(t.pick("Share of the text covered", "Pokrycie tekstu"), Axis::linear("%".into(), 100.0), |entry| entry.coverage))
    }
}
