//! The language of a paragraph, and its words. No I/O.
//!
//! Text is first made uniform by [`clean`]. [`Words`] then cuts it into tokens by the rules of a
//! language's [`Profile`]; counting, the index, queries and reference lists all use that one
//! tokeniser. [`Labeller`] gives each paragraph of a document its language and finds its flaws.

mod addresses;
mod alphabetical;
mod clean;
mod evidence;
mod identify;
mod letters;
mod profile;
mod quality;
mod words;

pub use alphabetical::Alphabetical;
pub use clean::clean;
pub use identify::{Labeller, main_language};
pub use letters::without_diacritics;
pub use profile::{Profile, is_unspaced};
pub use words::{Token, Words};
