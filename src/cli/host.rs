//! A program that runs commands inside its own process, as the Python module does.

use std::ops::ControlFlow;

use serde_json::Value;

/// It gets what a command would print, and says when to stop. Its own signals stay its own.
pub trait Host: Send + Sync {
    /// The columns of the rows that follow, in their order. A row may have further fields.
    fn columns(&self, names: &[String]);
    fn row(&self, row: Value) -> ControlFlow<()>;
    /// A summary or a warning.
    fn note(&self, text: String);
    fn progress(&self, text: String) -> ControlFlow<()>;
}
