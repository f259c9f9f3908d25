//! Compressed files and archives. They are unpacked as they are read, never to disk, and within limits.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::rc::Rc;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use zip::ZipArchive;

use super::item::url_hash;
use super::kind::{Codec, unpacked_name};
use super::walk::{Place, Step, Stop, Walk};
use crate::document::{Format, Reason, Skip};
use crate::extract::{check_ratio, package};

/// `a.tar.gz` takes two levels.
const MAX_DEPTH: usize = 6;
/// The memory that a decoder may ask for, as a power of two: `xz -9` takes 64 MB, and `zstd --long=31` all of it.
const WINDOW_LOG: u32 = 31;
/// The WARC specification asks readers to take 8 MB.
const MAX_DICTIONARY_BYTES: usize = 32 << 20;
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'\\');

/// The bytes that have been read from a file, and all that they have been unpacked to at every level.
#[derive(Default)]
pub struct Gauge([Cell<u64>; 2]);

struct Gauged<R> {
    inner: R,
    gauge: Rc<Gauge>,
    side: usize,
}

impl Gauge {
    pub fn credit(&self, packed: u64) {
        self.0[0].update(|before| before + packed);
    }

    pub fn packed<R: Read>(self: &Rc<Self>, inner: R) -> impl Read + use<R> {
        Gauged { inner, gauge: self.clone(), side: 0 }
    }

    fn check(&self) -> Result<(), Skip> {
        check_ratio(self.0[0].get(), self.0[1].get())
    }
}

impl<R: Read> Read for Gauged<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.gauge.check().map_err(io::Error::other)?;
        let length = self.inner.read(buffer)?;
        self.gauge.0[self.side].update(|before| before + length as u64);
        Ok(length)
    }
}

pub fn decoder<'a>(codec: Codec, packed: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut packed = BufReader::with_capacity(1 << 15, packed);
    Ok(match codec {
        Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        Codec::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, 1 << (WINDOW_LOG - 10))),
        Codec::Zstd => {
            let dictionary = zstd_dictionary(&mut packed)?;
            let mut decoder = zstd::Decoder::with_dictionary(packed, &dictionary)?;
            decoder.window_log_max(WINDOW_LOG)?;
            Box::new(decoder)
        }
    })
}

