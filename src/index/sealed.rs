//! A file that ends in a checksum for each of its pages. No byte is read before its page is verified.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{Failure, Result};

const PAGE: usize = 4096;

pub struct Sealed {
    path: PathBuf,
    map: Mmap,
    seed: u64,
    length: usize,
    verified: Vec<AtomicBool>,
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
        Ok(Self { path: path.to_owned(), map, seed, length, verified })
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

    pub fn verify(&self) -> Result<()> {
        self.read(0..self.length).map(drop)
    }
}
