//! A file that ends in a checksum for each of its pages. No byte is read before its page is verified.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{Failure, Result};

const PAGE: usize = 4096;
/// What a scan of the file may keep in the memory of the process.
const KEPT_BYTES: usize = 4 << 20;

pub struct Sealed {
    path: PathBuf,
    map: Mmap,
    seed: u64,
    length: usize,
    verified: Vec<AtomicBool>,
    scanned: AtomicUsize,
}

fn checksum(page: &[u8], seed: u64) -> [u8; 4] {
    (xxh3_64_with_seed(page, seed) as u32).to_le_bytes()
}

pub fn seal(bytes: &[u8], seed: u64) -> Vec<u8> {
    bytes.chunks(PAGE).flat_map(|page| checksum(page, seed)).collect()
}

impl Sealed {
    /// `length` is that of the bytes that were sealed.
    pub fn open(path: &Path, seed: u64, length: usize) -> Result<Self> {
        // SAFETY: freqdict never changes the file once it has its name.
        let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let map = map.map_err(|error| Failure::Index(format!("{}: {error}", path.display())))?;
        if map.len() != length + 4 * length.div_ceil(PAGE) {
            return Err(Failure::Index(format!("{} has the wrong size", path.display())));
        }
        let verified = (0..length.div_ceil(PAGE)).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { path: path.to_owned(), map, seed, length, verified, scanned: AtomicUsize::new(0) })
    }

    pub fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        let (bytes, sums) = self.map.split_at(self.length);
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if !self.verified[page].load(Ordering::Relaxed) {
                if checksum(&bytes[page * PAGE..bytes.len().min((page + 1) * PAGE)], self.seed) != sums[4 * page..][..4]
                {
                    return Err(Failure::Index(format!("{} has a wrong checksum", self.path.display())));
                }
                self.verified[page].store(true, Ordering::Relaxed);
            }
        }
        Ok(&bytes[range])
    }

    /// For a reader that goes on through much of the file.
    pub fn scan(&self, range: Range<usize>) -> Result<&[u8]> {
        if self.scanned.fetch_add(range.len(), Ordering::Relaxed) > KEPT_BYTES {
            self.scanned.store(0, Ordering::Relaxed);
            #[cfg(unix)]
            // SAFETY: the map is shared and read-only, so its pages come back from the file as they were.
            let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
        self.read(range)
    }

    pub fn verify(&self) -> Result<()> {
        (0..self.length)
            .step_by(KEPT_BYTES)
            .try_for_each(|start| self.scan(start..self.length.min(start + KEPT_BYTES)).map(drop))
    }
}
