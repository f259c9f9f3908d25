//! The one crawl that the interface steers. It is an ordinary build, on a thread of its own.
//!
//! A pause ends that build, which saves all and frees the corpus; resuming starts another with what is left of the limits.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::lock;
use super::reply::Problem;
use crate::error::Message;
use crate::{BuildOptions, Progress};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Idle,
    Running,
    Paused,
    Stopped,
    Finished,
    Failed,
}

#[derive(Clone, Default)]
pub struct State {
    pub phase: Phase,
    /// Since the start, over all pauses.
    pub progress: Progress,
    /// The last build's notices, or why it failed.
    pub messages: Vec<String>,
    /// Why the last run failed, in the phase [`Phase::Failed`].
    pub failure: Option<Message>,
    pub refresh_every: Option<Duration>,
    pub next_refresh: Option<Instant>,
    options: BuildOptions,
    /// The phase that a running build has been asked to end in.
    ending: Option<Phase>,
}

pub struct Crawler {
    dir: PathBuf,
    state: Arc<Mutex<State>>,
    /// The thread that runs the build. Its lock also makes the commands to the crawler take turns.
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Crawler {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), state: Arc::default(), thread: Mutex::default() }
    }

    pub fn state(&self) -> State {
        lock(&self.state).clone()
    }

    pub fn start(&self, options: BuildOptions) -> Result<(), Problem> {
        crate::plan(&self.dir, &options)?;
        let (mut thread, mut state) = (lock(&self.thread), lock(&self.state));
        if state.phase == Phase::Running {
            return Err(Problem::new(StatusCode::CONFLICT, "a crawl is running; stop it first"));
        }
        (state.options, state.progress) = (options, Progress::default());
        *thread = Some(self.launch(&mut state));
        Ok(())
    }

    pub fn resume(&self) {
        let (mut thread, mut state) = (lock(&self.thread), lock(&self.state));
        if state.phase == Phase::Paused {
            *thread = Some(self.launch(&mut state));
        }
    }

    pub fn pause(&self) {
        self.end(Phase::Paused);
    }

    pub fn stop(&self) {
        self.end(Phase::Stopped);
    }

    /// Returns once the work is saved.
    fn end(&self, phase: Phase) {
        let mut thread = lock(&self.thread);
        lock(&self.state).ending = Some(phase);
        let has_panicked = thread.take().is_some_and(|thread| thread.join().is_err());
        let mut state = lock(&self.state);
        if has_panicked || state.phase == Phase::Paused {
            state.phase = if has_panicked { Phase::Failed } else { phase };
        }
    }

    pub fn refresh_every(&self, interval: Option<Duration>) {
        let mut state = lock(&self.state);
        (state.refresh_every, state.next_refresh) = (interval, interval.map(|interval| Instant::now() + interval));
    }

    /// A refresh keeps the last crawl's limits, and waits for a paused one.
    pub fn refresh_if_due(&self) {
        let Ok(mut thread) = self.thread.try_lock() else { return };
        let mut state = lock(&self.state);
        let is_due = state.next_refresh.is_some_and(|at| at <= Instant::now());
        if is_due && !matches!(state.phase, Phase::Running | Phase::Paused) {
            let BuildOptions { max_pages, max_words, max_time, .. } = state.options;
            let options =
                BuildOptions { max_pages, max_words, max_time, older_than: state.refresh_every, ..Default::default() };
            (state.options, state.progress) = (options, Progress::default());
            *thread = Some(self.launch(&mut state));
        }
    }

    fn launch(&self, state: &mut State) -> JoinHandle<()> {
        (state.phase, state.ending, state.messages) = (Phase::Running, None, Vec::new());
        let (before, mut options) = (state.progress.clone(), state.options.clone());
        options.max_pages = options.max_pages.map(|most| most.saturating_sub(before.pages));
        options.max_words = options.max_words.map(|most| most.saturating_sub(before.words));
        options.max_time = options.max_time.map(|most| most.saturating_sub(before.elapsed));
        let (dir, shared) = (self.dir.clone(), self.state.clone());
        std::thread::spawn(move || {
            let built = crate::build(&dir, &options, |progress| {
                let mut state = lock(&shared);
                state.progress = sum(&before, progress);
                if state.ending.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            let mut state = lock(&shared);
            state.next_refresh = state.refresh_every.map(|interval| Instant::now() + interval);
            (state.phase, state.messages) = match built {
                Ok(report) => {
                    state.progress = sum(&before, &report.progress);
                    (state.ending.filter(|_| report.is_interrupted).unwrap_or(Phase::Finished), report.notices)
                }
                Err(error) => {
                    state.failure = Some(error.message());
                    (Phase::Failed, Vec::new())
                }
            };
        })
    }
}

fn sum(before: &Progress, now: &Progress) -> Progress {
    Progress {
        pages: before.pages + now.pages,
        unchanged: before.unchanged + now.unchanged,
        words: before.words + now.words,
        failed: before.failed + now.failed,
        queued: now.queued,
        elapsed: before.elapsed + now.elapsed,
    }
}
