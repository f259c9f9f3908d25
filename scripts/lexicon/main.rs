//! Makes `dictionaries/pl/lexicon.bin`. `dictionaries/README.md` gives the command and the sources.

mod graph;
mod model;
mod pack;
mod table;
mod tags;

use std::fs;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, morfologik, kwjp, modern, novels @ ..] = &arguments[..] else {
        return Err("usage: lexicon OUT MORFOLOGIK.tsv KWJP-LEMMAS.csv.gz MODERN.jsonl NOVEL.txt...".into());
    };
    let table = table::Table::read(&fs::read_to_string(morfologik)?, kwjp.as_ref())?;
    let mut text = model::Text::default();
    for line in fs::read_to_string(modern)?.lines() {
        text.add(serde_json::from_str::<serde_json::Value>(line)?["text"].as_str().ok_or("a row has no text")?, true);
    }
    for novel in novels {
        text.add(&fs::read_to_string(novel)?, false);
    }
    Ok(fs::write(out, pack::pack(&model::Model::train(&table, &text)))?)
}
