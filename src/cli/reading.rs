//! The commands that compare and summarise a corpus.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use freqdict::{CompareOptions, Status};

use super::rows::{Format, Rows, grouped, stdout};
use super::{Context, Outcome, args};

pub fn compare(context: &Context, args: args::Compare) -> Outcome {
    if args.list {
        let columns =
            if args.output.format == Format::Table { "name lang description" } else { "name lang description credit" };
        return Ok(Rows::print(context.output(args.output.format), columns, freqdict::built_in_lists())?);
    }
    let mut options = CompareOptions::default();
    let usual = || report_path(args.subject.as_deref().unwrap_or(&context.corpus), &args.references);
    options.report = (!args.no_report).then(|| args.report.unwrap_or_else(usual));
    (options.references, options.subject, options.lang) = (args.references, args.subject, args.language.lang);
    (options.top, options.columns, options.encoding) = (args.top, args.columns, args.encoding);
    (options.unit, options.balanced, options.reference_total) = (args.unit, args.balanced, args.reference_total);
    (options.out, options.figures, options.report_lang) = (args.out, args.figures, args.report_lang);
    (options.filters, options.conditions) = (args.filters.options(), context.conditions.clone());
    let comparisons = freqdict::compare(&context.corpus, &options)?;
    comparisons.iter().flat_map(|comparison| &comparison.notes).for_each(|note| context.tell(note));
    Rows::print(
        context.output(args.output.format),
        "reference unit entries total shared top_overlap spearman rbo js_divergence",
        &comparisons,
    )?;
    for comparison in comparisons.iter().filter(|_| args.output.format == Format::Table) {
        for (what, words) in [("More", &comparison.over_used), ("Less", &comparison.under_used)] {
            if !words.is_empty() {
                context.tell(format_args!(
                    "{what} than in {}: {}",
                    comparison.reference,
                    words[..words.len().min(12)].join(" ")
                ));
            }
        }
    }
    options.report.iter().for_each(|path| context.tell(format_args!("The report is in {}.", path.display())));
    Ok(())
}

fn report_path(subject: &Path, references: &[PathBuf]) -> PathBuf {
    let name = |path: &Path| -> String {
        path.file_stem().unwrap_or("corpus".as_ref()).to_string_lossy().chars().take(24).collect()
    };
    let references: Vec<String> = references.iter().take(3).map(|path| name(path)).collect();
    let references = if references.is_empty() { "general".into() } else { references.join("-") };
    Path::new("reports").join(format!("{}-vs-{references}.html", name(subject)))
}

pub fn status(context: &Context, format: Format) -> Outcome {
    let status = context.open()?.status()?;
    match format {
        Format::Table => print_status(&status)?,
        _ => Rows::print(
            context.output(format),
            "documents words distinct_words sources languages queued skipped failed failures dropped_paragraphs",
            &[&status],
        )?,
    }
    status.warnings.iter().for_each(|warning| context.tell(warning));
    Ok(())
}

fn print_status(status: &Status) -> io::Result<()> {
    let mut out = stdout();
    let sum = |parts: &std::collections::BTreeMap<String, u64>| parts.values().sum();
    for (name, number, parts) in [
        ("documents", status.documents, None),
        ("words", status.words, Some(&status.languages)),
        ("distinct words", status.distinct_words, None),
        ("sources", status.sources, None),
        ("queued", status.queued, None),
        ("skipped", sum(&status.skipped), Some(&status.skipped)),
        ("failed", status.failed, Some(&status.failures)),
        ("dropped paragraphs", sum(&status.dropped_paragraphs), Some(&status.dropped_paragraphs)),
    ] {
        writeln!(out, "{name:20}{:>14}", grouped(number))?;
        for (part, &number) in parts.into_iter().flatten() {
            let line = format!("  {part:18}{:>14}  {}", grouped(number), Status::meaning(part).unwrap_or_default());
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    out.flush()
}

pub fn urls(context: &Context, args: args::Urls) -> Outcome {
    let (corpus, format) = (context.open()?, args.output.format);
    let columns = match format {
        Format::Table => "url state reason status depth referrer pagerank detail dropped_paragraphs",
        _ => "url state reason status depth referrer detail referrers source words dropped_paragraphs pagerank",
    };
    Rows::stream(context.output(format), columns, |print| Ok(corpus.urls(args.state.as_deref(), print)?))
}
