//! Queries, counts, collocations, sketches and terms.

use serde_json::Value;

use crate::support::{Desk, text};

const TEXTS: [&str; 2] = [
    "Stary rybak kupił nową łódź. Rybak nie ma nowej łodzi. Stary rybak śpi w łodzi.\n\nŻona rybaka kupiła nową sieć.",
    "Młody żeglarz kupił starą łódź. Stary żeglarz śpi, a młody rybak łowi ryby.",
];

/// The rows of a command whose last argument is this query.
#[track_caller]
fn ask(desk: &Desk, arguments: &str, query: &str) -> Vec<Value> {
    desk.rows(&format!("{arguments} {}", query.replace(' ', "~")))
}

fn pairs(rows: &[Value], name: &str) -> String {
    Vec::from_iter(rows.iter().map(|row| format!("{} {}", text(&row[name]), row["count"]))).join(", ")
}

#[test]
fn every_example_of_the_manual_finds_what_it_says() {
    let blocks = |kind: &'static str| {
        include_str!("../../docs/queries.md").split("```").filter_map(move |block| block.strip_prefix(kind))
    };
    let desk = Desk::with_texts(&[blocks("text\n").next().unwrap()]);
    let examples = Vec::from_iter(blocks("query\n").flat_map(str::lines).map(|line| line.split_once('→').unwrap()));
    assert!(examples.len() > 25);
    for (query, expected) in examples {
        let found = Vec::from_iter(ask(&desk, "kwic", query.trim()).iter().map(|row| text(&row["match"])));
        assert_eq!(found.join(" · "), expected.trim(), "{query}");
    }
}

#[test]
fn nothing_in_a_query_is_dropped_in_silence() {
    let desk = Desk::with_texts(&TEXTS);
    assert_eq!(desk.column("kwic śpi,", "match"), ["śpi,"]);
    assert_eq!(desk.column("kwic \"stary~rybak\"", "match"), ["Stary rybak"; 2]);
    assert_eq!(desk.column("kwic \"ryb.\"", "match"), ["ryby"]);
    assert_eq!(desk.column("kwic ł*ź --unit lemma", "match"), ["łódź", "łodzi", "łodzi", "łódź"]);
    assert_eq!(desk.column("kwic [class=\"subst|numcol\"&gender=\"f|n2\"&case=nom]", "match"), ["Żona"]);
    for (query, message) in [
        ("rybak|", "`|` needs a word on each side"),
        ("[lemma=\"dom\"", "^"),
        ("[lema=\"dom\"]", "lemma"),
        ("[]~@[]", "a target marker is not supported"),
        ("[word=\"(\"]", "regular expression"),
        ("[]{200}", "100"),
        ("\"stary\"~\"rybak\"~sort~by~word", "`sort by` is not supported"),
        ("\"stary\"~(\"rybak\"", "to close the group"),
        ("ryb.*", "needs CQL"),
        ("[pos=\"noun|adjektive\"]", "noun, "),
        ("[class=N]", "subst"),
        ("[class=numcol]", "subst"),
        ("[gender=n2]", "none of its values"),
        ("[tag=\"N.*\"]", "no token can have"),
        ("[case=\"gen|genitive\"]", "none of its values"),
        ("[case=\"gen|abl\"]", "no token can have"),
        ("[lemma=\"[A-Z].*\"]", "in lower case"),
        ("[] --pos noun", "--pos is for plain queries"),
        ("[]~within~<doc~genre=\"x\"/>", "no field \"genre\""),
        ("[ws(\"rybak\",\"objekt\",\"x\")]", "no relation \"objekt\""),
    ] {
        let said = desk.fails(2, &format!("kwic {query}"));
        assert!(said.contains(message), "{query}: {said}");
    }
}

#[test]
fn a_query_that_would_not_end_is_stopped() {
    let desk = Desk::with_texts(&[&TEXTS[0].repeat(200)]);
    assert!(desk.fails(2, "count []{0,100}~[]{0,100}").contains("over its budget"));
}

