//! The operations in vector instructions.

mod blocks;
mod cipher;
mod field;
mod hash;
mod hashes;
mod key;
mod powers;
mod schedule;
pub mod side_by_side;
mod strides;
mod view;

pub use cipher::TunedBackend;
pub(crate) use hash::Hasher;
pub(crate) use key::TunedKey;
pub(crate) use powers::Powers;
pub use schedule::RoundKeys;
