//! Seals and uploads the parts of one stream on several tasks.

use crate::input::{Input, chunks_in_part};
use crate::object::Object;
use crate::upload::{Upload, read_up_to};
use crate::{Key, Suite};
use aead_envelope::scrub_after;
use aead_envelope::stream::hazmat::ChunkSealer;
use aead_envelope::stream::{CHUNK_LEN, sealed_chunk_len};
use anyhow::{Result, ensure};
use std::ops::Range;
use std::sync::Arc;
use tokio::io::AsyncReadExt;

/// Seals the part that has room for these chunks. The first also starts with the header, and one
/// that is not full ends the stream.
fn seal(sealer: &ChunkSealer<Suite>, chunks: Range<u64>, plain: &[u8]) -> Result<Vec<u8>> {
    let header: &[u8] = if chunks.start == 0 { sealer.header() } else { &[] };
    let count = (chunks.end - chunks.start) as usize;
    let mut part = vec![0; header.len() + count * sealed_chunk_len::<Suite>()];
    let (start, output) = part.split_at_mut(header.len());
    start.copy_from_slice(header);
    let len = if plain.len() == count * CHUNK_LEN {
        sealer.seal_chunks(chunks.start, plain, output)?
    } else {
        sealer.seal_last(chunks.start, plain, output)?
    };
    part.truncate(header.len() + len);
    Ok(part)
}

pub(crate) async fn put_parts(key: &Key, Input { file, len }: Input, object: Object) -> Result<()> {
    let sealer = scrub_after(|| ChunkSealer::new(key, object.context()).map(Arc::new))?;
    // The parts are sized for this length, so the stream must keep to it even if the file grows.
    let mut file = file.take(len.unwrap_or(u64::MAX));
    Upload::run(object, async move |upload| {
        let mut first_chunk: u64 = 0;
        for count in (0..).map(|index| chunks_in_part(len, index)) {
            // Each part is read and sealed once, so no chunk's number meets two plaintexts.
            let plain = read_up_to(&mut file, count * CHUNK_LEN).await?;
            let is_last = plain.len() < count * CHUNK_LEN;
            let (sealer, chunks) = (Arc::clone(&sealer), first_chunk..first_chunk + count as u64);
            first_chunk = chunks.end;
            upload.send(plain.len(), move || seal(&sealer, chunks, &plain)).await?;
            if is_last {
                break;
            }
        }
        ensure!(len.is_none() || file.limit() == 0, "the file shrank while it was read");
        Ok(())
    })
    .await
}