#[test]
fn lines_have_a_total_a_chosen_context_and_a_file() {
    let desk = Desk::with_texts(&TEXTS);
    assert!(desk.says("kwic rybak -n 1").contains("Hits: 4. There are more"));
    let sides = |arguments: &str| {
        let row = desk.rows(&format!("kwic rybaka {arguments}")).remove(0);
        format!("{}|{}", text(&row["left"]), text(&row["right"]))
    };
    assert_eq!(sides("-n 1"), "Żona|kupiła nową sieć.");
    assert_eq!(sides("--context 2"), "łodzi. Żona|kupiła nową");
    assert_eq!(desk.column("kwic ma --context sentence", "left"), ["Rybak nie"]);
    assert_eq!(desk.column("kwic żona~rybaka --show case,folder", "case"), ["nom gen"]);
    assert!(desk.ok("kwic rybaka").ends_with("  0.txt\n"));
    desk.ok("kwic rybak --show folder --out lines.csv");
    let written = desk.read("lines.csv");
    assert!(written.starts_with("left,match,right,url,source,hit,folder\n") && written.ends_with(",in\n"), "{written}");
    assert_eq!(written.lines().count(), 5);
}

#[test]
fn hits_are_counted_by_their_tokens_their_neighbours_and_their_documents() {
    let desk = Desk::with_texts(&TEXTS);
    let whole = desk.rows("count rybak --unit lemma").remove(0);
    assert_eq!((&whole["count"], &whole["documents"]), (&5.into(), &2.into()));
    assert_eq!(whole["per_million"], 5e6 / 33.0);
    assert_eq!(pairs(&desk.rows("count rybak --unit lemma --by word"), "value"), "rybak 3, Rybak 1, rybaka 1");
    assert_eq!(pairs(&desk.rows("count stary --by lemma:+1"), "value"), "rybak 2, żeglarz 1");
    assert_eq!(pairs(&desk.rows("count stary --by lc:-1"), "value"), ". 2,  1");
    let by_source = desk.rows("count żeglarz --by source");
    assert_eq!(pairs(&by_source, "value"), "1.txt 2, 0.txt 0");
    assert_eq!(by_source[0]["per_million"], 2e6 / 13.0);
    assert!(desk.fails(2, "count rybak --by kolor").contains("documents have date"));
}

#[test]
fn collocations_keep_to_their_window_and_lead_to_their_lines() {
    let desk = Desk::with_texts(&TEXTS);
    let collocates =
        |arguments: &str| pairs(&desk.rows(&format!("collocations {arguments} --min-count 1 --sort count")), "word");
    assert_eq!(collocates("rybak --left 1 --right 0"), "stary 2, młody 1");
    assert_eq!(collocates("[lemma=\"łódź\"] --unit lemma --pos verb"), "kupić 2, mieć 1, spać 1");
    assert_eq!(desk.rows("kwic łódź --unit lemma --near kupić").len(), 2);
    assert_eq!(desk.rows("collocations rybak"), desk.rows("word rybak")[0]["collocations"].as_array().unwrap()[..]);
}

#[test]
fn every_row_of_a_sketch_leads_to_exactly_its_lines() {
    let desk = Desk::with_texts(&TEXTS);
    let rows = desk.rows("sketch łodzi");
    let mut named = Vec::from_iter(
        rows.iter().map(|row| format!("{} {} {}", text(&row["relation"]), text(&row["word"]), row["count"])),
    );
    named.sort();
    assert_eq!(
        named,
        ["modifier nowy 2", "modifier stary 1", "object_of kupić 2", "object_of mieć 1", "prepositional_of:w spać 1"]
    );
    for row in rows.iter().chain(&desk.rows("sketch rybak")) {
        assert_eq!(row["count"], ask(&desk, "kwic", &text(&row["query"])).len(), "{row}");
    }
    let joined = Desk::with_texts(&["Kot i pies śpią. Pies i kot jedzą."]);
    assert!(pairs(&joined.rows("sketch kot"), "word").contains("pies 2"));
    let old = desk.rows("sketch rybak --versus żeglarz").into_iter().find(|row| row["word"] == "stary").unwrap();
    assert_eq!((&old["count"], &old["versus_count"], &old["phrase"]), (&2.into(), &1.into(), &"stary rybak".into()));
    assert_eq!(desk.rows("sketch rybak --similar")[0]["word"], "żeglarz");
    desk.ok("export pairs.csv --table relations");
    assert!(desk.read("pairs.csv").contains("0.txt,genitive,żona,rybak,1,"));
}

