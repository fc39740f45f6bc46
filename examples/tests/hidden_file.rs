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
    assert_eq!(fs::read(path).unwrap(), b"first");
}
