//! What the Python module needs beside the public items. It is built together with this library, so this is no stable interface.

pub use crate::build::tag_polish;
pub use crate::stop::Stoppable;

use crate::document::Lang;
use crate::error::{Error, Failure};
use crate::text::Alphabetical;

/// The indexes of the words, in the alphabetical order of the language.
pub fn alphabetical_order(words: &[String], lang: &str) -> Result<Vec<u32>, Error> {
    let lang = Lang::from_option(lang).map_err(Failure::public)?;
    Ok(Alphabetical::new(lang).order(words.len(), |index| &words[index]))
}
