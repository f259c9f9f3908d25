//! The commands that read the dictionary.

use std::io::{self, Write};

use console::style;
use freqdict::{
    Article, Corpus, CoverageOptions, DictionaryFile, Entry, ExportOptions, KwicOptions, Unit, WordCount, WordOptions,
};

use super::rows::{Format, Rows, grouped, inert, stdout};
use super::{Context, Outcome, args};

/// The missing words that a table shows.
const MISSING: usize = 12;

/// A table that must fit a terminal, unless `is_wide`, stops before the measures of dispersion.
pub fn columns(unit: Unit, format: Format, is_wide: bool) -> String {
    let columns = unit.columns().into_iter();
    columns
        .take_while(|&column| is_wide || format != Format::Table || column != "balanced")
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn top(context: &Context, args: args::Top) -> Outcome {
    let (options, format) = (args.entries.options(args.n, (!args.all).then_some(60)), args.output.format);
    if let Some(subject) = args.subject {
        let file = DictionaryFile::open(subject)?;
        return Rows::stream(format, &columns(file.unit(), format, true), |print| Ok(file.entries(&options, print)?));
    }
    let (corpus, columns) = (Corpus::open(&context.corpus)?, columns(options.unit.unwrap_or_default(), format, true));
    Rows::stream(format, &columns, |print| Ok(corpus.entries(&options, print)?))
}

pub fn word(context: &Context, args: args::Word) -> Outcome {
    let mut options = WordOptions::default();
    (options.lang, options.unit, options.limit) = (args.language.lang, args.unit, args.n);
    let article = Corpus::open(&context.corpus)?.word(&args.word, &options)?;
    Ok(match args.output.format {
        Format::Table => print_article(&article),
        Format::Jsonl => Rows::print(Format::Jsonl, "", &[article]),
        format if article.unit == "lemma" => {
            Rows::print(format, &columns(Unit::Lemma, format, true), article.lemma.as_slice())
        }
        format => Rows::print(format, &columns(Unit::Form, format, true), article.form.as_slice()),
    }?)
}

fn print_article(article: &Article) -> io::Result<()> {
    let heading = |title: &str| writeln!(io::stdout(), "\n{}", style(title).bold());
    let list = |title: &str, words: &[WordCount]| {
        let words: Vec<String> = words.iter().map(|word| format!("{} {}", word.word, grouped(word.count))).collect();
        if words.is_empty() {
            Ok(())
        } else {
            heading(title).and_then(|()| writeln!(io::stdout(), "{}", words.join(" · ")))
        }
    };
    if article.count == 0 {
        writeln!(io::stdout(), "The {} {} does not occur in the counted text.", article.unit, inert(&article.word))?;
    }
    for (unit, entry) in [("form", &article.form), ("lemma", &article.lemma)] {
        entry.iter().try_for_each(|entry| print_figures(unit, entry))?;
    }
    list("Forms", &article.forms)?;
    list("With other diacritics", &article.spellings)?;
    list("Near spellings", &article.near)?;
    if !article.sources.is_empty() {
        heading(&format!("Sources of the {}", article.unit))?;
        Rows::print(Format::Table, "count per_million source", &article.sources)?;
    }
    if !article.collocations.is_empty() {
        heading("Collocations")?;
        Rows::print(Format::Table, "word count log_dice mi t_score", &article.collocations)?;
    }
    if !article.examples.is_empty() {
        heading("Examples")?;
    }
    article.examples.iter().try_for_each(|example| {
        let (before, rest) = example.text.split_at(example.mark.start);
        let (word, after) = rest.split_at(example.mark.len());
        let (word, source) = (style(inert(word)).bold().yellow(), style(inert(&example.source)).dim());
        writeln!(io::stdout(), "{}{word}{}  ({source})", inert(before), inert(after))
    })
}

fn print_figures(unit: &str, entry: &Entry) -> io::Result<()> {
    let Entry { rank, count, per_million, zipf, documents, sources, balanced, arf, dp, .. } = *entry;
    let notes = [
        Some(unit.to_owned()),
        entry.pos.clone(),
        (entry.is_name == Some(true)).then(|| "a name".into()),
        (entry.in_lexicon == Some(false)).then(|| "not in the lexicon".into()),
        entry.variant_of.as_ref().map(|form| format!("probably {form}")),
    ];
    let (mut out, notes) = (stdout(), notes.into_iter().flatten().collect::<Vec<_>>().join(", "));
    writeln!(out, "{} ({})", style(entry.usual_case.as_ref().unwrap_or(&entry.word)).bold(), inert(&notes))?;
    let [rank, count, documents, sources] = [rank, count, documents, sources].map(grouped);
    writeln!(
        out,
        "  count {count}, rank {rank}, per million {per_million:.2} (balanced {balanced:.2}), Zipf {zipf:.2}"
    )?;
    let juilland = entry.juilland_d.map(|d| format!(", Juilland's D {d:.3}")).unwrap_or_default();
    writeln!(out, "  documents {documents}, sources {sources}, ARF {arf:.1}, DP {dp:.3}{juilland}")?;
    out.flush()
}

pub fn kwic(context: &Context, args: args::Kwic) -> Outcome {
    let (mut options, limit) = (KwicOptions::default(), args.n.or((!args.all && args.sample.is_none()).then_some(20)));
    // One line more than is shown tells whether there are more.
    (options.lang, options.limit) = (args.language.lang, limit.map(|limit| limit.saturating_add(1)));
    (options.by_lemma, options.sort, options.sample, options.sources) =
        (args.unit == Unit::Lemma, args.sort, args.sample, args.source);
    let lines = Corpus::open(&context.corpus)?.kwic(&args.query.join(" "), &options)?;
    let shown = lines.len().min(limit.unwrap_or(usize::MAX));
    Rows::print(args.output.format, "left match right url", &lines[..shown])?;
    if lines.is_empty() {
        context.tell("It does not occur in the counted text.");
    } else if shown < lines.len() {
        context.tell("There are more; --all shows them.");
    }
    Ok(())
}

pub fn coverage(context: &Context, args: args::Coverage) -> Outcome {
    let (mut options, format) = (CoverageOptions::default(), args.output.format);
    (options.top, options.subject) = (args.entries.options(args.n, (!args.all).then_some(2000)), args.subject);
    (options.read.inputs, options.read.encoding, options.read.text_field) =
        (args.inputs, args.encoding, args.text_field);
    Rows::stream(format, "url words covered names percent missing", |print| {
        Ok(freqdict::coverage(&context.corpus, &options, |mut text| {
            text.reason.iter().for_each(|reason| context.tell(format_args!("{}: skipped as {reason}", text.url)));
            if format == Format::Table {
                text.missing.truncate(MISSING);
            }
            print(text)
        })?)
    })
}

pub fn export(context: &Context, args: args::Export) -> Outcome {
    let mut options = ExportOptions::default();
    (options.top, options.format, options.table) = (args.entries.options(args.n, None), args.format, Some(args.table));
    let rows = match args.subject {
        Some(subject) => DictionaryFile::open(subject)?.export(&args.file, &options)?,
        None => Corpus::open(&context.corpus)?.export(&args.file, &options)?,
    };
    context.tell(format_args!("Wrote {} entries to {}.", grouped(rows), args.file.display()));
    Ok(())
}
