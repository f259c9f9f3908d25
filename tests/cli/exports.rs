//! `export`.

use calamine::Reader;
use polars::prelude::{DataType, ParquetReader, SerReader};

use crate::support::{Desk, text};

const DAYS: &str = "Dzień dobry, dzień dobry. To dzień pracy w Krakowie i w Krakowie. Mama bardzo boi się psów. \
    Dzieci boją się burzy. To kurwa, mówi Pan, a Pan i Pan, pan i pan oraz pan. Dom i pan.";

#[test]
fn every_word_comes_back_from_a_workbook_and_from_parquet_as_text() {
    let desk = Desk::with_texts(&["null nan true prawda inf e na maj żółć e-mail o'clock 語"]);
    let words = desk.column("top", "word");
    desk.ok("export a.xlsx");
    let sheet = calamine::open_workbook_auto(desk.path("a.xlsx")).unwrap().worksheet_range_at(0).unwrap().unwrap();
    assert!(sheet.rows().skip(1).map(|row| row[1].clone()).eq(words.iter().cloned().map(calamine::Data::String)));
    desk.ok("export a.parquet --min-sources 1 --sort arf");
    let mut reader = ParquetReader::new(std::fs::File::open(desk.path("a.parquet")).unwrap());
    let about = format!("{:?}", reader.get_metadata().unwrap().key_value_metadata);
    assert!(["freqdict.version", "\"12\"", "--sort arf", "dedup"].iter().all(|part| about.contains(part)), "{about}");
    let frame = reader.finish().unwrap();
    assert!(frame["word"].str().unwrap().iter().eq(words.iter().map(|word| Some(word.as_str()))));
    let types = ["count", "juilland_d", "is_name", "variant_of"].map(|name| frame[name].dtype().clone());
    assert_eq!(types, [DataType::Int64, DataType::Float64, DataType::Boolean, DataType::String]);
}

#[test]
fn a_spreadsheet_gets_its_own_marks_and_no_formula() {
    let desk = Desk::new();
    desk.write("a.jsonl", r#"{"text": "kot kot pies", "title": "=1+1", "source": "a;b"}"#);
    desk.ok("build a.jsonl --assume-lang pl");
    desk.ok("export a.csv --format excel-csv -n 1");
    assert!(
        desk.read("a.csv").starts_with("\u{feff}\"rank\";\"word\";")
            && desk.read("a.csv").contains("\r\n1;\"kot\";2;666666,6")
    );
    desk.ok("export d.csv --table documents");
    assert!(desk.read("d.csv").contains(",a;b,'=1+1,,pl,3,"));
    desk.ok("export d.jsonl --table documents");
    assert!(desk.read("d.jsonl").contains(r#""title":"=1+1""#));
    desk.ok("export none.csv --min-count 9");
    assert_eq!(desk.read("none.csv").lines().count(), 1);
    assert!(desk.fails(2, "export d.csv --table urls --no-names").contains("no filter"));
}

#[test]
fn keyboards_get_right_capitals_and_repeated_bigrams() {
    let desk = Desk::with_texts(&[DAYS]);
    desk.ok("export a.combined");
    let list = desk.read("a.combined");
    assert!(list.starts_with("dictionary=main:pl,locale=pl,description="));
    for lines in
        [" word=i,f=", "\n  bigram=dobry,f=", " word=Krakowie,f=", " word=Pan,", " word=pan,", "  bigram=Krakowie,"]
    {
        assert!(list.contains(lines), "{lines}\n{list}");
    }
    assert!(list.contains(" word=kurwa,f=1,possibly_offensive=true\n") && !list.contains("bigram=pracy"));
    for (format, expected) in
        [("symspell", "pan 7\ni 4\n"), ("keyman", "pan\t4\nPan\t3\ni\t4\n"), ("hunspell", "3\npan\nPan\ni\n")]
    {
        desk.ok(&format!("export a.dic --format {format} -n 2"));
        assert_eq!(desk.read("a.dic"), expected);
    }
    assert!(desk.read("a.aff").starts_with("SET UTF-8\n"));
}

#[test]
fn a_card_has_the_lemma_with_its_particle_and_a_marked_sentence() {
    let desk = Desk::with_texts(&[DAYS]);
    desk.ok("export cards.txt --format anki --match ^bać$");
    let back = "verb · #1 · Mama bardzo [boi] się psów. · 0.txt";
    assert_eq!(
        desk.read("cards.txt"),
        format!(
            "#separator:Tab\n#html:false\n#columns:Word\tPart of speech\tRank\tExample\tSource\tBack\tTył\n\
         bać się\tverb\t1\tMama bardzo [boi] się psów.\t0.txt\t{back}\t{back}\n"
        )
    );
}

#[test]
fn the_text_its_postings_and_its_links_are_exported() {
    let desk = Desk::with_texts(&["Psy <i> 2 koty."]);
    desk.ok("export a.vert");
    let vertical = desk.read("a.vert");
    let without_tags =
        Vec::from_iter(vertical.lines().skip(1).map(|line| line.rsplit_once('\t').map_or(line, |(rest, _)| rest)));
    assert_eq!(
        without_tags.join(" "),
        "<p> <s> Psy\tpies &lt;\t&lt; <g/> i\ti <g/> &gt;\t&gt; 2\t2 koty\tkot <g/> .\t. </s> </p> </doc>"
    );
    assert!(vertical.contains("Psy\tpies\tsubst:pl:nom:m2\n"), "{vertical}");

    let desk = Desk::new();
    desk.ok("build --demo");
    let rows = |flags: &str| {
        desk.ok(&format!("export t.jsonl --table {flags}"));
        Vec::from_iter(
            desk.read("t.jsonl").lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()),
        )
    };
    let (postings, first) = (rows("postings -n 1"), desk.rows("top -n 1").remove(0));
    assert_eq!(first["count"], postings.iter().map(|row| row["count"].as_u64().unwrap()).sum::<u64>());
    assert_eq!(first["documents"], postings.len());
    assert_eq!(Vec::from_iter(rows("urls").iter().map(|row| text(&row["url"]))), desk.column("urls", "url"));
    assert!(rows("links").iter().any(|link| link["kind"] == "link" && link["anchor"] != ""));
}

#[test]
fn a_keyboard_s_list_has_no_word_that_android_refuses() {
    let (longest, too_long) = (format!("{}h", "ha".repeat(23)), "ha".repeat(24));
    let desk = Desk::with_texts(&[&format!("On {longest}. On {too_long}. On {too_long}.")]);
    desk.ok("export pl.combined");
    let list = desk.read("pl.combined");
    assert!(list.contains(&format!("word={longest},")) && !list.contains(&too_long), "{list}");
}

#[test]
fn csv_figures_are_rounded_alike_in_a_file_and_on_the_terminal() {
    let desk = Desk::with_texts(&["kot kot pies"]);
    desk.ok("export a.csv");
    for table in [desk.read("a.csv"), desk.ok("top --format csv")] {
        assert!(table.contains(",666666.6667,") && table.contains(",333333.3333,"), "{table}");
    }
    assert_eq!(desk.rows("top")[0]["per_million"], 2e6 / 3.0);
}
