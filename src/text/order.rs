//! Sorts many short strings by eight bytes at a time, because each look at one misses the processor's cache.

/// The places of `count` strings, from the least to the greatest. Equal ones keep their order.
pub fn byte_order<'a>(count: usize, string: impl Fn(usize) -> &'a [u8]) -> Vec<u32> {
    let mut order = Vec::from_iter((0..count as u32).map(|place| (0, place)));
    sort_from(0, &mut order, &string);
    order.into_iter().map(|(_, place)| place).collect()
}

fn sort_from<'a>(offset: usize, order: &mut [(u64, u32)], string: &impl Fn(usize) -> &'a [u8]) {
    if order.len() <= 4 || offset >= 32 {
        return order.sort_unstable_by_key(|&(_, place)| (string(place as usize), place));
    }
    for (key, place) in &mut *order {
        let rest = string(*place as usize).get(offset..).unwrap_or_default();
        let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        *key = u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
    }
    order.sort_unstable_by_key(|entry| entry.0);
    for same in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
        sort_from(offset + 8, same, string);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_order_of_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut string =
            |_| [vec![1; random.usize(..45)], Vec::from_iter((0..random.usize(..4)).map(|_| random.u8(..3)))].concat();
        let (strings, mut places) = (Vec::from_iter((0..3000).map(&mut string)), Vec::from_iter(0..3000));
        places.sort_by_key(|&place| &strings[place as usize]);
        assert_eq!(super::byte_order(3000, |place| &strings[place]), places);
    }
}
