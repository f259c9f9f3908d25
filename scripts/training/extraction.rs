//! The extractor alone, for training its model and measuring its speed.
//!
//! `cargo run --release --features training --example extraction -- features|speed PAGE...`

use std::error::Error;
use std::time::Instant;

use freqdict::TextScope;
use freqdict::training::document::{self, Body, Encoded, Origin, RawDocument};
use freqdict::training::extract::{self, Preferences, Syntax};
use serde_json::json;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((job, paths)) if job == "features" => features(paths),
        Some((job, paths)) if job == "speed" => speed(paths),
        _ => Err("usage: extraction features|speed PAGE...".into()),
    }
}

fn read(path: &str) -> std::io::Result<Encoded> {
    Ok(Encoded { bytes: std::fs::read(path)?, charset: None })
}

/// Prints the features' names, and then a JSON line for each page.
fn features(paths: &[String]) -> Result<(), Box<dyn Error>> {
    println!("{}", json!(extract::NAMES));
    for path in paths {
        let rows = extract::page_text(&read(path)?, Syntax::Html, None).and_then(|html| extract::rows(&html));
        let blocks = rows.unwrap_or_default().into_iter().map(|row| {
            let (kept, features) = (row.part.is_kept(TextScope::Main), row.features.map(Vec::from));
            json!({"text": row.text, "part": row.part.name(), "kept": kept, "features": features, "asked": row.is_asked})
        });
        println!("{}", json!(blocks.collect::<Vec<_>>()));
    }
    Ok(())
}

/// From bytes in memory to paragraphs and resolved links, on one core: the best of ten rounds.
fn speed(paths: &[String]) -> Result<(), Box<dyn Error>> {
    let origin = Origin { url: "https://example.org/a/b.html".into(), ..Origin::default() };
    let (mut pages, mut bytes) = (Vec::new(), 0);
    for path in paths {
        let page = read(path)?;
        bytes += page.bytes.len();
        pages.push(RawDocument { origin: origin.clone(), body: Body::File(document::Format::Html, page) });
    }
    let (mut best, mut paragraphs) = (f64::MAX, 0);
    for _ in 0..10 {
        let start = Instant::now();
        let documents = pages.iter().filter_map(|page| extract::extract(page, Preferences::default()).ok());
        paragraphs = documents.map(|document| document.paragraphs.len()).sum();
        best = best.min(start.elapsed().as_secs_f64());
    }
    if paragraphs == 0 {
        return Err("no text was extracted".into());
    }
    let megabytes = bytes as f64 / 1e6;
    println!("{} pages, {megabytes:.1} MB, {paragraphs} paragraphs: {:.0} MB/s", pages.len(), megabytes / best);
    Ok(())
}
