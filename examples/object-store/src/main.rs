//! Keeps files in an S3 bucket as sealed streams, and gets any range of them.

mod get;
mod input;
mod object;
mod put;
mod put_parts;
mod upload;

use aead_envelope::key;
use aead_envelope::plain_gcm::Aes256Gcm;
use aead_envelope::stream::{self, MAX_LEN};
use anyhow::{Context, Result};
use clap::Parser;
use input::Input;
use object::Object;
use std::path::PathBuf;
use std::process::ExitCode;

/// Python reads this suite too.
type Suite = stream::Gcm256;
type Key = stream::Key<Suite>;

/// Keeps files in an S3 bucket as sealed streams.
///
/// OBJECT_KEY holds the key, as 64 hex digits. The bucket is named by AWS_BUCKET, and reached with
/// the usual AWS_ variables. A request fails after 30 s of silence, or after AWS_READ_TIMEOUT.
#[derive(Parser)]
enum Command {
    /// Seals a file or a pipe as it uploads it
    Put { file: PathBuf, name: String },
    /// Seals and uploads the parts of a large file on several tasks
    PutParts { file: PathBuf, name: String },
    /// Writes an object's plaintext to standard output, from byte START up to byte END
    Get {
        name: String,
        #[arg(default_value_t = 0)]
        start: u64,
        #[arg(default_value_t = MAX_LEN, hide_default_value = true)]
        end: u64,
    },
}

async fn run(command: Command) -> Result<()> {
    // The error of `env::var` would quote the key.
    let text = std::env::var_os("OBJECT_KEY").context("OBJECT_KEY is not set")?;
    let key = key::from_hex::<Aes256Gcm>(&text.to_string_lossy()).context("OBJECT_KEY")?;
    match command {
        Command::Put { file, name } => {
            put::put(&key, Input::open(&file).await?, Object::named(&name)?).await
        }
        Command::PutParts { file, name } => {
            put_parts::put_parts(&key, Input::open(&file).await?, Object::named(&name)?).await
        }
        Command::Get { name, start, end } => {
            get::get(&key, Object::named(&name)?, start..end, tokio::io::stdout()).await
        }
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Command::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
