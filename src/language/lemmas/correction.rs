//! A user's correction of a form, laid over a tagger's choice.

use super::analyser::Analysis;
use super::{Label, Labels};
use crate::language::Strings;
use crate::language::polish::universal::{Role, universal_tag};
use crate::language::tags::{class, given_part_of_speech, nkjp_part_of_speech, universal_part_of_speech};

/// Whether a part of speech in a user's lexicon is that of a name.
pub fn means_name(given: &str) -> bool {
    ["propn", "name", "proper noun", "nnp", "np", "ne"].contains(&&*given.to_lowercase())
}

/// The numbers of the lemma and the label that the user gave.
#[derive(Clone, Copy)]
pub struct Correction {
    pub head: u32,
    pub label: u32,
}

impl Correction {
    pub fn new((lemma, given): (&str, &str), heads: &mut Strings, labels: &mut Labels) -> Self {
        let label = match nkjp_part_of_speech(given, lemma) {
            Some(part_of_speech) => {
                let universal = &universal_tag(given, part_of_speech, Role::Plain);
                labels.number(Label { tag: given, part_of_speech, universal })
            }
            None if means_name(given) => labels.number(Label { tag: "", part_of_speech: "noun", universal: "PROPN" }),
            None => labels.number(Label {
                tag: "",
                part_of_speech: given_part_of_speech(given).unwrap_or(given),
                universal: universal_part_of_speech(given).unwrap_or_default(),
            }),
        };
        Self { head: heads.push(lemma), label }
    }

    /// The tagger's label stays, unless the user has given a tag, or another part of speech.
    pub fn applied_to(self, tagged: u32, labels: &Labels) -> Analysis {
        let [given, own] = [self.label, tagged].map(|label| labels.get(label));
        let is_new_name = given.universal == "PROPN" && class(own.universal) != "PROPN" && !own.tag.contains(':');
        let keeps_tag =
            given.tag.is_empty() && ["", own.part_of_speech].contains(&given.part_of_speech) && !is_new_name;
        Analysis { head: self.head, label: if keeps_tag { tagged } else { self.label } }
    }
}
