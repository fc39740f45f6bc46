//! Seals a file with every algorithm, opens it, and shows that a changed byte is refused.
//!
//! `cargo run --release --example tour [-- FILE]`

use gcm_siv::WithBackend;
use gcm_siv::aead::inout::InOutBuf;
use gcm_siv::aead::{Aead, AeadInOut, Generate, Key, Nonce, Payload};
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Visit = fn(&[u8]) -> Result<String>;

const ASSOCIATED_DATA: &[u8] = b"tour";

/// Megabytes a second over `len` bytes, in the fastest of the runs that fit in a short while.
fn speed(len: usize, mut operation: impl FnMut() -> Result<()>) -> Result<f64> {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || begun.elapsed() < Duration::from_millis(15) {
        let start = Instant::now();
        operation()?;
        best = best.min(start.elapsed());
    }
    Ok(len as f64 / best.as_secs_f64().max(1e-9) / 1e6)
}

/// One row of the table.
fn visit<A: AeadInOut + WithBackend>(file: &[u8]) -> Result<String> {
    // This key seals one message, so even a short nonce may be random.
    let cipher = A::new(&Key::<A>::try_generate()?);
    let nonce = Nonce::<A>::try_generate()?;

    let mut sealed = cipher.encrypt(&nonce, Payload { msg: file, aad: ASSOCIATED_DATA })?;
    if cipher.decrypt(&nonce, Payload { msg: &sealed, aad: ASSOCIATED_DATA })? != file {
        return Err("opening gave other bytes".into());
    }

    let mut output = vec![0; file.len()];
    let (ciphertext, tag) = sealed.split_at(file.len());
    let sealing = speed(file.len(), || {
        cipher.encrypt_inout_detached(
            &nonce,
            ASSOCIATED_DATA,
            InOutBuf::new(file, &mut output)?,
        )?;
        Ok(())
    })?;
    let opening = speed(file.len(), || {
        let buffers = InOutBuf::new(ciphertext, &mut output)?;
        Ok(cipher.decrypt_inout_detached(&nonce, ASSOCIATED_DATA, buffers, tag.try_into()?)?)
    })?;

    sealed[file.len() / 2] ^= 1;
    if cipher.decrypt(&nonce, Payload { msg: &sealed, aad: ASSOCIATED_DATA }).is_ok() {
        return Err("a changed byte was accepted".into());
    }
    Ok(format!("{:9} {sealing:10.0} {opening:10.0}  ok      refused", cipher.backend()))
}

fn tour() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let readme = || concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md").into();
    let path: PathBuf = arguments.next().unwrap_or_else(readme).into();
    if arguments.next().is_some() {
        return Err("give at most one file".into());
    }
    if path.as_os_str() == "--help" {
        return Ok(writeln!(io::stdout(), "usage: tour [FILE]")?);
    }
    let file =
        std::fs::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;

    let mut out = io::stdout().lock();
    let name = path.file_name().unwrap_or_default().display();
    writeln!(out, "{name}, {} bytes\n", file.len())?;
    writeln!(out, "{:21} back end   seal MB/s  open MB/s  opened  changed byte", "algorithm")?;
    for (name, visit) in catalog::each_type!(|A, name| (name, visit::<A> as Visit)) {
        let row = visit(&file).map_err(|error| format!("{name}: {error}"))?;
        writeln!(out, "{name:21} {row}")?;
    }
    writeln!(out, "\nOnly the first two are a standard (RFC 8452). None of this code is audited.")?;
    Ok(())
}

fn main() -> ExitCode {
    match tour() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // `eprintln!` would panic if standard error is closed or full.
            _ = writeln!(io::stderr(), "tour: {error}");
            ExitCode::FAILURE
        }
    }
}
