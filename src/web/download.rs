//! The dictionary as a file, with the ranking's options.

use axum::http::header;

use super::params::RequestParams;
use super::reply::{Outcome, Problem, Reply};
use super::{App, lock, options};

use crate::error::At;
use crate::{ExportOptions, TopOptions};

/// The file is held in memory while it is sent.
const MAX_ROWS: usize = 1_000_000;

/// Each format's name, and its extension and media type.
pub const FORMATS: [(&str, (&str, &str)); 5] = [
    ("csv", ("csv", "text/csv; charset=utf-8")),
    ("excel-csv", ("csv", "text/csv; charset=utf-8")),
    ("xlsx", ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
    ("parquet", ("parquet", "application/vnd.apache.parquet")),
    ("jsonl", ("jsonl", "application/jsonl")),
];

pub fn download(app: &App, params: &RequestParams) -> Outcome {
    let (extension, media_type) = params.choice("format", &FORMATS)?.unwrap_or(FORMATS[0].1);
    let top = TopOptions { limit: params.number("n")?, ..options::top(params)? };
    let (_turn, folder) = (lock(&app.heavy), tempfile::tempdir().at(&std::env::temp_dir())?);
    let corpus = app.corpus.get()?;
    let at_most = TopOptions { limit: Some(top.limit.unwrap_or(usize::MAX).min(MAX_ROWS + 1)), ..top.clone() };
    let ranking = corpus.ranking(&at_most, 0..0)?;
    if ranking.total > MAX_ROWS {
        return Err(Problem::bad(format!(
            "a download has at most {MAX_ROWS} rows; set a least count, or the most entries"
        )));
    }
    let name = format!("freqdict-{}-{}.{extension}", ranking.lang, ranking.unit.name());
    let path = folder.path().join(&name);
    corpus.export(&path, &ExportOptions { top, format: params.owned("format"), ..ExportOptions::default() })?;
    let disposition = format!("attachment; filename=\"{name}\"");
    Ok(Reply::new(media_type, std::fs::read(&path).at(&path)?).with(header::CONTENT_DISPOSITION, &disposition))
}
