#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod block;
mod cipher;
mod lae1;
mod lae2;
mod lae3;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use cipher::{Lae1, Lae2, Lae3};
pub use mode_kit::{Backend, LengthLimits, WithBackend, with_data_independent_timing};
pub use spring_prf::scrub_after;
