//! How a form turns into its lemma, apart from the letters that they share.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::features::Feature;

/// `gesagt` becomes `sagen` by the edit from `ge…t` to `…en`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit {
    pub old_start: CompactString,
    pub new_start: CompactString,
    pub old_end: CompactString,
    pub new_end: CompactString,
}

impl Edit {
    /// The edit that keeps the longest run of letters that both have, and of several such runs the first.
    pub fn between(form: &str, lemma: &str) -> Self {
        let (mut in_form, mut in_lemma, mut length) = (0, 0, 0);
        for (form_start, _) in form.char_indices() {
            for (lemma_start, _) in lemma.char_indices() {
                let pairs = form[form_start..].chars().zip(lemma[lemma_start..].chars());
                let shared: usize = pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum();
                if shared > length {
                    (in_form, in_lemma, length) = (form_start, lemma_start, shared);
                }
            }
        }
        Self {
            old_start: form[..in_form].into(),
            new_start: lemma[..in_lemma].into(),
            old_end: form[in_form + length..].into(),
            new_end: lemma[in_lemma + length..].into(),
        }
    }

    /// The letters of a form that the edit keeps, or `None` if it does not fit the form.
    pub fn kept<'a>(&self, form: &'a str) -> Option<&'a str> {
        form.strip_prefix(&*self.old_start)?.strip_suffix(&*self.old_end)
    }

    pub fn apply(&self, form: &str) -> Option<CompactString> {
        let mut lemma = self.new_start.clone();
        lemma.push_str(self.kept(form)?);
        lemma.push_str(&self.new_end);
        Some(lemma)
    }

    pub fn feature(&self) -> Feature {
        let parts = [&self.old_start, &self.new_start, &self.old_end, &self.new_end];
        parts.into_iter().fold(Feature::named("edit"), |feature, part| feature.with_text(part))
    }
}

#[cfg(test)]
mod tests {
    use super::Edit;

    #[test]
    fn an_edit_gives_its_own_lemma_and_fits_similar_forms() {
        for (form, lemma) in [("went", "go"), ("книгами", "книга"), ("häuser", "haus"), ("a", "a"), ("ler", "")]
        {
            assert_eq!(Edit::between(form, lemma).apply(form).unwrap(), lemma);
        }
        let participle = Edit::between("gesagt", "sagen");
        assert_eq!(participle.apply("gelacht").unwrap(), "lachen");
        assert_eq!(participle.apply("lacht"), None);
    }
}
