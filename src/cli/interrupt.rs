//! Ctrl-C, as a request to save and stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A second Ctrl-C ends the process at once, which a corpus survives too. Without a handler, so does the first.
pub fn listen() {
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn flow() -> ControlFlow<()> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
