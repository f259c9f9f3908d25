//! The stored text of a document, with what does not count in it, and why.

use maud::html;

use super::frame::{Frame, Section};
use super::parts::{address, marked, pager, short_address};
use super::reasons::meaning;
use crate::facade::{Lang, StoredText};
use crate::web::App;
use crate::web::options::Window;
use crate::web::params::{RequestParams, href};
use crate::web::reply::{Outcome, Problem};

const PARAGRAPHS: usize = 200;

pub fn no_text(url: &str) -> Problem {
    Problem::not_found(format!("the corpus has no text of {url}"))
}

pub fn text(app: &App, params: &RequestParams) -> Outcome {
    let (t, url) = (params.ui_language, params.needed("url")?);
    let text = app.corpus.get()?.text(url)?.ok_or_else(|| no_text(url))?;
    let hit = params.number("at")?.and_then(|position| text.locate(position));
    let StoredText { heading, paragraphs, verdicts } = text;
    let mut window = Window::page(params, PARAGRAPHS)?;
    window.offset = hit.as_ref().map_or(window.offset, |hit| hit.paragraph / PARAGRAPHS * PARAGRAPHS);
    let title = heading.title.unwrap_or_else(|| short_address(url));
    Ok(Frame::new(params, Section::Search, &title).around(html! {
        article.text {
            h1 { (title) }
            ul.facts {
                li { (address(url)) }
                @if let Some(date) = &heading.date { li { time { (date) } } }
                li { a href=(href("/", [("source", heading.source.as_str()), ("lang", heading.lang.as_deref().unwrap_or_default())])) { (t.pick("its source’s dictionary", "słownik tego źródła")) } }
                li { a href=(href("/similar", [("url", url)])) { (t.pick("similar", "podobne")) } }
            }
            @for (number, (paragraph, verdict)) in (window.offset..).zip(window.of(&paragraphs).iter().zip(window.of(&verdicts))) {
                @let marks = Vec::from_iter(hit.iter().filter(|hit| hit.paragraph == number).map(|hit| hit.bytes.clone()));
                p.heading[paragraph.is_heading].uncounted[verdict.is_some()] id=[marks.first().map(|_| "hit")] lang=[paragraph.lang.as_ref().map(Lang::as_str)] {
                    (marked(&paragraph.text, &marks))
                    @if let Some(reason) = verdict { small lang=(t.code()) { (t.pick("Not counted: ", "Nie liczy się: ")) (meaning(*reason, t)) } }
                }
            }
            (pager(params, window, paragraphs.len(), true))
        }
    }))
}
