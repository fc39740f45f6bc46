#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod cipher;
mod entry;
mod mode;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use cipher::AesGcm;
pub use mode::{Nonce, Tag};
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};

/// AES-128-GCM. **Never repeat a nonce under one key.**
pub type Aes128Gcm = AesGcm<aes::Aes128>;
/// AES-256-GCM. **Never repeat a nonce under one key.**
pub type Aes256Gcm = AesGcm<aes::Aes256>;
