//! Morfologik's tags, as slots of a paradigm and as the classes that context tells apart.

/// Nouns that behave as pronouns, and adjectives that do.
const PRONOUNS: &str = "to co kto nic nikt coś ktoś cóż któż wszystko wszyscy tamto cokolwiek ktokolwiek";
const DETERMINERS: &str = "ten tamten ów który któryś jaki jakiś taki mój twój swój nasz wasz czyj każdy żaden \
    wszystek wszelki sam niektóry którykolwiek jakikolwiek czyjś tenże jakiż";
const AUXILIARIES: [&str; 2] = ["być", "zostać"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The part of speech as KWJP names it.
    pub family: &'static str,
    /// Which form of the family it is.
    pub place: String,
    pub class: String,
    pub part_of_speech: &'static str,
    /// See `context::VERB_KINDS`.
    pub verb: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Open,
    Pronoun,
    Determiner,
    Auxiliary,
}

impl Kind {
    pub fn of(lemma: &str) -> Self {
        let is_in = |list: &str| list.split(' ').any(|listed| listed == lemma);
        match lemma {
            _ if is_in(PRONOUNS) => Self::Pronoun,
            _ if is_in(DETERMINERS) => Self::Determiner,
            _ if AUXILIARIES.contains(&lemma) => Self::Auxiliary,
            _ => Self::Open,
        }
    }
}

/// The distinct slots of tags such as `adj:sg:nom.voc:f:pos+adv`.
pub fn slots(tags: &str, kind: Kind) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for tag in tags.split('+') {
        let mut spelled_out = vec![Vec::new()];
        for field in tag.trim_start_matches("verb:").split(':') {
            let longer =
                |start: &Vec<_>| field.split('.').map(|value| [start, &[value][..]].concat()).collect::<Vec<_>>();
            spelled_out = spelled_out.iter().flat_map(longer).collect();
        }
        for slot in spelled_out.iter().map(|fields| slot(fields, kind)) {
            if !slots.iter().any(|other| (other.family, &other.place) == (slot.family, &slot.place)) {
                slots.push(slot);
            }
        }
    }
    // A vocative that looks like the nominative would take half of its occurrences.
    let nominatives: Vec<String> = slots.iter().map(|slot| slot.place.replace("nom", "voc")).collect();
    let twins = |place: &String| nominatives.iter().filter(|other| *other == place).count();
    slots.retain(|slot| !slot.place.contains("voc") || twins(&slot.place) == 1);
    slots
}

