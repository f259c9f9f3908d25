//! A pack's file, as a user gives it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::lists::bad;
use crate::base::error::{At, Result};
use crate::language::trained::{MAX_PACK_BYTES, TrainedPack};

pub fn read_pack(path: &Path) -> Result<Arc<TrainedPack>> {
    let mut file = Vec::new();
    File::open(path).and_then(|opened| opened.take(MAX_PACK_BYTES + 1).read_to_end(&mut file)).at(path)?;
    TrainedPack::read(file).map_err(|fault| bad(path, fault.to_string()))
}
