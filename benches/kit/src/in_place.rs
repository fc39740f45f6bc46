//! One way to seal and open, whoever made the cipher.

use aead::array::typenum::Unsigned;
use aead::{AeadInOut, Nonce};
use std::hint::black_box;

/// The associated data of every message, as long as a TLS 1.2 record's.
pub const ASSOCIATED_DATA: &[u8] = b"thirteen byte";
/// Every byte of every nonce. Half its bits are set, because LAE's time depends on their number.
pub const NONCE_BYTE: u8 = 0x5a;

/// A keyed cipher that works in place on a message with its tag behind it.
pub trait InPlace: Send + 'static {
    /// The length of the tag.
    const TAG_LEN: usize = 16;

    /// Seals all but the end of `buffer`, and puts the tag there.
    fn seal(&self, buffer: &mut [u8]);

    /// Opens `buffer`, and says whether it was authentic.
    fn open(&self, buffer: &mut [u8]) -> bool;

    /// Seals a batch.
    fn seal_all<'a>(packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>) {
        packets.for_each(|(cipher, buffer)| cipher.seal(buffer));
    }

    /// Opens a batch, and says whether all of it was authentic.
    fn open_all<'a>(mut packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>) -> bool {
        packets.all(|(cipher, buffer)| cipher.open(buffer))
    }
}

/// A cipher with the `aead` traits.
pub struct ThroughAead<A>(pub A);

impl<A: AeadInOut + Send + 'static> InPlace for ThroughAead<A> {
    const TAG_LEN: usize = A::TagSize::USIZE;

    fn seal(&self, buffer: &mut [u8]) {
        let (message, tag) = buffer.split_at_mut(buffer.len() - Self::TAG_LEN);
        let nonce = Nonce::<A>::from_fn(|_| NONCE_BYTE);
        let associated_data = black_box(ASSOCIATED_DATA);
        let sealed =
            self.0.encrypt_inout_detached(black_box(&nonce), associated_data, message.into());
        tag.copy_from_slice(&sealed.expect("a length within the limits"));
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        let (message, tag) = buffer.split_at_mut(buffer.len() - Self::TAG_LEN);
        let nonce = Nonce::<A>::from_fn(|_| NONCE_BYTE);
        let tag = (&*tag).try_into().expect("a whole tag");
        self.0
            .decrypt_inout_detached(
                black_box(&nonce),
                black_box(ASSOCIATED_DATA),
                message.into(),
                tag,
            )
            .is_ok()
    }
}
