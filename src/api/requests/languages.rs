//! The requests that tell what each language has, and that make a pack for one.

use clap::Args;
use serde::Deserialize;

use super::Request;
use crate::api::LatestCorpus;
use crate::api::answer::Answer;
use crate::base::phrase::{Phrase, remark};
use crate::{Error, TrainOptions};

/// List the languages, and what each has.
#[derive(Args, Deserialize)]
pub struct Languages {}

impl Request for Languages {
    fn answer(self: Box<Self>, corpus: &LatestCorpus, answer: &mut dyn Answer) -> Result<(), Error> {
        let columns = "lang name identification stop_words stems lemmas tags sketches lists";
        let columns = if answer.is_for_reading() { columns.to_owned() } else { format!("{columns} credits") };
        answer.table(&columns, crate::languages(corpus.dir())?);
        answer
            .summary(remark!("`freqdict train` gives lemmas, tags and sketches to any language that has a treebank."));
        Ok(())
    }
}

/// Make a language's pack of lemmas and tags from a treebank.
#[derive(Args, Deserialize)]
pub struct Train {
    #[command(flatten)]
    #[serde(flatten)]
    options: TrainOptions,
}

impl Request for Train {
    fn answer(self: Box<Self>, _: &LatestCorpus, answer: &mut dyn Answer) -> Result<(), Error> {
        let mut report = crate::train(&self.options, |done, total| answer.steps(done, total))?;
        answer.notes(std::mem::take(&mut report.notices));
        let (path, words) = (self.options.out.display(), Phrase::Number(report.words));
        answer.summary(remark!(
            "Wrote {path}, for [[build: pack=FILE]]. These are the percentages of right answers on {words} words, a tenth \
             of the treebank, when it is left out of the training.",
            path,
            words
        ));
        answer.table("lang words lemma upos all bytes", [report]);
        Ok(())
    }
}
