//! Crawls the web, or reads your files, and makes a frequency dictionary: which words are used,
//! how often and how widely. The same postings answer searches, so every count leads to its evidence.
//!
//! ```
//! use std::ops::ControlFlow;
//! use freqdict::{BuildOptions, Corpus, KwicOptions, TopOptions};
//!
//! # let folder = tempfile::tempdir()?;
//! # let dir = folder.path();
//! let mut options = BuildOptions::default();
//! options.demo = true;
//! freqdict::build(dir, &options, |_progress| ControlFlow::Continue(()))?;
//!
//! let corpus = Corpus::open(dir)?;
//! let first = &corpus.top(&TopOptions::default())?[0];
//! let lines = corpus.kwic(&first.word, &KwicOptions::default())?;
//! assert_eq!(lines.len() as u64, first.count);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod build;
mod cells;
mod compare;
mod concordance;
mod corpus;
mod coverage;
mod crawl;
mod dedup;
mod dictionary;
mod document;
mod error;
mod export;
mod extract;
mod figures;
mod files;
#[cfg(test)]
mod fuzz;
mod index;
mod input;
mod lists;
mod merge;
mod panics;
mod search;
mod status;
mod text;
mod upkeep;
mod web;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use build::{
    Block, BuildOptions, BuildReport, ExtractOptions, Extracted, ParagraphWords, Plan, Progress, ReadOptions, Word,
};
pub use compare::{CompareOptions, Comparison};
pub use concordance::{KwicLine, KwicOptions, Side};
pub use corpus::{AddressRow, Removal, Scope};
pub use coverage::{Coverage, CoverageOptions};
pub use dedup::Dedup;
pub use dictionary::{
    Article, Collocation, Commonest, Entry, Example, Sort, SourceCount, SuggestOptions, Suggestion, TopOptions, Unit,
    WordCount, WordOptions,
};
pub use error::{Error, ErrorKind};
pub use export::ExportOptions;
pub use extract::TextScope;
pub use index::{Derivation, DerivationCause};
pub use lists::BuiltInList;
pub use merge::MergeReport;
pub use search::{Hit, Rank, SearchOptions, SearchResults, SimilarOptions, Weights};
pub use status::Status;
pub use web::{ServeOptions, Server};

use dictionary::{Dictionaries, Dictionary, Listing};
use error::Failure;
use index::Snapshot;
use search::Catalogue;

/// Makes a corpus in `dir`, or adds to the one that is there.
///
/// `observer` is called about ten times a second. If it breaks, the build saves its work and returns.
pub fn build(
    dir: impl AsRef<Path>,
    options: &BuildOptions,
    mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
) -> Result<BuildReport, Error> {
    within(dir.as_ref(), |dir| build::build(dir, options, &mut observer))
}

/// What [`build()`] would do. It uses no network, and changes nothing.
pub fn plan(dir: impl AsRef<Path>, options: &BuildOptions) -> Result<Plan, Error> {
    within(dir.as_ref(), |dir| build::plan(dir, options))
}

/// Gives `visit` what a build would read from each document, until it breaks.
pub fn extract(options: &ExtractOptions, mut visit: impl FnMut(Extracted) -> ControlFlow<()>) -> Result<(), Error> {
    build::preview(options, &mut visit).map_err(Failure::public)
}

/// Compares the corpus in `dir`, or else the options' `subject`, with each reference.
pub fn compare(dir: impl AsRef<Path>, options: &CompareOptions) -> Result<Vec<Comparison>, Error> {
    within(dir.as_ref(), |dir| compare::compare(dir, options))
}

/// Gives `visit` how much of each text the corpus's words, or else the options' `subject`, cover, until it breaks.
pub fn coverage(
    dir: impl AsRef<Path>,
    options: &CoverageOptions,
    mut visit: impl FnMut(Coverage) -> ControlFlow<()>,
) -> Result<(), Error> {
    within(dir.as_ref(), |dir| coverage::coverage(dir, options, &mut visit))
}

/// The reference lists that [`compare()`] knows by name.
pub fn built_in_lists() -> &'static [BuiltInList] {
    lists::BUILT_IN
}

/// Verifies the corpus, its index and their agreement. Returns the faults, if there are any.
pub fn check(dir: impl AsRef<Path>) -> Result<Vec<String>, Error> {
    within(dir.as_ref(), upkeep::check)
}

