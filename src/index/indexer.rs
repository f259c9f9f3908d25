//! Brings the index up to the corpus: new documents become new segments.
//!
//! There is no merging. A segment that is small, or has lost over a third of its words, is given up, and its
//! documents are indexed again.

use std::fs;
use std::path::{Path, PathBuf};

use crossbeam_channel::Receiver;
use foldhash::{HashMap, HashSet};

use super::draft::Draft;
use super::manifest::{self, Listed, Manifest};
use super::packing;
use super::segment::Segment;
use crate::corpus::{CACHE, DocumentId, INDEX, Store, Writer};
use crate::error::{At, Result};
use crate::text::Analyser;

/// A segment is made in memory, at some 25 bytes a word.
pub const SEGMENT_WORDS: u64 = 8 << 20;
/// Odd text can have many more words, or different ones, than its stored size foretells.
const MAX_TOKENS: usize = 12 << 20;
const MAX_TERMS: usize = 1 << 20;
/// Fewer are not worth another thread.
const MIN_WORDS: u64 = 100_000;
/// Each has a segment in memory.
const MAX_THREADS: usize = 8;
/// So many small segments of about one size become one.
const CROWD: u64 = 6;

/// A document, and about how many words it has.
type Sizing = (DocumentId, u64);

/// Only the holder of the corpus's [`Writer`] may have one for the corpus's own index.
pub struct Indexer {
    dir: PathBuf,
    epoch: i64,
    /// The last change that is committed; `None` before the first commit.
    change: Option<i64>,
    segments: Vec<Segment>,
    /// One for each thread.
    analysers: Vec<Analyser>,
}

impl Indexer {
    /// An index that cannot be read, or is not this corpus's, is started again. Open it before any document changes:
    /// after a power cut it may be ahead of the store.
    pub fn open(store: &Store, dir: &Path, threads: usize) -> Result<Self> {
        let (version, lexicons) = (store.version()?, store.lexicons()?);
        let usable = Manifest::read(dir).filter(|found| found.0.fits(version)).and_then(|(manifest, _)| {
            let segments = manifest.segments.into_iter().map(|listed| Segment::open(dir, listed).ok());
            Some((Some(manifest.change), segments.collect::<Option<_>>()?))
        });
        let (change, segments) = usable.unwrap_or_default();
        let analysers = (0..threads.clamp(1, MAX_THREADS)).map(|_| Analyser::new(lexicons.clone())).collect();
        Ok(Self { dir: dir.to_owned(), epoch: version.epoch, change, segments, analysers })
    }

    pub fn of(corpus: &Writer, threads: usize) -> Result<Self> {
        Self::open(corpus, &corpus.dir().join(INDEX), threads)
    }

    /// Commits the corpus and brings its index level with it.
    pub fn catch_up(&mut self, corpus: &mut Writer) -> Result<()> {
        corpus.commit()?;
        corpus.purge(self.follow(corpus)?)?;
        corpus.commit()
    }

    /// Takes in all of `store`, which must be committed and stand still. Returns its last change.
    pub fn follow(&mut self, store: &Store) -> Result<i64> {
        let last = store.version()?.change;
        if self.change == Some(last) {
            return Ok(last);
        }
        let changes = store.changes_after(self.change.unwrap_or(0))?;
        self.forget(&changes.iter().map(|change| change.0).collect());
        let new = Vec::from_iter(changes.iter().filter_map(|&(id, words)| Some((id, words?))));
        let again = self.give_up_segments();
        let mut jobs = Job::share(&new, self.analysers.len() as u64);
        jobs.extend(again.iter().flat_map(|documents| Job::share(documents, 1)));
        for listed in self.write(store.dir(), jobs)? {
            self.segments.push(Segment::open(&self.dir, listed)?);
        }
        let segments = self.segments.iter().map(|segment| segment.listed.clone()).collect();
        Manifest { epoch: self.epoch, change: last, segments }.write(&self.dir)?;
        self.change = Some(last);
        // The cached files are of the last manifest. Whatever cannot be removed is not read again.
        let _ = fs::remove_dir_all(store.dir().join(CACHE));
        self.tidy()?;
        Ok(last)
    }

    fn forget(&mut self, documents: &HashSet<DocumentId>) {
        for segment in &mut self.segments {
            let numbered = (0..).zip(segment.ids());
            segment
                .listed
                .gone
                .extend(numbered.filter(|(_, id)| id.is_some_and(|id| documents.contains(&id))).map(|n| n.0));
        }
    }

