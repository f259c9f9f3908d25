//! What became of each address: the document that it gave, or why it gave none.

use std::time::Duration;

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};

use super::{AddressId, DocumentId, Named, NewDocument, Store, Writer, now};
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
    /// Those of this source.
    pub source: Option<String>,
    /// Those whose address begins so.
    pub url_prefix: Option<String>,
    /// Those last read at least this long ago.
    pub older_than: Option<Duration>,
}

impl Store {
    /// The stamp of what was last read at a local address.
    pub fn stamp_at(&self, url: &str) -> Result<Option<i64>> {
        Ok(self.one("SELECT stamp FROM addresses WHERE url = ?", [url], |row| row.get(0))?.flatten())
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

    fn document_at(&self, address: AddressId) -> Result<Option<DocumentId>> {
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
        let (reason, detail) = (skip.map(|skip| Named(skip.reason)), skip.and_then(|skip| skip.detail.as_ref()));
        self.run(sql, (state, reason, detail, document, stamp, now(), address))?;
        Ok(words)
    }

    /// Notes why an address was not read this time. A document that it gave earlier stays.
    pub fn pass_over(&self, address: AddressId, state: State, skip: &Skip) -> Result<()> {
        let sql =
            "UPDATE addresses SET state = iif(document IS NULL, ?1, 'done'), reason = iif(document IS NULL, ?2, NULL),
                   detail = iif(document IS NULL, ?3, 'kept, though the last visit ended in ' || ?2),
                   stamp = iif(document IS NULL, NULL, stamp) WHERE id = ?4";
        self.run(sql, (state, Named(skip.reason), &skip.detail, address)).map(drop)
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
        // Last first, so that no key passes from one doomed owner to the next.
        let sql = "SELECT a.id FROM addresses a JOIN documents d ON d.id = a.document
                   WHERE coalesce(d.source = ?1, 1) AND coalesce(substr(a.url, 1, length(?2)) = ?2, 1)
                     AND coalesce(a.visited_at <= ?3, 1) ORDER BY d.source DESC, d.is_alias DESC, d.url DESC";
        let before = removal.older_than.map(super::ago);
        let addresses: Vec<AddressId> =
            self.all(sql, (&removal.source, &removal.url_prefix, before), |row| row.get(0))?;
        for &address in &addresses {
            self.store(address, &Err(Reason::Removed.into()), None)?;
            self.forget_links(address)?;
        }
        Ok(addresses.len() as u64)
    }
}
