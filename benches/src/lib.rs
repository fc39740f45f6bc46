//! The contenders: our ciphers and their peers.

pub mod ours;
pub mod peers;
mod permutation;
mod ring_like;

// The bare permutation is the source of `mem-masking`'s own rounds, which that crate keeps private.
#[allow(dead_code, unreachable_pub)]
#[path = "../../crates/mem-masking/src/blake2b.rs"]
mod blake2b;
#[allow(dead_code)]
#[path = "../../crates/mem-masking/src/word.rs"]
mod word;
use mem_masking as mem;
