#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(any(feature = "aes", feature = "small", feature = "speck"))]
mod aliases;
pub mod driver;
mod duplex;
mod entry;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod mode;
mod one_shot;
mod online;
mod parameters;
#[cfg(feature = "small")]
pub mod small;
mod stage;
mod wide;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
#[cfg(feature = "aes")]
pub use aes;
#[cfg(any(feature = "aes", feature = "small", feature = "speck"))]
pub use aliases::*;
pub use cipher;
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};
pub use one_shot::{FixedHeader, Saeb};
pub use online::{Header, Sealer, Verifier};
pub use parameters::{Parameters, Recommended, Sizes};
