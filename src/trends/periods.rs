//! The periods into which a field divides a corpus's documents.

use foldhash::HashMap;
use itertools::Itertools;

use crate::corpus::{DocumentId, Store};
use crate::dictionary::Listing;
use crate::document::periods::Period;
use crate::error::{Failure, Message, Result};

/// A smaller period tells nothing of rates.
const LEAST_WORDS: u64 = 1000;
/// With fewer, no trend could have a `p` of 0.1.
const LEAST_PERIODS: usize = 4;
/// Each word costs the square of their number.
const MAX_PERIODS: usize = 1000;
/// The periods that a message names.
const NAMED: usize = 20;

pub struct Periods {
    /// In the order of time.
    pub all: Vec<NamedPeriod>,
    by_document: HashMap<DocumentId, usize>,
    pub notes: Vec<String>,
}

pub struct NamedPeriod {
    pub name: String,
    pub number: f64,
    words: u64,
}

impl NamedPeriod {
    /// Whether it is large enough to have its point in a series.
    pub fn is_measured(&self) -> bool {
        self.words >= LEAST_WORDS
    }
}

impl Periods {
    pub fn of(store: &Store, listing: &Listing<'_>, field: &str) -> Result<Self> {
        let (values, usage) = (store.field_values(field)?, |cause: String| {
            Err(Failure::Usage(Message::about("by", format!("{field}: {cause}"))))
        });
        let dated = |id| values.get(id).and_then(|name| Some((name, Period::of(name)?)));
        let (mut sizes, mut undated) = (HashMap::<&str, (Period, u64)>::default(), 0);
        for part in listing.parts.iter() {
            match dated(part.run.id) {
                Some((name, period)) => sizes.entry(name).or_insert((period, 0)).1 += u64::from(part.run.words),
                None => undated += 1,
            }
        }
        if !sizes.values().map(|(period, _)| period.scale).all_equal() {
            return usage("its values are not all equally exact; take year or month".into());
        }
        let in_order = sizes.into_iter().sorted_by(|a, b| a.1.0.number.total_cmp(&b.1.0.number));
        let all = Vec::from_iter(in_order.map(|(name, (period, words))| NamedPeriod {
            name: name.to_owned(),
            number: period.number,
            words,
        }));
        if let Some([a, b]) = all.array_windows().find(|[a, b]| a.number == b.number) {
            return usage(format!("{:?} and {:?} are one period, written in two ways", a.name, b.name));
        }
        let named = |periods: &mut dyn Iterator<Item = &NamedPeriod>| {
            periods.take(NAMED).map(|period| format!("{} ({} words)", period.name, period.words)).join(", ")
        };
        let (measured, small) = (
            all.iter().filter(|period| period.is_measured()).count(),
            all.iter().filter(|period| !period.is_measured()).count(),
        );
        match measured {
            _ if all.is_empty() && values.distinct.is_empty() => return usage(
                "no document has one; `freqdict fields` shows what they have, and `freqdict fields --from` sets more"
                    .into(),
            ),
            _ if all.is_empty() => {
                return usage(format!(
                    "a trend needs dates or numbers, and the field has values such as {:?}",
                    values.distinct[0]
                ));
            }
            ..LEAST_PERIODS => {
                return usage(format!(
                    "a trend needs {LEAST_PERIODS} periods of {LEAST_WORDS} words or more, and there are only {}",
                    named(&mut all.iter())
                ));
            }
            _ if all.len() > MAX_PERIODS => {
                return usage(format!(
                    "its {} periods are over the limit of {MAX_PERIODS}; take longer ones, or a part of the corpus",
                    all.len()
                ));
            }
            _ => {}
        }
        let notes = [
            (small > 0).then(|| {
                format!(
                    "Periods under {LEAST_WORDS} words are left out: {}{}.",
                    named(&mut all.iter().filter(|period| !period.is_measured())),
                    if small > NAMED { ", …" } else { "" }
                )
            }),
            (undated > 0)
                .then(|| format!("Documents that have no {field} are left out: {undated} of {}.", listing.parts.len())),
        ];
        let indexes = HashMap::from_iter(all.iter().map(|period| period.name.as_str()).zip(0..));
        let by_document = listing
            .parts
            .iter()
            .filter_map(|part| Some((part.run.id, *indexes.get(values.get(part.run.id)?)?)))
            .collect();
        Ok(Self { all, by_document, notes: notes.into_iter().flatten().collect() })
    }

    /// The index of a document's period.
    pub fn of_document(&self, document: DocumentId) -> Option<usize> {
        self.by_document.get(&document).copied()
    }
}
