//! Output files that appear only when they are whole, and never replace another.

use crate::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tempfile::NamedTempFile;

/// Puts the name of a file before its error.
pub(crate) fn about(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `write` a file that takes the name `path` if it succeeds. On Unix only its owner can read
/// it. Elsewhere it has the permissions that its folder passes on.
pub(crate) fn create<T>(path: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    if path.symlink_metadata().is_ok() {
        return Err(format!("{} already exists", path.display()).into());
    }
    let folder = folder_of(path);
    let fill = |file: &mut File| {
        let result = write(file)?;
        file.sync_all().map_err(about(path))?;
        Ok(result)
    };
    let result = match unnamed::open(folder) {
        Some(mut file) => fill(&mut file).and_then(|result| {
            unnamed::link(&file, path).map_err(about(path))?;
            Ok(result)
        }),
        None => through_hidden_file(folder, path, fill),
    }?;
    // Makes the new name survive a power cut, where a folder can be synced.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(result)
}

/// A file with no name leaves nothing behind, however the program ends.
#[cfg(target_os = "linux")]
pub(crate) mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub(crate) fn open(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub(crate) fn link(file: &File, path: &Path) -> std::io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) mod unnamed {
    use std::fs::File;
    use std::path::Path;

    pub(crate) fn open(_folder: &Path) -> Option<File> {
        None
    }

    pub(crate) fn link(_file: &File, _path: &Path) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

/// For other systems, and for file systems without unnamed files.
pub(crate) fn through_hidden_file<T>(
    folder: &Path,
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    let (partial, result) = filled_hidden_file(folder, path, fill)?;
    partial.persist_noclobber(path).map_err(|failure| about(path)(failure.error))?;
    Ok(result)
}

/// A file that is to become `path`. It is removed if it is dropped, or the program is interrupted.
pub(crate) fn filled_hidden_file<T>(
    folder: &Path,
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<T>,
) -> Result<(NamedTempFile, T)> {
    let interrupted = Arc::new(AtomicBool::new(false));
    // SIGHUP is left alone, so that `nohup` works.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    // `tempfile_in` would put the hidden name, which the user never gave, into its errors.
    let partial = tempfile::Builder::new().prefix(".partial").make_in(folder, create_private);
    let mut partial = partial.map_err(about(path))?;
    remove_when(Arc::clone(&interrupted), partial.path().to_owned());
    let result = fill(partial.as_file_mut())?;
    // Ctrl-C also stops the writer of a pipe, which looks here like the end of the input.
    if interrupted.load(Ordering::SeqCst) {
        return Err("interrupted".into());
    }
    Ok((partial, result))
}

fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Removes `path` and exits once `interrupted` is set, even while a read blocks.
fn remove_when(interrupted: Arc<AtomicBool>, path: PathBuf) {
    std::thread::spawn(move || {
        while !interrupted.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(50));
        }
        _ = fs::remove_file(path);
        std::process::exit(130);
    });
}
