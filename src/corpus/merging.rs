//! Takes another corpus's addresses, documents and links into this one.

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::{AddressId, DocumentId, NewDocument, Settings, State, Store, Writer};
use crate::dedup::Digests;
use crate::document::{Document, Origin};
use crate::error::Result;

/// What an address holds that means the same in any corpus.
macro_rules! portable {
    () => {
        "state, reason, detail, stamp, visited_at, file, host, status, depth, redirects, incoming, topic, sunk, attempts,
         etag, last_modified, revisit_after"
    };
}
const PORTABLE: usize = 17;

/// Of two accounts of an address, the greater stands: one with text, or else one that has come further; then the later.
macro_rules! standing {
    () => {
        "SELECT document IS NOT NULL, CASE state WHEN 'linked' THEN depth IS NOT NULL WHEN 'queued' THEN 2 WHEN 'taken' THEN 2 ELSE 3 END,
                coalesce(visited_at, 0), coalesce(stamp, 0), id, document FROM addresses WHERE url = ?"
    };
}
type Standing = (bool, u8, i64, i64, AddressId, Option<DocumentId>);

/// What became of one document of the other corpus.
pub enum Taken {
    New,
    /// This corpus had its address, with the same text or with another version.
    Shared {
        is_changed: bool,
    },
}

impl Store {
    /// In the order of arrival, which is about that of the stored text.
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
        let heading = self.heading(id)?;
        let (is_alias, is_web_page) =
            self.row("SELECT is_alias, is_web_page FROM documents WHERE id = ?", [id], |row| row.try_into())?;
        let document = Document {
            title: heading.title,
            date: heading.date,
            paragraphs: self.paragraphs(id)?,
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

    /// `None` if `other` has no document there.
    pub fn take_address(&mut self, other: &Store, url: &str, settings: &Settings) -> Result<Option<Taken>> {
        let id = self.known_address(url, None)?;
        let standing = |store: &Store| store.row(standing!(), [url], |row| Standing::try_from(row));
        let (own, theirs) = (standing(self)?, standing(other)?);
        let taken = theirs.5.map(|_| if own.0 { Taken::Shared { is_changed: own.3 != theirs.3 } } else { Taken::New });
        if (own.0, own.1, own.2, own.3) > (theirs.0, theirs.1, theirs.2, theirs.3) {
            return Ok(taken);
        }
        if let Some(document) = theirs.5.filter(|_| !own.0 || own.3 != theirs.3) {
            self.store(id, &other.copy_of_document(document, settings)?, None)?;
        }
        let read = |row: &rusqlite::Row<'_>| {
            (0..PORTABLE).map(|column| row.get(column)).collect::<rusqlite::Result<Vec<Value>>>()
        };
        let values = other.row(concat!("SELECT ", portable!(), " FROM addresses WHERE id = ?"), [theirs.4], read)?;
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
        self.take_links(other, theirs.4, id)?;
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
