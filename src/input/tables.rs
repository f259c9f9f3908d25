//! JSON Lines and CSV: a document in each row.

use std::io::{BufRead, Read};

use csv::{ByteRecord, ReaderBuilder};
use serde_json::{Map, Value};

use super::rows::FIELDS;
use super::walk::{Place, Step, Walk, peek};
use crate::document::{Reason, Skip};
use crate::extract::{MAX_TEXT_BYTES, too_large};

/// Put after the last row. Only a quotation that is never closed takes it in.
const END: &[u8] = b"\n\x03";

fn not_utf8() -> Skip {
    Reason::BadRow.because("it is not UTF-8; name its encoding with --encoding")
}

impl Walk<'_> {
    pub fn json_lines(&mut self, place: &Place, text: &mut dyn BufRead) -> Step {
        let (mut line, mut has_rows) = (Vec::new(), false);
        for number in 1.. {
            line.clear();
            if !read_line(text, &mut line)? {
                break;
            } else if line.len() <= MAX_TEXT_BYTES && line.trim_ascii().is_empty() {
                continue;
            }
            has_rows = true;
            let (text, fields) =
                object(&line).map_or_else(|skip| (Err(skip), Default::default()), |row| self.json_fields(row));
            self.record(place, number, text, fields)?;
        }
        if has_rows { Ok(()) } else { Err(Reason::Empty.into()) }
    }

    fn json_fields(&self, mut row: Map<String, Value>) -> (Result<String, Skip>, [Option<String>; 5]) {
        let text = match row.remove(self.text_field()) {
            Some(Value::String(text)) => Ok(text),
            Some(_) => Err(Reason::BadRow.because(format_args!("its {:?} is not a string", self.text_field()))),
            None => Err(self.lacks_text(row.keys().map(String::as_str))),
        };
        let field = |name: &str| match row.remove(name)? {
            Value::String(value) => Some(value),
            Value::Number(value) => Some(value.to_string()),
            _ => None,
        };
        (text, FIELDS.map(field))
    }

    /// The header names the columns, in any case. Its separator is the one that makes the text a column.
    pub fn csv(&mut self, place: &Place, text: &mut dyn BufRead) -> Step {
        let is_called =
            |cell: &[u8], name: &str| String::from_utf8_lossy(cell).trim().to_lowercase() == name.to_lowercase();
        let (sample, text) = peek(text, 1 << 16);
        let has_text = |header: &ByteRecord| header.iter().any(|cell| is_called(cell, self.text_field()));
        let headers = [b',', b';', b'\t', b'|'].map(|separator| {
            let rows = Vec::from_iter(csv_reader(&sample[..], separator).into_byte_records().flatten().take(20));
            (separator, header(&rows, has_text).cloned().unwrap_or_default())
        });
        let (separator, header) =
            headers.iter().rev().max_by_key(|(_, header)| (has_text(header), header.len())).unwrap_or(&headers[0]);
        let column = |name: &str| header.iter().position(|cell| is_called(cell, name));
        let text_column =
            column(self.text_field()).ok_or_else(|| self.lacks_text(header.iter().flat_map(str::from_utf8)))?;
        let columns = FIELDS.map(column);
        // With one column, nothing separates.
        let separator = if header.len() == 1 { 0x1f } else { *separator };
        let (mut reader, mut row) = (csv_reader(text.chain(END).take(0), separator), ByteRecord::new());
        let mut number = 0;
        loop {
            reader.get_mut().set_limit(MAX_TEXT_BYTES as u64);
            reader.read_byte_record(&mut row).map_err(|error| match error.kind() {
                csv::ErrorKind::Io(error) => Skip::from(error),
                _ => Reason::Damaged.because(error),
            })?;
            match row.as_slice() {
                _ if reader.get_ref().limit() == 0 => return Err(too_large(MAX_TEXT_BYTES).into()),
                [3] if number > 1 => return Ok(()),
                [3] => return Err(Reason::Empty.into()),
                all if all.ends_with(END) || reader.is_done() => {
                    return Err(Reason::Damaged
                        .because(format_args!("a quotation mark in row {} is never closed", number + 1))
                        .into());
                }
                _ if number == 0 => number += u64::from(row == *header),
                all => {
                    number += 1;
                    let cell = |column: usize| Some(str::from_utf8(row.get(column)?).ok()?.to_owned());
                    let text = match row.iter().skip(header.len()).all(<[u8]>::is_empty) && row.len() > text_column {
                        true => cell(text_column).ok_or_else(not_utf8),
                        false => Err(Reason::BadRow.because(format_args!(
                            "it has {} cells, and the header {}",
                            row.len(),
                            header.len()
                        ))),
                    };
                    let is_sound = text.is_ok();
                    if !all.trim_ascii().is_empty() {
                        self.record(
                            place,
                            number,
                            text,
                            columns.map(|column| column.and_then(cell).filter(|_| is_sound)),
                        )?;
                    }
                }
            }
        }
    }
}

/// A line ends in LF, CR or CR LF. Of one that is over the limit, only the start is kept. Returns false after the last.
fn read_line(text: &mut dyn BufRead, line: &mut Vec<u8>) -> std::io::Result<bool> {
    loop {
        let buffer = text.fill_buf()?;
        let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
        let (end, is_last) = (buffer.get(length).copied(), buffer.is_empty());
        if line.len() <= MAX_TEXT_BYTES {
            line.extend(&buffer[..length]);
        }
        text.consume(length + usize::from(end.is_some()));
        if end == Some(b'\r') && text.fill_buf()?.starts_with(b"\n") {
            text.consume(1);
        }
        if end.is_some() || is_last {
            return Ok(!is_last || !line.is_empty());
        }
    }
}

fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// Before it there may be rows with fewer cells filled, such as a title or Excel's `sep=;`.
fn header(rows: &[ByteRecord], has_text: impl Fn(&ByteRecord) -> bool) -> Option<&ByteRecord> {
    let filled = |row: &ByteRecord| row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count();
    let mut rows = rows.iter().filter(|row| filled(row) > 0 && !row.as_slice().starts_with(b"sep="));
    let first = rows.clone().next()?;
    rows.find(|row| has_text(row) || filled(row) > 2)
        .filter(|row| has_text(row) && filled(row) > filled(first))
        .or(Some(first))
}

fn object(line: &[u8]) -> Result<Map<String, Value>, Skip> {
    if line.len() > MAX_TEXT_BYTES {
        return Err(too_large(MAX_TEXT_BYTES));
    }
    let line = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(line).ok_or_else(not_utf8)?;
    // Files that were joined keep their byte order marks, and rows cut from an array their commas.
    serde_json::from_str(line.trim_start_matches('\u{feff}').trim_end().trim_end_matches(',')).map_err(|error| {
        match error.classify() {
            serde_json::error::Category::Data => Reason::BadRow.because("it is not a JSON object"),
            _ => Reason::BadRow.because(format_args!("bad JSON at column {}", error.column())),
        }
    })
}
