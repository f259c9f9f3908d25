//! Stems, by which search matches the forms of a language that has no lemmas.

use crate::base::document::Lang;

pub struct Stemmer {
    snowball: frostem::Stemmer,
    is_azerbaijani: bool,
}

impl Stemmer {
    /// Snowball's stemmer for the language, where there is one. Azerbaijani borrows that of Turkish.
    pub fn of(lang: Lang) -> Option<Self> {
        let is_azerbaijani = lang.as_str() == "az";
        let snowball = frostem::Stemmer::try_from_name(if is_azerbaijani { "tr" } else { lang.as_str() }).ok()?;
        Some(Self { snowball, is_azerbaijani })
    }

    /// The stem of a word in lower case. It is never empty.
    pub fn stem(&self, form: &str) -> String {
        let stem = match self.is_azerbaijani {
            true => self.azerbaijani_stem(form),
            false => self.snowball.stem(form).into_owned(),
        };
        if stem.is_empty() { form.to_owned() } else { stem }
    }

    /// The suffixes of nouns are those of Turkish, with `ə` for `e`. A stem's last `q` turns into `ğ` before a vowel.
    fn azerbaijani_stem(&self, form: &str) -> String {
        let kept = self.snowball.stem(&form.replace('ə', "e")).chars().count();
        let stem = String::from_iter(form.chars().take(kept));
        stem.strip_suffix('ğ').filter(|_| kept > 3).map_or(stem.clone(), |start| format!("{start}q"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_an_azerbaijani_noun_share_a_stem() {
        let stemmer = Stemmer::of(Lang::parse("az").unwrap()).unwrap();
        for (stem, forms) in
            [("məktəb", ["məktəblər", "məktəbdə", "məktəbdən"]), ("uşaq", ["uşaq", "uşaqlar", "uşağı"])]
        {
            assert_eq!(forms.map(|form| stemmer.stem(form)), [stem; 3]);
        }
    }
}
