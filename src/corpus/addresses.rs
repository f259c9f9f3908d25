//! What became of each address: the document that it gave, or why it gave none.

use std::time::Duration;

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};

use super::{AddressId, DocumentId, NewDocument, SqlReason, Store, Writer, now};
use crate::document::{Reason, Skip};
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Known from a link, and not to be visited.
    Linked,
    Queued,
    /// Being fetched or read. After a crash it is queued again.
    Taken,
    Done,
    Skipped,
    Failed,
}

const STATES: [(State, &str); 6] = [
    (State::Linked, "linked"),
    (State::Queued, "queued"),
    (State::Taken, "taken"),
    (State::Done, "done"),
    (State::Skipped, "skipped"),
    (State::Failed, "failed"),
];

impl ToSql for State {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        STATES[*self as usize].1.to_sql(to)
    }
}

impl FromSql for State {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        STATES.iter().find(|state| state.1 == name).map(|state| state.0).ok_or(FromSqlError::InvalidType)
    }
}

/// Which documents to take out. A document must meet every condition that is set.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Removal {
    /// Removes only the documents of this source.
    pub source: Option<String>,
    /// Removes only the documents whose address begins with this.
    pub url_prefix: Option<String>,
    /// Removes only the documents that were last read at least this long ago.
    pub older_than: Option<Duration>,
    /// Removes only the documents that meet these conditions on their fields, as in [`Corpus::subcorpus`](crate::Corpus::subcorpus).
    pub conditions: Vec<String>,
}

/// An address whose text came from a file on disk.
pub struct FileAddress {
    pub address: AddressId,
    pub url: String,
    /// The address of that file, which is its own unless it is one of many.
    pub file: String,
    pub document: Option<DocumentId>,
}

