//! A suite is a cipher and its registered name.

use crate::scrub::under_cipher;
use crate::value::Cipher;
use aead::array::typenum::{IsGreaterOrEqual, NonZero};
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{AeadInOut, KeyInit, Nonce, Tag};
use arrayvec::ArrayVec;
use gcm_siv::{AeadBatch, Aes128GcmSiv, Aes256GcmSiv};

/// How many chunks a cipher gets in one call. Four make 64 KiB, a common size for reads and writes.
pub(super) const BATCH: usize = 4;

/// The key that a user of suite `S` holds: an [`aead::Key`] of its cipher.
///
/// It is a plain array, which is not wiped when dropped and which `Debug` prints.
pub type Key<S> = aead::Key<<S as Suite>::Cipher>;

/// A cipher for streams, and the name that goes into each stream's key.
///
/// You can declare one for any cipher with a key of at least 16 bytes and a nonce of at least 12.
///
/// ```
/// enum Gcm192 {}
///
/// impl aead_envelope::stream::Suite for Gcm192 {
///     type Cipher = aes_gcm::AesGcm<aes_gcm::aes::Aes192, aes_gcm::aead::consts::U12>;
///     const NAME: &'static str = "example.com/AES_192_GCM";
/// }
/// ```
pub trait Suite {
    /// The cipher that seals each chunk. Its key and nonce may have 480 bytes together.
    type Cipher: Cipher + KeyInit<KeySize: IsGreaterOrEqual<U16, Output: NonZero>>;

    /// The cipher's name in IANA's registry of AEADs. If it has none, choose one that no other
    /// cipher uses. It must not be empty or hold a zero byte.
    const NAME: &'static str;

    /// Seals at most `BATCH` chunks.
    #[doc(hidden)]
    fn seal_batch<'a>(
        cipher: &'a Self::Cipher,
        chunks: impl Iterator<Item = ChunkToSeal<'a, Self::Cipher>>,
    ) -> aead::Result<()> {
        under_cipher::<Self::Cipher, _>(|| {
            for (nonce, buffer, tag) in chunks {
                *tag = cipher.encrypt_inout_detached(&nonce, &[], buffer)?;
            }
            Ok(())
        })
    }

    /// Opens at most `BATCH` chunks. The error is the index of the first that is not authentic.
    #[doc(hidden)]
    fn open_batch<'a>(
        cipher: &'a Self::Cipher,
        chunks: impl Iterator<Item = ChunkToOpen<'a, Self::Cipher>>,
    ) -> Result<(), usize> {
        under_cipher::<Self::Cipher, _>(|| {
            for (index, (nonce, buffer, tag)) in chunks.enumerate() {
                cipher.decrypt_inout_detached(&nonce, &[], buffer, tag).map_err(|_| index)?;
            }
            Ok(())
        })
    }
}

type ChunkToSeal<'a, A> = (Nonce<A>, InOutBuf<'a, 'a, u8>, &'a mut Tag<A>);
type ChunkToOpen<'a, A> = (Nonce<A>, InOutBuf<'a, 'a, u8>, &'a Tag<A>);

/// AES-128-GCM-SIV, with a key of 16 bytes.
#[derive(Clone, Copy, Debug)]
pub enum GcmSiv128 {}

/// AES-256-GCM-SIV, with a key of 32 bytes. Take this one unless another language must read it.
#[derive(Clone, Copy, Debug)]
pub enum GcmSiv256 {}

macro_rules! gcm_siv_suite {
    ($suite:ty, $cipher:ty, $name:literal) => {
        impl Suite for $suite {
            type Cipher = $cipher;
            const NAME: &'static str = $name;

            fn seal_batch<'a>(
                cipher: &'a $cipher,
                chunks: impl Iterator<Item = ChunkToSeal<'a, $cipher>>,
            ) -> aead::Result<()> {
                seal_together(cipher, chunks)
            }

            fn open_batch<'a>(
                cipher: &'a $cipher,
                chunks: impl Iterator<Item = ChunkToOpen<'a, $cipher>>,
            ) -> Result<(), usize> {
                open_together(cipher, chunks)
            }
        }
    };
}

gcm_siv_suite!(GcmSiv128, Aes128GcmSiv, "AEAD_AES_128_GCM_SIV");
gcm_siv_suite!(GcmSiv256, Aes256GcmSiv, "AEAD_AES_256_GCM_SIV");

/// [`Suite::seal_batch`] for a cipher that takes batches.
fn seal_together<'a, A: AeadBatch>(
    cipher: &'a A,
    chunks: impl Iterator<Item = ChunkToSeal<'a, A>>,
) -> aead::Result<()> {
    let mut packets: ArrayVec<_, BATCH> =
        chunks.map(|(nonce, buffer, tag)| cipher.to_seal(nonce, &[], buffer, tag)).collect();
    A::encrypt_batch(&mut packets)
}

/// [`Suite::open_batch`] for a cipher that takes batches.
fn open_together<'a, A: AeadBatch>(
    cipher: &'a A,
    chunks: impl Iterator<Item = ChunkToOpen<'a, A>>,
) -> Result<(), usize> {
    let mut packets: ArrayVec<_, BATCH> =
        chunks.map(|(nonce, buffer, tag)| cipher.to_open(nonce, &[], buffer, tag)).collect();
    A::decrypt_batch(&mut packets)
        .map_err(|_| packets.iter().take_while(|packet| packet.plaintext().is_ok()).count())
}

/// AES-128-GCM on the `plain-gcm` crate. Its bytes are those of C2SP's Cobblestone-128.
#[cfg(feature = "plain-gcm")]
#[derive(Clone, Copy, Debug)]
#[doc(alias = "Cobblestone128")]
pub enum Gcm128 {}

#[cfg(feature = "plain-gcm")]
impl Suite for Gcm128 {
    type Cipher = plain_gcm::Aes128Gcm;
    const NAME: &'static str = "AEAD_AES_128_GCM";
}

/// AES-256-GCM on the `plain-gcm` crate. Its bytes are those of C2SP's Cobblestone-256, so take
/// this one if another language must read the stream.
#[cfg(feature = "plain-gcm")]
#[derive(Clone, Copy, Debug)]
#[doc(alias = "Cobblestone256")]
pub enum Gcm256 {}

#[cfg(feature = "plain-gcm")]
impl Suite for Gcm256 {
    type Cipher = plain_gcm::Aes256Gcm;
    const NAME: &'static str = "AEAD_AES_256_GCM";
}

/// Gives a type that holds a stream's key a `Debug` that shows only its name, and `ZeroizeOnDrop`.
macro_rules! holds_a_key {
    ($name:ident<S $(, $io:ident)?>) => {
        mode_kit::opaque_debug!([S: Suite $(, $io)?] $name<S $(, $io)?>);

        #[cfg(feature = "zeroize")]
        impl<S: Suite<Cipher: zeroize::ZeroizeOnDrop> $(, $io)?> zeroize::ZeroizeOnDrop
            for $name<S $(, $io)?>
        {
        }
    };
}
pub(super) use holds_a_key;
