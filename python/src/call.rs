//! Runs one command on threads of its own, while the caller's thread shows the progress and listens for Ctrl-C.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use freqdict::ErrorKind;
use freqdict::binding::Stoppable;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::Value;

use crate::cli::{self, Cli, Failure, Host};
use crate::rows::Rows;

const TICK: Duration = Duration::from_millis(100);

/// What the command has given so far.
#[derive(Default)]
struct Collector {
    rows: Mutex<Rows>,
    notes: Mutex<Vec<String>>,
    progress: Mutex<String>,
    is_stopped: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Collector {
    fn flow(&self) -> ControlFlow<()> {
        if self.is_stopped.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Host for Collector {
    fn columns(&self, names: &[String]) {
        *lock(&self.rows) = Rows::with_columns(names);
    }

    fn row(&self, row: Value) -> ControlFlow<()> {
        lock(&self.rows).push(row);
        self.flow()
    }

    fn note(&self, text: String) {
        lock(&self.notes).push(text);
    }

    fn progress(&self, text: String) -> ControlFlow<()> {
        *lock(&self.progress) = text;
        self.flow()
    }
}

/// Returns the command's rows and its notes. `on_progress` is called ten times a second.
///
/// After Ctrl-C a command that `writes` is awaited, so that its work is saved and the corpus is free for the next call.
/// Any other is left to end by itself.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    arguments: Vec<OsString>,
    writes: bool,
    on_progress: &Bound<'_, PyAny>,
) -> PyResult<(Rows, Vec<String>)> {
    let refusal = |error: clap::Error| exception(py, &Failure::Usage(first_paragraph(&error)));
    let cli = Cli::read(arguments, "jsonl").map_err(refusal)?;
    let (collector, threads) = (Arc::new(Collector::default()), Arc::new(Stoppable::new()?));
    let (sender, receiver) = mpsc::channel();
    let (host, own_threads) = (collector.clone(), threads.clone());
    std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let run = move || cli::run(cli, Some(host));
        // A build has its own workers, and stops when its host says so.
        sender.send(if writes { run() } else { own_threads.run(run) })
    })?;
    let receiver = Mutex::new(receiver);
    let wait = || py.detach(|| lock(&receiver).recv_timeout(TICK));
    let outcome = loop {
        match wait() {
            Ok(outcome) => break outcome,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the call met a fault in freqdict"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        let progress = lock(&collector.progress).clone();
        if let Err(interruption) = py.check_signals().and_then(|()| on_progress.call1((progress,))) {
            collector.is_stopped.store(true, Ordering::Relaxed);
            threads.set_stopped(true);
            while writes && matches!(wait(), Err(RecvTimeoutError::Timeout)) {
                py.check_signals()?;
            }
            return Err(interruption);
        }
    };
    outcome.map_err(|failure| exception(py, &failure))?;
    Ok((std::mem::take(&mut lock(&collector.rows)), std::mem::take(&mut lock(&collector.notes))))
}

/// The rest is about the command's usage and its `--help`.
fn first_paragraph(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Vec::from_iter(paragraph.lines().map(str::trim)).join(" ")
}

/// An instance of the class in `freqdict.errors` that stands for this failure.
pub fn exception(py: Python<'_>, failure: &Failure) -> PyErr {
    let class = match failure {
        Failure::Usage(_) => "UsageError",
        Failure::Library(error) => match error.kind() {
            ErrorKind::Usage => "UsageError",
            ErrorKind::Io => "FileError",
            ErrorKind::NoCorpus => "NoCorpusError",
            ErrorKind::Busy => "BusyError",
            ErrorKind::NewerFormat | ErrorKind::Storage => "StorageError",
            ErrorKind::Unreachable => "UnreachableError",
            ErrorKind::NoWords => "NoWordsError",
            ErrorKind::BadList => "BadListError",
            _ => "FreqdictError",
        },
        Failure::Faults(_) => "StorageError",
        _ => "FreqdictError",
    };
    let made = py.import("freqdict.errors").and_then(|errors| errors.getattr(class)?.call1((failure.to_string(),)));
    made.map_or_else(|error| error, PyErr::from_value)
}
