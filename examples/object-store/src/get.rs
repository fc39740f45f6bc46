//! Gets a range of plaintext with two requests: one for the header, and one for the chunks.

use crate::{Key, Object, Suite};
use aead_envelope::scrub_after;
use aead_envelope::stream::tokio::RangeReader;
use aead_envelope::stream::{Error, HEADER_LEN, Opener, sealed_range};
use anyhow::{Result, ensure};
use object_store::{GetOptions, ObjectStore};
use std::ops::Range;
use tokio::io::{AsyncWrite, copy_buf};
use tokio_util::io::StreamReader;

pub(crate) async fn get(
    key: &Key,
    object: Object,
    wanted: Range<u64>,
    mut output: impl AsyncWrite + Unpin,
) -> Result<()> {
    let chunks = sealed_range::<Suite>(wanted.clone()).ok_or(Error::InvalidRange)?.bytes;
    let request = |bytes: Range<u64>| {
        object.store.get_opts(&object.path, GetOptions::new().with_range(Some(bytes)))
    };

    let response = request(0..HEADER_LEN as u64).await?;
    let object_len = response.meta.size;
    let header = response.bytes().await?;
    let header = header.first_chunk().ok_or(Error::TruncatedHeader)?;
    let opener = scrub_after(|| Opener::<Suite>::new(key, object.context(), header).map(Box::new))?;
    // HTTP has no empty range, and none that starts past the end.
    if chunks.is_empty() {
        return Ok(());
    }
    ensure!(
        chunks.start < object_len,
        "the range starts past the object's end, or the object is cut"
    );

    let body = StreamReader::new(request(chunks).await?.into_stream());
    copy_buf(&mut RangeReader::new(opener, wanted, body)?, &mut output).await?;
    Ok(())
}
