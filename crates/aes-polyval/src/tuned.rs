//! The operations in vector instructions.

mod blocks;
mod cipher;
mod ciphers;
mod field;
mod ghash_powers;
mod hash;
mod hash_key;
mod hashes;
mod message_key;
mod pairs;
mod schedule;
pub mod side_by_side;
mod strides;
mod view;

pub use cipher::TunedBackend;
pub(crate) use ghash_powers::{GhashKey, GhashPowers};
pub(crate) use hash::Hasher;
pub use schedule::RoundKeys;
pub(crate) use view::TunedAes;
