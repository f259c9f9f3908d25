//! A lemma's paradigm, in which each count leads to its lines.

use maud::{Markup, html};

use super::links::evidence;
use super::names::cell as cell_name;
use super::parts::{downloads, scrolling};
use crate::web::params::RequestParams;
use crate::{ParadigmCell, Unit};

pub fn paradigm(params: &RequestParams, lemma: &str, cells: &[ParadigmCell]) -> Markup {
    let title = params.ui_language.text("Paradigm");
    html! {
        @if !cells.is_empty() {
            div.heading { h2 { (title) } (downloads(params, &[("table", "paradigm"), ("q", lemma), ("unit", "lemma")])) }
            (scrolling(title, html! { @for own in cells.chunk_by(|a, b| a.table == b.table) { (table(params, lemma, own)) } }))
        }
    }
}

fn table(params: &RequestParams, lemma: &str, cells: &[ParadigmCell]) -> Markup {
    let t = params.ui_language;
    let all = cells[0].columns_of_table().iter().copied().map(Some).chain([None]);
    let columns = Vec::from_iter(all.filter(|&column| cells.iter().any(|cell| cell.column.as_deref() == column)));
    html! {
        table.paradigm {
            @if columns != [None] { thead { tr { td {} @for column in columns.iter().flatten() { th { (cell_name(column, t)) } } } } }
            tbody { @for row in cells.chunk_by(|a, b| a.row == b.row) { tr {
                th scope="row" { (cell_name(&row[0].row, t)) }
                @for &column in &columns { td { @for cell in row.iter().filter(|cell| cell.column.as_deref() == column) {
                    (Vec::from_iter(cell.forms.iter().take(3).map(|form| form.word.as_str())).join(", ")) @if cell.forms.len() > 3 { "…" } " "
                    (evidence(params, cell.count, lemma, Unit::Lemma, &[("cell", &cell.cell)]))
                } } }
            } } }
        }
    }
}
