//! Uploads a stream from its start to its end.

use crate::input::{Input, chunks_in_part};
use crate::object::Object;
use crate::upload::{Upload, read_up_to};
use crate::{Key, Suite};
use aead_envelope::stream::{sealed_chunk_len, tokio::SealingReader};
use anyhow::Result;
use object_store::ObjectStoreExt;

pub(crate) async fn put(key: &Key, Input { file, len }: Input, object: Object) -> Result<()> {
    // The parts are sized for this length, so the stream must keep to it even if the file grows.
    let mut body = match len {
        Some(len) => SealingReader::<Suite, _>::with_len(key, object.context(), file, len)?,
        None => SealingReader::new(key, object.context(), file)?,
    };
    // The chunk more leaves room for the header.
    let part_len = |index: usize| (chunks_in_part(len, index) + 1) * sealed_chunk_len::<Suite>();
    let mut part = read_up_to(&mut body, part_len(0)).await?;
    if part.len() < part_len(0) {
        object.client(part.len())?.put(&object.path, part.into()).await?;
        return Ok(());
    }
    Upload::run(object, async move |upload| {
        for next in 1.. {
            upload.send(part.len(), move || Ok(part)).await?;
            part = read_up_to(&mut body, part_len(next)).await?;
            if part.is_empty() {
                break;
            }
        }
        Ok(())
    })
    .await
}
