#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
#[cfg(feature = "alloc")]
mod keyring;
mod scrub;
pub mod stream;
mod tag;
mod value;

pub use aead;
pub use error::Error;
pub use gcm_siv;
#[cfg(feature = "alloc")]
pub use keyring::Keyring;
pub use mode_kit::scrub_after;
#[cfg(feature = "plain-gcm")]
pub use plain_gcm;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use value::seal;
pub use value::{Cipher, open_into, overhead, seal_into};
#[cfg(feature = "alloc")]
pub use value::{open, seal_with_rng};

/// Runs the examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/envelope.md")]
struct Manual;
