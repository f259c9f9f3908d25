//! The evidence behind the counts: pages of a concordance, stored texts, sites and addresses.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::{AddressFilter, Corpus, Reason, Site, SiteLink, within};
use crate::corpus::{Heading, Store};
use crate::document::Paragraph;
use crate::error::Failure;
use crate::text::Words;
use crate::{AddressRow, Error, search};

/// A document as the corpus holds it.
pub struct StoredText {
    pub heading: Heading,
    pub paragraphs: Vec<Paragraph>,
    /// For each paragraph, why it does not count, if it does not.
    pub verdicts: Vec<Option<Reason>>,
}

/// Where a token stands in a stored text.
pub struct TokenPlace {
    pub paragraph: usize,
    pub bytes: Range<usize>,
}

impl StoredText {
    /// Finds the token at a position that a concordance line gave.
    pub fn locate(&self, mut position: usize) -> Option<TokenPlace> {
        let mut words = Words::default();
        for (number, paragraph) in self.paragraphs.iter().enumerate() {
            words.cut_paragraph(paragraph);
            if let Some(token) = words.tokens().get(position) {
                return Some(TokenPlace { paragraph: number, bytes: token.span() });
            }
            // The end of a paragraph takes up one position.
            position = position.checked_sub(words.tokens().len() + 1)?;
        }
        None
    }
}

impl Corpus {
    /// Whether a document is stored under exactly this address.
    pub(crate) fn has_text(&self, url: &str) -> Result<bool, Error> {
        self.read(|snapshot, _| Ok(snapshot.store.document_at_url(url)?.is_some()))
    }

    pub(crate) fn text(&self, url: &str) -> Result<Option<StoredText>, Error> {
        self.read(|snapshot, _| {
            let store = &snapshot.store;
            let Some(id) = store.document_at_url(url)? else { return Ok(None) };
            let (heading, paragraphs) = (store.heading(id)?, store.paragraphs(id)?);
            Ok(Some(StoredText { heading, paragraphs, verdicts: store.paragraph_verdicts(id)? }))
        })
    }

    /// The site with the most words comes first.
    pub(crate) fn sites(&self) -> Result<Vec<Site>, Error> {
        self.read(|snapshot, _| snapshot.store.sites())
    }

    /// The links that leave or reach `site`, the most numerous first.
    pub(crate) fn site_links(&self, site: &str) -> Result<Vec<SiteLink>, Error> {
        self.read(|snapshot, _| snapshot.store.links_of_site(site))
    }

    /// Visits the addresses that pass `filter`, each with its PageRank.
    pub(crate) fn ranked_addresses(
        &self,
        filter: AddressFilter<'_>,
        mut visit: impl FnMut(AddressRow) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.read(|snapshot, _| {
            search::each_ranked_address(snapshot, filter.checked()?, |row| visit(row).is_continue())
        })
    }

    /// The same without PageRank, which a running crawl would have to compute again for each call.
    pub(crate) fn addresses(
        &self,
        filter: AddressFilter<'_>,
        mut visit: impl FnMut(AddressRow) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.read(|snapshot, _| snapshot.store.each_address(filter.checked()?, |row| visit(row).is_continue()))
    }
}

/// Where a crawl stands. It is read from the database alone, which runs ahead of the index, and is quick at any size.
#[derive(Default)]
pub struct CrawlState {
    pub starts: Vec<String>,
    pub is_demo: bool,
    pub has_documents: bool,
    /// The addresses of the documents that were stored last.
    pub visited: Vec<String>,
    /// Some of the addresses that wait.
    pub queued: Vec<String>,
}

impl CrawlState {
    /// Lists at most `listed` addresses of each kind. A corpus that does not exist yet has the default state.
    pub fn of(dir: &Path, listed: u32) -> Result<Self, Error> {
        within(dir, |dir| {
            let store = match Store::open(dir) {
                Err(Failure::NoCorpus(_)) => return Ok(Self::default()),
                store => store?,
            };
            let (settings, [visited, queued]) = (store.settings()?, store.crawl_front(listed)?);
            let has_documents = store.has_documents()?;
            Ok(Self { starts: settings.crawl.starts, is_demo: settings.is_demo, has_documents, visited, queued })
        })
    }
}
