//! A copy of the store as it stands at one instant.
//!
//! Copying the file is not enough: during a build, and after a crash, the latest work is only in SQLite's log.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::OpenFlags;
use rusqlite::backup::{Backup, StepResult};

use super::{CACHE, DATABASE, INDEX, Store, writer};
use crate::error::{At, Failure, Result};

/// The key under which a copy notes whose it is, and where it stood when it was made.
const MARK: &str = "backup";

impl Store {
    /// It replaces an earlier backup of this corpus that nobody has changed, and no other corpus.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        let origin = fs::canonicalize(&self.dir).at(&self.dir)?;
        let mark = |copy: &Self| Ok::<_, Failure>(format!("{} at change {}", origin.display(), copy.version()?.change));
        fs::create_dir_all(folder).at(folder)?;
        let is_elsewhere = fs::canonicalize(folder).at(folder)? != origin;
        let may_write = match Self::open(folder) {
            Err(Failure::NoCorpus(_)) => true,
            earlier => earlier.and_then(|earlier| Ok(is_elsewhere && earlier.meta(MARK)? == Some(mark(&earlier)?)))?,
        };
        if !may_write {
            let folder = folder.display();
            return Err(Failure::Usage(
                format!("{folder} holds a corpus that a backup would overwrite; name another folder").into(),
            ));
        }
        let _lock = writer::lock(folder, Duration::ZERO)?;
        for derived in [INDEX, CACHE].map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
            fs::remove_dir_all(derived).at(derived)?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let mut copy = Self::connect(folder, &folder.join(DATABASE), flags)?;
        // One step is one transaction on each side. In several, every commit of a build would start it again.
        if Backup::new(&self.db, &mut copy.db)?.step(-1)? != StepResult::Done {
            return Err(Failure::Busy(folder.to_owned()));
        }
        // A build that went on from the copy would cut the original's WARC file back to this length.
        copy.run("DELETE FROM meta WHERE key = 'warc_length'", [])?;
        copy.set_meta(MARK, mark(&copy)?)
    }
}
