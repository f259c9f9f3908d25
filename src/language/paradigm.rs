//! The cell of its lemma's paradigm in which a word stands: case by number, or person by tense.

use crate::language::tags::{Attribute, class};

const PERSONS: [&str; 6] = ["1sg", "2sg", "3sg", "1pl", "2pl", "3pl"];
const TENSES: [&str; 8] =
    ["present", "future", "past", "imperfect", "pluperfect", "subjunctive", "conditional", "imperative"];
/// The forms that stand outside both tables, by their Polish classes or by the names that universal features give.
const OTHER_FORMS: [(&str, &str); 18] = [
    ("singular", "singular"),
    ("plural", "plural"),
    ("positive", "positive"),
    ("comparative", "comparative"),
    ("superlative", "superlative"),
    ("inf", "infinitive"),
    ("imps", "impersonal"),
    ("pcon", "converb"),
    ("pant", "converb"),
    ("pact", "active-participle"),
    ("ppas", "passive-participle"),
    ("present-participle", "present-participle"),
    ("past-participle", "past-participle"),
    ("participle", "participle"),
    ("finite", "finite"),
    ("ger", "gerund"),
    ("brev", "abbreviation"),
    ("", "other"),
];
/// The endings of the past tense and the conditional, in the order of [`PERSONS`].
const PERSON_ENDINGS: [&str; 6] = ["m", "ś", "", "śmy", "ście", ""];

/// A cell of a paradigm. Cells sort as a grammar book has them, row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Declension { case: usize, number: usize },
    Conjugation { person: usize, tense: usize },
    Other(usize),
}

impl Cell {
    /// The cell of a form with this tag. A written word has the tag of its first part, so the person of `kupiłam` is
    /// read off its form.
    pub fn of(tag: &str, form: &str) -> Self {
        let index =
            |attribute: Attribute| attribute.all_values().position(|value| Some(value) == attribute.value_in(tag));
        let other = |class: &str| {
            OTHER_FORMS
                .iter()
                .find(|(own, _)| *own == class)
                .and_then(|(_, name)| OTHER_FORMS.iter().position(|(_, first)| first == name).map(Self::Other))
        };
        let number = index(Attribute::Number).filter(|&number| number < Attribute::Number.values().len());
        let found = match (class(tag), number, index(Attribute::Case)) {
            (class, ..) if let Some(cell) = other(non_finite_class(tag).unwrap_or(class)) => Some(cell),
            (_, Some(number), Some(case)) => Some(Self::Declension { case, number }),
            (class, Some(number), None) => {
                let ends_as = |person: &usize| form.ends_with(PERSON_ENDINGS[3 * number + person]);
                let person = index(Attribute::Person).or_else(|| (0..3).filter(|_| !tag.contains('=')).find(ends_as));
                person.map(|person| 3 * number + person).and_then(|person| {
                    let tense = tense(class, tag, form.strip_suffix(PERSON_ENDINGS[person]).unwrap_or(form))?;
                    Some(Self::Conjugation { person, tense: TENSES.iter().position(|&own| own == tense)? })
                })
            }
            _ => None,
        };
        found.or_else(|| other(caseless_class(tag)?)).unwrap_or(Self::Other(OTHER_FORMS.len() - 1))
    }

    /// `declension`, `conjugation` or `other`.
    pub fn table(self) -> &'static str {
        match self {
            Self::Declension { .. } => "declension",
            Self::Conjugation { .. } => "conjugation",
            Self::Other(_) => "other",
        }
    }

    pub fn row(self) -> &'static str {
        match self {
            Self::Declension { case, .. } => Attribute::Case.all_values().nth(case).unwrap_or_default(),
            Self::Conjugation { person, .. } => PERSONS[person],
            Self::Other(index) => OTHER_FORMS[index].1,
        }
    }

    pub fn column(self) -> Option<&'static str> {
        match self {
            Self::Declension { number, .. } => Some(Attribute::Number.values()[number]),
            Self::Conjugation { tense, .. } => Some(TENSES[tense]),
            Self::Other(_) => None,
        }
    }

    /// What users call it: `gen:sg`, `3pl:past` or `infinitive`.
    pub fn name(self) -> String {
        self.column().map_or_else(|| self.row().to_owned(), |column| format!("{}:{column}", self.row()))
    }

    pub fn named(name: &str) -> Option<Self> {
        let declension = (0..Attribute::Case.all_values().count())
            .flat_map(|case| (0..2).map(move |number| Self::Declension { case, number }));
        let conjugation = (0..PERSONS.len())
            .flat_map(|person| (0..TENSES.len()).map(move |tense| Self::Conjugation { person, tense }));
        declension.chain(conjugation).chain((0..OTHER_FORMS.len()).map(Self::Other)).find(|cell| cell.name() == name)
    }

    /// The columns of a table, in their order.
    pub fn columns(table: &str) -> &'static [&'static str] {
        if table == "declension" { Attribute::Number.values() } else { &TENSES }
    }
}

