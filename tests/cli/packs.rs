//! Languages with trained taggers: the built-in ones, and a user's own. The sample texts are model-written.

use std::sync::LazyLock;

use crate::support::Desk;

const TREEBANK: &str = include_str!("../../docs/esperanto/treebank.conllu");
const STORY: &str = include_str!("../../docs/esperanto/story.txt");

const GERMAN: &str = "Der alte Lehrer fängt heute früh an. Er hat in Berlin drei kleine Baumhäuser gebaut. \
    Die Kinder lesen ein altes Buch, und Anna liest die alten Bücher ihres Vaters. Ein alter Lehrer schreibt Briefe. Ein kleines Kind schläft.";
const ENGLISH: &str = "The old farmer bought two young horses in London. His children rode the horses across the fields. \
    They paid the income tax, and I fought the new income tax. The farmer sold a horse.";

/// A desk with the story, and with a pack that is trained only once for all the tests.
fn with_pack() -> Desk {
    static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let desk = Desk::new();
        desk.write("eo.conllu", TREEBANK);
        desk.write("credits.txt", "Written for these tests.");
        let report = desk.rows("train eo.conllu --lang eo --out eo.pack --credits credits.txt");
        assert!(report[0]["upos"].as_f64().unwrap() > 70.0, "{report:?}");
        std::fs::read(desk.path("eo.pack")).unwrap()
    });
    let desk = Desk::new();
    desk.write("eo.pack", &*PACK);
    desk.write("story.txt", STORY);
    desk
}

fn corpus(lang: &str, text: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a.txt", text);
    desk.ok(&format!("build a.txt --assume-lang {lang}"));
    desk
}

fn lemma_count(desk: &Desk, options: &str, lemma: &str) -> Option<u64> {
    let rows = desk.rows(&format!("{options}top --unit lemma --all"));
    rows.iter().find(|row| row["word"] == lemma).and_then(|row| row["count"].as_u64())
}

fn collocates(desk: &Desk, lemma: &str, relation: &str) -> Vec<String> {
    let rows = desk.rows(&format!("sketch {lemma} --min-count 1"));
    let mut found = Vec::from_iter(
        rows.iter().filter(|row| row["relation"] == relation).map(|row| crate::support::text(&row["word"])),
    );
    found.sort();
    found
}

#[test]
fn a_corpus_keeps_its_pack_through_rebuild_backup_and_merge() {
    let desk = with_pack();
    desk.ok("build story.txt --pack eo.pack");
    std::fs::remove_file(desk.path("eo.pack")).unwrap();
    for command in ["rebuild", "check", "backup copy", "--corpus merged merge corpus"] {
        desk.ok(command);
    }
    for corpus in ["", "--corpus copy ", "--corpus merged "] {
        assert_eq!(lemma_count(&desk, corpus, "libro"), Some(7), "{corpus}");
    }
    assert!(collocates(&desk, "libro", "object_of").contains(&"legi".to_owned()));
    let own = desk.rows("languages").into_iter().find(|row| row["lang"] == "eo").unwrap();
    assert_eq!([&own["lemmas"], &own["sketches"], &own["credits"]], ["pack", "shared", "Written for these tests."]);
}

#[test]
fn a_pack_alone_tags_a_corpus_that_exists_and_a_lexicon_corrects_it() {
    let desk = with_pack();
    desk.ok("build story.txt --lang eo");
    assert!(desk.fails(2, "top --unit lemma").contains("freqdict train"));
    let forms = desk.counts();
    desk.ok("build --pack eo.pack");
    assert_eq!((desk.counts(), lemma_count(&desk, "", "mapo")), (forms, Some(2)));
    desk.write("own.tsv", "form\tlemma\nmapojn\tlandkarto\n");
    desk.ok("build --lexicon own.tsv");
    assert_eq!([lemma_count(&desk, "", "landkarto"), lemma_count(&desk, "", "libro")], [Some(2), Some(7)]);
}

