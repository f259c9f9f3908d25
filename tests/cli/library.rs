//! The library, as a program that keeps a corpus open uses it.

use freqdict::{Corpus, KwicOptions, Named, Unit};

use crate::support::Desk;

fn lines(corpus: &Corpus, word: &str) -> usize {
    corpus.kwic(word, &KwicOptions::default()).unwrap().len()
}

#[test]
fn threads_share_one_corpus() {
    let desk = Desk::with_texts(&["Ala ma kota.", "Ola ma psa, a Ela ma rybkę."]);
    let corpus = Corpus::open(desk.path("corpus")).unwrap();
    std::thread::scope(|scope| {
        let readers =
            Vec::from_iter((0..4).map(|_| scope.spawn(|| (0..20).map(|_| lines(&corpus, "ma")).sum::<usize>())));
        assert!(readers.into_iter().all(|reader| reader.join().unwrap() == 60));
    });
}

#[test]
fn an_idle_corpus_keeps_its_words_and_does_not_hold_back_the_log() {
    let desk = Desk::with_texts(&["Ala ma kota."]);
    let corpus = Corpus::open(desk.path("corpus")).unwrap();
    assert_eq!(lines(&corpus, "ma"), 1);
    desk.write("in/new.txt", "Ola ma psa.");
    desk.ok("build in --assume-lang pl");
    let database = rusqlite::Connection::open(desk.path("corpus/corpus.sqlite")).unwrap();
    let is_blocked: bool = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)).unwrap();
    assert!(!is_blocked);
    assert_eq!([lines(&corpus, "ma"), lines(&Corpus::open(desk.path("corpus")).unwrap(), "ma")], [1, 2]);
}

#[test]
fn an_open_corpus_moves_on_when_its_text_is_removed() {
    let desk = Desk::with_texts(&["Ala ma kota.", "Ola ma psa."]);
    let corpus = Corpus::open(desk.path("corpus")).unwrap();
    assert_eq!(lines(&corpus, "ma"), 2);
    desk.ok("remove --source 0.txt");
    assert_eq!([lines(&corpus, "ma"), lines(&corpus, "kota")], [1, 0]);
}

#[test]
fn each_unit_is_printed_by_the_name_that_chooses_it() {
    assert!(Unit::NAMES.iter().all(|(name, unit)| unit.name() == *name));
    assert_eq!(Unit::WORD_NAMES, [("form", Unit::Form), ("lemma", Unit::Lemma)]);
}

#[test]
fn an_error_leads_to_its_cause() {
    let desk = Desk::new();
    let error = freqdict::DictionaryFile::open(desk.path("absent.parquet")).unwrap_err();
    let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
