//! Which of a table's columns hold a document's text and its fields.

use crate::document::Fields;

/// The names that a field goes by, in any case, the likeliest first. They cover HPLT, CulturaX, FineWeb, OSCAR and mC4.
const TEXT: &[&str] = &["text", "content", "tekst", "treść"];
const URL: &[&str] = &["url", "warc-target-uri", "u"];
const DATE: &[&str] = &["date", "data", "timestamp", "warc-date", "ts", "created_at", "year", "rok"];
const TITLE: &[&str] = &["title", "tytuł"];
const SOURCE: &[&str] = &["source", "źródło"];
const ID: &[&str] = &["id"];

/// The fields within which a row may keep its address, its date and its other fields.
const GROUPS: [&str; 3] = ["meta", "metadata", "warc_headers"];

/// The rows at the top of a table among which its header is looked for.
pub const HEADER_ROWS: usize = 20;

/// What a row says of its document beside the text. No value is blank.
#[derive(Default)]
pub struct Description {
    pub id: Option<String>,
    pub url: Option<String>,
    pub source: Option<String>,
    pub title: Option<String>,
    pub date: Option<String>,
    pub others: Fields,
}

/// The place of each field among the columns.
pub struct Columns {
    pub text: Option<usize>,
    id: Option<usize>,
    url: Option<usize>,
    source: Option<usize>,
    title: Option<usize>,
    date: Option<usize>,
    /// The places and the names of all the rest.
    others: Vec<(usize, String)>,
}

fn is_called(column: &str, name: &str) -> bool {
    let column = column.trim();
    column.eq_ignore_ascii_case(name) || (!column.is_ascii() && column.to_lowercase() == name.to_lowercase())
}

pub fn is_group(column: &str) -> bool {
    GROUPS.contains(&column)
}

/// Whether a column within a group is read. Only the row itself has its text and its names, and a WARC record's other
/// headers say nothing of the text.
pub fn is_read_in_group(column: &str) -> bool {
    let is_among = |names: &[&[&str]]| names.iter().copied().flatten().any(|name| is_called(column, name));
    let is_header = ["warc-", "content-"].iter().any(|start| column.to_ascii_lowercase().starts_with(start));
    is_among(&[URL, DATE]) || !(is_header || is_among(&[TEXT, TITLE, SOURCE, ID]))
}

impl Columns {
    /// `text_field` is the name that the user gave for the text.
    pub fn of(columns: &[impl AsRef<str>], text_field: Option<&str>) -> Self {
        let find = |names: &[&str]| {
            let columns = || columns.iter().map(AsRef::as_ref);
            names.iter().find_map(|name| {
                columns()
                    .position(|column| column == *name)
                    .or_else(|| columns().position(|column| is_called(column, name)))
            })
        };
        let text = text_field.map_or_else(|| find(TEXT), |name| find(&[name]));
        let field = |names| find(names).filter(|&column| Some(column) != text);
        let [id, url, source, title, date] = [ID, URL, SOURCE, TITLE, DATE].map(field);
        let is_other = |(column, _): &(usize, _)| ![text, id, url, source, title, date].contains(&Some(*column));
        let others = columns.iter().map(|name| name.as_ref().to_owned()).enumerate().filter(is_other).collect();
        Self { text, id, url, source, title, date, others }
    }

    pub fn describe(&self, cell: impl Fn(usize) -> Option<String>) -> Description {
        let value = |column: Option<usize>| cell(column?).filter(|value| !value.trim().is_empty());
        let mut others = Fields::default();
        for (column, name) in &self.others {
            cell(*column).into_iter().for_each(|value| others.offer(name, &value));
        }
        Description {
            others,
            id: value(self.id),
            url: value(self.url),
            source: value(self.source),
            title: value(self.title),
            date: value(self.date),
        }
    }
}

/// The place of the header among a table's first rows, of which some may be empty. Before it there may be rows with
/// fewer cells filled, such as a title or Excel's `sep=;`.
pub fn header(rows: &[Vec<String>], text_field: Option<&str>) -> Option<usize> {
    let filled = |at: usize| rows[at].iter().filter(|cell| !cell.trim().is_empty()).count();
    let has_text = |at: usize| Columns::of(&rows[at], text_field).text.is_some();
    let mut places = (0..rows.len()).filter(|&at| filled(at) > 0 && !rows[at].concat().starts_with("sep="));
    let first = places.clone().next()?;
    let follows_title = |at: usize| at == first + 2 && filled(first) == 1 && filled(first + 1) == 0;
    let later = places.find(|&at| has_text(at) || filled(at) > 2);
    later.filter(|&at| has_text(at) && (filled(at) > filled(first) || follows_title(at))).or(Some(first))
}
