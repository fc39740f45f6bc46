//! Seals and opens a file or a pipe of any size in constant memory.
//!
//! `cargo run --release --example stream -- key KEY`, then `-- seal KEY INPUT OUTPUT`.

mod format;
mod gsivstr1;
mod messages;
mod output;
mod same_file;
mod watched;

use gcm_siv::aead::Generate;
use indicatif::{ProgressBar, ProgressStyle};
use messages::{exit_with, say, warn_unless_private};
use output::{about, create};
use same_file::{is_standard, prints_into, reads_from};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use watched::Watched;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: stream key KEY
       stream seal|open KEY INPUT OUTPUT [--time]
An INPUT or OUTPUT of `-` is standard. An output file must be new, and appears only when it is whole.
On standard output each chunk is authentic, but only the exit status says that all have come.";

fn make_key(path: &Path) -> Result<()> {
    let key = Zeroizing::new(<[u8; 32]>::try_generate()?);
    create(path, |file| Ok(file.write_all(&*key)?))?;
    warn_unless_private("stream", path);
    Ok(())
}

/// Whether the bytes are text. Fewer than one random key in 10^10 is.
fn is_text(bytes: &[u8]) -> bool {
    let is_typed = |letter: char| !letter.is_control() || letter.is_ascii_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_typed))
}

fn read_key(path: &Path) -> Result<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(64));
    File::open(path).and_then(|file| file.take(33).read_to_end(&mut bytes)).map_err(about(path))?;
    let name = path.display();
    let key = bytes[..].try_into().map_err(|_| {
        let size = if bytes.len() < 32 { "fewer than 32 bytes" } else { "more than 32 bytes" };
        format!(
            "{name} is not a key: it has {size}. A key is raw bytes, with no newline or encoding"
        )
    })?;
    if is_text(&bytes) {
        say(format_args!(
            "stream: warning: {name} is text, which is easier to guess than a key from `stream key`"
        ));
    }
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
    if reads_from(input, key) {
        return Err("KEY and INPUT are the same file".into());
    }
    let key = read_key(key)?;
    let (input, progress) = read_from(input)?;
    let run = |output: &mut dyn Write| {
        let (mut input, mut output) =
            (Watched::new(progress.wrap_read(input)), Watched::new(output));
        let start = Instant::now();
        let outcome = if sealing {
            format::seal(&key, &mut input, &mut output)
        } else {
            format::open(&key, &mut input, &mut output)
        };
        let cipher_time = start.elapsed().saturating_sub(input.time + output.time);
        progress.finish_and_clear();
        outcome?;
        output.flush()?;
        Ok(cipher_time)
    };
    let time = if is_standard(output) {
        run(&mut io::stdout().lock())
    } else {
        create(output, |file| run(file))
    }?;
    if report_time {
        let speed = progress.position() as f64 / time.as_secs_f64() / 1e9;
        say(format_args!("{time:.1?} in the cipher: {speed:.2} GB/s"));
    }
    Ok(())
}

/// Whether an argument is more likely a mistyped option than the name of a new file.
fn is_unknown_option(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(b"--") && !path.exists()
}

fn run(arguments: &[OsString]) -> Result<()> {
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let report_time = arguments.last().is_some_and(|last| last == "--time");
    let paths: Vec<&Path> =
        arguments[..arguments.len() - usize::from(report_time)].iter().map(Path::new).collect();
    if let Some(option) = paths.iter().find(|path| is_unknown_option(path)) {
        let option = option.display();
        return Err(format!("unexpected option {option}; a file of that name is ./{option}").into());
    }
    match paths[..] {
        [_, key, ..] if is_standard(key) => Err("KEY must be a file".into()),
        [command, path] if command.as_os_str() == "key" => make_key(path),
        [command, key, input, output]
            if command.as_os_str() == "seal" || command.as_os_str() == "open" =>
        {
            convert(command.as_os_str() == "seal", [key, input, output], report_time)
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    exit_with("stream", run(&std::env::args_os().skip(1).collect::<Vec<OsString>>()))
}
