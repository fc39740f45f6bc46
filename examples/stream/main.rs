//! Seals and opens a file or a pipe of any size in constant memory.
//!
//! `cargo run --release --example stream -- key KEY`, then `-- seal KEY INPUT OUTPUT`.

mod format;
mod output;

use gcm_siv::aead::Generate;
use indicatif::{ProgressBar, ProgressStyle};
use output::{about, create};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: stream key KEY
       stream seal|open KEY INPUT OUTPUT [--time]
An INPUT or OUTPUT of `-` is standard. An output file must be new, and appears only when it is whole.
On standard output each chunk is authentic, but only the exit status says that all have come.";

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether standard output is the file at `input`, as after `>> input`.
#[cfg(unix)]
fn prints_into(input: &Path) -> bool {
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::MetadataExt;
    let of = |stream: BorrowedFd<'_>| File::from(stream.try_clone_to_owned()?).metadata();
    let input = if is_standard(input) { of(io::stdin().as_fd()) } else { input.metadata() };
    input.ok().zip(of(io::stdout().as_fd()).ok()).is_some_and(|(input, output)| {
        input.is_file() && (input.dev(), input.ino()) == (output.dev(), output.ino())
    })
}

#[cfg(not(unix))]
fn prints_into(_input: &Path) -> bool {
    false
}

fn read_key(path: &Path) -> Result<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(64));
    File::open(path).and_then(|file| file.take(33).read_to_end(&mut bytes)).map_err(about(path))?;
    let key =
        bytes[..].try_into().map_err(|_| format!("{} is not a key of 32 bytes", path.display()))?;
    Ok(Zeroizing::new(key))
}

/// The input, and a progress bar that is drawn only on a terminal.
fn read_from(path: &Path) -> Result<(Box<dyn Read>, ProgressBar)> {
    let spinner = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{bytes} ({bytes_per_sec})")?);
    if is_standard(path) {
        return Ok((Box::new(io::stdin().lock()), spinner));
    }
    let file = File::open(path).map_err(about(path))?;
    let metadata = file.metadata().map_err(about(path))?;
    if metadata.is_dir() {
        return Err(format!("{} is a folder", path.display()).into());
    }
    if !metadata.is_file() {
        return Ok((Box::new(file), spinner));
    }
    let style =
        ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes} ({bytes_per_sec})")?;
    Ok((Box::new(file), ProgressBar::new(metadata.len()).with_style(style)))
}

fn convert(sealing: bool, [key, input, output]: [&Path; 3], report_time: bool) -> Result<()> {
    if is_standard(output) && (prints_into(input) || prints_into(key)) {
        return Err("standard output is a file that is being read".into());
    }
    let key = read_key(key)?;
    let (input, progress) = read_from(input)?;
    let run = |output: &mut dyn Write| {
        let input = progress.wrap_read(input);
        let time = if sealing {
            format::seal(&key, input, &mut *output)
        } else {
            format::open(&key, input, &mut *output)
        };
        progress.finish_and_clear();
        time.and_then(|time| Ok(output.flush().map(|()| time)?))
    };
    let time =
        if is_standard(output) { run(&mut io::stdout().lock()) } else { create(output, run) }?;
    if report_time {
        let speed = progress.position() as f64 / time.as_secs_f64() / 1e9;
        eprintln!("{time:.1?} in the cipher: {speed:.2} GB/s");
    }
    Ok(())
}

fn run(arguments: &[OsString]) -> Result<()> {
    let report_time = arguments.last().is_some_and(|last| last == "--time");
    let paths: Vec<&Path> =
        arguments[..arguments.len() - usize::from(report_time)].iter().map(Path::new).collect();
    match paths[..] {
        [_, key, ..] if is_standard(key) => Err("KEY must be a file".into()),
        [command, path] if command.as_os_str() == "key" => {
            let key = Zeroizing::new(<[u8; 32]>::try_generate()?);
            create(path, |file| Ok(file.write_all(&*key)?))
        }
        [command, key, input, output]
            if command.as_os_str() == "seal" || command.as_os_str() == "open" =>
        {
            convert(command.as_os_str() == "seal", [key, input, output], report_time)
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let outcome = run(&std::env::args_os().skip(1).collect::<Vec<OsString>>());
    outcome
        .inspect_err(|error| eprintln!("stream: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
