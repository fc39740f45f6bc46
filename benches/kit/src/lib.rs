//! One interface for our ciphers and their peers, and the means to time them side by side.

mod contender;
mod in_place;
mod operation;
pub mod timing;
mod trials;

pub use contender::Contender;
pub use in_place::{ASSOCIATED_DATA, InPlace, NONCE_BYTE, ThroughAead};
pub use operation::{BATCH_LEN, LONGEST_BATCH, Lengths, Operation, Packets};
pub use trials::{Aligned, Sink};
