//! Keeps a corpus in step with its folders, in which files move and vanish.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use url::Url;
use walkdir::WalkDir;

use super::losses::shown;
use crate::corpus::{FileAddress, NewDocument, Store, Writer};
use crate::error::{Failure, Result};
use crate::phrase::{Phrase, phrase};

/// `--sync` must not take a drive that is not mounted for a folder whose files were deleted.
pub fn check_for_sync(inputs: &[PathBuf]) -> Result<()> {
    let folders = Vec::from_iter(inputs.iter().filter(|path| path.is_dir()));
    if folders.is_empty() {
        return Err(Failure::Usage("--sync needs a folder to follow, as in `freqdict build texts --sync`".into()));
    }
    for folder in folders {
        let mut entries = WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden());
        let problem = match entries.find(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir())) {
            Some(Ok(_)) => continue,
            Some(Err(error)) => format!("cannot be read ({error})"),
            None => "holds no file".to_owned(),
        };
        return Err(Failure::Usage(
            format!(
                "{} {problem}, so --sync has changed nothing; to take all its documents out, use `freqdict remove`",
                folder.display()
            )
            .into(),
        ));
    }
    Ok(())
}

/// What the corpus has from files in these folders that are no longer there.
fn gone(store: &Store, inputs: &[PathBuf]) -> Result<Vec<FileAddress>> {
    let is_missing = |path: &Path| {
        path.metadata().is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
    };
    let is_gone = |file: &str| {
        Url::parse(file).ok().and_then(|url| url.to_file_path().ok()).is_some_and(|path| is_missing(&path))
    };
    let mut gone = Vec::new();
    for folder in inputs.iter().filter(|path| path.is_dir()).filter_map(|path| Url::from_directory_path(path).ok()) {
        gone.extend(store.filed_under(folder.as_str(), is_gone)?);
    }
    // One folder may lie in another.
    gone.sort_unstable_by_key(|filed| filed.address);
    gone.dedup_by_key(|filed| filed.address);
    Ok(gone)
}

/// Follows one import.
pub struct Follower<'a> {
    inputs: &'a [PathBuf],
    /// The documents whose files were gone at its start, by the hashes of their texts.
    strays: HashMap<u64, Vec<FileAddress>>,
    moved_files: HashSet<String>,
    /// The documents that had been removed, and have been read again.
    pub returned: u64,
}

impl<'a> Follower<'a> {
    pub fn new(store: &Store, inputs: &'a [PathBuf]) -> Result<Self> {
        let mut strays: HashMap<u64, Vec<FileAddress>> = HashMap::default();
        for filed in gone(store, inputs)? {
            if let Some(document) = filed.document {
                strays.entry(store.text_hash(document)?).or_default().push(filed);
            }
        }
        Ok(Self { inputs, strays, moved_files: HashSet::default(), returned: 0 })
    }

    /// A new document with the text of one whose file is gone is that one, moved. It is called before the new one is
    /// stored, in the same transaction, so that the two never count together.
    pub fn meet(&mut self, writer: &mut Writer, new: &NewDocument, new_url: &str) -> Result<()> {
        if !self.strays.is_empty()
            && let Some(FileAddress { url, file, .. }) = self.strays.get_mut(&new.text_hash()).and_then(Vec::pop)
        {
            writer.forget_row(&url, &file)?;
            writer.move_given_fields(&url, new_url)?;
            self.moved_files.insert(file);
        }
        Ok(())
    }

    /// To be called once every file has been read. Returns the notices.
    pub fn finish(self, writer: &mut Writer, syncs: bool) -> Result<Vec<Phrase>> {
        let mut files = Vec::new();
        for FileAddress { address, url, file, document } in gone(writer, self.inputs)? {
            match document {
                None => writer.forget_row(&url, &file)?,
                Some(_) if syncs => writer.take_out(address)?,
                Some(_) => {}
            }
            files.extend(document.map(|_| file));
        }
        files.sort_unstable();
        files.dedup();
        let mut notices = Vec::new();
        if !self.moved_files.is_empty() {
            notices.push(phrase!(
                "Files that have moved, and count at their new addresses: {count}.",
                count = self.moved_files.len()
            ));
        }
        if let Some(first) = files.first() {
            let fate =
                if syncs { "Their text has been taken out" } else { "Their text still counts; --sync takes it out" };
            notices.push(phrase!(
                "Files that are gone: {count}, such as {shown}. {fate}.",
                count = files.len(),
                shown = shown(first),
                fate = Phrase::from(fate)
            ));
        }
        if self.returned > 0 {
            notices.push(phrase!(
                "Documents that were removed and have come back: {returned}. --exclude keeps them out.",
                returned = self.returned
            ));
        }
        Ok(notices)
    }
}
