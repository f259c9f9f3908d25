//! The terms of Polish, and their dictionary forms.
//!
//! A *group* is a noun with the adjectives that agree with it. Groups in the genitive hang on the one before them, as in
//! `prezes rady ministrów`. A term starts at any group and takes in all that hangs on it, so it is never cut off in the
//! middle of a phrase. It may only stop early after an adjective, as `rada nadzorcza` does before `spółki`.

use super::{LENGTHS, NounGroup, PhraseRole, TaggedWord, Term, TermWord};
use crate::language::Label;
use crate::language::tags::{Attribute, class};

/// The lemmas of adjectives and participles that point within a text, as determiners do, and name no kind of thing.
const POINTING: &str = "niniejszy inny dany powyższy poniższy następujący następować poszczególny pozostały kolejny następny poprzedni wspomniany wspomnieć wymieniony wymienić";
const CASE_ENDINGS: [&str; 10] = ["ego", "emu", "ymi", "ych", "ym", "ej", "ą", "a", "e", "y"];
/// How participles and comparatives end in the nominative plural for men, and in the singular.
const PLURALS_FOR_MEN: [(&str, &str); 4] = [("eni", "ony"), ("ni", "ny"), ("ci", "ty"), ("si", "szy")];

pub fn role(word: &TaggedWord<'_>) -> PhraseRole {
    let Label { tag, part_of_speech, .. } = word.label;
    match (class(tag), part_of_speech) {
        ("subst", "noun") | ("ger", _) if word.form.chars().nth(1).is_some() => PhraseRole::Noun,
        ("adj" | "pact" | "ppas", _) if POINTING.split(' ').any(|lemma| lemma == word.lemma) => PhraseRole::Determiner,
        ("adj" | "adja", "adjective") => PhraseRole::Adjective,
        ("pact" | "ppas", _) => PhraseRole::Participle,
        ("adj" | "num" | "ppron3", _) => PhraseRole::Determiner,
        ("prep", _) => PhraseRole::Preposition,
        _ => PhraseRole::Other,
    }
}

impl TermWord {
    /// The gender of an adjective is often in doubt, and its form shows less of it than its tag does.
    fn modifies(self, noun: Self) -> bool {
        let has_gender = noun.is_plural() || self.adjective_ending() == noun.adjective_ending();
        matches!(self.role, PhraseRole::Adjective | PhraseRole::Participle)
            && (self.case.is_none() || ((self.case, self.number) == (noun.case, noun.number) && has_gender))
    }
}

impl TaggedWord<'_> {
    /// The nominative singular of a noun, or of an adjective that agrees with `noun`.
    pub fn nominative(&self, noun: TermWord) -> String {
        match class(self.label.tag) {
            "subst" => self.lemma.to_owned(),
            // A gerund's lemma is its verb.
            "ger" => gerund(self.form),
            _ => self.adjective(noun.adjective_ending()),
        }
    }

    /// The nominative plural of an adjective, for any noun but one that names men.
    pub fn plural_adjective(&self) -> String {
        self.adjective(2)
    }

    fn adjective(&self, ending: usize) -> String {
        let is_own_lemma = class(self.label.tag).starts_with("adj")
            && !matches!(Attribute::Degree.value_in(self.label.tag), Some("com" | "sup"));
        let of_form = || {
            let plural = PLURALS_FOR_MEN
                .iter()
                .find_map(|(plural, singular)| Some(format!("{}{singular}", self.form.strip_suffix(plural)?)));
            plural.or_else(|| {
                CASE_ENDINGS.iter().find_map(|ending| Some(format!("{}y", self.form.strip_suffix(ending)?)))
            })
        };
        let masculine = (!is_own_lemma).then(of_form).flatten().unwrap_or_else(|| self.lemma.to_owned());
        match (masculine.strip_suffix(['y', 'i']), ending) {
            (Some(stem), 1) if masculine.ends_with('y') || stem.ends_with(['k', 'g', 'l']) => format!("{stem}a"),
            (Some(stem), 2) if masculine.ends_with('y') || stem.ends_with('l') => format!("{stem}e"),
            (Some(_), 1 | 2) => masculine + ["a", "e"][ending - 1],
            _ => masculine,
        }
    }
}

fn gerund(form: &str) -> String {
    let soft = [("ń", "nie"), ("ć", "cie")]
        .iter()
        .find_map(|(plural, singular)| Some(format!("{}{singular}", form.strip_suffix(plural)?)));
    let other = || {
        ["iami", "iach", "iom", "iem", "ia", "iu"]
            .iter()
            .find_map(|ending| Some(format!("{}ie", form.strip_suffix(ending)?)))
    };
    soft.or_else(other).unwrap_or_else(|| form.to_owned())
}

