//! A pack as a file: a header, and the model as MessagePack, compressed by Zstandard.
//!
//! The header is the signature, the format's version (2 bytes), the language's code (4 bytes, padded with spaces), the
//! length of the body (8 bytes) and an XXH3 hash of the body (8 bytes). Numbers are little-endian.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Model;
use crate::base::document::Lang;
use crate::base::threads::lock;

pub const SIGNATURE: &[u8; 14] = b"freqdict pack\0";
/// A corpus keeps its packs, so a later version must still read this one.
const VERSION: u16 = 1;
const HEADER_BYTES: usize = SIGNATURE.len() + 2 + 4 + 8 + 8;

/// A pack with a lexicon of half a million forms takes 6 MB, and three times that unpacked.
pub const MAX_PACK_BYTES: u64 = 128 << 20;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;
const COMPRESSION_LEVEL: i32 = 15;
const KEPT_PACKS: usize = 4;

/// Why some bytes are not a pack that can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum PackFault {
    #[error("it is not a language pack; `freqdict train` makes one")]
    NotAPack,
    #[error("the pack has format {0}, and this freqdict reads up to {VERSION}; upgrade freqdict")]
    Newer(u16),
    #[error("the pack is cut short; copy it again")]
    CutShort,
    #[error("the pack is damaged; copy it again, or train it again")]
    Damaged,
    #[error("a pack may take at most {} MB, and {} MB unpacked", MAX_PACK_BYTES >> 20, MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
}

/// The file of a pack, with its model.
pub struct TrainedPack {
    pub lang: Lang,
    file: Cow<'static, [u8]>,
    model: OnceLock<Model>,
}

impl TrainedPack {
    /// A pack in the binary. It is unpacked when its model is first needed.
    pub const fn built_in(lang: Lang, file: &'static [u8]) -> Self {
        Self { lang, file: Cow::Borrowed(file), model: OnceLock::new() }
    }

    pub fn new(lang: Lang, model: Model) -> Result<Self, PackFault> {
        let unpacked = rmp_serde::to_vec(&model).map_err(|_| PackFault::TooLarge)?;
        let body = zstd::bulk::compress(&unpacked, COMPRESSION_LEVEL).map_err(|_| PackFault::TooLarge)?;
        let file = with_header(lang, &body);
        if unpacked.len() as u64 > MAX_UNPACKED_BYTES || file.len() as u64 > MAX_PACK_BYTES {
            return Err(PackFault::TooLarge);
        }
        Ok(Self { lang, file: file.into(), model: model.into() })
    }

    /// A corpus is opened many times in one command, so the last few packs are kept, and not unpacked again.
    pub fn read(file: Vec<u8>) -> Result<Arc<Self>, PackFault> {
        static RECENT: Mutex<Vec<Arc<TrainedPack>>> = Mutex::new(Vec::new());
        if let Some(known) = lock(&RECENT).iter().find(|known| known.file == file) {
            return Ok(known.clone());
        }
        let (lang, body) = checked_body(&file)?;
        let model = unpack(body)?;
        let (pack, mut recent) = (Arc::new(Self { lang, file: file.into(), model: model.into() }), lock(&RECENT));
        recent.truncate(KEPT_PACKS - 1);
        recent.insert(0, pack.clone());
        Ok(pack)
    }

    pub fn file(&self) -> &[u8] {
        &self.file
    }

    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| unpack(&self.file[HEADER_BYTES..]).expect("the tests read every built-in pack"))
    }
}

impl PartialEq for TrainedPack {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
    }
}

fn with_header(lang: Lang, body: &[u8]) -> Vec<u8> {
    let code = format!("{:4}", lang.as_str());
    let [length, checksum] = [body.len() as u64, checksum(code.as_bytes(), body)].map(u64::to_le_bytes);
    [SIGNATURE, &VERSION.to_le_bytes()[..], code.as_bytes(), &length, &checksum, body].concat()
}

/// The code seeds the hash, so that damage cannot turn a pack into that of another language.
fn checksum(code: &[u8], body: &[u8]) -> u64 {
    xxh3_64_with_seed(body, xxh3_64_with_seed(code, 0))
}

fn checked_body(file: &[u8]) -> Result<(Lang, &[u8]), PackFault> {
    let rest = file.strip_prefix(SIGNATURE).ok_or(PackFault::NotAPack)?;
    let (&version, rest) = rest.split_first_chunk().ok_or(PackFault::CutShort)?;
    match u16::from_le_bytes(version) {
        VERSION => {}
        0 => return Err(PackFault::Damaged),
        newer => return Err(PackFault::Newer(newer)),
    }
    if file.len() as u64 > MAX_PACK_BYTES {
        return Err(PackFault::TooLarge);
    }
    let (code, rest) = rest.split_first_chunk::<4>().ok_or(PackFault::CutShort)?;
    let (&length, rest) = rest.split_first_chunk().ok_or(PackFault::CutShort)?;
    let (&expected, body) = rest.split_first_chunk().ok_or(PackFault::CutShort)?;
    if (body.len() as u64) < u64::from_le_bytes(length) {
        return Err(PackFault::CutShort);
    }
    let is_intact =
        body.len() as u64 == u64::from_le_bytes(length) && checksum(code, body) == u64::from_le_bytes(expected);
    let lang = str::from_utf8(code).ok().and_then(|code| Lang::parse(code.trim_end()));
    lang.filter(|_| is_intact).map(|lang| (lang, body)).ok_or(PackFault::Damaged)
}

fn unpack(body: &[u8]) -> Result<Model, PackFault> {
    let size = zstd::zstd_safe::get_frame_content_size(body).ok().flatten().ok_or(PackFault::Damaged)?;
    if size > MAX_UNPACKED_BYTES {
        return Err(PackFault::TooLarge);
    }
    let unpacked = zstd::bulk::decompress(body, size as usize).map_err(|_| PackFault::Damaged)?;
    Model::from_bytes(&unpacked).ok_or(PackFault::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::trained::tests::sample_pack;

    fn fault(file: &[u8]) -> Option<PackFault> {
        TrainedPack::read(file.to_vec()).err()
    }

    #[test]
    fn each_kind_of_bad_file_has_its_own_fault() {
        let file = sample_pack().file();
        assert_eq!(fault(file), None);
        assert_eq!(fault(b"1\tLa\tla\tDET"), Some(PackFault::NotAPack));
        for length in (SIGNATURE.len()..HEADER_BYTES + 2).chain([file.len() - 1]) {
            assert_eq!(fault(&file[..length]), Some(PackFault::CutShort), "{length}");
        }
        let changed = |at: usize, byte: u8| fault(&[&file[..at], &[byte], &file[at + 1..]].concat());
        assert_eq!(changed(SIGNATURE.len(), 2), Some(PackFault::Newer(2)));
        assert_eq!(changed(SIGNATURE.len() + 3, b's'), Some(PackFault::Damaged), "eo must not turn into es");
        assert_eq!(changed(file.len() / 2, !file[file.len() / 2]), Some(PackFault::Damaged));
        assert_eq!(fault(&[file, b"\n"].concat()), Some(PackFault::Damaged));
    }

    #[test]
    fn a_pack_that_would_unpack_to_too_much_is_refused_unread() {
        // This is the header of a Zstandard frame that states its size in eight bytes.
        let body = [&[0x28, 0xb5, 0x2f, 0xfd, 0xe0][..], &(1_u64 << 40).to_le_bytes()].concat();
        assert_eq!(fault(&with_header(sample_pack().lang, &body)), Some(PackFault::TooLarge));
    }
}
