//! What stands around every page.

use axum::http::StatusCode;
use maud::{DOCTYPE, Markup, html};

use crate::error::Message;
use crate::figures::Tongue;
use crate::web::ask::{Ask, TONGUE};
use crate::web::reply::{Outcome, Problem, Reply};
use crate::web::wording;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Dictionary,
    Search,
    Compare,
    Crawl,
}

pub struct Frame<'a> {
    pub ask: &'a Ask,
    pub section: Option<Section>,
    pub title: &'a str,
    /// More for the document's head.
    pub head: Markup,
}

impl<'a> Frame<'a> {
    pub fn new(ask: &'a Ask, section: Section, title: &'a str) -> Self {
        Self { ask, section: Some(section), title, head: html! {} }
    }

    pub fn around(&self, content: Markup) -> Reply {
        let (ask, t) = (self.ask, self.ask.tongue);
        let sections = [
            (Section::Dictionary, "/", t.pick("Dictionary", "Słownik")),
            (Section::Search, "/search", t.pick("Search", "Szukaj")),
            (Section::Compare, "/compare", t.pick("Compare", "Porównaj")),
            (Section::Crawl, "/crawl", t.pick("Crawl", "Pobieranie")),
        ];
        let other = if t == Tongue::English { Tongue::Polish } else { Tongue::English };
        Reply::html(html! {
            (DOCTYPE)
            html lang=(t.code()) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · freqdict" }
                    link rel="icon" href="/assets/icon.svg";
                    link rel="stylesheet" href="/assets/style.css";
                    link rel="search" type="application/opensearchdescription+xml" title="freqdict" href="/opensearch.xml";
                    script src="/assets/script.js" defer {}
                    (self.head)
                }
                body {
                    a.skip href="#main" { (t.pick("Skip to the content", "Przejdź do treści")) }
                    header {
                        a.brand href="/" { img src="/assets/icon.svg" alt="" width="22" height="22"; "freqdict" }
                        nav aria-label=(t.pick("Sections", "Działy")) { @for (section, path, name) in sections {
                            a href=(ask.link(path, &[("source", "")])) aria-current=[(self.section == Some(section)).then_some("page")] { (name) }
                        } }
                        a.tongue lang=(other.code()) href=(ask.with(&[("page", ask.text("page").unwrap_or_default()), (TONGUE, other.code())])) {
                            (other.pick("English", "Polski"))
                        }
                    }
                    main #main { (content) }
                }
            }
        })
    }

    /// A fault in a form is shown under that form, so that it can be mended.
    pub fn with_form(&self, form: Markup, result: Result<Markup, Problem>) -> Outcome {
        let status = result.as_ref().map_or_else(|problem| problem.status, |_| StatusCode::OK);
        let mut reply =
            self.around(html! { (form) (result.unwrap_or_else(|problem| alert(&problem.message, self.ask.tongue))) });
        reply.status = status;
        Ok(reply)
    }
}

/// The library gives its causes in English, whatever the language of the page.
pub fn alert(message: &Message, t: Tongue) -> Markup {
    html! { p.alert role="alert" lang="en" { (wording::for_page(message, t)) } }
}

pub fn problem(ask: &Ask, problem: &Problem) -> Reply {
    let title = match problem.status {
        StatusCode::NOT_FOUND => ask.tongue.pick("Not found", "Nie znaleziono"),
        _ => ask.tongue.pick("That did not work", "To się nie udało"),
    };
    let frame = Frame { ask, section: None, title, head: html! {} };
    let mut reply = frame.around(html! { h1 { (title) } (alert(&problem.message, ask.tongue)) });
    reply.status = problem.status;
    reply
}
