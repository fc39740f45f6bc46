#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod aes_clhash;
mod framework;
mod mode;
mod parts;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser};
pub use aes_clhash::AesClhash;
pub use framework::{Decrypted, Riv, RivTwoPass};
pub use mode::Block;
pub use mode_kit::{Backend, LengthLimits, WithBackend, scrub_after, with_data_independent_timing};
pub use parts::{Context, Parts, Prf, Stream};

use aead::consts::{U0, U16};

/// RIV with CLHASH blocks of 1024 bytes.
pub type Riv1024 = Riv<AesClhash<128, U16>>;
/// RIV with CLHASH blocks of 256 bytes.
pub type Riv256 = Riv<AesClhash<32, U16>>;
/// [`Riv1024`] with no nonce, as in the authors' program. Equal inputs give equal ciphertexts.
pub type Riv1024Deterministic = Riv<AesClhash<128, U0>>;
/// [`Riv1024`] without its third pass. Its unverified plaintext must not get out.
pub type Riv1024TwoPass = RivTwoPass<AesClhash<128, U16>>;
/// [`Riv256`] without its third pass. Its unverified plaintext must not get out.
pub type Riv256TwoPass = RivTwoPass<AesClhash<32, U16>>;
