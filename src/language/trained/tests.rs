//! Tests of the trainer, on the model-written Esperanto of the docs.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::training::{Material, train};
use super::{Model, Tagger, TrainedPack};
use crate::base::document::Lang;
use crate::formats::extract::annotated::Layout;
use crate::language::setting::{Tokens, find_settings};
use crate::language::{Profile, Strings, Words};

const ESPERANTO: Lang = Lang::of_short_code(*b"eo");

fn trained() -> TrainedPack {
    let (treebank, mut material) = (include_bytes!("../../../docs/esperanto/treebank.conllu"), Material::default());
    let read = Layout::Conllu.each_document(&treebank[..], None, &mut |document| {
        material.treebank.extend(document.paragraphs);
        ControlFlow::Continue(())
    });
    assert!(read.is_ok());
    TrainedPack::new(ESPERANTO, train(ESPERANTO, &material, &mut |_, _| Ok(())).unwrap().0).unwrap()
}

pub fn sample_pack() -> &'static TrainedPack {
    static PACK: LazyLock<TrainedPack> = LazyLock::new(trained);
    &PACK
}

/// Each word's lemma and universal tag.
pub fn tagged(model: &Model, text: &str) -> Vec<(String, String)> {
    let (words, mut settings) = (Words::of(text, Profile::of(None)), Vec::new());
    find_settings(text, &words, &mut settings);
    let (mut tagger, mut lemmas) = (Tagger::default(), Strings::default());
    let forms = Vec::from_iter(words.tokens().iter().map(|_| tagger.add_form()));
    tagger.tag(model, Tokens { text, words: &words, settings: &settings }, &[], |token| forms[token], &mut lemmas);
    let tag = |number: u16| model.vocabulary.tags[usize::from(number)].universal.clone();
    tagger.choices.iter().filter_map(|own| Some((lemmas.get(own.lemma? as usize).to_owned(), tag(own.tag)))).collect()
}

#[test]
fn words_that_the_treebank_lacks_get_tags_and_lemmas_by_their_endings() {
    let found = tagged(sample_pack().model(), "La studentoj pentris brunajn ĉevalojn.");
    assert_eq!(Vec::from_iter(found.iter().map(|word| &word.0)), ["la", "studento", "pentri", "bruna", "ĉevalo"]);
    assert_eq!(found[2].1, "VERB|Mood=Ind|Tense=Past|VerbForm=Fin");
    assert_eq!(found[4].1, "NOUN|Case=Acc|Number=Plur");
}

#[test]
fn the_same_treebank_gives_the_same_bytes() {
    assert!(trained().file() == sample_pack().file());
}
