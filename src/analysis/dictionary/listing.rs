//! The entries that a caller asked for, chosen and in order. They are made one at a time.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::by_field::{Balance, RateProfile};
use super::entry::Entry;
use super::filter::{Filter, WordFacts};
use super::grams::{self, MemoryLimits, Ngrams, ROOM};
use super::listed::{ListMatching, some_of};
use super::measures::{Dispersion, zipf};
use super::options::{Sort, TopOptions, Unit};
use super::spill::{IN_MEMORY_BYTES, SpillWriter, Spilled};
use super::table::{FrequencyTable, LEFT_OUT, words};
use super::terms::{self, Terms};
use super::text::DocumentSpan;
use super::vocabulary::SymbolEntries;
use super::{Dictionary, WordTable, letters};
use crate::analysis::statistics::interval;
use crate::base::error::{Failure, Message, Result};
use crate::base::phrase::phrase;
use crate::language::Strings;
use crate::store::corpus::{DocumentId, Store};
use crate::store::index::Subcorpus;

pub struct Listing<'a> {
    pub dictionary: &'a Dictionary,
    pub unit: Unit,
    /// Whether its entries are made of forms or of lemmas.
    pub word_unit: Unit,
    /// The parts of speech that were counted; with none, all.
    pub parts_of_speech: Vec<String>,
    /// The documents that were counted, and those of them that have words in this language.
    pub subcorpus: Subcorpus,
    pub documents: Cow<'a, [DocumentSpan]>,
    pub rows: Spilled<ListedRow>,
    /// The words that were asked for by name, and do not occur.
    pub(super) absent: Vec<String>,
    items: ItemNames<'a>,
    /// The table that was counted for this listing. It is `None` if the dictionary's own table is used, or that of the
    /// n-grams.
    table: Option<FrequencyTable>,
    /// The figures that go by a field, if the options name one.
    balance: Option<Balance>,
    pub(super) profile: Option<RateProfile>,
    dispersions: HashMap<u32, Dispersion>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ListedRow {
    pub item: u32,
    pub rank: u32,
    /// The occurrences of this item and of those ranked above it.
    pub(super) covered: u64,
}

