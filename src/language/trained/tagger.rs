//! Runs a pack's network over a paragraph, and keeps what it has worked out for each form.

use compact_str::CompactString;
use foldhash::HashMap;
use multiversion::multiversion;

use super::Model;
use super::features::{Feature, sign_features};
use super::items::{Capitals, Item, Sentence, sentences};
use super::network::{self, Projections};
use super::vectors::Vector;
use crate::language::sentences::SentenceStart;
use crate::language::setting::Tokens;
use crate::language::{Strings, prefetch};

/// The number of entries whose projections are kept. They are five times the size of an embedding.
const PROJECTED: usize = 16_384;
const NONE: u32 = u32::MAX;

/// What the tagger chose for a token.
#[derive(Clone, Copy)]
pub struct Choice {
    pub tag: u16,
    /// The number of a word's lemma among the caller's strings.
    pub lemma: Option<u32>,
}

/// What is kept of a form with certain capitals, or of a run of signs.
struct Entry {
    /// Its range among all the candidates.
    candidates: (u32, u32),
    /// The slot that its projections were last put in.
    slot: u32,
}

#[derive(Clone, Copy)]
struct Candidate {
    tag: u16,
    /// It is worked out when the candidate first wins.
    lemma: u32,
}

/// A place in the cache of projections.
struct Slot {
    entry: u32,
    /// The number of the last sentence that had the entry.
    sentence: u64,
}

/// An item of the current sentence.
#[derive(Clone, Copy)]
struct Place {
    slot: u32,
    /// Its candidates, or after they are scored only the best. Marks have none.
    candidates: (u32, u32),
}

/// Chooses each word's tag and lemma. It must always be given the same model and the same strings.
#[derive(Default)]
pub struct Tagger {
    /// The entries of each form, by its capitals.
    forms: Vec<[u32; Capitals::COUNT]>,
    signs: HashMap<CompactString, u32>,
    entries: Vec<Entry>,
    embeddings: Vec<Vector>,
    candidates: Vec<Candidate>,
    slots: Vec<Slot>,
    projections: Vec<Projections>,
    /// The slot that is next considered for reuse.
    hand: usize,
    sentence: u64,
    /// The lemmas of separable verbs, by those of the verb and the particle.
    joined: HashMap<(u32, u32), Option<u32>>,
    places: Vec<Place>,
    states: Vec<[Vector; 2]>,
    /// A choice for each token of the paragraph that was last tagged.
    pub choices: Vec<Choice>,
}

impl Tagger {
    /// The number of its entries. Each takes some 300 bytes.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Makes room for a new form, and returns the number by which [`Tagger::tag`] must be told of it.
    pub fn add_form(&mut self) -> u32 {
        self.forms.push([NONE; Capitals::COUNT]);
        self.forms.len() as u32 - 1
    }

    /// Replaces the choices. `form_of` gives the number of a word's form by the token's index. New lemmas are added to
    /// `lemmas`.
    pub fn tag(
        &mut self,
        model: &Model,
        tokens: Tokens<'_>,
        starts: &[SentenceStart],
        form_of: impl Fn(usize) -> u32,
        lemmas: &mut Strings,
    ) {
        self.choices.clear();
        for sentence in sentences(tokens, starts) {
            self.find_places(model, tokens, &sentence, &form_of);
            choose(model, &self.projections, &self.candidates, &mut self.states, &mut self.places);
            let chosen = self.places.iter().map(|place| place.candidates).filter(|(start, end)| start < end);
            for (token, (best, _)) in tokens.words.tokens()[sentence.tokens.clone()].iter().zip(chosen) {
                let Candidate { tag, lemma } = &mut self.candidates[best as usize];
                if token.is_word && *lemma == NONE {
                    *lemma = lemmas.push(&model.vocabulary.lemma(tokens.words.form(token), *tag));
                }
                self.choices.push(Choice { tag: *tag, lemma: token.is_word.then_some(*lemma) });
            }
            self.join_particles(model, tokens, sentence.tokens.start, lemmas);
        }
    }

    fn find_places(&mut self, model: &Model, tokens: Tokens<'_>, sentence: &Sentence, form_of: impl Fn(usize) -> u32) {
        self.sentence += 1;
        self.places.clear();
        sentence.each_item(tokens, |item| {
            let is_token = !matches!(item, Item::Marks(_));
            let entry = match item {
                Item::Word(index) => {
                    let (form, capitals) = (form_of(index) as usize, Capitals::of(&tokens.settings[index]));
                    if self.forms[form][capitals as usize] == NONE {
                        let written = tokens.words.form(&tokens.words.tokens()[index]);
                        let features = model.vocabulary.word_features(written, capitals);
                        self.forms[form][capitals as usize] = self.add_entry(model, &features);
                    }
                    self.forms[form][capitals as usize]
                }
                Item::Number(_, signs) | Item::Marks(signs) => self.signs.get(&signs).copied().unwrap_or_else(|| {
                    let entry = self.add_entry(model, &sign_features(&signs));
                    *self.signs.entry(signs).or_insert(entry)
                }),
            };
            let slot = self.slot_of(model, entry);
            let candidates = if is_token { self.entries[entry as usize].candidates } else { (0, 0) };
            self.projections[slot as usize].iter().flat_map(|vector| vector.0.as_chunks::<16>().0).for_each(prefetch);
            self.places.push(Place { slot, candidates });
        });
    }

