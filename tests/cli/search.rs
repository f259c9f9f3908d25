//! `search` and `kwic`.

use serde_json::json;

use crate::support::{Desk, prose};

fn corpus(texts: &[&str]) -> Desk {
    let desk = Desk::new();
    let rows: Vec<String> =
        texts.iter().enumerate().map(|(id, text)| json!({"id": id, "text": text}).to_string()).collect();
    desk.write("a.jsonl", rows.join("\n"));
    desk.ok("build a.jsonl --assume-lang pl");
    desk
}

#[test]
fn scores_are_bm25() {
    let desk = corpus(&["kot kot pies", "kot ryba żaba sowa lis", "wilk"]);
    let idf = (1.0_f64 + (3.0 - 2.0 + 0.5) / (2.0 + 0.5)).ln();
    let bm25 = |count: f64, length: f64| idf * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / 3.0));
    let scores: Vec<f64> = desk.rows("search kot").iter().map(|hit| hit["score"].as_f64().unwrap()).collect();
    assert!((scores[0] - bm25(2.0, 3.0)).abs() < 1e-9 && (scores[1] - bm25(1.0, 5.0)).abs() < 1e-9, "{scores:?}");
    assert_eq!(desk.column("search kot -n 1 --offset 1", "id"), ["1"]);
}

#[test]
fn all_words_are_needed_until_no_document_has_them() {
    let desk = corpus(&["książkami handlował", "książka leży", "mąka leży", "rok 1984"]);
    assert_eq!(desk.column("search książka", "id"), ["1", "0"]);
    assert_eq!(desk.column("search KSIĄŻKA leży", "id"), ["1"]);
    assert_eq!(desk.rows("search książka leży --any").len(), 3);
    assert_eq!(desk.column("search ma\u{328}ka hipopotam", "id"), ["2"]);
    assert_eq!(desk.column("search 1984", "id"), ["3"]);
    assert!(desk.rows("search hipopotam").is_empty());
    assert!(desk.fails(2, "search ?!").contains("no word"));
}

#[test]
fn a_word_deep_in_a_long_text_is_shown_in_its_place() {
    let before: Vec<String> = (0..200).map(prose).collect();
    let desk =
        corpus(&[&format!("{}\nNa końcu, w roku 1999, stał Żubr i patrzył.\n{}", before.join("\n"), prose(300))]);
    let line = &desk.rows("kwic żubr")[0];
    assert_eq!([&line["left"], &line["match"], &line["right"]], ["Na końcu, w roku 1999, stał", "Żubr", "i patrzył."]);
    assert_eq!(desk.column("search żubr", "snippet"), ["Na końcu, w roku 1999, stał Żubr i patrzył."]);
}

#[test]
fn a_phrase_crosses_no_paragraph_and_only_its_own_punctuation() {
    let desk = corpus(&["Być albo nie być. Nie, być może.\nChyba nie\nbyć"]);
    assert_eq!(desk.column("kwic nie~być", "match"), ["nie być"]);
    assert_eq!(desk.column("kwic nie, być", "match"), ["Nie, być"]);
}
