//! The entries that a caller asked for, chosen and in order. They are made one at a time.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::entry::Entry;
use super::filter::Filter;
use super::grams::{self, Gram, Grams, ROOM};
use super::measures::zipf;
use super::options::{Sort, TopOptions, Unit};
use super::spill::{IN_MEMORY_BYTES, SpillWriter, Spilled};
use super::table::Table;
use super::text::Part;
use super::{Dictionary, letters};
use crate::error::Result;
use crate::index::Subcorpus;
use crate::text::Strings;

pub struct Listing<'a> {
    pub dictionary: &'a Dictionary,
    pub unit: Unit,
    /// The documents that were counted, and those of them that have words in this language.
    pub subcorpus: Subcorpus,
    pub parts: Cow<'a, [Part]>,
    pub rows: Spilled<Row>,
    items: Items,
    /// `None` for the dictionary's own.
    table: Option<Table>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub item: u32,
    pub rank: u32,
    /// The occurrences of this item and of those ranked above it.
    covered: u64,
}

enum Items {
    Words,
    Grams(Spilled<Gram>),
    Letters(Strings),
}

impl<'a> Listing<'a> {
    pub fn new(dictionary: &'a Dictionary, options: &TopOptions) -> Result<Self> {
        let unit = options.unit.unwrap_or_default();
        let (filter, mut listing) = (Filter::new(dictionary, unit, options)?, Self::bare(dictionary, unit));
        if !options.sources.is_empty() {
            listing.subcorpus = dictionary.subcorpus(&options.sources)?;
            listing.parts = dictionary.text.parts_in(&listing.subcorpus).into();
        }
        match unit {
            Unit::Bigram | Unit::Trigram => listing.choose_grams(options, &filter)?,
            Unit::Letter | Unit::LetterPair => {
                let forms = &dictionary.forms.vocabulary.words;
                let passes = |form: usize| filter.passes_words(forms.get(form), &[form as u32]);
                let length = if unit == Unit::Letter { 1 } else { 2 };
                let (letters, table) = letters::count(dictionary, &listing.parts, length, passes)?;
                (listing.items, listing.table) = (Items::Letters(letters), Some(table));
                listing.choose(options, &filter)?;
            }
            Unit::Form | Unit::Lemma => {
                if !options.sources.is_empty() {
                    let (items, of) = (dictionary.words(unit)?.vocabulary.words.len(), dictionary.items(unit));
                    listing.table = Some(Table::of_words(&dictionary.text, &listing.parts, &of, items)?);
                }
                listing.choose(options, &filter)?;
            }
        }
        if options.sort == Sort::Alpha {
            listing.rows.sort_unstable_by_key(|row| row.item);
        }
        Ok(listing)
    }

    /// All the documents, with no entry chosen.
    pub fn bare(dictionary: &'a Dictionary, unit: Unit) -> Self {
        Self {
            dictionary,
            unit,
            subcorpus: Subcorpus::all(),
            parts: Cow::Borrowed(&dictionary.text.parts),
            rows: Spilled::default(),
            items: Items::Words,
            table: None,
        }
    }

    /// The table of the repeated pairs of forms in the same documents.
    pub fn repeated_pairs(&self) -> Result<Grams> {
        grams::count(self.dictionary, &self.parts, 2, 2, &ROOM)
    }

    /// One form or lemma, with the rank that its count gives it.
    pub fn entry_of(&self, item: usize) -> Entry {
        let (table, mut row) = (self.table(), Row { item: item as u32, rank: 0, covered: 0 });
        for &other in &table.by_count {
            (row.rank, row.covered) = (row.rank + 1, row.covered + table.figures[other as usize].count);
            if other == row.item {
                break;
            }
        }
        self.entry(&row)
    }

