//! Finds the words and their counts in a table that has no fixed layout.

use super::numbers::{decimal_mark, is_number, parse};

const WORD_NAMES: &str = "word words form wordform token type term lemma entry słowo słowa slowo wyraz wyrazy forma lemat hasło wort kelime söz";
const COUNT_NAMES: &str = "count counts occurrences n tokens liczba ilość ilosc wystąpienia anzahl sayı";
/// These may be counts or rates.
const FREQUENCY_NAMES: &str = "freq frequency f frekwencja częstość czestosc częstotliwość häufigkeit frekans";
const RATE_NAMES: &str = "per_million ipm pmw fpm percent";
const RANK_NAMES: &str = "rank id no nr lp l.p index ranga pozycja miejsce rang #";
/// The rows from which the separator and the columns are told.
const SAMPLE: usize = 2000;

pub struct Table {
    /// Each word as written, with its count where the list has counts.
    pub rows: Vec<(String, Option<f64>)>,
    /// Which columns were taken, for the user to check.
    pub columns: String,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn has_word_and_number(&self) -> bool {
        self.filled().any(is_number) && !self.filled().all(is_number)
    }
}

fn is_named(header: &str, names: &str) -> bool {
    let header = header.to_lowercase();
    let first = header.split([' ', '(']).next().unwrap_or_default().trim_end_matches(['.', ':']);
    names.split(' ').any(|name| name == first)
}

/// `columns` is the user's `WORD,COUNT`, by names or by numbers from 1. The error is for the user.
pub fn read(text: &str, columns: Option<&str>) -> Result<Table, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let score = |separator| split(&text, separator).take(SAMPLE).filter(Row::has_word_and_number).count();
    // Of equals, the last is taken. `słowo;0,5` splits at the comma as well.
    let best = [b' ', b',', b'|', b';', b'\t']
        .into_iter()
        .map(|separator| (score(separator), separator))
        .max_by_key(|best| best.0);
    let (score, separator) = best.unwrap_or((0, b','));
    let rows: Vec<Row> = split(&text, separator).collect();
    let sampled = rows.len().min(SAMPLE);
    if score == 0 || (2 * score < sampled && sampled - score > 3) {
        return ranks_only(&text);
    }
    let (header, body) = find_header(&rows, columns);
    let names = header.map_or(&[][..], |header| &header.cells);
    let (word, count) = match columns {
        Some(columns) => given_columns(columns, names)?,
        None => find_columns(names, &body[..body.len().min(SAMPLE)])?,
    };
    let name = |column: usize| names.get(column).map_or("", String::as_str);
    // Files that were joined repeat their header.
    let body: Vec<&Row> = body.iter().filter(|row| row.cells != names).collect();
    let cells: Vec<&str> = body.iter().map(|row| row.cell(count)).collect();
    let mark = decimal_mark(&cells, is_named(name(count), COUNT_NAMES)).ok_or_else(|| {
        format!(
            "{:?} could have thousands or decimals; head its column `count`, or save the numbers without separators",
            cells[0]
        )
    })?;
    let width = if names.is_empty() { usual_width(&body) } else { names.len() };
    let entry = |row: &Row| match parse(row.cell(count), mark) {
        _ if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) => {
            Err(format!("line {} has more cells than the others; quote a cell that holds the separator", row.line))
        }
        Some(number) if number >= 0.0 => Ok((row.cell(word).to_owned(), Some(number))),
        _ => Err(format!(
            "line {}: {:?} in column {} is not a count; mend the line, or see --columns",
            row.line,
            row.cell(count),
            count + 1
        )),
    };
    let shown = |column: usize| {
        if name(column).is_empty() { format!("column {}", column + 1) } else { format!("{:?}", name(column)) }
    };
    let mut rows: Vec<_> = body.into_iter().map(entry).collect::<Result<_, _>>()?;
    let mut columns = format!("words from {}, counts from {}", shown(word), shown(count));
    if let Some((label, _)) = take_total(&mut rows) {
        columns += &format!("; the last row, {label:?}, is the sum of the others and was left out");
    }
    Ok(Table { rows, columns })
}

