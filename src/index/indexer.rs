//! Brings the index up to the corpus, change by change.

use std::fs;
use std::path::Path;

use tantivy::indexer::LogMergePolicy;
use tantivy::{Index, IndexWriter, TantivyDocument, Term};

use super::{Checkpoint, ID, TOKENIZER, Zone, last_commit, schema, tokens};
use crate::corpus::{Changed, INDEX, Store, Version, Writer};
use crate::error::{At, Result};

const MEMORY_PER_THREAD: usize = 96 << 20;
const MAX_THREADS: usize = 4;
/// Tantivy queues ten thousand documents, whatever their size. A commit empties the queue.
const MAX_UNCOMMITTED_TEXT: usize = 128 << 20;

/// Only the holder of the corpus's [`Writer`] may have one.
pub struct Indexer {
    writer: IndexWriter,
    added: Checkpoint,
    committed: Option<Checkpoint>,
    uncommitted_text: usize,
}

impl Indexer {
    /// An index that cannot be read, or is not this corpus's, is started again.
    pub fn open(corpus: &Writer, threads: usize) -> Result<Self> {
        let (dir, version) = (corpus.dir().join(INDEX), corpus.version()?);
        let (index, committed) = match usable(&dir, version) {
            Some((index, checkpoint)) => (index, Some(checkpoint)),
            None => {
                if dir.exists() {
                    fs::remove_dir_all(&dir).at(&dir)?;
                }
                fs::create_dir(&dir).at(&dir)?;
                (Index::create_in_dir(&dir, schema())?, None)
            }
        };
        index.tokenizers().register(TOKENIZER, tokens::Paragraphs::new(corpus.lexicons()?));
        let threads = threads.clamp(1, MAX_THREADS);
        let writer: IndexWriter = index.writer_with_num_threads(threads, threads * MEMORY_PER_THREAD)?;
        let mut policy = LogMergePolicy::default();
        policy.set_del_docs_ratio_before_merge(0.3);
        writer.set_merge_policy(Box::new(policy));
        let added = committed.unwrap_or(Checkpoint { epoch: version.epoch, ..Checkpoint::default() });
        let mut indexer = Self { writer, added, committed, uncommitted_text: 0 };
        indexer.commit()?;
        Ok(indexer)
    }

    /// Commits the corpus and brings its index level with it.
    pub fn catch_up(corpus: &mut Writer, threads: usize) -> Result<()> {
        corpus.commit()?;
        let mut indexer = Self::open(corpus, threads)?;
        indexer.follow(&Store::open(corpus.dir())?)?;
        corpus.purge(indexer.finish()?)?;
        corpus.commit()
    }

    /// Takes in all that has been committed to `store`, which is a connection of its own.
    pub fn follow(&mut self, store: &Store) -> Result<()> {
        let version = store.freeze()?;
        store.each_change_after(self.added.change, |changed| self.apply(store, &changed))?;
        self.added.change = version.change;
        store.let_go()
    }

    fn apply(&mut self, store: &Store, changed: &Changed) -> Result<()> {
        if changed.id <= self.added.last_document {
            self.writer.delete_term(Term::from_field_i64(ID, changed.id));
        }
        self.added.last_document = self.added.last_document.max(changed.id);
        self.added.change = changed.change;
        if !changed.is_live {
            return Ok(());
        }
        let [mut text, mut title, mut headings, mut address] = Zone::ALL.map(|_| String::new());
        for (paragraph, &counts) in store.paragraphs(changed.id)?.iter().zip(&changed.counts) {
            tokens::push_line(&mut text, &paragraph.text, paragraph.lang, counts);
            if paragraph.is_heading {
                tokens::push_line(&mut headings, &paragraph.text, paragraph.lang, false);
            }
        }
        tokens::push_line(&mut title, changed.title.as_deref().unwrap_or_default(), changed.lang, false);
        tokens::push_line(&mut address, &tokens::address_words(&changed.url), changed.lang, false);
        let mut document = TantivyDocument::with_capacity(text.len() + title.len() + 32);
        document.add_i64(ID, changed.id);
        Zone::ALL
            .into_iter()
            .zip([&text, &title, &headings, &address])
            .for_each(|(zone, lines)| document.add_text(zone.field(), lines));
        self.writer.add_document(document)?;
        self.uncommitted_text += text.len();
        if self.uncommitted_text > MAX_UNCOMMITTED_TEXT {
            self.commit()?;
        }
        Ok(())
    }

    /// Returns the last change that the index now holds.
    pub fn commit(&mut self) -> Result<i64> {
        if self.committed != Some(self.added) {
            let mut commit = self.writer.prepare_commit()?;
            commit.set_payload(&serde_json::json!(self.added).to_string());
            commit.commit()?;
            (self.committed, self.uncommitted_text) = (Some(self.added), 0);
        }
        Ok(self.added.change)
    }

    /// Commits, and waits for the merges.
    pub fn finish(mut self) -> Result<i64> {
        let checkpoint = self.commit()?;
        self.writer.wait_merging_threads()?;
        Ok(checkpoint)
    }
}

fn usable(dir: &Path, version: Version) -> Option<(Index, Checkpoint)> {
    let index = Index::open_in_dir(dir).ok()?;
    let checkpoint = last_commit(&index).ok()?.0.filter(|checkpoint| checkpoint.fits(version))?;
    Some((index, checkpoint))
}
