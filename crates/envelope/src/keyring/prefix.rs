//! The five bytes with which a value names its key.

/// The first byte of a prefix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// For Tink's prefix types LEGACY and CRUNCHY.
    Legacy = 0x00,
    /// For its prefix type TINK.
    Tink = 0x01,
}

/// A mark and a key id. Neither is authenticated.
pub(super) struct Prefix {
    pub(super) mark: Mark,
    pub(super) id: u32,
}

impl Prefix {
    pub(super) const LEN: usize = 5;

    /// The prefix and the rest, if the value starts like one.
    #[inline]
    pub(super) fn split(whole: &[u8]) -> Option<(Self, &[u8])> {
        let (&[first, id @ ..], rest) = whole.split_first_chunk::<{ Self::LEN }>()?;
        let mark = [Mark::Tink, Mark::Legacy].into_iter().find(|&mark| mark as u8 == first)?;
        Some((Self { mark, id: u32::from_be_bytes(id) }, rest))
    }

    #[inline]
    pub(super) fn bytes(&self) -> [u8; Self::LEN] {
        let [a, b, c, d] = self.id.to_be_bytes();
        [self.mark as u8, a, b, c, d]
    }
}
