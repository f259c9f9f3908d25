//! Which documents a query's tree selects.

use foldhash::HashSet;
use percent_encoding::percent_decode_str;

use super::catalogue::{Catalogue, CatalogueEntry};
use super::matching::Matches;
use super::query::{Filter, Need, Node};
use crate::error::Result;
use crate::index::{Hits, Pattern, Snapshot, Subcorpus, Within};

/// For each document's number, whether it is in the set.
pub type Set = Vec<bool>;

pub struct Selector<'a> {
    pub snapshot: &'a Snapshot,
    pub catalogue: &'a Catalogue,
    pub words: &'a [Matches],
    /// The documents that have each word.
    pub sets: &'a [Set],
}

fn combine(set: &mut Set, other: &Set, keep: impl Fn(bool, bool) -> bool) {
    set.iter_mut().zip(other).for_each(|(own, &other)| *own = keep(*own, other));
}

pub fn numbers(set: &Set) -> Vec<u32> {
    memchr::memchr_iter(1, bytemuck::cast_slice(set)).map(|number| number as u32).collect()
}

impl Selector<'_> {
    /// With `any`, one plain part of a group will do, and none is needed beside a word that must be there.
    pub fn select(&self, node: &Node, any: bool) -> Result<Set> {
        let mut set = vec![false; self.catalogue.cards.len()];
        match node {
            Node::Word(word) => set.clone_from(&self.sets[*word]),
            Node::Filter(filter) => set = self.filter(filter)?,
            Node::Phrase(words) => {
                let candidates = numbers(&self.with_all(words));
                for within in [Within::AllText, Within::Titles] {
                    self.with_phrase(words, within, &candidates, false)?
                        .into_iter()
                        .for_each(|number| set[number as usize] = true);
                }
            }
            Node::Either(nodes) => {
                for node in nodes {
                    combine(&mut set, &self.select(node, any)?, |a, b| a | b);
                }
            }
            Node::Group(items) => {
                let mut needed: Set = self.catalogue.live.clone();
                for (need, node) in items {
                    let other = self.select(node, any && *need != Need::Not)?;
                    match need {
                        Need::Plain if any => combine(&mut set, &other, |a, b| a | b),
                        Need::Not => combine(&mut needed, &other, |a, b| a & !b),
                        _ => combine(&mut needed, &other, |a, b| a & b),
                    }
                }
                let has_must = items.iter().any(|(need, node)| *need == Need::Must && !super::query::is_filter(node));
                let needs_one = any && !has_must && items.iter().any(|item| item.0 == Need::Plain);
                combine(&mut set, &needed, |a, b| b & (a | !needs_one));
            }
        }
        Ok(set)
    }

    pub fn with_all(&self, words: &[usize]) -> Set {
        let mut set = self.sets[words[0]].clone();
        words[1..].iter().for_each(|&word| combine(&mut set, &self.sets[word], |a, b| a & b));
        set
    }

    /// Those of the documents with these `numbers` that have the words in a row, in one paragraph. They come in rising order.
    pub fn with_phrase(&self, words: &[usize], within: Within, numbers: &[u32], as_typed: bool) -> Result<Vec<u32>> {
        let (segments, mut found) = (&*self.snapshot.segments, Vec::new());
        if numbers.is_empty() || (within != Within::Titles && words.iter().any(|&word| self.words[word].in_title)) {
            return Ok(found);
        }
        let types = |&word: &usize| {
            self.words[word].types.iter().filter(|own| own.is_form || !as_typed).map(|own| own.id).collect()
        };
        let mut pattern = Pattern::new(words.iter().map(types).collect(), within);
        pattern.ignores_punctuation = true;
        let hits = Hits { segments, pattern: &pattern, subcorpus: &self.catalogue.subcorpus(segments, numbers) };
        for segment in 0..segments.len() as u32 {
            for own in hits.in_segment(segment)? {
                found.push(self.catalogue.number_of(&own?.document));
            }
        }
        Ok(found)
    }

    fn filter(&self, filter: &Filter) -> Result<Set> {
        let (catalogue, store) = (self.catalogue, &self.snapshot.store);
        let by = |test: &dyn Fn(&CatalogueEntry) -> bool| {
            Ok(catalogue.cards.iter().map(|card| card.id != 0 && test(card)).collect())
        };
        let by_url = |test: &dyn Fn(&str) -> bool| {
            let mut set = vec![false; catalogue.cards.len()];
            for document in Subcorpus::all().documents(&self.snapshot.segments) {
                let document = document?;
                set[catalogue.number_of(&document) as usize] = test(document.url);
            }
            Ok(set)
        };
        match filter {
            Filter::Site(site) if bare(site).contains(['/', ':']) => {
                by_url(&|url| bare(&readable(url)).starts_with(bare(site)))
            }
            Filter::Site(site) => {
                let host = url::Host::parse(bare(site)).map(|host| host.to_string()).unwrap_or_default();
                let is_named: Vec<[bool; 2]> =
                    catalogue.names.iter().map(|name| [name.to_lowercase() == *site, is_under(name, &host)]).collect();
                by(&|card| is_named[card.source as usize][0] || is_named[card.host as usize][1])
            }
            Filter::Lang(lang) => by(&|card| catalogue.name(card.lang) == lang.as_str()),
            Filter::Filetype(kind) => {
                by(&|card| catalogue.name(card.filetype) == if kind == "htm" { "html" } else { kind })
            }
            Filter::Dates(dates) => by(&|card| dates.contains(&card.date)),
            Filter::Url(part) => by_url(&|url| readable(url).contains(&readable(part))),
            Filter::Link(target) => {
                let (target, is_host) = (readable(target), !target.contains('/'));
                let is_target = |url: &str| match bare(&readable(url)) {
                    url if is_host => url.split('/').next().is_some_and(|host| {
                        host == bare(&target) || is_under(host.split(':').next().unwrap_or(host), bare(&target))
                    }),
                    url => url == bare(&target),
                };
                let pages: HashSet<String> = store.pages_linking(is_target)?.into_iter().collect();
                by_url(&|url| pages.contains(url))
            }
        }
    }
}

fn readable(url: &str) -> String {
    percent_decode_str(url).decode_utf8_lossy().to_lowercase()
}

/// The address without its scheme and its last slash.
fn bare(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest).trim_matches(['/', '.'])
}

fn is_under(host: &str, domain: &str) -> bool {
    !domain.is_empty() && host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
