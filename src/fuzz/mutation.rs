//! Changes to a sample. Most keep to the borders of its tokens, so that a parser gets past its first check.

use fastrand::Rng;

const MAX_BYTES: usize = 1 << 18;
const NUMBERS: &str =
    "0 -1 255 65536 2147483648 4294967295 18446744073709551615 99999999999999999999 1e999 NaN 0.0001 ffffffff";
const LETTERS: [&str; 14] =
    ["\0", "\r", "\n", "\t", " ", "ż", "İ", "Σ", "\u{328}", "\u{ad}", "\u{a0}", "\u{feff}", "語", "😀"];

pub fn mutated(sample: &[u8], other: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..1 << random.u8(..4) {
        let range = piece(&bytes, random);
        let at = range.start..range.start;
        let (range, new) = match random.u8(..20) {
            0..4 => (range, Vec::new()),
            4..8 => (at, bytes[piece(&bytes, random)].to_vec()),
            8..10 => (range, bytes[piece(&bytes, random)].to_vec()),
            10..12 => (at, other[piece(other, random)].to_vec()),
            12 => (at, bytes[range.clone()].repeat((1 << random.u8(..14)).min(MAX_BYTES / range.len().max(1)))),
            13..15 => {
                (number_after(&bytes, at.start), random.choice(Vec::from_iter(NUMBERS.split(' '))).unwrap().into())
            }
            15..17 => (at, LETTERS[random.usize(..LETTERS.len())].into()),
            17 => (at.start..bytes.len(), Vec::new()),
            _ => {
                let at = random.usize(..=bytes.len());
                (at..bytes.len().min(at + 1), vec![random.u8(..)])
            }
        };
        bytes.splice(range, new);
        bytes.truncate(MAX_BYTES);
    }
    bytes
}

fn piece(bytes: &[u8], random: &mut Rng) -> std::ops::Range<usize> {
    let is_letter = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] >= 0x80;
    let start = random.usize(..=bytes.len());
    let mut borders = (start..bytes.len()).filter(|&at| at == 0 || !is_letter(at) || !is_letter(at - 1));
    let (start, longest) = (borders.next().unwrap_or(bytes.len()), 1 << random.u8(..6));
    start..borders.nth(random.usize(..longest)).unwrap_or(bytes.len())
}

fn number_after(bytes: &[u8], from: usize) -> std::ops::Range<usize> {
    let start = from + bytes[from..].iter().position(u8::is_ascii_digit).unwrap_or(0);
    start..start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
