//! A treebank as the tagger sees it: freqdict's tokens, each with the treebank's answer where the two agree on the token.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use foldhash::HashMap;
use itertools::Itertools;

use crate::base::document::{AnnotatedToken, Paragraph};
use crate::language::sentences::SentenceStart;
use crate::language::setting::{TokenSetting, Tokens, find_settings};
use crate::language::tags::{UNIVERSAL_TAGS, class};
use crate::language::trained::items::{Capitals, Item, sentences};
use crate::language::trained::lemmatiser::is_word;
use crate::language::trained::tagset::{MAX_TAGS, Tag};
use crate::language::trained::vectors::WIDTH;
use crate::language::{Profile, Words};

/// Features that describe a token's spelling or the phrase that it heads, and not the word.
const IGNORED_FEATURES: [&str; 2] = ["Typo=", "ExtPos="];

/// The tags of the open classes have at least this share of the different forms. The network scores tags in groups, so
/// the last group is filled up.
const OPEN_CLASS_PERCENT: usize = 97;

/// What the network's input for an item is made from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Word(CompactString, Capitals),
    Signs(CompactString),
}

pub struct Example {
    /// The index of its [`Input`].
    pub input: u32,
    pub tag: Option<u16>,
}

pub struct ExampleSentence {
    pub items: Vec<Example>,
    pub is_auxiliary: bool,
}

/// How often a form has a tag and a lemma. The treebank's count comes first, and so outweighs the auxiliary one.
pub type Answers = BTreeMap<(CompactString, u16, CompactString), [u32; 2]>;

pub struct Examples {
    pub inputs: Vec<Input>,
    pub sentences: Vec<ExampleSentence>,
    /// The tags of the open classes come first.
    pub tags: Vec<Tag>,
    pub open_tags: usize,
    pub answers: Answers,
    pub abbreviations: Vec<CompactString>,
}

/// A paragraph of a treebank, cut as plain text is.
#[derive(Default)]
pub struct Aligned<'a> {
    text: &'a str,
    words: Words,
    settings: Vec<TokenSetting>,
    pub starts: Vec<SentenceStart>,
    /// For each of our tokens, the treebank's token that holds it and no other, if that has a UPOS.
    pub given: Vec<Option<&'a AnnotatedToken>>,
}

impl<'a> Aligned<'a> {
    pub fn new(paragraph: &'a Paragraph, profile: &Profile) -> Self {
        let text = paragraph.text.as_str();
        let mut aligned = Self { text, words: Words::of(text, profile), ..Self::default() };
        find_settings(text, &aligned.words, &mut aligned.settings);
        let tokens = aligned.words.tokens();
        aligned.given.resize(tokens.len(), None);
        for given in &paragraph.annotation {
            let [first, end] =
                [given.span.start, given.span.end].map(|at| tokens.partition_point(|own| own.span().start < at));
            if given.opens_sentence && first > 0 {
                aligned.starts.push(SentenceStart { token: first, byte: given.span.start });
            }
            // The parts of a compound were joined, and the tag of the first is not that of the whole.
            let is_compound = given.lemma.is_empty() && text[given.span.clone()].contains('-');
            let has_upos =
                UNIVERSAL_TAGS.contains(&class(&given.universal_tag)) && class(&given.universal_tag) != "PUNCT";
            if end == first + 1 && tokens[first].span().end <= given.span.end && has_upos && !is_compound {
                aligned.given[first] = Some(given);
            }
        }
        aligned
    }

