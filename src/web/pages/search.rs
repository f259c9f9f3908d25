//! Search results, similar documents, and the most frequent queries.

use maud::{Markup, html};

use super::frame::{Frame, Section};
use super::parts::{address, is_web_address, marked, notes, pager, query_box, short_address, stored_text, tabs, whole};
use crate::web::App;
use crate::web::options::{self, Window};
use crate::web::params::{RequestParams, href};
use crate::web::reply::{Outcome, Problem};
use crate::{ErrorKind, Hit, SimilarOptions};

const PAGE: usize = 10;
const FACET_VALUES: usize = 12;
const QUERIES: usize = 100;

pub fn search(app: &App, params: &RequestParams) -> Outcome {
    let (t, query) = (params.ui_language, params.text("q").unwrap_or_default());
    let name = t.pick("Search", "Szukaj");
    let form = html! { h1.unseen[!query.is_empty()] { (name) } (query_box(params, "/search", t.pick("Search the documents", "Szukaj w dokumentach"), query, &["lang", "rank", "any"])) };
    if query.is_empty() {
        return Frame::new(params, Section::Search, name).with_form(form, Ok(help(app, params)));
    }
    let head = html! { link rel="alternate" type="application/rss+xml" title=(query) href=(feed(params)); };
    Frame { head, ..Frame::new(params, Section::Search, query) }.with_form(form, results(app, params, query))
}

fn feed(params: &RequestParams) -> String {
    params.at("/search.rss", &[("rank", "")])
}

fn help(app: &App, params: &RequestParams) -> Markup {
    let t = params.ui_language;
    let operators = [
        ("stary most", t.pick("both words, in any form", "oba słowa, w dowolnej formie")),
        ("\"na przykład\"", t.pick("a phrase", "fraza")),
        ("=psa", t.pick("exactly this form", "dokładnie ta forma")),
        ("kot OR pies", t.pick("either word", "jedno ze słów")),
        ("zamek -drzwi", t.pick("without a word", "bez danego słowa")),
        ("prze*", t.pick("words that begin so", "słowa o takim początku")),
        ("title:zupa", t.pick("in the title", "w tytule")),
        ("image:most", t.pick("in the descriptions of pictures", "w opisach ilustracji")),
        (
            "most after:2024",
            t.pick(
                "by date; likewise before:, site:, lang:, filetype:",
                "według daty; podobnie before:, site:, lang:, filetype:",
            ),
        ),
    ];
    html! {
        table.help { tbody { @for (example, meaning) in operators {
            tr { td { a href=(params.link("/search", &[("q", example)])) { code { (example) } } } td { (meaning) } }
        } } }
        @if app.queries.is_some() { p { a href="/queries" { (t.pick("The most frequent queries", "Najczęstsze zapytania")) } } }
    }
}

