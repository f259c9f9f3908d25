//! `freqdict extract`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use freqdict::{ExtractOptions, Extracted};
use serde_json::json;

use super::rows::{Format, Rows, inert, stdout};
use super::{Context, Outcome, args};

pub fn extract(context: &Context, args: args::Extract) -> Outcome {
    let mut options = ExtractOptions::default();
    (options.read, options.words, options.explain) = (args.read.options(args.inputs), args.words, args.explain);
    (options.paragraphs, options.no_lemmas) = (args.paragraphs, args.no_lemmas);
    let format = if args.paragraphs { Format::Jsonl } else { args.output.format };
    let columns = match (options.explain, options.words) {
        (true, _) => "url kept why lang text",
        (_, true) => "id url title lang text date reason words",
        _ => "id url title lang text date reason",
    };
    // Whole texts make no table, so they are printed one below another.
    let mut rows = (format != Format::Table).then(|| Rows::new(context.output(format), columns)).transpose()?;
    let mut printed = Ok(());
    freqdict::extract(&options, |document| {
        if let Some(reason) = &document.reason {
            let detail = document.detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
            context.tell(format_args!("{}: skipped as {reason}{detail}", document.url));
        }
        printed = match (&mut rows, &document.blocks) {
            (None, _) => print(&document),
            (Some(rows), Some(blocks)) if format != Format::Jsonl => blocks.iter().try_for_each(|block| {
                rows.push(&json!({"url": document.url, "kept": block.kept, "why": block.why, "lang": block.lang, "text": block.text}))
            }),
            (Some(rows), _) => rows.push(&document),
        };
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed?;
    Ok(rows.map_or(Ok(()), Rows::finish)?)
}

fn print(document: &Extracted) -> io::Result<()> {
    let mut out = stdout();
    let about: Vec<&str> =
        [&document.title, &document.lang, &document.date].into_iter().flatten().map(String::as_str).collect();
    writeln!(out, "== {}\n== {}", inert(&document.url), inert(&about.join(" | ")))?;
    match &document.blocks {
        Some(blocks) => blocks.iter().try_for_each(|block| {
            let (verdict, lang) =
                (if block.kept { "kept" } else { "dropped" }, block.lang.as_deref().unwrap_or_default());
            writeln!(out, "{verdict:7} {:12} {lang:2} {}", block.why, inert(&block.text))
        })?,
        None => document.text.lines().try_for_each(|line| writeln!(out, "{}", inert(line)))?,
    }
    if let Some(words) = &document.words {
        writeln!(out, "== words: {}", words.iter().map(|word| inert(&word.form)).collect::<Vec<_>>().join(" "))?;
    }
    writeln!(out)?;
    out.flush()
}
