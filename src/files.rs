//! Output files, which appear whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{At, Result};

/// A file that is removed unless it is given the name `path`.
fn beside(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    // A temporary file would be private; `create_new` gives the usual permissions.
    tempfile::Builder::new().prefix(".freqdict-").make_in(folder, |path| File::create_new(path)).at(path)
}

/// Writes beside `path` and renames, so that a failure leaves any earlier file as it was.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let file = beside(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
    let written = write(&mut out)?;
    out.flush().at(path)?;
    drop(out);
    file.as_file().sync_all().at(path)?;
    file.persist(path).map(|_| written).map_err(|failed| failed.error).at(path)
}

/// The same with no wait for the disk, for a derived file whose checksums will show what a power cut did to it.
pub fn write_derived<'a>(path: &Path, pieces: impl IntoIterator<Item = &'a [u8]>) -> Result<()> {
    let mut file = beside(path)?;
    pieces.into_iter().try_for_each(|piece| file.as_file_mut().write_all(piece)).at(path)?;
    file.persist(path).map(drop).map_err(|failed| failed.error).at(path)
}
