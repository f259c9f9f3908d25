//! Seeded fuzzing of the parsers. No input may cause a panic, and what is read from it must be sound.
//!
//! `cargo test` runs a few rounds. `FUZZ_SECONDS=300 cargo test --release --lib fuzz` goes on for so long with each parser.

mod mutation;
mod samples;

use std::io::Write;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::base::document::{Body, Encoded, Origin, RawDocument};
use crate::collect::crawl::{lists, robots::Robots};
use crate::collect::input::{Files, LocalJob, WalkEvent};
use crate::formats::extract::{Preferences, extract};
use crate::formats::lists::{ListReader, Synonyms, read_lexicon, read_training_lexicon};
use crate::language::{Analyser, Labeller, clean, trained};
use crate::{BuildOptions, Corpus, ErrorKind, KwicOptions, SearchOptions, SuggestOptions};
use mutation::mutated;

/// `parse` is given a changed sample with its label, and says whether it was understood.
fn fuzz<L, S: AsRef<[u8]>>(rounds: u64, samples: &[(L, S)], mut parse: impl FnMut(&L, &[u8], &mut Rng) -> bool) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (deadline, mut understood, mut slowest) =
        (Instant::now() + Duration::from_secs(seconds), 0, Default::default());
    let mut round = 0;
    while round < rounds || Instant::now() < deadline {
        let mut random = Rng::with_seed(round);
        let [(label, sample), (_, other)] = [(); 2].map(|()| &samples[random.usize(..samples.len())]);
        let (input, started) = (mutated(sample.as_ref(), other.as_ref(), &mut random), Instant::now());
        let parsed = catch_unwind(AssertUnwindSafe(|| parse(label, &input, &mut random)));
        understood += u64::from(parsed.unwrap_or_else(|panic| {
            eprintln!("round {round}: b\"{}\"", input.escape_ascii());
            resume_unwind(panic)
        }));
        slowest = (started.elapsed(), round).max(slowest);
        round += 1;
    }
    eprintln!("{round} rounds, {understood} understood; the slowest, {}, took {:?}", slowest.1, slowest.0);
    assert!(understood > round / 10, "the changes leave too little to parse");
}

/// Returns whether it has any text.
fn read(raw: &RawDocument, labeller: &mut Labeller, analyser: &mut Analyser) -> bool {
    let Ok(mut document) = extract(raw, Preferences::default()) else { return false };
    labeller.label(&mut document.paragraphs, Default::default(), false, |_, _| ());
    for paragraph in &document.paragraphs {
        // The store and the index rely on it.
        assert_eq!(clean(&paragraph.text), paragraph.text);
        analyser.analyse_paragraph(paragraph);
        analyser.each_token(paragraph, |token| assert!(paragraph.text.get(token.span).is_some()));
    }
    !document.paragraphs.is_empty()
}

#[test]
fn queries() {
    let folder = tempfile::tempdir().unwrap();
    crate::build(folder.path(), &BuildOptions { demo: true, ..Default::default() }, |_| ControlFlow::Continue(()))
        .unwrap();
    let corpus = Corpus::open(folder.path()).unwrap();
    fuzz(300, &samples::QUERIES.map(|query| ((), query)), |(), query, random| {
        let query = String::from_utf8_lossy(query);
        let options = SearchOptions { any: random.bool(), explain: random.bool(), limit: 2, ..Default::default() };
        let failures = [
            corpus.search(&query, &options).err(),
            corpus.kwic(&query, &KwicOptions { limit: Some(2), ..Default::default() }).err(),
            corpus.suggest(&query, &SuggestOptions::default()).err(),
        ];
        failures.iter().flatten().for_each(|error| assert_eq!(error.kind(), ErrorKind::Usage, "{error}"));
        failures[0].is_none()
    });
}

#[test]
fn word_lists() {
    let folder = tempfile::tempdir().unwrap();
    fuzz(1000, &samples::LISTS, |name, bytes, _| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let _ = (
            read_lexicon(&path, crate::language::Language::DEFAULT, false),
            read_training_lexicon(&path, crate::language::Language::DEFAULT),
            Synonyms::read(&path, crate::language::Language::DEFAULT),
        );
        ListReader::new(crate::language::Language::DEFAULT)
            .read(&path)
            .inspect(|list| assert!(list.sum().is_finite()))
            .is_ok()
    });
}

