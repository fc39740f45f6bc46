//! Seals and uploads the parts of one stream on several tasks.

use crate::{Key, Object, Suite};
use aead_envelope::scrub_after;
use aead_envelope::stream::hazmat::ChunkSealer;
use aead_envelope::stream::{CHUNK_LEN, sealed_chunk_len};
use anyhow::Result;
use object_store::multipart::{MultipartStore, PartId};
use std::sync::Arc;
use tokio::fs::File;
use tokio::io::AsyncReadExt;
use tokio::task::{JoinSet, spawn_blocking};

/// S3 wants at least 5 MiB in each part but the last, and at most 10,000 parts.
const LEAST_PART_LEN: usize = 5 << 20;
const MOST_PARTS: u64 = 10_000;
const TASKS: usize = 4;

/// A part is whole chunks of 16,400 bytes. The fewest that reach 5 MiB are 320: they hold exactly
/// 5 MiB of plaintext, and take 5,248,000 bytes. The first part also starts with the header's 56
/// bytes, and the last has the short chunk that ends the stream. From 48.8 GiB on, parts are larger.
fn chunks_in_a_part(file_len: u64) -> usize {
    let chunks = file_len / CHUNK_LEN as u64 + 1;
    LEAST_PART_LEN.div_ceil(sealed_chunk_len::<Suite>()).max(chunks.div_ceil(MOST_PARTS) as usize)
}

struct Upload {
    object: Object,
    id: String,
    sealer: Box<ChunkSealer<Suite>>,
    chunks_in_a_part: usize,
}

impl Upload {
    fn plain_part_len(&self) -> usize {
        self.chunks_in_a_part * CHUNK_LEN
    }

    /// A part that is not full is the last.
    fn seal(&self, index: usize, plain: &[u8]) -> Result<Vec<u8>> {
        let header: &[u8] = if index == 0 { self.sealer.header() } else { &[] };
        let mut part = vec![0; header.len() + self.chunks_in_a_part * sealed_chunk_len::<Suite>()];
        let (start, chunks) = part.split_at_mut(header.len());
        start.copy_from_slice(header);
        let first_chunk = index as u64 * self.chunks_in_a_part as u64;
        let len = if plain.len() == self.plain_part_len() {
            self.sealer.seal_chunks(first_chunk, plain, chunks)?
        } else {
            self.sealer.seal_last(first_chunk, plain, chunks)?
        };
        part.truncate(header.len() + len);
        Ok(part)
    }

    /// The part is read and sealed once. `put_part` retries with those same bytes, which is safe.
    async fn send(self: Arc<Self>, index: usize, plain: Vec<u8>) -> Result<(usize, PartId)> {
        let upload = Arc::clone(&self);
        let part = spawn_blocking(move || upload.seal(index, &plain)).await??;
        let Object { store, path } = &self.object;
        Ok((index, store.put_part(path, &self.id, index, part.into()).await?))
    }

    async fn send_all(self: &Arc<Self>, mut file: File) -> Result<()> {
        let (mut tasks, mut parts) = (JoinSet::new(), Vec::new());
        for index in 0.. {
            if tasks.len() == TASKS {
                parts.extend(tasks.join_next().await.transpose()?.transpose()?);
            }
            let mut plain = Vec::with_capacity(self.plain_part_len());
            (&mut file).take(self.plain_part_len() as u64).read_to_end(&mut plain).await?;
            let is_last = plain.len() < self.plain_part_len();
            tasks.spawn(Arc::clone(self).send(index, plain));
            if is_last {
                break;
            }
        }
        while let Some(part) = tasks.join_next().await {
            parts.push(part??);
        }
        parts.sort_by_key(|&(index, _)| index);
        let parts = parts.into_iter().map(|(_, part)| part).collect();
        self.object.store.complete_multipart(&self.object.path, &self.id, parts).await?;
        Ok(())
    }
}

pub(crate) async fn put_parts(key: &Key, file: File, object: Object) -> Result<()> {
    let sealer = scrub_after(|| ChunkSealer::new(key, object.context()).map(Box::new))?;
    let chunks_in_a_part = chunks_in_a_part(file.metadata().await?.len());
    let id = object.store.create_multipart(&object.path).await?;
    let upload = Arc::new(Upload { object, id, sealer, chunks_in_a_part });
    let result = upload.send_all(file).await;
    if result.is_err() {
        // The store keeps an upload's parts until it is aborted. The first error is the one to report.
        _ = upload.object.store.abort_multipart(&upload.object.path, &upload.id).await;
    }
    result
}