    pub fn tokens(&self) -> Tokens<'_> {
        Tokens { text: self.text, words: &self.words, settings: &self.settings }
    }

    /// The form of a token, if it is a word.
    pub fn word(&self, index: usize) -> Option<&str> {
        let token = &self.words.tokens()[index];
        token.is_word.then(|| self.words.form(token))
    }

    /// A word's lemma as freqdict spells it, which is without the dot of an abbreviation or the apostrophe of an elision.
    pub fn lemma(&self, index: usize, profile: &Profile) -> Option<CompactString> {
        let (form, given) = (self.word(index)?, self.given[index]?);
        // A misspelt word has the lemma of the word that was meant, which its form does not have elsewhere.
        if given.universal_tag.contains("Typo=Yes") {
            return None;
        }
        // A program that cannot choose between lemmas may give them all.
        let lemma = profile.lowered(given.lemma.split('|').next()?.trim_matches(|c: char| c.is_ascii_punctuation()));
        // Some treebanks mark the parts of a compound in its lemma.
        let lemma: CompactString = lemma.chars().filter(|&c| c != '#' && (c != '=' || form.contains(c))).collect();
        (is_word(&lemma) && lemma.len() <= 2 * form.len() + 32).then_some(lemma)
    }

    /// Whether a dot follows a token and does not end its sentence.
    fn has_inner_dot(&self, index: usize) -> bool {
        let is_last = index + 1 == self.settings.len() || self.starts.iter().any(|start| start.token == index + 1);
        let end = self.words.tokens()[index].span().end;
        !is_last && self.text[end..].starts_with(". ")
    }
}

pub fn universal_tag(given: &AnnotatedToken) -> String {
    given.universal_tag.split('|').filter(|part| !IGNORED_FEATURES.iter().any(|name| part.starts_with(name))).join("|")
}

impl Examples {
    pub fn new<'a>(
        treebank: impl Iterator<Item = &'a Paragraph>,
        auxiliary: &'a [Paragraph],
        profile: &Profile,
    ) -> Self {
        let paragraphs =
            treebank.map(|paragraph| (paragraph, false)).chain(auxiliary.iter().map(|paragraph| (paragraph, true)));
        let paragraphs = Vec::from_iter(
            paragraphs.map(|(paragraph, is_auxiliary)| (Aligned::new(paragraph, profile), is_auxiliary)),
        );
        let (tags, has_native) =
            commonest_tags(paragraphs.iter().flat_map(|(aligned, _)| &aligned.given).flatten().copied());
        let tag_of = |given: &AnnotatedToken| Tag {
            universal: universal_tag(given),
            native: if has_native { given.tag.to_string() } else { String::new() },
        };
        let words = paragraphs.iter().flat_map(|(aligned, _)| {
            aligned
                .words
                .tokens()
                .iter()
                .zip(&aligned.given)
                .filter_map(|(token, given)| Some((aligned.words.form(token), (*given)?)))
        });
        let (tags, open_tags) = open_classes_first(tags, words.map(|(form, given)| (form, tag_of(given))));
        let numbers: HashMap<&Tag, u16> = tags.iter().zip(0..).collect();
        let number_of = |given: &AnnotatedToken| numbers.get(&tag_of(given)).copied();
        let (mut inputs, mut all, mut answers) = (BTreeMap::new(), Vec::new(), Answers::new());
        for &(ref aligned, is_auxiliary) in &paragraphs {
            for sentence in sentences(aligned.tokens(), &aligned.starts) {
                let mut items = Vec::new();
                sentence.each_item(aligned.tokens(), |item| {
                    let (input, index) = match item {
                        Item::Word(index) => {
                            let form = aligned.word(index).unwrap_or_default().into();
                            (Input::Word(form, Capitals::of(&aligned.settings[index])), Some(index))
                        }
                        Item::Number(index, signs) => (Input::Signs(signs), Some(index)),
                        Item::Marks(signs) => (Input::Signs(signs), None),
                    };
                    let tag = index.and_then(|index| number_of(aligned.given[index]?));
                    let lemma = index.and_then(|index| aligned.lemma(index, profile));
                    if let (Input::Word(form, _), Some(tag), Some(lemma)) = (&input, tag, lemma) {
                        answers.entry((form.clone(), tag, lemma)).or_default()[usize::from(is_auxiliary)] += 1;
                    }
                    let next = inputs.len() as u32;
                    items.push(Example { input: *inputs.entry(input).or_insert(next), tag });
                });
                all.push(ExampleSentence { items, is_auxiliary });
            }
        }
        let inputs = inputs.into_iter().sorted_by_key(|&(_, number)| number).map(|(input, _)| input).collect();
        let abbreviations =
            abbreviations(paragraphs.iter().filter(|(_, is_auxiliary)| !is_auxiliary).map(|(aligned, _)| aligned));
        Self { inputs, sentences: all, tags, open_tags, answers, abbreviations }
    }

    /// The number of the treebank's tokens that have a tag, and of those that also have a lemma.
    pub fn counts(&self) -> (usize, usize) {
        let items =
            self.sentences.iter().filter(|sentence| !sentence.is_auxiliary).flat_map(|sentence| &sentence.items);
        (items.filter(|item| item.tag.is_some()).count(), self.answers.values().map(|counts| counts[0] as usize).sum())
    }

    /// How often each input occurs.
    pub fn input_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.inputs.len()];
        self.sentences.iter().flat_map(|sentence| &sentence.items).for_each(|item| counts[item.input as usize] += 1);
        counts
    }
}

