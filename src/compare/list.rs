//! Word lists: a corpus's, a file's, or one that is built in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use foldhash::HashMap;

use super::table;
use crate::dictionary::{Counts, Size};
use crate::document::{Encoded, Lang};
use crate::error::{At, Failure, Result};
use crate::extract::file_text;
use crate::index::Snapshot;
use crate::text::{Alphabetical, Profile, Words, clean};

/// Unpacked. The largest published lists of forms have some 300 MB.
const MAX_LIST_BYTES: usize = 1 << 30;

/// A reference list that needs no file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct BuiltInList {
    /// What to call it in place of a file.
    pub name: &'static str,
    /// Its language.
    pub lang: &'static str,
    /// What it is.
    pub description: &'static str,
    /// Where it was published.
    pub credit: &'static str,
    #[serde(skip)]
    csv: &'static str,
}

macro_rules! zarzyczny {
    ($name:literal, $description:literal) => {
        BuiltInList {
            name: $name,
            lang: "pl",
            description: $description,
            credit: "B. Zarzyczny, Budowa słownika frekwencyjnego na bazie polskojęzycznych stron internetowych, AGH 2004, table 4.1",
            csv: include_str!(concat!("../../dictionaries/zarzyczny-2004/", $name, ".csv")),
        }
    };
}

pub const BUILT_IN: &[BuiltInList] = &[
    zarzyczny!("sfjp-2001", "Top 60 of Słownik fleksyjny języka polskiego"),
    zarzyczny!("poznan-2004", "Top 60 of a list from Poznań"),
    zarzyczny!("web-2004", "Top 60 of a web crawl that counted markup and menus"),
    zarzyczny!("onet-2004", "Top 60 of that crawl's pages from Onet"),
];

/// Distinct words, the most frequent first.
pub struct List {
    pub name: String,
    pub words: Vec<String>,
    /// `None` for a list of ranks only.
    pub counts: Option<Vec<f64>>,
    /// How it was read, for the user to check.
    pub note: String,
}

pub struct ListReader<'a> {
    pub lang: Lang,
    pub columns: Option<&'a str>,
    pub encoding: Option<&'a str>,
}

impl List {
    pub fn of_corpus(snapshot: &Snapshot, size: Size) -> Result<Self> {
        let (words, counts) =
            Counts::of(snapshot, size.lang)?.iter().map(|entry| (entry.word.to_owned(), entry.count as f64)).unzip();
        let name = std::path::absolute(snapshot.store.dir())
            .ok()
            .and_then(|dir| Some(dir.file_name()?.to_string_lossy().into_owned()));
        Ok(Self {
            name: name.unwrap_or_else(|| "corpus".into()),
            words,
            counts: Some(counts),
            note: format!("a corpus, in {}", size.lang),
        })
    }

    pub fn total(&self) -> Option<f64> {
        Some(self.counts.as_ref()?.iter().sum())
    }

    /// Any whole count of a text has words that occur once.
    pub fn is_cut(&self) -> bool {
        self.counts.as_ref().is_none_or(|counts| counts.last() != Some(&1.0))
    }
}

impl ListReader<'_> {
    /// A file comes before a built-in list of the same name.
    pub fn read(&self, reference: &Path) -> Result<List> {
        let name = reference.display().to_string();
        let bad = |problem: String| Failure::BadList { list: name.clone(), problem };
        if reference.is_dir() {
            let snapshot = Snapshot::open(reference)?;
            let size = crate::dictionary::choose(&snapshot, Some(self.lang.as_str()))?;
            return Ok(List { name, ..List::of_corpus(&snapshot, size)? });
        }
        let table = match BUILT_IN.iter().find(|list| list.name == name) {
            _ if reference.exists() => {
                let file = Encoded { bytes: unpacked(reference)?, charset: self.encoding.map(str::to_owned) };
                let text = file_text(&file, MAX_LIST_BYTES)
                    .map_err(|skip| bad(format!("{}; a list is CSV, TSV or plain text", skip.reason.meaning())))?;
                table::read(&text, self.columns)
            }
            Some(list) => table::read(list.csv, None),
            None => {
                Err("there is no such file, and no built-in list of that name; `freqdict compare --list` shows those"
                    .into())
            }
        };
        let list = self.normalised(name.clone(), table.map_err(bad)?);
        if list.words.is_empty() { Err(bad(format!("it holds no word ({})", list.note))) } else { Ok(list) }
    }

    /// Each row passes through the corpus's tokeniser, and rows that then coincide are summed.
    fn normalised(&self, name: String, table: table::Table) -> List {
        let has_counts = table.rows.first().is_some_and(|row| row.1.is_some());
        let (mut places, mut entries) = (HashMap::<String, usize>::default(), Vec::<(String, f64)>::new());
        let (mut words, mut left_out) = (Words::default(), Vec::new());
        for (written, count) in &table.rows {
            words.cut(&clean(written), Profile::of(Some(self.lang)));
            match words.tokens() {
                [token] if token.is_word && *count != Some(0.0) => {
                    let place = *places.entry(words.form(token).to_owned()).or_insert(entries.len());
                    if place == entries.len() {
                        entries.push((words.form(token).to_owned(), 0.0));
                    }
                    entries[place].1 += count.unwrap_or(0.0);
                }
                _ => left_out.push(written),
            }
        }
        if has_counts {
            let alphabet = Alphabetical::new(self.lang);
            // The bits of positive floats sort as their values do.
            entries.sort_by_cached_key(|(word, count)| (std::cmp::Reverse(count.to_bits()), alphabet.key(word)));
        }
        let mut note = table.columns;
        if let Some(first) = left_out.first() {
            note += &format!("; rows left out as not one word, or counted 0: {}, such as {first:?}", left_out.len());
        }
        let (words, counts): (_, Vec<f64>) = entries.into_iter().unzip();
        List { name, words, counts: has_counts.then_some(counts), note }
    }
}

fn unpacked(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).at(path)?;
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let reader: Box<dyn Read> =
        if is_packed { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut bytes = Vec::new();
    reader.take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut bytes).at(path)?;
    Ok(bytes)
}
