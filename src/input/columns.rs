//! Which of a table's columns hold a document's text and its fields.

/// The names that a field goes by, in any case, the likeliest first. They cover HPLT, CulturaX, FineWeb, OSCAR and mC4.
const TEXT: &[&str] = &["text", "content", "tekst", "treść"];
const URL: &[&str] = &["url", "warc-target-uri", "u"];
const DATE: &[&str] = &["date", "data", "timestamp", "warc-date", "ts", "created_at", "year", "rok"];
const TITLE: &[&str] = &["title", "tytuł"];
const SOURCE: &[&str] = &["source", "źródło"];
const ID: &[&str] = &["id"];

/// The fields within which a row may keep its address and its date.
const GROUPS: [&str; 3] = ["meta", "metadata", "warc_headers"];

/// The rows at the top of a table among which its header is looked for.
pub const HEADER_ROWS: usize = 20;

/// What a row says of its document beside the text. No value is blank.
#[derive(Default)]
pub struct Fields {
    pub id: Option<String>,
    pub url: Option<String>,
    pub source: Option<String>,
    pub title: Option<String>,
    pub date: Option<String>,
}

/// The place of each field among the columns.
pub struct Columns {
    pub text: Option<usize>,
    id: Option<usize>,
    url: Option<usize>,
    source: Option<usize>,
    title: Option<usize>,
    date: Option<usize>,
}

fn is_called(column: &str, name: &str) -> bool {
    let column = column.trim();
    column.eq_ignore_ascii_case(name) || (!column.is_ascii() && column.to_lowercase() == name.to_lowercase())
}

pub fn is_group(column: &str) -> bool {
    GROUPS.contains(&column)
}

/// Whether a column within a group is read.
pub fn is_read_in_group(column: &str) -> bool {
    URL.iter().chain(DATE).any(|name| is_called(column, name))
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
        Self { text, id: field(ID), url: field(URL), source: field(SOURCE), title: field(TITLE), date: field(DATE) }
    }

    pub fn contains(&self, column: usize) -> bool {
        [self.text, self.id, self.url, self.source, self.title, self.date].contains(&Some(column))
    }

    pub fn fields(&self, cell: impl Fn(usize) -> Option<String>) -> Fields {
        let value = |column: Option<usize>| cell(column?).filter(|value| !value.trim().is_empty());
        Fields {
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
