//! The JSON API. Rows have the fields that the commands print as JSON Lines.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Value, json};

use super::options::{self, MAX_HITS, MAX_ROWS, Window};
use super::params::RequestParams;
use super::reply::{Outcome, Problem, Reply};
use super::{App, tables, wording};
use crate::{Corpus, KwicOptions, SuggestOptions, TopOptions};

/// A mistyped filter must not pass unnoticed.
fn reply(params: &RequestParams, mut object: Value, mut notes: Vec<String>) -> Outcome {
    notes.extend(params.unknown().iter().map(|name| format!("There is no parameter {name:?} here; it was ignored.")));
    object["notes"] = notes.into();
    Ok(Reply::json(&object))
}

/// The part of the corpus that `where` chooses, and the sources, for the calls that take those as an option.
fn corpus_and_sources(app: &App, params: &RequestParams) -> Result<(Arc<Corpus>, Vec<String>), Problem> {
    let owned = |name| params.all(name).map(str::to_owned).collect();
    Ok((app.corpus.part(owned("where"))?, owned("source")))
}

pub fn problem(problem: &Problem) -> Reply {
    let mut reply = Reply::json(&json!({"error": wording::for_api(&problem.message)}));
    reply.status = problem.status;
    reply
}

pub fn top(app: &App, params: &RequestParams) -> Outcome {
    let window = Window::asked(params, 60, MAX_ROWS)?;
    let (options, (corpus, sources)) = (options::top(params)?, corpus_and_sources(app, params)?);
    // The alphabet orders all the entries, so that the windows follow on from each other.
    let options =
        TopOptions { limit: (options.sort != crate::Sort::Alpha).then_some(window.end()), sources, ..options };
    let ranking = corpus.ranking(&options, window.places())?;
    reply(params, json!({"rows": ranking.entries}), Vec::new())
}

pub fn word(app: &App, params: &RequestParams) -> Outcome {
    let (word, options) = options::word(params, params.number::<usize>("n")?.unwrap_or(10))?;
    if options.limit > MAX_ROWS {
        return Err(Problem::bad(format!("n is over the limit of {MAX_ROWS}")));
    }
    reply(params, json!(app.corpus_of(params)?.word(word, &options)?), Vec::new())
}

pub fn kwic(app: &App, params: &RequestParams) -> Outcome {
    let (window, unit) = (Window::asked(params, 20, MAX_ROWS)?, options::word_unit(params)?.unwrap_or_default());
    let (query, (corpus, sources)) = (params.needed("q")?, corpus_and_sources(app, params)?);
    let options = KwicOptions { sources, ..options::lines(params, query, unit, Some(window.size))? };
    let page = corpus.kwic_page(query, &options, window.offset)?;
    reply(
        params,
        json!({"total": page.total, "rows": Vec::from_iter(page.lines.iter().map(|cited| &cited.line))}),
        Vec::new(),
    )
}

pub fn search(app: &App, params: &RequestParams) -> Outcome {
    let options = options::search(params, Window::asked(params, 10, MAX_HITS)?)?;
    let found = app.corpus_of(params)?.search(params.needed("q")?, &options)?;
    let facet = |counts: &[(String, u64)]| {
        Value::from_iter(counts.iter().take(MAX_HITS).map(|(name, count)| json!({"name": name, "count": count})))
    };
    let object = json!({
        "total": found.total,
        "rows": found.hits,
        "is_widened": found.is_widened,
        "did_you_mean": found.did_you_mean,
        "sites": facet(&found.sites),
        "languages": facet(&found.languages),
        "file_types": facet(&found.file_types),
    });
    reply(params, object, found.notes)
}

pub fn suggest(app: &App, params: &RequestParams) -> Outcome {
    let window = Window::asked(params, 10, MAX_HITS)?;
    let options = SuggestOptions { lang: params.owned("lang"), limit: window.end().min(MAX_HITS) };
    let found = app.corpus_of(params)?.suggest(params.needed("q")?, &options)?;
    reply(params, json!({"rows": window.of(&found)}), Vec::new())
}

pub fn status(app: &App, params: &RequestParams) -> Outcome {
    reply(params, json!(app.corpus_of(params)?.status()?), Vec::new())
}

pub fn urls(app: &App, params: &RequestParams) -> Outcome {
    let (window, mut rows, mut seen) = (Window::asked(params, 100, MAX_ROWS)?, Vec::new(), 0);
    app.corpus_of(params)?.ranked_addresses(options::addresses(params), |row| {
        rows.extend(window.places().contains(&seen).then_some(row));
        seen += 1;
        if seen < window.end() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    reply(params, json!({"rows": rows}), Vec::new())
}

/// Answers for the command that the path ends in.
pub fn table(app: &App, params: &RequestParams) -> Outcome {
    let name = params.path.rsplit('/').next().unwrap_or_default();
    let is_by_relation = name == "sketch" && !params.flag("similar")?;
    let window = Window::asked(params, if name == "sketch" { 10 } else { 100 }, MAX_ROWS)?;
    let table = tables::table(app, params, name, Some(window.end()))?;
    let mut object = json!({"rows": if is_by_relation { &table.rows } else { window.of(&table.rows) }});
    table.periods.into_iter().for_each(|periods| object["periods"] = periods.into());
    reply(params, object, table.notes)
}
