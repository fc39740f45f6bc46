//! Seals and opens a file or a pipe of any size in constant memory.
//!
//! `cargo run --release --example stream -- key KEY`, then `-- seal KEY INPUT OUTPUT`.

mod format;

use gcm_siv::aead::Generate;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: stream key KEY
       stream seal|open KEY INPUT OUTPUT [--time]
A `-` is standard input or output. An output file must be new, and appears only when it is whole.
On standard output each chunk is authentic, but only the exit status says that all have come.";

fn about(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// Removes `path` and exits on SIGINT or SIGTERM, even while a read blocks. The flag that it
/// returns is set by the signal itself. SIGHUP is left alone, so that `nohup` works.
fn remove_on_signal(path: PathBuf) -> Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    let watched = Arc::clone(&interrupted);
    std::thread::spawn(move || {
        while !watched.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(50));
        }
        _ = fs::remove_file(path);
        std::process::exit(130);
    });
    Ok(interrupted)
}

/// Gives `write` a file that takes the name `path` only if it succeeds, and replaces nothing.
fn create<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if path.symlink_metadata().is_ok() {
        return Err(format!("{} already exists", path.display()).into());
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Readable by its owner alone, and removed when dropped.
    let mut partial =
        tempfile::Builder::new().prefix(".partial").tempfile_in(folder).map_err(about(path))?;
    let interrupted = remove_on_signal(partial.path().to_owned())?;
    let result = write(partial.as_file_mut())?;
    partial.as_file().sync_all().map_err(about(path))?;
    // Ctrl-C also stops the writer of a pipe, which looks here like the end of the input.
    if interrupted.load(Ordering::SeqCst) {
        return Err("interrupted".into());
    }
    partial.persist_noclobber(path).map_err(|failure| about(path)(failure.error))?;
    // Makes the new name survive a power cut, where a folder can be synced.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(result)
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
    if path == "-" {
        return Ok((Box::new(io::stdin().lock()), spinner));
    }
    let file = File::open(path).map_err(about(path))?;
    let metadata = file.metadata().map_err(about(path))?;
    if !metadata.is_file() {
        return Ok((Box::new(file), spinner));
    }
    let style =
        ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes} ({bytes_per_sec})")?;
    Ok((Box::new(file), ProgressBar::new(metadata.len()).with_style(style)))
}

fn convert(sealing: bool, [key, input, output]: [&Path; 3], report_time: bool) -> Result<()> {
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
    let time = if output == "-" { run(&mut io::stdout().lock()) } else { create(output, run) }?;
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
        [command, path] if command == "key" => {
            let key = Zeroizing::new(<[u8; 32]>::try_generate()?);
            create(path, |file| Ok(file.write_all(&*key)?))
        }
        [command, key, input, output] if command == "seal" || command == "open" => {
            convert(command == "seal", [key, input, output], report_time)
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
