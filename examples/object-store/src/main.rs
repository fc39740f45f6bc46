//! Keeps files in an S3 bucket as sealed streams, and gets any range of them.

mod get;
mod put;
mod put_parts;

use aead_envelope::key;
use aead_envelope::plain_gcm::Aes256Gcm;
use aead_envelope::stream::{self, MAX_LEN};
use anyhow::{Context, Result};
use clap::Parser;
use object_store::RetryConfig;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path;
use std::path::PathBuf;
use std::process::ExitCode;
use tokio::fs::File;

/// Python reads this suite too.
type Suite = stream::Gcm256;
type Key = stream::Key<Suite>;

/// Keeps files in an S3 bucket as sealed streams.
///
/// OBJECT_KEY holds the key, as 64 hex digits. The bucket is named by AWS_BUCKET, and reached with
/// the usual AWS_ variables.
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

/// A place in a bucket.
#[derive(Clone)]
struct Object {
    store: AmazonS3,
    path: Path,
}

impl Object {
    fn named(name: &str) -> Result<Self> {
        let retry = RetryConfig { max_retries: 3, ..RetryConfig::default() };
        let store = AmazonS3Builder::from_env().with_retry(retry).build()?;
        Ok(Self { store, path: Path::parse(name)? })
    }

    /// With its name as the context, an object does not open in another's place.
    fn context(&self) -> &[u8] {
        self.path.as_ref().as_bytes()
    }
}

async fn open(file: &PathBuf) -> Result<File> {
    File::open(file).await.with_context(|| file.display().to_string())
}

async fn run(command: Command) -> Result<()> {
    // The error of `env::var` would quote the key.
    let text = std::env::var_os("OBJECT_KEY").context("OBJECT_KEY is not set")?;
    let key = key::from_hex::<Aes256Gcm>(&text.to_string_lossy()).context("OBJECT_KEY")?;
    match command {
        Command::Put { file, name } => {
            put::put(&key, open(&file).await?, Object::named(&name)?).await
        }
        Command::PutParts { file, name } => {
            put_parts::put_parts(&key, open(&file).await?, Object::named(&name)?).await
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