#[test]
fn a_bad_pack_or_treebank_is_refused_with_its_cause() {
    let desk = with_pack();
    let pack = std::fs::read(desk.path("eo.pack")).unwrap();
    desk.write("cut.pack", &pack[..pack.len() / 2]);
    desk.write("broken.conllu", TREEBANK.replacen("\tNOUN\t_\t", "\tNOUN\t", 40));
    desk.write("tiny.conllu", TREEBANK.split("\n\n").next().unwrap());
    for (status, command, cause) in [
        (1, "build story.txt --pack cut.pack", "cut short"),
        (1, "extract story.txt --pack story.txt", "not a language pack"),
        (2, "build story.txt --lang fr --pack eo.pack", "is for eo"),
        (1, "train story.txt --lang eo --out new.pack", "no CoNLL-U"),
        (1, "train broken.conllu --lang eo --out new.pack", "columns"),
        (2, "train tiny.conllu --lang eo --out new.pack", "at least 100 words"),
        (1, "train tiny.conllu --lang eo --out new.pack --grammar story.txt", "line 1"),
        (2, "train tiny.conllu --lang eo --out tiny.conllu", "overwritten"),
        (2, "train tiny.conllu --lang eo --out story.txt", "no pack"),
    ] {
        let said = desk.fails(status, command);
        assert!(said.contains(cause), "{command}: {said}");
    }
    assert!(!desk.path("new.pack").exists() && !desk.path("corpus").exists());
}

#[test]
fn german_has_separable_verbs_compounds_and_nouns_that_are_no_names() {
    let desk = corpus("de", GERMAN);
    let rows = desk.rows("top --unit lemma --all --no-names");
    let spelled = Vec::from_iter(rows.iter().map(|row| crate::support::text(&row["usual_case"])));
    for lemma in ["anfangen", "Baumhaus", "Buch", "Lehrer", "alt"] {
        assert!(spelled.contains(&lemma.to_owned()), "{lemma}: {spelled:?}");
    }
    assert!(!spelled.contains(&"Berlin".to_owned()) && !spelled.contains(&"Anna".to_owned()));
    assert_eq!(collocates(&desk, "lesen", "object"), ["buch"]);
    assert_eq!(desk.column("top --unit term -n 2 --min-count 2", "word"), ["alter lehrer", "altes buch"]);
    assert_eq!(desk.column(r#"kwic [lemma="buch"&number="pl"]"#, "match"), ["Bücher"]);
}

#[test]
fn english_has_lemmas_sketches_terms_and_a_general_list() {
    let desk = corpus("en", ENGLISH);
    let verbs = desk.column("top --unit lemma --pos verb", "word");
    assert_eq!(verbs, ["buy", "fight", "pay", "ride", "sell"]);
    assert_eq!(collocates(&desk, "horse", "object_of"), ["buy", "ride", "sell"]);
    assert_eq!(collocates(&desk, "farmer", "subject_of"), ["buy", "sell"]);
    assert_eq!(desk.column("top --unit term -n 1", "word"), ["income tax"]);
    assert_eq!(desk.rows("search buying").len(), 1);
    assert_eq!(desk.column("compare --no-report", "reference"), ["en-general"]);
}

#[test]
fn turkish_suffixes_are_taken_off_and_verbs_are_infinitives() {
    let desk = Desk::new();
    desk.write("a.txt", "Çocuklarımız kitaplarını evlerinden getiriyorlar.");
    let words = &desk.rows("extract a.txt --assume-lang tr --words")[0]["words"];
    assert_eq!([0, 1, 2, 3].map(|at| &words[at]["lemma"]), ["çocuk", "kitap", "ev", "getirmek"]);
    assert!(words[2]["upos"] == "NOUN" && words[2]["feats"].as_str().unwrap().contains("Case=Abl"));
}

#[test]
fn polish_has_universal_tags_in_queries_and_in_conllu() {
    let desk = Desk::with_texts(&["Anna jest nauczycielką i mieszka w Krakowie, gdzie uczy dzieci pisać."]);
    assert_eq!(desk.column(r#"kwic [upos="PROPN|AUX"]"#, "match"), ["Anna", "jest", "Krakowie"]);
    desk.ok("export a.conllu");
    let line = "nauczycielką\tnauczycielka\tNOUN\tsubst:sg:inst:f\tCase=Ins|Gender=Fem|Number=Sing\t";
    assert!(desk.read("a.conllu").contains(line));
}

#[test]
fn annotated_text_in_a_language_with_no_tagger_has_sketches_and_names() {
    let desk = Desk::new();
    desk.write("eo.conllu", TREEBANK);
    desk.ok("build eo.conllu --assume-lang eo");
    assert_eq!(collocates(&desk, "fiŝo", "object_of"), ["kapti", "manĝi", "vendi"]);
    let common = desk.column("top --unit lemma --all --no-names", "word");
    assert!(common.contains(&"hundo".to_owned()) && !common.contains(&"petro".to_owned()));
}
