#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod aes_gcm_siv;
mod batch;
pub mod driver;
mod entry;
mod paper;
mod paper_types;
mod rfc8452;
mod sizes;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use aes;
pub use aes_gcm_siv::AesGcmSiv;
pub use batch::{AeadBatch, ToOpen, ToSeal};
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};
pub use paper_types::GcmSiv;
pub use sizes::{A_MAX, C_MAX, Nonce, P_MAX, Tag};

use paper_types::{OneKey, ThreeKeys, TwoKeys};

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