#[test]
fn documents() {
    let (mut labeller, mut analyser) = Default::default();
    fuzz(1500, &samples::documents(), |format, bytes, _| {
        let body = match format {
            Some(format) => Body::File(*format, Encoded { bytes: bytes.to_vec(), charset: None }),
            None => {
                Body::Wikitext { text: String::from_utf8_lossy(bytes).into(), title: "A".into(), date: String::new() }
            }
        };
        let origin = Origin { url: "http://a.example/b/".into(), ..Origin::default() };
        read(&RawDocument { origin, body }, &mut labeller, &mut analyser)
    });
}

#[test]
fn sitemaps_feeds_and_robots() {
    fuzz(2000, &samples::SITE_FILES.map(|file| ((), file)), |(), bytes, _| {
        let (entries, robots) = (lists::parse(bytes, Some("http://a.example/")), Robots::parse(bytes, "freqdict"));
        let is_forbidden = !robots.allows(&"http://a.example/a/%C5%BC.php?x".parse().unwrap());
        is_forbidden || entries.is_some_and(|entries| entries.is_ok_and(|entries| !entries.is_empty()))
    });
}

#[test]
fn containers() {
    let (folder, (mut labeller, mut analyser)) = (tempfile::tempdir().unwrap(), Default::default());
    fuzz(1000, &samples::CONTAINERS, |name, bytes, random| {
        let (mut name, mut bytes) = (name.to_string(), bytes.to_vec());
        // A part of an office document needs its package.
        while name.ends_with("document.xml") || name.ends_with("content.xml") || random.u8(..3) == 0 {
            (name, bytes) = packed(&name, &bytes, random);
            if random.u8(..3) == 0 {
                bytes = mutated(&bytes, &bytes, random);
            }
        }
        let job = LocalJob::of([folder.path().join(name)], Default::default());
        std::fs::write(&job.roots[0].path, bytes).unwrap();
        let mut has_text = false;
        let _ = Files::open(&job, None, None).unwrap().each(|found| {
            if let WalkEvent::Item(item) = found {
                has_text |= item.load(&job.options.reading).is_ok_and(|raw| read(&raw, &mut labeller, &mut analyser));
            }
            ControlFlow::Continue(())
        });
        std::fs::remove_file(&job.roots[0].path).unwrap();
        has_text
    });
}

fn packed(name: &str, bytes: &[u8], random: &mut Rng) -> (String, Vec<u8>) {
    let is_part = name.ends_with("document.xml") || name.ends_with("content.xml");
    match random.u8(..3) {
        0 if !is_part => (format!("{name}.zst"), zstd::encode_all(bytes, 1).unwrap()),
        1 if !is_part => {
            let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, name, bytes).unwrap();
            ("a.tar".into(), tar.into_inner().unwrap())
        }
        _ => {
            let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
            let is_workbook = is_part && bytes.windows(6).any(|tag| tag == b"<table");
            let kind: &[u8] = if is_workbook { b"application/vnd.oasis.opendocument.spreadsheet" } else { b"" };
            for (member, bytes) in [(name, bytes)].into_iter().chain(is_part.then_some(("mimetype", kind))) {
                zip.start_file(member, zip::write::SimpleFileOptions::DEFAULT).unwrap();
                zip.write_all(bytes).unwrap();
            }
            (if is_workbook { "a.ods" } else { "a.zip" }.into(), zip.finish().unwrap().into_inner())
        }
    }
}

/// The checksum stops any chance damage, so this changes the model itself, as only a file that was made by hand could.
#[test]
fn packs() {
    let model = rmp_serde::to_vec(trained::tests::sample_pack().model()).unwrap();
    // The tables stand before and between the long arrays of weights, whose values matter little.
    let weights = memchr::memmem::find(&model, b"\xc6\x00\x04\x00\x00").unwrap();
    fuzz(150, &[((), "")], |(), _, random| {
        let mut model = model.clone();
        for _ in 0..random.usize(1..4) {
            let end = if random.bool() { weights + 5 } else { model.len() };
            let at = random.usize(..end);
            model[at] = [random.u8(..), random.u8(..16), model[at].wrapping_add(1)][random.usize(..3)];
        }
        let Some(model) = trained::Model::from_bytes(&model) else { return false };
        let words = trained::tests::tagged(&model, "La nigra hundo de Anna vidis 2 nov-jarajn katojn kaj l'arbon.");
        assert!(words.iter().all(|(lemma, _)| !lemma.is_empty() && !lemma.contains(char::is_whitespace)));
        !model.readings("hundojn").is_empty() && !model.commonest_lemma("domo").is_empty()
    });
}
