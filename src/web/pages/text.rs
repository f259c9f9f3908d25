//! The stored text of a document, with what does not count in it, and why.

use std::ops::Range;

use maud::html;

use super::frame::{Frame, Section};
use super::parts::{address, marked, pager, short_address};
use super::reasons::meaning;
use crate::Corpus;
use crate::corpus::DocumentId;
use crate::document::{Lang, Paragraph};
use crate::text::{Profile, Words};
use crate::web::App;
use crate::web::ask::{Ask, href};
use crate::web::options::Window;
use crate::web::reply::{Outcome, Problem};

const PARAGRAPHS: usize = 200;

pub fn document(corpus: &Corpus, url: &str) -> Result<DocumentId, Problem> {
    corpus
        .snapshot
        .store
        .document_at_url(url)?
        .ok_or_else(|| Problem::not_found(format!("the corpus has no text of {url}")))
}

/// The paragraph and the bytes of the token at a position of the index.
fn locate(paragraphs: &[Paragraph], mut position: usize) -> Option<(usize, Range<usize>)> {
    let mut words = Words::default();
    for (number, paragraph) in paragraphs.iter().enumerate() {
        words.cut(&paragraph.text, Profile::of(paragraph.lang));
        if let Some(token) = words.tokens().get(position) {
            return Some((number, token.span()));
        }
        position = position.checked_sub(words.tokens().len() + 1)?;
    }
    None
}

pub fn text(app: &App, ask: &Ask) -> Outcome {
    let (t, url) = (ask.tongue, ask.needed("url")?);
    let (heading, paragraphs, verdicts) = app.shelf.read(|corpus| {
        let (store, id) = (&corpus.snapshot.store, document(corpus, url)?);
        Ok((store.heading(id)?, store.paragraphs(id)?, store.paragraph_verdicts(id)?))
    })?;
    let hit = ask.number("at")?.and_then(|position| locate(&paragraphs, position));
    let mut window = Window::page(ask, PARAGRAPHS)?;
    window.offset = hit.as_ref().map_or(window.offset, |hit| hit.0 / PARAGRAPHS * PARAGRAPHS);
    let title = heading.title.unwrap_or_else(|| short_address(url));
    Ok(Frame::new(ask, Section::Search, &title).around(html! {
        article.text {
            h1 { (title) }
            ul.facts {
                li { (address(url)) }
                @if let Some(date) = &heading.date { li { time { (date) } } }
                li { a href=(href("/", [("source", heading.source.as_str()), ("lang", heading.lang.as_deref().unwrap_or_default())])) { (t.pick("its source’s dictionary", "słownik tego źródła")) } }
                li { a href=(href("/similar", [("url", url)])) { (t.pick("similar", "podobne")) } }
            }
            @for (number, (paragraph, verdict)) in (window.offset..).zip(window.of(&paragraphs).iter().zip(window.of(&verdicts))) {
                @let marks = Vec::from_iter(hit.iter().filter(|hit| hit.0 == number).map(|hit| hit.1.clone()));
                p.heading[paragraph.is_heading].uncounted[verdict.is_some()] id=[marks.first().map(|_| "hit")] lang=[paragraph.lang.as_ref().map(Lang::as_str)] {
                    (marked(&paragraph.text, &marks))
                    @if let Some(reason) = verdict { small lang=(t.code()) { (t.pick("Not counted: ", "Nie liczy się: ")) (meaning(*reason, t)) } }
                }
            }
            (pager(ask, window, paragraphs.len(), true))
        }
    }))
}