fn results(app: &App, params: &RequestParams, query: &str) -> Result<Markup, Problem> {
    let (t, window) = (params.ui_language, Window::page(params, PAGE)?);
    let mut options = options::search(params, window)?;
    // A peer that was pointed at this page by mistake must not start a loop.
    options.peers = app.peers.iter().filter(|_| !params.is_from_freqdict).map(|peer| peer.name.clone()).collect();
    options.peer_timeout = app.peer_timeout;
    let found = match app.corpus.get() {
        Err(error) if error.kind() == ErrorKind::NoCorpus && !options.peers.is_empty() => {
            crate::search_peers(query, &options)?
        }
        corpus => corpus?.search(query, &options)?,
    };
    let ranks = [("relevance", t.pick("Best first", "Najtrafniejsze")), ("date", t.pick("Newest first", "Najnowsze"))];
    let facets = [
        ("site", t.pick("Sites", "Witryny"), &found.sites),
        ("lang", t.pick("Languages", "Języki"), &found.languages),
        ("filetype", t.pick("File types", "Typy plików"), &found.file_types),
    ];
    let narrowed = |field: &str, value: &str| {
        let value = if value.contains([' ', '(', ')']) { format!("\"{value}\"") } else { value.to_owned() };
        let query = if query.contains(" OR ") { format!("({query})") } else { query.to_owned() };
        params.with(&[("q", &format!("{query} {field}:{value}"))])
    };
    Ok(html! {
        @if let Some(right) = &found.did_you_mean {
            p.correction { (t.pick("Did you mean", "Czy chodziło o")) " " a href=(params.with(&[("q", right)])) { (right) } "?" }
        }
        div.row {
            p { (t.pick("Documents", "Dokumenty")) ": " b #total { (t.whole(found.total)) } }
            (tabs(params, t.pick("Order", "Kolejność"), "rank", &ranks, ""))
            a href=(feed(params)) { "RSS" }
        }
        @if found.is_widened { p.note { (t.pick("No document has all the words; these have some.", "Żaden dokument nie zawiera wszystkich słów; te zawierają niektóre.")) } }
        (notes(&found.notes))
        @for (peer, why) in &found.failed_peers { p.note { (t.pick("A peer has failed", "Serwer partnerski zawiódł")) ": " (peer) " (" (why) ")" } }
        div.beside {
            div { (hits(app, params, &found.hits)) (pager(params, window, found.total, true)) }
            aside { @for (field, name, values) in facets.iter().filter(|facet| facet.2.len() > 1) {
                h2 { (name) }
                ul.facet { @for (value, count) in values.iter().take(FACET_VALUES) {
                    li { a href=(narrowed(field, value)) { span { (value) } " " span.faint { (whole(t, *count)) } } }
                } }
            } }
        }
    })
}

fn hits(app: &App, params: &RequestParams, hits: &[Hit]) -> Markup {
    let t = params.ui_language;
    let peer_of = |hit: &Hit| app.peers.iter().find(|peer| Some(&peer.name) == hit.peer.as_ref());
    let link = |hit: &Hit| match peer_of(hit) {
        None => stored_text(&hit.url),
        Some(_) if is_web_address(&hit.url) => hit.url.clone(),
        Some(peer) => peer.at("text", &[("url", &hit.url)]).into(),
    };
    html! {
        ol.hits { @for hit in hits { li {
            h2 { a href=(link(hit)) { (hit.title.clone().unwrap_or_else(|| short_address(&hit.url))) } }
            p lang=[&hit.lang] { (marked(&hit.snippet, &hit.marks)) }
            ul.facts {
                li { (address(&hit.url)) }
                @if let Some(date) = &hit.date { li { time { (date) } } }
                @if let Some(shared @ 1..) = hit.shared_paragraphs { li { (t.pick("shared paragraphs", "wspólne akapity")) " " b { (shared) } } }
                @match peer_of(hit) {
                    Some(peer) => li.peer { (t.pick("from", "z")) " " (peer.name) },
                    None => li { a href=(href("/similar", [("url", hit.url.as_str())])) { (t.pick("similar", "podobne")) } },
                }
            }
        } } }
    }
}

pub fn similar(app: &App, params: &RequestParams) -> Outcome {
    let (url, title) = (params.needed("url")?, params.ui_language.pick("Similar documents", "Podobne dokumenty"));
    let corpus = app.corpus.get()?;
    // The library would also take an unknown address for a path on this machine.
    if !corpus.has_text(url)? {
        return Err(super::text::no_text(url));
    }
    let found = corpus.similar(url, &SimilarOptions::default())?;
    Ok(Frame::new(params, Section::Search, title).around(html! {
        h1 { (title) }
        p { (address(url)) }
        @if found.is_empty() { p.empty { (params.ui_language.pick("There are none.", "Nie ma takich.")) } }
        (hits(app, params, &found))
    }))
}

pub fn queries(app: &App, params: &RequestParams) -> Outcome {
    let log =
        app.queries.as_ref().ok_or_else(|| Problem::not_found("queries are logged only with --query-log FILE"))?;
    let (t, title) =
        (params.ui_language, params.ui_language.pick("The most frequent queries", "Najczęstsze zapytania"));
    Ok(Frame::new(params, Section::Search, title).around(html! {
        h1 { (title) }
        table.help { tbody { @for (query, count) in log.most_frequent(QUERIES) {
            tr { td.name { a href=(href("/search", [("q", query.as_str())])) { (query) } } td.number { (whole(t, count)) } }
        } } }
    }))
}
