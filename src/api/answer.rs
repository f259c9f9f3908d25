//! What a request gives: typed rows, with notes. Each front end implements [`Answer`] once, for all the requests.

use std::ops::ControlFlow;

use serde::Serialize;
use serde_json::Value;

use crate::analysis::matrix::MatrixRow;
use crate::base::phrase::Phrase;
use crate::collect::build::TaggedToken;
use crate::{
    AddressRow, Article, Collocation, Commonest, Comparison, Coverage, Entry, Extracted, Field, FieldValue, Hit,
    HitCount, Keyword, KwicLine, LanguageSupport, Progress, SimilarWord, SketchRow, Status, Suggestion, TrainReport,
    Trend,
};

/// Ends the name of a column that a terminal may leave out, if the column is empty or the table is too wide.
pub const OPTIONAL: char = '?';

/// Takes the answer to a request as it is worked out, so that millions of rows need not be held.
pub trait Answer {
    /// Whether a person will read the rows in a terminal. She gets fewer columns than a program does.
    fn is_for_reading(&self) -> bool {
        false
    }

    /// Whether [`Answer::summary`] is shown. Some summaries take time to work out.
    fn wants_summaries(&self) -> bool;

    /// Names the columns of the rows that follow, in their order. A row may have further fields.
    fn columns(&mut self, names: Vec<String>);

    /// Breaks once no more rows are wanted.
    fn row(&mut self, row: Row) -> ControlFlow<()>;

    /// A figure about the whole answer, such as the number of all the hits.
    fn fact(&mut self, _name: &'static str, _value: Value) {}

    /// Something that the reader of the rows must know, such as how a word of the query was understood.
    fn note(&mut self, note: Phrase);

    /// A sentence that says in words what the rows and the facts show.
    fn summary(&mut self, summary: Phrase) {
        if self.wants_summaries() {
            self.note(summary);
        }
    }

    /// Tells how far a build has come. If this breaks, the build saves its work and stops.
    fn progress(&mut self, _progress: &Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Tells how far work of a known length has come. If this breaks, the work stops.
    fn steps(&mut self, _done: u64, _total: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl dyn Answer + '_ {
    /// Answers with a whole table. `columns` has the names of its columns, separated by spaces.
    pub fn table(&mut self, columns: &str, rows: impl IntoIterator<Item = impl Into<Row>>) {
        self.columns(names(columns));
        let _ = rows.into_iter().try_for_each(|row| self.row(row.into()));
    }

    pub fn notes(&mut self, notes: impl IntoIterator<Item = impl Into<Phrase>>) {
        notes.into_iter().for_each(|note| self.note(note.into()));
    }
}

/// The names in a text that parts them with spaces.
pub fn names(columns: &str) -> Vec<String> {
    columns.split_whitespace().map(String::from).collect()
}

macro_rules! rows {
    ($($variant:ident($type:ty $(, $boxed:ident)?),)*) => {
        /// One row of any answer. It is serialised as the struct that it holds.
        #[derive(Serialize)]
        #[serde(untagged)]
        #[allow(missing_docs, reason = "each variant is named after the struct that it holds")]
        #[allow(clippy::large_enum_variant, reason = "an entry is the commonest row, and a box would cost an allocation for each")]
        pub enum Row {
            $($variant(rows!(@held $type $(, $boxed)?)),)*
        }

        $(impl From<$type> for Row {
            fn from(row: $type) -> Self {
                Self::$variant(row.into())
            }
        })*
    };
    (@held $type:ty) => { $type };
    (@held $type:ty, $boxed:ident) => { $boxed<$type> };
}

rows! {
    Address(AddressRow),
    Article(Article, Box),
    Collocation(Collocation),
    Commonest(Commonest),
    Comparison(Comparison, Box),
    Coverage(Coverage),
    Entry(Entry),
    Extracted(Extracted, Box),
    Field(Field),
    FieldValue(FieldValue),
    Hit(Hit),
    HitCount(HitCount),
    Keyword(Keyword),
    Language(LanguageSupport),
    Line(KwicLine),
    Matrix(MatrixRow),
    SimilarWord(SimilarWord),
    Sketch(SketchRow),
    Status(Status, Box),
    Suggestion(Suggestion),
    Token(TaggedToken),
    Training(TrainReport),
    Trend(Trend),
}
