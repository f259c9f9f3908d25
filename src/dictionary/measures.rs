//! How often and how evenly one item occurs. Every unit is measured by this one accumulator.

use bytemuck::{Pod, Zeroable};

/// A source with fewer words weighs less in proportion.
const FULL_VOTE: f64 = 1000.0;

/// The text that is measured: its length, and that of each of its sources.
pub struct Whole {
    pub total: u64,
    /// Some may be 0.
    pub sources: Vec<u64>,
    parts: usize,
}

impl Whole {
    pub fn new(sources: Vec<u64>) -> Self {
        Self { total: sources.iter().sum(), parts: sources.iter().filter(|&&size| size > 0).count(), sources }
    }
}

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Figures {
    pub count: u64,
    pub documents: u32,
    pub sources: u32,
    /// The sum of each source's weight times the root of the item's share there. The largest term
    /// is lowered to the second largest, so that no source can lift an item by itself.
    pub support: f64,
    pub arf: f64,
    pub dp: f64,
    /// NaN with one source.
    pub juilland_d: f64,
}

/// Where an occurrence stands in corpus order.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub position: u64,
    pub document: u32,
    pub source: u32,
}

/// Takes an item's occurrences in corpus order. It must know their number beforehand.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Spread {
    last: Place,
    /// A gap from this length on counts as a whole one.
    long_gap: u64,
    long_gaps: u64,
    short_gaps_length: u64,
    in_source: u64,
    documents: u32,
    sources: u32,
    count: u64,
    // The fields above share one cache line. Those below change once for each source.
    first: u64,
    excess: f64,
    rates: f64,
    squared_rates: f64,
    votes: f64,
    two_largest_votes: [f64; 2],
}

impl Spread {
    pub fn new(count: u64, whole: &Whole) -> Self {
        Self { count, long_gap: whole.total.div_ceil(count.max(1)), ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, place: Place, whole: &Whole) {
        if self.documents == 0 {
            (self.first, self.documents) = (place.position, 1);
        } else {
            self.add_gap(place.position - self.last.position);
            self.documents += u32::from(place.document != self.last.document);
            if place.source != self.last.source {
                self.end_source(whole);
            }
        }
        self.in_source += 1;
        self.last = place;
    }

    #[inline]
    fn add_gap(&mut self, gap: u64) {
        let is_long = gap >= self.long_gap;
        self.long_gaps += u64::from(is_long);
        self.short_gaps_length += if is_long { 0 } else { gap };
    }

    fn end_source(&mut self, whole: &Whole) {
        let (count, size) =
            (std::mem::take(&mut self.in_source) as f64, whole.sources[self.last.source as usize] as f64);
        let rate = count / size;
        let (vote, [largest, second]) = ((size / FULL_VOTE).min(1.0) * rate.sqrt(), self.two_largest_votes);
        self.sources += 1;
        self.excess += (count / self.count as f64 - size / whole.total as f64).max(0.0);
        self.rates += rate;
        self.squared_rates += rate * rate;
        self.votes += largest.min(vote);
        self.two_largest_votes = [largest.max(vote), second.max(largest.min(vote))];
    }

    pub fn finish(mut self, whole: &Whole) -> Figures {
        if self.count == 0 {
            return Figures::default();
        }
        self.add_gap(whole.total - self.last.position + self.first);
        self.end_source(whole);
        let parts = whole.parts as f64;
        let squared_variation = (parts * self.squared_rates / (self.rates * self.rates) - 1.0).max(0.0);
        Figures {
            count: self.count,
            documents: self.documents,
            sources: self.sources,
            support: self.votes + self.two_largest_votes[1],
            arf: self.long_gaps as f64 + self.short_gaps_length as f64 * self.count as f64 / whole.total as f64,
            // What some sources have in excess, the others lack, so this is half of all differences.
            dp: self.excess,
            juilland_d: match (whole.parts, self.sources) {
                (1, _) => f64::NAN,
                (_, 1) => 0.0,
                _ => (1.0 - (squared_variation / (parts - 1.0)).sqrt()).max(0.0),
            },
        }
    }
}

pub fn zipf(per_million: f64) -> f64 {
    per_million.log10() + 3.0
}

/// How strongly two words attract each other.
pub struct Association {
    pub together: f64,
    pub apart: [f64; 2],
    pub total: f64,
}

impl Association {
    pub fn log_dice(&self) -> f64 {
        14.0 + (2.0 * self.together / (self.apart[0] + self.apart[1])).log2()
    }

    pub fn mutual_information(&self) -> f64 {
        (self.together / self.expected()).log2()
    }

    pub fn t_score(&self) -> f64 {
        (self.together - self.expected()) / self.together.sqrt()
    }

    fn expected(&self) -> f64 {
        self.apart[0] * self.apart[1] / self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(places: impl Iterator<Item = (u64, u32)> + Clone, sources: &[u64]) -> Figures {
        let whole = Whole::new(sources.to_vec());
        let mut spread = Spread::new(places.clone().count() as u64, &whole);
        places.for_each(|(position, source)| spread.add(Place { position, document: source, source }, &whole));
        spread.finish(&whole)
    }

    fn by_source(counts: &[usize], sizes: &[u64]) -> Figures {
        measure((0..).zip(counts).flat_map(|(source, &count)| std::iter::repeat_n((0, source), count)), sizes)
    }

    #[track_caller]
    fn assert_near(value: f64, expected: f64, within: f64) {
        assert!((value - expected).abs() < within, "{value}");
    }

    #[test]
    fn frequency_and_dispersion_match_the_published_examples() {
        assert_near(zipf(1207.0 / 51.0), 4.374, 5e-4);
        let positions = [2, 10, 2, 9, 2, 5, 2, 3, 3, 1, 3, 2, 1, 3, 2].into_iter().scan(0, |sum, gap| {
            *sum += gap;
            Some((*sum - 1, 0))
        });
        assert_near(measure(positions, &[50]).arf, 10.8, 1e-12);
        assert_near(by_source(&[0, 4, 3, 2, 1], &[10; 5]).juilland_d, 0.6464, 5e-5);
        assert_near(by_source(&[1, 2, 3, 4, 5], &[9, 10, 10, 10, 11]).dp, 0.18, 1e-12);
    }

    #[test]
    fn associations_match_the_published_examples() {
        let of = |together, first, second, total| Association { together, apart: [first, second], total };
        assert_near(of(130.0, 3121.0, 143.0, 1.0).log_dice(), 10.349942, 1e-6);
        assert_near(of(8.0, 1105.0, 44.0, 15e6).mutual_information(), 11.3, 0.05);
        assert_near(of(8.0, 15828.0, 4675.0, 14_307_668.0).t_score(), 0.999932, 1e-6);
    }

    #[test]
    fn the_largest_vote_is_lowered_and_a_small_source_weighs_less() {
        assert_eq!(by_source(&[900, 0], &[1000, 1000]).support, 0.0);
        // The votes are 0.1, 0.9 and 0.5 × 0.4.
        assert_near(by_source(&[10, 8100, 80], &[1000, 10_000, 500]).support, 0.5, 1e-12);
    }
}