fn slot(fields: &[&str], kind: Kind) -> Slot {
    let one_of =
        |values: &[&'static str]| values.iter().copied().find(|value| fields[1..].contains(value)).unwrap_or("");
    let number = one_of(&["sg", "pl"]);
    let case = one_of(&["nom", "gen", "dat", "acc", "inst", "loc", "voc"]);
    let gender = match (number, one_of(&["m1", "p1", "m2", "m3", "f", "n1", "n2", "p2", "p3"])) {
        (_, "") => "",
        ("pl", "m1" | "p1") => "m",
        ("pl", _) => "",
        (_, "f") => "f",
        (_, "n1" | "n2") => "n",
        _ => "m",
    };
    // Only the nominative tells the plural's genders apart, and adjectives' vocatives are too rare to learn.
    let agreement = match (number, case) {
        ("pl", "nom") | ("sg", "nom" | "acc") => format!("{number}:{case}:{gender}"),
        ("sg", _) => format!("{number}:{case}:{}", if gender == "f" { "f" } else { "mn" }),
        _ => format!("{number}:{case}"),
    };
    let (person, degree, negation) = (one_of(&["pri", "sec", "ter"]), one_of(&["com", "sup"]), one_of(&["neg"]));
    let is_auxiliary = kind == Kind::Auxiliary;
    let verb = |name: &str| format!("{}{name}", if is_auxiliary { "aux-" } else { "" });
    let finite = if is_auxiliary { 3 } else { 1 };
    let inflected = format!("{number}:{case}:{gender}:{degree}{negation}");
    let (family, place, class, part_of_speech, verb) = match fields[0] {
        "subst" if kind == Kind::Pronoun => ("subst", format!("pronoun:{case}"), format!("pron:{case}"), "pronoun", 0),
        "subst" => ("subst", format!("{number}:{case}"), format!("subst:{agreement}"), "noun", 0),
        "depr" => ("depr", String::new(), "subst:pl:nom:".into(), "noun", 0),
        "adj" if kind == Kind::Determiner => ("adj", inflected, format!("det:{agreement}"), "pronoun", 0),
        "adj" => ("adj", inflected, format!("adj:{agreement}"), "adjective", 0),
        "ppas" => ("ppas", inflected, format!("ppas:{agreement}"), "verb", 0),
        "pact" => ("pact", inflected, format!("pact:{number}:{case}"), "verb", 0),
        "ger" => ("ger", inflected, format!("ger:{number}:{case}"), "verb", 0),
        "num" => ("num", format!("{case}:{gender}"), format!("num:{case}"), "numeral", 0),
        "fin" => ("fin", format!("{number}:{person}"), verb(&format!("fin:{number}:{person}")), "verb", finite),
        "bedzie" => ("bedzie", format!("{number}:{person}"), "future".into(), "verb", finite),
        "praet" | "pot" | "winien" => {
            let family = if fields[0] == "winien" { "winien" } else { "praet" };
            let class = if person == "ter" { format!("praet:{number}:{gender}") } else { "praet".into() };
            (family, format!("{}:{number}:{gender}:{person}", fields[0]), verb(&class), "verb", finite)
        }
        "impt" => ("impt", format!("{number}:{person}"), "impt".into(), "verb", 1),
        "inf" => ("inf", String::new(), "inf".into(), "verb", 2),
        "imps" => ("imps", String::new(), "imps".into(), "verb", 1),
        "pred" => ("pred", one_of(&["pot"]).into(), "pred".into(), "verb", 1),
        "pcon" => ("pcon", String::new(), "pcon".into(), "verb", 0),
        "pant" => ("pant", String::new(), "pcon".into(), "verb", 0),
        "adv" => ("adv", degree.into(), format!("adv:{}", !degree.is_empty()), "adverb", 0),
        "adja" => ("adja", String::new(), "other".into(), "adjective", 0),
        "adjc" => ("adjc", String::new(), "adj:sg:nom:m".into(), "adjective", 0),
        "adjp" => ("adjp", String::new(), "adjp".into(), "adjective", 0),
        "ppron3" | "ppron12" | "siebie" => {
            let family = ["ppron3", "ppron12", "siebie"].into_iter().find(|&name| name == fields[0]).unwrap_or("");
            let after_preposition = one_of(&["praep"]);
            let class = if after_preposition.is_empty() { format!("ppron:{case}") } else { "ppron:praep".into() };
            (family, format!("{number}:{case}:{gender}:{after_preposition}"), class, "pronoun", 0)
        }
        "prep" => ("prep", format!("{case}:{}", one_of(&["wok"])), format!("prep:{case}"), "preposition", 0),
        "conj" => ("conj", String::new(), "conj".into(), "conjunction", 0),
        "comp" => ("comp", one_of(&["agl"]).into(), "comp".into(), "conjunction", 0),
        "qub" => ("part", one_of(&["agl"]).into(), "part".into(), "particle", 0),
        "interj" => ("interj", String::new(), "interj".into(), "interjection", 0),
        "brev" => ("brev", String::new(), "other".into(), "abbreviation", 0),
        "romandig" => ("romandig", String::new(), "other".into(), "numeral", 0),
        "burk" => ("frag", String::new(), "other".into(), "other", 0),
        _ => ("xxx", String::new(), "other".into(), "other", 0),
    };
    Slot { family, place, class, part_of_speech, verb }
}
