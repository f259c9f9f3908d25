//! What freqdict can do in each language, with what a corpus's user has added.

use std::collections::BTreeSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::document::Lang;
use crate::base::error::Result;
use crate::formats::lists::BUILT_IN;
use crate::language::{Lexicon, Lexicons, Profile, Stemmer, can_identify, is_unspaced};
use crate::store::corpus::Store;

const POLISH_CREDITS: &str = "SGJP and Morfologik (BSD-2-Clause); KWJP, IPI PAN, and ELTeC-pol (CC BY 4.0)";

/// What a language has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LanguageSupport {
    /// Its code.
    pub lang: String,
    /// Its name in English.
    pub name: String,
    /// Whether its text is told from that of other languages. If not, a build must be told to assume it.
    pub identification: bool,
    /// Whether it has a list of stop words.
    pub stop_words: bool,
    /// Whether search has stems for it, which serve where there are no lemmas.
    pub stems: bool,
    /// Where its lemmas come from: `built-in`, or the corpus's `pack`, `lexicon` or `annotation`.
    pub lemmas: Option<String>,
    /// Where its tags come from: `built-in`, `pack` or `annotation`.
    pub tags: Option<String>,
    /// The grammar of its sketches: its `own`, or the `shared` one.
    pub sketches: Option<String>,
    /// The names of its built-in reference lists.
    pub lists: Vec<String>,
    /// The licence of its tagger's data, and whom to credit.
    pub credits: Option<String>,
}

/// Every language that has anything, those with lemmas first. The corpus need not exist.
pub fn languages(dir: &Path) -> Result<Vec<LanguageSupport>> {
    let stored = if Store::exists(dir) { Store::open(dir)?.lexicons()? } else { Lexicons::default() };
    let lexicons = Lexicons { kept: None, ..stored };
    let of_corpus = lexicons.packs.keys().chain(lexicons.given.keys()).chain(&lexicons.annotated).copied();
    let all = BTreeSet::from_iter(Lang::with_short_codes().filter(|&lang| !is_unspaced(lang)).chain(of_corpus));
    let mut rows = Vec::from_iter(all.into_iter().map(|lang| support(lang, &lexicons)));
    rows.retain(|row| row.identification || row.stop_words || row.stems || row.lemmas.is_some());
    rows.sort_by_key(|row| row.lemmas.is_none());
    Ok(rows)
}

fn support(lang: Lang, lexicons: &Lexicons) -> LanguageSupport {
    let lexicon = lexicons.of(Some(lang));
    let tags = match lexicon {
        _ if lexicons.packs.contains_key(&lang) => Some("pack"),
        _ if lexicon.has_tagger() => Some("built-in"),
        _ => lexicons.annotated.contains(&lang).then_some("annotation"),
    };
    let (has_own_grammar, credits) = match lexicon {
        Lexicon::Polish(_) => (true, POLISH_CREDITS),
        Lexicon::Trained(pack, _) => (lexicon.own_grammar().is_some(), pack.model().credits.trim()),
        _ => (false, ""),
    };
    LanguageSupport {
        lang: lang.to_string(),
        name: lang.name().to_owned(),
        identification: can_identify(lang),
        stop_words: Profile::of(Some(lang)).has_stop_words(),
        stems: Stemmer::of(lang).is_some(),
        lemmas: if matches!(lexicon, Lexicon::Given(_)) { Some("lexicon") } else { tags }.map(str::to_owned),
        tags: tags.map(str::to_owned),
        sketches: tags.map(|_| if has_own_grammar { "own" } else { "shared" }.to_owned()),
        lists: BUILT_IN.iter().filter(|list| list.lang == lang.as_str()).map(|list| list.name.to_owned()).collect(),
        credits: Some(credits.to_owned()).filter(|credits| !credits.is_empty()),
    }
}
