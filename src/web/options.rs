//! Parameters as the library's options. They are named as the command line's flags, with `_` for `-`.

use super::params::RequestParams;
use super::reply::Problem;
use crate::facade::{AddressFilter, Group, Narrowing, Page};
use crate::{Corpus, KwicOptions, Named, Rank, SearchOptions, Side, Sort, TopOptions, Unit, WordOptions};

pub const MAX_ROWS: usize = 10_000;
/// The most hits in one reply. It is low because each hit's text is read for its snippet.
pub const MAX_HITS: usize = 100;

/// Some rows of a longer list.
#[derive(Clone, Copy)]
pub struct Window {
    pub offset: usize,
    pub size: usize,
}

impl Window {
    /// Reads the window from the parameters `n` and `offset`.
    pub fn asked(params: &RequestParams, usual: usize, most: usize) -> Result<Self, Problem> {
        let size = params.number("n")?.unwrap_or(usual);
        if size > most {
            return Err(Problem::bad(format!("n is over the limit of {most}; ask for the rest with offset")));
        }
        Ok(Self { offset: params.number::<u32>("offset")?.unwrap_or(0) as usize, size })
    }

    /// Reads the window from the parameter `page`, which counts from 1.
    pub fn page(params: &RequestParams, size: usize) -> Result<Self, Problem> {
        Ok(Self {
            offset: params.number::<u32>("page")?.map_or(0, |page| page.saturating_sub(1) as usize * size),
            size,
        })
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
pub fn word_unit(params: &RequestParams) -> Result<Option<Unit>, Problem> {
    params.choice("unit", Unit::WORD_NAMES)
}

fn parts_of_speech(params: &RequestParams) -> Vec<String> {
    params.all("pos").flat_map(|names| names.split(',')).map(str::to_owned).collect()
}

pub fn addresses(params: &RequestParams) -> AddressFilter<'_> {
    AddressFilter { state: params.text("state"), reason: params.text("reason"), site: params.text("site") }
}

pub fn top(params: &RequestParams) -> Result<TopOptions, Problem> {
    let in_lexicon = match (params.flag("in_lexicon")?, params.flag("not_in_lexicon")?) {
        (true, true) => return Err(Problem::bad("in_lexicon and not_in_lexicon rule each other out")),
        (is_in, is_out) => (is_in || is_out).then_some(is_in),
    };
    Ok(TopOptions {
        lang: params.owned("lang"),
        sort: params.choice("sort", Sort::NAMES)?.unwrap_or_default(),
        unit: params.choice("unit", Unit::NAMES)?,
        lemmas: params.flag("lemmas")?,
        pos: parts_of_speech(params),
        sources: params.all("source").map(str::to_owned).collect(),
        min_count: params.number("min_count")?.unwrap_or(0),
        min_sources: params.number("min_sources")?.unwrap_or(0),
        pattern: params.owned("match"),
        in_lexicon,
        no_variants: params.flag("no_variants")?,
        no_names: params.flag("no_names")?,
        no_stop_words: params.flag("no_stop_words")?,
        up_to_coverage: params.number("up_to_coverage")?,
        ..TopOptions::default()
    })
}

/// The word comes in the path, or as `q`.
pub fn word(params: &RequestParams, limit: usize) -> Result<(&str, WordOptions), Problem> {
    let options = WordOptions { lang: params.owned("lang"), unit: word_unit(params)?, limit };
    Ok((params.text("word").map_or_else(|| params.needed("q"), Ok)?, options))
}

pub fn lines(
    corpus: &Corpus,
    params: &RequestParams,
    query: &str,
    unit: Unit,
    window: Window,
) -> Result<Page, Problem> {
    let options = KwicOptions {
        lang: params.owned("lang"),
        limit: Some(window.size),
        by_lemma: unit == Unit::Lemma,
        sources: params.all("source").map(str::to_owned).collect(),
        sample: params.number("sample")?,
        sort: params.choice("sort", Side::NAMES)?,
        pos: parts_of_speech(params),
        cell: params.owned("cell"),
        cql: params.flag("cql")?,
        near: params.owned("near"),
        context: params
            .text("context")
            .map(str::parse)
            .transpose()
            .map_err(|problem| Problem::bad(format!("context: {problem}")))?
            .unwrap_or_default(),
        show: params.all("show").flat_map(|names| names.split(',')).map(str::to_owned).collect(),
        ..KwicOptions::default()
    };
    let narrowing = Narrowing {
        lemma: params.text("lemma"),
        stop: Some(&params.is_abandoned),
        first_of: params.choice("first_of", &[("document", Group::Document), ("source", Group::Source)])?,
    };
    Ok(corpus.kwic_page(query, &options, &narrowing, window.offset)?)
}

pub fn search(params: &RequestParams, window: Window) -> Result<SearchOptions, Problem> {
    Ok(SearchOptions {
        lang: params.owned("lang"),
        limit: window.size,
        offset: window.offset,
        any: params.flag("any")?,
        rank: params.choice("rank", Rank::NAMES)?.unwrap_or_default(),
        explain: params.flag("explain")?,
        ..SearchOptions::default()
    })
}
