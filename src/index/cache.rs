//! A file of what is derived from one snapshot, so that only the first reader computes it.
//!
//! It is a line with the snapshot's key and the sizes of the arrays, and then each array, compressed.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use rayon::prelude::*;

use super::Segments;
use crate::corpus::CACHE;
use crate::files::write_derived;
use crate::text::Strings;

/// Raise it with any change to what the file holds.
const LAYOUT: u32 = 4;
/// An array is compressed in pieces of this size, which any thread can take.
const FRAME: usize = 1 << 20;

pub struct Cache {
    file: Mutex<File>,
    /// Where each array starts, and where the last one ends.
    borders: Vec<u64>,
    /// Unpacked.
    sizes: Vec<usize>,
}

/// The arrays to be stored, in the order in which they will be asked for.
#[derive(Default)]
pub struct Arrays<'a>(Vec<Cow<'a, [u8]>>);

/// Numbers of four bytes are stored as all their first bytes, then all their second, and so on, which compresses better.
fn has_planes<T>() -> bool {
    size_of::<T>() == 4
}

fn key(segments: &Segments) -> String {
    format!("{LAYOUT} {}:", segments.key)
}

impl<'a> Arrays<'a> {
    pub fn add<T: Pod>(&mut self, array: &'a [T]) {
        let bytes: &[u8] = bytemuck::cast_slice(array);
        let plane = |at: usize| Vec::from_iter(bytes.as_chunks::<4>().0.iter().map(|number| number[at]));
        self.0.push(if has_planes::<T>() { [0, 1, 2, 3].map(plane).concat().into() } else { bytes.into() });
    }

    pub fn add_strings(&mut self, strings: &'a Strings) {
        self.add(strings.text.as_bytes());
        self.add(&strings.ends);
    }

    /// A read-only folder or a full disk only makes the next reader slower.
    pub fn store(self, segments: &Segments, name: &str) {
        let pack =
            |array: &Cow<'_, [u8]>| array.par_chunks(FRAME).with_max_len(1).map(pack).collect::<io::Result<Vec<_>>>();
        let Ok(packed) = self.0.par_iter().with_max_len(1).map(pack).collect::<io::Result<Vec<_>>>() else { return };
        let sizes = |(array, frames): (&Cow<'_, [u8]>, &Vec<Vec<u8>>)| {
            format!(" {} {}", array.len(), frames.iter().map(Vec::len).sum::<usize>())
        };
        let line = format!("{}{}\n", key(segments), String::from_iter(self.0.iter().zip(&packed).map(sizes)));
        let frames = packed.iter().flatten().map(Vec::as_slice);
        let _ = write_derived(&segments.cache.join(name), [line.as_bytes()].into_iter().chain(frames));
    }
}

impl Cache {
    /// The file stored under `name` for this very snapshot.
    pub fn open(segments: &Segments, name: &str) -> Option<Self> {
        let (file, mut line) = (File::open(segments.cache.join(name)).ok()?, String::new());
        let mut borders = vec![BufReader::new((&file).take(4096)).read_line(&mut line).ok()? as u64];
        let numbers = line.strip_prefix(&key(segments))?.split_whitespace().map(|number| number.parse().ok());
        let (numbers, mut sizes) = (numbers.collect::<Option<Vec<u64>>>()?, Vec::new());
        for &[size, packed] in numbers.as_chunks().0 {
            sizes.push(usize::try_from(size).ok()?);
            borders.push(borders[borders.len() - 1].checked_add(packed)?);
        }
        (borders.last() == Some(&file.metadata().ok()?.len())).then(|| Self { file: file.into(), borders, sizes })
    }

    /// For a change that the index does not notice.
    pub fn remove(corpus: &std::path::Path, name: &str) {
        let _ = fs::remove_file(corpus.join(CACHE).join(name));
    }

    /// `None` if it is damaged.
    pub fn array<T: Pod>(&self, number: usize) -> Option<Vec<T>> {
        let (start, end) = (*self.borders.get(number)?, *self.borders.get(number + 1)?);
        let mut frame = vec![0; (end - start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut frame)).ok()?;
        drop(file);
        let mut array = bytemuck::try_zeroed_vec(self.sizes[number] / size_of::<T>()).ok()?;
        let size = zstd::bulk::decompress_to_buffer(&frame, bytemuck::cast_slice_mut(&mut array)).ok()?;
        if has_planes::<T>() {
            let planes: Vec<u8> = bytemuck::cast_slice(&array).to_vec();
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| &planes[at * array.len()..][..array.len()]);
            let numbers = a.iter().zip(b).zip(c).zip(d).map(|(((&a, &b), &c), &d)| [a, b, c, d]);
            bytemuck::cast_slice_mut(&mut array)
                .iter_mut()
                .zip(numbers)
                .for_each(|(slot, number): (&mut [u8; 4], _)| *slot = number);
        }
        (size == self.sizes[number]).then_some(array)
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