/// A `.warc.zst` may open with a skippable frame that holds the dictionary of all its records, perhaps compressed.
/// Without one, the dictionary is empty.
fn zstd_dictionary(packed: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let Some(&[0x5d, 0x2a, 0x4d, 0x18, a, b, c, d]) = packed.fill_buf()?.get(..8) else { return Ok(Vec::new()) };
    packed.consume(8);
    let bounded = |stream: &mut dyn Read| {
        let mut bytes = Vec::new();
        match stream.take(MAX_DICTIONARY_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_DICTIONARY_BYTES {
            true => Err(io::Error::other(Reason::TooLarge.because("its Zstandard dictionary is over 32 MB"))),
            false => Ok(bytes),
        }
    };
    let frame = bounded(&mut packed.take(u32::from_le_bytes([a, b, c, d]).into()))?;
    if frame.starts_with(&[0x28, 0xb5, 0x2f, 0xfd]) { bounded(&mut zstd::Decoder::new(&frame[..])?) } else { Ok(frame) }
}

fn deeper(place: &Place) -> Result<usize, Skip> {
    match place.depth {
        MAX_DEPTH => Err(Reason::TooComplex.because(format_args!("packed over {MAX_DEPTH} levels deep"))),
        depth => Ok(depth + 1),
    }
}

impl Walk<'_> {
    fn gauge(&self) -> Rc<Gauge> {
        self.root.as_ref().map(|root| root.gauge.clone()).unwrap_or_default()
    }

    pub fn unpack(&mut self, place: &Place, codec: Codec, packed: &mut dyn Read) -> Step {
        let inside = Place { name: unpacked_name(&place.name), depth: deeper(place)?, ..place.clone() };
        self.stream(&inside, &mut Gauged { inner: decoder(codec, packed)?, gauge: self.gauge(), side: 1 })
    }

    /// `None` for a member that is hidden or excluded, as it would be in a folder.
    fn member(&mut self, archive: &Place, path: &str) -> Result<Option<Place>, Skip> {
        let steps: Vec<&str> = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
        let mut place = Place { depth: deeper(archive)?, names_sources: false, ..archive.clone() };
        place.name = steps.last().copied().unwrap_or_default().to_owned();
        let url = format!("{}!/{}", archive.origin.url, utf8_percent_encode(&steps.join("/"), ESCAPED));
        if steps.iter().any(|step| step.starts_with('.') || *step == "__MACOSX") || self.filters.excludes(&url) {
            return Ok(None);
        }
        // `novels.zip` stands for the folder `novels` that it holds.
        let stem = archive.name.rsplit_once('.').map_or("", |(stem, _)| stem);
        if let ([_, child, ..], true) | ([child, ..], false) = (&steps[..], steps.len() > 1 && steps[0] == stem)
            && archive.names_sources
        {
            place.origin.source = crate::text::clean(child);
        }
        // An archive may hold several files of one name.
        let mut urls = std::iter::once(url.clone()).chain((2..1000).map(|copy| format!("{url};{copy}")));
        place.origin.url = urls
            .find(|url| self.seen.insert(url_hash(url)))
            .ok_or_else(|| Reason::TooComplex.because("a thousand files of one name"))?;
        Ok(Some(place))
    }

    pub fn tar(&mut self, place: &Place, stream: &mut dyn Read) -> Step {
        let mut archive = tar::Archive::new(stream);
        for entry in archive.entries()? {
            let entry = entry?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if entry.header().entry_type().is_file()
                && let Some(member) = self.member(place, &path)?
            {
                self.noting_faults(&member, |walk| {
                    walk.stream(&member, &mut Exactly { left: entry.size(), inner: entry })
                })?;
            }
        }
        // A checksum of the compressed file comes after the archive's end.
        Ok(io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)?)
    }

    pub fn zip(&mut self, place: &Place, mut file: impl Read + Seek) -> Step {
        let mut archive = match ZipArchive::new(&mut file) {
            Ok(archive) if package::is_package(&archive) => {
                file.rewind()?;
                return self.document(place, Format::Package, b"", &mut file);
            }
            Ok(archive) => archive,
            Err(error) => return self.cut_zip(place, file).and(Err(error.into())),
        };
        // The rest of a WACZ is indexes, logs and checksums.
        let is_wacz = place.name.to_ascii_lowercase().ends_with(".wacz");
        let is_input = |path: &str| !is_wacz || path.starts_with("archive/") || path.starts_with("pages/");
        for number in 0..archive.len() {
            let (path, sizes) = match archive.by_index_data(number)? {
                entry if entry.is_file() => {
                    (zip_name(entry.name_raw(), entry.name()?), (entry.compressed_size(), entry.size()))
                }
                _ => continue,
            };
            let Some(member) = self.member(place, &path)?.filter(|_| is_input(&path)) else { continue };
            self.noting_faults(&member, |walk| {
                check_ratio(sizes.0, sizes.1)?;
                walk.stream(&member, &mut Gauged { inner: archive.by_index(number)?, gauge: walk.gauge(), side: 1 })
            })?;
            self.gauge().check()?;
        }
        Ok(())
    }

    /// A zip file that has lost its end, and so its directory, is read from its start.
    fn cut_zip(&mut self, place: &Place, mut file: impl Read + Seek) -> Step {
        file.rewind()?;
        while let Ok(Some(mut entry)) = zip::read::read_zipfile_from_stream(&mut file) {
            let path = zip_name(entry.name_raw(), entry.name()?);
            if let Some(member) = self.member(place, &path)?.filter(|_| entry.is_file()) {
                let mut stream = Gauged { inner: &mut entry, gauge: self.gauge(), side: 1 };
                self.noting_faults(&member, |walk| walk.stream(&member, &mut stream))?;
            }
            self.gauge().check().map_err(Stop::Fault)?;
        }
        Ok(())
    }
}

/// Many programs write UTF-8 without saying so.
fn zip_name(raw: &[u8], declared: std::borrow::Cow<'_, str>) -> String {
    str::from_utf8(raw).unwrap_or(&declared).to_owned()
}

/// The tar reader gives a member that is cut short as if it were whole.
struct Exactly<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.inner.read(buffer)? {
            0 if self.left > 0 && !buffer.is_empty() => {
                Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the archive breaks off"))
            }
            length => {
                self.left -= length as u64;
                Ok(length)
            }
        }
    }
}
