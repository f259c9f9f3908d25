//! What the report and the web interface both show: text and numbers in two languages, and charts.

mod charts;
pub mod history;
mod ui_language;

pub use charts::{Axis, Line, Plot, bars};
pub use ui_language::UiLanguage;
pub(crate) use ui_language::say;
