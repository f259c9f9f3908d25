//! Frequencies with every source given one vote.

/// A source with fewer words weighs less in proportion.
const FULL_VOTE_WORDS: f64 = 1000.0;

/// A word's support, from its count in each source that has it and that source's size.
///
/// It is the sum of each source's weight times the root of the word's share there. The largest
/// term is lowered to the second largest, so that no source can lift a word by itself.
pub fn support(sources: impl Iterator<Item = (u64, u64)>) -> f64 {
    let (mut sum, mut largest, mut second) = (0.0, 0.0_f64, 0.0_f64);
    for (count, size) in sources {
        let vote = (size as f64 / FULL_VOTE_WORDS).min(1.0) * (count as f64 / size as f64).sqrt();
        sum += largest.min(vote);
        second = second.max(largest.min(vote));
        largest = largest.max(vote);
    }
    sum + second
}

#[cfg(test)]
mod tests {
    use super::support;

    #[test]
    fn the_largest_vote_is_lowered_and_a_small_source_weighs_less() {
        assert_eq!(support([(900, 1000)].into_iter()), 0.0);
        // The votes are 0.1, 0.9 and 0.5 × 0.4.
        assert!((support([(10, 1000), (8100, 10_000), (80, 500)].into_iter()) - 0.5).abs() < 1e-12);
    }
}
