//! What a block's text looks like, in any language.

use std::sync::LazyLock;

use super::cues::{self, Cues};
use super::tree::Block;

#[derive(Debug, Clone, Copy, Default)]
pub struct BlockShape {
    pub size: f32,
    pub words: f32,
    /// The share of the text that is inside links.
    pub linked: f32,
    pub capitalised: f32,
    pub digits: f32,
    pub commas: f32,
    pub stops: f32,
    /// The share of brackets, slashes and other signs that prose has few of.
    pub signs: f32,
    pub ends_sentence: bool,
    pub trails_off: bool,
    /// A date or a time of day in digits.
    pub has_date: bool,
    pub cues: Cues,
    /// Its weight as evidence of running text.
    pub prose: f32,
}

const KINDS: [&[u8]; 5] = [b" ", b"0123456789", b",", b".!?", b"/|{}=\\_$<>#[@"];

/// Counts the bytes of each of the [`KINDS`] in one pass, by summing each kind in its own byte of one integer.
fn tally(text: &[u8]) -> [f32; 5] {
    static ONES: LazyLock<[u64; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            KINDS.iter().position(|kind| kind.contains(&(byte as u8))).map_or(0, |kind| 1 << (8 * kind))
        })
    });
    let ones = &*ONES;
    let sums =
        text.chunks(255).map(|chunk| chunk.iter().map(|&byte| ones[usize::from(byte)]).sum::<u64>().to_le_bytes());
    sums.fold([0.0; 5], |all, sums| std::array::from_fn(|kind| all[kind] + f32::from(sums[kind])))
}

impl BlockShape {
    pub fn is_link(&self) -> bool {
        self.linked > 0.5
    }

    pub fn of(block: &Block) -> Self {
        let (text, bytes) = (block.text.as_str(), block.text.as_bytes());
        let [spaces, digits, commas, stops, signs] = tally(bytes);
        let size = bytes.len() as f32;
        let linked = block.linked as f32 / block.size as f32;
        let words = 1.0 + spaces;
        let capitals = bytes.iter().zip(&bytes[1..]).map(|(&a, b)| u32::from((a == b' ') & b.is_ascii_uppercase()));
        let ending = text.trim_end_matches(['"', '”', '“', '»', '«', '\'', '’', ')', ']']);
        let trails_off = ending.ends_with("...") || ending.ends_with('…') || text.ends_with(['»', '>', '→']);
        let ends_sentence = !trails_off && ending.ends_with(['.', '!', '?', '。']);
        let is_date = |w: &[u8]| matches!(w, [b'0'..=b'9', b':' | b'.' | b'-' | b'/', b'0'..=b'9', b'0'..=b'9']);
        let unlinked = size * (1.0 - linked);
        let is_running = linked < 0.5 && (ends_sentence || size > 80.0);
        Self {
            size,
            words,
            linked,
            capitalised: capitals.sum::<u32>() as f32 / words,
            digits: digits / size,
            commas,
            stops,
            signs: signs / size,
            ends_sentence,
            trails_off,
            has_date: digits >= 3.0 && size < 160.0 && bytes.windows(4).any(is_date),
            cues: cues::of(text),
            prose: if is_running { (unlinked - 20.0).max(0.0) * if ends_sentence { 1.0 } else { 0.6 } } else { 0.0 },
        }
    }
}
