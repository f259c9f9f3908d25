//! Choosing or uploading a list, and the report.

use std::path::{MAIN_SEPARATOR, PathBuf};
use std::sync::Arc;

use maud::{Markup, PreEscaped, html};

use super::frame::{Frame, Section};
use super::parts::{checkbox, field, hidden, select};
use crate::facade::{REPORT_STYLE, comparison_report};
use crate::figures::say;
use crate::web::options;
use crate::web::params::RequestParams;
use crate::web::reply::{Outcome, Problem};
use crate::web::uploads::{MAX_BYTES, Upload};
use crate::web::wording::label;
use crate::web::{App, lock};
use crate::{CompareOptions, built_in_lists};

/// The report's own style, kept to its part of the page.
pub fn report_style() -> String {
    format!(".report {{\n{}}}\n", REPORT_STYLE.replace("body ", "& "))
}

pub fn compare(app: &App, params: &RequestParams) -> Outcome {
    let (t, uploads) = (params.ui_language, app.uploads.all());
    let (title, limit) = (t.pick("Compare with a list", "Porównaj z listą"), MAX_BYTES >> 20);
    let built_in = Vec::from_iter(
        built_in_lists().iter().rev().map(|list| (list.name, format!("{}: {}", list.name, list.description))),
    );
    let lists = uploads.iter().map(|upload| (upload.id.as_str(), upload.name.as_str()));
    let units = [
        ("", t.pick("as the list has", "jak na liście")),
        ("form", t.pick("forms", "formy")),
        ("lemma", t.pick("lemmas", "lematy")),
    ];
    let form = html! {
        h1.unseen[params.text("list").is_some()] { (title) }
        div.columns {
            form.panel action="/compare" {
                (hidden(params, &["lang"]))
                (select(params, t.pick("List", "Lista"), "list", lists.chain(built_in.iter().map(|list| (list.0, list.1.as_str())))))
                div.fields {
                    (select(params, t.pick("Compare", "Porównuj"), "unit", units))
                    @if !uploads.is_empty() { (field(params, label("columns", t), "columns", "text", "1,2")) }
                }
                div.row { button { (t.pick("Show the report", "Pokaż raport")) } (checkbox(params, t.pick("One vote for each source", "Jeden głos dla każdego źródła"), "balanced")) }
            }
            @if !app.guard.is_read_only {
                form.panel action="/compare/upload" method="post" enctype="multipart/form-data" {
                    (hidden(params, &["lang"]))
                    label { span { (t.pick("Or your own list", "Albo własna lista")) } input type="file" name="file" required; }
                    p.faint { (say!(t, "CSV, TSV, XLSX, Parquet or plain text, up to {limit} MB.", "CSV, TSV, XLSX, Parquet lub zwykły tekst, do {limit} MB.")) }
                    button { (t.pick("Upload and compare", "Wyślij i porównaj")) }
                }
            }
        }
    };
    let head = html! { link rel="stylesheet" href="/assets/report.css"; };
    let report = params.text("list").map_or(Ok(html! {}), |list| report(app, params, list, &uploads));
    Frame { head, ..Frame::new(params, Section::Compare, title) }.with_form(form, report)
}

/// A list is only ever one of ours or an upload, never a path from the request.
fn report(app: &App, params: &RequestParams, list: &str, uploads: &[Arc<Upload>]) -> Result<Markup, Problem> {
    let upload = uploads.iter().find(|upload| upload.id == list);
    let built_in = built_in_lists().iter().find(|known| known.name == list).map(|known| PathBuf::from(known.name));
    let reference = upload.map(|upload| upload.path()).or(built_in);
    let options = CompareOptions {
        references: vec![
            reference.ok_or_else(|| Problem::not_found("there is no such list; an upload is kept only for a while"))?,
        ],
        lang: params.owned("lang"),
        unit: options::word_unit(params)?,
        balanced: params.flag("balanced")?,
        columns: params.owned("columns"),
        encoding: params.owned("encoding"),
        report_lang: Some(params.ui_language.code().into()),
        ..CompareOptions::default()
    };
    let _turn = lock(&app.heavy);
    // The user knows an upload by its name alone.
    let folder = upload.map(|upload| format!("{}{MAIN_SEPARATOR}", upload.folder.path().display()));
    let tidy = |text: String| folder.iter().fold(text, |text, folder| text.replace(folder, ""));
    match comparison_report(&app.dir, &options).map_err(Problem::from) {
        Ok(report) => Ok(html! { article.report { (PreEscaped(tidy(report.0))) } }),
        Err(mut problem) => {
            problem.message.cause = tidy(problem.message.cause);
            Err(problem)
        }
    }
}
