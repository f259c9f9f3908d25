//! Parameters as the library's options. They are named as the command line's flags, with `_` for `-`.

use super::ask::Ask;
use super::reply::Problem;
use crate::facade::{AddressFilter, Group, Narrowing, Page};
use crate::{Corpus, KwicOptions, Named, Rank, SearchOptions, Side, Sort, TopOptions, Unit, WordOptions};

pub const MAX_ROWS: usize = 10_000;
/// Each hit reads its text for a snippet.
pub const MAX_HITS: usize = 100;

/// Some rows of a longer list.
#[derive(Clone, Copy)]
pub struct Window {
    pub offset: usize,
    pub size: usize,
}

impl Window {
    /// By `n` and `offset`.
    pub fn asked(ask: &Ask, usual: usize, most: usize) -> Result<Self, Problem> {
        let size = ask.number("n")?.unwrap_or(usual);
        if size > most {
            return Err(Problem::bad(format!("n is over the limit of {most}; ask for the rest with offset")));
        }
        Ok(Self { offset: ask.number::<u32>("offset")?.unwrap_or(0) as usize, size })
    }

    /// By `page`, from 1.
    pub fn page(ask: &Ask, size: usize) -> Result<Self, Problem> {
        Ok(Self { offset: ask.number::<u32>("page")?.map_or(0, |page| page.saturating_sub(1) as usize * size), size })
    }

    pub fn end(self) -> usize {
        self.offset + self.size
    }

    pub fn places(self) -> std::ops::Range<usize> {
        self.offset..self.end()
    }

    pub fn of<T>(self, rows: &[T]) -> &[T] {
        &rows[self.offset.min(rows.len())..self.end().min(rows.len())]
    }
}

/// The unit of a view that shows single words.
pub fn word_unit(ask: &Ask) -> Result<Option<Unit>, Problem> {
    ask.choice("unit", Unit::WORD_NAMES)
}

pub fn addresses(ask: &Ask) -> AddressFilter<'_> {
    AddressFilter { state: ask.text("state"), reason: ask.text("reason"), site: ask.text("site") }
}

pub fn top(ask: &Ask) -> Result<TopOptions, Problem> {
    let in_lexicon = match (ask.flag("in_lexicon")?, ask.flag("not_in_lexicon")?) {
        (true, true) => return Err(Problem::bad("in_lexicon and not_in_lexicon rule each other out")),
        (is_in, is_out) => (is_in || is_out).then_some(is_in),
    };
    Ok(TopOptions {
        lang: ask.owned("lang"),
        sort: ask.choice("sort", Sort::NAMES)?.unwrap_or_default(),
        unit: ask.choice("unit", Unit::NAMES)?,
        sources: ask.all("source").map(str::to_owned).collect(),
        min_count: ask.number("min_count")?.unwrap_or(0),
        min_sources: ask.number("min_sources")?.unwrap_or(0),
        pattern: ask.owned("match"),
        in_lexicon,
        no_variants: ask.flag("no_variants")?,
        no_names: ask.flag("no_names")?,
        no_stop_words: ask.flag("no_stop_words")?,
        up_to_coverage: ask.number("up_to_coverage")?,
        ..TopOptions::default()
    })
}

/// The word comes in the path, or as `q`.
pub fn word(ask: &Ask, limit: usize) -> Result<(&str, WordOptions), Problem> {
    let options = WordOptions { lang: ask.owned("lang"), unit: word_unit(ask)?, limit };
    Ok((ask.text("word").map_or_else(|| ask.needed("q"), Ok)?, options))
}

pub fn lines(corpus: &Corpus, ask: &Ask, query: &str, unit: Unit, window: Window) -> Result<Page, Problem> {
    let options = KwicOptions {
        lang: ask.owned("lang"),
        limit: Some(window.size),
        by_lemma: unit == Unit::Lemma,
        sources: ask.all("source").map(str::to_owned).collect(),
        sample: ask.number("sample")?,
        sort: ask.choice("sort", Side::NAMES)?,
    };
    let narrowing = Narrowing {
        lemma: ask.text("lemma"),
        near: ask.text("near"),
        first_of: ask.choice("first_of", &[("document", Group::Document), ("source", Group::Source)])?,
    };
    Ok(corpus.kwic_page(query, &options, &narrowing, window.offset)?)
}

pub fn search(ask: &Ask, window: Window) -> Result<SearchOptions, Problem> {
    Ok(SearchOptions {
        lang: ask.owned("lang"),
        limit: window.size,
        offset: window.offset,
        any: ask.flag("any")?,
        rank: ask.choice("rank", Rank::NAMES)?.unwrap_or_default(),
        explain: ask.flag("explain")?,
        ..SearchOptions::default()
    })
}
