#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod cipher;
mod entry;
mod key;
mod mro;
mod mrs;
mod mrso;
mod opp;
mod spread;
#[cfg(feature = "rayon")]
mod threads;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use cipher::{Mro, Mrs, Mrso, Opp};
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};

/// OPP with 4 rounds. A repeated nonce breaks it.
pub type Opp4 = Opp<4>;
/// OPP with 6 rounds. A repeated nonce breaks it.
pub type Opp6 = Opp<6>;
/// MRO with 4 rounds.
pub type Mro4 = Mro<4>;
/// MRO with 6 rounds.
pub type Mro6 = Mro<6>;
/// MRS with 4 rounds.
pub type Mrs4 = Mrs<4>;
/// MRS with 6 rounds.
pub type Mrs6 = Mrs<6>;
/// MRSO with 4 rounds.
pub type Mrso4 = Mrso<4>;
/// MRSO with 6 rounds.
pub type Mrso6 = Mrso<6>;
