//! Gets a range of plaintext with two requests: one for the header, and one for the chunks.

use crate::object::Object;
use crate::{Key, Suite};
use aead_envelope::scrub_after;
use aead_envelope::stream::tokio::RangeReader;
use aead_envelope::stream::{Error, HEADER_LEN, Opener, sealed_range};
use anyhow::{Result, bail, ensure};
use object_store::{GetOptions, GetRange, ObjectStore};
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
    let client = object.client(0)?;
    let request = GetOptions::new().with_range(Some(0..HEADER_LEN as u64));
    let response = client.get_opts(&object.path, request).await?;
    let (object_len, version) = (response.meta.size, response.meta.e_tag.clone());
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

    // On a 32-bit host the client refuses a range of 4 GiB or more, but not one without an end.
    let chunks = chunks.start..chunks.end.min(object_len);
    let fits = usize::try_from(chunks.end - chunks.start).is_ok();
    let range = if fits { GetRange::Bounded(chunks) } else { GetRange::Offset(chunks.start) };
    // Another object's chunks would look damaged under this header.
    let request = GetOptions::new().with_range(Some(range)).with_if_match(version);
    let body = match client.get_opts(&object.path, request).await {
        Err(object_store::Error::Precondition { .. }) => {
            bail!("the object was replaced while it was read")
        }
        response => StreamReader::new(response?.into_stream()),
    };
    copy_buf(&mut RangeReader::new(opener, wanted, body)?, &mut output).await?;
    Ok(())
}
