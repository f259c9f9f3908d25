//! The words of SRT and WebVTT subtitles. Real files break both grammars, so only their timings are relied on.

use std::sync::LazyLock;

use regex::Regex;

use super::plain::split_lines;
use super::prose::Prose;
use crate::document::Document;

static TIMING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*[0-9]+:[0-9:.,]+\s*-->\s*[0-9]").expect("the pattern is valid"));
/// Ruby text, tags, and the override codes of other formats.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<rt>.*?</rt>|</?[A-Za-z0-9][^<>]*>|\{(?:\\|[a-zA-Z]:)[^{}]*\}").expect("the pattern is valid")
});

/// `start` is in lower case.
pub fn begins(start: &str) -> bool {
    let mut lines = split_lines(start).map(|(_, line)| line.trim());
    let first = lines.next().unwrap_or_default();
    first.starts_with("webvtt")
        || (first.parse::<u32>().is_ok() && lines.next().is_some_and(|line| TIMING.is_match(line)))
}

/// A sentence that runs over several cues is one paragraph.
pub fn read(text: &str) -> Document {
    let lines: Vec<&str> = split_lines(text).map(|(_, line)| line).collect();
    // Captions that roll up have a time for each word, and show each line twice.
    let rolls = text.contains("><c>");
    let (mut prose, mut is_cue, mut follows_gap, mut last) = (Prose::default(), false, false, String::new());
    let is_vtt = text.starts_with("WEBVTT");
    for (at, line) in lines.iter().enumerate() {
        let names_cue = lines.get(at + 1).is_some_and(|next| TIMING.is_match(next))
            && (follows_gap || line.trim().parse::<u32>().is_ok());
        follows_gap = line.trim().is_empty();
        if TIMING.is_match(line) {
            is_cue = true;
            if !prose.text.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ',') || prose.text.len() > 1000 {
                prose.end();
            }
        } else if line.is_empty() && is_vtt {
            is_cue = false;
        } else if is_cue && !names_cue && !follows_gap {
            let words = htmlize::unescape(MARKUP.replace_all(&line.replace("\\N", " "), "")).trim().to_owned();
            if !(rolls && words == last) {
                prose.text.extend([&words, " "]);
            }
            last = words;
        }
    }
    prose.finish("", "")
}
