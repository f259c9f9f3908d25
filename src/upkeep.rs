//! Checking a corpus, deriving it again, backing it up, and taking documents out.

use std::path::Path;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::build::PATIENCE;
use crate::corpus::{DocumentId, Removal, Store, Writer};
use crate::dictionary::Dictionaries;
use crate::document::Lang;
use crate::error::{Failure, Result};
use crate::index::{Indexer, Snapshot, Term, Zone, term_of};
use crate::text::Analyser;

/// Faults of one kind that are named before the rest are only counted.
const NAMED: usize = 5;

fn existing(dir: &Path) -> Result<Writer> {
    Store::open(dir)?;
    Writer::open(dir, PATIENCE)
}

pub fn rebuild(dir: &Path) -> Result<()> {
    let mut writer = existing(dir)?;
    writer.derive_again()?;
    Indexer::of(&writer, crate::cores())?.catch_up(&mut writer)
}

pub fn backup(dir: &Path, folder: &Path) -> Result<()> {
    Store::open(dir)?.back_up(folder)
}

fn check_removal(removal: &Removal) -> Result<()> {
    let names_some =
        [&removal.source, &removal.url_prefix].iter().any(|name| name.as_ref().is_some_and(|name| !name.is_empty()));
    if !names_some && removal.older_than.is_none() {
        return Err(Failure::Usage("say what to remove, with --source, --url-prefix or --older-than".into()));
    }
    Ok(())
}

pub fn removable(dir: &Path, removal: &Removal) -> Result<Vec<String>> {
    check_removal(removal)?;
    Ok(Store::open(dir)?.removable(removal)?.into_iter().map(|(_, url)| url).collect())
}

pub fn remove(dir: &Path, removal: &Removal) -> Result<u64> {
    check_removal(removal)?;
    let mut writer = existing(dir)?;
    let mut indexer = Indexer::of(&writer, crate::cores())?;
    let removed = writer.remove(removal)?;
    indexer.catch_up(&mut writer)?;
    Ok(removed)
}

/// Returns the faults. With none, the index holds exactly the words that the stored text has.
pub fn check(dir: &Path) -> Result<Vec<String>> {
    let damage = Store::open(dir)?.integrity_faults()?;
    if !damage.is_empty() {
        return Ok(damage
            .iter()
            .map(|fault| format!("corpus.sqlite is damaged, and needs restoring from a backup: {fault}"))
            .collect());
    }
    let snapshot = Snapshot::open(dir)?;
    if snapshot.is_behind() {
        return Err(Failure::Busy(dir.to_owned()));
    }
    let mut faults = Vec::new();
    let mut report = |what: &str, mut cases: Vec<String>| {
        let count = cases.len();
        cases.sort();
        if count > 0 {
            faults.push(format!(
                "{what}: {} ({count} in all); `freqdict rebuild` mends that",
                cases[..count.min(NAMED)].join(", ")
            ));
        }
    };
    if let Err(Failure::Index(damage)) = snapshot.verify() {
        report("the index is damaged", vec![damage]);
    } else {
        let (misindexed, words) = misindexed_documents(&snapshot)?;
        report("the index and the stored text differ for", misindexed);
        let listed: u64 = Dictionaries::default().sizes(&snapshot)?.iter().map(|size| size.words).sum();
        report(
            "the dictionaries do not add up to the text",
            Vec::from_iter((listed != words).then(|| format!("{listed} words against {words}"))),
        );
    }
    report("the wrong paragraphs count in", snapshot.store.misjudged_documents()?);
    if let orphans @ 1.. = snapshot.store.orphans()? {
        faults.push(format!("corpus.sqlite has {orphans} documents and addresses that do not point at each other"));
    }
    Ok(faults)
}

/// Compares, for each document, a sum over the hashes of its terms. Also returns the words that count.
fn misindexed_documents(snapshot: &Snapshot) -> Result<(Vec<String>, u64)> {
    let (mut sums, mut text, mut read) = (vec![0_u64; snapshot.numbered().count()], String::new(), Ok(()));
    snapshot.each_handle(Zone::Text, "", |term, handle| {
        let hash = hash(term, &mut text);
        let add = |number: u32, count: u32| {
            sums[number as usize] = sums[number as usize].wrapping_add(hash.wrapping_mul(count.into()))
        };
        if read.is_ok() {
            read = snapshot.each_count(&handle, add);
        }
    })?;
    read?;
    let mut indexed: HashMap<DocumentId, u64> =
        snapshot.numbered().zip(sums).filter_map(|(id, sum)| Some((id?, sum))).collect();
    let (store, mut analyser) = (&snapshot.store, Analyser::new(snapshot.lexicons.clone()));
    let (mut wrong, mut counted) = (Vec::new(), 0);
    for (id, _) in store.changes_after(0)?.into_iter().filter(|(_, words)| words.is_some()) {
        let (document, mut sum) = (store.indexable(id)?, 0u64);
        for (paragraph, &counts) in document.paragraphs.iter().zip(&document.counts) {
            analyser.analyse(&paragraph.text, paragraph.lang);
            let counted_as = paragraph.lang.as_ref().filter(|_| counts).map_or("", Lang::as_str);
            for token in 0..analyser.settings.len() {
                let term = term_of(&analyser, &paragraph.text, token, counted_as);
                sum = sum.wrapping_add(hash(term, &mut text));
                counted += u64::from(!term.counted_as.is_empty());
            }
        }
        if indexed.remove(&id).unwrap_or(0) != sum {
            wrong.push(document.url);
        }
    }
    wrong.extend(indexed.keys().map(|id| format!("the lost document {id}")));
    Ok((wrong, counted))
}

fn hash(term: Term<'_>, scratch: &mut String) -> u64 {
    scratch.clear();
    term.write(scratch);
    xxh3_64(scratch.as_bytes())
}
