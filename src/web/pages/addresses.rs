//! The browser of sites, and of what became of each address.

use std::ops::ControlFlow;

use maud::{Markup, html};

use super::frame::{Frame, Section};
use super::parts::{address, bar, pager, stored_text, tabs, whole};
use super::reasons::meaning;
use crate::AddressRow;
use crate::facade::{Reason, Site, SiteLink};
use crate::figures::UiLanguage;
use crate::web::App;
use crate::web::options::{self, Window};
use crate::web::params::{RequestParams, href};
use crate::web::reply::{Outcome, Problem};

const PAGE: usize = 100;
const LINKED_SITES: usize = 50;
const REFERRERS: usize = 5;

pub fn navigation(params: &RequestParams) -> Markup {
    let t = params.ui_language;
    let views = [
        ("/crawl", t.pick("Progress", "Postęp")),
        ("/sites", t.pick("Sites", "Witryny")),
        ("/urls", t.pick("Addresses", "Adresy")),
    ];
    html! {
        div.row { nav.tabs aria-label=(t.pick("Crawl", "Pobieranie")) { @for (path, name) in views {
            a href=(path) aria-current=[(params.path == path).then_some("true")] { (name) }
        } } }
    }
}

fn states(t: UiLanguage) -> [(&'static str, &'static str); 4] {
    [
        ("done", t.pick("Counted", "Policzone")),
        ("queued", t.pick("To visit", "W kolejce")),
        ("skipped", t.pick("Skipped", "Pominięte")),
        ("failed", t.pick("Dead links", "Martwe odsyłacze")),
    ]
}

fn explained(reason: &str, t: UiLanguage) -> &str {
    Reason::from_name(reason).map_or(reason, |reason| meaning(reason, t))
}

fn site_page(site: &str) -> String {
    href("/sites", [("site", site)])
}

fn count(t: UiLanguage, count: u64, filter: [(&str, &str); 3]) -> Markup {
    html! { @if count == 0 { span.faint { "0" } } @else { a.count href=(href("/urls", filter)) { (whole(t, count)) } } }
}

pub fn sites(app: &App, params: &RequestParams) -> Outcome {
    let (t, window) = (params.ui_language, Window::page(params, PAGE)?);
    let sites = app.corpus.get()?.sites()?;
    if let Some(name) = params.text("site") {
        let found = sites.iter().find(|site| site.name == name);
        return site(app, params, found.ok_or_else(|| Problem::not_found(format!("the corpus has no site {name}")))?);
    }
    let (title, most) = (t.pick("Sites", "Witryny"), sites.first().map_or(1, |site| site.words.max(1)));
    Ok(Frame::new(params, Section::Crawl, title).around(html! {
        h1 { (title) }
        (navigation(params))
        div.scroll tabindex="0" { table {
            thead { tr { th { (t.pick("Site", "Witryna")) } th.number { (t.pick("Words", "Słowa")) } td.wide {} @for (_, name) in states(t) { th.number { (name) } } } }
            tbody { @for site in window.of(&sites) { tr {
                th scope="row" { @if site.name.is_empty() { (t.pick("other files", "inne pliki")) } @else { a href=(site_page(&site.name)) { (site.name) } } }
                td.number { (whole(t, site.words)) }
                td.wide { (bar(site.words as f64 / most as f64)) }
                @for (state, _) in states(t) { td.number { (count(t, site.count(state), [("site", &site.name), ("state", state), ("reason", "")])) } }
            } } }
        } }
        (pager(params, window, sites.len(), true))
    }))
}

fn site(app: &App, params: &RequestParams, site: &Site) -> Outcome {
    let (t, name) = (params.ui_language, site.name.as_str());
    let links = app.corpus.get()?.site_links(name)?;
    let linked = |title: &str, is_outgoing: bool| {
        let links = links.iter().filter(|link| (link.from == name) == is_outgoing).take(LINKED_SITES);
        html! { section {
            h2 { (title) }
            @if links.clone().next().is_none() { p.faint { (t.pick("None.", "Brak.")) } }
            table { tbody { @for SiteLink { from, to, count } in links {
                @let other = if is_outgoing { to } else { from };
                tr { td.name { a href=(href("/urls", [("site", other.as_str())])) { (other) } } td.number { (whole(t, *count)) } }
            } } }
        } }
    };
    let reasons = Vec::from_iter(
        site.addresses.iter().filter_map(|((state, reason), count)| Some((state, reason.as_ref()?, count))),
    );
    Ok(Frame::new(params, Section::Crawl, name).around(html! {
        h1 { (name) }
        (navigation(params))
        dl.figures {
            div { dt { (t.pick("Words", "Słowa")) } dd { (whole(t, site.words)) } }
            @for (state, label) in states(t) { div { dt { (label) } dd { (count(t, site.count(state), [("site", name), ("state", state), ("reason", "")])) } } }
        }
        @if !reasons.is_empty() {
            h2 { (t.pick("Why pages were left out", "Dlaczego strony pominięto")) }
            table.help { tbody { @for (state, reason, number) in reasons { tr {
                td.number { (count(t, *number, [("site", name), ("state", state), ("reason", reason)])) }
                td { (explained(reason, t)) " " code.faint { (reason) } }
            } } } }
        }
        div.columns { (linked(t.pick("Links to other sites", "Odsyłacze do innych witryn"), true)) (linked(t.pick("Links from other sites", "Odsyłacze z innych witryn"), false)) }
    }))
}

pub fn urls(app: &App, params: &RequestParams) -> Outcome {
    let (t, window, mut rows, mut seen) = (params.ui_language, Window::page(params, PAGE)?, Vec::new(), 0);
    app.corpus.get()?.addresses(options::addresses(params), |row| {
        rows.extend(window.places().contains(&seen).then_some(row));
        seen += 1;
        // One more is read than is shown, to tell whether another page follows.
        if seen <= window.end() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let (title, states) =
        (t.pick("Addresses", "Adresy"), [&[("", t.pick("All", "Wszystkie"))], &states(t)[..]].concat());
    Ok(Frame::new(params, Section::Crawl, title).around(html! {
        h1 { (title) }
        (navigation(params))
        div.row {
            (tabs(params, t.pick("State", "Stan"), "state", &states, ""))
            p.chips { @for name in ["site", "reason"] { @if let Some(value) = params.text(name) { a href=(params.with(&[(name, "")])) { (value) " ×" } } } }
        }
        @if rows.is_empty() { p.empty { (t.pick("There are none.", "Nie ma takich.")) } }
        ul.addresses { @for row in &rows { (fate(t, row)) } }
        (pager(params, window, seen, false))
    }))
}

fn fate(t: UiLanguage, row: &AddressRow) -> Markup {
    html! {
        li {
            (address(&row.url))
            ul.facts {
                @if row.state == "queued" { li { (t.pick("to visit", "w kolejce")) } }
                @if let Some(reason) = &row.reason { li.dead[row.state == "failed"] { (explained(reason, t)) } }
                @if let Some(detail) = &row.detail { li lang="en" { (detail) } }
                @if row.words > 0 { li { (t.pick("words", "słowa")) " " b { (whole(t, row.words)) } } }
                @if row.source.is_some() { li { a href=(stored_text(&row.url)) { (t.pick("stored text", "zapisany tekst")) } } }
                @for referrer in row.referrers.iter().take(REFERRERS) { li { (t.pick("linked from", "odsyła")) " " (address(referrer)) } }
            }
        }
    }
}
