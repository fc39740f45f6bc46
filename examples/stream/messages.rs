//! What the programs say on standard error.

use crate::Result;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// Prints to standard error. Unlike `eprintln!`, it does not panic if that is closed or full.
pub(crate) fn say(line: fmt::Arguments<'_>) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Only on Unix can a new file of keys be kept to its owner.
pub(crate) fn warn_unless_private(program: &str, path: &Path) {
    if cfg!(not(unix)) {
        let name = path.display();
        say(format_args!(
            "{program}: warning: {name} is only as private as the folder that it is in"
        ));
    }
}

pub(crate) fn exit_with(program: &str, outcome: Result<()>) -> ExitCode {
    outcome
        .inspect_err(|error| say(format_args!("{program}: {error}")))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
