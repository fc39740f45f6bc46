//! The contenders: our ciphers and their peers.

pub mod ours;
pub mod peers;
