//! The sizes of RFC 8452, section 6.

use aead::array::Array;
use aead::consts::{U12, U16};

/// The longest associated data of RFC 8452, in bytes.
pub const A_MAX: u64 = 1 << 36;
/// The longest plaintext of RFC 8452, in bytes.
pub const P_MAX: u64 = 1 << 36;
/// The longest ciphertext of RFC 8452 with its tag, in bytes.
pub const C_MAX: u64 = P_MAX + 16;

/// A nonce of RFC 8452. For the paper's types, use [`aead::Nonce`].
pub type Nonce = Array<u8, U12>;
/// A tag of any type in this crate.
pub type Tag = Array<u8, U16>;
