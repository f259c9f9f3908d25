//! A lemma's paradigm, in which each count leads to its lines.

use maud::{Markup, html};

use super::parts::evidence;
use crate::figures::UiLanguage;
use crate::web::params::RequestParams;
use crate::{ParadigmCell, Unit};

/// The names of rows and columns, in English and in Polish.
const NAMES: [(&str, &str, &str); 28] = [
    ("nom", "nominative", "mianownik"),
    ("gen", "genitive", "dopełniacz"),
    ("dat", "dative", "celownik"),
    ("acc", "accusative", "biernik"),
    ("inst", "instrumental", "narzędnik"),
    ("loc", "locative", "miejscownik"),
    ("voc", "vocative", "wołacz"),
    ("sg", "singular", "liczba pojedyncza"),
    ("pl", "plural", "liczba mnoga"),
    ("1sg", "1st singular", "1. os. lp."),
    ("2sg", "2nd singular", "2. os. lp."),
    ("3sg", "3rd singular", "3. os. lp."),
    ("1pl", "1st plural", "1. os. lm."),
    ("2pl", "2nd plural", "2. os. lm."),
    ("3pl", "3rd plural", "3. os. lm."),
    ("present", "present", "teraźniejszy"),
    ("future", "future", "przyszły"),
    ("past", "past", "przeszły"),
    ("conditional", "conditional", "przypuszczający"),
    ("imperative", "imperative", "rozkazujący"),
    ("infinitive", "infinitive", "bezokolicznik"),
    ("impersonal", "impersonal", "bezosobnik"),
    ("converb", "converb", "imiesłów przysłówkowy"),
    ("active-participle", "active participle", "imiesłów czynny"),
    ("passive-participle", "passive participle", "imiesłów bierny"),
    ("gerund", "gerund", "odsłownik"),
    ("abbreviation", "abbreviation", "skrót"),
    ("other", "other", "inne"),
];

/// A cell's name, or a part of one, in words.
pub fn cell_name(cell: &str, t: UiLanguage) -> String {
    let name =
        |part| NAMES.iter().find(|names| names.0 == part).map_or(part, |&(_, english, polish)| t.pick(english, polish));
    Vec::from_iter(cell.split(':').map(name)).join(", ")
}

pub fn paradigm(params: &RequestParams, lemma: &str, cells: &[ParadigmCell]) -> Markup {
    html! {
        @if !cells.is_empty() {
            h2 { (params.ui_language.pick("Paradigm", "Odmiana")) }
            @for own in cells.chunk_by(|a, b| a.table == b.table) { (table(params, lemma, own)) }
        }
    }
}

fn table(params: &RequestParams, lemma: &str, cells: &[ParadigmCell]) -> Markup {
    let t = params.ui_language;
    let all = cells[0].columns_of_table().iter().copied().map(Some).chain([None]);
    let columns = Vec::from_iter(all.filter(|&column| cells.iter().any(|cell| cell.column.as_deref() == column)));
    html! {
        div.scroll tabindex="0" { table.paradigm {
            @if columns != [None] { thead { tr { td {} @for column in columns.iter().flatten() { th { (cell_name(column, t)) } } } } }
            tbody { @for row in cells.chunk_by(|a, b| a.row == b.row) { tr {
                th scope="row" { (cell_name(&row[0].row, t)) }
                @for &column in &columns { td { @for cell in row.iter().filter(|cell| cell.column.as_deref() == column) {
                    (Vec::from_iter(cell.forms.iter().take(3).map(|form| form.word.as_str())).join(", ")) @if cell.forms.len() > 3 { "…" } " "
                    (evidence(params, cell.count, lemma, Unit::Lemma, &[("cell", &cell.cell)]))
                } } }
            } } }
        } }
    }
}
