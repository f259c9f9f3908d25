//! The main job, end to end, on the embedded sites.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::process::Stdio;

use freqdict::{Corpus, KwicOptions, TopOptions};
use polars::prelude::*;

use crate::support::{Desk, prose, text};

fn demo() -> Desk {
    let desk = Desk::new();
    desk.ok("build --lang pl --demo");
    desk
}

#[test]
fn the_demo_counts_main_text_only() {
    let desk = demo();
    let (counts, status) = (desk.counts(), desk.status());
    assert_eq!((&status["sources"], &status["failed"], &status["queued"]), (&4.into(), &0.into(), &0.into()));
    assert!(status["words"].as_u64().unwrap() > 7500);
    for intruder in ["cookies", "zaloguj", "zastrzeżone", "odpowiedz", "czytaj", "the", "html"] {
        assert!(!counts.contains_key(intruder), "{intruder}");
    }
    assert_eq!(counts["klepsydr"], 1, "the ISO-8859-2 page");
    assert_eq!(counts["żeglarze"], 1);
    assert_eq!(counts["wydzierżawić"], 1, "the repeated article");
    assert_eq!(
        ["przedruk.html", "english.html", "logowanie.html"].map(|page| desk.fate(page)),
        ["near-copy", "other-language", "robots"]
    );
    desk.ok("check");
    desk.ok("build --demo");
    assert_eq!(desk.counts(), counts);
}

#[test]
fn every_count_equals_its_concordance_and_a_plain_count() {
    let desk = demo();
    // The plain count reads the pages from disk, and cuts words by its own simple rule.
    let kept: HashSet<String> = desk.column("urls --state done", "url").into_iter().collect();
    let mut plain = BTreeMap::new();
    let mut extract = desk.command("extract --format jsonl --encoding utf-8");
    let pages = extract.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")).output().unwrap().stdout;
    for page in serde_json::Deserializer::from_slice(&pages).into_iter::<serde_json::Value>().map(Result::unwrap) {
        if kept.contains(&format!("http://{}", text(&page["url"]).rsplit_once("/demo/").unwrap().1)) {
            for word in
                text(&page["text"]).to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
            {
                *plain.entry(word.to_owned()).or_insert(0) += 1;
            }
        }
    }
    assert_eq!(desk.counts(), plain);

    let corpus = Corpus::open(desk.path("corpus")).unwrap();
    for entry in corpus.top(&TopOptions::default()).unwrap() {
        let lines = corpus.kwic(&entry.word, &KwicOptions::default()).unwrap();
        assert_eq!(lines.len() as u64, entry.count, "{}", entry.word);
        assert!(lines.iter().all(|line| line.matched.to_lowercase() == entry.word));
        assert_eq!(lines.iter().map(|line| &line.url).collect::<HashSet<_>>().len() as u64, entry.documents);
        assert_eq!(
            lines.iter().map(|line| line.url.split('/').nth(2)).collect::<HashSet<_>>().len() as u64,
            entry.sources
        );
    }
    assert_eq!(desk.rows("kwic się --all").len() as u64, plain["się"]);
}

#[test]
fn exports_read_back_equal() {
    let desk = demo();
    for file in ["words.csv", "words.parquet", "words.jsonl", "words.tsv"] {
        desk.ok(&format!("export out/{file}"));
    }
    let read = |file: &str| std::fs::read_to_string(desk.path(&format!("out/{file}"))).unwrap();
    let parquet = ParquetReader::new(File::open(desk.path("out/words.parquet")).unwrap()).finish().unwrap();
    let csv = CsvReader::new(File::open(desk.path("out/words.csv")).unwrap()).finish().unwrap();
    assert_eq!((csv.schema(), csv.height()), (parquet.schema(), parquet.height()));
    for (rounded, exact) in csv.columns().iter().zip(parquet.columns()) {
        let (Ok(rounded), Ok(exact)) = (rounded.f64(), exact.f64()) else {
            assert_eq!(rounded, exact);
            continue;
        };
        for pair in rounded.iter().zip(exact.iter()) {
            let is_close = |(a, b): (f64, f64)| (a - b).abs() <= (5.01e-4 * b.abs()).min(5.01e-5);
            assert!(pair.0.zip(pair.1).map_or(pair.0 == pair.1, is_close), "{pair:?}");
        }
    }
    let rows = parquet["word"].str().unwrap().iter().zip(parquet["count"].i64().unwrap().iter());
    assert_eq!(
        rows.map(|(word, count)| (word.unwrap().to_owned(), count.unwrap() as u64)).collect::<BTreeMap<_, _>>(),
        desk.counts()
    );
    assert_eq!(read("words.jsonl"), desk.ok("top --all --format jsonl"));
    assert_eq!(read("words.tsv").replace('\t', ","), read("words.csv"));
    assert_eq!(read("words.csv").lines().next(), desk.ok("top --format csv").lines().next());
    assert!(desk.fails(2, "export words.doc").contains("parquet"));
    assert_eq!(desk.rows("compare out/words.csv --no-report")[0]["top_overlap"], 60);
}

#[test]
fn a_real_build_replaces_the_demo_and_the_demo_never_enters_a_real_corpus() {
    let desk = demo();
    desk.write("a.txt", prose(1));
    desk.ok("build a.txt");
    assert_eq!(desk.status()["documents"], 1);
    assert!(desk.fails(2, "build --demo").contains("--corpus"));
    assert_eq!(desk.status()["documents"], 1);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let desk = demo();
    let mut top =
        desk.command("top --all --format jsonl").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(top.stdout.take());
    let output = top.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_dry_run_prints_the_start_list_and_writes_nothing() {
    let desk = Desk::new();
    for (lang, least) in [("pl", 60), ("tr", 10), ("az", 10), ("de", 10), ("en", 10)] {
        let plan = desk.ok(&format!("build --lang {lang} --dry-run"));
        assert!(plan.lines().filter(|line| line.starts_with("https://")).count() >= least, "{lang}");
        assert!(plan.contains("# max-pages: 2000") && plan.contains("# delay: 1\n"));
    }
    assert!(desk.fails(2, "build --lang fi --dry-run").contains("--seeds"));
    assert!(!desk.path("corpus").exists());
}
