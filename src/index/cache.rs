//! A file of what is derived from one snapshot, so that only the first reader computes it.
//!
//! It is the snapshot's key, a running text that may be empty, compressed arrays, and where each of them ends.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use rayon::prelude::*;

use super::Snapshot;
use crate::corpus::CACHE;
use crate::error::{At, Failure, Result};
use crate::files::write_whole;
use crate::text::Strings;

/// Raise it with any change to what the file holds.
const LAYOUT: u32 = 3;

pub struct Cache {
    pub path: PathBuf,
    file: Mutex<File>,
    /// Where the running text starts, then each array, and where the last one ends.
    borders: Vec<u64>,
}

/// The arrays to be stored, in the order in which they will be asked for.
#[derive(Default)]
pub struct Arrays(Vec<Vec<u8>>);

impl Arrays {
    pub fn add<T: Pod>(&mut self, array: &[T]) {
        self.0.push(bytemuck::cast_slice(array).to_vec());
    }

    pub fn add_strings(&mut self, strings: &Strings) {
        self.add(strings.text.as_bytes());
        self.add(&strings.ends);
    }
}

fn key(snapshot: &Snapshot) -> String {
    format!("{LAYOUT} {} {}\n", cfg!(target_endian = "big"), snapshot.key)
}

impl Cache {
    /// The file stored under `name` for this very snapshot.
    pub fn open(snapshot: &Snapshot, name: &str) -> Option<Self> {
        let path = snapshot.store.dir().join(CACHE).join(name);
        Self::of_file(File::open(&path).ok()?, path, &key(snapshot)).ok().flatten()
    }

    /// `text` writes the running text. `arrays` is then given a cache that holds only that.
    pub fn make<T>(
        snapshot: &Snapshot,
        name: &str,
        text: impl Fn(&mut dyn Write, &Path) -> Result<T>,
        arrays: impl Fn(T, Cache) -> Result<Arrays>,
    ) -> Result<Self> {
        let (path, key) = (snapshot.store.dir().join(CACHE).join(name), key(snapshot));
        let write = |out: &mut BufWriter<&File>, path: &Path| {
            out.write_all(key.as_bytes()).at(path)?;
            let written = text(out, path)?;
            let mut borders = vec![key.len() as u64, out.stream_position().at(path)?];
            let file = out.get_ref().try_clone().at(path)?;
            let so_far =
                Self { path: path.to_owned(), file: file.try_clone().at(path)?.into(), borders: borders.clone() };
            let frames = arrays(written, so_far)?.0.par_iter().map(|array| pack(array)).collect::<io::Result<Vec<_>>>();
            // Reading the text back has moved the file's cursor.
            out.seek(SeekFrom::End(0)).at(path)?;
            for frame in frames.at(path)? {
                out.write_all(&frame).at(path)?;
                borders.push(borders[borders.len() - 1] + frame.len() as u64);
            }
            borders.push(borders.len() as u64);
            out.write_all(bytemuck::cast_slice(&borders)).and_then(|()| out.flush()).at(path)?;
            Self::of_file(file, path.to_owned(), &key).at(path)?.ok_or(Failure::Mismatch)
        };
        match write_whole(&path, |out| write(out, &path)) {
            // A read-only folder or a full disk only makes the next reader slower.
            Err(Failure::Io { .. }) => {
                let folder = std::env::temp_dir();
                write(&mut BufWriter::new(&tempfile::tempfile().at(&folder)?), &folder)
            }
            made => made,
        }
    }

    fn of_file(file: File, path: PathBuf, key: &str) -> io::Result<Option<Self>> {
        let (length, mut cache) = (file.metadata()?.len(), Self { path, file: file.into(), borders: Vec::new() });
        let last = |cache: &Self, count: u64| -> io::Result<Vec<u64>> {
            Ok(bytemuck::pod_collect_to_vec(&cache.bytes(length.saturating_sub(8 * count)..length)?))
        };
        if cache.bytes(0..key.len() as u64)? != key.as_bytes() {
            return Ok(None);
        }
        let count = last(&cache, 1)?[0].min(64);
        cache.borders = last(&cache, count + 1)?;
        cache.borders.pop();
        Ok((cache.borders.is_sorted() && cache.borders.last() == Some(&(length - 8 * (count + 1)))).then_some(cache))
    }

    fn bytes(&self, range: std::ops::Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    pub fn text(&self, range: std::ops::Range<u64>) -> Result<Vec<u8>> {
        self.bytes(self.borders[0] + range.start..self.borders[0] + range.end).at(&self.path)
    }

    /// `None` if it is damaged.
    pub fn array<T: Pod>(&self, number: usize) -> Option<Vec<T>> {
        let frame = self.bytes(*self.borders.get(number + 1)?..*self.borders.get(number + 2)?).ok()?;
        let size = zstd::zstd_safe::get_frame_content_size(&frame).ok()??;
        let mut array = bytemuck::try_zeroed_vec(usize::try_from(size).ok()? / size_of::<T>()).ok()?;
        zstd::bulk::decompress_to_buffer(&frame, bytemuck::cast_slice_mut(&mut array)).ok()?;
        Some(array)
    }

    /// They take two numbers.
    pub fn strings(&self, number: usize) -> Option<Strings> {
        let bytes: Vec<u8> = self.array(number)?;
        let text = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(&bytes)?.into_owned();
        Some(Strings { text, ends: self.array(number + 1)? })
    }
}

fn pack(array: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    compressor.include_checksum(true)?;
    compressor.compress(array)
}
