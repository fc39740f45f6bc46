//! Memory for key bytes, which is wiped when it is given back.

use alloc::vec::Vec;
use bytes::Bytes;

/// Its length must never change, or the bytes that it lost would stay unwiped.
pub(super) struct Wiped(pub(super) Vec<u8>);

impl Wiped {
    pub(super) fn zeros(len: usize) -> Self {
        Self(alloc::vec![0; len])
    }

    /// Reads to the end of `source`, but no further than `most` bytes, and says how many came.
    #[cfg(feature = "std")]
    pub(super) fn read(
        mut source: impl std::io::Read,
        most: usize,
    ) -> std::io::Result<(Self, usize)> {
        let (mut buffer, mut len): (Self, usize) = (Self::zeros(most.min(1024)), 0);
        while len < most {
            if len == buffer.0.len() {
                // A `Vec` that grew would free its old bytes as they are.
                let mut larger = Self::zeros(most.min(2 * len));
                larger.0[..len].copy_from_slice(&buffer.0);
                buffer = larger;
            }
            match source.read(&mut buffer.0[len..]) {
                Ok(0) => break,
                Ok(more) => len += more,
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok((buffer, len))
    }
}

impl AsRef<[u8]> for Wiped {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Wiped {
    fn drop(&mut self) {
        // `Zeroize` writes a byte at a time, which takes longer than parsing them.
        self.0.fill(0);
        zeroize::optimization_barrier(&*self.0);
    }
}

/// Shared bytes that are wiped when their last user is dropped.
pub(super) fn wiped(bytes: Vec<u8>) -> Bytes {
    Bytes::from_owner(Wiped(bytes))
}
