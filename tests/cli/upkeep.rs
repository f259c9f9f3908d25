//! A corpus follows its folder, and can be backed up.

use std::fs;

use crate::support::{Desk, own_word, prose};

fn rename(desk: &Desk, from: &str, to: &str) {
    fs::create_dir_all(desk.path(to).parent().unwrap()).unwrap();
    fs::rename(desk.path(from), desk.path(to)).unwrap();
}

fn own_counts<const N: usize>(desk: &Desk) -> [u64; N] {
    let counts = desk.counts();
    std::array::from_fn(|number| counts.get(&own_word(number)).copied().unwrap_or(0))
}

#[test]
fn a_file_that_moved_keeps_its_one_document() {
    let desk = Desk::with_texts(&[&prose(0), &prose(1)]);
    desk.write("in/rows.csv", format!("text\n{}\n{}\n", prose(2), prose(3)));
    desk.ok("build in");
    rename(&desk, "in/0.txt", "in/żółte stare/a.txt");
    rename(&desk, "in/rows.csv", "in/wiersze.csv");
    let said = desk.says("build in --assume-lang pl");
    assert!(said.contains("new addresses: 2.") && !said.contains("gone"), "{said}");
    rename(&desk, "in/żółte stare", "in/nowe");
    desk.ok("build in --assume-lang pl");
    assert_eq!(own_counts(&desk), [1; 4]);
    assert_eq!(["/0.txt", "/nowe/a.txt", "rows.csv#2"].map(|ending| desk.fate(ending)), ["unknown", "done", "unknown"]);
    desk.ok("check");
}

#[test]
fn a_deleted_file_counts_until_the_folder_is_synced() {
    let desk = Desk::with_texts(&[&prose(0), &prose(1), &prose(1)]);
    desk.write("in2/a.txt", prose(2));
    desk.ok("build in2");
    ["in/0.txt", "in/2.txt", "in2/a.txt"].iter().for_each(|name| fs::remove_file(desk.path(name)).unwrap());
    assert!(desk.says("build in --assume-lang pl").contains("Files that are gone: 2"));
    assert_eq!(own_counts(&desk), [1, 2, 1]);
    desk.ok("build in --assume-lang pl --sync");
    assert_eq!(own_counts(&desk), [0, 1, 1]);
    desk.write("in/0.txt", prose(0));
    let said = desk.says("build in");
    assert!(said.contains("removed and have come back: 1") && !said.contains("gone"), "{said}");
}

#[test]
fn syncing_refuses_an_empty_folder_and_a_missing_one() {
    let desk = Desk::with_texts(&[&prose(0)]);
    rename(&desk, "in/0.txt", "in/.trash/0.txt");
    assert!(desk.fails(2, "build in --sync").contains("holds no file"));
    assert!(desk.fails(2, "build --sync").contains("needs a folder"));
    rename(&desk, "in", "elsewhere");
    assert!(desk.fails(1, "build in --sync").contains("no such file or folder"));
    assert_eq!(own_counts(&desk), [1]);
}

#[test]
fn a_dry_run_lists_what_would_be_removed() {
    let desk = Desk::with_texts(&[&prose(0), &prose(1)]);
    let listed = desk.ok("remove --source 1.txt --dry-run");
    assert!(listed.ends_with("/in/1.txt\n") && listed.lines().count() == 1, "{listed}");
    assert_eq!(own_counts(&desk), [1, 1]);
}

#[test]
fn a_backup_has_the_work_that_is_still_in_the_log() {
    let desk = Desk::with_texts(&[&prose(0)]);
    // While another connection is open, a build leaves its log behind, as a crash does.
    let other = rusqlite::Connection::open(desk.path("corpus/corpus.sqlite")).unwrap();
    other.execute_batch("BEGIN; SELECT count(*) FROM meta").unwrap();
    desk.write("in/1.txt", prose(1));
    desk.ok("build in");
    assert!(fs::metadata(desk.path("corpus/corpus.sqlite-wal")).unwrap().len() > 0);
    desk.ok("backup copy");
    assert_eq!(desk.rows("top --all --corpus copy"), desk.rows("top --all"));
    assert_eq!(own_counts(&desk), [1, 1]);
    desk.ok("check --corpus copy");
}

#[test]
fn a_backup_replaces_only_an_unchanged_backup_of_the_same_corpus() {
    let desk = Desk::with_texts(&[&prose(0)]);
    desk.ok("backup copy");
    desk.ok("top --corpus copy");
    desk.write("in/1.txt", prose(1));
    desk.ok("build in");
    desk.ok("backup copy");
    assert_eq!(desk.rows("top --all --corpus copy"), desk.rows("top --all"));
    desk.ok("remove --source 0.txt --corpus copy");
    for command in ["backup copy", "backup corpus", "backup corpus --corpus copy"] {
        assert!(desk.fails(2, command).contains("would overwrite"), "{command}");
    }
}