/// Derives the index and the dictionaries again from the stored text.
pub fn rebuild(dir: impl AsRef<Path>) -> Result<(), Error> {
    rebuild_observed(dir, |_| ())
}

/// As [`rebuild`], and tells `observer` about ten times a second how far it has come.
pub fn rebuild_observed(dir: impl AsRef<Path>, mut observer: impl FnMut(Derivation)) -> Result<(), Error> {
    within(dir.as_ref(), |dir| upkeep::rebuild(dir, &mut observer))
}

/// Derives whatever the corpus's index lacks, and tells `observer` how far that has come. Any other call does the same in
/// silence, so this is for a program that wants to show it.
pub fn update_index(dir: impl AsRef<Path>, mut observer: impl FnMut(Derivation)) -> Result<(), Error> {
    within(dir.as_ref(), |dir| Snapshot::update_index(dir, &mut observer))
}

/// Takes documents out of the corpus. Returns how many.
pub fn remove(dir: impl AsRef<Path>, removal: &Removal) -> Result<u64, Error> {
    within(dir.as_ref(), |dir| upkeep::remove(dir, removal))
}

/// The addresses of the documents that [`remove`] would take out.
pub fn removable(dir: impl AsRef<Path>, removal: &Removal) -> Result<Vec<String>, Error> {
    within(dir.as_ref(), |dir| upkeep::removable(dir, removal))
}

/// Makes `folder` a whole copy of the corpus, also while it is being built or after a crash.
pub fn backup(dir: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<(), Error> {
    within(dir.as_ref(), |dir| upkeep::backup(dir, folder.as_ref()))
}

/// Adds other corpora to the one in `dir`, which need not exist. What they share is counted once, and they are not changed.
pub fn merge(dir: impl AsRef<Path>, others: &[PathBuf]) -> Result<MergeReport, Error> {
    within(dir.as_ref(), |dir| merge::merge(dir, others))
}

/// A dictionary in Parquet, as the Spark job or [`Corpus::export`] wrote it. It is held in memory.
pub struct DictionaryFile {
    dictionary: Dictionary,
    unit: Unit,
}

impl DictionaryFile {
    /// Reads the file, or the one file in a folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        dictionary::file::read(path.as_ref())
            .map(|(dictionary, unit)| Self { dictionary, unit })
            .map_err(Failure::public)
    }

    /// Whether it counts forms or lemmas.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// As [`Corpus::entries`].
    pub fn entries(&self, options: &TopOptions, visit: impl FnMut(Entry) -> ControlFlow<()>) -> Result<(), Error> {
        let listing = Listing::new(&self.dictionary, &self.options(options)?).map_err(Failure::public)?;
        let _ = listing.entries().try_for_each(visit);
        Ok(())
    }

    /// As [`Corpus::export`], in the formats that need no text.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<u64, Error> {
        let (path, options) = (path.as_ref(), &ExportOptions { top: self.options(&options.top)?, ..options.clone() });
        let format = export::Format::of(path, options.format.as_deref());
        format.and_then(|format| export::export(None, &self.dictionary, path, format, options)).map_err(Failure::public)
    }

    fn options(&self, options: &TopOptions) -> Result<TopOptions, Error> {
        dictionary::file::options(&self.dictionary, self.unit, options).map_err(Failure::public)
    }
}

impl std::fmt::Debug for DictionaryFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("DictionaryFile").field(&self.dictionary.lang).field(&self.unit).finish()
    }
}

/// A corpus as it stood when it was opened. Open it again to see what a build has added since.
pub struct Corpus {
    snapshot: Snapshot,
    dictionaries: Arc<Dictionaries>,
    catalogue: OnceLock<Catalogue>,
}

