//! The operations in vector instructions.

mod blocks;
mod cipher;
mod field;
mod hash;
mod hashes;
mod powers;
mod schedule;
pub mod side_by_side;
mod strides;
mod view;

pub use cipher::TunedBackend;
pub(crate) use hash::Hasher;
pub(crate) use powers::Powers;
pub use schedule::RoundKeys;
pub(crate) use view::TunedAes;
