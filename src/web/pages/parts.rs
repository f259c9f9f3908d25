//! The pieces that several pages share.

use std::ops::Range;

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::Unit;
use crate::facade::PARTS_OF_SPEECH;
use crate::figures::{UiLanguage, say};
use crate::web::options::Window;
use crate::web::params::{RequestParams, href};

pub fn is_web_address(url: &str) -> bool {
    url.starts_with("http://") || url.starts_with("https://")
}

/// With its letters for their escapes, and nothing that would hide or turn text.
pub fn readable(url: &str) -> String {
    percent_decode_str(url)
        .decode_utf8()
        .map_or_else(|_| crate::facade::printable(url), |url| crate::facade::printable(&url))
}

/// A link if it is http or https, and else text.
pub fn address(url: &str) -> Markup {
    html! {
        @if is_web_address(url) { a.address href=(url) rel="noreferrer nofollow" { (readable(url)) } }
        @else { span.address { (readable(url)) } }
    }
}

/// A site's or a file's name.
pub fn short_address(url: &str) -> String {
    match url.split_once("://") {
        Some((_, rest)) if is_web_address(url) => readable(rest.split('/').next().unwrap_or(rest)),
        _ => readable(url.rsplit('/').next().unwrap_or(url)),
    }
}

pub fn stored_text(url: &str) -> String {
    href("/text", [("url", url)])
}

/// Forms need no mention.
pub fn unit_name(unit: Unit) -> &'static str {
    if unit == Unit::Lemma { unit.name() } else { "" }
}

/// A given lexicon's own names stay as they are.
pub fn part_of_speech(name: &str, t: UiLanguage) -> &str {
    let polish =
        "rzeczownik przymiotnik czasownik przysłówek zaimek liczebnik przyimek spójnik partykuła wykrzyknik skrót inne";
    PARTS_OF_SPEECH
        .iter()
        .zip(polish.split(' '))
        .find(|names| *names.0 == name)
        .map_or(name, |names| t.pick(names.0, names.1))
}

pub fn word_page(params: &RequestParams, word: &str, unit: Unit) -> String {
    params.link(
        &format!("/word/{}", utf8_percent_encode(word, NON_ALPHANUMERIC)),
        &[("unit", unit_name(unit)), ("source", "")],
    )
}

/// A count, as a link to the lines behind it.
pub fn evidence(params: &RequestParams, count: u64, word: &str, unit: Unit, narrowing: &[(&str, &str)]) -> Markup {
    let pairs = [&[("q", word), ("unit", unit_name(unit))], narrowing].concat();
    html! { a.count href=(params.link("/kwic", &pairs)) { (whole(params.ui_language, count)) } }
}

pub fn whole(ui_language: UiLanguage, count: u64) -> String {
    ui_language.number(count as f64, 0)
}

/// The marks are in order, and apart.
pub fn marked(text: &str, marks: &[Range<usize>]) -> Markup {
    let ends = || std::iter::once(0).chain(marks.iter().map(|mark| mark.end));
    html! {
        @for (from, mark) in ends().zip(marks) { (text[from..mark.start]) mark { (text[mark.clone()]) } }
        (text[ends().last().unwrap_or(0)..])
    }
}

/// The Content-Security-Policy allows no inline style, so it is a drawing.
pub fn bar(share: f64) -> Markup {
    html! { svg.bar aria-hidden="true" { rect width=(format!("{:.1}%", 100.0 * share)) height="100%" rx="2" {} } }
}

pub fn notes(notes: &[String]) -> Markup {
    html! { @for note in notes { p.note lang="en" { (note) } } }
}

/// `rows` is the number of all rows if `is_exact`, and else only reaches beyond this page if there are more.
pub fn pager(params: &RequestParams, window: Window, rows: usize, is_exact: bool) -> Markup {
    let (t, page) = (params.ui_language, window.offset / window.size + 1);
    let (number, pages) = (t.whole(page), t.whole(rows.div_ceil(window.size)));
    let to = |page: usize| params.with(&[("page", &page.to_string()), ("at", "")]);
    html! {
        @if page > 1 || rows > window.end() {
            nav.pager aria-label=(t.pick("Pages", "Strony")) {
                @if page > 1 { a rel="prev" href=(to(page - 1)) { (t.pick("← Previous", "← Poprzednia")) } }
                span { @if is_exact { (say!(t, "Page {number} of {pages}", "Strona {number} z {pages}")) } @else { (say!(t, "Page {number}", "Strona {number}")) } }
                @if rows > window.end() { a rel="next" href=(to(page + 1)) { (t.pick("Next →", "Następna →")) } }
            }
        }
    }
}

/// Links that each give one parameter a value. The first is the default.
pub fn tabs(
    params: &RequestParams,
    label: &str,
    name: &'static str,
    choices: &[(&str, &str)],
    fragment: &str,
) -> Markup {
    let chosen = params.text(name).unwrap_or(choices[0].0);
    html! {
        nav.tabs aria-label=(label) { @for (value, text) in choices {
            a href={ (params.with(&[(name, value), ("reason", "")])) (fragment) } aria-current=[(*value == chosen).then_some("true")] { (text) }
        } }
    }
}

/// The fields of a form show what was sent.
pub fn field(params: &RequestParams, label: &str, name: &'static str, mode: &str, hint: &str) -> Markup {
    html! { label { span { (label) } input name=(name) value=[params.text(name)] inputmode=(mode) placeholder=(hint) autocapitalize="none"; } }
}

pub fn select<'a>(
    params: &RequestParams,
    label: &str,
    name: &'static str,
    choices: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Markup {
    html! {
        label { span { (label) } select name=(name) {
            @for (value, text) in choices { option value=(value) selected[params.text(name) == Some(value)] { (text) } }
        } }
    }
}

pub fn checkbox(params: &RequestParams, label: &str, name: &'static str) -> Markup {
    html! { label.check { input type="checkbox" name=(name) value="1" checked[params.flag(name).unwrap_or(false)]; (label) } }
}

/// Parameters that a form passes on.
pub fn hidden(params: &RequestParams, names: &[&'static str]) -> Markup {
    html! { @for name in names { @for value in params.all(name) { input type="hidden" name=(name) value=(value); } } }
}

/// The script adds completions.
pub fn query_box(params: &RequestParams, action: &str, label: &str, value: &str, kept: &[&'static str]) -> Markup {
    html! {
        form.query action=(action) role="search" {
            div {
                input type="search" name="q" value=(value) aria-label=(label) placeholder=(label) required
                    autocomplete="off" autocapitalize="none" spellcheck="false" data-complete=(params.link("/suggest.json", &[("source", "")]));
            }
            (hidden(params, kept))
            button { (params.ui_language.pick("Find", "Znajdź")) }
        }
    }
}
