//! What is uploaded, and the parts that it is cut into.

use crate::Suite;
use aead_envelope::stream::{CHUNK_LEN, sealed_chunk_len};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use tokio::fs::File;

/// S3 takes at most so many parts.
pub(crate) const MOST_PARTS: usize = 10_000;
/// Each but the last must have from 5 MiB to 5 GiB. Ours are whole chunks, and these many fit.
const FEWEST_CHUNKS: usize = (5usize << 20).div_ceil(sealed_chunk_len::<Suite>());
const MOST_CHUNKS: usize = 1000 * FEWEST_CHUNKS;
/// Where the length is not known, parts double after so many. They then reach past 5 TiB.
const PARTS_OF_A_SIZE: usize = 900;

pub(crate) struct Input {
    pub(crate) file: File,
    /// The bytes to upload. A pipe has no length, and the files in `/proc` claim to be empty.
    pub(crate) len: Option<u64>,
}

impl Input {
    pub(crate) async fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).await.with_context(|| path.display().to_string())?;
        let metadata = file.metadata().await?;
        let len = Some(metadata.len()).filter(|&len| metadata.is_file() && len > 0);
        let most = MOST_PARTS as u64 * MOST_CHUNKS as u64 * CHUNK_LEN as u64;
        ensure!(len.is_none_or(|len| len < most), "the file is too large for S3");
        Ok(Self { file, len })
    }
}

/// The chunks in part `index` of an input of length `len`. Small parts take less memory.
pub(crate) fn chunks_in_part(len: Option<u64>, index: usize) -> usize {
    let chunks = match len {
        Some(len) => (len / CHUNK_LEN as u64 + 1).div_ceil(MOST_PARTS as u64) as usize,
        None => FEWEST_CHUNKS << (index / PARTS_OF_A_SIZE),
    };
    chunks.clamp(FEWEST_CHUNKS, MOST_CHUNKS)
}

#[test]
fn the_parts_keep_to_the_limits_and_hold_five_tebibytes() {
    for len in [None, Some(1), Some(49 << 30), Some(98 << 30), Some(5 << 40)] {
        let parts: Vec<u64> =
            (0..MOST_PARTS).map(|index| chunks_in_part(len, index) as u64).collect();
        assert!(parts.iter().all(|chunks| (5 << 20..5 << 30).contains(&(chunks * 16_400))));
        assert!(parts.iter().sum::<u64>() * 16_384 > len.unwrap_or(5 << 40), "{len:?}");
        assert!(len > Some(1) || parts[0] == 320);
    }
}
