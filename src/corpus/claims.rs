//! Who owns each key: of the documents that hold it, the first in corpus order.

use foldhash::HashMap;

use super::{DocumentId, Store};
use crate::dedup::Shared;
use crate::error::Result;

/// What happened to a key that has, or had, several holders.
pub struct Shift {
    pub holders: u32,
    /// The other document that lost or gained the key.
    pub moved: Option<DocumentId>,
}

/// A document's place in corpus order.
pub type Rank = (String, bool, String);

impl Store {
    pub(super) fn rank(&self, document: DocumentId) -> Result<Rank> {
        self.row("SELECT source, is_alias, url FROM documents WHERE id = ?", [document], |row| row.try_into())
    }

    /// Returns the keys that have other holders too.
    pub(super) fn claim(&self, keys: &[i64], document: DocumentId) -> Result<Vec<(i64, Shift)>> {
        let mut insert = self.db.prepare_cached("INSERT OR IGNORE INTO claims VALUES (?, ?, 1)")?;
        // For each rival met so far, whether this document comes after it.
        let (mut follows, mut shifts) = (HashMap::default(), Vec::new());
        for &key in keys {
            if insert.execute((key, document))? == 1 {
                continue;
            }
            let (owner, holders) = self.owner(key)?;
            let loses = match follows.get(&owner) {
                Some(&known) => known,
                None => *follows.entry(owner).or_insert(self.rank(document)? > self.rank(owner)?),
            };
            let (winner, loser) = if loses { (owner, document) } else { (document, owner) };
            self.set_owner(key, winner, holders + 1)?;
            self.run("INSERT INTO repeats VALUES (?, ?)", (key, loser))?;
            shifts.push((key, Shift { holders: holders + 1, moved: (!loses).then_some(owner) }));
        }
        Ok(shifts)
    }

    /// `None` if the document was the key's only holder.
    pub(super) fn release(&self, key: i64, document: DocumentId) -> Result<Option<Shift>> {
        let (owner, holders) = self.owner(key)?;
        if holders == 1 {
            self.run("DELETE FROM claims WHERE key = ?", [key])?;
            return Ok(None);
        }
        let heir = "SELECT id FROM repeats JOIN documents ON id = document WHERE key = ? ORDER BY source, is_alias, url LIMIT 1";
        let heir = if owner == document { Some(self.row(heir, [key], |row| row.get(0))?) } else { None };
        self.set_owner(key, heir.unwrap_or(owner), holders - 1)?;
        self.run("DELETE FROM repeats WHERE key = ? AND document = ?", (key, heir.unwrap_or(document)))?;
        Ok(Some(Shift { holders: holders - 1, moved: heir }))
    }

    /// The owner, and the number of holders.
    pub(super) fn owner(&self, key: i64) -> Result<(DocumentId, u32)> {
        self.row("SELECT owner, holders FROM claims WHERE key = ?", [key], |row| row.try_into())
    }

    fn set_owner(&self, key: i64, owner: DocumentId, holders: u32) -> Result<()> {
        self.run("UPDATE claims SET owner = ?, holders = ? WHERE key = ?", (owner, holders, key)).map(drop)
    }

    pub(super) fn holders(&self, key: i64) -> Result<Vec<DocumentId>> {
        let sql = "SELECT owner FROM claims WHERE key = ?1 UNION ALL SELECT document FROM repeats WHERE key = ?1";
        self.all(sql, [key], |row| row.get(0))
    }

    /// The keys that the document holds and another owns, with that owner.
    pub(super) fn lost_keys(&self, document: DocumentId) -> Result<Vec<(i64, DocumentId, Shared)>> {
        let sql = "SELECT key, owner, holders FROM repeats JOIN claims USING (key) WHERE document = ?";
        self.all(sql, [document], |row| {
            Ok((row.get(0)?, row.get(1)?, Shared { is_owner: false, holders: row.get(2)? }))
        })
    }
}