impl Store {
    /// The addresses from those files in a folder that are `wanted`, less the removed ones. `folder` ends in a slash.
    pub fn filed_under(&self, folder: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<FileAddress>> {
        // No character of an address sorts after `~`.
        let sql = "SELECT id, url, url, document, reason FROM addresses WHERE url > ?1 AND url < ?1 || char(127) AND file IS NULL
                   UNION ALL SELECT id, url, file, document, reason FROM addresses WHERE file > ?1 AND file < ?1 || char(127)";
        let (mut found, mut last_file, mut is_wanted) = (Vec::new(), String::new(), false);
        self.each(sql, [folder], |row| {
            let file: String = row.get(2)?;
            if file != last_file {
                is_wanted = wanted(&file);
                last_file.clone_from(&file);
            }
            if is_wanted && super::reason_at(row, 4)? != Some(Reason::Removed) {
                found.push(FileAddress { address: row.get(0)?, url: row.get(1)?, file, document: row.get(3)? });
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub fn was_removed(&self, address: AddressId) -> Result<bool> {
        self.row("SELECT reason IS ? FROM addresses WHERE id = ?", (SqlReason(Reason::Removed), address), |row| {
            row.get(0)
        })
    }

    /// The documents that meet a removal's conditions, by their addresses, in corpus order.
    pub fn removable(&self, removal: &Removal) -> Result<Vec<(AddressId, String)>> {
        // Each table is scanned once in its own order, which is many times as quick as looking every document up.
        let sql = "SELECT a.id, a.url, d.id FROM addresses a CROSS JOIN documents d ON d.id = a.document
                   WHERE (?1 IS NULL OR a.document IN (SELECT id FROM documents WHERE source = ?1))
                     AND coalesce(substr(a.url, 1, length(?2)) = ?2, 1) AND coalesce(a.visited_at <= ?3, 1)
                   ORDER BY d.source, d.is_alias, d.url";
        let before = removal.older_than.map(super::ago);
        let chosen = (!removal.conditions.is_empty()).then(|| self.select(&removal.conditions, "where")).transpose()?;
        let found: Vec<(_, _, DocumentId)> =
            self.all(sql, (&removal.source, &removal.url_prefix, before), |row| row.try_into())?;
        let kept =
            found.into_iter().filter(|(.., document)| chosen.as_ref().is_none_or(|chosen| chosen.contains(document)));
        Ok(kept.map(|(address, url, _)| (address, url)).collect())
    }

    /// Whether a local address was last read with this stamp, and what was stored of it is still sound.
    pub fn is_unchanged(&self, url: &str, stamp: i64) -> Result<bool> {
        match self.one("SELECT document FROM addresses WHERE url = ? AND stamp = ?", (url, stamp), |row| row.get(0))? {
            Some(Some(document)) => self.is_sound(document),
            found => Ok(found.is_some()),
        }
    }

    /// The addresses of the rows that a file had, less those that it `still_has`.
    pub fn lost_rows(&self, file: &str, still_has: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut lost = Vec::new();
        self.each("SELECT url FROM addresses WHERE file = ?1 OR url = ?1", [file], |row| {
            lost.extend(Some(row.get::<_, String>(0)?).filter(|url| !still_has(url)));
            Ok(())
        })?;
        Ok(lost)
    }

    pub(super) fn document_at(&self, address: AddressId) -> Result<Option<DocumentId>> {
        self.row("SELECT document FROM addresses WHERE id = ?", [address], |row| row.get(0))
    }
}

impl Writer {
    /// The address of a file, or of a row in `file`.
    pub fn local_address(&self, url: &str, file: Option<&str>) -> Result<AddressId> {
        if self.run("INSERT OR IGNORE INTO addresses (url, state, file) VALUES (?, 'taken', ?)", (url, file))? == 1 {
            return Ok(self.db.last_insert_rowid());
        }
        self.row("UPDATE addresses SET file = ?2, host = NULL WHERE url = ?1 RETURNING id", (url, file), |row| {
            row.get(0)
        })
    }

    /// Stores what was read at an address, in place of what it held. Returns the words that count.
    pub fn store(&mut self, address: AddressId, read: &Result<NewDocument, Skip>, stamp: Option<i64>) -> Result<u64> {
        if let Some(old) = self.document_at(address)? {
            self.retire(old, read.is_ok())?;
        }
        let (document, words) = match read {
            Ok(new) => self.add_document(new).map(|(id, words)| (Some(id), words))?,
            Err(_) => (None, 0),
        };
        let skip = read.as_ref().err();
        let state = if skip.is_some() { State::Skipped } else { State::Done };
        let sql = "UPDATE addresses SET state = ?, reason = ?, detail = ?, document = ?, stamp = ?, visited_at = ? WHERE id = ?";
        let (reason, detail) = (skip.map(|skip| SqlReason(skip.reason)), skip.and_then(|skip| skip.detail.as_ref()));
        self.run(sql, (state, reason, detail, document, stamp, now(), address))?;
        Ok(words)
    }

    /// Notes why an address was not read this time. A document that it gave earlier stays.
    pub fn pass_over(&self, address: AddressId, state: State, skip: &Skip) -> Result<()> {
        let sql =
            "UPDATE addresses SET state = iif(document IS NULL, ?1, 'done'), reason = iif(document IS NULL, ?2, NULL),
                   detail = iif(document IS NULL, ?3, 'kept, though the last visit ended in ' || ?2),
                   stamp = iif(document IS NULL, NULL, stamp) WHERE id = ?4";
        self.run(sql, (state, SqlReason(skip.reason), &skip.detail, address)).map(drop)
    }

    /// Forgets a row that its file no longer has, unless another file has taken its address.
    pub fn forget_row(&mut self, url: &str, file: &str) -> Result<()> {
        let sql = "DELETE FROM addresses WHERE url = ?1 AND ?2 IN (file, url) RETURNING id, document";
        let Some((address, document)) =
            self.one(sql, (url, file), |row| <(AddressId, Option<DocumentId>)>::try_from(row))?
        else {
            return Ok(());
        };
        // Crawled pages may link to it.
        if url.starts_with("http") {
            self.run("INSERT INTO addresses (id, url, state) VALUES (?, ?, 'linked')", (address, url))?;
        }
        document.map_or(Ok(()), |document| self.retire(document, false))
    }

    /// Returns how many documents were taken out.
    pub fn remove(&mut self, removal: &Removal) -> Result<u64> {
        let removable = self.removable(removal)?;
        // Last first, so that no key passes from one doomed owner to the next.
        removable.iter().rev().try_for_each(|(address, _)| self.take_out(*address))?;
        Ok(removable.len() as u64)
    }

    pub fn take_out(&mut self, address: AddressId) -> Result<()> {
        self.store(address, &Err(Reason::Removed.into()), None)?;
        self.forget_links(address).map(drop)
    }
}