fn has_feature(tag: &str, feature: &str) -> bool {
    tag.split('|').any(|own| own == feature)
}

/// The class of a verb's form that has no person, by its universal features.
fn non_finite_class(tag: &str) -> Option<&'static str> {
    let has = |feature| has_feature(tag, feature);
    Some(match tag.split('|').find_map(|feature| feature.strip_prefix("VerbForm="))? {
        // A participle or a verbal noun that is tagged as an adjective or a noun has a paradigm of its own.
        _ if !["VERB", "AUX"].contains(&class(tag)) => return None,
        "Inf" => "inf",
        "Conv" => "pcon",
        "Ger" | "Vnoun" => "ger",
        "Part" if has("Tense=Pres") => "present-participle",
        "Part" if has("Tense=Past") => "past-participle",
        "Part" => "participle",
        _ => return None,
    })
}

/// What universal features tell of a form that fits neither table, as no English noun does.
fn caseless_class(tag: &str) -> Option<&'static str> {
    let classes = [
        ("VerbForm=Fin", "finite"),
        ("Degree=Cmp", "comparative"),
        ("Degree=Sup", "superlative"),
        ("Number=Sing", "singular"),
        ("Number=Plur", "plural"),
        ("Degree=Pos", "positive"),
    ];
    classes.into_iter().find(|(feature, _)| has_feature(tag, feature)).map(|(_, class)| class)
}

/// A verb's tense or mood. `stem` is the form without a person's ending.
fn tense(class: &str, tag: &str, stem: &str) -> Option<&'static str> {
    let has = |feature| has_feature(tag, feature);
    Some(match class {
        "praet" | "winien" if stem.ends_with("by") => "conditional",
        "cond" => "conditional",
        "praet" => "past",
        "bedzie" => "future",
        "fin" if Attribute::Aspect.value_in(tag) == Some("perf") => "future",
        "fin" | "winien" => "present",
        "impt" => "imperative",
        _ if has("Mood=Imp") => "imperative",
        _ if has("Mood=Cnd") => "conditional",
        _ if has("Mood=Sub") => "subjunctive",
        _ if has("Tense=Imp") => "imperfect",
        _ if has("Tense=Pqp") => "pluperfect",
        _ if has("Tense=Pres") => "present",
        _ if has("Tense=Past") => "past",
        _ if has("Tense=Fut") => "future",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Cell;

    #[test]
    fn a_word_stands_in_the_cell_that_a_grammar_book_gives_it() {
        for (tag, form, name) in [
            ("subst:pl:inst:m2", "psami", "inst:pl"),
            ("adj:sg:gen:f:com", "lepszej", "gen:sg"),
            ("fin:sg:ter:imperf", "kupuje", "3sg:present"),
            ("fin:pl:pri:perf", "kupimy", "1pl:future"),
            ("praet:sg:f:perf", "kupiła", "3sg:past"),
            ("praet:sg:f:perf", "kupiłam", "1sg:past"),
            ("praet:pl:m1:perf", "kupilibyście", "2pl:conditional"),
            ("praet:sg:m1:perf", "kupiłby", "3sg:conditional"),
            ("ger:sg:gen:n:perf:aff", "kupienia", "gerund"),
            ("pant:perf", "kupiwszy", "converb"),
            ("VERB|Mood=Ind|Number=Sing|Person=3|Tense=Past", "kaufte", "3sg:past"),
            ("VERB|Tense=Past|VerbForm=Part", "bought", "past-participle"),
            ("VERB|Case=Dat|Number=Sing|VerbForm=Vnoun", "almaya", "gerund"),
            ("NOUN|Case=Abl|Number=Plur|Person=3", "evlerden", "abl:pl"),
            ("NOUN|Number=Plur", "dogs", "plural"),
            ("ADJ|Degree=Cmp", "older", "comparative"),
            ("prep:gen", "do", "other"),
            ("", "dog", "other"),
        ] {
            let cell = Cell::of(tag, form);
            assert_eq!((cell.name().as_str(), Cell::named(name)), (name, Some(cell)), "{form}");
        }
    }
}
