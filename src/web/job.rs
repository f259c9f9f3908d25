//! What the pages have asked of a build, and how far it has come. It is saved in the corpus's folder, so that a crawl and
//! its schedule outlive the server.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::error::{At, Result};
use crate::facade::Steering;
use crate::{BuildOptions, Progress, ReadOptions, Scope};

const FILE: &str = "corpus.server.json";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Idle,
    Running,
    Paused,
    Stopped,
    Finished,
    Failed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub pages: Option<u64>,
    pub words: Option<u64>,
    pub time: Option<Duration>,
}

/// A setting that is `None` stays as the corpus has stored it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    pub inputs: Vec<PathBuf>,
    /// The folder of the uploaded files that are the inputs. It is deleted once they have been read.
    pub upload: Option<PathBuf>,
    pub is_demo: bool,
    pub takes_all_queues: bool,
    /// For a refresh, the age from which a page is visited again.
    pub older_than: Option<Duration>,
    pub only_revisits: bool,
    pub budget: Budget,
    pub languages: Vec<String>,
    pub assume_lang: Option<String>,
    pub source: Option<String>,
    pub scope: Option<Scope>,
    pub depth: Option<u32>,
    pub per_level: Option<u32>,
    pub max_pages_per_site: Option<u32>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub topic: Option<String>,
    pub delay: Option<Duration>,
    pub contact: Option<String>,
    pub render: Option<bool>,
    pub research: Option<bool>,
}

impl Job {
    /// The options of a build that goes on after `done`, or with `None`, starts the job.
    pub fn options(&self, done: Option<&Figures>) -> BuildOptions {
        let (job, spent) = (self.clone(), done.copied().unwrap_or_default());
        let Self { inputs, assume_lang, source, include, exclude, delay, contact, render, research, .. } = job;
        BuildOptions {
            read: ReadOptions {
                inputs,
                assume_lang,
                source,
                include,
                exclude,
                delay,
                contact,
                render,
                research,
                ..ReadOptions::default()
            },
            languages: job.languages,
            demo: job.is_demo,
            scope: job.scope,
            max_pages: job.budget.pages.map(|most| most.saturating_sub(spent.pages)),
            max_words: job.budget.words.map(|most| most.saturating_sub(spent.words)),
            max_time: job.budget.time.map(|most| most.saturating_sub(spent.elapsed)),
            max_pages_per_site: job.max_pages_per_site,
            depth: job.depth,
            per_level: job.per_level,
            topic: job.topic,
            // The pages that a paused refresh has not reached are still in the queue.
            older_than: job.older_than.filter(|_| done.is_none()),
            steering: Steering {
                resumes: done.is_some(),
                takes_all_queues: job.takes_all_queues,
                only_revisits: job.only_revisits,
            },
            ..BuildOptions::default()
        }
    }
}

/// How far a job has come, over all its pauses.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    pub pages: u64,
    pub unchanged: u64,
    pub failed: u64,
    pub words: u64,
    pub queued: u64,
    pub elapsed: Duration,
}

impl Figures {
    pub fn and(self, run: &Progress) -> Self {
        Self {
            pages: self.pages + run.pages,
            unchanged: self.unchanged + run.unchanged,
            failed: self.failed + run.failed,
            words: self.words + run.words,
            queued: run.queued,
            elapsed: self.elapsed + run.elapsed,
        }
    }
}

/// What each refresh does.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Refresh {
    pub budget: Budget,
    /// Whether it goes on to new addresses once it has seen the old ones.
    pub takes_new_pages: bool,
}

impl Refresh {
    pub fn job(self, older_than: Duration) -> Job {
        Job {
            older_than: Some(older_than),
            only_revisits: !self.takes_new_pages,
            budget: self.budget,
            ..Job::default()
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Schedule {
    pub every: Duration,
    pub next: SystemTime,
    pub refresh: Refresh,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub phase: Phase,
    pub job: Job,
    pub figures: Figures,
    /// The budget of the last crawl that the user started, which her next one is offered.
    pub crawl_budget: Option<Budget>,
    pub schedule: Option<Schedule>,
}

impl Record {
    /// A file that is missing or damaged loses nothing of the corpus, and is taken for an empty record.
    pub fn load(corpus: &Path) -> Self {
        std::fs::read(corpus.join(FILE)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    pub fn save(&self, corpus: &Path) -> Result<()> {
        let path = corpus.join(FILE);
        std::fs::create_dir_all(corpus).at(corpus)?;
        crate::files::write_whole(&path, |out| {
            serde_json::to_vec(self).map_err(Into::into).and_then(|json| out.write_all(&json)).at(&path)
        })
    }
}
