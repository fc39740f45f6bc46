//! Starts an example, and checks how it failed.

use std::path::Path;
use std::process::{Command, Output};

pub(crate) fn example(name: &str, folder: &Path, arguments: &str) -> Command {
    let this = std::env::current_exe().unwrap();
    let program = this.ancestors().nth(2).unwrap().join("examples").join(name);
    let program = program.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(program.exists(), "build it first, with `cargo test` and no choice of target");
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub(crate) fn assert_fails(output: Output, reason: &str) {
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{error}");
    assert!(error.contains(reason) && error.lines().count() == 1, "{error}");
}
