//! Which row of a table is its header, and which columns hold the words and their counts.

use super::numbers::{is_number, parse};
use super::sheet::{Row, SAMPLE};

pub const WORD_NAMES: &str = "word words form wordform token type term lemma entry słowo słowa slowo wyraz wyrazy forma lemat hasło hasła lemmas lematy wort kelime söz";
pub const COUNT_NAMES: &str = "count counts occurrences n tokens liczba ilość ilosc wystąpienia anzahl sayı";
/// These may be counts or rates.
pub const FREQUENCY_NAMES: &str = "freq frequency f frekwencja częstość czestosc częstotliwość häufigkeit frekans";
pub const RATE_NAMES: &str = "per_million ipm pmw fpm percent";
pub const RANK_NAMES: &str = "rank id no nr lp l.p index ranga pozycja miejsce rang #";

pub fn has_word_and_number(row: &Row) -> bool {
    row.filled().any(is_number) && !row.filled().all(is_number)
}

pub fn is_named(header: &str, names: &str) -> bool {
    let header = header.to_lowercase();
    let first = header.split([' ', '(']).next().unwrap_or_default().trim_end_matches(['.', ':']);
    names.split(' ').any(|name| name == first)
}

pub fn usual_width(rows: &[&Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().take(SAMPLE).map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// The header, and the rows after it. What stands above the header is a title.
pub fn find_header<'a>(rows: &'a [Row], columns: Option<&str>) -> (Option<&'a Row>, &'a [Row]) {
    let given = |cell: &str| {
        columns.is_some_and(|columns| columns.split(',').any(|name| name.trim().eq_ignore_ascii_case(cell)))
    };
    let is_known =
        |cell: &str| [WORD_NAMES, COUNT_NAMES, FREQUENCY_NAMES, RANK_NAMES].iter().any(|names| is_named(cell, names));
    let is_header = |row: &Row| {
        !row.filled().any(is_number) && row.filled().filter(|cell| is_known(cell) || given(cell)).count() >= 2
    };
    if let Some(at) = rows.iter().take(10).position(is_header) {
        return (Some(&rows[at]), &rows[at + 1..]);
    }
    let first = rows.iter().position(has_word_and_number).unwrap_or(0);
    (first.checked_sub(1).map(|at| &rows[at]).filter(|row| row.filled().count() > 1), &rows[first..])
}

pub fn given_columns(columns: &str, names: &[String]) -> Result<(usize, Option<usize>), String> {
    let find = |given: &str| {
        let by_name = names.iter().position(|name| name.to_lowercase() == given.trim().to_lowercase());
        let column = by_name.or_else(|| given.trim().parse::<usize>().ok()?.checked_sub(1));
        column.ok_or_else(|| {
            format!("it has no column {given:?}; its header is {names:?}, and columns are numbered from 1")
        })
    };
    let (word, count) = columns.split_once(',').ok_or("--columns needs two names or numbers, as in --columns 2,3")?;
    Ok((find(word)?, Some(find(count)?)))
}

/// A table of ranks and words has no column of counts.
pub fn find_columns(names: &[String], rows: &[Row]) -> Result<(usize, Option<usize>), String> {
    let width = usual_width(&rows.iter().collect::<Vec<_>>());
    let most = |column: usize, test: fn(&str) -> bool| {
        2 * rows.iter().filter(|row| test(row.cell(column))).count() > rows.len()
    };
    let (numbers, texts): (Vec<usize>, Vec<usize>) =
        (0..width).filter(|&column| most(column, |cell| !cell.is_empty())).partition(|&column| most(column, is_number));
    let has_name = |column: usize, list| names.get(column).is_some_and(|name| is_named(name, list));
    let named = |among: &[usize], list| among.iter().copied().find(|&column| has_name(column, list));
    // Tags repeat, and words hardly do.
    let variety = |column: usize| rows.iter().map(|row| row.cell(column)).collect::<foldhash::HashSet<_>>().len();
    let word = named(&texts, "word")
        .or_else(|| named(&texts, WORD_NAMES))
        .or_else(|| texts.iter().copied().rev().max_by_key(|&column| variety(column)));
    let word = word.ok_or("no column holds words; see --columns")?;
    let rises = |column: usize| {
        let values: Vec<f64> = rows.iter().filter_map(|row| parse(row.cell(column), '.')).collect();
        values.is_sorted_by(|a, b| a < b)
            && (numbers.len() > 1
                || (values.len() > 3 && values[values.len() - 1] - values[0] == (values.len() - 1) as f64))
    };
    let others: Vec<usize> =
        numbers.iter().copied().filter(|&column| !has_name(column, RANK_NAMES) && !rises(column)).collect();
    let count = [COUNT_NAMES, FREQUENCY_NAMES, RATE_NAMES].into_iter().find_map(|list| named(&numbers, list));
    match (count, &others[..]) {
        (Some(count), _) | (None, &[count]) if !has_name(count, "zipf") => Ok((word, Some(count))),
        (None, []) if numbers.iter().any(|&column| rises(column)) => Ok((word, None)),
        (_, [] | [_]) => Err(
            "no column holds counts, only logarithms or ranks out of order; give the words alone, one on a line, or see --columns"
                .into(),
        ),
        _ => Err(format!(
            "several columns could be the counts; name them, as in --columns {},{}",
            word + 1,
            others[0] + 1
        )),
    }
}
