#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "plain-gcm")]
mod any_aes;
mod error;
pub mod key;
#[cfg(feature = "alloc")]
mod keyring;
#[cfg(feature = "keyset")]
pub mod keyset;
#[cfg(feature = "alloc")]
mod room;
mod scrub;
pub mod stream;
mod tag;
mod text;
mod value;

pub use aead;
#[cfg(feature = "plain-gcm")]
pub use any_aes::AnyAes;
pub use error::Error;
pub use gcm_siv;
#[cfg(feature = "alloc")]
pub use keyring::Keyring;
pub use mode_kit::{scrub_after, with_data_independent_timing};
#[cfg(feature = "plain-gcm")]
pub use plain_gcm;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use value::seal;
pub use value::{Cipher, open_into, overhead, seal_into};
#[cfg(feature = "alloc")]
pub use value::{open, seal_with_rng};

/// Runs the examples of the manual's pages.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/keys.md")]
    struct Keys;
    #[doc = include_str!("../../../docs/values.md")]
    struct Values;
    #[doc = include_str!("../../../docs/streams.md")]
    struct Streams;
    #[doc = include_str!("../../../docs/recipes.md")]
    struct Recipes;
}