/// A spreadsheet's last row may be its sum, and be labelled with a real word (`Razem`).
fn take_total(rows: &mut Vec<(String, Option<f64>)>) -> Option<(String, Option<f64>)> {
    let ((label, last), others) = rows.split_last()?;
    let sum: f64 = others.iter().filter_map(|row| row.1).sum();
    let is_labelled = is_named(label, "total sum razem suma ogółem łącznie summe gesamt toplam");
    let is_sum = (last.as_ref()? - sum).abs() <= 1e-9 * sum && (is_labelled || others.len() >= 5);
    if is_sum { rows.pop() } else { None }
}

/// The rows that hold anything, without the comment lines.
fn split(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    // Line by line, because no word spans two, and a stray quote must not swallow the rest.
    let mut parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let (mut bytes, mut ends) = (Vec::new(), Vec::new());
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_comment(line));
    let rows = lines.map(move |(line, text)| {
        let cells: Vec<&str> = if separator == b' ' {
            text.split_ascii_whitespace().collect()
        } else if text.matches('"').count() % 2 == 1 || !text.contains('"') {
            text.split(char::from(separator)).collect()
        } else {
            bytes.resize(text.len() + 1, 0);
            ends.resize(text.len() + 2, 0);
            parser.reset();
            let (_, _, _, count) = parser.read_record(format!("{text}\n").as_bytes(), &mut bytes, &mut ends);
            let starts = [0].into_iter().chain(ends.iter().copied());
            starts
                .zip(&ends[..count])
                .map(|(start, &end)| str::from_utf8(&bytes[start..end]).unwrap_or_default())
                .collect()
        };
        Row { line, cells: cells.iter().map(|cell| cell.trim().trim_start_matches('\u{feff}').to_owned()).collect() }
    });
    rows.filter(|row| row.filled().next().is_some())
}

/// `#,word,count` is a header.
fn is_comment(line: &str) -> bool {
    line.starts_with("sep=") || line.strip_prefix('#').is_some_and(|rest| !rest.starts_with([',', ';', '\t', '|']))
}

fn usual_width(rows: &[&Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().take(SAMPLE).map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// The header, and the rows after it. What stands above the header is a title.
fn find_header<'a>(rows: &'a [Row], columns: Option<&str>) -> (Option<&'a Row>, &'a [Row]) {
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
    let first = rows.iter().position(Row::has_word_and_number).unwrap_or(0);
    (first.checked_sub(1).map(|at| &rows[at]).filter(|row| row.filled().count() > 1), &rows[first..])
}

fn given_columns(columns: &str, names: &[String]) -> Result<(usize, usize), String> {
    let find = |given: &str| {
        let by_name = names.iter().position(|name| name.to_lowercase() == given.trim().to_lowercase());
        let column = by_name.or_else(|| given.trim().parse::<usize>().ok()?.checked_sub(1));
        column.ok_or_else(|| {
            format!("it has no column {given:?}; its header is {names:?}, and columns are numbered from 1")
        })
    };
    let (word, count) = columns.split_once(',').ok_or("--columns needs two names or numbers, as in --columns 2,3")?;
    Ok((find(word)?, find(count)?))
}

fn find_columns(names: &[String], rows: &[Row]) -> Result<(usize, usize), String> {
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
    let word = named(&texts, WORD_NAMES).or_else(|| texts.iter().copied().rev().max_by_key(|&column| variety(column)));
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
        (Some(count), _) | (None, &[count]) if !has_name(count, "zipf") => Ok((word, count)),
        (_, [] | [_]) => Err(
            "no column holds counts, only ranks or logarithms; give the words alone, one on a line, or see --columns"
                .into(),
        ),
        _ => Err(format!(
            "several columns could be the counts; name them, as in --columns {},{}",
            word + 1,
            others[0] + 1
        )),
    }
}

