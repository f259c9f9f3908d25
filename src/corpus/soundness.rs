//! Finds damage to the stored documents that SQLite's own check cannot see, since SQLite keeps no checksums.
//!
//! A document's text has the checksums of its Zstandard frames, and its row has one of its own.

use rusqlite::Row;
use rusqlite::types::ValueRef;
use xxhash_rust::xxh3::Xxh3;

use super::{DocumentId, Store, Writer};
use crate::error::{Failure, Result};

/// The columns of `documents` that a checksum covers, with that checksum after them.
macro_rules! select_covered {
    ($rest:literal) => {
        concat!(
            "SELECT url, source, is_alias, is_web_page, given_id, title, date, lang, checksum, id FROM documents ",
            $rest
        )
    };
}
const COVERED: usize = 8;

pub struct DamagedDocument {
    pub id: DocumentId,
    pub url: String,
}

/// The values are those of the covered columns, in their order, and then the declared fields if there are any.
pub(super) fn checksum<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> i64 {
    let mut hash = Xxh3::new();
    for value in values {
        match value {
            ValueRef::Text(bytes) => {
                [&(bytes.len() as u64 + 1).to_le_bytes(), bytes].iter().for_each(|part| hash.update(part))
            }
            ValueRef::Integer(number) => hash.update(&number.to_le_bytes()),
            ValueRef::Null => hash.update(&[0]),
            // Only damage gives a column another type.
            _ => hash.update(&[1]),
        }
    }
    // Half of it is enough, and takes four bytes of the row.
    (hash.digest() as i32).into()
}

fn checksum_of_row(row: &Row<'_>, fields: Option<&[u8]>) -> i64 {
    checksum((0..COVERED).map(|column| row.get_ref_unwrap(column)).chain(fields.map(ValueRef::Text)))
}

impl Store {
    /// Whether a document's row and its text are as they were stored.
    pub fn is_sound(&self, document: DocumentId) -> Result<bool> {
        let sql = "SELECT CAST(fields AS BLOB) FROM declared_fields WHERE document = ?";
        let fields: Option<Vec<u8>> =
            if self.has_fields() { self.one(sql, [document], |row| row.get(0))? } else { None };
        let matches =
            |row: &Row<'_>| Ok(row.get_ref(COVERED)? == ValueRef::Integer(checksum_of_row(row, fields.as_deref())));
        if self.format >= 2 && self.one(select_covered!("WHERE id = ?"), [document], matches)? != Some(true) {
            return Ok(false);
        }
        match self.blocks(document) {
            Err(Failure::DamagedText { .. }) => Ok(false),
            blocks => Ok(!blocks?.is_empty()),
        }
    }

    /// It reads all stored text. The addresses come from their own table, since a document's row may be what is damaged.
    pub fn damaged_documents(&self) -> Result<Vec<DamagedDocument>> {
        let mut damaged = Vec::new();
        self.each("SELECT document, url FROM addresses WHERE document IS NOT NULL", [], |row| {
            let id = row.get(0)?;
            if !self.is_sound(id)? {
                damaged.push(DamagedDocument { id, url: row.get(1)? });
            }
            Ok(())
        })?;
        Ok(damaged)
    }
}

impl Writer {
    /// Computes the checksum of every document, for the migration from format 1, which had none.
    pub(super) fn set_all_checksums(&self) -> Result<()> {
        let sums = self.all(select_covered!(""), [], |row| {
            Ok((checksum_of_row(row, None), row.get::<_, DocumentId>(COVERED + 1)?))
        })?;
        sums.into_iter().try_for_each(|row| self.run("UPDATE documents SET checksum = ? WHERE id = ?", row).map(drop))
    }
}
