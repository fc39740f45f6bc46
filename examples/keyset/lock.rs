//! Makes runs that change one keyset take turns.

use std::fs::File;
use std::io;
use std::path::Path;

/// Waits for other runs, and holds them off until the result is dropped.
///
/// The lock is on the keyset itself, so it needs no file with an owner of its own. The run before
/// may have put another file in its place, and then that one is locked.
#[cfg(unix)]
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::MetadataExt;
    loop {
        // NFS locks only a file that is open for writing, which the owner of a read-only one cannot do.
        let file =
            File::options().read(true).write(true).open(path).or_else(|_| File::open(path))?;
        file.lock()?;
        let (locked, named) = (file.metadata()?, path.metadata()?);
        if (locked.dev(), locked.ino()) == (named.dev(), named.ino()) {
            return Ok(file);
        }
    }
}

/// On Windows a lock keeps readers out too, so it is on a file beside the keyset. That is never
/// removed, because another run may be waiting on it.
#[cfg(not(unix))]
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    let beside = crate::file::hidden_beside(path, ".lock");
    let file = File::options().write(true).create(true).truncate(false).open(beside)?;
    file.lock()?;
    Ok(file)
}
