//! The counted text, a token to a line, for NoSketch Engine and the Corpus Workbench.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use quick_xml::escape::{escape, partial_escape};

use crate::dictionary::Listing;
use crate::error::{At, Result};
use crate::files::write_whole;
use crate::index::Snapshot;
use crate::text::{Analyser, clean};

/// Returns the number of documents.
pub fn write(path: &Path, snapshot: &Snapshot, listing: &Listing<'_>) -> Result<u64> {
    let (store, lang) = (&snapshot.store, Some(listing.dictionary.lang));
    let (mut analyser, mut lines) = (Analyser::new(snapshot.lexicons.clone()), String::new());
    write_whole(path, |out| {
        for part in listing.parts.iter() {
            let heading = store.heading(part.run.id)?;
            lines.push_str("<doc");
            let (title, date) = (heading.title.as_deref(), heading.date.as_deref());
            for (name, value) in [
                ("id", Some(heading.id())),
                ("url", Some(&heading.url)),
                ("source", Some(&heading.source)),
                ("title", title),
                ("date", date),
            ] {
                let _ = write!(lines, " {name}=\"{}\"", escape(clean(value.unwrap_or_default())));
            }
            lines.push_str(">\n");
            for (paragraph, verdict) in
                store.paragraphs(part.run.id)?.iter().zip(store.paragraph_verdicts(part.run.id)?)
            {
                if verdict.is_none() && paragraph.lang == lang {
                    analyser.analyse(&paragraph.text, lang);
                    push_paragraph(&mut lines, &paragraph.text, &analyser, listing.dictionary.has_lexicon());
                }
            }
            writeln!(out, "{lines}</doc>").at(path)?;
            lines.clear();
        }
        Ok(listing.parts.len() as u64)
    })
}

/// A mark is a token too. Without a lexicon, the lemma is the form in lower case.
fn push_paragraph(lines: &mut String, text: &str, analyser: &Analyser, has_lemmas: bool) {
    let push = |lines: &mut String, token: &str, lemma: &str| {
        lines.extend([&*partial_escape(token), "\t", &*partial_escape(lemma), "\n"])
    };
    let push_marks = |lines: &mut String, gap: &str| gap.matches(|c| c != ' ').for_each(|mark| push(lines, mark, mark));
    let mut end = 0;
    lines.push_str("<p>\n");
    for (at, token) in analyser.words.tokens().iter().enumerate() {
        push_marks(lines, &text[end..token.span().start]);
        push(lines, &text[token.span()], if has_lemmas { analyser.head(at) } else { analyser.words.form(token) });
        end = token.span().end;
    }
    push_marks(lines, &text[end..]);
    lines.push_str("</p>\n");
}