pub fn each_term(words: &[TermWord], groups: &mut Vec<NounGroup>, mut visit: impl FnMut(Term)) {
    find_groups(words, groups);
    let is_genitive = |index: usize| {
        words.get(index).is_some_and(|word| word.case == Some("gen") && word.role != PhraseRole::Preposition)
    };
    // In `pana Jana` the second noun is in apposition to the first, and is not its genitive complement.
    let hangs = |before: &NounGroup, own: &NounGroup| {
        let is_apposition = is_genitive(before.head)
            && words[before.head].is_of_men()
            && words[own.head].is_of_men()
            && !words[own.head].is_plural();
        before.words.end == own.words.start && is_genitive(own.head) && !is_apposition
    };
    for chain in groups.chunk_by(hangs) {
        for (first, group) in chain.iter().enumerate() {
            for (last, closing) in chain.iter().enumerate().skip(first).take(*LENGTHS.end()) {
                let end = closing.words.end;
                let is_whole =
                    last + 1 == chain.len() && !(is_genitive(end) && words[end].role == PhraseRole::Determiner);
                let starts = [Some(group.words.start), (group.words.start < group.head).then_some(group.head)];
                for start in starts.into_iter().flatten().filter(|start| LENGTHS.contains(&(end - start))) {
                    if is_whole || end > closing.head + 1 {
                        visit(Term { words: start..end, head: group.head, agreeing: start..group.words.end });
                    }
                }
            }
        }
    }
}

fn find_groups(words: &[TermWord], groups: &mut Vec<NounGroup>) {
    groups.clear();
    for (head, &noun) in words.iter().enumerate().filter(|(_, word)| word.role == PhraseRole::Noun) {
        let free = groups.last().map_or(0, |last| last.words.end);
        let start = head - words[free..head].iter().rev().take_while(|word| word.modifies(noun)).count();
        let has_complement = |at: usize| {
            words[at].role == PhraseRole::Participle
                && words.get(at + 1).is_some_and(|next| next.role != PhraseRole::Other)
        };
        let end =
            (head + 1..words.len()).find(|&at| !words[at].modifies(noun) || has_complement(at)).unwrap_or(words.len());
        groups.push(NounGroup { words: start..end, head });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::language::tags::TagScheme;
    use crate::language::terms::Phrases;
    use crate::language::{Analyser, Profile};

    fn terms(text: &str) -> String {
        let (mut analyser, mut found) = (Analyser::default(), Vec::new());
        analyser.analyse(text, Some(crate::language::polish::LANG));
        let word = |(at, token)| TaggedWord {
            form: analyser.words.form(token),
            lemma: analyser.head(at),
            label: analyser.label(analyser.analyses[at].label),
        };
        let words = Vec::from_iter(analyser.words.tokens().iter().enumerate().map(word));
        let roles = Vec::from_iter(words.iter().map(|word| TermWord::of(word, TagScheme::Nkjp, Profile::of(None))));
        Phrases::new(TagScheme::Nkjp).each(&roles, |term| {
            let spelled = |at: usize| {
                if term.agreeing.contains(&at) {
                    words[at].nominative(roles[term.head])
                } else {
                    words[at].form.to_owned()
                }
            };
            found.push(Vec::from_iter(term.words.clone().map(spelled)).join(" "));
        });
        found.join(", ")
    }

    #[test]
    fn a_term_has_its_noun_and_adjectives_in_the_nominative() {
        assert_eq!(terms("Nie płacę podatku dochodowego"), "podatek dochodowy");
        assert_eq!(terms("Oddał to ministrowi finansów"), "minister finansów");
        assert_eq!(terms("Mówię o wysokiej górze i o tanim mięsie"), "wysoka góra, tanie mięso");
        assert_eq!(terms("Uczy się w szkole wyższej"), "szkoła wyższa");
        assert_eq!(
            terms("Zajmuje się przetwarzaniem danych osobowych"),
            "przetwarzanie danych osobowych, dane osobowe"
        );
    }

    #[test]
    fn no_term_ends_in_the_middle_of_a_phrase() {
        assert_eq!(
            terms("To jest organ administracji rządowej"),
            "organ administracji rządowej, administracja rządowa"
        );
        assert_eq!(terms("Wybrano radę nadzorczą banku"), "rada nadzorcza, rada nadzorcza banku");
        assert_eq!(terms("Jest osobą prowadzącą sklep"), "");
    }
}
