//! Uploads a stream from its start to its end.

use crate::{Key, Object, Suite};
use aead_envelope::stream::{sealed_chunk_len, tokio::SealingReader};
use anyhow::Result;
use object_store::buffered::BufWriter;
use std::sync::Arc;
use tokio::fs::File;
use tokio::io::{AsyncWriteExt, BufReader, copy_buf};

pub(crate) async fn put(key: &Key, file: File, object: Object) -> Result<()> {
    let body = SealingReader::<Suite, _>::new(key, object.context(), file)?;
    // Reads with room for whole chunks are sealed straight into their buffer.
    let mut body = BufReader::with_capacity(4 * sealed_chunk_len::<Suite>(), body);
    let mut upload = BufWriter::new(Arc::new(object.store), object.path).with_max_concurrency(2);
    if let Err(error) = copy_buf(&mut body, &mut upload).await {
        // The store keeps an upload's parts until it is aborted. The first error is the one to report.
        _ = upload.abort().await;
        return Err(error.into());
    }
    Ok(upload.shutdown().await?)
}