/// The tags to learn, in order, and whether they include the treebank's own. Those are left out if some words lack them,
/// or if they would double the number of tags, as ones that spell out a word's morphemes do.
fn commonest_tags<'a>(tokens: impl Iterator<Item = &'a AnnotatedToken>) -> (Vec<Tag>, bool) {
    let counts = tokens.map(|given| Tag { universal: universal_tag(given), native: given.tag.to_string() }).counts();
    let lacking: usize = counts.iter().filter(|(tag, _)| tag.native.is_empty()).map(|(_, count)| count).sum();
    let universal = BTreeSet::from_iter(counts.keys().map(|tag| &tag.universal)).len();
    let has_native = 100 * lacking < counts.values().sum() && counts.len() <= 2 * universal;
    let mut kept = BTreeMap::<Tag, usize>::new();
    for (tag, count) in counts {
        *kept.entry(if has_native { tag } else { Tag { native: String::new(), ..tag } }).or_default() += count;
    }
    let commonest = kept.into_iter().sorted_by_key(|&(_, count)| Reverse(count)).take(MAX_TAGS);
    (commonest.map(|(tag, _)| tag).sorted().collect(), has_native)
}

/// Orders the tags by the number of their different forms. Returns also how many of them cover nearly all those forms.
fn open_classes_first<'a>(mut tags: Vec<Tag>, words: impl Iterator<Item = (&'a str, Tag)>) -> (Vec<Tag>, usize) {
    let forms = words.unique().map(|(_, tag)| tag).counts();
    tags.sort_by_key(|tag| Reverse(forms.get(tag)));
    let counts = Vec::from_iter(tags.iter().map(|tag| forms.get(tag).copied().unwrap_or(0)));
    let (all, mut covered) = (counts.iter().sum::<usize>(), 0);
    let open = counts.iter().take_while(|&count| {
        covered += count;
        100 * (covered - count) < OPEN_CLASS_PERCENT * all
    });
    let open = open.count().next_multiple_of(WIDTH).min(tags.len());
    (tags, open)
}

/// The words that mostly have a dot inside a sentence. One such dot is enough if the treebank makes it part of the word.
fn abbreviations<'a>(paragraphs: impl Iterator<Item = &'a Aligned<'a>>) -> Vec<CompactString> {
    let mut counts = BTreeMap::<&str, [u32; 3]>::new();
    for aligned in paragraphs {
        for (index, given) in aligned.given.iter().enumerate() {
            let Some(form) = aligned.word(index) else { continue };
            let [all, dotted, evidence] = counts.entry(form).or_default();
            *all += 1;
            if aligned.has_inner_dot(index) {
                *dotted += 1;
                *evidence += 1 + u32::from(given.is_some_and(|given| aligned.text[given.span.clone()].ends_with('.')));
            }
        }
    }
    let is_abbreviation = |&[all, dotted, evidence]: &[u32; 3]| 2 * dotted > all && evidence >= 2;
    counts.into_iter().filter(|(_, counts)| is_abbreviation(counts)).map(|(form, _)| form.into()).collect()
}