#[test]
fn a_user_brings_a_grammar_of_her_own() {
    let desk = Desk::with_texts(&TEXTS);
    desk.write("own.txt", "\u{feff}relation before / after\r\n2:[] 1:[lemma=\"spać\"]\r\n");
    let rows = desk.rows("sketch spać --grammar own.txt");
    assert_eq!(pairs(&rows, "word"), "żeglarz 1, rybak 1");
    assert_eq!(ask(&desk, "kwic --grammar own.txt", &text(&rows[0]["query"]))[0]["match"], "żeglarz śpi");
    desk.write("bad.txt", "relation a\n\n2:[] 1:[lemma=");
    assert!(desk.fails(1, "sketch spać --grammar bad.txt").contains("bad.txt: line 3"));
}

#[test]
fn terms_gather_their_inflections_and_leave_fragments_out() {
    let law =
        "Osoba fizyczna kupuje papiery wartościowe. Nie dotyczy to osoby fizycznej od dnia ogłoszenia. ".repeat(10);
    let desk = Desk::with_texts(&[&law]);
    assert_eq!(pairs(&desk.rows("top --unit term"), "word"), "osoba fizyczna 20, papiery wartościowe 10");
    assert_eq!(ask(&desk, "count", "[term(\"papiery wartościowe\")]")[0]["count"], 10);
    assert_eq!(
        desk.column("top --unit term --match papier --show example", "example"),
        ["Osoba fizyczna kupuje papiery wartościowe."]
    );
}

#[test]
fn the_spellings_of_other_tools_find_the_same() {
    let desk = Desk::with_texts(&TEXTS);
    let count = |query: &str| ask(&desk, "count", query)[0]["count"].as_u64().unwrap();
    for (queries, expected) in [
        (&["'rybak'", "[word==\"rybak\"]", "[orth=rybak]"][..], 3),
        (&["rybak/i", "\"rybak\"%c", "[lc==\"Rybak\"]"], 4),
        (&["[pos=qub]", "[class=\"part\"]", "[tag=qub]", "[upos=PART]"], 1),
        (&["[word=\"[[:upper:]]ona\"]", "[lemma=\"Żona\"]"], 1),
        (&["<s/> containing \"Rybak\" []{0,9} \"łodzi\""], 1),
        (&["a:[class=\"interp\"] b:[class=\"conj\"] :: a.case = b.case"], 0),
    ] {
        queries.iter().for_each(|query| assert_eq!(count(query), expected, "{query}"));
    }
}

#[test]
fn a_pattern_in_ws_finds_the_lines_of_all_the_rows_that_it_matches() {
    let desk = Desk::with_texts(&TEXTS);
    let count = |query: &str| ask(&desk, "count", query)[0]["count"].as_u64().unwrap();
    let rows = desk.rows("sketch rybak --all");
    assert_eq!(
        count("[ws(\"rybak\",\".*\",\".*\")]"),
        rows.iter().map(|row| row["count"].as_u64().unwrap()).sum::<u64>()
    );
    assert_eq!(count("[ws(\"ryb.k|żeglarz\",\"modifier\",\"stary|młody\")]"), 5);
}

#[test]
fn the_patterns_of_a_query_share_one_limit_of_memory() {
    let desk = Desk::with_texts(&TEXTS);
    let query = |count: usize, source: &str| {
        Vec::from_iter((0..count).map(|number| format!("lc=\"{source}{number}\""))).join("|")
    };
    assert!(desk.fails(2, &format!("count [{}]", query(200, "\\w{40}"))).contains("need over 64 MB"));
    desk.ok(&format!("count [{}]", query(200, "ryb.*")));
    desk.ok(&format!("count [{}]", query(1000, "ryba")));
}

#[test]
fn a_chart_holds_only_what_xml_can() {
    let desk = Desk::new();
    desk.write("a.csv", "text,kind\nCzapla stoi.,a\u{ffff}b\nCzapla leci.,c\n");
    desk.ok("build a.csv --assume-lang pl");
    desk.ok("count czapla --by kind --figure a.svg");
    assert!(desk.read("a.svg").contains(">ab<"));
}
