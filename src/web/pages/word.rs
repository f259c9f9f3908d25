//! One word: its figures, forms, sources, collocations, examples and lines.

use maud::{Markup, html};

use super::frame::{Frame, Section};
use super::lines::concordance;
use super::paradigm::paradigm;
use super::parts::{bar, evidence, marked, part_of_speech, query_box, stored_text, word_page};
use crate::web::params::RequestParams;
use crate::web::reply::{Outcome, Reply};
use crate::web::{App, options};
use crate::{Article, Entry, Unit, WordCount};

const ROWS: usize = 15;
const LINES: usize = 25;

pub fn word(app: &App, params: &RequestParams) -> Outcome {
    let (t, (written, options)) = (params.ui_language, options::word(params, ROWS)?);
    if written.trim().contains(' ') {
        return Ok(Reply::see(&params.link("/kwic", &[("q", written)])));
    }
    let article = app.corpus.get()?.word(written, &options)?;
    let unit = if article.unit == Unit::Lemma.name() { Unit::Lemma } else { Unit::Form };
    let entry = if unit == Unit::Lemma { &article.lemma } else { &article.form };
    let title = entry.as_ref().and_then(|entry| entry.usual_case.as_ref()).unwrap_or(&article.word);
    let content = html! {
        div.top {
            div { h1.headword { (title) } (kinship(params, &article, unit)) }
            (query_box(params, "/word", t.pick("Look up a word", "Wpisz słowo"), "", &["lang"]))
        }
        @if let Some(entry) = entry { (figures(params, entry, unit)) } @else {
            p.empty { (t.pick("It does not occur in the counted text.", "Nie występuje w liczonym tekście.")) }
        }
        @if let Some(lemma) = &article.lemma {
            (words(params, t.pick("Forms of the lemma", "Formy lematu"), &article.forms, &lemma.word))
            (paradigm(params, &lemma.word, &article.paradigm))
        }
        (words(params, t.pick("With other diacritics", "Z innymi znakami diakrytycznymi"), &article.spellings, ""))
        (words(params, t.pick("Did you mean", "Czy chodziło o"), &article.near, ""))
        @if entry.is_some() {
            div.columns { (sources(params, &article, unit)) (collocations(params, &article, unit)) }
            @if !article.examples.is_empty() { h2 { (t.pick("Examples", "Przykłady")) } }
            ul.examples { @for example in &article.examples {
                li { (marked(&example.text, std::slice::from_ref(&example.mark))) " " a.faint href=(stored_text(&example.url)) { (example.source) } }
            } }
            h2 { (t.pick("Concordance", "Konkordancja")) }
        }
    };
    let lines = match entry {
        Some(_) => concordance(app, params, &article.word, unit, LINES),
        None => Ok(html! {}),
    };
    Frame::new(params, Section::Dictionary, title).with_form(content, lines)
}

/// What the word is, and the way to its other side.
fn kinship(params: &RequestParams, article: &Article, unit: Unit) -> Markup {
    let (t, own) = (params.ui_language, if unit == Unit::Lemma { &article.lemma } else { &article.form });
    html! {
        ul.facts {
            @match &article.lemma {
                Some(lemma) if unit == Unit::Form => li { (t.pick("a form of", "forma lematu")) " " a href=(word_page(params, &lemma.word, Unit::Lemma)) { (lemma.word) } },
                Some(_) => li { (t.pick("lemma", "lemat")) },
                None => {},
            }
            @if let Some(pos) = article.lemma.as_ref().and_then(|lemma| lemma.pos.as_ref()) { li { (part_of_speech(pos, t)) } }
            @if let Some(entry) = own {
                @if entry.is_name == Some(true) { li { (t.pick("a name", "nazwa własna")) } }
                @if entry.in_lexicon == Some(false) { li { (t.pick("not in the lexicon", "spoza leksykonu")) } }
                @if let Some(right) = &entry.variant_of { li { (t.pick("probably", "zapewne")) " " a href=(word_page(params, right, Unit::Form)) { (right) } } }
            }
            li { a href=(params.link("/search", &[("q", &article.word)])) { (t.pick("search for documents", "szukaj dokumentów")) } }
        }
    }
}

fn figures(params: &RequestParams, entry: &Entry, unit: Unit) -> Markup {
    let t = params.ui_language;
    let counts = [
        (t.pick("Count", "Liczba"), entry.count, ""),
        (t.pick("Documents", "Dokumenty"), entry.documents, "document"),
        (t.pick("Sources", "Źródła"), entry.sources, "source"),
    ];
    let measures = [
        (t.pick("Rank", "Ranga"), Some(entry.rank as f64), 0),
        (t.pick("Per million", "Na milion"), Some(entry.per_million), 1),
        (t.pick("Balanced rank", "Ranga ważona"), entry.balanced_rank.map(|rank| rank as f64), 0),
        (t.pick("Mean of the sources", "Średnia ze źródeł"), Some(entry.mean_per_million), 1),
        ("Zipf", Some(entry.zipf), 2),
        ("ARF", Some(entry.arf), 1),
        ("DP", Some(entry.dp), 2),
        (t.pick("Juilland’s D", "D Juillanda"), entry.juilland_d, 2),
    ];
    html! {
        dl.figures {
            @for (name, count, first_of) in counts { div { dt { (name) } dd { (evidence(params, count, &entry.word, unit, &[("first_of", first_of)])) } } }
            @for (name, value, decimals) in measures { @if let Some(value) = value { div { dt { (name) } dd { (t.number(value, decimals)) } } } }
        }
    }
}

fn words(params: &RequestParams, title: &str, words: &[WordCount], lemma: &str) -> Markup {
    html! {
        @if !words.is_empty() {
            h2 { (title) }
            p.chips { @for WordCount { word, count } in words {
                span { a href=(word_page(params, word, Unit::Form)) { (word) } " " (evidence(params, *count, word, Unit::Form, &[("lemma", lemma)])) }
            } }
        }
    }
}

fn sources(params: &RequestParams, article: &Article, unit: Unit) -> Markup {
    let (t, most) = (params.ui_language, article.sources.iter().map(|source| source.per_million).fold(0.0, f64::max));
    html! {
        section {
            h2 { (t.pick("Where it is used most", "Gdzie występuje najczęściej")) }
            table {
                thead { tr { th { (t.pick("Source", "Źródło")) } th.number { (t.pick("Count", "Liczba")) } th.number { (t.pick("Per million", "Na milion")) } td.wide {} } }
                tbody { @for source in &article.sources { tr {
                    td.name { (source.source) }
                    td.number { (evidence(params, source.count, &article.word, unit, &[("source", &source.source)])) }
                    td.number { (t.number(source.per_million, 1)) }
                    td.wide { (bar(source.per_million / most)) }
                } } }
            }
        }
    }
}

fn collocations(params: &RequestParams, article: &Article, unit: Unit) -> Markup {
    let t = params.ui_language;
    html! {
        @if !article.collocations.is_empty() { section {
            h2 { (t.pick("Collocations", "Kolokacje")) }
            table {
                thead { tr { th { (t.pick("Word", "Słowo")) } @for name in [t.pick("Together", "Razem"), "logDice", "MI", "t"] { th.number { (name) } } } }
                tbody { @for other in &article.collocations { tr {
                    td.name { a href=(word_page(params, &other.word, unit)) { (other.word) } }
                    td.number { (evidence(params, other.count, &article.word, unit, &[("near", &other.word)])) }
                    @for figure in [other.log_dice, other.mi, other.t_score] { td.number { (t.number(figure, 1)) } }
                } } }
            }
        } }
    }
}
