//! Numbers in groups of seven bits, the highest first. The eighth bit says that more follow.

#[inline]
pub fn push(bytes: &mut Vec<u8>, number: u32) {
    // Lengths cannot be foreseen, so all five groups are written, and the spare ones cut off.
    let (number, length, start) = (u64::from(number), length(number), bytes.len());
    let groups = (0..5).fold(0, |groups, at| groups | (number >> (7 * at) & 0x7f) << (8 * at)) | 0x80_8080_8000;
    bytes.extend_from_slice(&(groups << (64 - 8 * length)).to_be_bytes());
    bytes.truncate(start + length);
}

#[inline]
pub fn length(number: u32) -> usize {
    (number | 1).ilog2() as usize / 7 + 1
}

#[inline]
pub fn take(bytes: &mut &[u8]) -> u32 {
    let mut number = 0;
    while let Some(&byte) = bytes.split_off_first() {
        number = number << 7 | u32::from(byte & 0x7f);
        if byte < 0x80 {
            break;
        }
    }
    number
}

/// Replaces `numbers` with all that `bytes` hold. It has no branch.
pub fn take_all(bytes: &[u8], numbers: &mut Vec<u32>) {
    numbers.resize(bytes.len() + 1, 0);
    let (mut count, mut number) = (0, 0);
    for &byte in bytes {
        number = number << 7 | u32::from(byte & 0x7f);
        numbers[count] = number;
        count += usize::from(byte < 0x80);
        number = std::hint::select_unpredictable(byte < 0x80, 0, number);
    }
    numbers.truncate(count);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_of_every_length_read_back() {
        let numbers = Vec::from_iter((0..32).flat_map(|bit| [(1 << bit) - 1, 1 << bit]).chain([u32::MAX]));
        let (mut bytes, mut all) = (Vec::new(), Vec::new());
        numbers.iter().for_each(|&number| super::push(&mut bytes, number));
        super::take_all(&bytes, &mut all);
        assert_eq!(all, numbers);
        let mut rest = &bytes[..];
        assert!(numbers.iter().all(|&number| super::take(&mut rest) == number) && rest.is_empty());
    }
}
