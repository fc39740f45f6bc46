#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

pub use gcm_siv::{
    A_MAX, AeadCore, AeadInOut, AesGcmSiv, C_MAX, Error, Key, KeyInit, KeySizeUser, Nonce, P_MAX,
    Tag, aead,
};
#[cfg(feature = "aes")]
pub use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv, aes};
