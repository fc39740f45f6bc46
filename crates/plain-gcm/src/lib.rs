#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod built_in;
mod cipher;
mod entry;
mod keyed;
mod mode;
mod sizes;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use aes;
pub use cipher::AesGcm;
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};
pub use sizes::{Nonce, Tag, TagSize};
#[doc(hidden)]
pub use {aes_polyval::Engine, keyed::Keyed};

/// AES-128-GCM. **Never repeat a nonce under one key.**
pub type Aes128Gcm = AesGcm<aes::Aes128>;
/// AES-256-GCM. **Never repeat a nonce under one key.**
pub type Aes256Gcm = AesGcm<aes::Aes256>;
