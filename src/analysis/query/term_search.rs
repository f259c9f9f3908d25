//! The occurrences of one term, by the rules that counted it.

use std::ops::Range;

use super::compiled::TermPart;
use crate::base::error::Result;
use crate::language::Profile;
use crate::language::tags::TagScheme;
use crate::language::terms::{Phrases, TaggedWord, TermWord};
use crate::store::index::{Segment, TokenReader};

/// The occurrence of the term that starts at this position, if there is one.
pub fn find_term(
    segment: &Segment,
    tokens: &mut TokenReader<'_>,
    position: u32,
    parts: &[TermPart],
    (scheme, profile): (TagScheme, &Profile),
) -> Result<Option<Range<u32>>> {
    let mut word_at = |position: u32| -> Result<_> {
        let token = segment.token_type(tokens.get(position)?)?;
        let label = segment.label(token.label)?;
        Ok(token.is_word.then_some(TaggedWord { form: token.term.form, lemma: token.term.head, label }))
    };
    // Phrases are found in a whole run of words. A paragraph's boundary is no word, so both loops end.
    let (mut start, mut words) = (position, Vec::new());
    while word_at(start - 1)?.is_some() {
        start -= 1;
    }
    while let Some(word) = word_at(start + words.len() as u32)? {
        words.push(word);
    }
    let (roles, first, mut found) = (
        Vec::from_iter(words.iter().map(|word| TermWord::of(word, scheme, profile))),
        (position - start) as usize,
        None,
    );
    Phrases::new(scheme).each(&roles, |term| {
        let is_spelled = |(index, part): (usize, &TermPart)| match term.inflects(index, &roles) {
            true if scheme == TagScheme::Universal && (index == term.head || roles[index].inflects()) => {
                part.form == words[index].lemma || part.lemmas.iter().any(|lemma| lemma == words[index].lemma)
            }
            true if scheme == TagScheme::Universal => part.form == words[index].form,
            // The dictionary may list the term in the plural.
            true if index == term.head => {
                part.form == words[index].nominative(roles[term.head])
                    || part.lemmas.iter().any(|lemma| lemma == words[index].lemma)
            }
            true => {
                part.form == words[index].nominative(roles[term.head]) || part.form == words[index].plural_adjective()
            }
            false => part.form == words[index].form,
        };
        if term.words == (first..first + parts.len()) && term.words.clone().zip(parts).all(is_spelled) {
            found = Some(position..position + parts.len() as u32);
        }
    });
    Ok(found)
}