    fn add_entry(&mut self, model: &Model, features: &[Feature]) -> u32 {
        let (entry, start) = (self.entries.len(), self.candidates.len() as u32);
        self.embeddings.push(network::embed(&model.network, features));
        self.entries.push(Entry { candidates: (0, 0), slot: NONE });
        let slot = self.slot_of(model, entry as u32);
        let tags =
            network::candidates(&model.network, &self.projections[slot as usize], !model.network.knows(features[0]));
        self.candidates.extend(tags.into_iter().map(|tag| Candidate { tag, lemma: NONE }));
        self.entries[entry].candidates = (start, self.candidates.len() as u32);
        entry as u32
    }

    /// The slot that holds an entry's projections. It is not reused while the current sentence is read.
    #[inline]
    fn slot_of(&mut self, model: &Model, entry: u32) -> u32 {
        let mut slot = self.entries[entry as usize].slot as usize;
        if self.slots.get(slot).is_none_or(|slot| slot.entry != entry) {
            slot = self.free_slot();
            let embedding = &self.embeddings[entry as usize];
            network::project(model.network.matrices(), embedding, &mut self.projections[slot]);
            (self.slots[slot].entry, self.entries[entry as usize].slot) = (entry, slot as u32);
        }
        self.slots[slot].sentence = self.sentence;
        slot as u32
    }

    /// The less recently used of the next few slots.
    fn free_slot(&mut self) -> usize {
        const COMPARED: usize = 4;
        if self.slots.len() < PROJECTED {
            self.slots.push(Slot { entry: NONE, sentence: 0 });
            self.projections.push([Vector::ZERO; 5]);
            return self.slots.len() - 1;
        }
        // A sentence has far fewer items than there are slots, so the loop ends.
        loop {
            self.hand = (self.hand + COMPARED) % PROJECTED;
            let oldest = (self.hand..self.hand + COMPARED).min_by_key(|&slot| self.slots[slot].sentence);
            if let Some(slot) = oldest.filter(|&slot| self.slots[slot].sentence < self.sentence) {
                return slot;
            }
        }
    }

    /// Gives a finite verb the lemma that it has with the particle that follows it, where the two make a known verb.
    fn join_particles(&mut self, model: &Model, tokens: Tokens<'_>, start: usize, lemmas: &mut Strings) {
        let (choices, vocabulary) = (&mut self.choices[start..], &model.vocabulary);
        for at in 0..choices.len() {
            let Choice { tag, lemma: Some(particle) } = choices[at] else { continue };
            if !vocabulary.facts(tag).is_particle {
                continue;
            }
            let before = choices[..at].iter_mut().zip(&tokens.words.tokens()[start..]).rev();
            for (verb, token) in before.filter(|(verb, _)| vocabulary.facts(verb.tag).is_finite_verb) {
                let Some(simple) = verb.lemma else { continue };
                let joined = *self.joined.entry((simple, particle)).or_insert_with(|| {
                    let [form, joined] = [tokens.words.form(token), lemmas.get(simple as usize)]
                        .map(|verb| [lemmas.get(particle as usize), verb].concat());
                    vocabulary.has_verb(&form, &joined).then(|| lemmas.push(&joined))
                });
                if joined.is_some() {
                    verb.lemma = joined;
                    break;
                }
            }
        }
    }
}

/// Narrows each place's candidates to the best one. Each pass needs only its own two matrices, which stay in the cache.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn choose(
    model: &Model,
    slots: &[Projections],
    candidates: &[Candidate],
    states: &mut Vec<[Vector; 2]>,
    places: &mut [Place],
) {
    let matrices = model.network.matrices();
    let is_open = |place: &Place| place.candidates.1 - place.candidates.0 > 1;
    let (Some(first), Some(last)) = (places.iter().position(is_open), places.iter().rposition(is_open)) else { return };
    states.resize(states.len().max(places.len()), [Vector::ZERO; 2]);
    let mut state = Vector::ZERO;
    for at in 0..=last {
        state = network::step(matrices, 0, &slots[places[at].slot as usize], &state).state;
        states[at][0] = state;
    }
    state = Vector::ZERO;
    for at in (first..places.len()).rev() {
        state = network::step(matrices, 1, &slots[places[at].slot as usize], &state).state;
        states[at][1] = state;
    }
    for (place, states) in places.iter_mut().zip(states).filter(|(place, _)| is_open(place)) {
        let hidden = network::hidden(matrices, &slots[place.slot as usize], states.each_ref());
        let (mut best, mut best_score) = (place.candidates.0, f32::MIN);
        for candidate in place.candidates.0..place.candidates.1 {
            let score = model.network.score(&hidden, candidates[candidate as usize].tag);
            if score > best_score {
                (best, best_score) = (candidate, score);
            }
        }
        place.candidates = (best, best + 1);
    }
}
