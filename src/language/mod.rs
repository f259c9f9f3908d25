//! The language of a paragraph, its words, and their lemmas and tags. No I/O.
//!
//! Text is first made uniform by [`clean`]. [`Words`] then cuts it into tokens by the rules of a
//! language's [`Profile`]; counting, the index, queries and reference lists all use that one
//! tokeniser. An [`Analyser`] adds the sentences, lemmas and tags.
//! [`Labeller`] gives each paragraph of a document its language and finds its flaws.
//! A [`Language`] tells what else is built in for a language.

mod addresses;
mod alphabetical;
mod damage;
mod evidence;
mod forms;
mod identify;
mod joins;
mod keyword_lists;
pub mod lemmas;
mod letters;
mod order;
mod pack;
pub mod paradigm;
#[cfg(not(feature = "training"))]
mod polish;
#[cfg(feature = "training")]
pub mod polish;
mod prefetch;
mod profile;
pub mod sentences;
pub mod setting;
mod stems;
mod strings;
pub mod tags;
pub mod terms;
pub mod trained;
mod words;

pub use crate::base::clean::clean;
pub use alphabetical::Alphabetical;
pub use identify::{Expectation, Labeller, can_identify, main_language};
pub use lemmas::{AnalysedToken, Analyser, Label, Lexicon, Lexicons, UserLexicon};
pub use letters::{plain_letters, without_diacritics};
pub use order::byte_order;
pub use pack::Language;
pub use prefetch::prefetch;
pub use profile::{Profile, is_unspaced, other_language};
pub use stems::Stemmer;
pub use strings::Strings;
pub use words::{Token, Words};
