//! Joins corpora that were built apart.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::base::error::{Advice, Failure, Message, Result};
use crate::base::files::real_path;
use crate::base::phrase::Phrase;
use crate::base::phrase::remark;
use crate::collect::build::{PATIENCE, notices_of_repeats};
use crate::collect::crawl::DEFAULT_DELAY;
use crate::language::Lexicons;
use crate::store::corpus::{Languages, MergeOutcome, Settings, Store, Writer};
use crate::store::index::Indexer;

const COMMIT_EVERY: Duration = Duration::from_secs(1);

/// What a merge found in the other corpora.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeReport {
    /// The documents at addresses that the corpus did not have.
    pub added: u64,
    /// The documents that this corpus already had with the same text.
    pub shared: u64,
    /// Those of which it had another version. The one that was read later is kept, unless it is a stub.
    pub differing: u64,
    /// What else a user should know, in whole sentences.
    pub notices: Vec<String>,
    /// The same notices as phrases, for a front end to put into its own words.
    pub(crate) phrases: Vec<Phrase>,
}

pub fn merge(dir: &Path, others: &[PathBuf]) -> Result<MergeReport> {
    let mut others = others.iter().map(|other| open(dir, other)).collect::<Result<Vec<_>>>()?;
    // Where they disagree, the first one holds. That is the one that was changed last, whatever the order of arguments.
    others.sort_by_cached_key(|other| std::cmp::Reverse(other.last_command().ok()));
    let (mut writer, mut report) = (Writer::open(dir, PATIENCE)?, MergeReport::default());
    writer.begin_command("merge")?;
    let settings = adopt(&mut writer, &others, &mut report.phrases)?;
    let (mut indexer, mut committed) = (Indexer::of(&writer, crate::base::threads::cores())?, Instant::now());
    for other in &others {
        writer.take_corpus(other, &settings, &mut |writer, taken| {
            match taken {
                MergeOutcome::New => report.added += 1,
                MergeOutcome::Shared { is_changed: false } => report.shared += 1,
                MergeOutcome::Shared { is_changed: true } => report.differing += 1,
            }
            if committed.elapsed() >= COMMIT_EVERY {
                writer.commit()?;
                committed = Instant::now();
            }
            Ok(())
        })?;
    }
    indexer.catch_up(&mut writer)?;
    report.phrases.extend(notices_of_repeats(&writer)?);
    report.notices = Phrase::to_strings(&report.phrases);
    crate::store::index::Cache::forget_links(dir);
    Ok(report)
}

fn open(dir: &Path, other: &Path) -> Result<Store> {
    let store = Store::open_unchanged(other).map_err(|failure| match failure {
        Failure::NoCorpus(_) => Failure::NoWords(format!("there is no corpus in {} to merge", other.display()).into()),
        other => other,
    })?;
    if real_path(dir).ok() == real_path(other).ok() {
        let cause = format!("{} is the corpus itself", other.display());
        return Err(Failure::Usage(Message::advising(cause, Advice::NameTargetCorpus)));
    }
    store.freeze()?;
    // Its damage would get new checksums here, and could no longer be found.
    if let Some(damage) = store.first_damage()? {
        return Err(Failure::Usage(
            format!("{} is damaged ({damage}); `freqdict check` says what to do", other.display()).into(),
        ));
    }
    Ok(store)
}

/// The corpus keeps its own rules, and gains the others' languages, lexicons and start addresses.
fn adopt(writer: &mut Writer, others: &[Store], notices: &mut Vec<Phrase>) -> Result<Settings> {
    let before = writer.settings()?;
    let mut settings = before.clone();
    let all = others.iter().map(Store::settings).collect::<Result<Vec<_>>>()?;
    if writer.last_document()? == 0 {
        settings.is_demo = all.iter().any(|theirs| theirs.is_demo);
        settings.dedup = all.iter().map(|theirs| theirs.dedup).all_equal_value().unwrap_or_default();
    }
    if all.iter().any(|theirs| theirs.dedup != settings.dedup) {
        let name = serde_json::json!(settings.dedup);
        notices.push(remark!(
            "The corpora differ in [[dedup]]. This one has {name}; [[build: dedup]] changes that.",
            name
        ));
    }
    for (other, theirs) in others.iter().zip(all) {
        if settings.is_demo != theirs.is_demo {
            return Err(Failure::Usage(
                "that would mix the demo's sample text with real text; merge into a new folder, without the demo"
                    .into(),
            ));
        }
        settings.languages.0.extend(theirs.languages.0);
        settings.tables.extend(theirs.tables);
        if settings.crawl.starts.is_empty() {
            // The proxy, the contact and the WARC file were another person's.
            settings.crawl =
                crate::store::corpus::CrawlSettings { proxy: None, contact: None, warc: None, ..theirs.crawl };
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
        let Lexicons { given, packs, .. } = other.lexicons()?;
        for (lang, pack) in packs {
            match writer.lexicons()?.packs.get(&lang) {
                None => writer.set_pack(&pack)?,
                Some(own) if **own == *pack => {}
                Some(_) => notices.push(remark!(
                    "{folder} has another pack for {lang}, which was not taken. [[build: pack=FILE]] replaces this corpus's.",
                    folder = other.dir().display(),
                    lang
                )),
            }
        }
        for (lang, lexicon) in given {
            let (joined, disputed) = match writer.lexicons()?.given.get(&lang) {
                Some(own) => own.joined_with(&lexicon),
                None => (lexicon.as_ref().clone(), Vec::new()),
            };
            writer.set_lexicon(lang, &joined)?;
            if let Some(form) = disputed.first() {
                notices.push(format!(
                    "Forms to which the lexicon of {} gives another lemma, which was not taken: {}, such as {form:?}.",
                    other.dir().display(),
                    disputed.len()
                ).into());
            }
        }
    }
    if settings.languages.0.contains(Languages::ALL) {
        settings.languages.0.retain(|code| code == Languages::ALL);
    }
    writer.set_settings(&settings)?;
    if (&settings.languages, settings.dedup) != (&before.languages, before.dedup) {
        writer.derive_again()?;
    }
    Ok(settings)
}
