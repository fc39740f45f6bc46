//! Real files that run out of room for a while. The limit on a file's size holds for the whole
//! process, so this is a program of its own, with one test.
#![cfg(unix)]
#![allow(unsafe_code)]

use aead_envelope::stream::{self, GcmSiv256, Key, Reader};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use tokio::io::AsyncWriteExt;

const KEY: &Key<GcmSiv256> = &aead_envelope::aead::array::Array([7; 32]);
const ROOM: usize = 100_000;

/// While this lives, no file grows beyond [`ROOM`]. It holds the limit from before.
struct FullDisk(libc::rlimit);

impl FullDisk {
    fn new() -> Self {
        let mut before = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: ignoring a signal installs no handler, and both pointers are to live values.
        unsafe {
            assert_ne!(libc::signal(libc::SIGXFSZ, libc::SIG_IGN), libc::SIG_ERR);
            assert_eq!(libc::getrlimit(libc::RLIMIT_FSIZE, &mut before), 0);
            let full = libc::rlimit { rlim_cur: ROOM as libc::rlim_t, ..before };
            assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &full), 0);
        }
        Self(before)
    }
}

impl Drop for FullDisk {
    fn drop(&mut self) {
        // SAFETY: the pointer is to a live value.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &self.0) }, 0);
    }
}

/// Lifts the limit at the first error, and gives `None` to ask for another try.
fn or_make_room<T>(result: io::Result<T>, full: &mut Option<FullDisk>) -> io::Result<Option<T>> {
    match result {
        Err(error) if full.take().is_some() => {
            assert_eq!(error.kind(), ErrorKind::FileTooLarge);
            Ok(None)
        }
        result => result.map(Some),
    }
}

fn seal_with_std(path: &Path, mut rest: &[u8]) -> io::Result<()> {
    let mut full = Some(FullDisk::new());
    let mut writer = stream::Writer::<GcmSiv256, _>::new(KEY, b"", std::fs::File::create(path)?)?;
    while !rest.is_empty() {
        rest = &rest[or_make_room(writer.write(rest), &mut full)?.unwrap_or(0)..];
    }
    while or_make_room(writer.try_finish(), &mut full)?.is_none() {}
    assert!(full.is_none(), "the disk was never full");
    Ok(())
}

async fn seal_with_tokio(path: &Path, mut rest: &[u8]) -> io::Result<()> {
    let mut full = Some(FullDisk::new());
    let file = tokio::fs::File::create(path).await?;
    let mut writer = stream::tokio::Writer::<GcmSiv256, _>::new(KEY, b"", file)?;
    while !rest.is_empty() {
        rest = &rest[or_make_room(writer.write(rest).await, &mut full)?.unwrap_or(0)..];
    }
    while or_make_room(writer.shutdown().await, &mut full)?.is_none() {}
    Ok(())
}

/// Opens the file, and removes it.
fn take(path: &Path) -> io::Result<Vec<u8>> {
    let (sealed, mut plain) = (std::fs::read(path)?, Vec::new());
    std::fs::remove_file(path)?;
    Reader::<GcmSiv256, _>::new(KEY, b"", &sealed[..])?.read_to_end(&mut plain)?;
    Ok(plain)
}

#[test]
fn a_retry_on_a_full_disk_gives_a_whole_stream_or_an_error() {
    let path = &std::env::temp_dir().join(format!("aead-full-disk-{}", std::process::id()));
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    // The long stream fails in a write, and the short one only as it ends.
    for len in [5 * ROOM, ROOM] {
        let plain: Vec<u8> = (0..len).map(|at| (at % 251) as u8).collect();
        seal_with_std(path, &plain).unwrap();
        assert!(take(path).unwrap() == plain);

        let verdict = runtime.block_on(seal_with_tokio(path, &plain));
        let damage = take(path).map(drop).expect_err("tokio's file drops the write that fails");
        let error = verdict.expect_err(&format!("`Ok` for a stream of which {damage}"));
        assert_eq!(error.kind(), ErrorKind::Other);
    }
}
