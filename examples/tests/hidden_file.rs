//! The way of making an output file that the `stream` example seldom takes on Linux.

#[path = "../stream/output.rs"]
#[expect(dead_code, reason = "`programs.rs` tests the rest")]
mod output;

use output::through_hidden_file;
use std::fs::{self, File};
use std::io::Write;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[test]
fn a_hidden_file_takes_its_name_only_after_success() {
    let folder = tempfile::TempDir::new().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("out"));
    let write = |bytes: &'static [u8]| move |file: &mut File| Ok(file.write_all(bytes)?);
    assert!(through_hidden_file::<()>(folder, &path, |_| Err("refused".into())).is_err());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    through_hidden_file(folder, &path, write(b"first")).unwrap();
    assert!(through_hidden_file(folder, &path, write(b"second")).is_err());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    assert_eq!(fs::read(&path).unwrap(), b"first");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

/// Runs itself again as a child that blocks while it fills its file.
#[cfg(unix)]
#[test]
fn a_hidden_file_is_removed_on_a_signal() {
    use std::process::{Command, Stdio};
    if let Some(folder) = std::env::var_os("HIDDEN_FILE_FOLDER").map(std::path::PathBuf::from) {
        let copy = |file: &mut File| Ok(std::io::copy(&mut std::io::stdin(), file)?);
        through_hidden_file(&folder, &folder.join("out"), copy).unwrap();
        return;
    }
    let folder = tempfile::TempDir::new().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.arg("removed_on_a_signal").env("HIDDEN_FILE_FOLDER", folder.path());
    let mut child = child.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // More than a pipe holds, so the child is under way.
    pipe.write_all(&vec![0; 4 << 20]).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
