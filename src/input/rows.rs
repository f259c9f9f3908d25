//! JSON Lines: a document on each line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::HashSet;
use serde_json::{Map, Value};
use url::Url;

use super::{Content, Found, Item, Walk, url_hash};
use crate::corpus::Reading;
use crate::document::{Body, Origin, Reason, Skip, site_of};
use crate::extract::{MAX_TEXT_BYTES, too_large};
use crate::text::clean;

impl Walk<'_> {
    pub(super) fn rows(&mut self, path: &Path, file: &Origin) -> ControlFlow<()> {
        let mut rows = HashSet::default();
        let problem = match self.each_row(path, file, &mut rows) {
            Ok(ControlFlow::Break(())) => return ControlFlow::Break(()),
            Ok(ControlFlow::Continue(0)) => Some(Reason::Empty.into()),
            Ok(ControlFlow::Continue(_)) => None,
            Err(error) => Some(Reason::Unreadable.because(error)),
        };
        // The rows of a file that cannot be read just now are not given up.
        let is_whole = problem.as_ref().is_none_or(|skip: &Skip| skip.reason == Reason::Empty);
        if let Some(skip) = problem {
            rows.insert(url_hash(&file.url));
            (self.visit)(Found::Item(Item { origin: file.clone(), file: Some(file.url.clone()), content: Err(skip) }))?;
        }
        if is_whole {
            (self.visit)(Found::EndOfRows { file: file.url.clone(), rows })
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Returns the number of rows.
    fn each_row(&mut self, path: &Path, file: &Origin, rows: &mut HashSet<u64>) -> io::Result<ControlFlow<(), u64>> {
        let encoding = self.reading.encoding.as_deref().and_then(|label| Encoding::for_label(label.as_bytes()));
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoder = decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let mut reader = BufReader::with_capacity(1 << 16, decoder.build(File::open(path)?));
        let (mut line, mut count) = (Vec::new(), 0);
        for number in 1u64.. {
            line.clear();
            if reader.by_ref().take(MAX_TEXT_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if line.trim_ascii().is_empty() {
                continue;
            }
            count += 1;
            let own_url = format!("{}#{number}", file.url);
            let mut origin = Origin { url: own_url.clone(), ..file.clone() };
            let body = if line.len() <= MAX_TEXT_BYTES {
                parse(&line, self.reading, &mut origin)
            } else {
                if !line.ends_with(b"\n") {
                    reader.skip_until(b'\n')?;
                }
                Err(too_large(MAX_TEXT_BYTES))
            };
            let passes = !self.filters.excludes(&origin.url)
                && (self.filters.passes(&origin.url) || self.filters.passes(&file.url));
            // Several rows may name one page, and none of them may be lost.
            if origin.url != own_url && !self.seen.insert(url_hash(&origin.url)) {
                origin.url = own_url;
            }
            rows.insert(url_hash(&origin.url));
            let item = Item { origin, file: Some(file.url.clone()), content: body.map(Content::Row) };
            if passes && (self.visit)(Found::Item(item)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(count))
    }
}

/// Reads the row's body, and puts into `origin` what the row says of itself.
fn parse(line: &[u8], reading: &Reading, origin: &mut Origin) -> Result<Body, Skip> {
    let line = str::from_utf8(line)
        .map_err(|_| Reason::BadRow.because("it is not UTF-8; name its encoding with --encoding"))?;
    // Files that were joined keep their byte order marks, and rows cut from an array their commas.
    let row = serde_json::from_str(line.trim_start_matches('\u{feff}').trim_end().trim_end_matches(','));
    let mut row: Map<String, Value> = row.map_err(|error| match error.classify() {
        serde_json::error::Category::Data => Reason::BadRow.because("it is not a JSON object"),
        _ => Reason::BadRow.because(format_args!("bad JSON at column {}", error.column())),
    })?;
    let field = reading.text_field.as_deref().unwrap_or("text");
    let text = match row.remove(field) {
        Some(Value::String(text)) => Ok(text),
        Some(_) => Err(Reason::BadRow.because(format_args!("its {field:?} is not a string"))),
        None => {
            let names: Vec<&str> = row.keys().take(8).map(String::as_str).collect();
            Err(Reason::BadRow
                .because(format_args!("it has no {field:?}, only {}; see --text-field", names.join(", "))))
        }
    };
    let mut take = |name: &str| match row.remove(name)? {
        Value::String(value) => Some(value).filter(|value| !value.trim().is_empty()),
        Value::Number(value) => Some(value.to_string()),
        _ => None,
    };
    origin.given_id = take("id");
    let url = take("url").map(|url| url.trim().to_owned());
    let site = url.as_deref().and_then(|url| site_of(&Url::parse(url).ok()?).map(str::to_owned));
    if let Some(source) = take("source").map(|source| clean(&source)).or(site).filter(|_| reading.source.is_none()) {
        origin.source = source;
    }
    if let Some(url) = url {
        origin.url = url;
    }
    Ok(Body::Row { text: text?, title: take("title"), date: take("date") })
}
