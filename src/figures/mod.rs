//! What the report and the web interface both show: text and numbers in two languages, and charts.

mod charts;
mod tongue;

pub use charts::{Axis, Line, Plot, bars};
pub use tongue::Tongue;
pub(crate) use tongue::say;
