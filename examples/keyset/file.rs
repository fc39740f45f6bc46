//! A keyset's file, which no crash and no second run can leave with a key missing.

use crate::Result;
use crate::output::{self, about, folder_of};
use aead_envelope::keyset::{Error, Keyset};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use zeroize::Zeroizing;

/// The most bytes that [`Keyset::from_json`] takes.
const MAX_LEN: usize = 4 << 20;

/// Reads one byte past the limit at most, so an input without an end is refused too.
fn read_bytes(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let len = if metadata.is_file() { metadata.len() } else { u64::MAX };
    // A buffer that grew would leave its old bytes behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(len.min(MAX_LEN as u64) as usize + 1));
    file.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse(bytes: &[u8]) -> Result<Keyset> {
    if bytes.len() > MAX_LEN {
        return Err(Error::TooLarge.into());
    }
    // UTF-16 without a byte order mark passes for UTF-8, but has zeros.
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'))
        .ok_or("it is not JSON in UTF-8: it may be UTF-16, another encoding, or a binary keyset")?;
    Keyset::from_json(text).map_err(|error| match error {
        Error::Encrypted => {
            "the keyset is encrypted, and this program takes only clear ones".into()
        }
        other => other.into(),
    })
}

pub(crate) fn read(path: &Path) -> Result<Keyset> {
    let bytes = read_bytes(path).map_err(about(path))?;
    Ok(parse(&bytes).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn write(file: &mut File, keyset: &Keyset) -> io::Result<()> {
    let text = keyset.to_json();
    if text.len() + "\n".len() > MAX_LEN {
        return Err(io::Error::other(
            "the keyset would be over 4 MiB, and could not be read again",
        ));
    }
    file.write_all(text.as_bytes())?;
    file.write_all(b"\n")
}

/// Makes a new file, and never replaces one.
pub(crate) fn create(path: &Path, keyset: &Keyset) -> Result<()> {
    output::create(path, |file| Ok(write(file, keyset).map_err(about(path))?))?;
    sync_name(path)
}

/// The sole right to replace a keyset's file, until this is dropped or the program ends.
pub(crate) struct Locked {
    /// It has no symbolic link, so that a link stays one, and every way to the file has one lock.
    path: PathBuf,
    metadata: Metadata,
    _lock: File,
}

impl Locked {
    /// Waits for other runs. The lock is on a file beside the keyset, because one on the keyset
    /// would stay with the old file. It is never removed, because another run may be waiting on it.
    pub(crate) fn new(given: &Path) -> Result<Self> {
        let metadata = given.metadata().map_err(about(given))?;
        if !metadata.is_file() {
            return Err(format!("{} is not a regular file", given.display()).into());
        }
        // A mistaken name must not leave a lock beside some other file.
        read(given)?;
        let path = given.canonicalize().map_err(about(given))?;
        let lock_path = hidden_beside(&path, ".lock");
        let created = output::create(&lock_path, |file| keep_owner(file, &metadata));
        if !lock_path.exists() {
            created?;
        }
        let lock = File::options().write(true).open(&lock_path).map_err(about(&lock_path))?;
        lock.lock().map_err(about(&lock_path))?;
        Ok(Self { path, metadata, _lock: lock })
    }

    pub(crate) fn read(&self) -> Result<Keyset> {
        read(&self.path)
    }

    /// A reader sees the whole of the old keyset or of the new one.
    pub(crate) fn replace(&self, keyset: &Keyset) -> Result<()> {
        let (path, next) = (&self.path, hidden_beside(&self.path, ".next"));
        // A run that was killed may have left one. If it stays, `create` says so.
        _ = fs::remove_file(&next);
        output::create(&next, |file| {
            keep_owner(file, &self.metadata)?;
            Ok(write(file, keyset).map_err(about(path))?)
        })?;
        fs::rename(&next, path).inspect_err(|_| _ = fs::remove_file(&next)).map_err(about(path))?;
        sync_name(path)
    }
}

fn hidden_beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend(path.file_name());
    name.push(ending);
    path.with_file_name(name)
}

/// A service must still be able to read its keys after the administrator has changed them.
#[cfg(unix)]
fn keep_owner(file: &File, original: &Metadata) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    if file.metadata()?.uid() == original.uid() {
        return Ok(());
    }
    let changed = fchown(file, Some(original.uid()), Some(original.gid()));
    Ok(changed.map_err(|error| format!("the keyset belongs to another user: {error}"))?)
}

#[cfg(not(unix))]
fn keep_owner(_file: &File, _original: &Metadata) -> Result<()> {
    Ok(())
}

/// Makes the name survive a power cut. Nobody may seal under a key that could still vanish, so a
/// failure is an error, unless the file system has no such call.
fn sync_name(path: &Path) -> Result<()> {
    // Windows does not open a folder like this, so there the file is synced under its new name.
    let holder = if cfg!(unix) {
        File::open(folder_of(path))
    } else {
        File::options().write(true).open(path)
    };
    match holder.and_then(|holder| holder.sync_all()) {
        Err(error) if !matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            let name = path.display();
            Err(format!("{name} is written, but may not survive a power cut: {error}").into())
        }
        _ => Ok(()),
    }
}
