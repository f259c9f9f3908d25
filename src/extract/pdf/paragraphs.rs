//! The lines of all pages as paragraphs, with no running heads, and with broken words made whole.

use foldhash::{HashMap, HashSet};

use super::lines::Line;
use super::{bare, is_polish_word};
use crate::extract::prose::Prose;

/// The rows at the top and at the bottom of a page that may be its furniture.
const EDGE_ROWS: usize = 2;
const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// What is usual in a document.
struct Measures {
    size: f64,
    /// The distance from one baseline to the next, in font sizes.
    leading: f64,
}

pub fn of_pages(mut pages: Vec<Vec<Line>>) -> Prose {
    let steps =
        pages.iter().flat_map(|page| page.windows(2).map(|pair| (pair[1].start.y - pair[0].start.y) / pair[0].size));
    let usual = Measures {
        size: quantile(pages.iter().flatten().map(|line| line.size), 0.5).unwrap_or(1.0),
        leading: quantile(steps.filter(|step| (0.8..3.0).contains(step)), 0.3).unwrap_or(1.2),
    };
    drop_running_heads(&mut pages, &usual);
    let words: HashSet<String> = pages.iter().flatten().flat_map(|line| line.text.split(' ').map(bare)).collect();
    // Smaller text at the foot of a column is put after the rest, so that it does not cut a sentence.
    let (mut body, mut notes) = (Vec::new(), Vec::new());
    for column in pages.iter().flat_map(|page| page.chunk_by(|a, b| b.start.y > a.start.y - 2.0 * a.size)) {
        let length = column.iter().rposition(|line| line.size > 0.9 * usual.size).map_or(column.len(), |last| last + 1);
        body.extend(column[..length].iter().map(|line| (line, line.text.trim())));
        notes.extend(column[length..].iter().map(|line| (line, without_mark(line.text.trim()))));
    }
    let (mut prose, mut last): (_, Option<&Line>) = (Prose::default(), None);
    for (line, text) in body.into_iter().chain(notes) {
        if last.is_some_and(|last| ends_paragraph(last, line, &usual)) {
            prose.end();
        }
        prose.is_heading = line.size > 1.15 * usual.size;
        join(&mut prose.text, text, &words);
        last = Some(line);
    }
    prose
}

/// A note's number may touch its first word.
fn without_mark(line: &str) -> &str {
    Some(line.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|rest| rest.starts_with(char::is_uppercase))
        .unwrap_or(line)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied()
}

/// A running head stands at the same height on several pages, with only its numbers changed.
fn drop_running_heads(pages: &mut [Vec<Line>], usual: &Measures) {
    let key =
        |line: &Line| (line.start.y.round() as i64, line.text.to_lowercase().replace(|c: char| !c.is_alphabetic(), ""));
    let edges = |page: &[Line]| {
        let mut rows = Vec::from_iter(page.iter().map(|line| key(line).0));
        rows.sort_unstable();
        rows.dedup();
        let is_at_edge = move |line: &Line| {
            let row = rows.partition_point(|&row| row < line.start.y.round() as i64);
            row < EDGE_ROWS || row + EDGE_ROWS >= rows.len()
        };
        // Chapters' headings begin pages too, but are larger.
        Vec::from_iter(page.iter().map(|line| is_at_edge(line) && line.size < 1.15 * usual.size))
    };
    let mut seen: HashMap<_, usize> = HashMap::default();
    for page in pages.iter() {
        let keys = HashSet::from_iter(page.iter().zip(edges(page)).filter(|line| line.1).map(|line| key(line.0)));
        keys.into_iter().for_each(|key| *seen.entry(key).or_default() += 1);
    }
    let enough = if pages.len() <= 4 { 2 } else { 3 };
    for page in pages {
        let mut edges = edges(page).into_iter();
        page.retain(|line| {
            let key = key(line);
            !(edges.next() == Some(true) && (key.1.is_empty() || seen[&key] >= enough))
        });
    }
}

fn ends_paragraph(last: &Line, next: &Line, usual: &Measures) -> bool {
    let (text, step) = (last.text.trim_end(), (next.start.y - last.start.y) / last.size);
    let ends_sentence = text.trim_end_matches(['”', '"', '»', ')', '’']).ends_with(['.', '!', '?', '…', ':']);
    let goes_on = next.text.trim_start().starts_with(char::is_lowercase);
    let is_indented = next.start.x - last.start.x > 0.8 * last.size;
    let is_short = next.end.x - last.end.x > 8.0 * last.size;
    match () {
        () if text.ends_with(HYPHENS) && goes_on => false,
        () if (next.size / last.size - 1.0).abs() > 0.1 => true,
        // The next column or page, or the next cell of a row.
        () if step < 0.5 => ends_sentence && !goes_on,
        () => step > 1.2 * usual.leading || (ends_sentence && !goes_on && (is_indented || is_short)),
    }
}

fn join(text: &mut String, line: &str, words: &HashSet<String>) {
    let broken = text.strip_suffix(HYPHENS).filter(|before| before.ends_with(char::is_alphabetic));
    match broken.map(|before| (before.len(), bare(before.rsplit(' ').next().unwrap_or(before)))) {
        Some((length, first)) => {
            let is_soft = text.ends_with('\u{ad}');
            text.truncate(length);
            // Polish typesetters repeat a word's own hyphen on the next line.
            if !line.starts_with(HYPHENS) && !is_soft && is_own_hyphen(&first, line, words) {
                text.push('-');
            }
        }
        None => text.push(' '),
    }
    text.push_str(line);
}

/// Whether a hyphen at the end of a line belongs to the word. The document's own spelling decides, and then the
/// lexicon.
fn is_own_hyphen(first: &str, line: &str, words: &HashSet<String>) -> bool {
    let written = line.split(' ').next().unwrap_or(line);
    let second = bare(written);
    let (whole, compound) = (format!("{first}{second}"), format!("{first}-{second}"));
    let is_capitalised = written.starts_with(char::is_uppercase) && written.contains(char::is_lowercase);
    match () {
        () if is_capitalised || !written.starts_with(char::is_alphabetic) || words.contains(&compound) => true,
        () if words.contains(&whole) || is_polish_word(&whole) => false,
        () => {
            is_polish_word(&compound)
                || (first.len() > 3
                    && first.ends_with('o')
                    && second.len() > 4
                    && is_polish_word(first)
                    && is_polish_word(&second))
        }
    }
}
