//! Joins corpora that were built apart.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::build::PATIENCE;
use crate::corpus::{Languages, Settings, Store, Taken, Writer};
use crate::crawl::DEFAULT_DELAY;
use crate::error::{Advice, Failure, Message, Result};
use crate::index::Indexer;

const COMMIT_EVERY: Duration = Duration::from_secs(1);

/// What a merge found in the other corpora.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeReport {
    /// The documents at addresses that the corpus did not have.
    pub added: u64,
    /// The documents that this corpus already had with the same text.
    pub shared: u64,
    /// Those of which it had another version. The one that was read later is kept.
    pub differing: u64,
}

pub fn merge(dir: &Path, others: &[PathBuf]) -> Result<MergeReport> {
    let others = others.iter().map(|other| open(dir, other)).collect::<Result<Vec<_>>>()?;
    let mut writer = Writer::open(dir, PATIENCE)?;
    let settings = adopt(&mut writer, &others)?;
    let mut indexer = Indexer::of(&writer, crate::cores())?;
    let (mut report, mut committed) = (MergeReport::default(), Instant::now());
    for other in &others {
        other.each_url(|url| {
            match writer.take_address(other, url, &settings)? {
                Some(Taken::New) => report.added += 1,
                Some(Taken::Shared { is_changed: false }) => report.shared += 1,
                Some(Taken::Shared { is_changed: true }) => report.differing += 1,
                None => {}
            }
            if committed.elapsed() >= COMMIT_EVERY {
                writer.commit()?;
                committed = Instant::now();
            }
            Ok(())
        })?;
    }
    indexer.catch_up(&mut writer)?;
    crate::search::forget_cached_links(dir);
    Ok(report)
}

fn open(dir: &Path, other: &Path) -> Result<Store> {
    let store = Store::open(other).map_err(|failure| match failure {
        Failure::NoCorpus(_) => Failure::NoWords(format!("there is no corpus in {} to merge", other.display()).into()),
        other => other,
    })?;
    if std::fs::canonicalize(dir).ok() == std::fs::canonicalize(other).ok() {
        let cause = format!("{} is the corpus itself", other.display());
        return Err(Failure::Usage(Message::advising(cause, Advice::NameTargetCorpus)));
    }
    store.freeze()?;
    Ok(store)
}

/// The corpus keeps its own rules, and gains the others' languages, lexicons and start addresses.
fn adopt(writer: &mut Writer, others: &[Store]) -> Result<Settings> {
    let (before, mut is_new) = (writer.settings()?, !writer.has_documents()?);
    let mut settings = before.clone();
    for other in others {
        let theirs = other.settings()?;
        if std::mem::take(&mut is_new) {
            (settings.dedup, settings.is_demo) = (theirs.dedup, theirs.is_demo);
        }
        if settings.is_demo != theirs.is_demo {
            return Err(Failure::Usage(
                "that would mix the demo's sample text with real text; merge into a new folder, without the demo"
                    .into(),
            ));
        }
        settings.languages.0.extend(theirs.languages.0);
        if settings.crawl.starts.is_empty() {
            // The proxy, the contact and the WARC file were another person's.
            settings.crawl = crate::corpus::CrawlSettings { proxy: None, contact: None, warc: None, ..theirs.crawl };
        } else if !theirs.crawl.starts.is_empty() {
            let (crawl, delay) = (&mut settings.crawl, |delay: Option<f64>| delay.unwrap_or(DEFAULT_DELAY));
            crawl.delay_seconds = Some(delay(crawl.delay_seconds).max(delay(theirs.crawl.delay_seconds)));
            for (own, more) in
                [(&mut crawl.starts, theirs.crawl.starts), (&mut crawl.moved_starts, theirs.crawl.moved_starts)]
            {
                let known = foldhash::HashSet::from_iter(own.iter().cloned());
                own.extend(more.into_iter().filter(|start| !known.contains(start)));
            }
        }
        for (lang, lexicon) in other.lexicons()?.given {
            if !writer.lexicons()?.given.contains_key(&lang) {
                writer.set_lexicon(lang, &lexicon)?;
            }
        }
    }
    if settings.languages.0.contains(Languages::ALL) {
        settings.languages.0.retain(|code| code == Languages::ALL);
    }
    writer.set_settings(&settings)?;
    if settings.languages != before.languages {
        writer.derive_again()?;
    }
    Ok(settings)
}
