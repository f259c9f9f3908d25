//! Dictionaries kept beside the index, so that only the first reader computes them.

use std::fs;
use std::io::Write;

use crate::corpus::CACHE;
use crate::error::{At, Result};
use crate::files::write_whole;
use crate::index::Snapshot;

/// The lines stored under `name` for this very snapshot, or else those that `compute` gives.
pub fn cached(snapshot: &Snapshot, name: &str, compute: impl FnOnce() -> Result<String>) -> Result<String> {
    let path = snapshot.store.dir().join(CACHE).join(name);
    let key = format!("{}\n", snapshot.key);
    let stored = fs::read(&path).ok().and_then(|file| zstd::decode_all(file.strip_prefix(key.as_bytes())?).ok());
    if let Some(lines) = stored.and_then(|bytes| String::from_utf8(bytes).ok()).filter(|lines| !lines.is_empty()) {
        return Ok(lines);
    }
    let lines = compute()?;
    // A read-only folder or a full disk only makes the next reader slower.
    let _ = write_whole(&path, |out| {
        out.write_all(key.as_bytes()).at(&path)?;
        let mut frame = zstd::Encoder::new(out, 1).at(&path)?;
        frame.include_checksum(true).at(&path)?;
        frame.write_all(lines.as_bytes()).and_then(|()| frame.finish()).map(drop).at(&path)
    });
    Ok(lines)
}