impl Corpus {
    /// Opens the corpus in `dir` for reading, even while a build is running.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        within(dir.as_ref(), Snapshot::open).map(|snapshot| Self {
            snapshot,
            dictionaries: Arc::default(),
            catalogue: OnceLock::new(),
        })
    }

    /// The dictionary.
    pub fn top(&self, options: &TopOptions) -> Result<Vec<Entry>, Error> {
        self.look_up(options.lang.as_deref(), |dictionary| Ok(Listing::new(dictionary, options)?.entries().collect()))
    }

    /// Gives `visit` each entry of [`Corpus::top`] in turn, until it breaks. Millions of n-grams need far less memory so.
    pub fn entries(&self, options: &TopOptions, visit: impl FnMut(Entry) -> ControlFlow<()>) -> Result<(), Error> {
        self.look_up(options.lang.as_deref(), |dictionary| {
            let _ = Listing::new(dictionary, options)?.entries().try_for_each(visit);
            Ok(())
        })
    }

    /// The commonest forms of the largest language, as [`Corpus::top`] gives them but with fewer figures. Just after a
    /// change to a large corpus, it is many times as quick.
    pub fn commonest(&self, limit: usize) -> Result<Vec<Commonest>, Error> {
        within(self.snapshot.store.dir(), |_| dictionary::commonest(&self.snapshot, &self.dictionaries, limit))
    }

    /// All that the corpus knows of one word.
    pub fn word(&self, word: &str, options: &WordOptions) -> Result<Article, Error> {
        self.look_up(options.lang.as_deref(), |dictionary| {
            dictionary::article(&self.snapshot, dictionary, word, options)
        })
    }

    /// One line for each counted occurrence of a form, lemma or phrase.
    pub fn kwic(&self, query: &str, options: &KwicOptions) -> Result<Vec<KwicLine>, Error> {
        within(self.snapshot.store.dir(), |_| {
            concordance::lines(
                &self.snapshot,
                query,
                Dictionaries::language_of_queries(&self.snapshot, options.lang.as_deref())?,
                options,
            )
        })
    }

    /// The documents that match `query` best.
    pub fn search(&self, query: &str, options: &SearchOptions) -> Result<SearchResults, Error> {
        self.browse(|catalogue| search::search(&self.snapshot, catalogue, &self.dictionaries, query, options))
    }

    /// The documents that share paragraphs with the one at `url`, and then those most like it.
    pub fn similar(&self, url: &str, options: &SimilarOptions) -> Result<Vec<Hit>, Error> {
        self.browse(|catalogue| search::similar(&self.snapshot, catalogue, url, options))
    }

    /// Completions of the last word of `text`, or after a space, the words that may follow.
    pub fn suggest(&self, text: &str, options: &SuggestOptions) -> Result<Vec<Suggestion>, Error> {
        self.look_up(options.lang.as_deref(), |dictionary| {
            dictionary::suggest(&self.snapshot, dictionary, text, options.limit)
        })
    }

    /// Writes the dictionary to a file, whole or not at all. Returns the number of rows.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<u64, Error> {
        let format = export::Format::of(path.as_ref(), options.format.as_deref()).map_err(Failure::public)?;
        self.look_up(options.top.lang.as_deref(), |dictionary| {
            export::export(Some(&self.snapshot), dictionary, path.as_ref(), format, options)
        })
    }

    /// One summary.
    pub fn status(&self) -> Result<Status, Error> {
        within(self.snapshot.store.dir(), |_| status::status(&self.snapshot, &self.dictionaries))
    }

    /// Gives `visit` each address and file in turn, until it breaks. `state` is one of
    /// [`AddressRow::state`], or `None` for all.
    pub fn urls(&self, state: Option<&str>, mut visit: impl FnMut(AddressRow) -> ControlFlow<()>) -> Result<(), Error> {
        within(self.snapshot.store.dir(), |_| {
            let filter = corpus::AddressFilter::of_state(state)?;
            search::each_ranked_address(&self.snapshot, filter, |row| visit(row).is_continue())
        })
    }

    fn browse<T>(&self, read: impl FnOnce(&Catalogue) -> error::Result<T>) -> Result<T, Error> {
        within(self.snapshot.store.dir(), |_| match self.catalogue.get() {
            Some(catalogue) => read(catalogue),
            None => Catalogue::of(&self.snapshot).and_then(|catalogue| read(self.catalogue.get_or_init(|| catalogue))),
        })
    }

    fn look_up<T>(&self, lang: Option<&str>, read: impl FnOnce(&Dictionary) -> error::Result<T>) -> Result<T, Error> {
        within(self.snapshot.store.dir(), |_| read(&*self.dictionaries.choose(&self.snapshot, lang)?))
    }
}

impl std::fmt::Debug for Corpus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Corpus").field(&self.snapshot.store.dir()).finish()
    }
}

fn within<T>(dir: &Path, work: impl FnOnce(&Path) -> error::Result<T>) -> Result<T, Error> {
    work(dir).map_err(|failure| failure.in_corpus(dir))
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
