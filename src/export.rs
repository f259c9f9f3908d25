//! The dictionary as a file for other programs.

use std::io::Write;
use std::path::Path;

use polars::prelude::*;

use crate::dictionary::{Entry, Size, TopOptions};
use crate::error::{At, Failure, Result};
use crate::files::write_whole;

const FORMATS: [(&str, Format); 4] =
    [("csv", Format::Csv), ("tsv", Format::Tsv), ("jsonl", Format::Jsonl), ("parquet", Format::Parquet)];

/// What to export, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The entries to write.
    pub top: TopOptions,
    /// `csv`, `tsv`, `jsonl` or `parquet`. By default, the file's extension.
    pub format: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Jsonl,
    Parquet,
}

impl Format {
    pub fn of(path: &Path, named: Option<&str>) -> Result<Self> {
        let name = named.or_else(|| path.extension()?.to_str()).unwrap_or_default();
        let format = FORMATS.iter().find(|format| format.0.eq_ignore_ascii_case(name)).map(|format| format.1);
        format.ok_or_else(|| {
            let known = FORMATS.map(|format| format.0).join(", ");
            Failure::Usage(format!(
                "{}: {name:?} is no export format; give one of {known} as the extension or with --format",
                path.display()
            ))
        })
    }
}

pub fn write(path: &Path, format: Format, size: Size, entries: &[Entry]) -> Result<()> {
    write_whole(path, |out| {
        match format {
            Format::Csv | Format::Tsv => {
                let separator = if format == Format::Csv { b',' } else { b'\t' };
                CsvWriter::new(out)
                    .with_separator(separator)
                    .with_float_scientific(Some(false))
                    .finish(&mut frame(entries)?)?;
            }
            Format::Parquet => {
                let about = vec![
                    ("freqdict.lang".to_owned(), size.lang.to_string()),
                    ("freqdict.words".to_owned(), size.words.to_string()),
                ];
                let about = Some(KeyValueMetadata::from_static(about));
                ParquetWriter::new(out).with_key_value_metadata(about).finish(&mut frame(entries)?)?;
            }
            Format::Jsonl => {
                for entry in entries {
                    serde_json::to_writer(&mut *out, entry)
                        .map_err(Into::into)
                        .and_then(|()| out.write_all(b"\n"))
                        .at(path)?;
                }
            }
        }
        Ok(())
    })
    .map_err(|failure| match failure {
        Failure::Table(error) => Failure::Io { path: path.to_owned(), source: std::io::Error::other(error) },
        other => other,
    })
}

/// Whole numbers are signed, because Spark and R have no unsigned ones.
fn frame(entries: &[Entry]) -> PolarsResult<DataFrame> {
    let whole = |name: &str, value: fn(&Entry) -> u64| {
        Column::new(name.into(), entries.iter().map(|entry| value(entry) as i64).collect::<Vec<_>>())
    };
    let real =
        |name: &str, value: fn(&Entry) -> f64| Column::new(name.into(), entries.iter().map(value).collect::<Vec<_>>());
    // A word begins with a letter, so a spreadsheet takes none for a formula.
    let words = entries.iter().map(|entry| entry.word.as_str());
    DataFrame::new_infer_height(vec![
        whole("rank", |entry| entry.rank),
        StringChunked::from_iter_values("word".into(), words).into_column(),
        whole("count", |entry| entry.count),
        real("per_million", |entry| entry.per_million),
        real("zipf", |entry| entry.zipf),
        real("coverage", |entry| entry.coverage),
        whole("documents", |entry| entry.documents),
        whole("sources", |entry| entry.sources),
        real("balanced", |entry| entry.balanced),
    ])
}