fn ranks_only(text: &str) -> Result<Table, String> {
    let mut rows = Vec::new();
    for row in split(text, b',') {
        let word = row.cell(0).trim_end_matches([';', '\t']);
        if row.filled().count() > 1
            || word.contains([';', '\t'])
            || (word.contains(' ') && word.contains(|c: char| c.is_ascii_digit()))
        {
            return Err(format!("line {}: this is neither a word alone nor a table of words and counts", row.line));
        }
        if !(rows.is_empty() && is_named(word, "word words słowo słowa wyraz wyrazy")) {
            rows.push((word.to_owned(), None));
        }
    }
    if 2 * rows.iter().filter(|row| row.0.contains(' ')).count() > rows.len() {
        return Err("it holds running text, not a word list; `freqdict build` makes a corpus of a text".into());
    }
    if 2 * rows.iter().filter(|row| is_number(&row.0)).count() > rows.len() {
        return Err("it holds numbers, and no column of words".into());
    }
    Ok(Table { rows, columns: "words in order of rank, with no counts".into() })
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> Result<Vec<(String, Option<f64>)>, String> {
        super::read(text, None).map(|table| table.rows)
    }

    #[test]
    fn one_list_saved_in_many_ways_reads_the_same() {
        let expected =
            [("się", 12357.0), ("nie", 800.0), ("null", 7.0)].map(|(word, count)| (word.to_owned(), Some(count)));
        for text in [
            "word,count\nsię,12357\nnie,800\nnull,7",
            "się 12357\r\nnie 800\r\n\r\nnull 7\r\n",
            "  12357 się\n    800 nie\n      7 null\n",
            "Lista słów 2004;;\n;;\nLp.;Słowo;Ilość\n1;się;12 357\n2;nie;800\n3;null;7\n",
            "1\tsię\t12357\n2\tnie\t800\n3\tnull\t7\n",
            "#Word Types: 3\n1\t12357\tsię\t\n2\t800\tnie\t\n3\t7\tnull\t\n",
            "\"COUNT\",\"WORD\"\r\"12,357\",\"się\"\r\"800\",\"nie\"\r\"7\",\"null\"\r",
            ",,freq,ipm\nsię,part,12357.0,9.5\nnie,part,800.0,3.25\nnull,subst,7.0,0.5\n",
            "Słowo;Liczba\nsię;12357\nnie;800\nnull;7\nRazem;13164\n",
            "sep=;\nrank;word;per_million;count\n1;się;9,5;12357\n2;nie;3,2;800\n3;null;0,1;7\n",
        ] {
            assert_eq!(read(text).as_deref(), Ok(&expected[..]), "{text}");
        }
    }

    #[test]
    fn a_stray_quote_spoils_no_other_row() {
        assert_eq!(read("1\t\"\t900\n2\tnie\t800\n3\ttak\t70\n").unwrap().len(), 3);
    }

    #[test]
    fn what_cannot_be_told_is_a_message() {
        assert!(read("word,count\nsię,90\nnie,dużo\ntak,5\n").unwrap_err().contains("line 3"));
        assert!(read("word,count\nsię,12,357\nnie,800\n").unwrap_err().contains("line 2"));
        assert!(read("count\n90\n80\n").unwrap_err().contains("no column of words"));
        assert!(read("się,90,7\nnie,80,9\ntak,5,8\n").unwrap_err().contains("--columns 1,2"));
        assert_eq!(super::read("się,90,7\nnie,80,9\n", Some("1,3")).unwrap().rows[1].1, Some(9.0));
    }

    #[test]
    fn words_alone_have_ranks_and_no_counts() {
        assert_eq!(read("się\nnie\n").unwrap(), [("się".to_owned(), None), ("nie".to_owned(), None)]);
    }
}
