//! A keyset's file, which no crash and no second run can leave with a key missing.

use crate::output::{self, about, folder_of, unnamed};
use crate::{Result, access, lock};
use aead_envelope::keyset::{Error, Keyset};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The most bytes that [`Keyset::read_json`] takes.
const MAX_LEN: usize = 4 << 20;

pub(crate) fn read(path: &Path) -> Result<Keyset> {
    let name = path.display();
    Ok(Keyset::read_json(File::open(path).map_err(about(path))?).map_err(|error| match error {
        Error::Encrypted => {
            format!("{name}: the keyset is encrypted, and this program takes only clear ones")
        }
        other => format!("{name}: {other}"),
    })?)
}

/// A keyset from elsewhere may be over the limit once it is written our way.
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
    without_signals(|| output::create(path, |file| Ok(write(file, keyset).map_err(about(path))?)))?;
    sync_name(path)
}

/// The sole right to replace a keyset's file, until this is dropped or the program ends.
pub(crate) struct Locked {
    /// It has no symbolic link, so that a link stays one, and every way to the file has one lock.
    path: PathBuf,
    lock: File,
}

impl Locked {
    /// Waits for other runs.
    pub(crate) fn new(given: &Path) -> Result<Self> {
        if !given.metadata().map_err(about(given))?.is_file() {
            return Err(format!("{} is not a regular file", given.display()).into());
        }
        // A mistaken name must not lock some other file.
        read(given)?;
        let path = given.canonicalize().map_err(about(given))?;
        let lock = lock::lock(&path).map_err(about(given))?;
        // A run that was killed may have left one.
        _ = fs::remove_file(hidden_beside(&path, ".next"));
        Ok(Self { path, lock })
    }

    pub(crate) fn read(&self) -> Result<Keyset> {
        read(&self.path)
    }

    /// A reader sees the whole of the old keyset or of the new one.
    pub(crate) fn replace(&self, keyset: &Keyset) -> Result<()> {
        let (path, folder) = (&self.path, folder_of(&self.path));
        let fill = |file: &mut File| -> Result<()> {
            access::copy(&self.lock, file)?;
            Ok(write(file, keyset).and_then(|()| file.sync_all()).map_err(about(path))?)
        };
        without_signals(|| {
            let Some(mut file) = unnamed::open(folder) else {
                let (partial, ()) = output::filled_hidden_file(folder, path, fill)?;
                return Ok(partial
                    .persist(path)
                    .map(drop)
                    .map_err(|failure| about(path)(failure.error))?);
            };
            fill(&mut file)?;
            // A link cannot replace a file, so the copy has a name from this call to the next.
            let next = hidden_beside(path, ".next");
            unnamed::link(&file, &next).map_err(about(&next))?;
            Ok(fs::rename(&next, path)
                .inspect_err(|_| _ = fs::remove_file(&next))
                .map_err(about(path))?)
        })?;
        sync_name(path)
    }
}

pub(crate) fn hidden_beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend(path.file_name());
    name.push(ending);
    path.with_file_name(name)
}

/// Makes every signal that can be caught wait for `work`, so that none leaves a copy of the keys.
#[cfg(unix)]
fn without_signals(work: impl FnOnce() -> Result<()>) -> Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow};
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    before.thread_set_mask()?;
    result
}

/// Here a hidden file removes itself on Ctrl-C.
#[cfg(not(unix))]
fn without_signals(work: impl FnOnce() -> Result<()>) -> Result<()> {
    work()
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
