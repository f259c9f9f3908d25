//! The one file of the index that changes. Replacing it is a commit.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::corpus::Version;
use crate::error::Result;
use crate::files::write_derived;

/// Raise it with any change to what the index's files hold. Each corpus then makes its index again.
const LAYOUT: u64 = 1;
pub const NAME: &str = "manifest";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub epoch: i64,
    /// The store's last change that the index holds.
    pub change: i64,
    pub segments: Vec<Listed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Listed {
    /// Random. It names the file, and seeds its checksums.
    pub id: u64,
    /// Where each [`Section`](super::segment::Section) starts, and where the last ends.
    pub borders: Vec<usize>,
    pub symbols: u32,
    pub languages: Vec<String>,
    /// The numbers of the documents that have been removed, or indexed again elsewhere.
    pub gone: Vec<u32>,
}

impl Listed {
    pub fn path(&self, dir: &Path) -> PathBuf {
        dir.join(format!("{:016x}.segment", self.id))
    }
}

/// Segments hold numbers in the machine's own byte order.
fn checksum(json: &str) -> String {
    format!("{:016x}", xxh3_64_with_seed(json.as_bytes(), 2 * LAYOUT + u64::from(cfg!(target_endian = "big"))))
}

impl Manifest {
    /// With a name for this very state. `None` if it is missing, damaged or of another layout.
    pub fn read(dir: &Path) -> Option<(Self, String)> {
        let file = std::fs::read_to_string(dir.join(NAME)).ok()?;
        let (sum, json) = file.split_once('\n').filter(|(sum, json)| *sum == checksum(json))?;
        Some((serde_json::from_str(json).ok()?, sum.to_owned()))
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        let json = serde_json::json!(self).to_string();
        write_derived(&dir.join(NAME), [format!("{}\n{json}", checksum(&json)).as_bytes()])
    }

    /// Whether the store's changes lead on from here.
    pub fn fits(&self, store: Version) -> bool {
        self.epoch == store.epoch && (store.purged..=store.change).contains(&self.change)
    }
}
