//! Finds out whether two of the arguments lead to one file.

pub(crate) use platform::{prints_into, reads_from};
use std::path::Path;

/// Whether the argument stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    fn of_stream(stream: impl AsFd) -> Option<Metadata> {
        File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()
    }

    fn of_input(path: &Path) -> Option<Metadata> {
        if super::is_standard(path) { of_stream(io::stdin()) } else { path.metadata().ok() }
    }

    fn are_one(first: Option<Metadata>, second: Option<Metadata>) -> bool {
        first.zip(second).is_some_and(|(a, b)| (a.dev(), a.ino()) == (b.dev(), b.ino()))
    }

    /// Whether standard output is the file at `input`, as after `>> input`.
    pub(crate) fn prints_into(input: &Path) -> bool {
        are_one(of_input(input).filter(Metadata::is_file), of_stream(io::stdout()))
    }

    /// Whether `input` is the file or pipe at `key`, as `-` is for `/dev/stdin`.
    pub(crate) fn reads_from(input: &Path, key: &Path) -> bool {
        are_one(of_input(input), of_input(key))
    }
}

/// Stable Rust gives a file's identity only on Unix, so here only names are compared.
#[cfg(not(unix))]
mod platform {
    use std::path::Path;

    pub(crate) fn prints_into(_input: &Path) -> bool {
        false
    }

    pub(crate) fn reads_from(input: &Path, key: &Path) -> bool {
        input.canonicalize().is_ok_and(|input| key.canonicalize().is_ok_and(|key| input == key))
    }
}
