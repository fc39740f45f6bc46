#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod aes_gcm_siv;
mod batch;
mod paper;
mod paper_types;
mod rfc8452;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use aes;
pub use aes_gcm_siv::AesGcmSiv;
pub use batch::{ToOpen, ToSeal};
pub use mode_kit::{Backend, LengthLimits, WithBackend};
pub use paper_types::GcmSiv;

use aead::array::Array;
use aead::consts::{U12, U16};
use paper_types::{OneKey, ThreeKeys, TwoKeys};

/// The longest associated data of RFC 8452, in bytes.
pub const A_MAX: u64 = 1 << 36;
/// The longest plaintext of RFC 8452, in bytes.
pub const P_MAX: u64 = 1 << 36;
/// The longest ciphertext of RFC 8452 with its tag, in bytes.
pub const C_MAX: u64 = P_MAX + 16;

/// A nonce of RFC 8452. For the paper's types, use [`aead::Nonce`].
pub type Nonce = Array<u8, U12>;
/// A tag of any type in this crate.
pub type Tag = Array<u8, U16>;

/// AES-128-GCM-SIV, of RFC 8452.
pub type Aes128GcmSiv = AesGcmSiv<aes::Aes128>;
/// AES-256-GCM-SIV, of RFC 8452.
pub type Aes256GcmSiv = AesGcmSiv<aes::Aes256>;

/// The 2015 paper's GCM-SIV with a 48-byte key and a 16-byte nonce. Not a standard.
pub type GcmSivThreeKey = GcmSiv<ThreeKeys>;
/// The 2015 paper's GCM-SIV with a 32-byte key and a 15-byte nonce. Not a standard.
pub type GcmSivTwoKey = GcmSiv<TwoKeys>;
/// The 2015 paper's GCM-SIV with a 16-byte key and a 15-byte nonce. Not a standard.
pub type GcmSivOneKey = GcmSiv<OneKey>;
