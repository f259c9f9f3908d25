//! What the Python module needs beside the public items. It is built together with this library, so this is no stable interface.

use std::ops::ControlFlow;
use std::path::Path;

pub use super::answer::Row;
pub use crate::base::parameters::Arguments;
pub use crate::base::stop::{STACK_BYTES, Stoppable};

use super::LatestCorpus;
use super::answer::Answer;
use super::requests::building::progress_line;
use super::requests::{Definition, Request};
use crate::base::document::Lang;
use crate::base::error::{Error, Failure};
use crate::base::phrase::Phrase;
use crate::formats::lists::ListReader;
use crate::language::{Alphabetical, Language};

/// A corpus that stays open from call to call, and follows its changes.
pub struct OpenCorpus(LatestCorpus);

impl OpenCorpus {
    /// The corpus need not exist yet.
    pub fn new(dir: &Path) -> Self {
        Self(LatestCorpus::new(dir))
    }
}

/// A request whose arguments have been checked.
pub struct Call(Box<dyn Request>);

/// A whole answer.
#[derive(Default)]
pub struct CollectedAnswer {
    /// The first columns, in their order. A row may have further fields.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Row>,
    /// The notes and the summaries.
    pub notes: Vec<String>,
}

/// It is told how far a build has come, or with `None` only asked, and breaks to stop the call.
pub type Observer<'a> = &'a dyn Fn(Option<String>) -> ControlFlow<()>;

struct Collector<'a> {
    collected: CollectedAnswer,
    observer: Observer<'a>,
}

impl Answer for Collector<'_> {
    fn wants_summaries(&self) -> bool {
        true
    }

    fn columns(&mut self, names: Vec<String>) {
        self.collected.columns = names;
    }

    fn row(&mut self, row: Row) -> ControlFlow<()> {
        self.collected.rows.push(row);
        (self.observer)(None)
    }

    fn note(&mut self, note: Phrase) {
        self.collected.notes.push(note.to_string());
    }

    fn progress(&mut self, progress: &crate::Progress) -> ControlFlow<()> {
        (self.observer)(Some(progress_line(progress)))
    }

    fn steps(&mut self, done: u64, total: u64) -> ControlFlow<()> {
        (self.observer)(Some(format!("{}%", 100 * done / total.max(1))))
    }
}

impl Call {
    /// Reads the request of this name.
    pub fn new(request: &str, arguments: Arguments) -> Result<Self, Error> {
        let definition = Definition::named(request).ok_or_else(|| format!("there is no request {request:?}").into());
        definition.and_then(|own| (own.read)(arguments)).map(Self).map_err(|message| Failure::Usage(message).public())
    }

    /// Works its answer out.
    pub fn run(self, corpus: &OpenCorpus, observer: Observer<'_>) -> Result<CollectedAnswer, Error> {
        let mut collector = Collector { collected: CollectedAnswer::default(), observer };
        self.0.answer(&corpus.0, &mut collector)?;
        Ok(collector.collected)
    }
}

/// The tokens of each text, or only its words. With no `lang`, the texts are in the language of the pack, or in Polish.
pub fn tag(texts: &[String], lang: Option<&str>, pack: Option<&Path>, only_words: bool) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    let tagged = pack.map(crate::formats::pack::read_pack).transpose().and_then(|pack| {
        let usual = pack.as_ref().map_or(Language::DEFAULT, |pack| pack.lang);
        crate::collect::build::tag(texts.iter().map(String::as_str), lang.map_or(Ok(usual), language)?, pack, |token| {
            rows.extend((token.is_word || !only_words).then(|| token.into()));
        })
    });
    tagged.map(|()| rows).map_err(Failure::public)
}

/// The forms of a built-in list, the commonest first, each with its share of running words.
pub fn list_shares(name: &str, lang: &str) -> Result<Vec<(String, f64)>, Error> {
    let list = language(lang).and_then(|lang| ListReader::new(lang).read(Path::new(name))).map_err(Failure::public)?;
    let total = list.total.unwrap_or_else(|| list.sum());
    Ok(list.words.into_iter().zip(list.values.into_iter().map(|value| value / total)).collect())
}

/// The usual code of the language that a code such as `pl-PL` or `pol` names.
pub fn language_code(lang: &str) -> Result<String, Error> {
    language(lang).map(|lang| lang.to_string()).map_err(Failure::public)
}

fn language(code: &str) -> Result<Lang, Failure> {
    Lang::from_option(code.split(['-', '_']).next().unwrap_or(code))
}

/// The indexes of the words, in the alphabetical order of the language.
pub fn alphabetical_order(words: &[String], lang: &str) -> Result<Vec<u32>, Error> {
    let lang = Lang::from_option(lang).map_err(Failure::public)?;
    Ok(Alphabetical::new(lang).order(words.len(), |index| &words[index]))
}