    /// Returns their documents, in groups that belong together.
    fn give_up_segments(&mut self) -> Vec<Vec<Sizing>> {
        let live = |segment: &Segment| {
            let members = segment.ids().into_iter().zip(&segment.members);
            Vec::from_iter(members.filter_map(|(id, member)| Some((id?, 1 + u64::from(member.lengths[0])))))
        };
        let mut tiers: HashMap<Option<u32>, Vec<Segment>> = HashMap::default();
        let mut again = vec![Vec::new()];
        for segment in std::mem::take(&mut self.segments) {
            let documents = live(&segment);
            let size: u64 = documents.iter().map(|document| document.1).sum();
            if 3 * size < 2 * segment.members.iter().map(|member| 1 + u64::from(member.lengths[0])).sum::<u64>() {
                again[0].extend(documents);
            } else {
                let tier = (size < SEGMENT_WORDS / 4).then(|| size.max(MIN_WORDS / 10).ilog(CROWD));
                tiers.entry(tier).or_default().push(segment);
            }
        }
        for (tier, segments) in tiers {
            if tier.is_some() && segments.len() as u64 >= CROWD {
                again.push(segments.iter().flat_map(live).collect());
            } else {
                self.segments.extend(segments);
            }
        }
        again
    }

    fn write(&mut self, corpus: &Path, jobs: Vec<Job>) -> Result<Vec<Listed>> {
        let (dir, threads, jobs) = (&self.dir, jobs.len(), queue(jobs));
        let work = |analyser: &mut Analyser| {
            let (store, mut written) = (Store::open(corpus)?, Vec::new());
            for job in &jobs {
                while let Ok(first) = job.documents.try_recv() {
                    let mut draft = Draft::new(job.words as usize * 3 / 2);
                    for id in [first].into_iter().chain(&job.documents) {
                        draft.add(&store.indexable(id)?, analyser);
                        if draft.tokens.len() > MAX_TOKENS || draft.terms.len() > MAX_TERMS {
                            break;
                        }
                    }
                    written.push(packing::write(draft, dir)?);
                }
            }
            Ok(written)
        };
        let written: Result<Vec<_>> = std::thread::scope(|scope| {
            let threads = Vec::from_iter(self.analysers.iter_mut().take(threads).map(|one| scope.spawn(|| work(one))));
            // This thread would only wait. If it fails, the log stays, and nothing is lost.
            let _ = Store::open(corpus).and_then(|store| store.settle_log());
            threads.into_iter().map(|one| one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        Ok(written?.concat())
    }

    /// Removes the files that the manifest does not name. A reader that has one open keeps it.
    fn tidy(&self) -> Result<()> {
        let mut kept = HashSet::from_iter(self.segments.iter().map(|segment| segment.listed.path(&self.dir)));
        kept.insert(self.dir.join(manifest::NAME));
        for path in fs::read_dir(&self.dir).at(&self.dir)?.flatten().map(|entry| entry.path()) {
            if !kept.contains(&path) {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// The making of one segment. Jobs that run side by side draw on one queue, so that they end together.
#[derive(Clone)]
struct Job {
    documents: Receiver<DocumentId>,
    /// About how many it will get.
    words: u64,
}

impl Job {
    fn share(documents: &[Sizing], threads: u64) -> Vec<Self> {
        let total: u64 = documents.iter().map(|document| document.1).sum();
        let (rounds, mut sum) = (total.div_ceil(threads * SEGMENT_WORDS * 5 / 4), 0);
        let same_round = |last: &Sizing, _: &Sizing| {
            sum += last.1;
            (sum - last.1) * rounds / total == sum * rounds / total
        };
        let jobs = |round: &[Sizing]| {
            let words: u64 = round.iter().map(|document| document.1).sum();
            let (documents, threads) = (queue(round.iter().map(|one| one.0)), threads.min(words / MIN_WORDS).max(1));
            vec![Self { documents, words: words / threads }; threads as usize]
        };
        documents.chunk_by(same_round).flat_map(jobs).collect()
    }
}

fn queue<T>(items: impl IntoIterator<Item = T>) -> Receiver<T> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    items.into_iter().for_each(|item| _ = sender.send(item));
    receiver
}
