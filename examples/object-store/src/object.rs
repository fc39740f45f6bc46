//! A place in a bucket, and the clients that reach it.

use anyhow::Result;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::path::Path;
use object_store::{ClientConfigKey, RetryConfig};

/// How long the store may be silent.
const SILENT_SECONDS: usize = 30;
/// The bytes a second at which a body is still given the time to go up.
const SLOWEST_UPLOAD: usize = 32 << 10;

pub(crate) struct Object {
    pub(crate) path: Path,
}

impl Object {
    pub(crate) fn named(name: &str) -> Result<Self> {
        Ok(Self { path: Path::parse(name)? })
    }

    /// With its name as the context, an object does not open in another's place.
    pub(crate) fn context(&self) -> &[u8] {
        self.path.as_ref().as_bytes()
    }

    /// A client for requests that send up to `body_len` bytes, which times out on silence.
    ///
    /// The default timeout covers a whole response, however steadily that comes, so it is put out of
    /// reach. The one for reads also runs while a request is sent, so it grows with the body.
    pub(crate) fn client(&self, body_len: usize) -> Result<AmazonS3> {
        let [whole, silence] =
            [ClientConfigKey::Timeout, ClientConfigKey::ReadTimeout].map(AmazonS3ConfigKey::Client);
        let builder = AmazonS3Builder::from_env();
        let seconds = format!("{}s", SILENT_SECONDS + body_len / SLOWEST_UPLOAD);
        let seconds = builder.get_config_value(&silence).unwrap_or(seconds);
        let retry = RetryConfig { max_retries: 3, ..RetryConfig::default() };
        let builder = builder.with_config(whole, "365days").with_config(silence, seconds);
        Ok(builder.with_retry(retry).build()?)
    }
}
