//! The one writer of a corpus: its lock and its transactions.

use std::fs::{self, File, TryLockError};
use std::ops::Deref;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::OpenFlags;

use super::key_runs::KeyRuns;
use super::ledger::Pending;
use super::{APPLICATION_ID, DATABASE, FORMAT, RULES, Store, since_1970};
use crate::error::{At, Failure, Result};

pub struct Writer {
    pub(super) store: Store,
    pub(super) change: i64,
    pub(super) pending: Pending,
    pub(super) key_runs: KeyRuns,
    /// The system releases it when the process dies. Declared last, so it is dropped last.
    _lock: File,
}

impl Deref for Writer {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Writer {
    /// Opens the corpus in `dir`, or makes one. Waits up to `patience` for another writer.
    pub fn open(dir: &Path, patience: Duration) -> Result<Self> {
        fs::create_dir_all(dir).at(dir)?;
        let lock = lock(dir, patience)?;
        let store = Store::connect(
            dir,
            &dir.join(DATABASE),
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        )?;
        let format = store.format()?;
        store.db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;
             PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 64000; BEGIN IMMEDIATE",
        )?;
        let mut writer =
            Self { store, change: 0, pending: Pending::default(), key_runs: KeyRuns::default(), _lock: lock };
        if format.is_none() {
            writer.db.execute_batch(include_str!("schema.sql"))?;
            writer.db.pragma_update(None, "application_id", APPLICATION_ID)?;
            writer.start_epoch()?;
        }
        if format < Some(2) {
            writer.db.execute_batch(include_str!("format-2.sql"))?;
            writer.set_all_checksums()?;
        }
        if format < Some(3) {
            writer.db.execute_batch(include_str!("format-3.sql"))?;
            writer.db.pragma_update(None, "user_version", FORMAT)?;
        }
        writer.key_runs = KeyRuns::open(&writer.store)?;
        let version = writer.version()?;
        writer.change = version.change;
        if version.rules != RULES {
            writer.derive_again()?;
        }
        writer.commit()?;
        Ok(writer)
    }

    /// Makes all that was written visible and safe from a crash, and begins the next transaction. It is safe from a
    /// power cut once the log is [settled](Store::settle_log).
    pub fn commit(&mut self) -> Result<()> {
        self.settle()?;
        self.key_runs.flush(&self.store)?;
        if self.version()?.change != self.change {
            self.set_meta("change", self.change)?;
        }
        Ok(self.db.execute_batch("COMMIT; BEGIN IMMEDIATE")?)
    }

    /// Forgets every document, address and setting.
    pub fn clear(&mut self) -> Result<()> {
        let tables = "meta addresses links documents blocks fingerprints claims repeats declared_fields given_fields listed_dates pictures";
        for table in tables.split(' ') {
            self.db.execute(&format!("DELETE FROM {table}"), [])?;
        }
        self.key_runs.clear(&self.store)?;
        self.start_epoch()
    }

    /// Disowns the present index and cached dictionaries.
    pub(super) fn start_epoch(&mut self) -> Result<()> {
        self.set_meta("epoch", since_1970().as_nanos() as i64)?;
        self.set_meta("rules", RULES)
    }

    pub(super) fn next_change(&mut self) -> i64 {
        self.change += 1;
        self.change
    }
}

pub(super) fn lock(dir: &Path, patience: Duration) -> Result<File> {
    let path = dir.join("corpus.lock");
    let file = File::options().create(true).append(true).open(&path).at(&path)?;
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error).at(&path),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Err(Failure::Busy(dir.to_owned())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(50)),
        }
    }
}
