//! An upload in parts, of which a few are in flight at a time.

use crate::input::MOST_PARTS;
use crate::object::Object;
use anyhow::{Result, ensure};
use object_store::aws::AmazonS3;
use object_store::multipart::{MultipartStore, PartId};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::{JoinSet, spawn_blocking};

const TASKS: usize = 4;

pub(crate) struct Upload {
    object: Object,
    id: String,
    client: AmazonS3,
    /// The longest part that `client` has the patience for.
    longest: usize,
    tasks: JoinSet<Result<(usize, PartId)>>,
    parts: Vec<(usize, PartId)>,
}

impl Upload {
    /// Makes an object of the parts that `send_all` sends, or else leaves nothing in the store.
    pub(crate) async fn run(
        object: Object,
        send_all: impl AsyncFnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let client = object.client(0)?;
        let id = client.create_multipart(&object.path).await?;
        let (tasks, parts) = (JoinSet::new(), Vec::new());
        let mut upload = Self { object, id, client, longest: 0, tasks, parts };
        let mut result = send_all(&mut upload).await;
        if result.is_ok() {
            result = upload.complete().await;
        }
        if result.is_err() {
            // The store keeps parts until the abort, and may keep one that arrives after it. The
            // first error is the one to report.
            while upload.tasks.join_next().await.is_some() {}
            _ = upload.client.abort_multipart(&upload.object.path, &upload.id).await;
        }
        result
    }

    /// Sends the next part, of about `len` bytes, which `make` gives on another thread. It is made
    /// once, and retries send those same bytes.
    pub(crate) async fn send(
        &mut self,
        len: usize,
        make: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<()> {
        let index = self.parts.len() + self.tasks.len();
        ensure!(index < MOST_PARTS, "the input is too large for S3");
        self.wait_until(TASKS - 1).await?;
        if len > self.longest {
            (self.client, self.longest) = (self.object.client(len)?, len);
        }
        let (client, path, id) = (self.client.clone(), self.object.path.clone(), self.id.clone());
        self.tasks.spawn(async move {
            let part = spawn_blocking(make).await??;
            Ok((index, client.put_part(&path, &id, index, part.into()).await?))
        });
        Ok(())
    }

    async fn wait_until(&mut self, in_flight: usize) -> Result<()> {
        while self.tasks.len() > in_flight {
            self.parts.extend(self.tasks.join_next().await.transpose()?.transpose()?);
        }
        Ok(())
    }

    async fn complete(&mut self) -> Result<()> {
        self.wait_until(0).await?;
        self.parts.sort_by_key(|&(index, _)| index);
        let parts = self.parts.drain(..).map(|(_, part)| part).collect();
        self.client.complete_multipart(&self.object.path, &self.id, parts).await?;
        Ok(())
    }
}

/// The next `len` bytes, or fewer where `source` ends.
pub(crate) async fn read_up_to(source: impl AsyncRead + Unpin, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    source.take(len as u64).read_to_end(&mut bytes).await?;
    Ok(bytes)
}
