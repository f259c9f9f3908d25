//! Takes another corpus's addresses, documents and links into this one.

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::{AddressId, DocumentId, NewDocument, Settings, State, Store, Writer};
use crate::dedup::Digests;
use crate::document::{Document, Origin};
use crate::error::Result;

/// The columns of an address that mean the same in any corpus, unlike the ids of other rows.
macro_rules! portable {
    () => {
        "state, reason, detail, stamp, visited_at, file, host, status, depth, redirects, incoming, topic, sunk, attempts,
         etag, last_modified, revisit_after"
    };
}
const PORTABLE: usize = 17;

/// What one corpus knows of an address.
struct AddressRecord {
    id: AddressId,
    document: Option<DocumentId>,
    /// From 0 for an address that is only linked to, up to 3 for one that has been dealt with.
    progress: u8,
    visited_at: i64,
    /// The hash of what was read there.
    stamp: i64,
}

impl AddressRecord {
    fn of(store: &Store, url: &str) -> Result<Self> {
        let sql = "SELECT id, document,
                   CASE state WHEN 'linked' THEN depth IS NOT NULL WHEN 'queued' THEN 2 WHEN 'taken' THEN 2 ELSE 3 END,
                   coalesce(visited_at, 0), coalesce(stamp, 0) FROM addresses WHERE url = ?";
        store.row(sql, [url], |row| {
            let (id, document, progress, visited_at, stamp) = row.try_into()?;
            Ok(Self { id, document, progress, visited_at, stamp })
        })
    }

    /// When both corpora know an address, the record that has text is kept, then the more advanced one, then the newer one.
    /// The stamp breaks a tie, so that the order of merging does not matter.
    fn precedence(&self) -> impl Ord {
        (self.document.is_some(), self.progress, self.visited_at, self.stamp)
    }
}

/// What became of one document of the other corpus.
pub enum Taken {
    New,
    /// This corpus had its address, with the same text or with another version.
    Shared {
        is_changed: bool,
    },
}

impl Store {
    /// Visits the addresses in their order of arrival, so that their stored texts are read nearly in sequence.
    pub fn each_url(&self, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        self.each("SELECT url FROM addresses ORDER BY id", [], |row| {
            visit(row.get_ref(0)?.as_str().unwrap_or_default())
        })
    }

    fn copy_of_document(
        &self,
        id: DocumentId,
        settings: &Settings,
    ) -> Result<Result<NewDocument, crate::document::Skip>> {
        let heading = self.declared_heading(id)?;
        let (is_alias, is_web_page) =
            self.row("SELECT is_alias, is_web_page FROM documents WHERE id = ?", [id], |row| row.try_into())?;
        let document = Document {
            title: heading.title,
            date: heading.date,
            fields: self.declared_fields(id)?,
            paragraphs: self.paragraphs(id)?,
            pictures: self.pictures(id)?,
            is_web_page,
            ..Document::default()
        };
        let origin = Origin { url: heading.url, source: heading.source, given_id: heading.given_id };
        Ok(NewDocument::new(origin, &document, &Digests::of(&document.paragraphs), is_alias, settings).0)
    }
}

impl Writer {
    fn known_address(&self, url: &str, host: Option<&str>) -> Result<AddressId> {
        let sql = "INSERT INTO addresses (url, state, host) VALUES (?, 'linked', ?) ON CONFLICT DO UPDATE SET state = state RETURNING id";
        self.row(sql, (url, host), |row| row.get(0))
    }

    /// Takes what `other` knows of `url`, unless this corpus knows better. Returns `None` if `other` has no document there.
    pub fn take_address(&mut self, other: &Store, url: &str, settings: &Settings) -> Result<Option<Taken>> {
        let id = self.known_address(url, None)?;
        let (own, theirs) = (AddressRecord::of(self, url)?, AddressRecord::of(other, url)?);
        let (has_text, is_changed) = (own.document.is_some(), own.stamp != theirs.stamp);
        let taken = theirs.document.map(|_| if has_text { Taken::Shared { is_changed } } else { Taken::New });
        self.take_fields(other, url)?;
        if own.precedence() > theirs.precedence() {
            return Ok(taken);
        }
        if let Some(document) = theirs.document.filter(|_| !has_text || is_changed) {
            self.store(id, &other.copy_of_document(document, settings)?, None)?;
        }
        let read = |row: &rusqlite::Row<'_>| {
            (0..PORTABLE).map(|column| row.get(column)).collect::<rusqlite::Result<Vec<Value>>>()
        };
        let values = other.row(concat!("SELECT ", portable!(), " FROM addresses WHERE id = ?"), [theirs.id], read)?;
        let sql = concat!(
            "UPDATE addresses SET (",
            portable!(),
            ") = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
        );
        self.run(sql, params_from_iter(values.into_iter().chain([id.into()])))?;
        // A document in which nothing can count under this corpus's rules was not stored.
        self.run(
            "UPDATE addresses SET state = ?, reason = 'no-text' WHERE id = ? AND state = 'done' AND document IS NULL",
            (State::Skipped, id),
        )?;
        self.take_links(other, theirs.id, id)?;
        Ok(taken)
    }

    fn take_links(&self, other: &Store, theirs: AddressId, own: AddressId) -> Result<()> {
        let sql = "SELECT r.url, r.host FROM addresses a JOIN addresses r ON r.id = a.referrer WHERE a.id = ?";
        if let Some((url, host)) = other.one(sql, [theirs], |row| <(String, Option<String>)>::try_from(row))? {
            self.run(
                "UPDATE addresses SET referrer = ? WHERE id = ?",
                (self.known_address(&url, host.as_deref())?, own),
            )?;
        }
        self.forget_links(own)?;
        other.each(
            "SELECT url, host, kind, anchor FROM links JOIN addresses ON id = target WHERE page = ?",
            [theirs],
            |row| {
                let (url, host, kind, anchor): (String, Option<String>, u8, String) = row.try_into()?;
                let target = self.known_address(&url, host.as_deref())?;
                self.run("INSERT INTO links VALUES (?, ?, ?, ?)", (own, target, kind, anchor)).map(drop)
            },
        )
    }
}
