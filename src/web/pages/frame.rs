//! What stands around every page.

use axum::http::StatusCode;
use maud::{DOCTYPE, Markup, html};

use crate::error::Message;
use crate::figures::UiLanguage;
use crate::web::params::{RequestParams, UI_PARAMETER};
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
    pub params: &'a RequestParams,
    pub section: Option<Section>,
    pub title: &'a str,
    /// More for the document's head.
    pub head: Markup,
}

impl<'a> Frame<'a> {
    pub fn new(params: &'a RequestParams, section: Section, title: &'a str) -> Self {
        Self { params, section: Some(section), title, head: html! {} }
    }

    pub fn around(&self, content: Markup) -> Reply {
        let (params, t) = (self.params, self.params.ui_language);
        let sections = [
            (Section::Dictionary, "/", t.pick("Dictionary", "Słownik")),
            (Section::Search, "/search", t.pick("Search", "Szukaj")),
            (Section::Compare, "/compare", t.pick("Compare", "Porównaj")),
            (Section::Crawl, "/crawl", t.pick("Crawl", "Pobieranie")),
        ];
        let other = if t == UiLanguage::English { UiLanguage::Polish } else { UiLanguage::English };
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
                            a href=(params.link(path, &[("source", "")])) aria-current=[(self.section == Some(section)).then_some("page")] { (name) }
                        } }
                        a.language-switch lang=(other.code()) href=(params.with(&[("page", params.text("page").unwrap_or_default()), (UI_PARAMETER, other.code())])) {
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
        let mut reply = self.around(
            html! { (form) (result.unwrap_or_else(|problem| alert(&problem.message, self.params.ui_language))) },
        );
        reply.status = status;
        Ok(reply)
    }
}

/// The library gives its causes in English, whatever the language of the page.
pub fn alert(message: &Message, t: UiLanguage) -> Markup {
    html! { p.alert role="alert" lang="en" { (wording::for_page(message, t)) } }
}

pub fn problem(params: &RequestParams, problem: &Problem) -> Reply {
    let title = match problem.status {
        StatusCode::NOT_FOUND => params.ui_language.pick("Not found", "Nie znaleziono"),
        _ => params.ui_language.pick("That did not work", "To się nie udało"),
    };
    let frame = Frame { params, section: None, title, head: html! {} };
    let mut reply = frame.around(html! { h1 { (title) } (alert(&problem.message, params.ui_language)) });
    reply.status = problem.status;
    reply
}