/// What the numbers of the table's items stand for.
enum ItemNames<'a> {
    Words,
    /// Each item is the number of a lemma with a part of speech.
    LemmasWithPos(Vec<(u32, &'a str)>),
    Grams(Ngrams),
    Terms(Terms),
    /// Letters or tags.
    Names(Strings),
}

impl<'a> Listing<'a> {
    /// Lists a dictionary without regard to the options that name a field.
    pub fn new(dictionary: &'a Dictionary, options: &TopOptions) -> Result<Self> {
        Self::with_fields(None, dictionary, options)
    }

    /// The documents' fields are in `store`. A dictionary that was read from a file has none.
    pub fn with_fields(store: Option<&Store>, dictionary: &'a Dictionary, options: &TopOptions) -> Result<Self> {
        let unit = options.unit.unwrap_or_default();
        let mut listing = Self::counting_as(dictionary, options)?;
        if options.in_lexicon.is_some() || options.no_names {
            dictionary.need_lexicon("names and unknown words")?;
        }
        let are_of_lemmas = listing.word_unit == Unit::Lemma;
        let filter = Filter::new(
            ListMatching { lang: dictionary.lang, unit, are_of_lemmas, dictionary: Some(dictionary) },
            options,
        )?;
        if !options.sources.is_empty() {
            listing.subcorpus = dictionary.subcorpus(&options.sources)?;
            listing.documents = dictionary.text.documents_in(&listing.subcorpus).into();
        }
        if unit.is_phrase() {
            listing.choose_phrases(store, options, &filter)?;
        } else {
            listing.count(options, &filter)?;
            listing.choose(store, options, &filter)?;
        }
        if options.sort == Sort::Alpha {
            listing.rows.sort_unstable_by_key(|row| row.item);
        }
        if let Some((store, field)) = store.zip(options.profile.as_deref()) {
            listing.profile = Some(listing.profile_by(store, field)?);
        }
        if let Some((store, field)) = store.zip(options.parts.as_deref()) {
            listing.dispersions =
                listing.dispersion_by(store, field, &Vec::from_iter(listing.rows.iter().map(|row| row.item)))?;
        }
        Ok(listing)
    }

    /// A listing that counts the same unit in the same documents as these options, but has no entry chosen yet.
    pub fn counting_as(dictionary: &'a Dictionary, options: &TopOptions) -> Result<Self> {
        let mut listing =
            Self { parts_of_speech: options.pos.clone(), ..Self::bare(dictionary, options.unit.unwrap_or_default()) };
        check(dictionary, listing.unit, options)?;
        listing.word_unit = if options.lemmas { Unit::Lemma } else { listing.word_unit };
        dictionary.words(listing.word_unit).map(|_| listing)
    }

    /// A listing of all the documents, with no entry chosen yet.
    pub fn bare(dictionary: &'a Dictionary, unit: Unit) -> Self {
        Self {
            dictionary,
            unit,
            word_unit: if matches!(unit, Unit::Lemma | Unit::LemmaPos | Unit::Term) { Unit::Lemma } else { Unit::Form },
            parts_of_speech: Vec::new(),
            subcorpus: Subcorpus::all(),
            documents: Cow::Borrowed(&dictionary.text.documents),
            rows: Spilled::default(),
            absent: Vec::new(),
            items: ItemNames::Words,
            table: None,
            balance: None,
            profile: None,
            dispersions: HashMap::default(),
        }
    }

    pub(super) fn is_counted(&self, reading: &SymbolEntries) -> bool {
        let is_wanted = |wanted: &String| wanted == self.dictionary.label(reading).part_of_speech;
        reading.count > 0 && (self.parts_of_speech.is_empty() || self.parts_of_speech.iter().any(is_wanted))
    }

    /// The item that each symbol of the text stands for, or [`LEFT_OUT`].
    pub(super) fn items_by_symbol(&self, item: impl Fn(&SymbolEntries) -> Option<u32>) -> Vec<u32> {
        let counted = |reading: &SymbolEntries| {
            Some(reading).filter(|reading| self.is_counted(reading)).and_then(&item).unwrap_or(LEFT_OUT)
        };
        self.dictionary.readings.iter().map(counted).collect()
    }

    fn words_by_symbol(&self) -> Vec<u32> {
        self.items_by_symbol(|reading| Some(reading.item(self.word_unit)))
    }

    /// Makes the table of any unit but n-grams, unless the dictionary's own will do.
    fn count(&mut self, options: &TopOptions, filter: &Filter<'_>) -> Result<()> {
        let (dictionary, forms) = (self.dictionary, &self.dictionary.forms.vocabulary.words);
        let passes =
            |reading: &SymbolEntries| self.passes_words(filter, forms.get(reading.form as usize), &[reading.form]);
        let measured =
            |items: Vec<u32>, so_many| FrequencyTable::of_words(&dictionary.text, &self.documents, &items, so_many);
        let (items, table) = match self.unit {
            Unit::Letter | Unit::LetterPair => {
                let length = if self.unit == Unit::Letter { 1 } else { 2 };
                let (letters, table) = letters::count(dictionary, &self.documents, length, |reading| {
                    self.is_counted(reading) && passes(reading)
                })?;
                (ItemNames::Names(letters), table)
            }
            Unit::Tag => {
                let tags: Strings = dictionary.labels.tags.iter().filter(|tag| !tag.is_empty()).dedup().collect();
                let number = |reading: &SymbolEntries| {
                    tags.search_by(|tag| tag.cmp(dictionary.label(reading).tag)).filter(|_| passes(reading))
                };
                let table =
                    measured(self.items_by_symbol(|reading| number(reading).map(|number| number as u32)), tags.len())?;
                (ItemNames::Names(tags), table)
            }
            Unit::LemmaPos => {
                let key = |reading: &SymbolEntries| (reading.lemma, dictionary.label(reading).part_of_speech);
                let keys = Vec::from_iter(dictionary.readings[1..].iter().map(key).sorted_unstable().dedup());
                let table = measured(
                    self.items_by_symbol(|reading| keys.binary_search(&key(reading)).ok().map(|number| number as u32)),
                    keys.len(),
                )?;
                (ItemNames::LemmasWithPos(keys), table)
            }
            _ if !dictionary.has_text() || (options.sources.is_empty() && options.pos.is_empty()) => return Ok(()),
            _ => (ItemNames::Words, measured(self.words_by_symbol(), self.words().vocabulary.words.len())?),
        };
        (self.items, self.table) = (items, Some(table));
        Ok(())
    }

    pub(super) fn count_grams(&self, length: usize, floor: u64, room: &MemoryLimits) -> Result<Ngrams> {
        let (text, items, figures) = (&self.dictionary.text, &self.words_by_symbol(), &self.words().table.figures);
        grams::count(grams::NgramText { text, documents: &self.documents, items, figures }, length, floor, room)
    }

    /// The table of the repeated pairs of forms in the same documents.
    pub fn repeated_pairs(&self) -> Result<Ngrams> {
        self.count_grams(2, 2, &ROOM)
    }

    /// Visits each of the documents with its counted forms or lemmas, in the order of the text.
    pub fn each_document(&self, mut visit: impl FnMut(DocumentId, &[u32]) -> Result<()>) -> Result<()> {
        let (items, mut visited) = (self.words_by_symbol(), Ok(()));
        self.dictionary.text.each(&self.documents, |start, symbols| {
            if visited.is_ok() {
                let own = Vec::from_iter(
                    words(symbols).map(|symbol| items[symbol as usize]).filter(|&item| item != LEFT_OUT),
                );
                visited = visit(self.documents[start.document as usize].run.id, &own);
            }
        })?;
        visited
    }

    /// Names the listed words that do not occur, for an output that has no rows for them.
    pub fn tell_absent(&self, notices: &crate::base::notices::Notices) {
        if let Some(words) = some_of(self.absent.iter().cloned()) {
            notices.add(phrase!("These words of the list do not occur, and are left out: {words}.", words));
        }
    }

    /// One form or lemma, with the rank that its count gives it.
    pub fn entry_of(mut self, item: usize, store: &Store, parts: Option<&str>) -> Result<Entry> {
        if let Some(field) = parts {
            self.dispersions = self.dispersion_by(store, field, &[item as u32])?;
        }
        let (table, mut row) = (self.table(), ListedRow { item: item as u32, rank: 0, covered: 0 });
        for &other in &table.by_count {
            (row.rank, row.covered) = (row.rank + 1, row.covered + table.figures[other as usize].count);
            if other == row.item {
                break;
            }
        }
        Ok(self.entry(&row))
    }

    /// Most n-grams and terms occur once. They come last in every order, so they are counted only if they are reached.
    fn choose_phrases(&mut self, store: Option<&Store>, options: &TopOptions, filter: &Filter<'_>) -> Result<()> {
        let least = options.min_count.max(options.min_sources).max(1);
        let is_cut = options.limit.is_some() || options.up_to_coverage.is_some();
        for &floor in if is_cut || least > 1 { [2, 1].as_slice() } else { &[1] } {
            // The previous count is dropped first, so that its memory is free for the next.
            self.items = ItemNames::Words;
            self.items = match self.unit.gram_length() {
                Some(length) => ItemNames::Grams(self.count_grams(length, floor, &ROOM)?),
                None => ItemNames::Terms(terms::count(self.dictionary, &self.documents, floor, &ROOM)?),
            };
            if self.choose(store, options, filter)? || floor <= least {
                break;
            }
        }
        Ok(())
    }

    /// Chooses the rows that pass the filters. Returns whether it stopped at the caller's limit, and not at the end of
    /// the table.
    fn choose(&mut self, store: Option<&Store>, options: &TopOptions, filter: &Filter<'_>) -> Result<bool> {
        if let Some((store, field)) = store.zip(options.balance_by.as_deref()) {
            self.balance = Some(self.balance_by(store, field, |notice| options.notices.add(notice))?);
        }
        let order = match &self.balance {
            Some(balance) if options.sort != Sort::Arf => balance.order.clone(),
            _ => self.table().order(options.sort),
        };
        let mut rows = SpillWriter::new(&self.dictionary.text.running.segments, IN_MEMORY_BYTES);
        let (table, mut covered, mut word) = (self.table(), 0, String::new());
        // A file has no occurrences to count anew, so each of its words goes by its likeliest part of speech.
        let has_pos = (!self.dictionary.has_text() && !options.pos.is_empty())
            .then(|| HashSet::from_iter(self.words_by_symbol()));
        let mut present = HashSet::default();
        let is_cut = |rows: usize, covered: u64| {
            options.limit == Some(rows)
                || options
                    .up_to_coverage
                    .is_some_and(|percent| 100.0 * covered as f64 / table.totals.occurrences as f64 >= percent)
        };
        for item in order {
            if is_cut(rows.len(), covered) {
                break;
            }
            if !filter.passes_figures(&table.figures[item as usize]) {
                continue;
            }
            self.spell(item, &mut word);
            if filter.is_listed(&word) {
                present.insert(word.clone());
            }
            let passes =
                matches!(self.items, ItemNames::Names(_)) || self.passes_words(filter, &word, self.words_of(&item));
            if passes && filter.passes_pattern(&word) && has_pos.as_ref().is_none_or(|items| items.contains(&item)) {
                covered += table.figures[item as usize].count;
                rows.push(ListedRow { item, rank: rows.len() as u32 + 1, covered })?;
            }
        }
        let (is_cut, room) = (is_cut(rows.len(), covered), options.limit.unwrap_or(usize::MAX) - rows.len());
        let may_be_absent = !is_cut && !matches!(self.items, ItemNames::Names(_));
        let absent =
            filter.wanted_if_absent(self.unit.lengths()).filter(|&word| may_be_absent && !present.contains(word));
        (self.absent, self.rows) = (absent.take(room).cloned().collect(), rows.finish()?);
        Ok(is_cut)
    }

    fn passes_words(&self, filter: &Filter<'_>, entry: &str, words: &[u32]) -> bool {
        let vocabulary = &self.words().vocabulary;
        let facts = |&word: &u32| WordFacts {
            text: vocabulary.words.get(word as usize),
            is_name: vocabulary.traits[word as usize].is_used_as_name(),
            in_lexicon: vocabulary.traits[word as usize].in_lexicon(),
            is_variant: self.word_unit != Unit::Lemma && vocabulary.note(word as usize).is_some(),
        };
        filter.passes_words(entry, words.iter().map(facts))
    }

    pub(super) fn words(&self) -> &'a WordTable {
        if self.word_unit == Unit::Lemma { &self.dictionary.lemmas } else { &self.dictionary.forms }
    }

    pub fn table(&self) -> &FrequencyTable {
        match (&self.items, &self.table) {
            (ItemNames::Grams(Ngrams { table, .. }) | ItemNames::Terms(Terms { table, .. }), _) | (_, Some(table)) => {
                table
            }
            _ => &self.words().table,
        }
    }

    /// The numbers of the forms or lemmas that an item is made of. A letter or a tag has none.
    pub fn words_of<'s>(&'s self, item: &'s u32) -> &'s [u32] {
        match &self.items {
            ItemNames::Words => std::slice::from_ref(item),
            ItemNames::LemmasWithPos(keys) => std::slice::from_ref(&keys[*item as usize].0),
            ItemNames::Grams(grams) => grams.get(*item),
            ItemNames::Terms(terms) => terms.lemmas(*item),
            ItemNames::Names(_) => &[],
        }
    }

    /// The part of speech that a lemma is listed under.
    pub fn part_of_speech(&self, item: u32) -> Option<&'a str> {
        match &self.items {
            ItemNames::LemmasWithPos(keys) => Some(keys[item as usize].1).filter(|name| !name.is_empty()),
            ItemNames::Words if self.word_unit == Unit::Lemma => self.dictionary.lemmas.vocabulary.note(item as usize),
            _ => None,
        }
    }

    pub fn spell(&self, item: u32, into: &mut String) {
        into.clear();
        if let ItemNames::Names(names) | ItemNames::Terms(Terms { spelled: names, .. }) = &self.items {
            return into.push_str(names.get(item as usize));
        }
        self.words_of(&item)
            .iter()
            .for_each(|&word| into.extend([self.words().vocabulary.words.get(word as usize), " "]));
        into.pop();
    }

    /// A form's or lemma's usual spelling with capitals.
    pub fn capitalised(&self, item: u32) -> String {
        self.words().vocabulary.with_capitals(item as usize).to_owned()
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.rows.iter().map(|row| self.entry(row))
    }

    pub fn dispersion(&self, item: u32) -> Dispersion {
        self.dispersions.get(&item).copied().unwrap_or(self.table().figures[item as usize].dispersion)
    }

    /// The headings of the profile's columns.
    pub fn profile_columns(&self) -> &[String] {
        self.profile.as_ref().map_or(&[], |profile| &profile.columns)
    }

    pub fn entry(&self, row: &ListedRow) -> Entry {
        let (table, item, mut word) = (self.table(), row.item as usize, String::new());
        let (figures, per_million) = (&table.figures[item], table.per_million(item));
        self.spell(row.item, &mut word);
        let (vocabulary, single) =
            (&self.words().vocabulary, self.words_of(&row.item).iter().exactly_one().ok().map(|&word| word as usize));
        let traits = single.map(|word| &vocabulary.traits[word]);
        let known = traits.filter(|_| self.dictionary.has_lexicon());
        let (lemmas, dispersion) = (&self.dictionary.lemmas.vocabulary.words, self.dispersion(row.item));
        let [per_million_low, per_million_high] = table.given_bounds.get(item).copied().unwrap_or_else(|| {
            interval(figures.count as f64, dispersion.effective_count)
                .map(|count| count * 1e6 / table.totals.rate_base as f64)
        });
        let (balanced_place, mean_share) = self
            .balance
            .as_ref()
            .map_or((table.balanced_places[item], figures.mean_share), |balance| balance.items[item]);
        Entry {
            per_million_low,
            per_million_high,
            rank_low: None,
            rank_high: None,
            profile: self.profile.as_ref().map(|profile| profile.rates(Some(row.item))).unwrap_or_default(),
            rank: row.rank.into(),
            word,
            count: figures.count,
            per_million,
            zipf: zipf(per_million),
            coverage: 100.0 * row.covered as f64 / table.totals.occurrences as f64,
            documents: figures.documents.into(),
            sources: figures.sources.into(),
            arf: figures.arf,
            dp: dispersion.dp,
            juilland_d: Some(dispersion.juilland_d).filter(|d| !d.is_nan()),
            usual_case: single.map(|word| vocabulary.usual_case(word).to_owned()),
            capital_share: traits.filter(|_| self.dictionary.has_text()).map(|traits| traits.capital_share),
            is_name: known.map(|traits| traits.is_name()),
            in_lexicon: known.map(|traits| traits.in_lexicon()),
            lemma: known.filter(|_| self.unit == Unit::Form).map(|traits| lemmas.get(traits.lemma as usize).to_owned()),
            variant_of: single
                .filter(|_| self.unit == Unit::Form)
                .and_then(|form| vocabulary.note(form))
                .map(str::to_owned),
            pos: self.part_of_speech(row.item).map(str::to_owned),
            balanced_rank: (!figures.support.is_nan()).then(|| u64::from(balanced_place) + 1),
            mean_per_million: mean_share * 1e6,
            example: None,
            reflexive: None,
            unit: self.unit,
            extras: Vec::new(),
        }
    }
}

/// An option that would have no effect, or would leave nothing, is refused.
fn check(dictionary: &Dictionary, unit: Unit, options: &TopOptions) -> Result<()> {
    let lacks = |what: &'static str| Err(dictionary.lang.lacks_tags(what));
    match () {
        () if options.lemmas && unit.gram_length().is_none() => {
            Err(Failure::Usage(Message::about("lemmas", "is for the units 2gram to 5gram")))
        }
        () if unit == Unit::Term && !options.pos.is_empty() => {
            Err(Failure::Usage(Message::about("pos", "is not for terms, which are all noun phrases")))
        }
        () if unit == Unit::Tag && !dictionary.has_tags() => lacks("tags"),
        () if (matches!(unit, Unit::LemmaPos | Unit::Term) || !options.pos.is_empty())
            && !dictionary.has_parts_of_speech() =>
        {
            lacks("parts of speech")
        }
        () => dictionary.text.running.segments.check_parts_of_speech(&options.pos),
    }
}
