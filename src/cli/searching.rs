//! The commands that search.

use std::io::{self, Write};
use std::time::Instant;

use console::style;
use freqdict::{ErrorKind, Hit, SearchOptions, SimilarOptions, SuggestOptions};

use super::rows::{Format, Rows, grouped, inert, stdout};
use super::{Context, Outcome, args};

const COLUMNS: &str = "rank score id url title snippet lang date";
/// The counts that are shown for each of site, language and file type.
const FACETS: usize = 5;

pub fn search(context: &Context, args: args::Search) -> Outcome {
    let (mut options, started) = (SearchOptions::default(), Instant::now());
    (options.lang, options.limit, options.offset, options.any) = (args.language.lang, args.n, args.offset, args.any);
    (options.rank, options.weights) = (args.rank, args.weights.unwrap_or_default());
    (options.explain, options.synonyms) = (args.explain, args.synonyms);
    (options.peers, options.peer_timeout) = (args.peers.peer, args.peers.peer_timeout);
    let query = args.query.join(" ");
    let results = match context.open() {
        Err(error) if error.kind() == ErrorKind::NoCorpus && !options.peers.is_empty() => {
            freqdict::search_peers(&query, &options)?
        }
        corpus => corpus?.search(&query, &options)?,
    };
    for (peer, why) in &results.failed_peers {
        context.tell(format_args!("The peer {peer} has failed: {}.", inert(why)));
    }
    results.notes.iter().for_each(|note| context.tell(note));
    results.did_you_mean.iter().for_each(|query| context.tell(format_args!("Did you mean: {query}")));
    if results.is_widened {
        context.tell("No document has all the words; these have some.");
    }
    context.tell(format_args!(
        "Matching documents: {}. Time: {} ms.",
        grouped(results.total as u64),
        started.elapsed().as_millis()
    ));
    for (name, counts) in
        [("Sites", &results.sites), ("Languages", &results.languages), ("File types", &results.file_types)]
    {
        let shown: Vec<String> =
            counts.iter().take(FACETS).map(|(name, count)| format!("{name} {}", grouped(*count))).collect();
        if !shown.is_empty() {
            context.tell(format_args!(
                "{name}: {}{}",
                inert(&shown.join(", ")),
                if counts.len() > FACETS { ", …" } else { "" }
            ));
        }
    }
    let explanation = if args.explain { " explanation" } else { "" };
    let peer = if options.peers.is_empty() { "" } else { " peer" };
    print(context, args.output.format, &format!("{explanation}{peer}"), &results.hits)
}

pub fn similar(context: &Context, args: args::Similar) -> Outcome {
    let mut options = SimilarOptions::default();
    options.limit = args.n;
    print(context, args.output.format, " shared_paragraphs", &context.open()?.similar(&args.url, &options)?)
}

pub fn suggest(context: &Context, args: args::Suggest) -> Outcome {
    let mut options = SuggestOptions::default();
    (options.lang, options.limit) = (args.language.lang, args.n);
    Ok(Rows::print(
        context.output(args.output.format),
        "text count",
        &context.open()?.suggest(&args.text.join(" "), &options)?,
    )?)
}

fn print(context: &Context, format: Format, more_columns: &str, hits: &[Hit]) -> Outcome {
    Ok(if format == Format::Table {
        print_hits(hits)
    } else {
        Rows::print(context.output(format), &format!("{COLUMNS}{more_columns}"), hits)
    }?)
}

fn print_hits(hits: &[Hit]) -> io::Result<()> {
    let mut out = stdout();
    for hit in hits {
        let title =
            inert(hit.title.as_deref().or(hit.id.rsplit('/').find(|part| !part.is_empty())).unwrap_or_default());
        let peer = hit.peer.as_ref().map(|peer| format!("  ({})", inert(peer))).unwrap_or_default();
        write!(out, "{:2}. {}\n    {}{peer}\n    ", hit.rank, style(title).bold(), style(inert(&hit.url)).cyan())?;
        let mut done = 0;
        for mark in &hit.marks {
            write!(
                out,
                "{}{}",
                inert(&hit.snippet[done..mark.start]),
                style(inert(&hit.snippet[mark.clone()])).bold().yellow()
            )?;
            done = mark.end;
        }
        writeln!(out, "{}", inert(&hit.snippet[done..]))?;
        if let Some(parts) = &hit.explanation {
            let parts = parts.iter().filter(|part| *part.1 != 0.0).map(|(name, part)| format!("{name} {part:.3}"));
            writeln!(out, "    score {:.3} = {}", hit.score, parts.collect::<Vec<_>>().join(" + "))?;
        }
        if let Some(shared @ 1..) = hit.shared_paragraphs {
            writeln!(out, "    Shared paragraphs: {shared}")?;
        }
    }
    out.flush()
}