    /// Most n-grams occur once. They come last in every order, so they are counted only if they are reached.
    fn choose_grams(&mut self, options: &TopOptions, filter: &Filter<'_>) -> Result<()> {
        let least = options.min_count.max(options.min_sources).max(1);
        let is_cut = options.limit.is_some() || options.up_to_coverage.is_some();
        for &floor in if is_cut || least > 1 { [2, 1].as_slice() } else { &[1] } {
            (self.items, self.table) = (Items::Words, None);
            let Grams { grams, table } = grams::count(self.dictionary, &self.parts, self.length(), floor, &ROOM)?;
            (self.items, self.table) = (Items::Grams(grams), Some(table));
            if self.choose(options, filter)? || floor <= least {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether it stopped at the caller's cut, and not at the end of the table.
    fn choose(&mut self, options: &TopOptions, filter: &Filter<'_>) -> Result<bool> {
        let mut rows = SpillWriter::new(&self.dictionary.text.running.segments, IN_MEMORY_BYTES);
        let (table, mut covered, mut word) = (self.table(), 0, String::new());
        let is_cut = |rows: usize, covered: u64| {
            options.limit == Some(rows)
                || options
                    .up_to_coverage
                    .is_some_and(|percent| 100.0 * covered as f64 / table.totals.occurrences as f64 >= percent)
        };
        for item in table.order(options.sort) {
            if is_cut(rows.len(), covered) {
                break;
            }
            if !filter.passes_figures(&table.figures[item as usize]) {
                continue;
            }
            self.spell(item, &mut word);
            let passes = match &self.items {
                Items::Words => filter.passes_words(&word, &[item]),
                Items::Grams(_) => filter.passes_words(&word, self.gram(item)),
                Items::Letters(_) => true,
            };
            if passes && filter.passes_pattern(&word) {
                covered += table.figures[item as usize].count;
                rows.push(Row { item, rank: rows.len() as u32 + 1, covered })?;
            }
        }
        let is_cut = is_cut(rows.len(), covered);
        self.rows = rows.finish()?;
        Ok(is_cut)
    }

    fn length(&self) -> usize {
        if self.unit == Unit::Trigram { 3 } else { 2 }
    }

    fn words(&self) -> &'a super::Words {
        if self.unit == Unit::Lemma { &self.dictionary.lemmas } else { &self.dictionary.forms }
    }

    pub fn table(&self) -> &Table {
        self.table.as_ref().unwrap_or(&self.words().table)
    }

    /// The numbers of an n-gram's forms.
    fn gram(&self, item: u32) -> &[u32] {
        if let Items::Grams(grams) = &self.items { &grams[item as usize][..self.length()] } else { &[] }
    }

    fn spell(&self, item: u32, into: &mut String) {
        let words = &self.words().vocabulary.words;
        into.clear();
        match &self.items {
            Items::Words => into.push_str(words.get(item as usize)),
            Items::Letters(letters) => into.push_str(letters.get(item as usize)),
            Items::Grams(_) => {
                self.gram(item).iter().for_each(|&form| into.extend([words.get(form as usize), " "]));
                into.pop();
            }
        }
    }

    /// A form's or lemma's usual spelling with capitals.
    pub fn capitalised(&self, item: u32) -> String {
        self.words().vocabulary.with_capitals(item as usize).to_owned()
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.rows.iter().map(|row| self.entry(row))
    }

    pub fn entry(&self, row: &Row) -> Entry {
        let (table, item, mut word) = (self.table(), row.item as usize, String::new());
        let (figures, per_million) = (&table.figures[item], table.per_million(item));
        self.spell(row.item, &mut word);
        let vocabulary = matches!(self.items, Items::Words).then(|| &self.words().vocabulary);
        let traits = vocabulary.map(|vocabulary| &vocabulary.traits[item]);
        let known = traits.filter(|_| self.dictionary.has_lexicon());
        let note = |unit| vocabulary.filter(|_| self.unit == unit)?.note(item).map(str::to_owned);
        let lemmas = &self.dictionary.lemmas.vocabulary.words;
        Entry {
            rank: row.rank.into(),
            word,
            count: figures.count,
            per_million,
            zipf: zipf(per_million),
            coverage: 100.0 * row.covered as f64 / table.totals.occurrences as f64,
            documents: figures.documents.into(),
            sources: figures.sources.into(),
            balanced: table.balanced(item),
            arf: figures.arf,
            dp: figures.dp,
            juilland_d: Some(figures.juilland_d).filter(|d| !d.is_nan()),
            usual_case: vocabulary.map(|vocabulary| vocabulary.usual_case(item).to_owned()),
            capital_share: traits.filter(|_| !self.dictionary.text.parts.is_empty()).map(|traits| traits.capital_share),
            is_name: known.map(|traits| traits.is_name()),
            in_lexicon: known.map(|traits| traits.in_lexicon()),
            lemma: known.filter(|_| self.unit == Unit::Form).map(|traits| lemmas.get(traits.lemma as usize).to_owned()),
            variant_of: note(Unit::Form),
            pos: note(Unit::Lemma),
            unit: self.unit,
        }
    }
}
