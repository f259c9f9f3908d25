//! Follows a corpus as it changes, for a program that outlives many builds. Looking for a change reads one small file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::readers::Readers;
use super::{Corpus, within};
use crate::index::Watch;
use crate::{Error, lock};

pub struct LatestCorpus {
    dir: PathBuf,
    watch: Mutex<Watch>,
    opened: Mutex<Option<Opened>>,
}

#[derive(Clone)]
struct Opened {
    generation: u64,
    corpus: Arc<Corpus>,
}

impl LatestCorpus {
    /// The corpus need not exist yet.
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), watch: Watch::new(dir).into(), opened: Mutex::default() }
    }

    /// A number that rises whenever the corpus or its index changes.
    pub fn generation(&self) -> u64 {
        lock(&self.watch).generation()
    }

    pub fn get(&self) -> Result<Arc<Corpus>, Error> {
        let (generation, earlier) = (self.generation(), lock(&self.opened).clone());
        match earlier {
            // An index that was behind is opened again, so that it catches up with a build that was killed.
            Some(opened) if opened.generation == generation && !opened.corpus.readers.was_behind() => Ok(opened.corpus),
            _ => {
                let earlier = earlier.as_ref().map(|opened| &opened.corpus.readers);
                let corpus =
                    Arc::new(Corpus { readers: within(&self.dir, |dir| Readers::open(dir, Vec::new(), earlier))? });
                *lock(&self.opened) = Some(Opened { generation, corpus: corpus.clone() });
                Ok(corpus)
            }
        }
    }
}
